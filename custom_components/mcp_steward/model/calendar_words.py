"""Calendar words, such as "last month" or "friday evening", as stretches of local time."""

from datetime import date, datetime, time, timedelta
import re

type Stretch = tuple[datetime, datetime]

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
# In hours after the day's midnight.
_PARTS_OF_DAY = {"morning": (0, 12), "afternoon": (12, 18), "evening": (18, 24), "night": (18, 32)}
_NAMED_DAYS = {
    "day before yesterday": -2,
    "yesterday": -1,
    "today": 0,
    "tomorrow": 1,
    "day after tomorrow": 2,
}
_OFFSETS = {"last": -1, "previous": -1, "this": 0, "current": 0, "next": 1}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_SAYINGS = {"tonight": "this night", "overnight": "last night", "noon": "12:00", "midnight": "0:00"}
_FILLER = re.compile(r"\b(?:the|on|at|of|in(?= the| [a-z]{3})|during)\b|,|(?<=\d)(?:st|nd|rd|th)\b")
_CLOCK = re.compile(r"(?:^|(?<=[a-z ]))(\d\d?)(?::(\d\d)(?::(\d\d))?|(?= ?[ap]m)) ?([ap]m)?(?: |$)")
_DATE = re.compile(r"(?:(\d\d?) )?([a-z]+)(?: (\d\d?))?(?: (\d{4}))?")
_DAY = timedelta(days=1)


def read_words(text: str, now: datetime, *, ahead: bool) -> Stretch | None:
    """Return the start and the end of what lower-case words name. For a time of day they are equal.

    A weekday, a month or a time on its own is the latest that has begun, or with `ahead` the next.
    """
    text = " ".join(_SAYINGS.get(it, it) for it in _FILLER.sub(" ", text).split())
    if clock := _CLOCK.search(text):
        rest = f"{text[: clock.start()]} {text[clock.end() :]}".strip()
        at = _time_of_day(clock, " ".join(rest.split()), now, ahead=ahead)
        return (at, at) if at else None
    if text == "night before last":
        text = "day before yesterday night"
    if found := _part_of_day(text, now, ahead=ahead):
        day, (first, last) = found
        return _at(day, now, first), _at(day, now, last)
    days = _days(text, now.date(), ahead=ahead)
    return days and (_at(days[0], now), _at(days[1], now))


def _at(day: date, now: datetime, hours: int = 0) -> datetime:
    # Adding to an aware time moves its wall clock, whatever daylight saving does meanwhile.
    return datetime.combine(day, time(), now.tzinfo) + timedelta(hours=hours)


