"""The energy analysis, against the statistics that the Energy dashboard asks for."""

from datetime import datetime, timedelta
import json
import random

import pytest

from custom_components.mcp_steward.compat import meter_totals
from custom_components.mcp_steward.compat.meter_totals import totals_at
from homeassistant.components.recorder import get_instance
from homeassistant.components.recorder.db_schema import Statistics
from homeassistant.components.recorder.models import StatisticMeanType
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util
from tests.editing import approve
from tests.features.history.support import add_statistic, settle
from tests.harness import boot

# The clocks go back in the home during this month.
OCTOBER = {"analysis": "energy", "start": "2025-10-01T00:00", "end": "2025-11-01T00:00"}
FIRST = datetime.fromisoformat("2025-08-30T00:00Z")
HOURS = 66 * 24
CLASSES = {"kWh": "energy", "Wh": "energy", "MWh": "energy", "m³": "volume", "L": "volume"}
# The most that each counts in an hour, and its unit.
METERS = {
    "sensor.grid_tariff_1": (1, "kWh"),
    "sensor.grid_tariff_2": (800, "Wh"),
    "sensor.grid_export": (0.3, "kWh"),
    "sensor.solar_yield": (0.001, "MWh"),
    "sensor.battery_discharged": (0.2, "kWh"),
    "sensor.battery_charged": (0.25, "kWh"),
    "sensor.kitchen_circuit": (0.5, "kWh"),
    "sensor.fridge": (200, "Wh"),
    "sensor.dryer": (0.3, "kWh"),
    "utility:cost_1": (0.3, "EUR"),
    "utility:cost_2": (0.2, "EUR"),
    "utility:earned": (0.02, "EUR"),
    "utility:gas": (0.4, "m³"),
    "utility:gas_cost": (0.5, "EUR"),
    "utility:water": (30, "L"),
    "utility:garden": (0.01, "m³"),
}
SETTINGS = {
    "energy_sources": [
        {
            "type": "grid",
            "stat_energy_from": "sensor.grid_tariff_1",
            "stat_cost": "utility:cost_1",
            "stat_energy_to": "sensor.grid_export",
            "stat_compensation": "utility:earned",
        },
        {"type": "grid", "stat_energy_from": "sensor.grid_tariff_2", "stat_cost": "utility:cost_2"},
        {"type": "solar", "stat_energy_from": "sensor.solar_yield"},
        {
            "type": "battery",
            "stat_energy_from": "sensor.battery_discharged",
            "stat_energy_to": "sensor.battery_charged",
        },
        {"type": "gas", "stat_energy_from": "utility:gas", "stat_cost": "utility:gas_cost"},
        {"type": "water", "stat_energy_from": "utility:water"},
    ],
    "device_consumption": [
        {"stat_consumption": "sensor.kitchen_circuit", "name": "Kitchen"},
        {"stat_consumption": "sensor.fridge", "included_in_stat": "sensor.kitchen_circuit"},
        {"stat_consumption": "sensor.dryer"},
    ],
    "device_consumption_water": [{"stat_consumption": "utility:garden", "name": "Garden"}],
}


def add_meter(house, key, most, unit, *, odd=None):
    """Record random hours, some of them missing. `odd` gives other changes, or None, by hour."""
    rng, total, rows = random.Random(key), 0, []
    for hour in range(HOURS):
        change = (odd or {}).get(hour, rng.uniform(0, most))
        total += most / 2 if change is None else change
        if change is not None and (hour in (odd or ()) or rng.random() > 0.03):
            rows.append({"start": FIRST + timedelta(hours=hour), "sum": total, "state": total})
    meta = {
        "statistic_id": key,
        "source": key.partition(":")[0] if ":" in key else "recorder",
        "name": None,
        "mean_type": StatisticMeanType.NONE,
        "has_sum": True,
        "unit_class": CLASSES.get(unit),
        "unit_of_measurement": unit,
    }
    get_instance(house.hass).async_import_statistics(meta, rows, Statistics)


@pytest.fixture(scope="module")
async def recorded(tmp_path_factory):
    async with boot(
        tmp_path_factory.mktemp("house"), recorder=True, components=["energy"]
    ) as house:
        for key, (most, unit) in METERS.items():
            add_meter(house, key, most, unit)
        await settle(house)
        yield house


@pytest.fixture
async def home(recorded):
    await recorded.ws("energy/save_prefs", **SETTINGS)
    return recorded


