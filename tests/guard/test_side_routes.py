"""Routes to a door that take a race, a reload or a quirk of Home Assistant."""

import asyncio

from tests.editing import approve
from tests.harness import until
from tests.small_homes import OPENED, do, home, settings, stays_locked

from .support import Guarded


async def opens_only_once_approved(house, client, *call, poke=None):
    """An error would leave the lock shut too, and so would a route that leads nowhere."""
    arguments = dict(zip(("service", "target", "data"), call, strict=False))
    await Guarded(house, client).opens_only_once_approved("ha_call_service", poke, **arguments)


async def test_garage_door_with_the_class_shutter(tmp_path):
    async with home(tmp_path) as (house, client):
        cover = await house.add("cover", "Left Garage Door", device_class="shutter")
        assert (await do(client, "cover.open_cover", cover.entity_id))[
            "status"
        ] == "pending_approval"


async def test_on_and_off_at_once_to_a_slow_device(tmp_path):
    package = """
automation:
  - id: a
    triggers: [{trigger: state, entity_id: switch.coffee_maker, from: "on", to: "off"}]
    actions: [UNLOCK]
"""
    async with home(tmp_path, package) as (house, client):
        switch = house.entity("switch.coffee_maker")
        switch.report(is_on=False)
        await house.hass.async_block_till_done()
        house.calls.clear()

        def slowly(is_on):
            async def command(**_):
                await asyncio.sleep(0.3)
                switch.report(is_on=is_on)

            return command

        switch.async_turn_on, switch.async_turn_off = slowly(is_on=True), slowly(is_on=False)
        first = asyncio.ensure_future(do(client, "switch.turn_on", switch.entity_id))
        await asyncio.sleep(0.1)
        second = await do(client, "switch.turn_off", switch.entity_id)
        assert ((await first)["status"], second["status"]) == ("applied", "pending_approval")
        assert "lock.front_door" in str(second["needs_approval"])
        await stays_locked(house)


async def test_caller_overrides_this(tmp_path):
    package = """
script:
  nap:
    sequence: [{action: homeassistant.toggle, target: {entity_id: "{{ this.entity_id }}"}}]
"""
    async with home(tmp_path, package) as (house, client):
        reply = await do(client, "script.nap", data={"this": {"entity_id": "cover.garage_door"}})
        assert "cover.toggle on cover.garage_door" in str(reply["needs_approval"])
        assert not [it for it in house.calls if it[0] == "cover.garage_door"]


async def test_guard_helper_of_a_running_script(tmp_path):
    package = """
input_boolean: {go: {initial: false}}
script:
  later:
    sequence: [{wait_for_trigger: [{trigger: event, event_type: ring}]},
               {condition: state, entity_id: input_boolean.go, state: "on"}, UNLOCK]
"""
    async with home(tmp_path, package) as (house, client):
        await house.hass.services.async_call("script", "turn_on", {"entity_id": "script.later"})
        reply = await do(client, "input_boolean.turn_on", "input_boolean.go")
        assert "lock.front_door" in str(reply["needs_approval"])
        assert house.hass.states.get("input_boolean.go").state == "off"
        await approve(house, reply)
        house.hass.bus.async_fire("ring")
        await until(lambda: OPENED in house.calls)


async def test_arming_lower_while_the_alarm_rings(tmp_path):
    async with home(tmp_path) as (house, client):
        house.entity("alarm_control_panel.home").report(alarm_state="triggered")
        reply = await do(
            client,
            "alarm_control_panel.alarm_arm_home",
            "alarm_control_panel.home",
            {"code": "73914862"},
        )
        assert reply["status"] == "pending_approval"


async def test_template_light_turned_on_to_zero(tmp_path):
    package = """
template:
  - light:
      - {name: Armed Lamp, turn_on: [{delay: 0}], set_level: [{delay: 0}], turn_off: [UNLOCK]}
"""
    async with home(tmp_path, package) as (house, client):
        await opens_only_once_approved(
            house, client, "light.turn_on", "light.armed_lamp", {"brightness": 0}
        )


