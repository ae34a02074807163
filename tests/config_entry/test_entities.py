"""The read-only switch, and the sensor that counts waiting changes."""

import pytest

from homeassistant.const import EntityCategory
from homeassistant.core import Context
from homeassistant.exceptions import Unauthorized
from homeassistant.helpers import device_registry as dr, entity_registry as er
from homeassistant.setup import async_setup_component
from tests.harness import until

SENSOR, SWITCH = "sensor.mcp_steward_waiting_approvals", "switch.mcp_steward_read_only"
UNLOCK = {"service": "lock.unlock", "target": "lock.front_door"}


async def test_they_belong_to_one_service_device(entry, device_registry, entity_registry):
    (device,) = dr.async_entries_for_config_entry(device_registry, entry.entry_id)
    assert device.entry_type is dr.DeviceEntryType.SERVICE
    entities = er.async_entries_for_device(entity_registry, device.id)
    assert {it.entity_id: (it.unique_id, it.entity_category) for it in entities} == {
        SENSOR: (f"{entry.entry_id}_waiting_approvals", EntityCategory.DIAGNOSTIC),
        SWITCH: (f"{entry.entry_id}_read_only", EntityCategory.CONFIG),
    }


async def test_the_sensor_counts_what_waits_through_a_reload(hass, entry, steward):
    async def shows(state):
        await until(lambda: hass.states.get(SENSOR).state == state)

    client = await steward.client()
    await shows("0")
    waiting = await client.call("ha_call_service", **UNLOCK)
    await shows("1")
    assert await hass.config_entries.async_unload(entry.entry_id)
    await shows("unavailable")
    assert await hass.config_entries.async_setup(entry.entry_id)
    await shows("1")
    await steward.ws("changes/decide", change_id=waiting["change_id"], approve=False)
    await shows("0")


async def test_the_switch_follows_the_setting(hass, steward):
    for read_only, state in ((True, "on"), (False, "off")):
        await steward.ws("settings/update", settings={"read_only": read_only})
        assert hass.states.get(SWITCH).state == state


async def test_only_an_admin_ends_read_only(hass, entry, steward, hass_admin_user):
    async def turn(service, user_id):
        await hass.services.async_call(
            "switch", service, {"entity_id": SWITCH}, blocking=True, context=Context(user_id)
        )

    user = await hass.auth.async_create_user("Sam", group_ids=["system-users"])
    client = await steward.client()
    error = await client.fail("ha_call_service", service="switch.turn_on", target=SWITCH)
    assert error["code"] == "denied"
    await turn("turn_on", user.id)
    assert "read-only" in (await client.fail("ha_call_service", **UNLOCK))["error"]
    with pytest.raises(Unauthorized):
        await turn("turn_off", user.id)
    await turn("turn_off", entry.runtime_data.store.clients[client.id].user_id)
    assert hass.states.get(SWITCH).state == "on"
    await turn("turn_off", hass_admin_user.id)
    assert hass.states.get(SWITCH).state == "off"


@pytest.mark.parametrize(
    ("target", "state"), [(SWITCH, "off"), ("all", "on"), (f"{{{{ '{SWITCH}' }}}}", "on")]
)
async def test_an_automation_ends_read_only_only_by_naming_it(hass, steward, target, state):
    automation = {
        "alias": "Morning",
        "triggers": [{"trigger": "event", "event_type": "morning"}],
        "actions": [{"action": "switch.turn_off", "target": {"entity_id": target}}],
    }
    assert await async_setup_component(hass, "automation", {"automation": [automation]})
    await steward.ws("settings/update", settings={"read_only": True})
    hass.bus.async_fire("morning")
    await hass.async_block_till_done()
    assert hass.states.get("automation.morning").attributes["last_triggered"]
    assert hass.states.get(SWITCH).state == state
