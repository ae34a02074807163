"""Radios, against stand-ins that hold each message to the installed integration's schema."""

import ast
from functools import partial
import inspect

import pytest
import yaml

from custom_components.mcp_steward.const import MASK
from custom_components.mcp_steward.kinds.networks import (
    knx,
    matter,
    operations,
    rows,
    zigbee,
    zwave,
)
from custom_components.mcp_steward.kinds.networks.network import TABLES
from custom_components.mcp_steward.kinds.networks.operations import OPERATIONS
from homeassistant.components.update import UpdateEntity, UpdateEntityFeature
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_component import DATA_INSTANCES
from tests.small_homes import settings

from .stand_ins import settle, sources
from .stand_ins.radios import KEY, add_radios

ON_OFF = {"endpoint": 1, "cluster": 6}
# Zigbee2MQTT is no integration, and has tests of its own.
INTEGRATIONS = {name: it for name, it in TABLES.items() if name != "zigbee2mqtt"}
SIDES = [side for table in INTEGRATIONS.values() for side in (table.network, table.device)]
ROWS = [row for side in SIDES for row in (*side.reads.values(), *side.operations.values())]
ROWS += [it.check[0] for it in ROWS if it.check]
ROWS += [it.close for it in ROWS if it.close] + [TABLES["zha"].members[0]]
# These are named by zigpy and the Matter client, so Home Assistant's source does not have them.
FROM_LIBRARIES = {
    zigbee: {"network_info", "channel", "pan_id", "backup_time"},
    matter: {
        *("available", "network_type", "node_type", "ip_adresses"),
        *("active_fabrics", "active_fabric_index"),
    },
    knx: {"group_addresses", "dpt", "errors", "unique_id"},
    zwave: set(),
}


class Firmware(UpdateEntity):
    _attr_unique_id = "firmware"
    _attr_installed_version, _attr_latest_version = "1", "2"
    _attr_supported_features = UpdateEntityFeature.INSTALL

    async def async_install(self, *_, **__):
        self._attr_installed_version = "2"


@pytest.fixture(scope="module")
async def radios(shared_house):
    return await add_radios(shared_house)


@pytest.fixture(scope="module")
async def client(shared_house, radios):
    return await shared_house.client()


@pytest.fixture
def waits(shared_house, client, radios, monkeypatch):
    monkeypatch.setattr(operations, "SETTLE_SECONDS", 0.1)
    radios.sent.clear()
    return partial(settle, shared_house, client, kind="radio")


@pytest.fixture
def goes(client, waits):
    return partial(client.call, "ha_operate", kind="radio")


@pytest.mark.parametrize("row", ROWS, ids=lambda it: getattr(it.send, "name", it.send))
def test_each_command_and_its_fields_are_in_the_installed_home_assistant(row):
    def sample(name):
        arg = next((it.fields[name] for it in OPERATIONS.values() if name in it.fields), None)
        kind = arg.type if arg else "integer" if name == "attribute" else "string"
        return {"integer": 1, "string": "x", "array": [1], "object": {"a": 1}}[kind]

    for names in (
        row.takes,
        [name for name, needed in row.takes.items() if needed or name in row.optional],
    ):
        message = row.filled({it: sample(it) for it in names})
        if isinstance(row.send, str):
            domain, service = row.send.split(".")
            text = (sources.ROOT / "components" / domain / "services.yaml").read_text()
            fields = yaml.safe_load(text)[service]["fields"]
            assert (
                {key for key, it in fields.items() if it.get("required")} <= {*message} <= {*fields}
            )
        else:
            assert not sources.faults(row.send.name, message)


@pytest.mark.parametrize(
    ("table", "domains"),
    [
        (zigbee, ["zha"]),
        (zwave, ["zwave_js"]),
        (matter, ["matter", "thread", "otbr"]),
        (knx, ["knx"]),
    ],
)
def test_each_field_that_is_read_of_a_result_is_there_too(table, domains):
    read = set()
    for node in ast.walk(ast.parse(inspect.getsource(table))):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "pick":
            read |= {it.value for it in ast.walk(node) if isinstance(it, ast.Constant)}
        elif isinstance(node, ast.Subscript) and ast.unparse(node.value) != "values":
            read |= {node.slice.value} if isinstance(node.slice, ast.Constant) else set()
    known = {word for it in domains for word in sources.source(it).words}
    assert read - known - FROM_LIBRARIES[table] == set()


