"""An event's config, in the one form in which it is written and read back."""

from datetime import date, datetime, time, timedelta
from typing import Any

from dateutil.rrule import rrulestr  # type: ignore[import-untyped]
import probatio

from homeassistant.components.calendar import CalendarEvent
from homeassistant.components.calendar.helper import validate_rrule
from homeassistant.helpers import config_validation as cv
from homeassistant.util import dt as dt_util

from ...model.values import present
from .holders import as_text, as_time

_PASSED_ON = ("summary", "description", "location", "rrule")
_FIELDS = probatio.Schema(
    {
        probatio.Required("calendar"): cv.entity_id,
        probatio.Required("summary"): probatio.All(cv.string, probatio.Length(min=1)),
        probatio.Required("start"): as_time,
        probatio.Optional("end"): as_time,
        probatio.Optional("description"): cv.string,
        probatio.Optional("location"): cv.string,
        probatio.Optional("rrule"): str,
    }
)


def schema(config: Any) -> dict[str, Any]:
    """Validate a config, and give it an end if it has none."""
    valid = _FIELDS(config)
    start, end = valid["start"], valid.get("end")
    timed = isinstance(start, datetime)
    if end is None or (end == start and not timed):
        end = start + (timedelta(hours=1) if timed else timedelta(days=1))
    if isinstance(end, datetime) != timed:
        raise probatio.Invalid("start and end must both be dates, or both have a time", ["end"])
    if (end.timestamp() <= start.timestamp()) if timed else (end < start):
        raise probatio.Invalid("end must be after start", ["end"])
    if "rrule" in valid:
        valid["rrule"] = _checked_rule(valid["rrule"], start)
    return dict(valid, start=as_text(start), end=as_text(end))


def _checked_rule(text: str, start: date) -> str:
    first = start.replace(tzinfo=None) if isinstance(start, datetime) else None
    first = first or datetime.combine(start, time())
    try:
        rule = validate_rrule(_plain_rule(text, start))
        # Only the first period matters, and a rule that never falls due is searched to the year 9999.
        dates = rrulestr(rule, dtstart=first).replace(interval=100_000)
        falls_on_start = next(iter(dates), None) == first
    except (probatio.Invalid, ValueError, TypeError, OverflowError) as err:
        message = f"not a rule such as FREQ=WEEKLY;BYDAY=MO;COUNT=10 ({err})"
        raise probatio.Invalid(message, ["rrule"]) from err
    if not falls_on_start:
        raise probatio.Invalid("start must be the first time that the rule gives", ["rrule"])
    return rule


def _plain_rule(text: str, start: date) -> str:
    """Calendars reorder a rule's parts, drop its defaults and move its end into their own zone."""
    pieces = text.strip().upper().removeprefix("RRULE:").split(";")
    parts = {key: value for key, _, value in (it.partition("=") for it in pieces if it)}
    if parts.get("INTERVAL") == "1":
        del parts["INTERVAL"]
    if until := parts.get("UNTIL"):
        last = datetime.fromisoformat(until if "T" in until else f"{until}T235959")
        form = "%Y%m%dT%H%M%S" if isinstance(start, datetime) else "%Y%m%d"
        parts["UNTIL"] = dt_util.as_local(last).strftime(form)
    order = sorted(parts, key=lambda key: (key != "FREQ", key))
    return ";".join(f"{key}={parts[key]}" for key in order)


def config_of(entity_id: str, event: CalendarEvent, *, series: bool) -> dict[str, Any]:
    """Return the config of one occurrence, or of the series from it on."""
    return present(
        calendar=entity_id,
        summary=event.summary,
        start=as_text(event.start),
        end=as_text(event.end),
        description=event.description,
        location=event.location,
        rrule=_plain_rule(event.rrule, event.start) if series and event.rrule else None,
    )


def fields_for(config: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
    """Return what a calendar entity takes. It keeps a field that is left out, so one is cleared."""
    given = config | old
    return {
        "dtstart": as_time(config["start"]),
        "dtend": as_time(config["end"]),
        **{key: config.get(key) for key in _PASSED_ON if key in given},
    }
