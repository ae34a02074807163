"""Which of a Z-Wave device's settings and events hold a code."""

import pytest

from custom_components.mcp_steward.model.secret_names import labels_a_code
from custom_components.mcp_steward.policy.redaction.files import mask_named
from tests.small_homes import home, text


@pytest.mark.parametrize(
    "label", ["Master Code 1", "Duress code", "Service PIN", "userCode", "Code 2: Digit 3"]
)
def test_a_code_is_recognised(label):
    assert labels_a_code(label)


@pytest.mark.parametrize(
    "label",
    [
        *("Wrong Code Lockout Time", "User Code 12 Type", "Service PIN Mode", "Code Length"),
        *("Current Error Code", "Current Error Sub Code", "Learn IR Code", "Ramp rate"),
    ],
)
def test_a_setting_that_only_mentions_a_code_is_shown(label):
    assert not labels_a_code(label)


@pytest.mark.parametrize(
    ("data", "is_shown"),
    [
        ({"ccId": 111, "args": {"eventType": 2, "dataType": 2, "eventData": "736251"}}, False),
        ({"commandClass": 99, "propertyName": "userCode", "newValue": "736251"}, False),
        ({"commandClass": 99, "propertyName": "userCode", "prevValue": "736251"}, False),
        ({"command_class": 99, "property": "userCode", "from": "736251", "to": "736251"}, False),
        ({"commandClass": 50, "propertyName": "value", "newValue": 736251}, True),
        ({"eventType": 2, "eventData": "736251"}, True),
    ],
)
async def test_a_code_is_masked_in_what_a_zwave_trigger_hears(shared_house, data, is_shown):
    shared_house.hass.states.async_set("sensor.heard", "1", {"heard": data})
    client = await shared_house.client()
    reply = await client.call("ha_get_state", entity_ids=["sensor.heard"], attributes=["heard"])
    assert ("736251" in str(reply)) is is_shown


@pytest.mark.parametrize(
    "step",
    [
        "  data:\n    value: 7362\n    command_class: 99\n    property: userCode",
        '  data: {command_class: "99", property: userCode, property_key: 2, value: "7362"}',
        "  data:\n    command_class: 99\n    parameters:\n      - 2\n      - '7362'",
        "  data:\n    command_class: 99\n    parameters: [2, 1, '7362']",
        "  event_data:\n    command_class: 111\n    event_data: '7362'",
        "  event_data: {command_class: 111, event_data: '7362'}",
        "- to: '7362'\n  command_class: 99\n  property: userCode",
        "- command_class: 99\n  property: userCode\n  to: '7362'",
    ],
)
def test_a_code_is_masked_in_a_files_text(step):
    other = "- data:\n    command_class: 99\n    property: userIdStatus\n    value: plain\n"
    masked = mask_named("a.yaml", f"- value: before\n- alias: Own\n{step}\n- to: after\n{other}")
    assert "7362" not in masked
    assert all(it in masked for it in ("before", "after", "plain"))
    assert masked.count("command_class") == 2


PACKAGE = """
script:
  guest:
    sequence:
      - action: zwave_js.set_value
        data:
          command_class: 99
          property: userCode
          value: "7362"
"""


async def test_a_code_in_a_script_survives_edits_and_none_shows_it(tmp_path):
    async with home(tmp_path, PACKAGE, profile="build") as (_, client):
        script = {"kind": "script", "id": "guest"}
        file = {"kind": "file", "id": (await client.call("ha_get", **script))["file"]}
        shown = (await client.call("ha_get", **file))["config"]["text"]
        edited = await client.call("ha_set", **file, config={"text": f"# Guests\n{shown}"})
        assert edited["status"] == "applied"
        assert '"7362"' in next(tmp_path.rglob(file["id"].rpartition("/")[2])).read_text()
        other = {"op": "replace", "path": "/sequence/0/data/property", "value": "level"}
        replies = [
            await text(client, "ha_set", **file, config={"text": shown.replace("userCode", "a")}),
            await text(client, "ha_set", **script, patch=[other], dry_run=True),
            await text(client, "ha_set", **script, patch=[other]),
            await text(client, "ha_get", **script),
            await text(client, "ha_get", **file),
            await text(client, "ha_search", query="userCode", kinds=["file"]),
        ]
        assert [it for it in replies if "7362" in it] == []
        assert ["keeps a secret only" in it for it in replies[:3]] == [True] * 3
        assert "userCode" in replies[-1]
        renamed = await client.call("ha_set", **script, config={"alias": "Guest"})
        assert renamed["status"] == "applied"
