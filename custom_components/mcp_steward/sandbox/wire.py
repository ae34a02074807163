"""Packs values for the child, keeping their types without making it import integrations."""

from collections import deque
from collections.abc import Callable, Mapping, Set as AbstractSet
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from enum import Enum, Flag, IntEnum, IntFlag, StrEnum
from functools import cache
import io
import pickle
from typing import Any, override
import zlib
from zoneinfo import ZoneInfo

from homeassistant.util.read_only_dict import ReadOnlyDict

_LEAVES = frozenset({str, int, float, bool, type(None), bytes, date, time, timedelta, Decimal})
_BASES: dict[Any, Callable[[Any], Any]] = {
    Mapping: dict, tuple: tuple, list | deque: list, AbstractSet: set, int: int, float: float,
}  # fmt: skip
_ENUMS = (StrEnum, IntFlag, IntEnum, Flag, Enum)
_CORE = ("homeassistant.const", "homeassistant.helpers.", "homeassistant.util.")


def pack(message: Any) -> bytes:
    """Pickle a message made of portable values."""
    buffer = io.BytesIO()
    _Pickler(buffer, pickle.HIGHEST_PROTOCOL).dump(message)
    return buffer.getvalue()


def compressed(message: Any) -> bytes:
    """Pack a message that the child is to keep as it is, until it needs it."""
    return zlib.compress(pack(message), 1)


def portable(value: Any, scrub: Callable[[Any], Any]) -> Any:
    """Reduce a scrubbed value to types that the child has."""
    kind = type(value)
    if kind in _LEAVES or isinstance(value, Enum):
        return value
    if kind in (dict, ReadOnlyDict):
        return {portable(key, scrub): portable(item, scrub) for key, item in value.items()}
    if kind in (list, tuple, set, frozenset):
        return kind(portable(item, scrub) for item in value)
    if isinstance(value, datetime):
        zone, offset = value.tzinfo, value.utcoffset()
        if offset is not None and type(zone) not in (timezone, ZoneInfo):
            zone = timezone(offset)
        return datetime.combine(value.date(), value.time(), zone)
    # The scrubbing may not have looked inside a type that it does not know.
    plain = portable(scrub(_plain(value)), scrub)
    if hasattr(kind, "_fields") and isinstance(plain, tuple) and len(plain) == len(value):
        return kind._make(plain)
    return plain


def _plain(value: Any) -> Any:
    for kinds, base in _BASES.items():
        if isinstance(value, kinds):
            return base(value)
    kind: Any = type(value)
    if kind.__str__ is object.__str__:
        # A repr shows an object's fields, under names that the redactor cannot judge.
        return f"<{kind.__name__}>"
    return "".join(str(value))  # str() may hand a subclass back as it is.


class _Pickler(pickle.Pickler):
    @override
    def persistent_id(self, obj: Any) -> Any:
        """Describe an enum or a named tuple, for the child to make a look-alike of."""
        kind: Any = type(obj)
        if isinstance(obj, Enum) and not kind.__module__.startswith(_CORE):
            return ["enum", _describe(kind), obj.value if isinstance(obj, Flag) else obj.name]
        if isinstance(obj, tuple) and hasattr(kind, "_fields"):
            return ["tuple", (kind.__name__, kind._fields), list(obj)]
        return None


@cache
def _describe(kind: type[Enum]) -> tuple[Any, ...]:
    base = next(base for base in _ENUMS if issubclass(kind, base))
    members = tuple(
        (name, member.value if type(member.value) in _LEAVES else name)
        for name, member in kind.__members__.items()
    )
    return (base, str if base is Enum and issubclass(kind, str) else None, kind.__name__, members)
