"""Planning an undo, which is judged, journalled and verified like any other change."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...helpers.thread_bridge import yield_periodically
from ...kinds import KINDS
from ...kinds.base import Edit, Workspace
from ...kinds.files.file import File
from ...kinds.registries import membership
from ...model.errors import Code, StewardError, raise_all
from ...model.plan import Plan
from ...model.text import Text
from ...policy.scope import CallerScope
from ...policy.shown import redacted
from ...yamledit import same
from ..wording.edits import name_of
from ..wording.names import Names
from .diff import diff
from .net import (
    OF_ENTITIES,
    BlockedError,
    Identity,
    Net,
    NetEdits,
    as_member,
    free_the_ids,
    in_order,
    is_member,
    is_placed,
    merged,
)
from .old_text import reverted, rewound
from .planner import Planner
from .records import Record
from .renames import renames_of
from .requests import require_visible

OUTSIDE = "out_"
"""What the id of a change begins with if it was not made through us."""


async def plan_undo(planner: Planner, scope: CallerScope, change_id: str, record: Record) -> Plan:
    """Take a change back, keeping whatever else has happened since."""
    workspace = planner.workspace
    _admit(planner, scope, change_id, record)
    reversals = [edit.reversed() for edit in reversed(record.edits)]
    raise_all(await _conflicts(workspace, scope, reversals[::-1]))
    workspace.files, in_files = await reverted(workspace, record, reversals)
    made, edits = iter(in_files), NetEdits()
    own = [(Identity(it.id, str(number)), it) for number, it in enumerate(reversals)]
    edits.add(workspace, change_id, [(key, next(made) if it.file else it) for key, it in own])
    dry_run = workspace.fresh()
    for net in edits.settled():
        planner.note(await _staged(workspace, dry_run, net.edit))
    return await planner.plan(undoes=change_id)


def _admit(planner: Planner, scope: CallerScope, change_id: str, record: Record) -> None:
    for edit in record.edits:
        require_visible(scope, [edit.before, edit.after])
    # A person may have removed a script or a template for the very reason that it would wait.
    planner.anew |= change_id.startswith(OUTSIDE)


async def _staged(workspace: Workspace, dry_run: Workspace, edit: Edit) -> Edit:
    """Stage a reversal.

    For an object in a file the text is restored already, so staging only collects what a redo
    needs.
    """
    if not edit.file:
        return await KINDS[edit.kind].stage(workspace, edit)
    if edit.after is not None:
        return edit
    return replace(edit, kept=(await KINDS[edit.kind].stage(dry_run, edit)).kept)


async def _config(workspace: Workspace, edit: Edit) -> Any:
    item = await KINDS[edit.kind].current(workspace, edit)
    return item.config if item else None


async def _conflicts(
    workspace: Workspace, scope: CallerScope, reversals: Sequence[Edit]
) -> list[StewardError]:
    found = [(it, await _config(workspace, it.reversed())) for it in reversals]
    return [changed_since(scope, it, now) for it, now in found if not same(now, it.before)]


def changed_since(scope: CallerScope, reversal: Edit, now: Any) -> StewardError:
    """Return the error for an object that is no longer as a change left it."""
    kind, left = reversal.kind, redacted(scope, reversal.before)
    name = name_of(Names(scope.registries), kind, reversal.id, left)
    return StewardError(
        Code.CONFLICT,
        f"The {kind} '{reversal.id}' was changed since, and an undo would lose that.",
        for_owner=Text("cause.changed_since", name=name),
        diff=diff(f"{kind} {reversal.id}", left, redacted(scope, now))[:4000],
        next="Undo the later change first, or edit it with ha_set.",
    )


class Rewind:
    """Builds one plan that undoes several changes, from the newest to the oldest."""

    def __init__(self, planner: Planner, scope: CallerScope) -> None:
        self._planner = planner
        self._workspace = planner.workspace
        self._scope = scope
        self.edits = NetEdits()

    async def take_back(self, change_id: str, record: Record) -> None:
        """Add the undo of a change, or raise and add none of it.

        Its renames are followed either way.
        """
        workspace, scope = self._workspace, self._scope
        identities = self.edits.step_back(change_id, record.edits)
        _admit(self._planner, scope, change_id, record)
        own = [
            (key, it.reversed() if KINDS[it.kind].renamed(it) else _as(key, it.reversed()))
            for key, it in zip(identities, record.edits, strict=True)
        ][::-1]
        stored = {
            (it.kind, key): await self._onto_present(key, it)
            async for key, it in yield_periodically(own)
            if not it.file
        }
        keys, in_files = [key for key, it in own if it.file], [it for _, it in own if it.file]
        if (files := rewound(workspace, record)) is None:
            raise_all(await _conflicts(workspace, scope, in_files))
            files, in_files = await reverted(workspace, record, in_files)
        for key, edit in list(stored.items()):
            if edit.before is None and edit.kind in membership.FIELDS:
                stored[key] = await self._rejoin(edit, stored)
        workspace.files = files
        reversals = [*zip(keys, in_files, strict=True), *((k, v) for (_, k), v in stored.items())]
        self.edits.add(workspace, change_id, reversals)

    async def _as_rewound(self, identity: Identity, reversal: Edit) -> Any:
        """Return the config of a stored object, with the later changes taken back."""
        net = self.edits.find(reversal.kind, identity)
        if net and (net.after is None or not KINDS[reversal.kind].renamed(reversal)):
            return net.after
        now = await _config(self._workspace, reversal.reversed())
        ids = KINDS[reversal.kind].renamed(reversal)
        if reversal.kind in OF_ENTITIES and self.edits.is_deleted(identity):
            now = reversal.before
        if net and ids and now:
            return {"entity_id": now["entity_id"]} | net.after
        return net.after if net else now

    async def _onto_present(self, identity: Identity, reversal: Edit) -> Edit:
        now = await self._as_rewound(identity, reversal)
        try:
            return replace(reversal, before=now, after=merged(now, reversal))
        except LookupError:
            raise changed_since(self._scope, reversal, now) from None

    async def _rejoin(self, place: Edit, stored: dict[tuple[str, Identity], Edit]) -> Edit:
        """Put members back into a place by edits of their own, which older changes can build on."""
        unseen: dict[str, list[str]] = {}
        async for kind, identity in yield_periodically(self.edits.members(place)):
            edit = stored.get((kind, identity))
            if edit is None:
                edit = Edit(kind=kind, id=identity.entity_id, before={}, after={}, restoring=True)
                now = await self._as_rewound(identity, edit)
                edit = replace(edit, before=now, after=now)
            is_seen = self._scope.sees_device(edit.id) if kind == "device" else True
            if not is_seen or edit.id in self._scope.hidden or edit.after is None:
                unseen.setdefault(kind, []).append(edit.id)
            else:
                stored[kind, identity] = replace(edit, after=as_member(edit.after, place))
        return replace(place, kept=(place.kept or {}) | {"members": unseen})

    async def plan(self) -> Plan:
        """Stage the net edits. Raises `BlockedError` for one that cannot be made with the others."""
        workspace, planner = self._workspace, self._planner
        now, dry_run = workspace.fresh(), workspace.fresh()
        nets = in_order(self.edits.settled())
        free_the_ids(workspace, nets)
        async for net in yield_periodically(nets):
            edit = await self._from_now(now, net.edit) if net.edit.file else net.edit
            is_needed = net.reloads or edit.moved_from or KINDS[edit.kind].is_text
            if same(edit.before, edit.after) and not is_needed:
                continue
            try:
                edit = await _staged(workspace, dry_run, edit)
            except StewardError as err:
                raise BlockedError(net) from err
            if edit.after is None and edit.kind in membership.FIELDS:
                edit = self._emptied(net, edit, nets)
            planner.note(edit)
        self._cover_files()
        return await planner.plan()

    async def _from_now(self, now: Workspace, edit: Edit) -> Edit:
        """Recompute an edit's two sides from the current and the staged home.

        One of the changes may have edited the object's whole file.
        """
        if KINDS[edit.kind].is_text:
            return edit
        item = await KINDS[edit.kind].current(now, edit.reversed())
        if is_placed(edit):
            return replace(edit, id=item.id) if item and edit.before is not None else edit
        before, after = item.config if item else None, await _config(self._workspace, edit)
        return replace(edit, before=before, after=after)

    def _emptied(self, net: Net, deletion: Edit, nets: Sequence[Net]) -> Edit:
        """Members leave a place by their own edits. One that somebody else put there would be lost."""
        edited = {id(it.edit) for it in nets}
        left: dict[str, list[str]] = {}
        for kind, ids in membership.kept_members(deletion).items():
            for key in ids:
                own = self.edits.find(kind, Identity(key))
                stays = own is None or is_member(own.after or {}, deletion)
                if stays and not self.edits.will_go(key):
                    raise BlockedError(net, changed_since(self._scope, deletion, deletion.before))
                if id(own) not in edited:
                    left.setdefault(kind, []).append(key)
        return replace(deletion, kept=deletion.kept | {"members": left})

    def _cover_files(self) -> None:
        """Give each changed file an edit, and drop the edits of unchanged files.

        An object that was deleted and made again is the same, but its file is not.
        """
        planned, files = self._workspace.planned, self._workspace.files
        changed = {it.file for it in files.changes()}
        is_rename = bool(renames_of(list(planned.values())))
        for key, edit in list(planned.items()):
            is_idle = same(edit.before, edit.after) and not (is_rename or edit.moved_from)
            if edit.id not in changed if KINDS[edit.kind].is_text else is_idle:
                del planned[key]
        covered = {it for edit in planned.values() for it in (edit.file, edit.moved_from)}
        for file in sorted(changed - covered):
            edit = Edit(kind=File.name, id=file, before={}, after={}, file=file, restoring=True)
            self._planner.note(edit)


def _as(identity: Identity, edit: Edit) -> Edit:
    return replace(edit, id=identity.entity_id)
