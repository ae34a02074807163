"""Times as callers write them: ISO, or a while ago such as `14d`, in the home's zone.

Results are in UTC, because Python subtracts and compares two times of one zone by the wall clock.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
import re

from homeassistant.util import dt as dt_util

from .errors import Code, StewardError

_UNITS = {
    "s": ("s", "sec", "second"),
    "m": ("m", "min", "minute"),
    "h": ("h", "hr", "hour"),
    "d": ("d", "day"),
    "w": ("w", "wk", "week"),
    "mo": ("mo", "month"),
    "y": ("y", "yr", "year"),
}
_UNIT = {name: unit for unit, names in _UNITS.items() for name in names}
_SECONDS = {"s": 1, "m": 60, "h": 3600}
_DAYS = {"d": 1, "w": 7, "mo": 30, "y": 365}
_NAMED_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_PART = re.compile(r"(\d+(?:\.\d+)?)\s*([a-z]+)\s*")
_RELATIVE = re.compile(
    rf"(?:now\s*)?(?P<sign>[+-]|in |last |past )?\s*(?P<parts>(?:{_PART.pattern})+)"
)
_CLOCK = re.compile(r"(?:(yesterday|today|tomorrow)\s*)?(?:(\d\d?):(\d\d)(?::(\d\d))?)?")


@dataclass(frozen=True, slots=True)
class Span:
    """From `start` up to, but without, `end`."""

    start: datetime
    end: datetime

    @property
    def seconds(self) -> float:
        """How long it lasts."""
        return self.end.timestamp() - self.start.timestamp()


def parse_time(text: str, now: datetime | None = None, *, ahead: bool = False) -> datetime:
    """Read a time. A bare `2h` or `07:30` lies in the past, or with `ahead` in the future."""
    local = dt_util.as_local(now or dt_util.utcnow())
    try:
        found = _read(text.strip().lower()[:64], local, ahead=ahead)
        if found and 1970 < found.year < 9000:
            return dt_util.as_utc(found)
    except ValueError, OverflowError:
        pass
    raise StewardError(
        Code.INVALID,
        f"'{text[:64]}' is not a time. Use ISO (2026-03-08T07:30, home time unless it has an "
        "offset), a while ago (90m, 6h, 14d), or 'yesterday 22:00'.",
    )


def parse_span(
    start: str | None, end: str | None, default: str = "24h", now: datetime | None = None
) -> Span:
    """Read a stretch of the past. Without a start it lasts `default`; one date twice is that day."""
    now = dt_util.as_utc(now or dt_util.utcnow())
    last = parse_time(end, now) if end else now
    first = parse_time(start, now) if start else parse_time(default, min(last, now))
    if first == last == dt_util.start_of_local_day(dt_util.as_local(first)):
        last = parse_time("+1d", first)
    if first >= min(last, now):
        when = dt_util.as_local(first).isoformat(timespec="seconds")
        raise StewardError(
            Code.INVALID, f"The start, {when}, is not before {'now' if last >= now else 'the end'}."
        )
    return Span(first, min(last, now))


def moment(timestamp: float) -> datetime:
    """Turn a timestamp into a time for a reply."""
    return dt_util.utc_from_timestamp(timestamp)


def lasting(seconds: float) -> str:
    """Write a duration in its two largest units, such as `3h 20m`."""
    left, parts = round(seconds), list[str]()
    for unit, size in (("d", 86400), ("h", 3600), ("m", 60), ("s", 1)):
        count, left = divmod(left, size)
        if count or parts:
            parts.append(f"{count}{unit}" if count else "")
    return " ".join(parts[:2]).strip() or "0s"


def _read(text: str, now: datetime, *, ahead: bool) -> datetime | None:
    if text == "now":
        return now
    if text and (clock := _CLOCK.fullmatch(text)):
        hour, minute, second = (int(part or 0) for part in clock.groups()[1:])
        at = now.replace(hour=hour, minute=minute, second=second, microsecond=0, fold=0)
        if clock[1]:
            return at + timedelta(days=_NAMED_DAYS[clock[1]])
        if (at.timestamp() > now.timestamp()) == ahead:
            return at
        return at + timedelta(days=1 if ahead else -1)
    counted = re.sub(r"^(last|past) (?=[a-z])", r"\1 1", text.removesuffix(" ago"))
    if relative := _RELATIVE.fullmatch(counted):
        bare = not relative["sign"] and not text.endswith(" ago")
        forward = relative["sign"] in ("+", "in ") or (ahead and bare)
        return _shifted(now, relative["parts"], 1 if forward else -1)
    return datetime.fromisoformat(text.upper())


def _shifted(now: datetime, parts: str, sign: int) -> datetime | None:
    """Move by days on the wall clock, and by hours in real time."""
    days = seconds = 0.0
    for count, name in _PART.findall(parts):
        if (
            unit := _UNIT.get(name) or _UNIT.get(name.removesuffix("s") if name[2:] else "")
        ) is None:
            return None
        days += float(count) * _DAYS.get(unit, 0)
        seconds += float(count) * _SECONDS.get(unit, 0)
    day = now + timedelta(days=sign * days) if days else now
    return dt_util.as_utc(day) + timedelta(seconds=sign * seconds)
