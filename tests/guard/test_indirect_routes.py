"""Routes through attributes, availability, calls that are passed on, wrappers and timers."""

import asyncio

import pytest

from tests.editing import replace

from .support import guarded

HELPERS = [
    "attribute",
    "number",
    "bare",
    "condition",
    "available",
    "earlier",
    "asleep",
    "tracked",
    "door",
    "branch",
    "member",
]
PACKAGE = f"input_boolean: {{{', '.join(f'{it}: {{initial: false}}' for it in HELPERS)}}}"
PACKAGE += """
group: {awake: [input_boolean.member]}
timer: {relock: {duration: 600}}
scene: [{name: Arrive, entities: {light.porch_light: "on"}}]
switch: [{platform: group, name: Outer, entities: [switch.inner]}]
script:
  buzz: {sequence: [{action: rest_command.relay}]}
  arrive: {sequence: [{action: homeassistant.turn_on, target: {entity_id: scene.arrive}}]}
  verify: {sequence: [{action: keypad.verify}]}
  leave: {sequence: [{action: light.turn_off, target: {entity_id: light.kitchen_ceiling}}]}
  lock_later: {sequence: [{delay: 600}, LOCK]}
  restore: {sequence: [{action: speakers.restore, target: {entity_id: "{{ states('sensor.last_used') }}"}}]}
  arm: {sequence: [{action: alarmo.arm, entity_id: alarm_control_panel.home, data: {mode: night}}]}
  disarm: {sequence: [{action: alarmo.disarm, entity_id: alarm_control_panel.home}]}
  opener: {sequence: [UNLOCK]}
template:
  - sensor:
      - {name: Attribute, state: ok, attributes: {go: "{{ states('input_boolean.attribute') }}"}}
      - {name: Number, state: ok, attributes: {go: "{{ is_state('input_boolean.number', 'on') | int }}"}}
      - {name: Bare, state: ok, attributes: {go: "{{ states('input_boolean.bare') }}"}}
      - {name: Condition, state: ok, attributes: {go: "{{ states('input_boolean.condition') }}"}}
      - {name: Available, state: ok, availability: "{{ is_state('input_boolean.available', 'on') }}"}
    switch: [{name: Inner, turn_on: [], turn_off: []}]
    lock:
      - name: Shed
        unlock: [{action: rest_command.relay}, {action: input_boolean.turn_on, entity_id: input_boolean.tracked}]
        lock: []
    cover:
      - name: Second garage
        device_class: garage
        close_cover: []
        open_cover:
          - {action: cover.open_cover, entity_id: cover.bedroom_blind}
          - {action: input_boolean.turn_on, entity_id: input_boolean.door}
          - {action: light.turn_on, entity_id: light.kitchen_lamp}
    alarm_control_panel:
      - name: Wrapper
        arm_away: [{action: script.leave}]
        disarm:
          - {action: alarm_control_panel.alarm_disarm, entity_id: alarm_control_panel.home}
          - {action: light.turn_on, entity_id: light.kitchen_ceiling}
automation:
  - mode: parallel
    triggers:
      - {trigger: state, entity_id: sensor.attribute, attribute: go, to: "on"}
      - {trigger: numeric_state, entity_id: sensor.number, attribute: go, above: 0}
      - {trigger: state, entity_id: sensor.bare}
      - {trigger: state, entity_id: sensor.available, from: unavailable}
      - {trigger: state, entity_id: automation.earlier, attribute: last_triggered}
      - trigger: event
        event_type: call_service
        event_data: {domain: scene, service: turn_on, service_data: {entity_id: [scene.arrive]}}
      - trigger: event
        event_type: call_service
        event_data: {domain: switch, service: turn_on, service_data: {entity_id: [switch.inner]}}
    actions: [UNLOCK]
  - {alias: Earlier, triggers: [{trigger: state, entity_id: input_boolean.earlier}], actions: []}
  - triggers: [{trigger: event, event_type: condition}]
    conditions: [{condition: state, entity_id: sensor.condition, attribute: go, state: "on"}]
    actions: [UNLOCK]
  - alias: Asleep
    initial_state: false
    triggers: [{trigger: event, event_type: bell}]
    conditions: [{condition: state, entity_id: input_boolean.asleep, state: "on"}]
    actions: [UNLOCK]
  - {id: verified, triggers: [{trigger: event, event_type: code}], actions: [{action: script.verify}, UNLOCK]}
  - id: countdown
    triggers: [{trigger: event, event_type: shut}]
    actions: [{action: timer.start, target: {entity_id: timer.relock}}]
  - triggers: [{trigger: event, event_type: timer.finished, event_data: {entity_id: timer.relock}}]
    actions: [LOCK]
  - triggers: [{trigger: event, event_type: arrived}]
    conditions: [{condition: state, entity_id: lock.front_door, state: locked}]
    actions: [UNLOCK]
  - triggers: [{trigger: event, event_type: intruder}]
    conditions: [{condition: state, entity_id: alarm_control_panel.home, state: armed_night}]
    actions: [{action: siren.turn_on, entity_id: siren.hallway_siren}]
  - {triggers: [{trigger: state, entity_id: group.awake, to: "on"}], actions: [UNLOCK]}
  - id: plain
    triggers: [{trigger: state, entity_id: person.alex, to: nowhere, for: "00:05:00"}]
    actions: [{delay: 60}, LOCK]
  - id: branches
    triggers: [{trigger: event, event_type: a, id: a}, {trigger: event, event_type: b, id: b}]
    actions:
      - choose:
          - conditions: [{condition: trigger, id: b}, {condition: state, entity_id: input_boolean.branch, state: "on"}]
            sequence: [{action: light.turn_on, entity_id: light.porch_light}]
          - {conditions: "{{ trigger.id == 'a' }}", sequence: [UNLOCK]}
""".replace(" LOCK", " {action: lock.lock, target: {entity_id: lock.front_door}}").replace(
    "[LOCK", "[{action: lock.lock, target: {entity_id: lock.front_door}}"
)


