"""Times as callers write them: ISO, a while ago such as `14d`, or calendar words, in the home's zone.

Results are in UTC, because Python subtracts and compares two times of one zone by the wall clock.
"""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, datetime, timedelta
import re

from homeassistant.util import dt as dt_util

from .calendar_words import first_of_month, read_words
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
_DAYS = {"d": 1, "w": 7}
_MONTHS = {"mo": 1, "y": 12}
_PERIOD_DAYS = 366
_PART = re.compile(r"(\d+(?:\.\d+)?)\s*([a-z]+)\s*")
_RELATIVE = re.compile(
    rf"(?:now\s*)?(?P<sign>[+-]|in |last |past )?\s*(?P<parts>(?:{_PART.pattern})+)"
)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# "The last week" is seven days, and "last week" is a week of the calendar.
_ROLLING = re.compile(r"^(?:(?:in |over |during )?the (?:last|past)|past) ")
_ANCHORED = re.compile(
    r"now|ago|last|past|previous|this|current|next|today|tonight|yesterday|tomorrow"
)


@dataclass(frozen=True, slots=True)
class Span:
    """From `start` up to, but without, `end`."""

    start: datetime
    end: datetime

    @property
    def seconds(self) -> float:
        """How long it lasts."""
        return self.end.timestamp() - self.start.timestamp()


def parse_stretch(text: str, now: datetime | None = None, *, ahead: bool = False) -> Span:
    """Read words that name a stretch of time, or a moment, which starts and ends at once.

    A bare `2h`, `07:30` or `friday` lies in the past, or with `ahead` in the future.
    """
    local = dt_util.as_local(now or dt_util.utcnow())
    try:
        found = _read(" ".join(text[:64].lower().split()), local, ahead=ahead)
        if found and 1970 < found[0].year < 9000:
            return Span(*map(dt_util.as_utc, found))
    except ValueError, OverflowError:
        pass
    forms = (
        "a delay (in 20m), or words such as '07:30' or 'tomorrow 22:00'"
        if ahead
        else "a while ago (90m, 6h, 14d), or words such as 'last month' or 'yesterday 22:00'"
    )
    raise StewardError(
        Code.INVALID,
        f"'{text[:64]}' is not a time. Use ISO (2026-03-08T07:30, home time unless it has an "
        f"offset), {forms}.",
    )


def parse_time(text: str, now: datetime | None = None, *, ahead: bool = False) -> datetime:
    """Read a moment, and refuse words that name a stretch of time."""
    found = parse_stretch(text, now, ahead=ahead)
    if found.seconds:
        example = "tomorrow 07:30" if ahead else "yesterday 22:00"
        raise StewardError(
            Code.INVALID, f"'{text[:64]}' is no moment. Give a time too, such as '{example}'."
        )
    return found.start


def parse_due(text: str, now: datetime | None = None) -> datetime:
    """Read the moment at which something is to happen, which must be within the coming year."""
    now = now or dt_util.utcnow()
    if _ISO_DATE.fullmatch(day := text.strip()):
        raise StewardError(Code.INVALID, f"'{day}' is no moment. Give a time too: {day}T07:30.")
    due = parse_time(text, now, ahead=True)
    when = dt_util.as_local(due).isoformat(timespec="seconds")
    if due <= now:
        raise StewardError(
            Code.INVALID,
            f"'{text[:64]}' is {when}, which is not in the future.",
            next="Give a later time, or leave out `at` to do it now.",
        )
    if due > parse_time("in 1y", now):
        raise StewardError(Code.LIMIT, f"'{text[:64]}' is {when}, which is over a year ahead.")
    return due


def is_anchored(text: str) -> bool:
    """Tell whether words fix a time relative to now, as "last night" does and a bare "friday" may not."""
    return bool(_ANCHORED.search(text.lower()))


def parse_bounds(
    start: str | None, end: str | None, now: datetime
) -> tuple[datetime | None, datetime | None]:
    """Read a start and an end. A stretch such as "last month" as the start gives both."""
    until = parse_stretch(end, now) if end else None
    if not start:
        if until is None:
            return None, None
        # On its own, "until today" leaves today out, or it would say nothing.
        return None, until.start if until.start <= now < until.end else until.end
    since = parse_stretch(start, now)
    if until is None:
        is_whole = since.seconds and not start.strip().lower().startswith("since ")
        return since.start, since.end if is_whole else None
    is_named = since.seconds or re.search(r"\d:\d|\d ?[ap]m", start.lower())
    if since.start >= until.end and is_named and not is_anchored(start):
        # On a Wednesday, Monday to Friday is last week's.
        since = parse_stretch(start, until.start)
    return since.start, until.end


