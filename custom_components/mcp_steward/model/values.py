"""Helpers for untyped JSON and YAML data."""

from collections.abc import Iterator, Mapping
from datetime import date, datetime
import hashlib
import json
import re
from typing import Any

import orjson

from homeassistant.helpers.template import Template
from homeassistant.util import dt as dt_util

ENTITY_ID = re.compile(r"(?<![a-z0-9_])[a-z0-9_]++\.[a-z0-9_]+")
REGISTRY_ID = re.compile(r"[0-9a-f]{32}")
SECRET_TAGS = ("!secret", "!env_var")
VALUELESS = ("unavailable", "unknown")
"""The states that any entity can have."""
SEQUENCES = (list, tuple, set, frozenset)


def as_list(value: Any) -> list[Any]:
    """Read a value that may be absent, one item or several."""
    if value is None:
        return []
    return list(value) if isinstance(value, SEQUENCES) else [value]


def strings(value: Any) -> Iterator[str]:
    """Yield every string in the data: keys, values and the source of templates."""
    # Without recursion, which would hand each string up through every level.
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, SEQUENCES):
            pending += reversed(list(item))
        elif isinstance(item, Template):
            yield item.template
        elif isinstance(item, Mapping):
            pending += reversed([part for pair in item.items() for part in pair])


def digest(value: Any, size: int = 6) -> str:
    """Hash data. The order of keys counts, as it does in a script's variables."""
    text = json.dumps(value, default=_stable, skipkeys=True)
    return hashlib.blake2b(text.encode(), digest_size=size).hexdigest()


def _stable(value: Any) -> str:
    return value.template if isinstance(value, Template) else str(value)


def encode(value: Any) -> bytes:
    """Write compact JSON, with times in the home's zone."""
    options = orjson.OPT_NON_STR_KEYS | orjson.OPT_PASSTHROUGH_DATETIME
    try:
        return orjson.dumps(value, default=_plain, option=options)
    except orjson.JSONEncodeError:
        return orjson.dumps(_tamed(value), default=_plain, option=options)


def as_plain(value: Any) -> Any:
    """Turn data into what a reader of its JSON would get."""
    return orjson.loads(encode(value))


def _tamed(value: Any) -> Any:
    """Convert what JSON cannot hold into text: huge integers, invalid Unicode, tuples as keys."""
    if isinstance(value, Mapping):
        return {_tamed(str(key)): _tamed(item) for key, item in value.items()}
    if isinstance(value, SEQUENCES):
        return [_tamed(item) for item in value]
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    return str(value) if isinstance(value, int) and value.bit_length() > 63 else value


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return dt_util.as_local(value).isoformat(timespec="seconds")
    if isinstance(value, SEQUENCES):
        return list(value)
    if isinstance(value, Mapping):
        return dict(value)
    return float(value) if isinstance(value, float) else str(value)


def truncate(items: list[str], most: int) -> list[str]:
    """Cut a list for display, saying how much is left out."""
    return items if len(items) <= most else [*items[:most], f"+{len(items) - most} more"]


def drop_empty(**fields: Any) -> dict[str, Any]:
    """Build a reply object without its empty fields."""
    return {key: value for key, value in fields.items() if value not in (None, "", [], {}, ())}


def named_values(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Yield each string and number in the data, with the key that it stands under."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from named_values(item, str(key))
    elif isinstance(value, SEQUENCES):
        for item in value:
            yield from named_values(item, name)
    elif isinstance(value, (str, int, float, date)) and not isinstance(value, bool):
        yield name, str(value).strip()
