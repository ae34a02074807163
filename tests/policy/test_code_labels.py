"""Which of a Z-Wave device's settings and events hold a code."""

import pytest

from custom_components.mcp_steward.model.secret_names import labels_a_code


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
