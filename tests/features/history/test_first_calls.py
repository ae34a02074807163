"""Questions that a newcomer asks, to which a short answer could mislead."""

from homeassistant.setup import async_setup_component

from .support import act, live

THERMOSTAT = "climate.bedroom_thermostat"


async def test_who_turned_the_thermostat_down(demo, client):
    assert "attributes_set" not in await client.call("ha_explain", id=THERMOSTAT)
    await act(demo, "climate.set_temperature", demo.user, area_id="bedroom", temperature=16)
    now = demo.hass.states.get(THERMOSTAT)
    demo.hass.states.async_set(THERMOSTAT, now.state, {**now.attributes, "current_temperature": 3})
    reply = await client.call("ha_explain", id=THERMOSTAT)
    assert reply["attributes_set"]["caused_by"] == [
        {"service": "climate.set_temperature"},
        {"user": demo.user.name},
    ]
    assert "attributes_set" not in await client.call("ha_explain", id=THERMOSTAT, at="2h")


async def test_an_old_change_does_not_pass_for_the_cause_of_the_present_state(demo, client):
    lamp = "light.hallway_ceiling"
    assert "after a restart" in (await client.call("ha_explain", id=lamp, state="on"))["note"]
    await act(demo, "light.turn_off", entity_id=lamp)
    assert "note" not in await client.call("ha_explain", id=lamp)


async def test_an_attribute_that_is_not_recorded_was_not_unknown_all_day(client):
    reply = await client.call("ha_get_history", entity_ids=THERMOSTAT, attribute="temprature")
    (found,) = reply["entities"]
    assert "gaps" not in found
    assert found["did_you_mean"][0] == "temperature"


async def test_a_new_meter_is_not_said_to_lack_a_state_class(demo, client):
    await live(demo, "sensor.new_meter", [(0, "1")], state_class="total_increasing")
    error = await client.fail("ha_get_history", entity_ids="sensor.new_meter", period="day")
    assert "no statistics yet" in error["error"]


async def test_a_lamp_does_not_leave_for_work(client):
    error = await client.fail("ha_analyze", analysis="presence", entity_ids="light.kitchen_lamp")
    assert "does not tell who is at home" in error["error"]


async def test_too_few_days_are_not_a_life_without_habits(client):
    assert "too_short" in await client.call("ha_analyze", analysis="habits", start="2d")


async def test_a_state_in_a_query_does_not_lose_the_entities(client):
    reply = await client.call("ha_search", query="open windows")
    assert "binary_sensor.bedroom_window" in [it.get("entity_id") for it in reply["results"]]
    assert reply["ignored_words"] == ["open"]


async def test_no_calendar_is_not_an_empty_one(client):
    assert "no calendar" in str(await client.call("ha_list", kind="calendar_event"))
    event = {"summary": "Dentist", "start": "2030-01-05"}
    error = await client.fail("ha_set", kind="calendar_event", config=event)
    assert "local_calendar" in error["error"]


async def test_a_scene_or_a_group_that_a_run_makes_exists_for_edits_and_audits(demo, client):
    assert await async_setup_component(demo.hass, "group", {})
    lamps = ["light.porch_light"]
    sequence = [
        {"action": "group.set", "data": {"object_id": "later", "entities": lamps}},
        {"action": "scene.create", "data": {"scene_id": "later", "snapshot_entities": lamps}},
        {"condition": "state", "entity_id": ["group.later", "scene.later"], "state": "on"},
    ]
    config = {"alias": "Later", "sequence": sequence}
    audit = await client.call("ha_audit", kind="script", config=config, checks="unknown_reference")
    assert "later" not in str(audit)
    assert await client.call("ha_set", kind="script", config=config, dry_run=True)
