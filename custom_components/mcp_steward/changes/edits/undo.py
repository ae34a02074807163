"""Planning the reverse of a change. It is judged, journalled and verified like any other."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from textwrap import dedent

from ...config_files import Draft
from ...config_files.access import is_yaml
from ...kinds import KINDS
from ...kinds.base import Edit, Workspace
from ...model.errors import Code, StewardError, raise_all
from ...model.plan import Plan
from ...model.text import Text
from ...model.trees import at
from ...policy.scope import CallerScope
from ...policy.shown import redacted
from ...yamledit import Document, YamlEditError, comments_kept, same
from ..wording.edits import name_of
from ..wording.names import Names
from .diff import diff
from .planner import Planner
from .records import Record
from .requests import require_visible

OUTSIDE = "out_"
"""What the id of a change begins with if it was not made through us."""


async def plan_undo(planner: Planner, scope: CallerScope, change_id: str, record: Record) -> Plan:
    """Take a change back, keeping whatever else has happened since."""
    workspace = planner.workspace
    # A person may have removed a script or a template for the very reason that it would wait.
    planner.anew = change_id.startswith(OUTSIDE)
    for edit in record.edits:
        require_visible(scope, [edit.before, edit.after])
    raise_all(
        [error for edit in record.edits if (error := await _conflict(workspace, scope, edit))]
    )
    reversals = [edit.reversed() for edit in reversed(record.edits)]
    # Staging is what sets aside the things that a redo would need.
    dry_run = workspace.fresh()
    as_text = await _revert_text(workspace, record, reversals)
    for edit in reversals:
        if as_text and edit.file:
            planner.note(await _dry_run(dry_run, edit))
        else:
            _recall_text(workspace.files, record, edit)
            for step in _steps(edit):
                planner.note(await KINDS[edit.kind].stage(workspace, step))
    _keep_later_comments(workspace.files, record)
    return await planner.plan(undoes=change_id)


def _recall_text(files: Draft, record: Record, edit: Edit) -> None:
    """Let a deleted object come back as it was written, though its old place is gone."""
    hunks = (hunk for it in record.files if it.file == edit.file for hunk in it.patch.hunks)
    for hunk in hunks if edit.before is None and KINDS[edit.kind].is_yaml_domain else ():
        with suppress(YamlEditError):
            document = Document.parse(dedent("".join(hunk.old).replace("\r\n", "\n")))
            for path in ((), (0,), (edit.id,)):
                if same(at(document.data, path), edit.after):
                    files.recall(edit.kind, edit.id, document, path)
                    return


def _steps(edit: Edit) -> list[Edit]:
    if not edit.moved_from or KINDS[edit.kind].movable:
        return [edit]
    deletion = replace(edit, after=None, file=edit.moved_from, moved_from=None)
    return [deletion, replace(edit, before=None, moved_from=None)]


def _keep_later_comments(files: Draft, record: Record) -> None:
    """A comment that someone has written since stays, though the lines around it go."""
    written = "".join(line for it in record.files for hunk in it.patch.hunks for line in hunk.new)
    texts = {it.id for it in record.edits if KINDS[it.kind].is_text}
    for change in files.changes():
        if is_yaml(file := change.file) and change.after is not None and file not in texts:
            before, after = files.unedited().document(file), files.document(file)
            files.write(file, comments_kept(before, after, lambda it: it not in written))


async def _dry_run(dry_run: Workspace, edit: Edit) -> Edit:
    if edit.after is not None:
        return edit
    return replace(edit, kept=(await KINDS[edit.kind].stage(dry_run, edit)).kept)


async def _conflict(workspace: Workspace, scope: CallerScope, edit: Edit) -> StewardError | None:
    item = await KINDS[edit.kind].current(workspace, edit)
    now = item.config if item else None
    if same(now, edit.after):
        return None
    since = diff(f"{edit.kind} {edit.id}", redacted(scope, edit.after), redacted(scope, now))
    name = name_of(Names(scope.registries), edit.kind, edit.id, redacted(scope, edit.after))
    return StewardError(
        Code.CONFLICT,
        f"The {edit.kind} '{edit.id}' was changed since, and an undo would lose that.",
        for_owner=Text("cause.changed_since", name=name),
        diff=since[:4000],
        next="Undo the later change first, or edit it with ha_set.",
    )


async def _revert_text(workspace: Workspace, record: Record, reversals: Sequence[Edit]) -> bool:
    """Put the old text back, comments and all, if that gives the old objects and changes no other."""
    changes = [patch.reverted(workspace.files.read(patch.file)) for patch in record.files]
    if not changes or None in changes:
        return False
    trial = workspace.fresh()
    try:
        for change in filter(None, changes):
            trial.files.write(change.file, change.after)
        for edit in reversals:
            item = await KINDS[edit.kind].current(trial, edit) if edit.file else None
            if edit.file and not same(item.config if item else None, edit.after):
                return False
        for name in {edit.kind for edit in reversals if edit.file}:
            if not await _others_stay(name, workspace, trial, reversals):
                return False
    except StewardError:
        return False
    workspace.files = trial.files
    return True


async def _others_stay(
    name: str, now: Workspace, trial: Workspace, reversals: Sequence[Edit]
) -> bool:
    """The old lines could redefine an anchor that a later object uses."""
    kind = KINDS[name]
    # All that changes in a file that goes back as a whole is judged as its contents.
    whole = {edit.id for edit in reversals if KINDS[edit.kind].is_text}
    sides = []
    for side, edits in ((now, [it.reversed() for it in reversals]), (trial, reversals)):
        # Ids are looked up on each side, since one that is made from a place changes with it.
        own = [await kind.current(side, edit) for edit in edits if edit.kind == name]
        ids = {it.id for it in own if it} | whole
        items = await kind.items(side)
        sides.append([it.config for it in items if it.id not in ids and it.file not in whole])
    return sides[0] == sides[1]