def parse_span(
    start: str | None, end: str | None, default: str = "24h", now: datetime | None = None
) -> Span:
    """Read a stretch of the past. Without a start it lasts `default`; one date twice is that day."""
    now = dt_util.as_utc(now or dt_util.utcnow())
    first, last = parse_bounds(start, end, now)
    last = last or now
    first = first or parse_time(default, min(last, now))
    if first == last == dt_util.start_of_local_day(dt_util.as_local(first)):
        last = parse_time("+1d", first)
    if first >= min(last, now):
        when = dt_util.as_local(first).isoformat(timespec="seconds")
        raise StewardError(
            Code.INVALID, f"The start, {when}, is not before {'now' if last >= now else 'the end'}."
        )
    return Span(first, min(last, now))


def parse_period(start: str | None, end: str | None) -> Span:
    """Read the period of a simulation. Unlike a stretch of history, it may reach into the future."""
    now = dt_util.utcnow()
    first, last = parse_bounds(start, end, now)
    # "This week" on its own is the week so far.
    if last and last > now and (end or (first and first >= now)):
        span = Span(first or now, last)
    elif first and first >= now and not end:
        span = Span(first, parse_time("+1d", first))
    else:
        span = parse_span(start, end, "7d", now)
    if not 0 < span.seconds <= _PERIOD_DAYS * 86400:
        raise StewardError(
            Code.INVALID, f"The end must follow the start, within {_PERIOD_DAYS} days."
        )
    return span


def parse_within(text: str, span: Span, *, with_end: bool = False) -> datetime:
    """Read a moment of a period. A bare `10m` or `19:30` counts from its start."""
    at = parse_stretch(text, None if is_anchored(text) else span.start, ahead=True).start
    if not (span.start <= at < span.end or (with_end and at == span.end)):
        raise StewardError(Code.INVALID, f"'{text}' is not between start and end.")
    return at


def whole_day(span: Span) -> date | None:
    """Return the day that a stretch covers, if it is exactly one."""
    day = dt_util.as_local(span.start).date()
    edges = [dt_util.start_of_local_day(day + timedelta(days=it)) for it in (0, 1)]
    return day if span.start == edges[0] and span.end == edges[1] else None


def moment(timestamp: float) -> datetime:
    """Turn a timestamp into a time for a reply."""
    return dt_util.utc_from_timestamp(timestamp)


def format_duration(seconds: float) -> str:
    """Write a duration in its two largest units, such as `3h 20m`."""
    left, parts = round(seconds), list[str]()
    for unit, size in (("d", 86400), ("h", 3600), ("m", 60), ("s", 1)):
        count, left = divmod(left, size)
        if count or parts:
            parts.append(f"{count}{unit}" if count else "")
    return " ".join(parts[:2]).strip() or "0s"


def _read(text: str, now: datetime, *, ahead: bool) -> tuple[datetime, datetime] | None:
    text = re.sub(r"^(?:since|from|until) ", "", text)
    is_moment = _ISO_DATE.match(text) or _ROLLING.match(text)
    if not is_moment and (named := read_words(text, now, ahead=ahead)):
        return named
    at = _read_moment(_ROLLING.sub("past ", text), now, ahead=ahead)
    return (at, at) if at else None


def _read_moment(text: str, now: datetime, *, ahead: bool) -> datetime | None:
    if text == "now":
        return now
    counted = re.sub(r"^(last|past) (?=[a-z])", r"\1 1", text.removesuffix(" ago"))
    if relative := _RELATIVE.fullmatch(re.sub(r"\ban? ", "1 ", counted)):
        bare = not relative["sign"] and not text.endswith(" ago")
        forward = relative["sign"] in ("+", "in ") or (ahead and bare)
        return _shifted(now, relative["parts"], 1 if forward else -1)
    return datetime.fromisoformat(text.upper())


def _shifted(now: datetime, parts: str, sign: int) -> datetime | None:
    """Move by months on the calendar, by days on the wall clock, and by hours in real time."""
    months = days = seconds = 0.0
    for count, name in _PART.findall(parts):
        if (
            unit := _UNIT.get(name) or _UNIT.get(name.removesuffix("s") if name[2:] else "")
        ) is None:
            return None
        months += float(count) * _MONTHS.get(unit, 0)
        days += float(count) * _DAYS.get(unit, 0)
        seconds += float(count) * _SECONDS.get(unit, 0)
    days += months % 1 * 30
    if months >= 1:
        first = first_of_month(now, sign * int(months))
        now = now.replace(
            first.year, first.month, min(now.day, monthrange(first.year, first.month)[1])
        )
    day = now + timedelta(days=sign * days) if days else now
    return dt_util.as_utc(day) + timedelta(seconds=sign * seconds)
