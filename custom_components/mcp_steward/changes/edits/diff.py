"""Showing an edit as the lines that go and come, under the path where they stand."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from ...kinds.base import Edit
from ...kinds.files.texts import TEXT, text_diff
from ...model.trees import Path
from ...model.validation import pointer
from ...model.values import encode
from ...policy.scope import CallerScope
from ...policy.shown import redacted
from ...yamledit import differences, dump, same
from .effects import verb

_ABSENT: Any = object()
_STAND_IN = "unchanged item"


def title_of(edit: Edit) -> str:
    """Say in a few words what an edit does."""
    return f"{'move' if edit.moved_from else verb(edit)} {edit.kind} {edit.id}"


def edit_diff(scope: CallerScope, edit: Edit) -> str:
    """Show an edit, redacted."""
    where = f"from {edit.moved_from} to {edit.file}" if edit.moved_from else edit.file
    title = title_of(edit) + (f" ({where})" if where not in (None, edit.id) else "")
    before, after = abridged(edit.before, edit.after)
    return diff(title, redacted(scope, before), redacted(scope, after))


def abridged(before: Any, after: Any) -> tuple[Any, Any]:
    """Replace unchanged list items with placeholders, so that a large dashboard need not be redacted whole."""
    if not (isinstance(before, dict) and isinstance(after, dict)):
        return before, after
    before, after = dict(before), dict(after)
    for key in before.keys() & after.keys():
        if isinstance(before[key], list) and isinstance(after[key], list):
            before[key], after[key] = old, new = list(before[key]), list(after[key])
            left = min(len(old), len(new))
            for places in (count(), count(-1, -1)):
                while left and same(old[place := next(places)], new[place]):
                    old[place] = new[place] = {_STAND_IN: place}
                    left -= 1
    return before, after


def is_stand_in(item: Any) -> bool:
    """Tell whether `abridged` has put this in the place of an item."""
    return isinstance(item, dict) and _STAND_IN in item


def diff(title: str, before: Any, after: Any) -> str:
    """Compare two redacted configs. None is an object's absence."""
    if all(side is None or is_text(side) for side in (before, after)):
        texts = (side[TEXT] if side else "" for side in (before, after))
        return "\n".join([f"=== {title}", *text_diff(*texts)])
    old, new = (_ABSENT if side is None else side for side in (before, after))
    lines, last = [f"=== {title}"], ()
    for path, sign, value in _changes(old, new, ()):
        if path != last:
            lines.append(f"@@ {pointer(path) or '/'}")
            last = path
        lines += [f"{sign} {line}" for line in dump(value).splitlines()]
    return "\n".join(lines)


def is_text(config: Any) -> bool:
    """Tell whether a config is the text of a file or of a note."""
    return isinstance(config, dict) and list(config) == [TEXT] and isinstance(config[TEXT], str)


def _changes(old: Any, new: Any, path: Path) -> Iterator[tuple[Path, str, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            one, other = old.get(key, _ABSENT), new.get(key, _ABSENT)
            if isinstance(one, (dict, list)) and type(one) is type(other):
                yield from (
                    () if one == other and same(one, other) else _changes(one, other, (*path, key))
                )
            elif _ABSENT in (one, other) or not same(one, other):
                yield from (
                    (path, sign, {key: it})
                    for sign, it in (("-", one), ("+", other))
                    if it is not _ABSENT
                )
    elif isinstance(old, list) and isinstance(new, list):
        yield from _list_changes(old, new, path)
    else:
        yield from ((path, sign, it) for sign, it in (("-", old), ("+", new)) if it is not _ABSENT)


def _list_changes(old: list[Any], new: list[Any], path: Path) -> Iterator[tuple[Path, str, Any]]:
    marks = (list(map(encode, it)) for it in (old, new))
    for start, end, new_start, new_end in differences(*marks):
        gone, come = old[start:end], new[new_start:new_end]
        if len(gone) == len(come) and all(isinstance(it, dict) for it in (*gone, *come)):
            for index, pair in enumerate(zip(gone, come, strict=True), new_start):
                yield from _changes(*pair, (*path, index))
        else:
            yield from (
                ((*path, new_start), sign, it) for sign, it in (("-", gone), ("+", come)) if it
            )
