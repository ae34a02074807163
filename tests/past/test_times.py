"""Times as callers write them."""

from datetime import datetime, timedelta
from random import Random

import pytest

from custom_components.mcp_steward.model.errors import StewardError
from custom_components.mcp_steward.model.times import lasting, parse_span, parse_time
from homeassistant.util import dt as dt_util

JUST_AFTER_THE_JUMP = datetime.fromisoformat("2026-03-08T03:01-04:00")


@pytest.fixture(autouse=True)
def new_york():
    before = dt_util.get_default_time_zone()
    dt_util.set_default_time_zone(dt_util.get_time_zone("America/New_York"))
    yield
    dt_util.set_default_time_zone(before)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("last hour", "2026-03-08T01:01-05:00"),
        ("1h", "2026-03-08T01:01-05:00"),
        ("1h 30m ago", "2026-03-08T00:31-05:00"),
        ("14d", "2026-02-22T03:01-05:00"),
        ("+2 days", "2026-03-10T03:01-04:00"),
        ("yesterday 22:00", "2026-03-07T22:00-05:00"),
        ("07:30", "2026-03-07T07:30-05:00"),
        ("2026-06-11T19:06", "2026-06-11T19:06-04:00"),
        ("2026-06-12T00:06Z", "2026-06-11T20:06-04:00"),
    ],
)
def test_a_time_is_read_in_the_homes_zone(text, expected):
    found = parse_time(text, JUST_AFTER_THE_JUMP)
    assert dt_util.as_local(found).isoformat(timespec="minutes") == expected


@pytest.mark.parametrize(
    "text", ["", "soon", "5ms", "25:00", "9" * 40 + "d", "0001-01-01", "1" * 500]
)
def test_nonsense_is_refused(text):
    with pytest.raises(StewardError, match="is not a time"):
        parse_time(text)


def test_hours_are_real_time_all_year():
    rng = Random(1)
    for _ in range(500):
        now = JUST_AFTER_THE_JUMP + timedelta(
            days=rng.choice([0, 238]), minutes=rng.randint(-200, 200)
        )
        hours = rng.randint(1, 50)
        assert parse_span(f"{hours}h", None, now=now).seconds == hours * 3600


def test_spans():
    assert lasting(parse_span("2025-11-02", "2025-11-02").seconds) == "1d 1h"
    assert parse_span(None, "2025-06-02").start == parse_time("2025-06-01")
    with pytest.raises(StewardError, match="not before the end"):
        parse_span("1h", "2h")
