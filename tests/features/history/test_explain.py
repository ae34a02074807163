"""Why things did or did not happen, the logbook and traces."""

import pytest

from .support import act, fire, live

FILES = {
    "packages/cases.yaml": """
automation:
  - id: busy
    alias: Busy
    trace: {stored_traces: 200}
    triggers: {trigger: state, entity_id: sensor.newcomer}
    actions: {variables: {seen: "{{ trigger.to_state.state }}"}}
  - id: patient
    alias: Patient
    triggers: {trigger: state, entity_id: binary_sensor.gate, to: "on", for: "00:10:00"}
    actions: []
  - id: relay
    alias: Relay
    triggers: {trigger: state, entity_id: input_boolean.vacation_mode, to: "on"}
    actions: {action: script.porch}
  - id: branching
    alias: Branching
    triggers: {trigger: event, event_type: branch}
    actions:
      - if: {condition: numeric_state, entity_id: sensor.outdoor_temperature, above: 90}
        then: {action: light.turn_on, target: {entity_id: light.porch_light}}
  - id: broken
    alias: Broken
    triggers: {trigger: state}
    actions: []
script:
  porch:
    sequence: {action: light.turn_on, target: {entity_id: light.porch_light}}
"""
}


async def motion(house):
    for is_on in (False, True):
        house.entity("binary_sensor.hallway_motion").report(is_on=is_on)
        await house.hass.async_block_till_done()


async def test_a_trigger_that_did_not_fire(client):
    reply = await client.call("ha_explain", id="leak_warning")
    assert reply["answer"].startswith("No trigger fired")
    assert "stayed 'off'" in reply["triggers"][0]["entities"][0]["finding"]


async def test_a_threshold_that_was_not_reached(client):
    reply = await client.call("ha_explain", id="bathroom_fan", at="yesterday 16:00")
    assert "never crossed" in reply["triggers"][0]["entities"][0]["finding"]


async def test_a_state_that_did_not_hold_long_enough(demo, client):
    await live(demo, "binary_sensor.gate", [(60, "off"), (30, "on"), (26, "off")])
    reply = await client.call("ha_explain", id="Patient")
    assert (
        reply["triggers"][0]["entities"][0]["finding"]
        == "It held for 4m at most, and must for 10m."
    )


async def test_a_change_from_before_the_time_asked_about_counts(demo, client):
    await live(demo, "binary_sensor.gate", [(22, "on")])
    reply = await client.call("ha_explain", id="Patient", at="1m")
    assert reply["answer"].startswith("The states met a trigger")


async def test_no_cause_is_made_up_where_the_record_has_none(client):
    reply = await client.call("ha_explain", id="vacation_porch_light")
    assert reply["answer"].startswith("No run is recorded")


async def test_a_condition_that_failed(demo, client):
    await act(demo, "input_boolean.turn_on", entity_id="input_boolean.guest_mode")
    await motion(demo)
    reply = await client.call("ha_explain", id="automation.hallway_motion_light")
    await act(demo, "input_boolean.turn_off", entity_id="input_boolean.guest_mode")
    assert "a condition stopped it" in reply["answer"]
    assert reply["steps"][0]["step"]["entity_id"] == "input_boolean.guest_mode"
    assert reply["steps"][1]["result"] == {"result": False, "state": "on", "wanted_state": "off"}


async def test_a_missing_entity(client):
    reply = await client.call("ha_explain", id="automation.pantry_light")
    assert "light.pantry_celing" in reply["answer"]
    assert "/actions/0/target/entity_id" in [it["path"] for it in reply["missing"]]


async def test_a_step_that_raised(demo, client):
    await act(demo, "input_button.press", entity_id="input_button.dinner_bell")
    reply = await client.call("ha_explain", id="automation.dinner_bell")
    [step] = reply["steps"]
    assert (step["path"], step["step"]["action"]) == ("action/0", "persistent_notification.create")
    assert "float got invalid input" in step["error"]


async def test_a_branch_that_was_not_taken(demo, client):
    await fire(demo, "branch")
    steps = (await client.call("ha_explain", id="branching"))["steps"]
    assert any(it.get("step", {}).get("above") == 90 for it in steps)
    assert steps[-1]["result"]["wanted_state_above"] == 90


async def test_one_that_is_off_or_did_not_load(demo, client):
    await act(demo, "automation.turn_off", entity_id="automation.office_motion_light")
    reply = await client.call("ha_explain", id="office_motion_light")
    assert reply["answer"].startswith("It is turned off.")
    assert "entity_id" in (await client.call("ha_explain", id="automation.broken"))["error"]


@pytest.mark.parametrize("state", ["on", "On"])
async def test_a_user_turned_the_light_on(demo, client, state):
    for service in ("light.turn_off", "light.turn_on", "light.turn_off"):
        await act(demo, service, demo.user, entity_id="light.kitchen_lamp")
    reply = await client.call("ha_explain", id="light.kitchen_lamp", state=state)
    assert reply["caused_by"] == [{"service": "light.turn_on"}, {"user": demo.user.name}]


