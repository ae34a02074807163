"""A change shows in the very next call."""

from pathlib import Path

from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
    issue_registry as ir,
)
from homeassistant.helpers.template import Template, async_load_custom_templates


async def _follows(hass, context, expression, changes):
    template = "{{ '=' ~ (" + expression + ") }}"
    last = (await context.render(template)).result
    for change in changes:
        change()
        now = (await context.render(template)).result
        assert last != now == Template(template, hass).async_render()
        last = now


async def test_states(hass, context):
    changes = [
        lambda: hass.states.async_set("fresh.a", "1"),
        lambda: hass.states.async_set("fresh.a", "2"),
        lambda: hass.states.async_set("fresh.a", "2", {"x": 1}),
        lambda: hass.states.async_remove("fresh.a"),
    ]
    await _follows(hass, context, "states.fresh.a", changes)
    await _follows(hass, context, "states.fresh | list", changes)


async def test_a_repeated_report(hass, context):
    def report():
        hass.states.async_set("again.a", "1")

    await _follows(
        hass, context, "states.again | map(attribute='last_reported') | list", [report, report]
    )


async def test_registries(hass, context):
    entities, devices, areas = er.async_get(hass), dr.async_get(hass), ar.async_get(hass)
    strip = entities.async_get("sensor.draw").device_id
    await _follows(
        hass,
        context,
        "area_entities('lab'), area_name('switch.outlet'), device_name('sensor.draw')",
        [
            lambda: areas.async_update("lab", name="Laboratory"),
            lambda: devices.async_update_device(strip, name_by_user="Bar"),
            lambda: entities.async_update_entity("sensor.volts", new_entity_id="sensor.mains"),
            lambda: entities.async_remove("sensor.mains"),
            lambda: devices.async_update_device(strip, area_id="kitchen"),
        ],
    )


async def test_entries_and_issues(hass, context):
    entry = hass.config_entries.async_entries("house_sim")[0]
    await _follows(
        hass,
        context,
        f"config_entry_attr('{entry.entry_id}', 'title'), issues()",
        [
            lambda: hass.config_entries.async_update_entry(entry, title="Other"),
            lambda: ir.async_delete_issue(hass, "test", "worn"),
        ],
    )


async def test_custom_templates(hass, context):
    file = Path(hass.config.path("custom_templates/word.jinja"))
    for word in ("one", "two"):
        await hass.async_add_executor_job(file.write_text, word)
        await async_load_custom_templates(hass)

        assert (await context.render("{% include 'word.jinja' %}")).result == word
