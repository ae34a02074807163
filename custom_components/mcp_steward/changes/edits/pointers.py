"""JSON Pointers in which a step may also select by field, as in `/views/[path=office]`."""

from collections.abc import Sequence
import re
from typing import Any

from ...model.errors import Code, StewardError
from ...model.faults import pointer
from ...model.near import nearest
from ...model.trees import Path

_SELECTOR = re.compile(r"\[([^=\]]+)=(.*)\]")
# A slash inside a selector is part of its value.
_STEP = re.compile(r"/(\[[^=\]/]+=[^\]]*\](?=/|$)|[^/]*)")


def resolve(
    data: Any, text: str, synonyms: Sequence[tuple[str, str]] = (), *, new: bool = False
) -> Path:
    """Return the path that a pointer names. With `new`, its last step need not exist yet."""
    if text in ("", "/"):
        return ()
    steps = [
        it.replace("~1", "/").replace("~0", "~")
        for it in _STEP.findall(text if text[0] == "/" else f"/{text}")
    ]
    if isinstance(data, dict):
        steps[0] = own_key(data, steps[0], synonyms)
    path: list[Any] = []
    for number, step in enumerate(steps, 1):
        may_be_new = new and number == len(steps)
        key = _key(data, step, path, may_be_new=may_be_new)
        path.append(key)
        if not may_be_new:
            data = data[key]
    return tuple(path)


def own_key(config: dict[str, Any], key: str, synonyms: Sequence[tuple[str, str]]) -> str:
    """Return the spelling of a top-level key that the config already has."""
    pair = next((pair for pair in synonyms if key in pair), ())
    return key if key in config else next((it for it in pair if it in config), key)


def _key(data: Any, step: str, path: list[Any], *, may_be_new: bool) -> Any:
    where = pointer(path) or "the top"
    if isinstance(data, dict):
        keys = {str(key): key for key in data}
        if step in keys or may_be_new:
            return keys.get(step, step)
        raise StewardError(
            Code.NOT_FOUND,
            f"There is no '{step}' at {where}.",
            did_you_mean=nearest(step, keys) or list(keys)[:15],
        )
    if not isinstance(data, list):
        raise StewardError(
            Code.NOT_FOUND, f"{where} is a single value, with no '{step}' inside it."
        )
    if selector := _SELECTOR.fullmatch(step):
        return _select(data, selector[1], selector[2], where)
    index = len(data) if step == "-" else int(step) if step.isdecimal() and len(step) < 10 else None
    if index is None or index > len(data) - (not may_be_new):
        raise StewardError(
            Code.NOT_FOUND,
            (
                f"{where} is a list of {len(data)}, with no item '{step}'. Use an index from 0, or"
                " [field=value]."
            ),
        )
    return index


def _select(items: list[Any], field: str, value: str, where: str) -> int:
    values = {
        index: str(it[field])
        for index, it in enumerate(items)
        if isinstance(it, dict) and field in it
    }
    found = [index for index, it in values.items() if it == value]
    if len(found) == 1:
        return found[0]
    if found:
        raise StewardError(
            Code.AMBIGUOUS, f"Items {found[:10]} of {where} all have {field}={value}; use an index."
        )
    raise StewardError(
        Code.NOT_FOUND,
        f"No item of {where} has {field}={value}.",
        did_you_mean=nearest(value, values.values()) or list(values.values())[:15],
    )