def test_each_row_can_be_asked_for():
    assert {name for side in SIDES for name in side.operations} < {*OPERATIONS}


async def test_everything_is_read_and_no_key_leaves(client):
    listed = (await client.call("ha_list", kind="radio"))["objects"]
    assert [it["id"] for it in listed[:5]] == list(INTEGRATIONS)
    seen = {}
    for item in listed:
        for path in (await client.call("ha_get", kind="radio", id=item["id"])).get("paths", ()):
            inside = "/1/6/0x4003" if path in ("attributes", "commands", "value") else ""
            reply = await client.call("ha_get", kind="radio", id=item["id"] + inside, path=path)
            seen[item["name"], path] = reply[path]
    assert KEY not in str(seen)
    assert seen["My zha", "status"] == {"radio_type": "ezsp", "channel": 15}
    assert seen["My knx", "entities"] == {"1/2/3": ["switch.actuator"]}
    assert seen["My knx", "telegrams"] == [{"destination": "1/2/3", "payload": 1}]
    assert seen["Dimmer", "status"]["status"] == "alive"
    assert [it["value"] for it in seen["Deadbolt", "parameters"]] == [1, MASK]
    assert "<cluster>" in str(await client.fail("ha_get", kind="radio", id="Bulb", path="value"))
    assert "pair" in (await client.call("ha_describe", topic="radio:zha"))["network"]["operations"]


async def test_a_parameter_is_read_back_and_a_locks_waits(radios, goes, waits, monkeypatch):
    change = {"operation": "set_parameter", "data": {"parameter": 3, "value": "5"}}
    assert (await goes(id="light.dimmer", **change))["status"] == "applied"
    assert radios.parameters["a"]["value"] == 5
    asked, _ = await waits(id="Deadbolt", **change)
    assert "a lock" in str(asked["needs_approval"])
    monkeypatch.setattr(radios, "asleep", True)
    queued = await goes(id="Dimmer", operation="set_parameter", data={"parameter": 3, "value": 6})
    assert queued["status"] == "outcome_unknown"


@pytest.mark.parametrize(
    ("reported", "asked", "is_set"),
    [
        (0b0110_0001, {"bitmask": 0xF0, "value": 6}, True),
        (0b0110_0001, {"bitmask": 0x0F, "value": 6}, False),
        (0b1111_0000, {"bitmask": 0xF0, "value": -1}, True),
        (None, {"value": 0}, False),
        (6, {"endpoint": 1, "value": 6}, False),
    ],
)
def test_a_part_of_a_parameter_is_compared_by_its_bits(reported, asked, is_set):
    _, confirms = zwave.ZWAVE.device.operations["set_parameter"].check
    assert confirms({"value": reported}, asked) is is_set


@pytest.mark.parametrize(
    ("target", "operation", "data", "cause"),
    [
        ("Dimmer", "set_parameter", {"parameter": 3, "value": 10000}, "from 0 to 9999"),
        ("Dimmer", "set_parameter", {"parameter": 77, "value": 1}, "no such parameter"),
        ("Bulb", "set_parameter", ON_OFF | {"parameter": 3, "value": 1}, "no attribute 3"),
        ("Bulb", "set_parameter", ON_OFF | {"parameter": 16387}, "either value or option"),
        ("Bulb", "send_command", ON_OFF | {"cluster": 8, "command": "on"}, "cluster 1/8"),
        ("Bulb", "send_command", ON_OFF | {"command": "response"}, "No command"),
        ("Bulb", "send_command", ON_OFF | {"command": "on_with_timed_off"}, "on_time is required"),
    ],
)
async def test_what_a_device_cannot_take_is_refused_at_once(client, target, operation, data, cause):
    error = await client.fail("ha_operate", kind="radio", id=target, operation=operation, data=data)
    assert cause in str(error)


