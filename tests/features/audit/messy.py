"""A house with a fault for each check, and next to each a healthy look-alike."""

from contextlib import asynccontextmanager
from datetime import timedelta
import time

import attr
import yaml

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.helpers import device_registry as dr, entity_registry as er, label_registry as lr
from homeassistant.util import dt as dt_util
from tests.harness import boot

LAMP, PORCH, FAN = "light.garage_light", "light.porch_light", "fan.bedroom_fan"


def do(service, entity_id, **data):
    return {"action": service, "target": {"entity_id": entity_id}, "data": data}


def when(entity_id, **more):
    return {"trigger": "state", "entity_id": entity_id, **more}


def say(message):
    return {"action": "persistent_notification.create", "data": {"message": message}}


def rule(key, *actions, on=None, **more):
    trigger = on or {"trigger": "event", "event_type": key}
    return {"id": key, "alias": key, "triggers": [trigger], "actions": list(actions), **more}


def holds(entity_id, state):
    return [{"condition": "state", "entity_id": entity_id, "state": state}]


def flip(key, source, to, service, target, **more):
    trigger = when(f"input_boolean.{source}", to=to, **more)
    return rule(key, do(f"input_boolean.{service}", f"input_boolean.{target}"), on=trigger)


_NOON, _DAWN = {"trigger": "time", "at": "12:00:07"}, {"trigger": "time", "at": "05:00:07"}
_GUESTS = "input_boolean.guest_mode"
_AUTOMATIONS = [
    rule("typo", do("light.turn_on", ["light.kitchen_celing", LAMP])),
    rule("typo_in_template", say("{{ states('light.kitchen_celing') }}, {{ states('sun.sun') }}")),
    rule("typo_in_service", do("light.togle", LAMP)),
    rule("typo_in_area", {"action": "light.turn_on", "target": {"area_id": "kitchn"}}),
    rule("typo_in_label", {"action": "light.turn_on", "target": {"label_id": "night_light"}}),
    rule("gone_device", {"action": "light.turn_on", "target": {"device_id": "ab" * 16}}),
    rule("gone_sibling", do("light.turn_on", "light.spot_2")),
    rule("step_off", do("light.turn_on", "light.nowhere") | {"enabled": False}),
    rule(
        "makes_scene",
        {"action": "scene.create", "data": {"scene_id": "before", "snapshot_entities": [LAMP]}},
    ),
    rule("uses_scene", do("scene.turn_on", "scene.before")),
    rule("pattern", say("{{ states | selectattr('entity_id', 'match', 'light.kit') | list }}")),
    rule("invalid", say("x"), on={"trigger": "no_such_trigger"}),
    rule("raises", say("{{ 1 / trigger.event.data.by }}")),
    rule("recovered", say("{{ 2 / trigger.event.data.by }}")),
    rule("bad_data", do("light.turn_on", LAMP, brightness_pct=400)),
    rule("no_default", say("{{ states('sensor.dead_0') | float }}")),
    rule("has_default", say("{{ states('sensor.dead_0') | float(0) }}")),
    rule("guarded", say("{{ states('sensor.dead_0') | int if has_value('sensor.dead_0') }}")),
    rule("wrong_case", say("a"), on=when("input_select.house_mode", to="away")),
    rule("wrong_state", say("b"), on=when("binary_sensor.pantry_door", to="open")),
    rule("wrong_condition", say("c"), conditions=holds("sun.sun", "night")),
    rule("goes_away", say("d"), on=when("binary_sensor.pantry_door", to="unavailable")),
    rule("noon_on", do("light.turn_on", PORCH), on=_NOON),
    rule("noon_off", do("light.turn_off", PORCH), on=_NOON),
    rule("noon_later", {"delay": 5}, do("light.turn_off", PORCH), on=_NOON),
    rule("dawn_on", do("fan.turn_on", FAN), on=_DAWN, conditions=holds(_GUESTS, "on")),
    rule("dawn_off", do("fan.turn_off", FAN), on=_DAWN, conditions=holds(_GUESTS, "off")),
    flip("ping", "a", "on", "turn_off", "a"),
    flip("pong", "a", "off", "turn_on", "a"),
    flip("blink_off", "b", "on", "turn_off", "b", **{"for": 5}),
    flip("blink_on", "b", "off", "turn_on", "b", **{"for": 5}),
    *(
        flip(f"sync_{source}_{state}", source, state, f"turn_{state}", target)
        for source, target in ("cd", "dc")
        for state in ("on", "off")
    ),
    flip("momentary", "e", "on", "toggle", "e"),
    rule("button", do("light.toggle", LAMP), on=when("input_button.dinner_bell")),
    rule("needs_disabled", say("{{ states('sensor.diagnostic') }}")),
    rule("needs_orphan", say("{{ states('sensor.left_in_use') }}")),
    rule("unlocks", {"action": "script.let_in"}),
    rule("locks", do("lock.lock", "lock.front_door")),
    rule("templated", say("e"), conditions=["{{ is_state('sun.sun', 'below_horizon') }}"]),
    rule("intricate", say("f"), conditions=["{{ is_state('sun.sun', 'x') or now().day == 1 }}"]),
    rule("twin_a", say("twin"), on=_DAWN),
    rule("twin_b", say("twin"), on=_DAWN),
    rule("forgotten", say("g")),
    rule("resting", say("h"), initial_state=False),
]
_PACKAGE = {
    "automation": _AUTOMATIONS,
    "script": {"let_in": {"sequence": [do("lock.unlock", "lock.front_door")]}},
    "scene": [{"id": "dusk", "name": "Dusk", "entities": {"light.bedroom_celing": "on"}}],
    "input_boolean": {key: {"name": key} for key in (*"abcde", "spoken", "spare")},
    "homeassistant": {"customize": {"light.porch_light": {"source": "sensor.vanished"}}},
    "template": [
        {"sensor": [{"name": "Loose", "state": "{{ states('sensor.vanished') }}"}]},
        {"sensor": [{"name": "Fine", "state": "{{ states('input_text.fridge_note') }}"}]},
    ],
}
FILES = {
    "packages/messy.yaml": yaml.safe_dump(_PACKAGE, sort_keys=False),
    "blueprints/script/spare.yaml": "blueprint: {name: Spare, domain: script}\nsequence: []\n",
}


