"""The sandbox answers as Home Assistant itself does."""

from copy import deepcopy
import json

import pytest

from homeassistant.helpers import condition, config_validation as cv, entity_registry as er
from homeassistant.helpers.template import Template

from .support import refusal

EXPRESSIONS = """
states('sensor.draw'), states('SENSOR.Draw'), states('sensor.none')
states('sensor.draw', rounded=True), states.sensor.draw.state_with_unit
states | map(attribute='entity_id') | list
states | map('string') | list
states | count, states.light | count, states.nothing | list
states.light | selectattr('state', 'eq', 'off') | map(attribute='name') | list
states | map(attribute='entity_id') | map('states') | list
states.switch.outlet.last_changed, states.switch.outlet.last_reported
states.switch.outlet.context.id
is_state('switch.outlet', ['on']), has_value('sensor.none')
is_state_attr('sensor.types', 'mode', 'hs')
state_attr('sensor.types', 'modes')
states.sensor.types.attributes.items() | rejectattr(0, 'in', ['parsed', 'ordered']) | list
state_attr('sensor.types', 'parsed').isoformat(), state_attr('sensor.types', 'ordered').a
state_attr('sensor.types', 'features') | bitwise_and(4), state_attr('sensor.types', 'colour').g
expand('group.all') | map(attribute='entity_id') | list
expand(states.light) | map(attribute='entity_id') | list
closest(states).entity_id, closest('zone.school', states.person).entity_id
distance('person.ada'), distance('person.ada', 'device_tracker.tag'), distance(1, 2)
areas(), areas() | map('area_name') | list, area_id('Den'), area_id('switch.outlet')
areas() | map('area_entities') | list
areas() | map('area_devices') | list
states | map(attribute='entity_id') | map('area_name') | list
floors(), floor_id('Top'), floor_name('sensor.draw'), floor_areas('Roof')
floors() | map('floor_entities') | list
labels(), labels('sensor.draw'), label_id('Rare'), label_name('rare'), label_description('rare')
label_areas('rare'), label_devices('rare'), label_entities('Rare')
device_id('Outlet'), device_name('switch.outlet'), device_entities(device_id('Strip'))
device_attr('switch.outlet', 'parent_device_id'), device_attr('switch.outlet', 'model')
device_attr('sensor.draw', 'identifiers') | sort, device_attr('sensor.draw', 'connections')
device_attr('sensor.draw', 'created_at'), is_device_attr('sensor.draw', 'name', 'Strip')
states | map(attribute='entity_id') | map('entity_name') | list
entity_name('switch.outlet', fallback=True), is_hidden_entity('sensor.draw')
integration_entities('house_sim')
integration_entities(config_entry_attr(config_entry_id('sensor.draw'), 'title'))
config_entry_attr(config_entry_id('sensor.draw'), 'state'), config_entry_attr('no', 'domain')
issues() | string, issue('test', 'worn'), issue('test', 'none')
states | map(attribute='entity_id') | map('state_translated') | list
state_attr_translated('sensor.draw', 'device_class')
now().tzinfo | string, today_at('10:00').isoformat(), 0 | timestamp_local
'1.50'
'007', none, 2 ** 70, 'é客'
{'a': [1, (2, 3)], 4: none}
""".strip().splitlines()

TEMPLATES = [
    *(f"{{{{ {expression} }}}}" for expression in EXPRESSIONS),
    "plain text",
    "{% from 'tools.jinja' import shout %}{{ shout('switch.outlet') }}",
    "{{ who }} {{ trigger.id + 1 }}",
]
VARIABLES = {"who": "me", "trigger": {"id": 1}}

LAB = {"area_id": "lab"}
ON = {"condition": "state", "entity_id": "switch.outlet", "state": "on"}
OFF = ON | {"state": "off"}
CONDITIONS = [
    (True, ON),
    (False, OFF),
    (True, ON | {"for": "00:30:00"}),
    (False, ON | {"for": {"hours": 2}}),
    (True, OFF | {"enabled": False}),
    (True, {"or": [OFF, "{{ who == 'me' }}"]}),
    (False, {"not": [ON]}),
    (False, "{{ states('sensor.draw') | float > 20 }}"),
    (True, {"condition": "numeric_state", "entity_id": "sensor.draw", "below": "sensor.volts"}),
    (True, {"condition": "time", "after": "00:00:00"}),
    (False, {"condition": "trigger", "id": "other"}),
    (True, {"condition": "zone", "entity_id": "person.ada", "zone": "zone.school"}),
    (False, {"condition": "zone", "entity_id": "device_tracker.tag", "zone": "zone.school"}),
    (None, {"condition": "sun", "after": "sunrise", "before": "sunset"}),
    (None, {"condition": "sun.is_up"}),
    (False, {"condition": "homeassistant.restart_required"}),
    (True, {"condition": "switch.is_on", "target": LAB}),
    (False, {"condition": "switch.is_off", "target": {"floor_id": "roof"}}),
    (True, {"condition": "switch.is_on", "target": LAB, "options": {"for": "00:30:00"}}),
    (True, {"condition": "switch.is_on", "target": {"label_id": "rare"}}),
    (None, {"condition": "light.is_on", "target": {"area_id": "kitchen"}}),
    (None, {"condition": "light.is_off", "target": {"area_id": "kitchen"}}),
]