async def test_a_zigbee_command_waits_and_its_outcome_is_true(shared_house, client, waits):
    listed = await client.call("ha_get", kind="radio", id="light.bulb/1/6", path="commands")
    assert listed["commands"] == {
        "on_with_timed_off": {"on_time": {"type": "integer", "min": 0, "max": 9}}
    }
    calls, causes = [], [None, ValueError(), TimeoutError()]

    async def issue(call):
        calls.append(call.data)
        if cause := causes.pop(0):
            raise HomeAssistantError("Failed to send request") from cause

    shared_house.hass.services.async_register("zha", "issue_zigbee_cluster_command", issue)
    data = ON_OFF | {"command": "on_with_timed_off", "params": {"on_time": 5}}
    for status in ("applied", "failed", "outcome_unknown"):
        assert (await waits(id="Bulb", operation="send_command", data=data))[1]["status"] == status
    assert (calls[0]["command"], calls[0]["params"]) == (66, {"on_time": 5})


async def test_a_code_that_is_a_number_entity_is_masked(shared_house, client):
    shared_house.hass.states.async_set("number.deadbolt_master_code", "4711")
    reply = str(await client.call("ha_get_state", entity_ids=["number.deadbolt_master_code"]))
    assert (MASK in reply, "4711" in reply) == (True, False)


async def test_a_zigbee_backup_waits_and_shows_no_key(shared_house, radios, waits, monkeypatch):
    asked, done = await waits(id="zha", operation="backup")
    assert (done["status"], done["channel"]) == ("applied", 15)
    card = await shared_house.ws("mcp_steward/changes/get", change_id=asked["change_id"])
    assert KEY not in f"{asked} {done} {card}"
    monkeypatch.setattr(radios, "is_complete", False)
    assert (await waits(id="zha", operation="backup"))[1]["status"] == "failed"


@pytest.mark.parametrize(
    ("data", "is_shown"),
    [
        ({"command_class": 111, "event_type": 2, "event_data": "736251"}, False),
        ({"command_class": 99, "method_name": "set", "parameters": [2, 1, "736251"]}, False),
        ({"command_class": "99", "property": "userCode", "value": "736251"}, False),
        ({"commandClass": 112, "propertyName": "Master Code 1", "value": 736251}, False),
        ({"tc_link_key": {"key": "736251"}, "ezsp": {"hashed_tclk": "736251"}}, False),
        ({"commandClass": 112, "propertyName": "Code Length", "value": 736251}, True),
        ({"command_class": 50, "property": "value", "value": 736251}, True),
        ({"property": "code", "value": 736251}, True),
    ],
)
async def test_a_radios_codes_are_masked_in_its_data(shared_house, client, data, is_shown):
    shared_house.hass.states.async_set("sensor.last_frame", "1", {"frame": data})
    reply = await client.call(
        "ha_get_state", entity_ids=["sensor.last_frame"], attributes=["frame"]
    )
    assert ("736251" in str(reply), MASK in str(reply)) == (is_shown, not is_shown)


async def test_bindings_and_groups_wait_where_they_reach_a_lock(radios, goes, waits):
    bound = await goes(id="Remote", operation="bind", data={"target": "light.bulb"})
    assert bound["status"] == "outcome_unknown"
    assert radios.sent == [
        ("zha/devices/bind", {"source_ieee": "ieee:Remote", "target_ieee": "ieee:Bulb"})
    ]
    await waits(id="Remote", operation="bind", data={"target": "Zigbee Bolt"})
    assert (await goes(id="zha", operation="add_group", data={"name": "Hall"}))["group_id"] == 2
    member = {"group_id": 2, "endpoint": 1}
    binding = {"id": "Remote", "operation": "bind_group", "data": member | {"cluster": 6}}
    assert (await goes(id="Bulb", operation="join_group", data=member))["status"] == "applied"
    assert (await goes(**binding))["status"] == "outcome_unknown"
    await waits(id="Zigbee Bolt", operation="join_group", data=member)
    await waits(**binding)
    await waits(id="Zigbee Bolt", operation="leave_group", data=member)
    assert radios.members == ["ieee:Bulb"]


