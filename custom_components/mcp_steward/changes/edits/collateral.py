"""Checking what a staged change does to the files beyond what was asked for."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from ...config_files import Draft
from ...config_files.access import is_yaml
from ...kinds import KINDS
from ...kinds.base import Edit, Workspace
from ...kinds.files.texts import TEXT, Configuration, config_of
from ...model.errors import Code, StewardError
from ...policy.scope import CallerScope
from ...policy.shown import redacted
from ...yamledit import comments_lost, fingerprint

type _Objects = list[tuple[str | None, Any]]
"""Each object's file and data."""


def require_others_unchanged(files: Draft, edits: Sequence[Edit]) -> None:
    """Refuse a change that would also alter an automation, script or scene that none of its edits is about."""
    if any(KINDS[it.kind].is_text for it in edits):
        # The objects that change with a file's text are worked out from it, and judged as edits.
        return
    changed = {it.file for it in files.changes()}
    for domain in {it.kind for it in edits if KINDS[it.kind].is_yaml_domain}:
        sides: list[_Objects] = [
            [(it.file, it.data) for it in side.objects(domain) if it.file in changed]
            for side in (files.unedited(), files)
        ]
        old, new = sides
        own = [it for it in edits if it.kind == domain]
        old += [(it.file, it.after) for it in own if it.after is not None]
        new += [(it.moved_from or it.file, it.before) for it in own if it.before is not None]
        expected, found = _contents(old, new), _contents(new, old)
        if differing := (expected - found) + (found - expected):
            file, _ = next(iter(differing))
            message = f"This would also change another {domain} in {file}, so nothing was done."
            raise StewardError(Code.CONFLICT, message, file=file)


def _contents(objects: _Objects, others: _Objects) -> Counter[tuple[str | None, Hashable]]:
    """Count the objects by file and content, leaving out those that no edit has touched."""
    by_identity = {id(data): data for _, data in objects}
    own, other = (Counter((file, id(data)) for file, data in it) for it in (objects, others))
    return Counter(
        (file, fingerprint(by_identity[key] or {})) for file, key in (own - other).elements()
    )


def removed_comments(workspace: Workspace, scope: CallerScope, edits: Sequence[Edit]) -> list[str]:
    """Return the comments that the change takes out of the files, as the caller may see them."""
    sides = workspace.files.unedited(), workspace.files
    # The diff of a file that is edited as text shows them already.
    as_text = {it.id for it in edits if KINDS[it.kind].is_text}
    files = [
        it.file
        for it in workspace.files.changes()
        if is_yaml(it.file) and it.file not in as_text and "#" in f"{it.before}{it.after}"
    ]
    may_have_moved = any(it.moved_from for it in edits)
    arrived: Counter[str] = Counter()
    for file in files if may_have_moved else ():
        arrived += _lost(file, *reversed(sides))
    shown: list[str] = []
    for file in files:
        lost = _lost(file, *sides)
        lost, arrived = lost - arrived, arrived - lost
        if lost and Configuration(workspace).is_open(file):
            text = redacted(scope, config_of(workspace, file, "\n".join(lost.elements())))[TEXT]
            shown += [f"{file}: {line}" for line in text.splitlines()]
        elif lost:
            shown.append(f"{file}: {lost.total()} that this client may not read")
    return shown


def _lost(file: str, before: Draft, after: Draft) -> Counter[str]:
    try:
        return Counter(comments_lost(before.document(file), after.document(file)))
    except StewardError:
        # What does not parse has no comments to tell from its values, and may still be replaced.
        return Counter()
