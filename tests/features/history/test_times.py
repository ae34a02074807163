"""Times as callers write them."""

from datetime import datetime, timedelta
from random import Random

import pytest

from custom_components.mcp_steward.model.errors import StewardError
from custom_components.mcp_steward.model.times import (
    format_duration,
    parse_span,
    parse_stretch,
    parse_time,
)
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
    assert format_duration(parse_span("2025-11-02", "2025-11-02").seconds) == "1d 1h"
    assert parse_span(None, "2025-06-02").start == parse_time("2025-06-01")
    with pytest.raises(StewardError, match="not before the end"):
        parse_span("1h", "2h")


WEDNESDAY = datetime.fromisoformat("2026-03-11T15:00-04:00")


def local(span):
    return " ".join(f"{dt_util.as_local(it):%Y-%m-%dT%H:%M}" for it in (span.start, span.end))


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("last month", "2026-02-01T00:00", "2026-03-01T00:00"),
        ("This Month", "2026-03-01T00:00", "now"),
        ("this week", "2026-03-09T00:00", "now"),
        ("last week", "2026-03-02T00:00", "2026-03-09T00:00"),
        ("the week before last", "2026-02-23T00:00", "2026-03-02T00:00"),
        ("last weekend", "2026-03-07T00:00", "2026-03-09T00:00"),
        ("at the weekend", "2026-03-07T00:00", "2026-03-09T00:00"),
        ("last quarter", "2025-10-01T00:00", "2026-01-01T00:00"),
        ("last year", "2025-01-01T00:00", "2026-01-01T00:00"),
        ("2024", "2024-01-01T00:00", "2025-01-01T00:00"),
        ("2025-12", "2025-12-01T00:00", "2026-01-01T00:00"),
        ("today", "2026-03-11T00:00", "now"),
        ("yesterday", "2026-03-10T00:00", "2026-03-11T00:00"),
        ("the day before yesterday", "2026-03-09T00:00", "2026-03-10T00:00"),
        ("last night", "2026-03-10T18:00", "2026-03-11T08:00"),
        ("overnight", "2026-03-10T18:00", "2026-03-11T08:00"),
        ("the night before last", "2026-03-09T18:00", "2026-03-10T08:00"),
        ("this morning", "2026-03-11T00:00", "2026-03-11T12:00"),
        ("this afternoon", "2026-03-11T12:00", "now"),
        ("yesterday evening", "2026-03-10T18:00", "2026-03-11T00:00"),
        ("saturday night", "2026-03-07T18:00", "2026-03-08T08:00"),
        ("on Friday", "2026-03-06T00:00", "2026-03-07T00:00"),
        ("wednesday", "2026-03-11T00:00", "now"),
        ("last wed", "2026-03-04T00:00", "2026-03-05T00:00"),
        ("monday last week", "2026-03-02T00:00", "2026-03-03T00:00"),
        ("in January", "2026-01-01T00:00", "2026-02-01T00:00"),
        ("december", "2025-12-01T00:00", "2026-01-01T00:00"),
        ("last march", "2025-03-01T00:00", "2025-04-01T00:00"),
        ("february last year", "2025-02-01T00:00", "2025-03-01T00:00"),
        ("Feb 2024", "2024-02-01T00:00", "2024-03-01T00:00"),
        ("March 20th", "2025-03-20T00:00", "2025-03-21T00:00"),
        ("8 March, 2026", "2026-03-08T00:00", "2026-03-09T00:00"),
        ("since monday", "2026-03-09T00:00", "now"),
        ("past month", "2026-02-11T15:00", "now"),
        ("in the last week", "2026-03-04T15:00", "now"),
        ("last 30 days", "2026-02-09T15:00", "now"),
        ("a year ago", "2025-03-11T15:00", "now"),
        ("last night at 11:30", "2026-03-10T23:30", "now"),
        ("2am last night", "2026-03-11T02:00", "now"),
        ("monday 7 pm", "2026-03-09T19:00", "now"),
        ("wednesday 18:00", "2026-03-04T18:00", "now"),
        ("yesterday at noon", "2026-03-10T12:00", "now"),
        ("2026-03-01", "2026-03-01T00:00", "now"),
    ],
)
def test_calendar_words_as_a_start(text, start, end):
    expected = f"{start} {end.replace('now', '2026-03-11T15:00')}"
    assert local(parse_span(text, None, now=WEDNESDAY)) == expected


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        (None, "last month", "2026-02-28T00:00 2026-03-01T00:00"),
        (None, "today", "2026-03-10T00:00 2026-03-11T00:00"),
        ("monday", "today", "2026-03-09T00:00 2026-03-11T15:00"),
        ("last month", "now", "2026-02-01T00:00 2026-03-11T15:00"),
        ("last week", "yesterday", "2026-03-02T00:00 2026-03-11T00:00"),
        ("november", "january", "2025-11-01T00:00 2026-02-01T00:00"),
        ("monday", "friday", "2026-03-02T00:00 2026-03-07T00:00"),
        ("14:00", "06:00", "2026-03-10T14:00 2026-03-11T06:00"),
    ],
)
def test_calendar_words_as_an_end(start, end, expected):
    assert local(parse_span(start, end, now=WEDNESDAY)) == expected


def test_calendar_words_follow_daylight_saving():
    assert parse_span("last week", None, now=WEDNESDAY).seconds == (7 * 24 - 1) * 3600
    assert parse_span("saturday night", None, now=WEDNESDAY).seconds == 13 * 3600
    assert parse_span("2 november", None, now=WEDNESDAY).seconds == 25 * 3600


@pytest.mark.parametrize("zone", ["America/Santiago", "Australia/Lord_Howe", "Europe/Berlin"])
def test_last_this_and_next_join_up_around_now(zone):
    dt_util.set_default_time_zone(dt_util.get_time_zone(zone))
    rng = Random(2)
    for _ in range(200):
        now = WEDNESDAY + timedelta(hours=rng.uniform(0, 24 * 800))
        unit = rng.choice(["week", "month", "quarter", "year"])
        last, this, coming = (parse_stretch(f"{it} {unit}", now) for it in ("last", "this", "next"))
        assert last.end == this.start <= now < this.end == coming.start


def test_ahead_a_weekday_is_the_next_one():
    assert local(parse_stretch("friday", WEDNESDAY, ahead=True)).startswith("2026-03-13T00:00")
    assert local(parse_stretch("tonight at 9pm", WEDNESDAY)).startswith("2026-03-11T21:00")
    with pytest.raises(StewardError, match="no moment"):
        parse_time("tomorrow morning", WEDNESDAY)