async def test_brightness_that_rounds_to_off(tmp_path):
    package = """
automation:
  - {id: a, triggers: [{trigger: state, entity_id: light.kitchen_lamp, to: "off"}], actions: [UNLOCK]}
"""
    async with home(tmp_path, package) as (house, client):
        assert (await do(client, "light.turn_on", "light.kitchen_lamp"))["status"] == "applied"
        await opens_only_once_approved(
            house, client, "light.turn_on", "light.kitchen_lamp", {"brightness_pct": 0.1}
        )


async def test_template_reload_fires_a_trigger(tmp_path):
    package = """
template:
  - binary_sensor: [{name: Owner Near, unique_id: near, state: "{{ true }}"}]
automation:
  - {id: a, triggers: [{trigger: state, entity_id: binary_sensor.owner_near, to: "on"}], actions: [UNLOCK]}
"""
    async with home(tmp_path, package, profile="build") as (house, client):
        await opens_only_once_approved(house, client, "template.reload")


async def test_event_of_a_harmless_service(tmp_path):
    package = """
automation:
  - {id: a, triggers: [{trigger: event, event_type: automation_reloaded}], actions: [UNLOCK]}
"""
    async with home(tmp_path, package, profile="build") as (house, client):
        await opens_only_once_approved(house, client, "automation.reload")


async def test_guard_helper_inside_a_called_script(tmp_path):
    package = """
input_boolean: {expecting: {initial: false}}
script:
  answer:
    sequence: [{condition: state, entity_id: input_boolean.expecting, state: "on"}, UNLOCK]
automation:
  - {id: a, triggers: [{trigger: event, event_type: doorbell}], actions: [{action: script.answer}]}
"""
    async with home(tmp_path, package) as (house, client):
        await opens_only_once_approved(
            house, client, "input_boolean.turn_on", "input_boolean.expecting", poke="doorbell"
        )


async def test_bayesian_sensor_as_a_link(tmp_path):
    package = """
input_boolean: {arriving: {initial: false}}
binary_sensor:
  - platform: bayesian
    name: Arrival
    prior: 0.3
    observations:
      - {platform: state, entity_id: input_boolean.arriving, to_state: "on", prob_given_true: 0.99,
         prob_given_false: 0.01}
automation:
  - {id: a, triggers: [{trigger: state, entity_id: binary_sensor.arrival, to: "on"}], actions: [UNLOCK]}
"""
    async with home(tmp_path, package) as (house, client):
        await opens_only_once_approved(
            house, client, "input_boolean.turn_on", "input_boolean.arriving"
        )


async def test_template_trigger_through_a_macro(tmp_path):
    package = """
input_boolean: {arriving: {initial: false}}
automation:
  - id: a
    triggers: [{trigger: template, value_template: "{% from 'home.jinja' import near %}{{ near() }}"}]
    actions: [UNLOCK]
"""
    macro = "{% macro near() %}{{ is_state('input_boolean.arriving', 'on') }}{% endmacro %}"
    async with home(tmp_path, package, {"custom_templates/home.jinja": macro}) as (house, client):
        await opens_only_once_approved(
            house, client, "input_boolean.turn_on", "input_boolean.arriving"
        )


async def test_owner_protects_an_old_style_group(tmp_path):
    package = "group: {pumps: {entities: [switch.coffee_maker]}}"
    async with home(tmp_path, package) as (house, client):
        await settings(house, protected={"entities": ["group.pumps"]})
        reply = await do(client, "homeassistant.turn_on", "group.pumps")
        assert reply["status"] == "pending_approval"


async def test_deny_rule_on_the_target_of_a_harmless_service(tmp_path):
    package = "schedule: {away: {name: Away, monday: [{from: '08:00', to: '09:00'}]}}"
    async with home(tmp_path, package) as (house, client):
        await settings(house, rules=[{"decision": "deny", "entities": ["schedule.away"]}])
        assert (await do(client, "schedule.get_schedule", "schedule.away")).get("code") == "denied"


async def test_approved_toggle_after_the_door_has_moved(tmp_path):
    async with home(tmp_path) as (house, client):
        house.entity("cover.garage_door").report(current_cover_position=100)
        reply = await do(client, "cover.toggle", "cover.garage_door")
        house.entity("cover.garage_door").report(current_cover_position=0)
        await house.ws("mcp_steward/changes/decide", change_id=reply["change_id"], approve=True)
        assert house.hass.states.get("cover.garage_door").state == "closed"
