"""Finding the edits that were not made through us, and entering them in the timeline."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
import secrets
import time
from typing import Any

from homeassistant.core import CALLBACK_TYPE, CoreState, callback

from ...config_files import FileChange
from ...helpers.thread_bridge import compute, run_on, yield_periodically
from ...kinds import KINDS
from ...kinds.base import Edit, Workspace
from ...kinds.files.file import File
from ...kinds.files.texts import Configuration, config_of
from ...model import limits
from ...model.caller import Caller, Profile
from ...model.errors import StewardError
from ...model.plan import Status
from ...model.text import Text
from ...model.values import truncate
from ...policy.policy import Policy
from ...policy.scope import CallerScope
from ...yamledit import Document, YamlEditError, same
from ..edits.diff import edit_diff, title_of
from ..edits.records import FilePatch, Record
from ..edits.undo import OUTSIDE
from ..engine import Engine
from ..journal import Change
from ..wording.edits import edit_story
from ..wording.stored import stored_story
from .memory import Seen, Texts, absorb, edits_between, is_being_saved, renames, seen, seen_again
from .pending import INTEGRATION_MANAGED, OURS, WATCHED, PendingChanges

_SHOWN = 50


def file_record(workspace: Workspace, change: FileChange, edits: Sequence[Edit]) -> Record | None:
    """Describe a file's change by its objects if they are all of it, and else by its text."""
    is_open = Configuration(workspace).is_open(change.file)
    if edits and not is_open:
        return Record(edits, [])
    if not is_open:
        return None
    if not (edits and _explained(change, edits)):
        before, after = (
            config_of(workspace, change.file, it) for it in (change.before, change.after)
        )
        edits = [Edit(kind=File.name, id=change.file, before=before, after=after, file=change.file)]
    return Record(edits, [FilePatch.of(change)])


def _explained(change: FileChange, edits: Sequence[Edit]) -> bool:
    if len(edits) > _SHOWN:
        return False
    objects = [it for edit in edits for it in (edit.before, edit.after) if it]
    with suppress(YamlEditError):
        old, new = (Document.parse(it or "").data for it in (change.before, change.after))
        return same(_without(old, objects) or None, _without(new, objects) or None)
    return False


def _without(data: Any, objects: Sequence[Any]) -> Any:
    if data in objects:
        return None
    if isinstance(data, dict):
        return {key: _without(it, objects) for key, it in data.items() if it not in objects}
    if isinstance(data, list):
        return [_without(it, objects) for it in data if it not in objects]
    return data


def entries(
    scope: CallerScope, record: Record, user_id: str | None, name: str
) -> Iterator[tuple[Change, dict[str, Any]]]:
    """Yield journal entries with their stored records: one, or several if one undo could not cover all."""
    caller = Caller(
        id=f"outside:{user_id or ''}", name=name, profile=Profile.BUILD, user_id=user_id
    )
    for start in range(0, len(record.edits), limits.STEPS_PER_CHANGE):
        edits = record.edits[start : start + limits.STEPS_PER_CHANGE]
        diffs = [edit_diff(scope, it) for it in edits[:_SHOWN]]
        if len(edits) > _SHOWN:
            diffs.append(f"+{len(edits) - _SHOWN} more")
        change = Change(
            id=OUTSIDE + secrets.token_hex(6),
            status=Status.APPLIED,
            caller=caller,
            tool="",
            summary=scope.scrub(", ".join(truncate(list(map(title_of, edits)), 5))),
            diff="\n".join(diffs),
            story=stored_story(scope, edit_story(scope, edits)),
            is_edit=True,
        )
        yield change, replace(record, edits=edits).as_json()


_LARGEST_POLLED = 2000