def _time_of_day(clock: re.Match[str], rest: str, now: datetime, *, ahead: bool) -> datetime | None:
    hour, minute, second = (int(it or 0) for it in clock.groups()[:3])
    if clock[4]:
        if not 1 <= hour <= 12:
            return None
        hour = hour % 12 + 12 * (clock[4] == "pm")
    if not rest:
        at = datetime.combine(now.date(), time(hour, minute, second), now.tzinfo)
        is_ahead = at.timestamp() > now.timestamp()
        return at if is_ahead == ahead else at + (_DAY if ahead else -_DAY)
    if found := _part_of_day(rest, now, ahead=ahead):
        day, (first, last) = found
        # "Last night at 11:30" is in the evening, and "last night at 2:00" on the next day.
        readings = (hour, hour + 24, *[hour + 12] * (hour <= 12 and not clock[4]))
        hour = next((it for it in readings if first <= it < last), hour)
        day += _DAY * (hour // 24)
        return datetime.combine(day, time(hour % 24, minute, second), now.tzinfo)
    days = _days(rest, now.date(), ahead=ahead)
    if days is None or days[1] - days[0] != _DAY:
        return None
    at = datetime.combine(days[0], time(hour, minute, second), now.tzinfo)
    if _named(rest, _WEEKDAYS) is not None and (at.timestamp() > now.timestamp()) != ahead:
        return at + _DAY * (7 if ahead else -7)
    return at


def _part_of_day(text: str, now: datetime, *, ahead: bool) -> tuple[date, tuple[int, int]] | None:
    which, _, part = text.rpartition(" ")
    if (hours := _PARTS_OF_DAY.get(part)) is None:
        return None
    today = now.date()
    if which == "this":
        # In the small hours, "tonight" is the night that is under way.
        return today - _DAY * (part == "night" and now.hour < 5), hours
    if which in ("last", "previous"):
        return today - _DAY, hours
    if not which:
        return today - _DAY * (now.hour < hours[0] and not ahead), hours
    days = _days(which, today, ahead=ahead)
    if days is None or days[1] - days[0] != _DAY:
        return None
    is_to_come = days[0] == today and now.hour < hours[0] and not ahead
    return days[0] - _DAY * 7 * (is_to_come and _named(which, _WEEKDAYS) is not None), hours


def _days(text: str, today: date, *, ahead: bool) -> tuple[date, date] | None:
    """Return the first day, and the day after the last."""
    if text in _NAMED_DAYS:
        day = today + _DAY * _NAMED_DAYS[text]
        return day, day + _DAY
    if numbers := re.fullmatch(r"(\d{4})(?:-(\d\d))?", text):
        first = date(int(numbers[1]), int(numbers[2] or 1), 1)
        return first, first_of_month(first, 1 if numbers[2] else 12)
    if before_last := re.fullmatch(r"(\w+) before last", text):
        last = _days(f"last {before_last[1]}", today, ahead=False)
        return last and _days(f"last {before_last[1]}", last[0], ahead=False)
    which, _, rest = text.partition(" ")
    offset = _OFFSETS.get(which)
    name = text if offset is None else rest
    return (
        _unit(name, offset, today, ahead=ahead)
        or _weekday(name, offset, today, ahead=ahead)
        or _in_year(name, offset, today, ahead=ahead)
    )


def _unit(name: str, offset: int | None, today: date, *, ahead: bool) -> tuple[date, date] | None:
    monday = today - _DAY * today.weekday()
    if name == "weekend":
        if offset is None:
            offset = -(today.weekday() < 5 and not ahead)
        saturday = monday + _DAY * (5 + 7 * offset)
        return saturday, saturday + _DAY * 2
    if offset is None:
        return None
    if name == "week":
        return monday + _DAY * 7 * offset, monday + _DAY * 7 * (offset + 1)
    if months := _MONTHS_IN.get(name):
        first = first_of_month(today, months * offset - (today.month - 1) % months)
        return first, first_of_month(first, months)
    return None


def _weekday(
    name: str, offset: int | None, today: date, *, ahead: bool
) -> tuple[date, date] | None:
    name, _, week = name.partition(" ")
    if (weekday := _named(name, _WEEKDAYS)) is None:
        return None
    away = weekday - today.weekday()
    if week:
        which, _, unit = week.partition(" ")
        if unit != "week" or which not in _OFFSETS:
            return None
        away += 7 * _OFFSETS[which]
    elif offset:
        away = offset * (offset * away % 7 or 7)
    elif ahead:
        away %= 7
    elif offset is None:
        away = -(-away % 7)
    return today + _DAY * away, today + _DAY * (away + 1)


def _in_year(
    text: str, offset: int | None, today: date, *, ahead: bool
) -> tuple[date, date] | None:
    """Read a month, or a day of one, with or without its year."""
    year = None
    if relative := re.fullmatch(r"(.+) (\w+) year", text):
        if relative[2] not in _OFFSETS:
            return None
        text, year = relative[1], today.year + _OFFSETS[relative[2]]
    parts = _DATE.fullmatch(text)
    if parts is None or (month := _named(parts[2], _MONTHS)) is None:
        return None
    day = int(parts[1] or parts[3] or 0)
    if year is None:
        # Positive if it is still to come this year, and zero if it is under way.
        away = month + 1 - today.month or (day and day - today.day)
        if offset:
            year = today.year + offset * (away * offset <= 0)
        elif offset is None:
            year = today.year + (away < 0 if ahead else -(away > 0))
    first = date(int(parts[4] or year or today.year), month + 1, day or 1)
    return first, first + _DAY if day else first_of_month(first, 1)


def _named(word: str, names: tuple[str, ...]) -> int | None:
    """Find a name, written in full or cut to three letters or more."""
    return next((n for n, it in enumerate(names) if len(word) > 2 and it.startswith(word)), None)


def first_of_month(day: date, months: int) -> date:
    """Return the first day of the month that many months on."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, 1)
