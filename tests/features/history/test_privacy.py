"""What is hidden or secret now is so in the past too."""

import json
import logging

import pytest

from homeassistant.helpers import entity_registry as er
from tests.harness import boot

from .support import act, fire, settle, watching

HIDDEN, TYPED, CODE = "input_select.whereabouts", "typed-by-hand-9", "73914862"
FILES = {
    "packages/private.yaml": """
input_select:
  whereabouts: {name: Private Place, options: [Here, Zanzibar]}
input_text:
  door: {initial: first-typed-1, mode: password}
automation:
  - id: follows
    alias: Follows
    triggers: {trigger: state, entity_id: input_select.whereabouts}
    actions:
      - {action: light.toggle, target: {entity_id: light.porch_light}}
      - {action: logbook.log, data: {name: Private Place, message: "{{ trigger.to_state.state }}"}}
      - {action: logbook.log, data: {name: Somebody, message: "{{ trigger.to_state.state }}"}}
      - {event: moved, event_data: {place: "{{ trigger.to_state.state }}"}}
      - {variables: {fails: "{{ trigger.to_state.state | float }}"}}
  - id: sweeps
    alias: Sweeps
    triggers: {trigger: event, event_type: go}
    actions:
      - action: script.say
        data: {text: "{{ states.input_select | map(attribute='state') | join(' ') }}"}
  - id: typing
    alias: Typing
    triggers: {trigger: state, entity_id: input_text.door}
    actions: {variables: {copy: "{{ trigger.to_state.state }}"}}
  - id: mirrors
    alias: Mirrors
    triggers: {trigger: event, event_type: go}
    variables: {word: !secret alarm_code}
    actions: {variables: {back: "x{{ word | string | reverse }}"}}
  - id: asks
    alias: Asks
    triggers: {trigger: event, event_type: go}
    actions:
      - {action: script.relay, response_variable: got}
      - {action: script.count, data: {text: "{{ got.value }}"}}
  - id: asks_secret
    alias: Asks secret
    triggers: {trigger: event, event_type: go}
    actions:
      - {action: "script.{{ 'door' }}", response_variable: got}
      - {variables: {fails: "{{ got.value | float }}"}}
script:
  where:
    sequence:
      - variables: {out: {value: "{{ states('input_select.whereabouts') }}"}}
      - {stop: Done, response_variable: out}
  door:
    sequence:
      - variables: {out: {value: "{{ states('input_text.door') }}"}}
      - {stop: Done, response_variable: out}
  relay:
    sequence:
      - {action: script.where, response_variable: out}
      - {stop: Done, response_variable: out}
  count:
    sequence: {variables: {fails: "{{ text | float }}"}}
  say:
    sequence: {action: persistent_notification.create, data: {message: "{{ text }}"}}
"""
}
RUNNABLE = [
    "follows",
    "sweeps",
    "typing",
    "mirrors",
    "script.say",
    "asks",
    "asks_secret",
    "script.count",
]
SECRETS = (TYPED, "first-typed-1", CODE, CODE[::-1])
PRIVATE = ("Zanzibar", "whereabouts", "Private Place")


async def stir(house, place):
    await act(house, "input_select.select_option", entity_id=HIDDEN, option=place)
    await act(house, "input_text.set_value", entity_id="input_text.door", value=TYPED + place)
    await fire(house, "go", pin="2468", note=f"use {CODE}")


@pytest.fixture(scope="module")
async def limited(demo):
    return await demo.client(visibility={"hide": {"entities": [HIDDEN, "person.alex"]}})


async def everything(client):
    calls = [
        ("ha_get_logbook", {"limit": 200}),
        ("ha_get_logs", {}),
        ("ha_explain", {"id": "light.porch_light"}),
        ("ha_explain", {"id": "input_text.door"}),
        ("ha_get_history", {"entity_ids": "input_text.door"}),
        ("ha_get_history", {"entity_ids": "input_text.door", "format": "csv"}),
        *(("ha_analyze", {"analysis": it}) for it in ("habits", "presence", "database")),
        *((tool, {"id": it}) for it in RUNNABLE for tool in ("ha_explain", "ha_get_traces")),
        *(("ha_get_traces", {"id": it, "run_id": "latest"}) for it in RUNNABLE),
    ]
    return json.dumps([await client.call(tool, **arguments) for tool, arguments in calls])


async def test_no_route_to_a_hidden_entity_or_a_secret(demo, client, limited):
    await stir(demo, "Zanzibar")
    logging.getLogger("demo").warning("%s is now Zanzibar", HIDDEN)
    logging.getLogger("demo").warning("Private Place went to Zanzibar")
    logging.getLogger("demo").warning("input_text.door is %s", TYPED)
    whole, part = await everything(client), await everything(limited)
    assert [it for it in PRIVATE if it in whole] == list(PRIVATE)
    assert [it for it in SECRETS if it in whole] == []
    assert [it for it in (*PRIVATE, *SECRETS, "user Alex") if it in part] == []


async def test_a_hidden_entity_reads_like_none(limited):
    for tool, key in (
        ("ha_get_history", "entity_ids"),
        ("ha_explain", "id"),
        ("ha_watch", "entity_ids"),
    ):
        errors = [await limited.fail(tool, **{key: it}) for it in (HIDDEN, f"{HIDDEN}x")]
        assert errors[0]["error"] == errors[1]["error"].replace(f"{HIDDEN}x", HIDDEN)


async def test_a_watch_tells_neither(demo, client, limited):
    tasks = [await watching(it, event_type="*", seconds=1.5, count=100) for it in (client, limited)]
    await stir(demo, "Here")
    await stir(demo, "Zanzibar")
    whole, part = [(await it).content[0].text for it in tasks]
    assert "Zanzibar" in whole
    assert "light.porch_light" in part
    assert [it for it in (*SECRETS, '"2468"') if it in whole] == []
    assert [it for it in (*PRIVATE, *SECRETS) if it in part] == []


async def test_traces_that_were_saved_stay_as_private(tmp_path):
    async with boot(tmp_path, files=FILES, recorder=True) as house:
        limited = await house.client(visibility={"hide": {"entities": [HIDDEN]}})
        await stir(house, "Zanzibar")
        await house.restart()
        text = await everything(limited)
        assert [it for it in (*PRIVATE, *SECRETS) if it in text] == []


async def test_a_password_stays_masked_once_its_helper_is_disabled_or_deleted(demo, client):
    made = [
        await demo.ws("input_text/create", name=name, mode=mode)
        for name, mode in (("Gone", "password"), ("Resting", "password"), ("Memo", "text"))
    ]
    ids = [f"input_text.{it['id']}" for it in made]
    for entity_id in ids:
        await act(demo, "input_text.set_value", entity_id=entity_id, value=f"in {entity_id[11:]}")
    await demo.ws("input_text/delete", input_text_id=made[0]["id"])
    for entity_id in ids[1:]:
        er.async_get(demo.hass).async_update_entity(
            entity_id, disabled_by=er.RegistryEntryDisabler.USER
        )
    logging.getLogger("demo").warning("input_text.set_value cannot find input_text.slip")
    await settle(demo)
    for tool, more in (("ha_get_history", {"view": "changes"}), ("ha_get_logbook", {})):
        text = json.dumps(await client.call(tool, entity_ids=ids, **more))
        assert [it for it in ("in gone", "in resting", "in memo") if it in text] == ["in memo"]
    assert "cannot find input_text.slip" in json.dumps(await client.call("ha_get_logs"))
