"""Radios, against stand-ins that hold each message to the installed integration's schema."""

import ast
from functools import partial
import inspect

import pytest
import yaml

from custom_components.mcp_steward.const import MASK
from custom_components.mcp_steward.kinds.networks import knx, matter, operations, zigbee, zwave
from custom_components.mcp_steward.kinds.networks.network import TABLES
from custom_components.mcp_steward.kinds.networks.operations import OPERATIONS
from homeassistant.components.update import UpdateEntity, UpdateEntityFeature
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_component import DATA_INSTANCES
from tests.small_homes import settings

from .stand_ins import settle, sources
from .stand_ins.radios import KEY, add_radios

SIDES = [side for table in TABLES.values() for side in (table.network, table.device)]
ROWS = [row for side in SIDES for row in (*side.reads.values(), *side.operations.values())]
ROWS += [it.close for it in ROWS if it.close] + [TABLES["zha"].members[0]]
# These are named by zigpy and the Matter client, so Home Assistant's source does not have them.
FROM_LIBRARIES = {
    zigbee: {"network_info", "channel", "pan_id"},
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

    for names in (row.takes, [name for name, needed in row.takes.items() if needed]):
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
    assert [it["id"] for it in listed[:5]] == list(TABLES)
    seen = {}
    for item in listed:
        for path in (await client.call("ha_get", kind="radio", id=item["id"])).get("paths", ()):
            inside = "/1/6/0x4003" if path in ("attributes", "value") else ""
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


async def test_a_zigbee_attribute_is_read_back_and_judged_as_a_radios(shared_house, client, waits):
    # ZHA's service only logs a device's refusal. The stand-in's attribute stays at 1.
    shared_house.hass.services.async_register("zha", "set_zigbee_cluster_attribute", lambda _: None)
    change = {"operation": "set_parameter", "data": {"endpoint": 1, "cluster": 6, "parameter": 3}}
    for change["data"]["value"], status in ((2, "outcome_unknown"), (1, "applied")):
        assert (await waits(id="Bulb", **change))[1]["status"] == status
    for rule in ({"kinds": ["radio"]}, {"entities": ["lock.*"]}, {"services": ["zha.*"]}):
        await settings(shared_house, rules=[{"decision": "deny", **rule}])
        error = await client.fail("ha_operate", kind="radio", id="Zigbee Bolt", **change)
        assert error["code"] == "denied"
    await settings(shared_house, rules=[])


async def test_a_radio_that_does_not_answer_may_have_acted(goes, radios, monkeypatch):
    monkeypatch.setattr(operations, "ANSWER_SECONDS", 0)
    done = await goes(id="Plug", operation="interview")
    assert done["status"] == "outcome_unknown"
