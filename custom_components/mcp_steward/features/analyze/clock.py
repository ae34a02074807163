"""Days and times of day, in the home's zone."""

from datetime import date

from homeassistant.util import dt as dt_util

from ...model.times import moment

DAY_MINUTES = 1440
WEEK_PARTS = {"weekdays": range(5), "weekends": range(5, 7)}


def day_and_minute(timestamp: float) -> tuple[date, int]:
    """Return the local date, and the minute of it on the wall clock."""
    local = dt_util.as_local(moment(timestamp))
    return local.date(), local.hour * 60 + local.minute


def clock(minute: float) -> str:
    """Write a minute of the day."""
    return "{:02}:{:02}".format(*divmod(round(minute) % DAY_MINUTES, 60))
