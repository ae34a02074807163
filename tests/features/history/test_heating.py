"""The heating analysis, and the guard on applying its result."""

import json
import math

import pytest

from homeassistant.helpers import config_validation as cv, entity_registry as er, selector
from homeassistant.util.unit_system import US_CUSTOMARY_SYSTEM
from tests.editing import approve, script
from tests.harness import boot

from .room import LOSS, POWER, entities, per_cycle, record, simulate

SET_TPI = "versatile_thermostat.set_tpi_parameters"
PACKAGE = """
input_boolean:
  den:
climate:
  - platform: generic_thermostat
    name: Den
    heater: input_boolean.den
    target_sensor: sensor.den
"""


@pytest.fixture(scope="module")
async def demo(tmp_path_factory):
    files = {"packages/den.yaml": PACKAGE}
    async with boot(tmp_path_factory.mktemp("heating"), recorder=True, files=files) as house:
        await record(house, entities("den"), simulate())
        yield house


async def room(house, name, past, unit="°C"):
    await record(house, entities(name), past, unit)
    return {"analysis": "heating", "entity_ids": list(entities(name).values())}


def assert_recovered(reply, degree=1):
    found = reply["estimate"]
    g, b = per_cycle(found["cycle_minutes"])
    b *= degree
    assert found["g"]["value"] == pytest.approx(g, rel=0.1)
    assert found["B"]["value"] == pytest.approx(b, rel=0.1)
    assert found["coef_ext"]["value"] == pytest.approx(LOSS / POWER / degree, rel=0.1)
    gain = (1 - g - math.exp(-found["cycle_minutes"] / 360)) / b
    assert found["coef_int"]["value"] == pytest.approx(gain, rel=0.1)
    for name in ("g", "B", "coef_ext", "coef_int"):
        assert found[name]["95%"][0] <= found[name]["value"] <= found[name]["95%"][1]


async def test_a_generic_thermostat_needs_only_the_outdoor_sensor(demo, client):
    error = await client.fail("ha_analyze", analysis="heating", entity_ids=["climate.den"])
    assert "No outdoor sensor" in str(error)
    ids = ["climate.den", "sensor.den_outside"]
    reply = await client.call("ha_analyze", analysis="heating", entity_ids=ids)
    assert_recovered(reply)
    assert reply["used"]["heaters"] == ["input_boolean.den"]
    assert [it[0] for it in reply["fits"]["rows"]] == [10, 20, 30, 60]
    assert "warnings" not in reply
    assert "estimate" in reply["note"]
    assert len(json.dumps(reply)) < 1500
    assert demo.calls == []


async def test_the_same_history_gives_the_same_intervals(demo, client):
    ask = {"entity_ids": ["climate.den", "sensor.den_outside"], "end": "today"}
    first, second = [await client.call("ha_analyze", analysis="heating", **ask) for _ in range(2)]
    assert first == second


async def test_a_hidden_heater_is_not_read(demo):
    for entity_id in ("sensor.den", "sensor.den_outside"):
        demo.hass.states.async_set(entity_id, "unknown")
    limited = await demo.client(visibility={"hide": {"entities": ["input_boolean.den"]}})
    ids = ["climate.den", "sensor.den_outside"]
    error = await limited.fail("ha_analyze", analysis="heating", entity_ids=ids)
    assert error["error"] == "No heater switch is known."


async def test_fahrenheit(demo, client, monkeypatch):
    past = simulate(seed=2)
    for part in ("room", "outdoor"):
        past[part] = [(at, round(it * 1.8 + 32, 1)) for at, it in past[part]]
    ask = await room(demo, "ohio", past, "°F")
    assert_recovered(await client.call("ha_analyze", **ask))
    # A thermostat multiplies its coefficients by degrees of the home's unit.
    monkeypatch.setattr(demo.hass.config, "units", US_CUSTOMARY_SYSTEM)
    assert_recovered(await client.call("ha_analyze", **ask), degree=1.8)


async def test_open_windows_and_other_modes_are_left_out(demo, client):
    past = simulate(16, seed=3, airing=True)
    past["mode"] += [(5 * 1440, "off"), (6 * 1440, "heat")]
    past["room"] = [(at, 40 if 5 * 1440 < at < 6 * 1440 else it) for at, it in past["room"]]
    reply = await client.call("ha_analyze", **await room(demo, "aired", past), start="30d")
    assert_recovered(reply)
    assert reply["left_out"]["not_in_heat_mode"].startswith("1d")
    assert reply["left_out"]["open_window"].startswith("7h")
    assert reply["usable"].startswith("12d")


