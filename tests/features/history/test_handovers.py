"""What one run hands to another is as private there as it was in the first."""

import json

import pytest
import yaml

from homeassistant.helpers import entity_registry as er
from tests.harness import boot

from .support import act, fire, settle

HIDDEN = "input_select.whereabouts"
_DATA = {"text": f"{{{{ states('{HIDDEN}') }}}}"}
_GO = {"trigger": "event", "event_type": "go"}
_TELLS = [
    {"action": "logbook.log", "data": {"name": "Told", "message": "{{ text }}"}},
    {"variables": {"fails": "{{ text | float }}"}},
]
_CALL = {"action": "script.tells", "data": _DATA}
_BLUEPRINT = {
    "blueprint": {"name": "B", "domain": "automation"},
    "triggers": [_GO],
    "actions": [_CALL],
}


def _sender(*actions):
    return {"automation": [{"id": "sends", "triggers": [_GO], "actions": list(actions)}]}


SENDERS = {
    "blueprint": {"automation": [{"id": "sends", "use_blueprint": {"path": "b.yaml"}}]},
    "picked_name": _sender({"action": "script.{{ 'tells' }}", "data": _DATA}),
    "by_area": _sender(
        {"action": "script.turn_on", "target": {"area_id": "office"}, "data": {"variables": _DATA}}
    ),
    "template_entity": {
        "template": [
            {
                "triggers": [_GO],
                "actions": [{"variables": _DATA}, _TELLS[0], _CALL],
                "sensor": [{"name": "T", "state": "1"}],
            }
        ]
    },
    "event": _sender({"event": "passed", "event_data": _DATA}),
}
_REST = {
    "input_select": {"whereabouts": {"options": ["Zanzibar"]}},
    "input_text": {"door": {"mode": "password"}},
    "script": {"tells": {"sequence": _TELLS}},
    "automation": [
        {
            "id": "hears",
            "triggers": [{"trigger": "event", "event_type": "passed"}],
            "actions": [
                {"action": "script.tells", "data": {"text": "{{ trigger.event.data.text }}"}}
            ],
        }
    ],
}


def _files(package):
    parts = {
        "packages/rest": _REST,
        "packages/sender": package,
        "blueprints/automation/b": _BLUEPRINT,
    }
    return {f"{key}.yaml": yaml.safe_dump(it) for key, it in parts.items()}


async def _past(house, client):
    await settle(house)
    calls = [("ha_get_traces", {"id": "script.tells", "run_id": "latest"}), ("ha_get_logbook", {})]
    return json.dumps([await client.call(tool, **it) for tool, it in (*calls, ("ha_get_logs", {}))])


@pytest.mark.parametrize("sender", SENDERS)
async def test_however_a_script_is_reached(tmp_path, sender):
    async with boot(tmp_path, files=_files(SENDERS[sender]), recorder=True) as house:
        er.async_get(house.hass).async_update_entity("script.tells", area_id="office")
        limited = await house.client(visibility={"hide": {"entities": [HIDDEN]}})
        await fire(house, "go")
        assert "Zanzibar" in await _past(house, await house.client())
        assert "Zanzibar" not in await _past(house, limited)


async def test_a_call_without_data_hands_nothing_over(tmp_path):
    package = _sender({"variables": _DATA}, {"action": "script.tells"})
    async with boot(tmp_path, files=_files(package), recorder=True) as house:
        limited = await house.client(visibility={"hide": {"entities": [HIDDEN]}})
        await fire(house, "go")
        assert (await limited.call("ha_get_traces", id="script.tells", run_id="latest"))["steps"]


async def test_an_error_that_is_passed_up_reveals_nothing(tmp_path):
    package = _sender({"action": "script.reads"}) | {"script": {"reads": {"sequence": [_CALL]}}}
    async with boot(tmp_path, files=_files(package), recorder=True) as house:
        limited = await house.client(visibility={"hide": {"entities": [HIDDEN]}})
        await fire(house, "go")
        for client, told in ((await house.client(), True), (limited, False)):
            for tool, arguments in (("ha_explain", {"id": "sends"}), ("ha_get_logs", {})):
                assert ("Zanzibar" in str(await client.call(tool, **arguments))) is told


async def test_removing_the_sender_reveals_nothing(tmp_path):
    async with boot(tmp_path, files=_files(_sender(_CALL)), recorder=True) as house:
        limited = await house.client(visibility={"hide": {"entities": [HIDDEN]}})
        await fire(house, "go")
        (house.config_dir / "packages/sender.yaml").unlink()
        await act(house, "automation.reload")
        assert "Zanzibar" not in await _past(house, limited)


async def test_renaming_the_script_reveals_nothing(tmp_path):
    async with boot(tmp_path, files=_files(_sender(_CALL)), recorder=True) as house:
        limited = await house.client(visibility={"hide": {"entities": [HIDDEN]}})
        er.async_get(house.hass).async_update_entity("script.tells", new_entity_id="script.says")
        await house.hass.async_block_till_done()
        await fire(house, "go")
        assert "Zanzibar" in str(await (await house.client()).call("ha_get_logs"))
        assert "Zanzibar" not in str(await limited.call("ha_get_logs"))


async def test_renaming_a_password_reveals_nothing(tmp_path):
    package = _sender(
        {"action": "script.tells", "data": {"text": "{{ states('input_text.door') }}"}}
    )
    async with boot(tmp_path, files=_files(package), recorder=True) as house:
        await act(house, "input_text.set_value", entity_id="input_text.door", value="Sesame")
        await fire(house, "go")
        er.async_get(house.hass).async_update_entity(
            "input_text.door", new_entity_id="input_text.gate"
        )
        assert "Sesame" not in await _past(house, await house.client())
