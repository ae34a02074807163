"""The history of several attributes, and who switched a heater or a thermostat."""

import time

import pytest

from homeassistant.core import Context
from tests.harness import boot

from .support import live, settle

PACKAGE = """
input_boolean:
  stove:
climate:
  - platform: generic_thermostat
    name: Shed
    heater: input_boolean.stove
    target_sensor: sensor.shed
    target_temp: 20
    initial_hvac_mode: heat
"""


@pytest.fixture(scope="module")
async def demo(tmp_path_factory):
    files = {"packages/shed.yaml": PACKAGE}
    async with boot(tmp_path_factory.mktemp("shed"), files=files, recorder=True) as house:
        yield house


async def test_several_attributes_of_entities_by_wildcard(demo, client):
    for name in ("climate.wing_a", "climate.wing_b"):
        for minutes, wanted, measured in ((30, 20, 18), (20, 20, 19), (10, 21, 19)):
            past = [(minutes, "heat")]
            await live(demo, name, past, temperature=wanted, current_temperature=measured)
    both = "temperature,current_temperature"
    reply = await client.call("ha_get_history", entity_ids=["climate.wing_a"], attribute=both)
    assert reply["columns"] == ["time", "temperature", "current_temperature"]
    assert [it[1:] for it in reply["rows"]] == [["20", "18"], ["20", "19"], ["21", "19"]]

    wings = {"entity_ids": ["climate.wing_*"]}
    reply = await client.call("ha_get_history", **wings, attributes=["state", "temperatur"])
    assert [(it[0], it[2]) for it in reply["rows"]] == [
        (f"climate.wing_{it}", "heat") for it in "ab"
    ]
    assert reply["left_out"][0]["did_you_mean"][0] == "temperature"
    reply = await client.call("ha_get_history", **wings, attribute=both, view="summary")
    assert [it["attribute"] for it in reply["entities"]] == both.split(",") * 2

    hiding = await demo.client(visibility={"hide": {"entities": ["climate.wing_b"]}})
    assert len((await hiding.call("ha_get_history", **wings))["entities"]) == 1
    error = await hiding.fail("ha_get_history", entity_ids=["climate.wing_b*"])
    assert "No entity id matches" in error["error"]


async def test_a_heater_was_switched_by_its_thermostat(demo, client):
    await live(demo, "sensor.shed", [(0, "12")])
    await settle(demo)
    assert demo.hass.states.get("input_boolean.stove").state == "on"
    cause = (await client.call("ha_explain", id="input_boolean.stove"))["caused_by"][1]
    assert (cause["thermostat"], cause["reports_now"]["temperature"]) == ("climate.shed", 20)
    hiding = await demo.client(visibility={"hide": {"entities": ["climate.shed"]}})
    assert "shed" not in str(await hiding.call("ha_explain", id="input_boolean.stove")).lower()


async def shut_off_after(demo, client, entity_id, service, data, **attributes):
    """Record a change 3 s after the client's call, under its context, as Home Assistant does."""
    await live(demo, entity_id, [(5, "heat")])
    context = Context(demo.entry.runtime_data.store.clients[client.id].user_id)
    call = {
        "domain": "climate",
        "service": service,
        "service_data": {"entity_id": entity_id, **data},
    }
    then = time.time() - 10
    demo.hass.bus.async_fire("call_service", call, context=context, time_fired=then)
    demo.hass.states.async_set(entity_id, "off", attributes, context=context, timestamp=then + 3)
    await settle(demo)
    return (await client.call("ha_explain", id=entity_id))["caused_by"]


async def test_a_shut_off_just_after_a_setpoint_is_not_blamed_on_the_assistant(demo, client):
    setpoint, window = ("set_temperature", {"temperature": 21}), "window_detection"
    causes = await shut_off_after(demo, client, "climate.a", *setpoint, hvac_off_reason=window)
    assert causes == [{"thermostat": "climate.a", "own_reason": window}]
    entry = (await client.call("ha_get_logbook", entity_ids=["climate.a"]))["entries"][0]
    assert entry["by"] == "climate.a (window_detection)"

    causes = await shut_off_after(demo, client, "climate.b", *setpoint)
    assert "3 s earlier" in causes[0]["doubt"]
    assert causes[-1] == {"assistant": "Claude"}

    asked = "set_hvac_mode", {"hvac_mode": "off"}
    causes = await shut_off_after(demo, client, "climate.c", *asked, hvac_off_reason=window)
    assert causes == [{"service": "climate.set_hvac_mode"}, {"assistant": "Claude"}]