def silent_half_the_day(past):
    return past | {"room": [it for it in past["room"] if it[0] % 1440 < 720]}


def wired_backwards(past):
    return past | {"heater": [(at, "on" if it == "off" else "off") for at, it in past["heater"]]}


@pytest.mark.parametrize(
    ("name", "past", "reason"),
    [
        ("short", lambda: simulate(5), "too short"),
        ("flat", lambda: simulate(8, duty=0.4), "duty hardly varies"),
        ("gappy", lambda: silent_half_the_day(simulate()), "too many gaps"),
        ("backwards", lambda: wired_backwards(simulate(8)), "not physical"),
    ],
)
async def test_poor_history_is_refused_with_the_reason(demo, client, name, past, reason):
    assert reason in str(await client.fail("ha_analyze", **await room(demo, name, past())))


async def test_a_thermostat_of_unknown_make_says_what_to_name(demo, client):
    ids = ["climate.bedroom_thermostat"]
    error = str(await client.fail("ha_analyze", analysis="heating", entity_ids=ids))
    assert all(f"No {it}" in error for it in ("room sensor", "outdoor sensor", "heater switch"))
    assert "climate.den" in str(await client.fail("ha_analyze", analysis="heating"))


@pytest.fixture
def tuning(demo):
    """A stand-in that takes, reloads and reports as Versatile Thermostat does."""
    now = {"tpi_coef_int": 0.6, "tpi_coef_ext": 0.03}

    def report(**changes):
        now.update(changes)
        demo.hass.states.async_set("climate.tuned", "heat", {"vtherm_over_switch": dict(now)})

    async def handle(call):
        now.update({key: call.data[key] for key in now if key in call.data})
        demo.hass.states.async_set("climate.tuned", "unavailable")
        demo.hass.loop.call_later(0.02, report)

    er.async_get(demo.hass).async_get_or_create(
        "climate", "versatile_thermostat", "tuned", suggested_object_id="tuned"
    )
    limits = {"tpi_coef_int": 10, "tpi_coef_ext": 1}
    schema = cv.make_entity_service_schema(
        {key: selector.NumberSelector({"min": 0, "max": it}) for key, it in limits.items()}
    )
    demo.hass.services.async_register(*SET_TPI.split("."), handle, schema)
    report()
    return now, report


def tune(**data):
    return {"action": SET_TPI, "target": {"entity_id": "climate.tuned"}, "data": data}


@pytest.mark.parametrize(
    ("name", "before", "wanted", "waits"),
    [
        ("tpi_coef_int", 0.6, 0.46, False),
        ("tpi_coef_int", 0.6, 0.45, True),
        ("tpi_coef_int", 0.6, 0.75, True),
        ("tpi_coef_int", 0.2, 0.3, True),
        ("tpi_coef_int", None, 0.6, True),
        ("tpi_coef_ext", 0.03, 0.039, False),
        ("tpi_coef_ext", 0.03, 0.02, True),
        ("tpi_coef_ext", 0.01, 0.005, True),
        ("tpi_coef_ext", 0.0, 0.001, True),
    ],
)
async def test_a_large_step_waits(demo, client, tuning, name, before, wanted, waits):  # noqa: PLR0917
    now, report = tuning
    report(**{name: before})
    reply = await client.call("ha_call_service", **tune(**{name: wanted}))
    if waits:
        assert now[name] == before
        reply = await approve(demo, reply)
    assert (reply["status"], now[name]) == ("applied", wanted)
    assert reply["result"].endswith(f": {name.replace('_', ' ')} {wanted}")


async def test_values_out_of_range_are_refused(demo, client, tuning):
    error = await client.fail("ha_call_service", **tune(tpi_coef_int=10.5))
    assert error["field"] == "tpi_coef_int"


@pytest.mark.parametrize(
    ("value", "waits"), [(2.0, True), ("{{ now().hour / 24 }}", True), (0.65, False)]
)
async def test_a_script_is_no_way_around_it(demo, client, tuning, value, waits):
    config = script() | {"sequence": [tune(tpi_coef_int=value)]}
    reply = await client.call("ha_set", kind="script", config=config)
    assert reply["status"] == ("pending_approval" if waits else "applied")
