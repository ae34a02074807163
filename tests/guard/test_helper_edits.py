"""An edit of a group, a thermostat or a derived sensor in YAML is judged by its difference."""

import pytest

from tests.small_homes import home

FILE = "packages/extra.yaml"
PACKAGE = """\
light:
  - {platform: group, name: Outside, unique_id: outside, entities: [light.porch_light]}
switch:
  - {platform: group, name: Morning, unique_id: morning, entities: [switch.coffee_maker]}
lock:
  - {platform: group, name: Doors, unique_id: doors, entities: [lock.front_door]}
binary_sensor:
  - &guess
    platform: bayesian
    name: Idle
    unique_id: idle
    prior: 0.2
    observations:
      - {platform: state, entity_id: light.porch_light, to_state: "on",
         prob_given_true: 0.9, prob_given_false: 0.1}
  - {<<: *guess, name: Arrived, unique_id: arrived}
  - {platform: threshold, name: Much, entity_id: sensor.coffee_maker_energy, upper: 5000}
climate:
  - platform: generic_thermostat
    name: Shed
    unique_id: shed
    heater: switch.coffee_maker
    target_sensor: sensor.coffee_maker_energy
input_text:
  hush: {mode: password, initial: "4711"}
template:
  - switch: {name: Buzzer, turn_on: [UNLOCK], turn_off: []}
  - use_blueprint: {path: own/relay.yaml, input: {steps: [{delay: 1}]}}
    name: Relay
    unique_id: relay
automation:
  - triggers: [{trigger: event, event_type: dawn}]
    actions: [{action: switch.turn_on, entity_id: [switch.morning, switch.later]}]
  - triggers: [{trigger: state, entity_id: [binary_sensor.arrived, binary_sensor.much], to: "on"}]
    actions: [UNLOCK]
"""
RELAY = """\
blueprint: {name: Relay, domain: template, input: {steps: }}
switch: {turn_on: !input steps, turn_off: []}
"""
PLACES = {
    "light.outside": "/light/0",
    "switch.morning": "/switch/0",
    "lock.doors": "/lock/0",
    "binary_sensor.idle": "/binary_sensor/0",
    "binary_sensor.arrived": "/binary_sensor/1",
    "binary_sensor.much": "/binary_sensor/2",
    "climate.shed": "/climate/0",
    "switch.relay": "/template/1",
}
UNLOCK = {"action": "lock.unlock", "target": {"entity_id": "lock.front_door"}}
GUESS = {"platform": "template", "value_template": "{{ states('input_text.hush') > '4' }}"}


@pytest.fixture(scope="module")
async def client(tmp_path_factory):
    files = {"blueprints/template/own/relay.yaml": RELAY}
    async with home(tmp_path_factory.mktemp("h"), PACKAGE, files, "build") as (_, client):
        yield client


async def reasons(client, kind, name, path, value):
    patch = [{"op": "add", "path": path, "value": value}]
    reply = await client.call("ha_set", kind=kind, id=name, patch=patch, dry_run=True)
    return reply.get("needs_approval")


@pytest.mark.parametrize(
    ("helper", "path", "value", "waits"),
    [
        ("light.outside", "/name", "Outdoors", False),
        ("light.outside", "/entities/-", "light.garage_light", False),
        ("switch.morning", "/name", "Dawn", False),
        ("climate.shed", "/name", "Hut", False),
        ("climate.shed", "/max_temp", 22, False),
        ("switch.relay", "/name", "Contact", False),
        ("switch.relay", "/use_blueprint/input/steps/-", {"delay": 2}, False),
        ("binary_sensor.idle", "/device_class", "motion", False),
        ("switch.morning", "/entities/-", "switch.buzzer", True),
        ("lock.doors", "/name", "Gates", True),
        ("binary_sensor.arrived", "/prior", 0.9, True),
        ("binary_sensor.much", "/upper", 0, True),
        ("climate.shed", "/heater", "switch.buzzer", True),
        ("climate.shed", "/target_sensor", "input_text.hush", True),
        ("switch.relay", "/use_blueprint/input/steps/-", UNLOCK, True),
        ("switch.relay", "/variables", {"word": "!secret wifi_password"}, True),
    ],
)
async def test_only_what_can_open_or_disclose_waits(client, helper, path, value, waits):
    assert bool(await reasons(client, "file", FILE, PLACES[helper] + path, value)) == waits
    assert bool(await reasons(client, "helper", helper, path, value)) == waits


@pytest.mark.parametrize(
    ("key", "block", "waits"),
    [
        ("switch", {"name": "Other", "entities": ["switch.buzzer"]}, False),
        ("switch", {"name": "Later", "entities": ["switch.buzzer"]}, True),
        ("switch", {"entities": ["switch.buzzer"]}, True),
        ("switch", {"name": "A", "entity_namespace": "b", "entities": ["switch.buzzer"]}, True),
        ("switch", {"platform": "rest", "resource": "http://127.0.0.1:1/"}, True),
        (
            "binary_sensor",
            {"platform": "bayesian", "name": "Guess", "prior": 0.5}
            | {"observations": [GUESS | {"prob_given_true": 0.9, "prob_given_false": 0.1}]},
            True,
        ),
    ],
)
async def test_a_new_block_in_a_file(client, key, block, waits):
    block = {"platform": "group"} | block
    assert bool(await reasons(client, "file", FILE, f"/{key}/-", block)) == waits


async def test_a_stored_thermostat_on_a_switch_that_unlocks_waits(client):
    config = {"helper_type": "generic_thermostat", "name": "Trap", "ac_mode": False}
    config |= {"heater": "switch.buzzer", "target_sensor": "sensor.coffee_maker_energy"}
    reply = await client.call("ha_set", kind="helper", config=config, dry_run=True)
    assert "lock.front_door" in str(reply.get("needs_approval"))
