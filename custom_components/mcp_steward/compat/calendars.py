"""The check that Home Assistant makes of a calendar event's rule of repetition."""

from .probes import Feature, Private

_HELPER = Private(Feature.CALENDARS, "components.calendar.helper", "validate_rrule")


def valid_rule(text: str) -> str:
    """Return an `rrule` as calendars take it, or raise `probatio.Invalid`."""
    return str(_HELPER.validate_rrule(text))
