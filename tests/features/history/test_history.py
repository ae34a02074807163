"""History, statistics and analyses."""

import csv
from datetime import datetime, timedelta
import io
import json

import pytest

from scripts.house.history import PEAK_ENTITY, PEAK_READINGS, PEAK_VALUE
from tests.editing import approve

from .support import add_statistic, hours_ago, live, stored, stored_unit


async def summary(client, entity_id, **arguments):
    return (await client.call("ha_get_history", entity_ids=entity_id, **arguments))["entities"][0]


async def test_the_peak_of_two_weeks_in_one_kilobyte(demo, client):
    text = (
        (await client.raw("ha_get_history", entity_ids=[PEAK_ENTITY], start="14d")).content[0].text
    )
    found = json.loads(text)["entities"][0]
    assert len(text.encode()) < 1024
    assert found["max"] == {"value": PEAK_VALUE, "at": demo.plan["peak_time"]}
    assert found["source"] == "states"


async def test_pieces_lose_and_repeat_nothing(demo, client):
    rows = next(it["rows"] for it in demo.plan["history"] if it["entity_id"] == PEAK_ENTITY)
    arguments = {"entity_ids": PEAK_ENTITY, "start": "15d", "view": "changes", "limit": 20}
    for offset in (0, 2490, PEAK_READINGS - 20):
        page = await client.call("ha_get_history", **arguments, cursor=str(offset))
        assert [it[1] for it in page["rows"]] == [it[1] for it in rows[offset : offset + 20]]


async def test_the_mean_is_weighted_by_time_and_skips_gaps(demo, client):
    await live(demo, "sensor.tank", [(200, "10"), (40, "unavailable"), (20, "50")])
    found = await summary(client, "sensor.tank", start="100m")
    assert found["mean"] == pytest.approx(20, abs=0.1)
    assert (found["gaps"]["total"], found["gaps"]["longest"][0]["was"]) == ("20m", "unavailable")


async def test_time_in_each_state(demo, client):
    await live(
        demo, "switch.pump", [(200, "off"), (60, "on"), (45, "off"), (30, "on"), (20, "off")]
    )
    found = await summary(client, "switch.pump", start="100m")
    assert found["time_in_state"]["on"] == "25m (25%), entered 2x"
    assert found["changes"] == 4


async def test_statistics_stand_in_where_states_are_gone(demo, client):
    await add_statistic(demo, "sensor.attic", hours_ago(10), [20, 40, 20, 20, 20, 20, 20])
    await live(demo, "sensor.attic", [(150, "5")])
    found = await summary(client, "sensor.attic", start="30d")
    assert found["source"] == "hourly statistics, then states"
    assert (found["max"]["value"], found["min"]["value"]) == (41, 5)
    assert datetime.fromisoformat(found["max"]["in_hour_from"]) == hours_ago(9)


async def test_a_meter_that_resets(demo, client):
    states = [(50, "100"), (40, "104"), (30, "1"), (20, "3")]
    await live(demo, "sensor.gas", states, state_class="total_increasing")
    assert (await summary(client, "sensor.gas"))["increase"] == 7


async def test_a_net_meter_starts_anew_only_with_its_cycle(demo, client):
    meter = {"state_class": "total", "unit_of_measurement": "kWh"}
    await live(demo, "sensor.net", [(50, "100"), (40, "50"), (35, "60")], last_reset="1", **meter)
    assert (await summary(client, "sensor.net"))["increase"] == -40
    await live(demo, "sensor.net", [(30, "60"), (20, "65")], last_reset="2", **meter)
    assert (await summary(client, "sensor.net"))["increase"] == -40 + 65
    await live(demo, "sensor.net", [(10, "unavailable")], **meter)
    assert (await summary(client, "sensor.net"))["increase"] == -40 + 65


@pytest.mark.parametrize(
    "case",
    [
        ("spelling", "80", "\u00b5g/m³", "\u03bcg/m³", 80),
        ("case", "9e9", "mW", "MW", 9),
        ("inverse", "0", "kWh/100km", "km/kWh", 5),
        ("odd", "7", "W", ["W"], 7),
    ],
)
async def test_units_that_only_look_different_or_alike(demo, client, case):
    name, old, unit, new, most = case
    await live(demo, f"sensor.{name}", [(30, old)], unit_of_measurement=unit)
    await live(demo, f"sensor.{name}", [(20, "5")], unit_of_measurement=new)
    assert (await summary(client, f"sensor.{name}"))["max"]["value"] == most


async def test_states_in_another_unit_are_converted_or_set_apart(demo, client):
    for minutes, state, unit in (
        (90, "7", "%"),
        (60, "1", "kW"),
        (40, "3000", "W"),
        (20, "2", "kW"),
    ):
        await live(demo, "sensor.kiln", [(minutes, state)], unit_of_measurement=unit)
    for start in ("60m", "30m"):
        found = await summary(client, "sensor.kiln", start=start)
        assert (found["unit"], found["max"]["value"]) == ("kW", 3)
    assert (await summary(client, "sensor.kiln", start="2h"))["max"]["value"] == 3
    rows = (await client.call("ha_get_history", entity_ids="sensor.kiln", view="changes"))["rows"]
    assert [it[1] for it in rows] == ["7 %", "1", "3", "2"]