async def test_one_of_our_clients_turned_the_light_on(client):
    await client.call("ha_call_service", service="light.toggle", target="light.office_desk_lamp")
    reply = await client.call("ha_explain", id="light.office_desk_lamp")
    assert reply["caused_by"][-1] == {"assistant": "Claude"}


async def test_an_automation_turned_the_light_on(demo, client):
    await act(demo, "light.turn_off", entity_id="light.hallway_ceiling")
    await motion(demo)
    _, run, cause, origin = (await client.call("ha_explain", id="light.hallway_ceiling"))[
        "caused_by"
    ]
    assert run["automation"] == "automation.hallway_motion_light"
    assert (cause["entity_id"], cause["to"]) == ("binary_sensor.hallway_motion", "on")
    assert origin["reported_by"] == "house_sim"


async def test_a_chain_through_a_script_back_to_a_person(demo, client):
    await act(demo, "light.turn_off", entity_id="light.porch_light")
    await act(demo, "input_boolean.turn_on", demo.user, entity_id="input_boolean.vacation_mode")
    chain = (await client.call("ha_explain", id="light.porch_light"))["caused_by"]
    assert [next(iter(it)) for it in chain] == [
        "service",
        "script",
        "automation",
        "at",
        "service",
        "user",
    ]
    entries = (await client.call("ha_get_logbook", limit=10))["entries"]
    assert [it["at"] for it in entries] == sorted((it["at"] for it in entries), reverse=True)
    by = {it.get("entity_id"): it.get("by") for it in reversed(entries[:6])}
    assert by["input_boolean.vacation_mode"] == f"input_boolean.turn_on < user {demo.user.name}"
    own = (await client.call("ha_get_logbook", entity_ids="light.porch_light", limit=1))["entries"]
    assert own[0]["by"].startswith("light.turn_on < script.porch < automation.relay")


async def test_the_logbook_pages(client):
    arguments = {"entity_ids": "switch.coffee_maker", "start": "14d", "end": "1h"}
    whole = (await client.call("ha_get_logbook", **arguments))["entries"]
    first = await client.call("ha_get_logbook", **arguments, limit=5)
    rest = await client.call("ha_get_logbook", **arguments, cursor=first["cursor"])
    assert first["entries"] + rest["entries"] == whole
    assert first["remaining"] == len(whole) - 5


async def test_a_long_logbook_loses_and_repeats_nothing(demo, client):
    await live(demo, "sensor.chatter", [(900 - it * 0.7, f"word {it}") for it in range(1101)])
    seen, page = [], {"cursor": "0"}
    while cursor := page.get("cursor"):
        page = await client.call(
            "ha_get_logbook", entity_ids="sensor.chatter", limit=500, cursor=cursor
        )
        seen += [it["to"] for it in page["entries"]]
    assert seen == [f"word {it}" for it in range(1100, 0, -1)]


async def test_the_newest_five_of_many_traces_and_one_without_an_old_state(demo, client):
    for number in range(30):
        demo.hass.states.async_set("sensor.newcomer", str(number))
        await demo.hass.async_block_till_done()
    reply = await client.call("ha_get_traces", id="automation.busy", limit=5)
    oldest = (await client.call("ha_get_traces", id="busy", cursor="29"))["runs"]
    seen = []
    for run in (*reply["runs"], *oldest):
        steps = (await client.call("ha_get_traces", id="busy", run_id=run["run_id"]))["steps"]
        seen.append(steps[1]["variables"]["seen"])
    assert (seen, reply["remaining"]) == ([29, 28, 27, 26, 25, 0], 25)


async def test_a_thermostat_speaks_for_itself(demo, client):
    attributes = {
        "specific_states": {"messages": ["hvac_off_window_detection"], "is_locked": False},
        "window_manager": {"window_state": "on", "window_auto_state": "unavailable"},
        "vtherm_over_switch": {"underlying_entities": ["switch.gone"]},
        "underlying_valves": {"number.valve": {"percent_open": 12.5}},
    }
    await live(demo, "climate.den", [(9, "heat"), (5, "off")], **attributes)
    reply = await client.call("ha_explain", id="climate.den")
    assert reply["reports_now"] == {
        "messages": ["hvac_off_window_detection"],
        "window_state": "on",
        "unavailable_heaters": ["switch.gone"],
    }


@pytest.mark.parametrize("day", ["yesterday", "2026-03-08"])
async def test_a_whole_day_is_not_taken_for_its_midnight(client, day):
    error = await client.fail("ha_explain", id="light.kitchen_lamp", at=day)
    assert "ha_get_logbook" in error["next"]
    assert await client.call("ha_explain", id="light.kitchen_lamp", at=f"{day} 00:00")