async def dashboard(house, start, end, period):
    """Sum up each statistic, as the dashboard asks for it."""
    start, end = (dt_util.as_utc(datetime.fromisoformat(it)) for it in (start, end))
    found = await house.ws(
        "recorder/statistics_during_period",
        start_time=start.isoformat(),
        end_time=(end - timedelta(milliseconds=1)).isoformat(),
        statistic_ids=list(METERS),
        period=period,
        units={"energy": "kWh"},
        types=["change"],
    )
    return {
        key.replace(":", ".").partition(".")[2]: sum(it["change"] for it in rows)
        for key, rows in found.items()
    }


def used(sums):
    came = ("grid_tariff_1", "grid_tariff_2", "solar_yield", "battery_discharged")
    return sum(map(sums.get, came)) - sums["grid_export"] - sums["battery_charged"]


def near(value):
    return pytest.approx(value, abs=0.006)


@pytest.mark.parametrize(
    ("start", "end", "period", "start_before"),
    [
        ("2025-10-01", "2025-11-01", "day", "2025-09-01"),
        ("2025-10-26", "2025-10-27", "hour", "2025-10-25"),
        ("2025-10-20", "2025-10-27", "day", "2025-10-13"),
    ],
)
async def test_the_figures_are_the_dashboards(home, start, end, period, start_before):
    client = await home.client("read")
    reply = await client.call(
        "ha_analyze", analysis="energy", start=f"{start}T00:00", end=f"{end}T00:00"
    )
    sums, earlier = [
        await dashboard(home, *it, period) for it in ((start, end), (start_before, start))
    ]

    assert reply["total_kwh"] == near(used(sums))
    assert reply["cost"] == near(sums["cost_1"] + sums["cost_2"] - sums["earned"])
    assert reply["from_grid_kwh"] == near(sums["grid_tariff_1"] + sums["grid_tariff_2"])
    assert reply["solar_kwh"] == near(sums["solar_yield"])
    assert reply["to_battery_kwh"] == near(sums["battery_charged"])
    assert [(it["entity_id"], it["kwh"], it.get("part_of")) for it in reply["top"]] == [
        ("sensor.kitchen_circuit", near(sums["kitchen_circuit"]), None),
        ("sensor.dryer", near(sums["dryer"]), None),
        ("sensor.fridge", near(sums["fridge"]), "sensor.kitchen_circuit"),
    ]
    assert reply["untracked_kwh"] == near(used(sums) - sums["kitchen_circuit"] - sums["dryer"])
    assert reply["gas"] == {"used": near(sums["gas"]), "unit": "m³", "cost": near(sums["gas_cost"])}
    assert reply["water"]["top"] == {"Garden": near(sums["garden"] * 1000)}
    assert reply["before"]["total_kwh"] == near(used(earlier))
    assert "meter_faults" not in reply
    assert len(json.dumps(reply, separators=(",", ":"))) < 2000


async def test_the_homes_own_meter_holds(home):
    sources = [*SETTINGS["energy_sources"], {"type": "home", "stat_energy_to": "sensor.dryer"}]
    await home.ws("energy/save_prefs", energy_sources=sources)
    reply = await (await home.client()).call("ha_analyze", **OCTOBER)
    assert reply["total_kwh"] == near(
        (await dashboard(home, "2025-10-01", "2025-11-01", "day"))["dryer"]
    )


async def test_a_hidden_meter_is_in_no_figure_of_its_own(home):
    whole = await (await home.client()).call("ha_analyze", **OCTOBER)
    for key in (it for it in METERS if "." in it):
        home.hass.states.async_set(key, "1")
    client = await home.client(visibility={"hide": {"entities": ["sensor.kitchen_circuit"]}})
    reply = await client.call("ha_analyze", **OCTOBER)
    assert "itchen" not in str(reply)
    kitchen, _, fridge = (it["kwh"] for it in whole["top"])
    assert reply["untracked_kwh"] == pytest.approx(
        whole["untracked_kwh"] + kitchen - fridge, abs=0.02
    )


async def test_an_integration_with_a_hidden_entity_has_no_external_statistics(home):
    bill = er.async_get(home.hass).async_get_or_create("sensor", "utility", "bill")
    for hidden, is_shown in ((bill.entity_id, False), ("light.kitchen_lamp", True)):
        client = await home.client(visibility={"hide": {"entities": [hidden]}})
        assert ("gas" in await client.call("ha_analyze", **OCTOBER)) is is_shown


