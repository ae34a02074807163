"""Turning what was found changed into entries of the timeline."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
import secrets
from typing import Any

from ...config_files import FileChange
from ...kinds.base import Edit, Workspace
from ...kinds.files.file import File
from ...kinds.files.texts import Configuration, config_of
from ...model import limits
from ...model.caller import Caller, Profile
from ...model.plan import Status
from ...model.values import truncate
from ...policy.scope import CallerScope
from ...yamledit import Document, YamlEditError, same
from ..edits.diff import edit_diff, title_of
from ..edits.records import FilePatch, Record
from ..edits.undo import OUTSIDE
from ..journal import Change

_SHOWN = 50


def file_record(workspace: Workspace, change: FileChange, edits: Sequence[Edit]) -> Record | None:
    """Describe a file's change by its objects if they are all of it, and else by its text."""
    is_open = Configuration(workspace).is_open(change.file)
    if edits and not is_open:
        return Record(edits, [])
    if not is_open:
        return None
    if not (edits and _explained(change, edits)):
        before, after = (config_of(change.file, it) for it in (change.before, change.after))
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
    """Yield entries with their stored records: one, or several if one undo could not take all."""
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
            is_edit=True,
        )
        yield change, replace(record, edits=edits).as_json()