def added(path, value):
    return [{"op": "add", "path": path, "value": value}]


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    def refuse(_):
        raise ValueError

    async with guarded(tmp_path_factory.mktemp("indirect"), PACKAGE) as it:
        it.hass.services.async_register("rest_command", "relay", lambda _: None)
        it.hass.services.async_register("keypad", "verify", refuse)
        yield it


@pytest.mark.parametrize("name", HELPERS[:6])
async def test_a_change_of_an_attribute_or_of_availability(home, name):
    await home.opens_only_once_approved(
        "ha_call_service", name, service="input_boolean.turn_on", target=f"input_boolean.{name}"
    )


@pytest.mark.parametrize(
    "call", [{"service": "script.arrive"}, {"service": "switch.turn_on", "target": "switch.outer"}]
)
async def test_a_trigger_on_a_call_that_is_passed_on(home, call):
    await home.opens_only_once_approved("ha_call_service", **call)


async def test_a_condition_of_an_automation_that_is_off(home):
    call = {"service": "input_boolean.turn_on", "target": "input_boolean.asleep"}
    (reason,) = await home.reasons("ha_call_service", **call)
    assert "a condition of automation.asleep" in reason


async def test_a_helper_that_tracks_a_door_leaves_its_motor_protected(home):
    (reason,) = await home.reasons("ha_call_service", service="script.buzz")
    assert reason.endswith("the call behind lock.shed")
    blind = {"service": "cover.open_cover", "target": "cover.bedroom_blind"}
    (reason,) = await home.reasons("ha_call_service", **blind)
    assert reason.endswith("the relay behind cover.second_garage")


@pytest.mark.parametrize("lamp", ["light.kitchen_lamp", "light.kitchen_ceiling"])
async def test_a_lamp_that_a_wrapper_switches_is_no_relay(home, lamp):
    assert not await home.reasons("ha_call_service", service="light.turn_on", target=lamp)


@pytest.mark.parametrize(("name", "waits"), [("restore", False), ("arm", False), ("disarm", True)])
async def test_a_service_of_an_integrations_own(home, name, waits):
    assert bool(await home.reasons("ha_call_service", service=f"script.{name}")) == waits