class Observer:
    """Compares each kind with how it was last seen, after its events or when a file has changed."""

    def __init__(self, engine: Engine, policy: Policy, workspace: Callable[[], Workspace]) -> None:
        self._engine = engine
        self._policy = policy
        self._workspace = workspace
        self._turn = asyncio.Lock()
        self._pending = PendingChanges()
        self._known: dict[str, Seen] = {}
        self._texts = Texts()
        self._holders: set[str] = set()
        """The files in which objects live."""

    @callback
    def async_listen(self) -> list[CALLBACK_TYPE]:
        """Start noting events. Runs on Home Assistant's loop."""
        return self._pending.async_listen(self._workspace().hass, self._engine)

    async def look(self, *, thorough: bool = False) -> bool:
        """Record what has changed. `thorough` also reads the kinds that fired no event.

        Returns False if an edit was under way, so that it has to look again soon.
        """
        if self._workspace().hass.state is not CoreState.running:
            return True
        async with self._turn:
            return await self._look(thorough=thorough)

    async def _look(self, *, thorough: bool) -> bool:
        workspace, edits_so_far = self._workspace(), self._engine.edits_begun
        if self._engine.is_editing:
            return False
        began, since = time.time(), self._texts.since
        texts, files = self._texts.look(workspace, self._holders)
        if any(is_being_saved(workspace, it) for it in files):
            return False
        pending = self._pending.take()
        await workspace.registries.refresh()
        now = await self._read(workspace, pending, everything=thorough or bool(files))
        found = renames(workspace, self._known.get("entity", {}), now.get("entity", {}), pending)
        for name, new in now.items():
            found += await edits_between(name, self._known.get(name, new), new)
        if self._engine.edits_begun != edits_so_far:
            # Half of a change of ours may have been read. A first reading is too dear to drop.
            self._known = now | self._known
            self._pending.put_back(pending)
            return False
        # A save made during the reading was read too, and its event says by whom.
        for taken, late in (
            (pending.kinds, self._pending.kinds),
            (pending.editors, self._pending.editors),
        ):
            taken.update({name: who for name, who in late.copy().items() if not taken.get(name)})
        self._known |= now
        self._pending.credit(pending)
        holders = {it[0] for new in now.values() for it in new.values() if isinstance(it, tuple)}
        if not holders <= self._holders:
            self._holders |= holders
            texts, files = self._texts.look(workspace, self._holders)
        self._texts.known, self._texts.since = texts, began
        await self._record(workspace, files if since else [], found, pending)
        return True

    async def _read(
        self, workspace: Workspace, pending: PendingChanges, *, everything: bool
    ) -> dict[str, Seen]:
        now = {}
        for name in WATCHED:
            kind, known = KINDS[name], self._known.get(name)
            with suppress(StewardError):
                if known is not None and name in INTEGRATION_MANAGED:
                    own = [(key, old) for (of, key), old in pending.objects.items() if of == name]
                    if ids := {it for pair in own for it in pair if it}:
                        now[name] = await seen_again(workspace, kind, known, ids)
                elif (
                    known is None
                    or name in pending.kinds
                    or (everything and len(known) <= _LARGEST_POLLED)
                ):
                    now[name] = await seen(await kind.items(workspace))
        return now

    async def absorb(self, change: Change, record: Record) -> dict[str, Any]:
        """Note a change of our own, so that it is not later recorded as somebody else's."""
        workspace = self._workspace()
        earlier = [
            found
            async for edit in yield_periodically(record.edits)
            if edit.kind in self._known and (found := await absorb(self._known[edit.kind], edit))
        ]
        files = self._texts.absorb(workspace, record.files)
        # Objects change with a file that is edited as a file.
        if any(it.kind == File.name for it in record.edits):
            for name in WATCHED:
                self._pending.kinds.setdefault(name, None)
        await self._record(workspace, files, earlier, self._pending, before=change.at)
        return {}

    async def _record(
        self,
        workspace: Workspace,
        files: Sequence[FileChange],
        edits: Sequence[Edit],
        pending: PendingChanges,
        *,
        before: float | None = None,
    ) -> None:
        hass, policy = workspace.hass, self._policy
        for record, user_id, unknown in _batches(workspace, files, edits, pending):
            if policy.store.by_user(user_id):
                continue
            user = await run_on(hass.loop, hass.auth.async_get_user(user_id)) if user_id else None
            await policy.redactor.refresh()
            name = user.name if user and user.name else unknown
            sides = [(it.before, it.after) for it in record.edits]
            found = entries(policy.owner_scope, record, user_id, name)
            for entry, stored in await compute(list, found, data=sides):
                entry.at = entry.at if before is None else before - 0.001
                self._engine.journal.save(entry, record=stored)


def _batches(
    workspace: Workspace,
    files: Sequence[FileChange],
    edits: Sequence[Edit],
    pending: PendingChanges,
) -> list[tuple[Record, str | None, str]]:
    """Group edits by file, and the rest by user.

    Each group has a name to show if its user is unknown.
    """
    batches: list[tuple[Record, str | None, str]] = []
    for change in files:
        inside = [it for it in edits if it.file == change.file]
        if record := file_record(workspace, change, inside):
            user_id = next(
                (pending.editors[it.kind] for it in inside if it.kind in pending.editors), None
            )
            batches.append((record, user_id, Text("name.in_files")))
    stored: dict[str | None, list[Edit]] = {}
    for edit in edits:
        who = pending.kinds.get(edit.kind)
        by_itself = edit.kind in INTEGRATION_MANAGED and (
            not who or None in (edit.before, edit.after)
        )
        if not (edit.file or by_itself or who == OURS):
            stored.setdefault(who, []).append(edit)
    return batches + [
        (Record(it, []), who, Text("name.in_home_assistant")) for who, it in stored.items()
    ]