@pytest.mark.parametrize(
    ("radio", "last"),
    [
        ("zha", "zha/devices/permit"),
        ("zwave_js", "zwave_js/stop_inclusion"),
        ("matter", "matter/commission"),
    ],
)
async def test_pairing_waits_names_who_joined_and_closes(radios, waits, radio, last, monkeypatch):
    monkeypatch.setattr(radios, "newcomer", f"New {radio}")
    asked, done = await waits(id=radio, operation="pair", data={"code": "34970112332"})
    assert "lets a new device join" in str(asked["needs_approval"])
    assert done.items() >= {"joined": [radios.ids[f"New {radio}"]]}.items()
    assert radios.sent[-1][0] == last
    assert "34970112332" not in str(done)


async def test_pairing_that_finds_nobody_is_not_applied(radios, waits):
    _, done = await waits(id="zha", operation="pair", data={"seconds": 1})
    assert done["status"] == "outcome_unknown"
    assert [it["duration"] for _, it in radios.sent] == [1, 0]


@pytest.mark.parametrize(
    ("target", "operation", "data", "status"),
    [
        ("zha", "remove_group", {"group_id": 2}, "applied"),
        ("zwave_js", "rebuild_routes", {}, "outcome_unknown"),
        ("zwave_js", "grant_security", {"classes": [2]}, "outcome_unknown"),
        ("zwave_js", "confirm_dsk", {"pin": "01234"}, "outcome_unknown"),
        ("Deadbolt", "interview", {}, "outcome_unknown"),
        ("Plug", "remove_fabric", {"fabric_index": 2}, "applied"),
        ("Plug", "remove_fabric", {"fabric_index": 3}, "outcome_unknown"),
        ("thread", "prefer", {"dataset_id": "d1"}, "applied"),
        ("thread", "forget", {"dataset_id": "d2"}, "applied"),
        ("thread", "set_channel", {"router": "aa", "channel": 20}, "outcome_unknown"),
        ("knx", "add_entity", {"platform": "switch", "config": {"knx": {"a": 1}}}, "applied"),
        ("knx", "add_entity", {"platform": "switch", "config": {"entity": {}}}, "failed"),
        ("knx", "remove_entity", {"entity_id": "switch.actuator"}, "applied"),
    ],
)
async def test_what_else_waits(waits, target, operation, data, status):
    assert (await waits(id=target, operation=operation, data=data))[1]["status"] == status


@pytest.mark.parametrize(
    ("target", "operation", "data", "cause"),
    [
        ("Plug", "remove_fabric", {"fabric_index": 1}, "Home Assistant's own"),
        ("Plug", "remove_fabric", {"fabric_index": 7}, "no fabric 7"),
        ("thread", "prefer", {"dataset_id": "d9"}, "No Thread network"),
        ("thread", "forget", {"dataset_id": "d9"}, "No Thread network"),
        ("thread", "forget", {"dataset_id": "d1"}, "Prefer another"),
        ("thread", "set_channel", {"router": "bb", "channel": 20}, "No border router"),
    ],
)
async def test_nobody_is_asked_to_approve_what_cannot_work(client, target, operation, data, cause):
    error = await client.fail("ha_operate", kind="radio", id=target, operation=operation, data=data)
    assert cause in str(error)
    assert KEY not in str(error)


async def test_a_locks_new_pin_stays_out_of_the_log(shared_house, client):
    shared_house.hass.services.async_register("matter", "set_lock_credential", lambda _: None)
    data = {"credential_type": "pin", "credential_data": "73914682"}
    asked = await client.call("ha_call_service", service="matter.set_lock_credential", data=data)
    change = await client.call("ha_get_changes", change_id=asked["change_id"])
    assert "73914682" not in str([change, await shared_house.ws("mcp_steward/calls/list")])


