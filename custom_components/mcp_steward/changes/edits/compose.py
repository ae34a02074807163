"""Making the new config from the old one and a caller's `config` or `patch`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
import re
from typing import Any

import orjson

from ...kinds.base import EditRequest, Kind
from ...model import limits
from ...model.errors import Code, StewardError
from ...model.near import nearest
from ...model.trees import Path, at, rebuilt
from ...model.validation import pointer
from ...model.values import encode
from ...yamledit import same

_SELECTOR = re.compile(r"\[([^=\]]+)=(.*)\]")
# A slash inside a selector is part of its value.
_STEP = re.compile(r"/(\[[^=\]/]+=[^\]]*\](?=/|$)|[^/]*)")
_ALL = "*"


def _steps(text: str) -> list[str]:
    return _STEP.findall(text if text.startswith("/") else f"/{text}")


def resolve(
    data: Any, text: str, synonyms: Sequence[tuple[str, str]] = (), *, new: bool = False
) -> Path:
    """Return the path that a pointer names. With `new`, its last step need not exist yet."""
    if text in ("", "/"):
        return ()
    steps = [it.replace("~1", "/").replace("~0", "~") for it in _steps(text)]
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


_OPS = ("add", "remove", "replace", "move", "copy", "test")
_LISTS = ("triggers", "trigger", "conditions", "condition", "actions", "action", "sequence")
_IDENTITIES = ("path", "id")
_EXAMPLE = [{"op": "replace", "path": "/actions/0/data/brightness_pct", "value": 40}]


def compose(kind: Kind, request: EditRequest, shown: Any) -> Any:
    """Return the config that the request asks for, given the one that the caller is shown."""
    if request.config is None and request.patch is None:
        raise StewardError(
            Code.INVALID,
            "Give a config or a patch.",
            example={"kind": kind.name, "config": kind.example},
        )
    result = shown or {}
    dropped: list[Path] = []
    if request.config is not None:
        result = _merged(kind, result, request.config, whole=request.replace)
        dropped += _dropped(shown, result, ())
    if request.patch is not None:
        result = _patched(kind, result, request.patch, dropped)
    if not isinstance(result, dict):
        raise StewardError(Code.INVALID, f"The config of a {kind.name} must be an object.")
    if dropped and request.if_hash is None:
        raise StewardError(
            Code.CONFLICT,
            f"This would drop items from {pointer(dropped[0])}, perhaps ones that you have not seen.",
            next="If that is meant, pass the hash from ha_get as if_hash; or remove one item with a patch.",
        )
    return result


def _merged(
    kind: Kind, shown: dict[str, Any], config: Mapping[str, Any], *, whole: bool
) -> dict[str, Any]:
    # Only a patch or `replace` clears a value, so a model's filler of nulls and blanks loses nothing.
    absent = (None,) if kind.has_body else (None, "")
    given = {
        own_key(shown, key, kind.synonyms): it for key, it in config.items() if it not in absent
    }
    return given if whole else shown | given


def _dropped(old: Any, new: Any, path: Path) -> Iterator[Path]:
    """Yield the lists of objects, such as views or actions, that come out with items missing."""
    if isinstance(old, dict):
        for key, item in old.items():
            yield from _dropped(item, new.get(key) if isinstance(new, dict) else None, (*path, key))
    elif isinstance(old, list) and any(isinstance(item, dict) for item in old) and old != new:
        new = new if isinstance(new, list) else [new] if isinstance(new, dict) else []
        if len(new) < len(old) or _identities(old) - _identities(new):
            yield path
        elif len(new) == len(old):
            for index, pair in enumerate(zip(old, new, strict=True)):
                if pair[0] != pair[1] and pair[0] not in new:
                    yield from _dropped(*pair, (*path, index))


def _identities(items: list[Any]) -> set[str]:
    return {
        f"{key}={it[key]}"
        for it in items
        if isinstance(it, dict)
        for key in _IDENTITIES
        if key in it
    }


def _patched(kind: Kind, config: Any, patch: Any, dropped: list[Path]) -> Any:
    holder = [_copy(config)]
    copied = 0
    for number, operation in enumerate(patch):
        try:
            copied += _operate_on_all(kind, holder, operation, dropped)
        except StewardError as err:
            raise StewardError(err.code, f"patch[{number}]: {err}", **err.details) from err
        # Copying a part into itself doubles it each time.
        if copied > limits.REQUEST_BYTES:
            raise StewardError(Code.LIMIT, f"A patch copies at most {limits.REQUEST_BYTES} bytes.")
    return holder[0]


def _copy(value: Any) -> Any:
    return rebuilt(value, lambda _, leaf: leaf)


def _operate_on_all(
    kind: Kind, holder: list[Any], operation: Mapping[str, Any], dropped: list[Path]
) -> int:
    """Apply an operation once for each place that its `*` steps stand for."""
    lead = "from" if _ALL in _steps(str(operation.get("from", ""))) else "path"
    steps = _steps(str(operation.get(lead, "")))
    if _ALL not in steps:
        return _operate(kind, holder, operation, dropped)
    _as_list_if_indexed(kind, holder[0], operation[lead])
    is_new = lead == "path" and str(operation.get("op")).lower() in ("add", "move", "copy")
    places = list(_places(holder[0], steps, kind.synonyms, new=is_new))
    if not places:
        raise StewardError(Code.NOT_FOUND, f"Nothing is at {str(operation[lead])[:200]}.")
    if (copied := len(places) * len(encode(operation.get("value")))) > limits.REQUEST_BYTES:
        return copied
    # From the end, since a removal or an insertion shifts the items after it.
    for keys in reversed(places):
        own = {it: _filled(str(operation[it]), keys) for it in {lead, "path"} if it in operation}
        copied += _operate(kind, holder, {**operation, **own}, dropped)
        if copied > limits.REQUEST_BYTES:
            break
    return copied


def _places(
    data: Any, steps: list[str], synonyms: Sequence[tuple[str, str]], *, new: bool
) -> Iterator[tuple[str, ...]]:
    """Yield the keys that the `*` steps stand for, wherever the rest of the path leads somewhere."""
    star = steps.index(_ALL) if _ALL in steps else None
    try:
        path = resolve(
            data, "".join(f"/{it}" for it in steps[:star]), synonyms, new=new and star is None
        )
    except StewardError as err:
        if err.code is not Code.NOT_FOUND:
            raise
        return
    if star is None:
        yield ()
        return
    inside = at(data, path)
    keys = (
        inside
        if isinstance(inside, dict)
        else range(len(inside))
        if isinstance(inside, list)
        else ()
    )
    # A key that is itself `*` is meant as it is written.
    for key in [_ALL] if isinstance(inside, dict) and _ALL in inside else keys:
        step = str(key).replace("~", "~0").replace("/", "~1")
        yield from ((step, *it) for it in _places(inside[key], steps[star + 1 :], (), new=new))


def _filled(text: str, keys: Sequence[str]) -> str:
    left = iter(keys)
    return "".join(f"/{next(left, it) if it == _ALL else it}" for it in _steps(text))


def _operate(
    kind: Kind, holder: list[Any], operation: Mapping[str, Any], dropped: list[Path]
) -> int:
    """Apply one operation of RFC 6902 in place, and return how many bytes it copied."""
    op = str(operation.get("op")).lower()
    needs = "from" if op in ("move", "copy") else "path" if op == "remove" else "value"
    if op not in _OPS or not isinstance(operation.get("path"), str) or needs not in operation:
        raise StewardError(
            Code.INVALID,
            f"It needs an op ({', '.join(_OPS)}), a path and a {needs}.",
            example=_EXAMPLE,
        )
    value = operation.get("value")
    _as_list_if_indexed(kind, holder[0], operation["path"])
    if needs == "from":
        source = resolve(holder[0], str(operation["from"]), kind.synonyms)
        value = _copy(at(holder[0], source))
        if op == "move":
            _remove(holder, source)
    path = resolve(
        holder[0], operation["path"], kind.synonyms, new=op not in ("remove", "test", "replace")
    )
    parent, key = at(holder, (0, *path)[:-1]), (0, *path)[-1]
    old = at(holder[0], path)
    if op == "remove":
        _remove(holder, path)
    elif op == "test":
        if not (same(old, value) or old == value):
            raise StewardError(
                Code.CONFLICT, f"The test failed: {pointer(path)} has another value."
            )
    elif op != "replace" and path and isinstance(parent, list):
        parent.insert(key, _decoded(value, next(iter(parent), {})))
    else:
        parent[key] = _decoded(value, old)
        if isinstance(old, list) or not path:
            dropped += _dropped(old, parent[key], path)
    return len(encode(value)) if op == "copy" else 0


def _as_list_if_indexed(kind: Kind, config: Any, path: str) -> None:
    """Make a key's value a list if the path indexes into it, and it is absent or a single step."""
    key, step, *_ = (*path.strip("/").split("/"), "", "")
    if isinstance(config, dict) and (step in ("-", _ALL) or step.isdecimal()):
        own = own_key(config, key, kind.synonyms)
        if own not in config and step in ("-", "0") and key in (*_LISTS, *kind.fields):
            config[own] = []
        elif key in _LISTS and isinstance(config.get(own), (dict, str)):
            config[own] = [config[own]]


def _remove(holder: list[Any], path: Path) -> None:
    if not path:
        raise StewardError(Code.INVALID, "The whole object is removed with ha_delete.")
    del at(holder[0], path[:-1])[path[-1]]


def _decoded(value: Any, like: Any) -> Any:
    """Parse an object that was sent as JSON text, in a place that holds objects."""
    if (
        isinstance(value, str)
        and value.lstrip()[:1] in ("{", "[")
        and isinstance(like, (dict, list))
    ):
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(value)
    return _copy(value)
