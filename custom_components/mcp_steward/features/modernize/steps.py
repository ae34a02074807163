"""The step `modernize` of ha_apply, which stands for edits of the files' texts."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from functools import cache
from typing import Any

from ...config_files import Draft
from ...config_files.definitions import TEMPLATE
from ...config_files.old_keys import OldKey, old_keys
from ...config_files.written import Written
from ...helpers.thread_bridge import compute, in_thread, yield_if_busy
from ...kinds.base import Edit, EditRequest, Workspace
from ...kinds.files.file import File, writable
from ...kinds.files.texts import Configuration
from ...model.errors import Code, StewardError
from ...yamledit import YamlEditError, comments_kept, with_keys_renamed
from .legacy_templates import convert, obstacle

MODERNIZE = "modernize"
EVERY_FILE = "*"


class Part(StrEnum):
    """What a step brings up to date."""

    SYNTAX = "syntax"
    REMOVED_KEYS = "removed_keys"
    TEMPLATES = "templates"


def step_for(part: Part, file: str) -> dict[str, Any]:
    """Return the step that brings one part of a file up to date."""
    return {"op": MODERNIZE, "kind": File.name, "id": file, "config": {"only": part.value}}


def _wanted(
    workspace: Workspace, steps: Sequence[Mapping[str, Any]]
) -> Callable[[Part, str], bool]:
    asked: set[tuple[str, str]] = set()
    is_open = cache(Configuration(workspace).is_open)
    for step in steps:
        only, file = step.get("config", {}).get("only"), step.get("id")
        if step["kind"] != File.name or not file or only not in (None, *Part):
            raise StewardError(
                Code.INVALID,
                f"{MODERNIZE} takes the kind file, a path or {EVERY_FILE} as id, and optionally "
                f"config.only: {', '.join(Part)}.",
                example=step_for(Part.SYNTAX, EVERY_FILE),
            )
        if file != EVERY_FILE and workspace.files.read(file := writable(workspace, file)) is None:
            raise StewardError(Code.NOT_FOUND, f"No file '{file}'.", next="ha_list lists them.")
        asked.update((it, file) for it in ([only] if only else Part))
    return lambda part, file: (
        not asked.isdisjoint([(part, file), (part, EVERY_FILE)]) and is_open(file)
    )


async def modernizing(
    workspace: Workspace, steps: Sequence[Mapping[str, Any]]
) -> list[EditRequest]:
    """Return an edit for each file that the steps change. What has no fix stays as it is."""
    wanted, files = _wanted(workspace, steps), workspace.files.fork()
    by_file: dict[str, list[OldKey]] = {}
    for key in await in_thread(old_keys, files):
        by_file.setdefault(key.file, []).append(key)
    for file, keys in by_file.items():
        await yield_if_busy()
        renames = [it for it in keys if it.can_be_renamed and wanted(Part.SYNTAX, file)]
        removals = [it for it in keys if it.is_removed and wanted(Part.REMOVED_KEYS, file)]
        if renames or removals:
            await compute(_mend, files, keys, renames, removals, data=files.read(file))
    await _convert_templates(workspace, files, wanted)
    for change in files.changes():
        if change.before is None:
            # A new file in an included folder is open to the caller only once it is staged.
            workspace.files.write(change.file, change.after)
    return [
        EditRequest(
            kind=File.name,
            id=it.file,
            op="delete" if it.after is None else "set",
            origin=it.file,
            exact=Edit(kind=File.name, id=it.file, before=None, after={}, kept=it.after),
        )
        for it in files.changes()
    ]


def _mend(files: Draft, keys: list[OldKey], renames: list[OldKey], removals: list[OldKey]) -> None:
    file = keys[0].file
    document = files.document(file)
    try:
        for key in removals:
            document = comments_kept(document, document.delete(key.path), lambda _: True)
        gone = [it.path for it in removals]
        left = [it for it in keys if not any(it.path[: len(path)] == path for path in gone)]
        names = {it.path: it.new for it in left if it.new and renames and it.can_be_renamed}
        document = with_keys_renamed(document, names, [it.path for it in left if it.is_twin])
    except YamlEditError as err:
        raise StewardError(Code.INVALID, f"{file} cannot be edited: {err}.") from err
    files.write(file, document)


async def _convert_templates(
    workspace: Workspace, files: Draft, wanted: Callable[[Part, str], bool]
) -> None:
    passed = 0
    while True:
        await yield_if_busy()
        # Each move shifts the blocks after it.
        written = Written(files)
        blocks = [
            it
            for it in written.blocks
            if it.platform == TEMPLATE and wanted(Part.TEMPLATES, it.spot.file)
        ]
        if len(blocks) == passed:
            return
        if await obstacle(workspace, written, blocks[passed]):
            passed += 1
            continue
        try:
            await in_thread(convert, written, blocks[passed])
        except YamlEditError as err:
            message = f"{blocks[passed].spot.file} cannot be edited: {err}."
            raise StewardError(Code.INVALID, message) from err
