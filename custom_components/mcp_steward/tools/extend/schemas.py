"""Another integration's JSON Schema, in the plain form that every model provider accepts."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import orjson

from ...model.arguments import Arg
from ...model.values import as_list

_TYPES = ("string", "integer", "number", "boolean", "object", "array")
_DEPTH = 5
_DESCRIPTION_CHARACTERS = 200
_MOST_CHOICES = 50


def _single(schema: Any) -> dict[str, Any]:
    """Reduce a union to its first typed arm. `type` is None where any value may do."""
    if not isinstance(schema, Mapping):
        return {"type": None}
    arms = (arm for key in ("anyOf", "oneOf", "allOf") for arm in as_list(schema.get(key)))
    merged = next((it for it in map(_single, arms) if it["type"]), {}) | dict(schema)
    return merged | {"type": next((it for it in as_list(merged.get("type")) if it in _TYPES), None)}


def portable(schema: Any, depth: int = _DEPTH, *, required: bool = False) -> Arg:
    """Declare a value with one type. What has none travels as JSON in a string."""
    one = _single(schema)
    kind = one["type"] if depth else None
    description = str(one.get("description") or "")[:_DESCRIPTION_CHARACTERS]
    choices = [it for it in as_list(one.get("enum")) if it and isinstance(it, str)]
    fields = {
        str(name): portable(it, depth - 1, required=name in as_list(one.get("required")))
        for name, it in (one.get("properties", {}) if kind == "object" else {}).items()
    }
    return Arg(
        kind or "string",
        description if kind else f"{description} (text or JSON)".strip(),
        required=required,
        choices=tuple(choices) if kind == "string" and len(choices) <= _MOST_CHOICES else (),
        items=portable(one.get("items"), depth - 1) if kind == "array" else None,
        fields=fields or None,
    )


def restored(schema: Any, value: Any, depth: int = _DEPTH) -> Any:
    """Decode JSON that came as text where the source wants something else. The rest is untouched."""
    one = _single(schema)
    if isinstance(value, str) and one["type"] != "string":
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(value)
    if depth and isinstance(value, list) and one["type"] == "array":
        return [restored(one.get("items"), it, depth - 1) for it in value]
    if depth and isinstance(value, dict) and (known := one.get("properties")):
        return {
            key: restored(known[key], it, depth - 1) if key in known else it
            for key, it in value.items()
        }
    return value
