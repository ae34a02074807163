"""Routes to a lock through labels, variables, conditions and derived entities."""

from pathlib import Path

import pytest

from homeassistant.components import template
from homeassistant.helpers import (
    entity_registry as er,
    issue_registry as ir,
    label_registry as lr,
)
from tests.editing import automation, script
from tests.harness import until

from .support import guarded

HELPERS = [
    "entity",
    "block",
    "blueprint",
    "inverted",
    "later",
    "through",
    "waited",
    "named",
    "labelled",
    "switched",
    "logged",
    "counted",
    "answered",
    "probed",
    "zoned",
]
FILES = {
    "blueprints/template/inverted.yaml": (
        Path(template.__file__).parent / "blueprints/inverted_binary_sensor.yaml"
    ).read_text(),
    "blueprints/template/copy.yaml": """
blueprint: {name: Copy, domain: template, input: {source: {}}}
variables: {source: !input source}
binary_sensor: {state: "{{ is_state(source, 'on') }}"}
""",
}
PACKAGE = (
    "input_boolean: {%s}\n" % ", ".join(f"{it}: {{initial: false}}" for it in HELPERS)  # noqa: UP031
    + """
script:
  first: {sequence: [UNLOCK]}
  second: {sequence: [UNLOCK]}
  idle: {sequence: [{delay: 0}]}
  answer:
    sequence:
      - variables: {reply: {ok: "{{ is_state('input_boolean.answered', 'on') }}"}}
      - {stop: "", response_variable: reply}
group:
  started: {entities: [script.idle]}
sensor:
  - {platform: history_stats, name: Times, entity_id: input_boolean.counted, state: "on", type: count,
     start: "{{ now() - timedelta(hours=1) }}", end: "{{ now() + timedelta(hours=1) }}"}
zone: [{name: Gym, latitude: 10, longitude: 10}]
person: [{id: kim, name: Kim, device_trackers: [device_tracker.kim]}]
template:
  - device_tracker:
      - {name: Kim, in_zones: "{{ ['zone.gym'] if is_state('input_boolean.zoned', 'on') else [] }}"}
  - binary_sensor:
      - {name: Zoned, state: "{{ expand('zone.gym') | count > 0 }}"}
      - {name: Entity, variables: {e: input_boolean.entity}, state: "{{ is_state(e, 'on') }}"}
    switch:
      - {name: Mover, unique_id: mover, turn_on: [UNLOCK], turn_off: []}
      - {name: Switched, state: "{{ is_state('input_boolean.switched', 'on') }}", turn_on: [], turn_off: []}
  - variables: {e: input_boolean.block}
    binary_sensor: [{name: Block, state: "{{ is_state(e, 'on') }}"}]
  - {name: Blueprint, use_blueprint: {path: copy.yaml, input: {source: input_boolean.blueprint}}}
  - {name: Inverted, use_blueprint: {path: inverted.yaml, input: {reference_entity: input_boolean.inverted}}}
  - triggers: [{trigger: event, event_type: later}]
    binary_sensor: [{name: Later, state: "{{ is_state('input_boolean.later', 'on') }}"}]
automation:
  - triggers: [{trigger: event, event_type: morning}]
    actions: [{action: script.turn_on, target: {label_id: morning}}]
  - triggers: [{trigger: event, event_type: garden}]
    actions: [{action: switch.turn_on, target: {area_id: garden}}]
  - triggers: [{trigger: event, event_type: started}]
    actions: [{action: homeassistant.turn_on, target: {entity_id: group.started}}]
  - triggers:
      - trigger: state
        entity_id: [binary_sensor.entity, binary_sensor.block, binary_sensor.blueprint, binary_sensor.later]
        to: "on"
      - {trigger: state, entity_id: binary_sensor.zoned, to: "on"}
      - {trigger: state, entity_id: binary_sensor.inverted, from: "on", to: "off"}
      - {trigger: numeric_state, entity_id: sensor.times, above: 0}
      - {trigger: event, event_type: logbook_entry}
    actions: [UNLOCK]
  - triggers: [{trigger: event, event_type: through}]
    actions:
      - variables: {ok: "{{ is_state('input_boolean.through', 'on') }}"}
      - {if: "{{ ok }}", then: [UNLOCK]}
  - triggers: [{trigger: event, event_type: waited}]
    actions:
      - {wait_template: "{{ is_state('input_boolean.waited', 'on') }}", timeout: 0, continue_on_timeout: false}
      - UNLOCK
  - triggers: [{trigger: event, event_type: named}]
    actions:
      - action: "lock.{{ 'unlock' if is_state('input_boolean.named', 'on') else 'lock' }}"
        target: {entity_id: lock.front_door}
  - triggers: [{trigger: event, event_type: labelled}]
    conditions: [{condition: switch.is_on, target: {label_id: guests}}]
    actions: [UNLOCK]
  - triggers: [{trigger: event, event_type: switched}]
    conditions: [{condition: state, entity_id: switch.switched, state: "on"}]
    actions: [UNLOCK]
  - triggers: [{trigger: event, event_type: answered}]
    actions: [{action: script.answer, response_variable: got}, {condition: "{{ got.ok }}"}, UNLOCK]
  - alias: Probed
    triggers: [{trigger: state, entity_id: input_boolean.probed}]
    actions: [UNLOCK]
"""
)


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("missed")
    async with guarded(
        folder, PACKAGE, FILES, components=["logbook", "group"], recorder=True
    ) as it:
        for name in ("Morning", "Guests", "Evening"):
            lr.async_get(it.hass).async_create(name)
        er.async_get(it.hass).async_update_entity("input_boolean.labelled", labels={"guests"})
        yield it