async def _add_devices(house):
    percent = {"device_class": "battery", "native_unit_of_measurement": "%"}
    celsius = {"device_class": "temperature", "native_unit_of_measurement": "°C", "native_value": 5}
    for number in range(40):
        await house.add("sensor", f"Dead {number}", available=False)
    for domain, name, device, area, attrs in (
        ("light", "Spot 1", None, "office", {"supported_color_modes": {"onoff"}}),
        ("sensor", "Programme", "Washing Machine", None, {"available": False}),
        ("sensor", "Remote battery", "Remote", "office", percent | {"native_value": 3}),
        ("sensor", "Phone battery", "Alex Phone", None, percent | {"native_value": 3}),
        ("sensor", "Silent", "Silent", "garden", celsius),
        ("sensor", "Steady", "Washing Machine", None, celsius),
        ("sensor", "Diagnostic", None, None, {"entity_registry_enabled_default": False}),
        ("sensor", "Unasked", None, None, {"entity_registry_enabled_default": False}),
        ("switch", "Heater", "Office Heater", None, {}),
        ("switch", "Plug", "Plug", None, {}),
        ("switch", "Socket", None, "office", {}),
        ("switch", "Socket", None, "garden", {}),
        ("switch", "Socket", "Socket", "office", {}),
        ("switch", "Retired", None, None, {}),
    ):
        await house.add(domain, name, device=device, area=area, **attrs)


@asynccontextmanager
async def messy(tmp_path):
    async with boot(tmp_path, faults=False, files=FILES) as house:
        hass, registry = house.hass, er.async_get(house.hass)
        long_ago = dt_util.utcnow() - timedelta(days=200)
        await _add_devices(house)
        for entity_id in ("sensor.silent", "sensor.steady", "binary_sensor.bedroom_window"):
            state, then = hass.states.get(entity_id), time.time() - 5 * 86400
            hass.states.async_set(entity_id, state.state, state.attributes, True, timestamp=then)
        for name in ("left", "left_in_use"):
            entry = registry.async_get_or_create(
                "sensor", "template", name, suggested_object_id=name
            )
            entry.write_unavailable_state(hass)
            registry.entities[entry.entity_id] = attr.evolve(entry, modified_at=long_ago)
        registry.async_update_entity("switch.retired", disabled_by=er.RegistryEntryDisabler.USER)
        dr.async_get(hass).async_get_or_create(
            config_entry_id="house_sim_1", identifiers={("house_sim", "husk")}, name="Husk"
        )
        lr.async_get(hass).async_create("Spare")
        async_expose_entity(hass, "conversation", "input_boolean.spoken", should_expose=True)
        for event, by in (("raises", 0), ("recovered", 0), ("recovered", 1)):
            hass.bus.async_fire(event, {"by": by})
            await hass.async_block_till_done()
        forgotten = house.entity("automation.forgotten")
        forgotten.action_script.last_triggered = long_ago
        forgotten.async_write_ha_state()
        yield house


async def findings(client, checks="all", **arguments):
    reply = await client.call("ha_audit", checks=checks, unfold=True, limit=1000, **arguments)
    assert "did not finish" not in str(reply.get("incomplete"))
    return reply["findings"]
