"""An edit as YAML, with what surrounds each change and with names beside the ids."""

from typing import Any

from ...kinds.files.texts import TEXT, text_diff
from ...model.values import REGISTRY_ID, encode
from ...yamledit import differences, dump, same
from ..edits.diff import is_stand_in, is_text
from .names import Names

_GAP = "…"
_CONTEXT_BYTES = 400
"""The largest unchanged value that is shown beside a change."""


def diff_lines(names: Names, before: Any, after: Any) -> list[str]:
    """Compare two redacted configs. None is an object's absence."""
    if all(side is None or is_text(side) for side in (before, after)):
        lines = text_diff(*(side[TEXT] if side else "" for side in (before, after)))
        return [_named(names, it) for it in lines]
    old, new = ([] if it is None else dump(it).splitlines() for it in _narrowed(before, after))
    lines, done = [], 0
    for start, end, new_start, new_end in differences(old, new):
        lines += [f"  {it}" for it in old[done:start]]
        lines += [f"- {it}" for it in old[start:end]]
        lines += [f"+ {it}" for it in new[new_start:new_end]]
        done = end
    lines += [f"  {it}" for it in old[done:]]
    return [_named(names, it) for it in lines]


def _named(names: Names, line: str) -> str:
    found = [name for it in REGISTRY_ID.findall(line) if (name := names.find(it))]
    # A name cannot add a line of its own to the diff.
    return f"{line}  # {' '.join(', '.join(found).split())}" if found else line


def _narrowed(old: Any, new: Any) -> tuple[Any, Any]:
    """Put gaps in the place of what is unchanged and either large or far from a change."""
    if isinstance(old, list) and isinstance(new, list):
        return _narrowed_lists(old, new)
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return old, new
    old, new = dict(old), dict(new)
    for key in old.keys() & new.keys():
        if same(old[key], new[key]):
            old[key] = new[key] = _as_context(old[key])
        else:
            old[key], new[key] = _narrowed(old[key], new[key])
    return old, new


def _as_context(value: Any) -> Any:
    is_stood_in = any(map(is_stand_in, value if isinstance(value, list) else ()))
    if is_stood_in or is_stand_in(value) or len(encode(value)) > _CONTEXT_BYTES:
        return _GAP
    return value


def _narrowed_lists(old: list[Any], new: list[Any]) -> tuple[list[Any], list[Any]]:
    left, right, done = [], [], 0
    spans = differences(list(map(encode, old)), list(map(encode, new)))
    for start, end, new_start, new_end in [*spans, (len(old), len(old), len(new), len(new))]:
        unchanged = old[done:start]
        if len(unchanged) > 3:
            unchanged = [unchanged[0], _GAP, unchanged[-1]]
        context = list(map(_as_context, unchanged))
        context = [it for at, it in enumerate(context) if context[at : at + 2] != [_GAP, _GAP]]
        gone, come = old[start:end], new[new_start:new_end]
        if len(gone) == len(come):
            pairs = [_narrowed(*it) for it in zip(gone, come, strict=True)]
            gone, come = [it[0] for it in pairs], [it[1] for it in pairs]
        left += context + gone
        right += context + come
        done = end
    return left, right