async def test_a_span_within_hours_of_statistics_is_widened_to_them(demo, client):
    await add_statistic(demo, "sensor.crypt", first := hours_ago(400), [30, 20, 90])
    for end, hours in ((30, 1), (75, 2)):
        span = {"start": first + timedelta(minutes=15), "end": first + timedelta(minutes=end)}
        span = {key: it.isoformat() for key, it in span.items()}
        found = await summary(client, "sensor.crypt", **span)
        assert found["max"]["value"] == 31
        edges = [*map(datetime.fromisoformat, found["widened_to_hours"])]
        assert edges == [first, first + timedelta(hours=hours)]
    none = await client.call("ha_get_history", entity_ids="sensor.crypt", view="changes", **span)
    assert "by the hour" in none["note"]


async def test_the_night_that_the_clocks_go_back_has_25_hours(demo, client):
    await add_statistic(
        demo, "grid:use", datetime.fromisoformat("2025-10-25T12:00Z"), [1] * 60, meter=True
    )
    day = {"entity_ids": "grid:use", "start": "2025-10-26", "end": "2025-10-27"}
    rows = (await client.call("ha_get_history", **day, period="hour"))["rows"]
    assert len(rows) == 25
    assert [it[0][11:] for it in rows[2:4]] == ["02:00:00+02:00", "02:00:00+01:00"]
    assert [it[1] for it in (await client.call("ha_get_history", **day, period="day"))["rows"]] == [
        25
    ]
    assert (await summary(client, "grid:use", start=day["start"], end=day["end"]))["increase"] == 25


async def test_csv_keeps_text_as_text(demo, client):
    await live(demo, "sensor.note", [(3, "=1+1"), (2, 'a,"b"\nc'), (1, "-4")])
    reply = await client.call("ha_get_history", entity_ids="sensor.note", format="csv")
    rows = list(csv.reader(io.StringIO(reply["csv"])))
    assert [it[1] for it in rows] == ["state", "'=1+1", 'a,"b"\nc', "-4"]


async def test_an_attribute(demo, client):
    await live(demo, "climate.shed", [(30, "heat")], current_temperature=12)
    await live(demo, "climate.shed", [(10, "heat")], current_temperature=15)
    found = await summary(client, "climate.shed", attribute="current_temperature")
    assert (found["min"]["value"], found["max"]["value"]) == (12, 15)


async def test_mistakes_are_named(client):
    error = await client.fail("ha_get_history", entity_ids="sensor.living_room_temprature")
    assert PEAK_ENTITY in error["did_you_mean"]
    error = await client.fail("ha_get_history", entity_ids="light.kitchen_lamp", view="statistics")
    assert "has no statistics" in error["error"]


async def test_habits(client):
    habits = (await client.call("ha_analyze", analysis="habits", entity_ids="switch.coffee_maker"))[
        "habits"
    ]
    coffee = next(
        it for it in habits if (it["entity_id"], it["to"]) == ("switch.coffee_maker", "on")
    )
    assert coffee["on"] == "weekdays"
    assert "06:45" < coffee["around"] < "07:03"


async def test_presence(client):
    people = (await client.call("ha_analyze", analysis="presence"))["people"]
    alex = next(it for it in people if "alex" in it["entity_id"])
    assert "07:45" < alex["weekdays"]["leaves"] < "08:03"
    assert "weekends" not in alex


async def test_what_fills_the_database(client):
    largest = (await client.call("ha_analyze", analysis="database"))["largest"][0]
    assert largest["entity_id"] == PEAK_ENTITY
    assert largest["rows"] >= PEAK_READINGS


async def operate(house, client, operation, key=None, **data):
    reply = await client.call(
        "ha_operate", kind="statistic", id=key, operation=operation, data=data
    )
    outcome = await approve(house, reply)
    assert outcome["status"] == "applied", outcome


async def test_a_meter_is_corrected_converted_and_cleared_with_approval(demo, client):
    await add_statistic(demo, "sensor.solar", hours_ago(6), [1, 900, 1, 1], meter=True)
    await operate(demo, client, "correct", "sensor.solar", at=hours_ago(5).isoformat(), change=2)
    assert await stored(demo, "sensor.solar", "sum") == [1, 3, 4, 5]
    await operate(demo, client, "convert", "sensor.solar", unit="Wh")
    assert await stored(demo, "sensor.solar", "sum") == [1000, 3000, 4000, 5000]
    span = {"start": hours_ago(6).isoformat(), "end": hours_ago(4).isoformat()}
    await operate(demo, client, "clear", "sensor.solar", **span)
    assert await stored(demo, "sensor.solar", "sum") == [4000, 5000]


async def test_a_spike_in_a_mean(demo, client):
    await add_statistic(demo, "sensor.cellar", hours_ago(6), [10, 85, 10])
    at = hours_ago(5).isoformat()
    address = {"kind": "statistic", "id": "sensor.cellar", "operation": "correct"}
    assert (
        "between"
        in (await client.fail("ha_operate", **address, data={"at": at, "max": 11}))["error"]
    )
    await operate(demo, client, "correct", "sensor.cellar", at=at, min=9, mean=10, max=12)
    assert await stored(demo, "sensor.cellar", "max") == [11, 12, 11]


async def test_orphans_are_cleared_and_nothing_else(demo, client):
    await add_statistic(demo, "sensor.long_gone", hours_ago(6), [10])
    await add_statistic(demo, "grid:kept", hours_ago(6), [10])
    listed = await client.call("ha_list", kind="statistic", filter="orphan")
    assert "sensor.long_gone" in [it["id"] for it in listed["objects"]]
    await operate(demo, client, "clear_orphans")
    units = [await stored_unit(demo, it) for it in ("sensor.long_gone", "grid:kept", PEAK_ENTITY)]
    assert units == [None, "°C", "°C"]
    error = await client.fail("ha_undo")
    assert "cannot be undone" in error["error"]
    again = await client.call("ha_operate", kind="statistic", operation="clear_orphans")
    assert again["status"] == "unchanged"
