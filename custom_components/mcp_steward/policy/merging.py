"""Applying a form's changes to settings that may have changed since the form was opened."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from ..model.errors import Code, StewardError
from ..model.text import Text

_ABSENT = object()


def with_changes[T](record: T, wanted: Mapping[str, Any], seen: Mapping[str, Any]) -> T:
    """Return a record with the difference between `seen` and `wanted` applied.

    A field that `seen` lacks is replaced whole. Applying the same difference again changes nothing.
    """
    changes = {
        key: _merged(key, seen[key], it, getattr(record, key)) if key in seen else it
        for key, it in wanted.items()
    }
    return replace(record, **changes)  # type: ignore[type-var]


def _merged(field: str, seen: Any, wanted: Any, now: Any) -> Any:
    if wanted == seen:
        return now
    if now in (seen, wanted):
        return wanted
    sides = seen, wanted, now
    if all(map(is_dataclass, sides)):
        keys = [it.name for it in fields(now)]
        return replace(
            now, **{key: _merged(field, *(getattr(it, key) for it in sides)) for key in keys}
        )
    if all(isinstance(it, Mapping) for it in sides):
        items = {
            key: _merged(field, *(it.get(key, _ABSENT) for it in sides))
            for key in {**now, **wanted}
        }
        return {key: it for key, it in items.items() if it is not _ABSENT}
    if all(isinstance(it, tuple) and all(isinstance(name, str) for name in it) for it in sides):
        removed, known = {*seen} - {*wanted}, {*seen, *now}
        return (*(it for it in now if it not in removed), *(it for it in wanted if it not in known))
    raise StewardError(Code.CONFLICT, Text("error.changed_elsewhere"), field=field)