async def test_removing_and_firmware(shared_house, client, radios, waits):
    radios.add_device("Dead", "zwave_js", "sensor")
    assert (await waits(id="Dead", operation="remove"))[1]["status"] == "applied"
    calls = []
    shared_house.hass.services.async_register("zha", "remove", calls.append)
    assert (await waits(id="Remote", operation="remove"))[1]["status"] == "outcome_unknown"
    assert [it.data for it in calls] == [{"ieee": "ieee:Remote"}]

    firmware = {"kind": "radio", "id": "Deadbolt"}
    error = await client.fail("ha_operate", **firmware, operation="update_firmware")
    assert error["code"] == "conflict"
    hass, update = shared_house.hass, Firmware()
    await hass.data[DATA_INSTANCES]["update"].async_add_entities([update])
    er.async_get(hass).async_update_entity(update.entity_id, device_id=radios.ids["Deadbolt"])
    read = await client.call("ha_get", **firmware, path="firmware")
    assert read["firmware"][update.entity_id]["latest_version"] == "2"
    _, done = await waits(id="Deadbolt", operation="update_firmware")
    assert (done["status"], update.installed_version) == ("applied", "2")


async def test_mistakes_are_named(client):
    fail = partial(client.fail, "ha_operate", kind="radio")
    assert "set_parameter" in (await fail(id="Dimmer", operation="bind"))["operations"]
    faults = await fail(id="Dimmer", operation="set_parameter", data={"cluster": 1})
    assert len(faults["faults"]) == 3


async def test_a_hidden_device_is_nowhere(shared_house, radios):
    hidden = {"hide": {"entities": ["lock.zigbee_bolt"]}}
    client = await shared_house.client(visibility=hidden)
    assert "Bolt" not in str(await client.call("ha_list", kind="radio"))
    for name in ("Zigbee Bolt", "lock.zigbee_bolt", radios.ids["Zigbee Bolt"]):
        assert (await client.fail("ha_get", kind="radio", id=name))["code"] == "not_found"
        error = await client.fail(
            "ha_operate", kind="radio", id="Remote", operation="bind", data={"target": name}
        )
        assert (error["code"], "Bolt" in str(error.get("did_you_mean"))) == ("not_found", False)
    assert (await client.fail("ha_get", kind="radio", id="zha", path="groups"))["code"] == "denied"


async def test_a_hidden_entity_is_not_read_through_its_device(shared_house, radios):
    motion = er.async_get(shared_house.hass).async_get_or_create(
        "binary_sensor", "zha", "motion", device_id=radios.ids["Bulb"]
    )
    client = await shared_house.client(visibility={"hide": {"entities": [motion.entity_id]}})
    read = {"kind": "radio", "id": f"{radios.ids['Bulb']}/1/0x0406/0"}
    assert (await client.fail("ha_get", **read, path="value"))["code"] == "denied"
    assert await client.call("ha_get", **read, path="status")


async def test_a_zigbee_attribute_is_read_back_and_judged_as_a_radios(
    shared_house, client, radios, waits
):
    # ZHA's service only logs a device's refusal. The stand-in's attribute stays at 1.
    shared_house.hass.services.async_register("zha", "set_zigbee_cluster_attribute", lambda _: None)
    change = {"operation": "set_parameter", "data": ON_OFF | {"parameter": 16387}}
    for change["data"]["value"], status in ((2, "outcome_unknown"), (1, "applied")):
        assert (await waits(id="Bulb", **change))[1]["status"] == status
    radios.attribute = "StartUpOnOff.PreviousValue"
    for option, status in (("On", "outcome_unknown"), ("PreviousValue", "applied")):
        data = ON_OFF | {"parameter": 16387, "option": option}
        assert (await waits(id="Bulb", operation="set_parameter", data=data))[1]["status"] == status
    for rule in ({"kinds": ["radio"]}, {"entities": ["lock.*"]}, {"services": ["zha.*"]}):
        await settings(shared_house, rules=[{"decision": "deny", **rule}])
        error = await client.fail("ha_operate", kind="radio", id="Zigbee Bolt", **change)
        assert error["code"] == "denied"
    await settings(shared_house, rules=[])


async def test_a_radio_that_does_not_answer_may_have_acted(goes, radios, monkeypatch):
    monkeypatch.setattr(rows, "ANSWER_SECONDS", 0)
    done = await goes(id="Plug", operation="interview")
    assert done["status"] == "outcome_unknown"
