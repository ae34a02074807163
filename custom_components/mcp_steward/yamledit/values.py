"""The data that a document holds, and how it is compared."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

MAX_DEPTH = 64

type Path = tuple[Any, ...]


class YamlEditError(Exception):
    """Text that cannot be read, or an edit that cannot be made."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {cause}" if line else cause)
        self.cause = cause
        self.line = line


@dataclass(frozen=True, slots=True)
class Tagged:
    """A value under an application's tag, such as `!secret alarm_code`."""

    tag: str
    value: Any


def same(one: Any, other: Any) -> bool:
    """Compare strictly: 1, 1.0 and True differ. The order of keys does not count."""
    if one is other:
        return True
    if isinstance(one, dict):
        return (
            isinstance(other, dict)
            and len(one) == len(other)
            and all(key in other and same(value, other[key]) for key, value in one.items())
            and _odd_keys(one) == _odd_keys(other)
        )
    if isinstance(one, list):
        return (
            isinstance(other, list)
            and len(one) == len(other)
            and all(map(same, one, other, strict=True))
        )
    if isinstance(one, str):
        return isinstance(other, str) and one == other
    return fingerprint(one) == fingerprint(other)


def _odd_keys(mapping: dict[Any, Any]) -> list[str]:
    return sorted([repr(key) for key in mapping if not isinstance(key, str)])


def fingerprint(value: Any) -> Hashable:
    """Return something hashable that is equal just for values that are the `same`."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return frozenset((fingerprint(key), fingerprint(item)) for key, item in value.items())
    if isinstance(value, list):
        return (list, *map(fingerprint, value))
    if isinstance(value, Tagged):
        return (Tagged, value.tag, fingerprint(value.value))
    return (type(value).__name__, repr(value))


def plain(value: Any, depth: int = 0) -> Any:
    """Copy a caller's value into the built-in types that reading gives."""
    if isinstance(value, Mapping | list | tuple):
        if depth >= MAX_DEPTH:
            raise YamlEditError(f"the value is nested more than {MAX_DEPTH} levels deep")
        if isinstance(value, Mapping):
            return {plain_key(key): plain(item, depth + 1) for key, item in value.items()}
        return [plain(item, depth + 1) for item in value]
    if isinstance(value, Tagged):
        if not value.tag.startswith("!") or not isinstance(value.value, str | Mapping | list):
            raise YamlEditError("a tag starts with ! and holds text, a list or a mapping")
        return Tagged(value.tag, plain(value.value, depth))
    if value is None or isinstance(value, bool | date | bytes):
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int | float):
        return int(value) if isinstance(value, int) else float(value)
    raise YamlEditError(f"a value of type {type(value).__name__} cannot be written as YAML")


def plain_key(key: Any) -> Any:
    """Do as `plain` does, for the key of a mapping."""
    if isinstance(key.value if isinstance(key, Tagged) else key, Mapping | list | tuple):
        raise YamlEditError("a list or a mapping cannot be a key")
    return plain(key)


def has(container: Any, step: Any) -> bool:
    """Tell whether one step of a path leads anywhere."""
    if isinstance(container, list):
        return type(step) is int and 0 <= step < len(container)
    return isinstance(container, dict) and isinstance(step, Hashable) and step in container


def spell(path: Path) -> str:
    """Write a path for a message."""
    return "/" + "/".join(map(str, path))
