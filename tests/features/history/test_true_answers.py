"""Answers about the past name only what can be so, for the time that people mean."""

from datetime import timedelta
import logging

import pytest

from homeassistant.util import dt as dt_util

from .support import act, add_statistic, fire, hours_ago, live, settle

FILES = {
    "packages/cases.yaml": """
automation:
  - id: plain
    triggers: {trigger: event, event_type: knock}
    actions: []
  - id: lenient
    triggers: {trigger: event, event_type: knock}
    conditions: {condition: template, value_template: "{{ false }}", enabled: false}
    actions: []
  - id: guarded
    triggers: {trigger: event, event_type: knock}
    conditions: "{{ false }}"
    actions: []
  - id: bright
    triggers: {trigger: numeric_state, entity_id: light.kitchen_lamp, attribute: brightness, above: 250}
    actions: []
"""
}
LAMP = "light.kitchen_lamp"


@pytest.mark.parametrize(
    ("name", "blamed"), [("plain", False), ("lenient", False), ("guarded", True)]
)
async def test_only_a_condition_that_exists_is_suspected(client, name, blamed):
    assert ("condition" in (await client.call("ha_explain", id=name))["answer"]) is blamed


async def test_a_new_setpoint_comes_first(demo, client):
    await act(demo, "climate.set_temperature", area_id="bedroom", temperature=16)
    reply = await client.call("ha_explain", id="climate.bedroom_thermostat")
    assert list(reply)[:2] == ["answer", "attributes_set"]
    assert "setpoint" in reply["answer"]


async def test_an_attribute_that_is_never_recorded_gives_no_rows_and_no_verdict(demo, client):
    await act(demo, "light.turn_on", entity_id=LAMP, brightness=9)
    await settle(demo)
    ask = {"entity_ids": [LAMP], "view": "changes"}
    reply = await client.call("ha_get_history", **ask, attribute="brightness")
    assert not reply.get("rows")
    assert "never recorded" in reply["left_out"][0]["no_data"]
    typo = await client.call("ha_get_history", **ask, attribute="friendly_nam")
    assert typo["left_out"][0]["did_you_mean"][0] == "friendly_name"
    assert (await client.call("ha_get_history", **ask, attribute="friendly_name"))["rows"]

    explained = await client.call("ha_explain", id="bright")
    assert not explained["answer"].startswith("No trigger fired")
    assert "never recorded" in explained["triggers"][0]["entities"][0]["finding"]


async def test_calendar_words_reach_every_tool(demo, client):
    midnight = dt_util.start_of_local_day()
    yesterday = [it.isoformat() for it in (midnight - timedelta(days=1), midnight)]
    for tool, arguments in [
        ("ha_get_history", {"entity_ids": [LAMP]}),
        ("ha_backtest", {"id": "plain"}),
    ]:
        reply = await client.call(tool, **arguments, start="yesterday")
        assert [reply["start"], reply["end"]] == yesterday

    since = (dt_util.utcnow() - midnight).total_seconds() / 60
    await live(demo, "switch.pump", [(since + 900, "off"), (since + 120, "on"), (since / 2, "off")])
    reply = await client.call("ha_explain", id="switch.pump", at="yesterday evening")
    assert reply["change"]["to"] == "on"

    logging.getLogger("homeassistant.components.pump").warning("The pump ran dry")
    await demo.hass.async_block_till_done()
    assert "ran dry" in str(await client.call("ha_get_logs", start="today"))
    assert "ran dry" not in str(await client.call("ha_get_logs", start="yesterday"))


async def test_the_logbook_of_an_entity_has_only_what_names_it_exactly(demo, client):
    for name in ("lock.front_door", "LOCK.FRONT_DOOR"):
        await fire(demo, "logbook_entry", name=name, message="is named")
    reply = await client.call("ha_get_logbook", entity_ids=["lock.front_door"])
    assert [it["message"] for it in reply["entries"] if "message" in it] == [
        "lock.front_door is named"
    ]


@pytest.mark.parametrize("unit", ["x" * 256, "a\0"], ids=["long", "NUL"])
async def test_a_unit_that_not_every_database_can_keep_is_refused(demo, client, unit):
    await add_statistic(demo, "sensor.labelled", hours_ago(3), [1])
    config = {"unit": unit}
    error = await client.fail("ha_set", kind="statistic", id="sensor.labelled", config=config)
    assert "at most 255 characters" in str(error)
