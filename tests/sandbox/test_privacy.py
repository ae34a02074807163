"""What the scope keeps back, no template gets at."""

from dataclasses import dataclass

import pytest

from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.template import Template

from .conftest import SECRET
from .support import MASK, PlainScope, refusal

DISCREET = PlainScope(secrets=frozenset({SECRET}))
BLIND = PlainScope(hidden=frozenset({"person.ada", "sensor.volts"}))

PLACES = [
    "states('sensor.leak')",
    "states.sensor | map('string') | select('search', 'leak') | join",
    "state_attr('sensor.leak', 'deep').in[0]",
    "entity_name('sensor.volts')",
    "device_attr('sensor.draw', 'configuration_url')",
    "device_attr('sensor.draw', 'identifiers') | sort | string",
    "device_attr('sensor.draw', 'dict_repr').configuration_url",
    "label_description('rare')",
    "config_entry_attr(config_entry_id('sensor.draw'), 'title')",
    "issue('test', 'worn').data.note",
    "tools.key()",
]
TRANSFORMS = (
    "[v | reverse, v | base64_encode, v | list, v[1:], v | length, v | md5, "
    "'hunter' in v, v is search('sword'), v > 'h', v | urlencode]"
)


@pytest.mark.parametrize("place", PLACES)
async def test_every_transform_works_on_the_masked_text(hass, context, place):
    prefix = "{% import 'tools.jinja' as tools %}{% set v = " + place + " %}"
    real = Template(prefix + "{{ v }}", hass).async_render(parse_result=False)
    assert SECRET in real
    transforms = "{{ " + TRANSFORMS + " }}"

    # An unrestricted caller first, so that the secret is in the child.
    await context.render(prefix + transforms)
    rendered = await context.render(prefix + transforms, DISCREET)

    masked = {"v": real.replace(SECRET, MASK)}
    assert rendered.result == Template(transforms, hass).async_render(masked)


async def test_a_right_guess_is_not_confirmed(context):
    guess = {"condition": "state", "entity_id": "sensor.leak", "state": SECRET}

    assert (await context.check(guess)).result is True
    assert (await context.check(guess, DISCREET)).result is False
    assert (await context.render("{{ v | length }}", DISCREET, v=SECRET)).result == len(SECRET)
    assert await context.value(f"integration_entities('Hub {SECRET}')", DISCREET) == []


async def test_objects_that_the_scope_cannot_look_into_give_nothing_away(hass, context):
    @dataclass
    class Login:
        password: str

    class Address:
        def __str__(self):
            return f"at {SECRET}"

    attributes = {"a": Login("other"), "b": Address(), "c": hass.states.get("person.ada")}
    hass.states.async_set("sensor.objects", "ok", attributes)

    shown = await context.value("states.sensor.objects.attributes", DISCREET)

    assert shown == {"a": "<Login>", "b": f"at {MASK}", "c": "<State>"}


@pytest.mark.parametrize(
    "expression",
    [
        "states('person.ada')",
        "states.person | list | string",
        "states | count",
        "states | selectattr('state', 'eq', 'Observatory') | list | count",
        "state_attr('group.all', 'entity_id')",
        "expand('group.all') | map(attribute='name') | list",
        "closest('zone.school', states.person) | string",
        "area_entities('lab')",
        "label_entities('rare')",
        "device_entities(device_id('Strip'))",
        "device_id('sensor.volts'), area_id('sensor.volts'), config_entry_id('sensor.volts')",
        "entity_name('sensor.volts')",
    ],
)
async def test_views_alternate_and_the_hidden_stays_hidden(context, expression):
    full = await context.value(expression)
    blind = await context.value(expression, BLIND)

    assert blind != full
    assert not any(word in str(blind) for word in ("ada", "volts", "Volts", "Observatory"))
    assert await context.value(expression) == full
    assert await context.value(expression, BLIND) == blind


async def test_hidden_looks_the_same_as_absent(context):
    async def look(entity_id):
        rendered = await context.render("{{ states(id), entity_name(id) }}", BLIND, id=entity_id)
        config = {"condition": "state", "entity_id": entity_id, "state": "x"}
        error = await refusal(context.check(config, BLIND), "invalid")
        return f"{rendered} {error} {error.details}".replace(entity_id, "")

    assert await look("sensor.volts") == await look("sensor.never")


async def test_an_imported_module_does_not_keep_the_last_callers_data(context):
    template = "{% import 'tools.jinja' as tools %}{{ tools.seen }}"

    assert (await context.render(template)).result == "Observatory"
    assert (await context.render(template, BLIND)).result == "unknown"


async def test_a_hidden_device_is_gone_but_its_child_keeps_its_area(hass, context):
    strip = er.async_get(hass).async_get("sensor.draw").device_id
    scope = PlainScope(hidden=frozenset({strip}))

    assert await context.value(f"device_name('{strip}'), device_id('Strip')", scope) == [None, None]
    assert strip not in await context.value("area_devices('lab') + label_devices('rare')", scope)
    assert await context.value("device_attr('switch.outlet', 'parent_device_id')", scope) is None
    assert await context.value("area_id('switch.outlet')", scope) == "lab"


async def test_more_views_than_the_child_keeps(context):
    ids = await context.value("states.sensor | map(attribute='entity_id') | list")

    for hidden in ids[:5] * 2:
        scope = PlainScope(hidden=frozenset({hidden}))
        seen = await context.value("states.sensor | map(attribute='entity_id') | list", scope)
        assert seen == [entity_id for entity_id in ids if entity_id != hidden]


async def test_a_secret_location_is_refused_rather_than_replaced(hass, context):
    scope = PlainScope(secrets=frozenset({str(float(hass.config.latitude)), "48.1"}))

    assert "latitude" in str(await refusal(context.value("distance(1, 2)", scope), "unavailable"))
    await refusal(context.check({"condition": "sun.is_up"}, scope), "unavailable")
    assert await context.value("distance(1, 2, 3, 4)", scope) > 0
    rendered = await context.render("{{ distance('device_tracker.tag', 1, 2) }}", scope)
    assert any("masked position" in warning for warning in rendered.warnings)
    assert await context.value("distance(1, 2)") > 0
