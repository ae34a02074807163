"""What Home Assistant really renders and reads is among what the analysis foresees."""

from random import Random

import pytest

from custom_components.mcp_steward.automation.entity_sets import EVERYTHING
from custom_components.mcp_steward.automation.templates import Context, Reading, read_template
from custom_components.mcp_steward.automation.templates.values import (
    UNDEFINED,
    Literal,
    Pattern,
    Source,
    constant,
    entities,
)
from homeassistant.exceptions import TemplateError
from homeassistant.helpers.template import Template

IDS = [
    "light.kitchen_lamp",
    "light.porch_light",
    "lock.front_door",
    "cover.garage_door",
    "input_boolean.guest_mode",
]
VARIABLES = {
    "door": "lock.front_door",
    "lamps": IDS[:2],
    "names": {"a": "porch_light", "b": "kitchen_lamp"},
}


class Writer:
    """Writes random expressions of a wanted type."""

    def __init__(self, rng):
        self.rng = rng

    def fill(self, forms, depth):
        form = self.rng.choice(forms if depth else [it for it in forms if "<" not in it])
        for mark, write in (
            ("<id>", self.id),
            ("<ids>", self.ids),
            ("<test>", self.test),
            ("<states>", self.states),
        ):
            while mark in form:
                form = form.replace(mark, f"({write(depth - 1)})", 1)
        return form

    def id(self, depth):
        return self.fill(
            [
                *map(repr, IDS),
                "door",
                "lamps[1]",
                "'light.' ~ names.a",
                "'light.{}'.format(names['b'])",
                "'light.%s' % names.get('c', 'porch_light')",
                "missing | default(door)",
                "<id> if <test> else <id>",
                "iif(<test>, <id>, <id>)",
                "<ids> | first",
                "<ids> | last",
                "<id> | upper | lower",
                "<id> | replace('porch_light', 'kitchen_lamp')",
                "<id>.split('.') | join('.')",
                "<id>[:]",
                "none or <id>",
                "<test> and <id> or <id>",
                "{'k': <id>}.k",
                "echo(<id>) | trim",
                "states[<id>].entity_id",
                "<id> + ''",
            ],
            depth,
        )

    def ids(self, depth):
        return self.fill(
            [
                "lamps",
                "area_entities('Kitchen')",
                "label_entities('security')",
                "floor_entities('Downstairs')",
                "[<id>, <id>]",
                "<ids> + <ids>",
                "<ids> | select('match', 'light.') | list",
                "<ids> | reject('eq', <id>) | list",
                "<ids> | select('is_state', 'off') | list",
                "<ids> | select('in', <ids>) | list",
                "<ids> | difference(<ids>)",
                "<ids> | reject('in', lamps) | list",
                "<ids> | select('search', '(door|lamp)$') | list",
                "[<ids>, <ids>] | flatten",
                "<states> | map(attribute='entity_id') | list",
                "<ids> | sort | reverse | list",
                "<ids> | to_json | from_json",
            ],
            depth,
        )

    def states(self, depth):
        return self.fill(
            [
                "states.light",
                "states.cover",
                "expand(lamps)",
                "expand(<ids>)",
                "<states> | selectattr('state', 'eq', 'off')",
                "<states> | rejectattr('domain', 'eq', 'light')",
                "<states> | selectattr('entity_id', 'in', <ids>)",
                "<states> | selectattr('attributes.device_class', 'in', ['garage'])",
                "<states> | rejectattr('object_id', 'contains', 'lamp')",
                "<states> | sort(attribute='name')",
            ],
            depth,
        )

    def test(self, depth):
        return self.fill(
            [
                "true",
                "false",
                "missing is defined",
                "door is none",
                "is_state(<id>, 'off')",
                "<id> == <id>",
                "<id> in <ids>",
                "<id> not in lamps",
                "not <test>",
                "<test> or <test>",
                "<test> and <test>",
                "<ids> | count > 1",
                "'door' in <id>",
                "<id>.startswith('light')",
                "<states> | list | length == 0",
                "state_attr(<id>, 'brightness') is none",
            ],
            depth,
        )

    def template(self):
        body = self.fill(
            [
                "{{ <id> }}",
                "{{ <ids> }}",
                "{{ <ids> | join(', ') }}",
                "{{ <test> }}",
                "{{ <id> }}, {{ <id> }}",
                "{% if <test> %} {{ <id> }} {% elif <test> %} {{ <ids> }} {% endif %}",
                "{% set x = <id> %}{% if <test> %}{% set x = <id> %}{% endif %}{{ x }}",
                (
                    "{% set ns = namespace(l=[]) %}{% for s in <states> if s.domain == 'light' and <test> %}"
                    "{% set ns.l = ns.l + [s.entity_id] %}{% endfor %}{{ ns.l }}"
                ),
                (
                    "{% set ns = namespace(x=door) %}{% for e in <ids> %}"
                    "{% if is_state(ns.x, 'off') %}{% continue %}{% endif %}"
                    "{% set ns.x = e %}{% endfor %}{{ ns.x }}"
                ),
            ],
            3,
        )
        return "{% macro echo(it) %} {{ it }} {% endmacro %}" + body


def _named(result):
    parts = result if isinstance(result, list) else str(result).split(",")
    return [it.strip() for it in parts if isinstance(it, str) and "." in it]


@pytest.mark.parametrize("trusted", [True, False])
async def test_nothing_that_happens_is_ruled_out(shared_house, trusted):
    hass = shared_house.hass
    client = await shared_house.client()
    await client.call("ha_get_overview")
    layout = await shared_house.entry.runtime_data.thread.run(_layout)
    writer, rendered, narrow = Writer(Random(trusted)), 0, 0
    known = {key: Reading(constant(it)) for key, it in VARIABLES.items()}
    for _ in range(600):
        text = writer.template()
        try:
            info = Template(text, hass).async_render_to_info(VARIABLES, log_fn=lambda *_: None)
            result = info.result()
        except TemplateError:
            continue
        found = read_template(text, Context(variables=known, others=UNDEFINED, trusted=trusted))
        scopes = entities(found.value, Source.FIXED)
        rendered, narrow = rendered + 1, narrow + (EVERYTHING not in scopes)
        if isinstance(result, bool):
            assert any(it == Literal(result) or isinstance(it, Pattern) for it in found.value), text
        for entity_id in _named(result):
            assert any(layout.covers(it, entity_id) for it in scopes), (text, entity_id)
        # A state that is looked at only to be filtered out by its name cannot matter.
        if not any(it in text for it in ("selectattr", "rejectattr", "for s in", "| sort(")):
            for entity_id in info.entities:
                assert any(layout.covers(it.entity_set, entity_id) for it in found.reads), (
                    text,
                    entity_id,
                )
    assert rendered > 400
    assert narrow > rendered / 2


async def _layout(app):
    return app.context.behaviors.layout