@pytest.mark.parametrize("template", TEMPLATES)
async def test_template(hass, context, template):
    expected = Template(template, hass).async_render(VARIABLES)

    rendered = await context.render(template, **VARIABLES)

    assert rendered.result == json.loads(json.dumps(expected, default=list))


async def _native(hass, config):
    config = cv.CONDITION_SCHEMA(deepcopy(config))
    config = await condition.async_validate_condition_config(hass, config)
    checker = await condition.async_from_config(hass, config)
    held = checker.async_check(variables=VARIABLES)
    checker.async_unload()
    return held is not False


@pytest.mark.parametrize(("held", "config"), CONDITIONS, ids=str)
async def test_condition(hass, context, held, config):
    checked = await context.check(config, **VARIABLES)

    assert checked.result is await _native(hass, config)
    assert held in (None, checked.result)


@pytest.mark.parametrize(("kind", "held"), [("is_on", True), ("is_off", False)])
async def test_device_condition(hass, context, kind, held):
    entry = er.async_get(hass).async_get("switch.outlet")
    config = {"condition": "device", "domain": "switch", "type": kind}
    config |= {"device_id": entry.device_id, "entity_id": entry.id}

    assert (await context.check(config)).result is await _native(hass, config) is held


async def test_translations_are_really_there(context):
    assert await context.value("state_translated('switch.outlet')") == "On"


async def test_settings_follow_home_assistant(hass, context):
    template = "{{ distance(1, 2), now().tzinfo | string, state_translated('switch.outlet') }}"
    before = (await context.render(template)).result
    original = hass.config.as_dict()

    await hass.config.async_update(unit_system="us_customary", time_zone="Asia/Tokyo", latitude=3)
    after = (await context.render(template)).result
    expected = list(Template(template, hass).async_render())
    await hass.config.async_update(
        unit_system="metric", time_zone=original["time_zone"], latitude=original["latitude"]
    )

    assert before != after == expected


async def test_details_name_each_part_and_its_values(context):
    low = {"condition": "numeric_state", "entity_id": "sensor.draw", "above": 20, "alias": "Busy"}

    checked = await context.check([ON, low])

    assert checked.details == [
        {"path": "", "condition": "and", "result": False},
        {"path": "conditions/0", "condition": "state", "result": True},
        {"path": "conditions/0/entity_id/0", "entity_id": "switch.outlet", "result": True}
        | {"state": "on", "wanted_state": "on"},
        {"path": "conditions/1", "condition": "numeric_state", "alias": "Busy", "result": False},
        {"path": "conditions/1/entity_id/0", "entity_id": "sensor.draw", "result": False}
        | {"state": 12.345, "wanted_state_above": 20},
    ]


async def test_warnings_belong_to_their_own_call(context):
    rendered = await context.render("{{ nobody }}{{ states('light.nowhere') }}")

    assert rendered.warnings == [
        "Template variable warning: 'nobody' is undefined",
        "light.nowhere does not exist",
    ]
    assert (await context.render("{{ states('sensor.draw') }}")).warnings == []


@pytest.mark.parametrize(
    ("template", "cause", "line"),
    [
        ("a\n{{ 1 + }}", "TemplateSyntaxError", 2),
        ("\n\na\n{{ 1 / states('sensor.none') | int(0) }}", "ZeroDivisionError", 4),
        ("{{ 1 | nope }}", "No filter named 'nope'", 1),
        ("{{ ''.__class__.__mro__ }}", "SecurityError", 1),
        ("{% import 'none.jinja' as x %}", "TemplateNotFound", 1),
    ],
)
async def test_template_fault(context, template, cause, line):
    error = await refusal(context.render(template), "invalid")

    assert cause in str(error)
    assert error.details == {"line": line}


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"condition": "state"}, "entity_id"),
        ({"condition": "nonsense"}, "nonsense"),
        ({"condition": "light.is_purple", "target": LAB}, "is_purple"),
        (ON | {"entity_id": "light.nowhere"}, "unknown entity light.nowhere"),
        ("{{ 1 / 0 }}", "ZeroDivisionError"),
        (7, "xpected"),
    ],
)
async def test_condition_fault(context, config, cause):
    assert cause in str(await refusal(context.check(config), "invalid"))


@pytest.mark.parametrize(
    "config",
    [
        {"condition": "zwave_js.node_status"},
        {"condition": "house_sim.anything"},
        {"or": [ON, {"condition": "device", "domain": "zwave_js", "device_id": "x"}]},
    ],
)
async def test_a_condition_that_needs_its_integration_is_not_guessed(context, config):
    assert "running integration" in str(await refusal(context.check(config), "unavailable"))


async def test_a_duration_that_only_history_can_decide_is_not_guessed(hass, context):
    battery = {"device_class": "battery", "unit_of_measurement": "%"}
    hass.states.async_set("sensor.old", "50", battery, timestamp=1e9)
    hass.states.async_set("sensor.new", "50", battery)

    def above(entity_id, number):
        options = {"threshold": {"type": "above", "value": {"number": number}}, "for": "00:10:00"}
        target = {"entity_id": entity_id}
        return context.check(
            {"condition": "battery.is_level", "target": target, "options": options}
        )

    hass.config.components.add("recorder")
    try:
        assert (await above("sensor.old", 10)).result is True
        assert (await above("sensor.new", 90)).result is False
        assert "history" in str(await refusal(above("sensor.new", 10), "unavailable"))
    finally:
        hass.config.components.remove("recorder")