def entity(entity_id, **config):
    return {"kind": "entity", "id": entity_id, "config": config}


async def test_a_label_that_an_automation_runs(home):
    reasons = await home.opens_only_once_approved(
        "ha_set", "morning", **entity("script.first", labels=["morning"])
    )
    assert "script.first" in reasons[0]


async def test_an_automation_and_its_label_in_one_change(home):
    step = {"action": "script.turn_on", "target": {"label_id": "evening"}}
    made = automation(triggers=[{"trigger": "event", "event_type": "evening"}], actions=[step])
    changes = [{"kind": "automation", "config": made}, entity("script.second", labels=["evening"])]
    await home.opens_only_once_approved("ha_apply", "evening", changes=changes)


async def test_a_template_switch_moved_into_a_targeted_area(home):
    await home.opens_only_once_approved(
        "ha_set", "garden", **entity("switch.mover", area_id="garden")
    )


async def test_a_script_that_joins_a_targeted_group(home):
    config = {"entities": ["script.first"]}
    await home.opens_only_once_approved(
        "ha_set", "started", kind="group", id="started", config=config
    )


@pytest.mark.parametrize(
    "name",
    [
        "entity",
        "block",
        "blueprint",
        "inverted",
        "later",
        "through",
        "waited",
        "named",
        "labelled",
        "switched",
        "answered",
        "zoned",
    ],
)
async def test_a_helper_behind_a_template_or_a_condition(home, name):
    helper = f"input_boolean.{name}"
    reasons = await home.opens_only_once_approved(
        "ha_call_service", name, service="input_boolean.turn_on", target=helper
    )
    assert helper in reasons[0]


@pytest.mark.parametrize("name", ["entity", "through", "named", "switched"])
async def test_the_other_direction_goes_ahead(home, name):
    target = f"input_boolean.{name}"
    assert not await home.reasons(
        "ha_call_service", service="input_boolean.turn_off", target=target
    )


async def test_a_logbook_entry(home):
    data = {"name": "Note", "message": "hello"}
    await home.opens_only_once_approved("ha_call_service", service="logbook.log", data=data)


async def test_history_stats(home):
    home.house.calls.clear()
    reply = await home.client.call(
        "ha_call_service", service="input_boolean.turn_on", target="input_boolean.counted"
    )
    assert "sensor.times" in reply["needs_approval"][0]
    assert not await home.has_opened()
    await home.house.ws("mcp_steward/changes/decide", change_id=reply["change_id"], approve=True)
    await until(lambda: ("lock.front_door", "unlock") in home.house.calls)


@pytest.mark.parametrize(
    "card",
    [
        {
            "tap_action": {
                "action": "perform-action",
                "perform_action": "lock.unlock",
                "target": {"entity_id": "lock.front_door"},
            }
        },
        {"hold_action": {"action": "call-service", "service": "script.first"}},
        {"entity": "lock.front_door", "double_tap_action": {"action": "toggle"}},
        {"entity": "switch.mover"},
    ],
)
async def test_a_dashboard_button_that_unlocks(home, card):
    def board(card):
        views = [
            {
                "cards": [
                    {
                        "type": "vertical-stack",
                        "cards": [{"type": "button", "name": "Lamp", **card}],
                    }
                ]
            }
        ]
        return {
            "kind": "dashboard",
            "id": "wall-panel",
            "create": True,
            "config": {"title": "Wall", "views": views},
        }

    assert "lock.front_door" in (await home.reasons("ha_set", **board(card)))[0]
    assert not await home.reasons("ha_set", **board({"entity": "light.porch_light"}))


@pytest.mark.parametrize(
    ("kind", "config"),
    [
        ("script", {"sequence": [{"action": "light.turn_on", "target": {"area_id": "kitchen"}}]}),
        ("script", {"sequence": [{"action": "light.turn_on", "target": {"entity_id": "all"}}]}),
        ("script", script(entity="{{ area_entities('Kitchen') }}")),
        (
            "automation",
            automation(triggers=[{"trigger": "light.turned_on", "target": {"area_id": "kitchen"}}]),
        ),
        (
            "automation",
            automation(conditions=[{"condition": "light.is_on", "target": {"area_id": "kitchen"}}]),
        ),
    ],
)
async def test_writing_what_covers_a_hidden_lamp(home, kind, config):
    config = {"alias": "Covers", **config}
    assert not await home.reasons("ha_set", kind=kind, config=config)
    limited = await home.house.client(visibility={"hide": {"entities": ["light.kitchen_lamp"]}})
    reply = await limited.call("ha_set", kind=kind, config=config)
    assert reply["status"] == "pending_approval"
    assert "kitchen_lamp" not in str(reply)


async def test_an_automation_that_cannot_be_read(home):
    """It comes last, since from here on everything waits."""
    probed = home.house.entity("automation.probed")
    del probed.raw_config
    probed.async_write_ha_state()
    home.hass.states.async_set("automation.probed", "on", {"changed": True})
    home.house.calls.clear()
    reply = await home.client.call(
        "ha_call_service", service="input_boolean.turn_on", target="input_boolean.probed"
    )
    assert "cannot be read" in reply["needs_approval"][0]
    assert not await home.has_opened()
    await until(
        lambda: ir.async_get(home.hass).async_get_issue("mcp_steward", "unreadable_entities")
    )
