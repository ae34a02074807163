"""Taking one change's lines out of the files, and keeping whatever else has been written since."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from textwrap import dedent

from ...config_files import Draft
from ...config_files.access import is_yaml
from ...kinds import KINDS
from ...kinds.base import Edit, Workspace
from ...model.errors import StewardError
from ...model.trees import at
from ...yamledit import Document, YamlEditError, comments_kept, same
from .planner import one_edit
from .records import Record


def _fork(workspace: Workspace) -> Workspace:
    other = workspace.fresh()
    other.files, other.hidden = workspace.files.fork(), workspace.hidden
    return other


def rewound(workspace: Workspace, record: Record) -> Draft | None:
    """Return the files before a change, if they are byte for byte as it left them.

    Nothing is parsed, which would be most of the time that a long row of changes takes.
    """
    files = workspace.files.fork()
    patched = {it.file for it in record.files}
    if any(KINDS[it.kind].is_text or it.file not in (None, *patched) for it in record.edits):
        return None
    for patch in record.files:
        if (change := patch.reverted(files.read(patch.file), exactly=True)) is None:
            return None
        files.put_back(change.file, change.after)
    return files


async def reverted(
    workspace: Workspace, record: Record, reversals: Sequence[Edit]
) -> tuple[Draft, list[Edit]]:
    """Return the files without a change, and its reversals of objects in files as they were made."""
    edits = [it for it in reversals if it.file]
    if (trial := await _revert_text(workspace, record, edits)) is None:
        trial = _fork(workspace)
        edits = [await _stage(trial, record, it) for it in edits]
    _keep_later_comments(workspace.files, trial.files, record)
    return trial.files, edits


async def _stage(workspace: Workspace, record: Record, edit: Edit) -> Edit:
    _recall_text(workspace.files, record, edit)
    staged = None
    for step in _steps(edit):
        made = await KINDS[edit.kind].stage(workspace, step)
        staged = workspace.planned[edit.kind, made.id] = one_edit(staged, made) if staged else made
    return staged or edit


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


def _keep_later_comments(before: Draft, files: Draft, record: Record) -> None:
    """Keep the comments that someone has written since the change, though the lines around them go."""
    written = "".join(line for it in record.files for hunk in it.patch.hunks for line in hunk.new)
    texts = {it.id for it in record.edits if KINDS[it.kind].is_text}
    for file, version in list(files.overlay.edits.items()):
        if version and version is not before.version(file) and is_yaml(file) and file not in texts:
            kept = comments_kept(
                before.document(file), version.document, lambda it: it not in written
            )
            files.write(file, kept)


async def _revert_text(
    workspace: Workspace, record: Record, reversals: Sequence[Edit]
) -> Workspace | None:
    """Put the old text back, comments and all, if that gives the old objects and changes no other."""
    changes = [patch.reverted(workspace.files.read(patch.file)) for patch in record.files]
    if not changes or None in changes:
        return None
    trial = _fork(workspace)
    try:
        for change in filter(None, changes):
            trial.files.write(change.file, change.after)
        for edit in reversals:
            item = await KINDS[edit.kind].current(trial, edit)
            if not same(item.config if item else None, edit.after):
                return None
        for name in {edit.kind for edit in reversals}:
            if not await _others_stay(name, workspace, trial, reversals):
                return None
    except StewardError:
        return None
    return trial


async def _others_stay(
    name: str, now: Workspace, trial: Workspace, reversals: Sequence[Edit]
) -> bool:
    """Tell whether restoring the old text leaves a kind's other objects unchanged.

    The old lines could redefine an anchor that a later object uses.
    """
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
