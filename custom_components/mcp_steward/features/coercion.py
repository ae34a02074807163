"""Converting arguments, as models really send them, into their declared types."""

from collections.abc import Mapping
import math
from typing import Any

import orjson

from ..model import limits
from ..model.arguments import Arg
from ..model.errors import Code, StewardError, raise_all
from ..model.near import nearest
from ..model.trees import check_depth
from ..model.values import ENTITY_ID
from ..policy.shown import as_text
from ..yamledit import Document, YamlEditError

_BOOLEANS = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}
_SAMPLES: dict[str, Any] = {
    "string": "text",
    "integer": 1,
    "number": 1,
    "boolean": True,
    "object": {},
}
_MOST_YAML = 256 * 1024
_MOST_ERRORS = 25


def coerce(schema: Arg, arguments: Any, path: str = "") -> dict[str, Any]:
    """Return the arguments in their declared types, or raise with every fault."""
    check_depth(arguments)
    faults: list[StewardError] = []
    result = _value(schema, arguments or {}, path, faults)
    if faults:
        raise_all(faults, example=_example(schema))
    return result  # type: ignore[no-any-return]


def is_blank(value: Any) -> bool:
    """Tell whether a value counts as not given."""
    return value is None or value == [] or (isinstance(value, str) and not value.strip())


def _value(arg: Arg, value: Any, path: str, faults: list[StewardError]) -> Any:
    try:
        if arg.type == "object":
            return _object(arg, value, path, faults)
        if arg.type == "array":
            return _array(arg, value, path, faults)
        value = value[0] if isinstance(value, list) and len(value) == 1 else value
        if isinstance(value, str):
            arg.check_size(path, len(value))
        return _scalar(arg, value)
    except ValueError as err:
        faults.append(StewardError(Code.INVALID, f"{path or 'The arguments'} {err}."))
        return None


def _decode(text: str) -> Any:
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError:
        if len(text) > _MOST_YAML:
            raise ValueError("is not JSON, and too long to be read as YAML") from None
        try:
            value = as_text(Document.parse(text).data)
        except YamlEditError as err:
            raise ValueError(f"is neither JSON nor YAML: {err}") from None
    check_depth(value)
    return value


def _array(arg: Arg, value: Any, path: str, faults: list[StewardError]) -> list[Any]:
    assert arg.items  # noqa: S101
    if isinstance(value, str) and (
        arg.items.type == "object" or value.lstrip().startswith(("[", "- "))
    ):
        value = _decode(value)
    items = value if isinstance(value, list) else [value]
    arg.check_size(path, len(items))
    if arg.splits_ids:
        arg.check_size(path, len(items) + sum(it.count(",") for it in items if isinstance(it, str)))
        items = [part for it in items for part in _split_ids(it)]
    return [
        _value(arg.items, it, f"{path}[{index}]", faults)
        for index, it in enumerate(items)
        if not is_blank(it) and len(faults) < _MOST_ERRORS
    ]


def _split_ids(item: Any) -> list[Any]:
    """Split `light.a, light.b`, but not a name that has a comma."""
    parts = [it.strip() for it in item.split(",")] if isinstance(item, str) else []
    return parts if parts and all(ENTITY_ID.fullmatch(it.lower()) for it in parts) else [item]


def _object(arg: Arg, value: Any, path: str, faults: list[StewardError]) -> dict[str, Any]:
    if isinstance(value, str) and not value.lstrip().startswith(("{{", "{%")):
        value = _decode(value)
    if not isinstance(value, Mapping):
        if arg.shorthand is None:
            raise ValueError("must be an object")
        value = {arg.shorthand: value}
    if arg.fields is None:
        arg.check_body(path or "The call", body := dict(value))
        return body
    if len(value) > len(arg.fields) + limits.LIST_ITEMS:
        raise StewardError(
            Code.LIMIT,
            f"{path or 'The call'} has {len(value):,} keys, and knows {len(arg.fields)}.",
        )
    return _fields(arg.fields, value, path, faults)


def _fields(
    fields: Mapping[str, Arg], value: Mapping[Any, Any], path: str, faults: list[StewardError]
) -> dict[str, Any]:
    result: dict[str, Any] = {}
    prefix = f"{path}." if path else ""
    for key, item in value.items():
        if is_blank(item):
            continue
        name = key if key in fields else _field_name(fields, str(key)[:100])
        if isinstance(item, list) and f"{name}s" in fields and item[1:]:
            name = f"{name}s"
        if name is None:
            listed = [it for it, field in fields.items() if field.listed]
            hint = (
                {"did_you_mean": nearest(str(key), listed)}
                if nearest(str(key), listed)
                else {"arguments": listed}
            )
            faults.append(
                StewardError(Code.INVALID, f"Unknown argument {prefix}{str(key)[:100]}.", **hint)
            )
        elif not is_blank(coerced := _value(fields[name], item, prefix + name, faults)):
            if isinstance(result.get(name), list):
                coerced = result[name] + coerced
                fields[name].check_size(prefix + name, len(coerced))
            result[name] = coerced
    for name, field in fields.items():
        if name not in result and field.default is not None:
            result[name] = field.default
        elif (
            name not in result
            and field.required
            and not any(str(it).startswith(prefix + name) for it in faults)
        ):
            faults.append(StewardError(Code.INVALID, f"{prefix}{name} is required."))
    return result


def _field_name(fields: Mapping[str, Arg], key: str) -> str | None:
    """Find the field despite case, separators and a plural."""

    def bare(name: str) -> str:
        return name.lower().replace("_", "").replace("-", "").strip().removesuffix("s")

    return next(
        (name for name, arg in fields.items() if bare(key) in map(bare, (name, *arg.aliases))), None
    )


def _scalar(arg: Arg, value: Any) -> Any:
    if not isinstance(value, (str, int, float)):
        raise ValueError(f"must be one {arg.type}")  # noqa: TRY004
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if arg.type == "string":
        return _choice(arg, text.strip().lower()) if arg.choices else text.strip()
    if arg.type == "boolean":
        if (word := text.strip().lower()) not in _BOOLEANS:
            raise ValueError("must be true or false")
        return _BOOLEANS[word]
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    low, high = arg.bounds or (0, math.inf)
    if not (math.isfinite(number) and low <= number <= high) or (
        arg.type == "integer" and not number.is_integer()
    ):
        kind = "a whole number" if arg.type == "integer" else "a number"
        raise ValueError(f"must be {kind} from {low:g}" + (f" to {high:g}" if arg.bounds else ""))
    return int(number) if arg.type == "integer" else number


def _choice(arg: Arg, word: str) -> str:
    for candidate in (word, word.removesuffix("s"), word.removesuffix("ies") + "y"):
        if candidate in arg.choices:
            return candidate
    raise ValueError(f"must be one of {', '.join(arg.choices)}")


def _example(arg: Arg) -> Any:
    if arg.example is not None:
        return arg.example
    if arg.fields is not None:
        return {
            name: _example(it)
            for name, it in arg.fields.items()
            if it.required or it.example is not None
        }
    if arg.items:
        return [_example(arg.items)]
    return arg.choices[0] if arg.choices else _SAMPLES[arg.type]