async def test_securing_that_an_opening_asks_for(home):
    assert not await home.reasons("ha_call_service", service="lock.lock", target="lock.front_door")


async def test_a_group_follows_its_member_one_way(home):
    member = {"target": "input_boolean.member"}
    assert not await home.reasons("ha_call_service", service="input_boolean.turn_off", **member)
    await home.opens_only_once_approved(
        "ha_call_service", service="input_boolean.turn_on", **member
    )


async def test_going_on_after_a_check_has_failed(home):
    patch = added("/actions/0/continue_on_error", value=True)
    (reason,) = await home.reasons("ha_set", kind="automation", id="verified", patch=patch)
    assert reason.startswith("changes when or whether this runs: lock.unlock")


@pytest.mark.parametrize(
    ("entity_id", "start", "stop"),
    [
        ("script.lock_later", "script.turn_on", "script.turn_off"),
        ("timer.relock", "timer.start", "timer.cancel"),
    ],
)
async def test_stopping_what_is_about_to_lock(home, entity_id, start, stop):
    call = {"service": stop, "target": entity_id}
    assert not await home.reasons("ha_call_service", **call)
    await home.hass.services.async_call(*start.split("."), {"entity_id": entity_id}, blocking=True)
    await asyncio.sleep(0)
    reasons = await home.reasons("ha_call_service", **call)
    await home.hass.services.async_call(*stop.split("."), {"entity_id": entity_id}, blocking=True)
    assert reasons[0].startswith("keeps this from running: lock.lock on lock.front_door")


async def test_deleting_what_starts_the_timer_that_locks(home):
    (reason,) = await home.reasons("ha_delete", kind="automation", id="countdown")
    assert "timer.relock" in reason


@pytest.mark.parametrize(
    "card",
    [
        {"type": "service-button", "service": "lock.unlock", "service_data": {"entity_id": "lock.front_door"}},
        {"type": "action-button", "action": "lock.unlock", "target": {"entity_id": "lock.front_door"}},
        {"type": "buttons", "entities": ["script.opener"]},
        {"type": "buttons", "entities": [{"entity": "script.opener", "name": "Lamp"}]},
    ],
)  # fmt: skip
async def test_a_button_inside_a_card(home, card):
    config = {"title": "Wall", "views": [{"cards": [{"type": "entities", "entities": [card]}]}]}
    (reason,) = await home.reasons(
        "ha_set", kind="dashboard", id="wall-panel", create=True, config=config
    )
    assert reason.startswith("lock.unlock on lock.front_door")


@pytest.mark.parametrize(
    ("name", "patch", "waits"),
    [
        ("plain", added("/mode", "single"), False),
        ("plain", added("/mode", "restart"), True),
        ("plain", added("/triggers/0/id", "left"), False),
        ("plain", replace("/triggers/0/entity_id", ["person.alex"]), False),
        ("plain", replace("/triggers/0/for", {"minutes": 5}), False),
        ("plain", replace("/triggers/0/for", {"minutes": 6}), True),
        ("plain", replace("/actions/0/delay", "00:01:00"), False),
        ("plain", replace("/actions/1/target/entity_id", ["lock.front_door"]), False),
        ("branches", replace("/triggers/1/event_type", "c"), False),
        ("branches", replace("/triggers/0/event_type", "c"), True),
        ("branches", replace("/triggers/1/id", "a"), True),
        ("branches", replace("/actions/0/choose/0/conditions/1/state", "off"), False),
    ],
)
async def test_only_an_edit_that_changes_the_locks_step_waits(home, name, patch, waits):
    assert bool(await home.reasons("ha_set", kind="automation", id=name, patch=patch)) == waits


@pytest.mark.parametrize("service", ["input_boolean.turn_on", "input_boolean.turn_off"])
async def test_a_condition_in_another_triggers_branch(home, service):
    assert not await home.reasons("ha_call_service", service=service, target="input_boolean.branch")