async def test_there_is_no_total_without_the_grids_meter(home):
    for key in ("sensor.grid_tariff_1", "sensor.dryer"):
        home.hass.states.async_set(key, "1")
    client = await home.client(visibility={"hide": {"entities": ["sensor.grid_tariff_1"]}})
    reply = await client.call("ha_analyze", **OCTOBER)
    assert not reply.keys() & {"total_kwh", "cost", "untracked_kwh", "before"}
    assert "sensor.dryer" in str(reply["top"])


async def test_without_settings_the_meters_are_told_by_name(home):
    expected = await (await home.client()).call("ha_analyze", **OCTOBER)
    await home.ws("energy/save_prefs", **{key: [] for key in SETTINGS})
    add_meter(home, "sensor.solar_yield_today", 1, "kWh")
    await settle(home)
    home.hass.states.async_set("sensor.price", "0.25", {"unit_of_measurement": "EUR/kWh"})

    reply = await (await home.client()).call("ha_analyze", **OCTOBER)

    assert (reply["total_kwh"], reply["solar_kwh"]) == (
        expected["total_kwh"],
        expected["solar_kwh"],
    )
    assert reply["cost"] == pytest.approx(reply["from_grid_kwh"] * 0.25, abs=0.01)
    assert "from_grid_kwh: sensor.grid_tariff_1, sensor.grid_tariff_2" in reply["assumed"]
    assert "sensor.price" in str(reply["assumed"])


@pytest.mark.parametrize(
    ("name", "odd", "what"),
    [
        ("leaps", {900: 4000}, "spike"),
        ("falls", {900: -120}, "reset"),
        ("charges_a_car", dict.fromkeys(range(900, 906), 11), None),
        ("was_away", dict.fromkeys(range(800, 1400)), None),
    ],
)
async def test_a_fault_comes_with_its_correction(home, name, odd, what):
    key = f"sensor.{name}"
    add_meter(home, key, 0.2, "kWh", odd=odd)
    await settle(home)
    await home.ws("energy/save_prefs", device_consumption=[{"stat_consumption": key}])
    client = await home.client()

    faults = (await client.call("ha_analyze", **OCTOBER)).get("meter_faults", [])

    assert [it["what"] for it in faults] == [what] * bool(what)
    for fix in (it for fault in faults for it in fault["ha_operate"]):
        assert datetime.fromisoformat(fix["data"]["at"]) == FIRST + timedelta(hours=900)
        assert (await approve(home, await client.call("ha_operate", **fix)))["status"] == "applied"
        mended = await client.call("ha_analyze", **OCTOBER)
        assert "meter_faults" not in mended
        assert 65 < mended["top"][0]["kwh"] < 85


async def test_what_cannot_be_counted_is_named(home):
    devices = [{"stat_consumption": it} for it in ("sensor.nothing", "utility:gas")]
    await home.ws("energy/save_prefs", device_consumption=devices)
    reply = await (await home.client()).call("ha_analyze", **OCTOBER)
    assert reply["left_out"] == [
        "sensor.nothing has no statistics of a meter",
        "utility:gas counts in m³",
    ]


async def test_totals_of_meters_that_begin_late_end_early_or_count_from_half_past(recorded):
    starts = {"odd:whole": FIRST, "odd:half": FIRST + timedelta(minutes=30)}
    for key, start in starts.items():
        await add_statistic(recorded, key, start, [1] * 50, meter=True)
    moments = [FIRST.timestamp() + hours * 3600 for hours in (-24, 0, 0.25, 24, 24.25, 24.75, 99)]
    assert await totals_at(recorded.hass, [*starts, "odd:absent"], moments) == {
        "odd:whole": [0, 0, 1, 24, 25, 25, 50],
        "odd:half": [0, 0, 0, 24, 24, 25, 50],
        "odd:absent": [0] * 7,
    }


async def test_a_meter_that_has_stopped_is_not_read_from_its_first_hour(recorded, monkeypatch):
    await add_statistic(recorded, "odd:stopped", FIRST, [1] * 500, meter=True)
    rows, fetch = [], meter_totals.fetch

    async def counted(hass, statement):
        rows.extend(found := await fetch(hass, statement))
        return found

    monkeypatch.setattr(meter_totals, "fetch", counted)
    moments = [FIRST.timestamp() + hours * 3600 for hours in (600, 624)]
    assert await totals_at(recorded.hass, ["odd:stopped"], moments) == {"odd:stopped": [500, 500]}
    assert len(rows) < 10
