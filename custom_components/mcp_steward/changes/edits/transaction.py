"""Applying a set of edits, all or none, and rolling back a set that a crash interrupted."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from homeassistant.core import Context
from homeassistant.exceptions import HomeAssistantError

from ...config_files import FileChange
from ...helpers.thread_bridge import call_on, yield_periodically
from ...kinds import KINDS
from ...kinds.base import Edit, Item, Workspace
from ...model.errors import Code, StewardError
from ...model.values import truncate
from ...yamledit import Patch, same
from .records import Record
from .renames import renames_first


async def commit(
    workspace: Workspace, record: Record, files: Sequence[FileChange], context: Context
) -> list[tuple[Edit, Item | None]]:
    """Write, load and read back. After any failure, put everything back."""
    written: list[FileChange] = []
    done: list[Edit] = []
    try:
        for change in files:
            await _write(workspace, change)
            written.append(change)
        for edit in record.edits:
            done.append(edit)
            done[-1] = await KINDS[edit.kind].apply(workspace, edit, context)
        await _flush(workspace, done)
        return await _read_back(workspace, done)
    except Exception as err:
        left = await roll_back(
            workspace, [FileChange(it.file, it.after, it.before) for it in written], done, context
        )
        if not isinstance(err, (StewardError, HomeAssistantError, OSError)) and not left:
            raise
        # A translated error finds its text only on Home Assistant's loop.
        cause = await call_on(workspace.hass.loop, str, err)
        details = err.details if isinstance(err, StewardError) else {}
        if left:
            raise StewardError(
                Code.FAILED,
                f"{cause} Putting things back failed too.",
                not_restored=truncate(left, 10),
            ) from err
        code = err.code if isinstance(err, StewardError) else Code.FAILED
        raise StewardError(code, f"{cause.rstrip('.')}. Nothing was changed.", **details) from err


async def _write(workspace: Workspace, change: FileChange) -> None:
    await asyncio.to_thread(workspace.sources.commit, change)


def _beside_later_edits(workspace: Workspace, change: FileChange) -> FileChange:
    """Fit a change to a file that someone has edited since, if the two do not overlap."""
    now = workspace.fresh().files.read(change.file)
    if now is None or change.before is None or change.after is None or now == change.before:
        return change
    text = Patch.between(change.before, change.after).apply(now)
    return change if text is None else FileChange(change.file, now, text)


async def _flush(workspace: Workspace, edits: Sequence[Edit]) -> None:
    for kind, own in groupby(sorted(edits, key=lambda it: it.kind), lambda it: it.kind):
        await KINDS[kind].flush(workspace, list(own))


async def _read_back(workspace: Workspace, edits: Sequence[Edit]) -> list[tuple[Edit, Item | None]]:
    await workspace.registries.refresh()
    now = workspace.fresh()
    results = []
    async for edit in yield_periodically(edits):
        item = await KINDS[edit.kind].current(now, edit)
        if (item is None) != (edit.after is None) or (item and not _is_made(item, edit)):
            raise StewardError(
                Code.FAILED, f"The {edit.kind} '{edit.id}' did not read back as it was written."
            )
        # With the defaults that Home Assistant filled in, which an undo compares against.
        results.append((replace(edit, after=item.config) if item else edit, item))
    return results


def _is_made(item: Item, edit: Edit) -> bool:
    """Tell whether an object, as read back, shows the edit.

    A field that was cleared may get a default, but must not keep its old value.
    """
    if edit.moved_from and item.file != edit.file:
        return False
    config = item.config
    cleared = (key for key in edit.before or () if key not in edit.after)
    return holds(config, edit.after) and not any(
        key in config and config[key] == edit.before[key] for key in cleared
    )


def holds(config: Any, wanted: Any) -> bool:
    """Tell whether a config has all that was wanted, beside any defaults."""
    if config == wanted:
        return True
    if isinstance(config, dict) and isinstance(wanted, dict):
        return all(holds(config.get(key), item) for key, item in wanted.items())
    if isinstance(config, list) and isinstance(wanted, list):
        return len(config) == len(wanted) and all(map(holds, config, wanted, strict=True))
    return repr(config) == repr(wanted)


async def roll_back(
    workspace: Workspace, files: Sequence[FileChange], edits: Sequence[Edit], context: Context
) -> list[str]:
    """Take edits back, newest first, carrying on past failures. Returns what could not be restored."""
    left = []
    for change in reversed(files):
        try:
            await _write(workspace, _beside_later_edits(workspace, change))
        except (StewardError, OSError) as err:
            left.append(f"{change.file}: {err}")
    now = workspace.fresh()
    reversals = renames_first([edit.reversed() for edit in reversed(edits)])
    for edit in reversals:
        try:
            await KINDS[edit.kind].apply(now, edit, context)
        except Exception as err:  # noqa: BLE001
            left.append(f"{edit.kind} {edit.id}: {type(err).__name__}")
    try:
        await _flush(now, reversals)
    except Exception as err:  # noqa: BLE001
        left.append(f"saving: {type(err).__name__}")
    return left


async def recover(workspace: Workspace, record: Record) -> list[str]:
    """Roll back an interrupted change where it is untouched.

    Returns what somebody has edited since.
    """
    left: list[str] = []
    files: list[FileChange] = []
    for patch in record.files:
        current = workspace.files.read(patch.file)
        if (current is not None) == patch.existed and Patch.between(
            current or "", ""
        ).before == patch.patch.before:
            continue
        if change := patch.reverted(current):
            files.append(change)
        else:
            left.append(patch.file)
    edits: list[Edit] = []
    for edit in record.edits:
        try:
            item = await KINDS[edit.kind].current(workspace, edit)
        except StewardError:
            left.append(f"{edit.kind} {edit.id}")
            continue
        now = item.config if item else None
        if edit.file in left:
            continue
        # Home Assistant may have loaded a file before it was put back, so those are all loaded again.
        if edit.file or (not same(now, edit.before) and holds(now, edit.after)):
            edits.append(edit)
        elif not same(now, edit.before):
            left.append(f"{edit.kind} {edit.id}")
    return left + await roll_back(workspace, files, edits, Context())
