"""Home Assistant's Z-Wave integration and the real Z-Wave JS server, on mock hardware."""

import asyncio
from functools import partial
from hashlib import sha1
import json
from pathlib import Path

import pytest

from custom_components.mcp_steward.compat import config_entries
from custom_components.mcp_steward.const import MASK
from custom_components.mcp_steward.kinds.networks import operations
from homeassistant.helpers import device_registry as dr, entity_registry as er
from scripts.house.folder import free_port
from tests.harness import boot, until

from .programs import serving
from .radios import LOOPBACK, approve, device_of, shown_of_changes

KEYS = {
    "S0_Legacy": "a1" * 16,
    "S2_Unauthenticated": "b2" * 16,
    "S2_Authenticated": "c3" * 16,
    "S2_AccessControl": "d4" * 16,
}
# These are the ones in zwave_network.js.
USER_CODE, ADMIN_CODE, CODE_IN_PARAMETER = "736251", "908172", "471147"
LOCK, DIMMER, OLD_PLUG, SPARE_PLUG, HEATER = range(2, 7)
SLEEPER = 10
UNSECURED, SECURED = 0, 255
BOLT = {"entity_id": "lock.deadbolt"}
UNLOCK = {"command_class": 98, "property": "targetMode", "value": UNSECURED}


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    folder, port, hands_port = tmp_path_factory.mktemp("zwave"), free_port(), free_port()
    script = Path(__file__).with_name("zwave_network.js")
    command = ("node", script, port, hands_port, folder / "cache", json.dumps(KEYS))
    async with (
        serving(*command, port=hands_port, log=folder / "server.log"),
        boot(folder, components=["diagnostics"], files=LOOPBACK) as house,
    ):
        flows = house.hass.config_entries.flow
        form = await flows.async_init("zwave_js", context={"source": "user"})
        await flows.async_configure(form["flow_id"], {"url": f"ws://127.0.0.1:{port}"})
        for entity_id in ("lock.deadbolt", "light.dimmer", "switch.heater"):
            await until(partial(house.hass.states.get, entity_id))
        await house.hass.async_block_till_done()
        house.hands_url = f"http://127.0.0.1:{hands_port}"
        yield house


@pytest.fixture(scope="module")
def hands(home):
    """Look at a mock device, or do something to it."""

    async def use(*request):
        async with home.http.post(home.hands_url, json=request) as response:
            return json.loads(await response.text())

    return use


async def eventually(look, wanted):
    async with asyncio.timeout(20):
        while not wanted(await look()):  # noqa: ASYNC110
            await asyncio.sleep(0.1)


async def begin(home, client, read, operation, state):
    """Start a pairing or an exclusion, and return the task that gives its outcome."""
    asked = await client.call("ha_operate", kind="radio", id="zwave_js", operation=operation)
    outcome = asyncio.create_task(approve(home, client, asked))
    await eventually(partial(read, "zwave_js", "status"), lambda it: it["inclusion_state"] in state)
    return outcome


async def test_the_network_and_its_devices_are_read(client, read):
    listed = (await client.call("ha_list", kind="radio"))["objects"]
    assert {"Z-Wave JS", "Deadbolt", "Dimmer", "Heater"} <= {it["name"] for it in listed}
    for item in listed:
        for path in (await client.call("ha_get", kind="radio", id=item["id"]))["paths"]:
            await read(item["id"], path)
    network = await read("zwave_js", "status")
    assert (network["state"], network["inclusion_state"]) == ("connected", "idle")
    assert await read("light.dimmer", "status") == {
        "node_id": DIMMER,
        "ready": True,
        "status": "alive",
        "is_routing": True,
        "is_secure": False,
        "highest_security_class": "none",
    }
    parameters = await read("Deadbolt", "parameters")
    assert {it["label"]: it["value"] for it in parameters} == {"Volume": 1, "Master Code": MASK}
    assert (await read("Node 1", "firmware"))["update.node_1_firmware"][
        "installed_version"
    ] == "1.0"
    error = await client.fail("ha_operate", kind="radio", id="Node 1", operation="update_firmware")
    assert error["code"] == "conflict"


@pytest.mark.parametrize(("name", "node"), [("Dimmer", DIMMER), ("Heater", HEATER)])
async def test_a_parameter_reaches_the_device(goes, hands, name, node):
    done = await goes(id=name, operation="set_parameter", data={"parameter": 3, "value": 5})
    assert done["status"] == "applied"
    assert (await hands("state", node))["Configuration_value_3"] == 5


async def test_a_parameter_that_the_device_refuses_is_not_applied(client, goes, read, monkeypatch):
    monkeypatch.setattr(operations, "SETTLE_SECONDS", 1.5)
    change = {"operation": "set_parameter", "data": {"parameter": 4, "value": 5}}
    assert (await goes(id="Dimmer", **change))["status"] == "outcome_unknown"
    assert (await read("Dimmer", "parameters"))[1]["value"] == 1
    fail = partial(client.fail, "ha_operate", kind="radio")
    assert (await fail(id="Heater", **change))["code"] == "failed"
    change["data"] = {"parameter": 3, "value": 500}
    assert "from 0 to 99" in (await fail(id="Dimmer", **change))["error"]
    change["data"] = {"parameter": 77, "value": 1}
    assert (await fail(id="Dimmer", **change))["code"] == "not_found"


async def test_a_sleeping_device_gets_its_parameter_later(goes, read, hands, monkeypatch):
    monkeypatch.setattr(operations, "SETTLE_SECONDS", 0.5)
    await hands("sleep", SLEEPER)
    await eventually(partial(read, "Sleeper", "status"), lambda it: it["status"] == "asleep")
    done = await goes(id="Sleeper", operation="set_parameter", data={"parameter": 3, "value": 7})
    assert (done["status"], "wakes" in done["next"]) == ("outcome_unknown", True)
    assert await hands("state", SLEEPER) == {}
    await hands("wake", SLEEPER)
    await eventually(
        partial(hands, "state", SLEEPER), lambda it: it == {"Configuration_value_3": 7}
    )


async def test_a_locks_parameter_waits(waits, hands):
    change = {"operation": "set_parameter", "data": {"parameter": 1, "value": 2}}
    assert (await waits(id="Deadbolt", **change))[1]["status"] == "applied"
    assert (await hands("state", LOCK))["Configuration_value_1"] == 2


async def test_the_light_and_locking_do_not_wait(client, hands):
    call = partial(client.call, "ha_call_service")
    light = {"target": {"entity_id": "light.dimmer"}, "data": {"brightness": 255}}
    assert (await call(service="light.turn_on", **light))["status"] == "applied"
    assert (await hands("state", DIMMER))["MultilevelSwitch_currentValue"] == 99
    assert (await call(service="lock.lock", target=BOLT))["status"] != "pending_approval"


@pytest.mark.parametrize(
    ("service", "target", "data"),
    [
        ("lock.unlock", BOLT, {}),
        ("zwave_js.set_value", BOLT, UNLOCK),
        (
            "zwave_js.set_value",
            {"entity_id": "binary_sensor.deadbolt_current_status_of_the_door"},
            UNLOCK,
        ),
        (
            "zwave_js.invoke_cc_api",
            BOLT,
            {"command_class": 98, "method_name": "set", "parameters": [0]},
        ),
        ("zwave_js.multicast_set_value", {"entity_id": ["lock.deadbolt", "light.dimmer"]}, UNLOCK),
        ("zwave_js.multicast_set_value", {}, {"broadcast": True, **UNLOCK}),
        (
            "select.select_option",
            {"entity_id": "select.deadbolt_current_lock_mode"},
            {"option": "Unsecured"},
        ),
        ("select.select_first", {"entity_id": "select.deadbolt_current_lock_mode"}, {}),
    ],
)
async def test_each_way_to_unlock_waits(home, client, hands, service, target, data):  # noqa: PLR0917
    asked = await client.call("ha_call_service", service=service, target=target, data=data)
    assert asked["status"] == "pending_approval"
    assert (await hands("state", LOCK))["DoorLock_currentMode"] == SECURED
    if "multicast" in service:
        # It would go to devices that have no such value.
        await home.ws("mcp_steward/changes/decide", change_id=asked["change_id"], approve=False)
        return
    await approve(home, client, asked)
    assert (await hands("state", LOCK))["DoorLock_currentMode"] == UNSECURED
    await home.hass.services.async_call("lock", "lock", BOLT, blocking=True)
    await home.hass.services.async_call("zwave_js", "refresh_value", BOLT, blocking=True)
    await until(lambda: home.hass.states.is_state("lock.deadbolt", "locked"))


@pytest.mark.parametrize("action", ["unlock", "set_value", "set_lock_usercode"])
async def test_a_device_action_on_the_lock_waits(home, client, action):
    entity = {"entity_id": er.async_get(home.hass).async_get("lock.deadbolt").id}
    step = {
        "unlock": {"domain": "lock", **entity},
        "set_value": {"domain": "zwave_js", **UNLOCK},
        "set_lock_usercode": {"domain": "zwave_js", **entity, "code_slot": 2, "usercode": "2468"},
    }[action] | {"type": action, "device_id": device_of(home, "lock.deadbolt")}
    asked = await client.call("ha_set", kind="script", config={"alias": action, "sequence": [step]})
    assert asked["status"] == "pending_approval"
    assert "lock.deadbolt" in str(asked["needs_approval"])
    await home.ws("mcp_steward/changes/decide", change_id=asked["change_id"], approve=False)


@pytest.mark.parametrize(
    ("service", "data", "code"),
    [
        ("set_lock_usercode", {"code_slot": 2, "usercode": "555121"}, "555121"),
        (
            "set_credential",
            {
                "user_id": 2,
                "credential_type": "pin_code",
                "credential_slot": 2,
                "credential_data": "555122",
            },
            "555122",
        ),
        (
            "invoke_cc_api",
            {"command_class": 99, "method_name": "set", "parameters": [2, 1, "555123"]},
            "555123",
        ),
        (
            "set_value",
            {"command_class": 99, "property": "userCode", "property_key": 2, "value": "555124"},
            "555124",
        ),
        ("clear_lock_usercode", {"code_slot": 2}, None),
    ],
)
async def test_a_user_code_waits_and_is_not_shown_again(home, client, hands, service, data, code):  # noqa: PLR0917
    before = await hands("state", LOCK)
    asked = await client.call(
        "ha_call_service", service=f"zwave_js.{service}", target=BOLT, data=data
    )
    assert await hands("state", LOCK) == before
    done = await approve(home, client, asked)
    assert (await hands("state", LOCK)).get("UserCode_userCode_2") == code, done
    assert "55512" not in str(asked) + await shown_of_changes(home, client)


async def test_no_stored_code_or_key_is_shown(home, client):
    asked = await client.call("ha_call_service", service="zwave_js.get_lock_usercode", target=BOLT)
    shown = str(await approve(home, client, asked))
    assert "in_use" in shown
    entry = home.hass.config_entries.async_entries("zwave_js")[0]
    own = await config_entries.async_diagnostics(home.hass, entry)
    nodes = f"/diagnostics/messages/{len(own['messages']) - 1}/result/state/nodes/1/values"
    values = own["messages"][-1]["result"]["state"]["nodes"][1]["values"]
    assert CODE_IN_PARAMETER in str(values)
    for number, value in enumerate(values):
        if value["commandClass"] in (99, 112):
            shown += str(
                await client.call(
                    "ha_get", kind="integration", id="zwave_js", path=f"{nodes}/{number}"
                )
            )
    assert "Master Code" in shown
    shown += await shown_of_changes(home, client)
    assert not [
        it for it in (USER_CODE, ADMIN_CODE, CODE_IN_PARAMETER, *KEYS.values()) if it in shown
    ]


async def test_a_code_typed_on_a_keypad_is_not_shown(home, client, hands):
    listeners = home.hass.bus.async_listeners().get("zwave_js_notification", 0)
    watch = asyncio.create_task(
        client.call("ha_watch", event_type="zwave_js_notification", count=1)
    )
    await until(lambda: home.hass.bus.async_listeners().get("zwave_js_notification", 0) > listeners)
    await hands("type", LOCK, USER_CODE)
    seen = str(await watch)
    assert "Entry Control" in seen
    assert USER_CODE not in seen


async def test_routes_are_rebuilt(goes, waits, read, hands):
    assert (await goes(id="Dimmer", operation="rebuild_routes"))["status"] == "applied"
    assert await hands("routed") == [DIMMER]
    _, done = await waits(id="zwave_js", operation="rebuild_routes")
    assert done["status"] == "outcome_unknown"

    async def status():
        await hands("wake", SLEEPER)
        return await read("zwave_js", "status")

    await eventually(status, lambda it: not it["is_rebuilding_routes"])
    assert {*await hands("routed")} == {LOCK, DIMMER, OLD_PLUG, SPARE_PLUG, HEATER, SLEEPER}


async def test_an_interview_asks_the_device_again(goes, read, hands):
    await hands("change", DIMMER, "Configuration_value_3", 42)
    assert (await goes(id="Dimmer", operation="interview"))["status"] == "outcome_unknown"
    await eventually(
        partial(read, "Dimmer", "parameters"), lambda it: it and it[0].get("value") == 42
    )
    await eventually(partial(read, "Dimmer", "status"), lambda it: it["ready"])


async def test_pairing_that_finds_nobody_closes_the_network(waits, read):
    _, done = await waits(id="zwave_js", operation="pair", data={"seconds": 1})
    assert done["status"] == "outcome_unknown"
    assert (await read("zwave_js", "status"))["inclusion_state"] == "idle"


async def test_a_device_joins(home, waits, hands):
    await hands("offer", 7, "New plug", False)
    _, done = await waits(id="zwave_js", operation="pair")
    await until(partial(home.hass.states.get, "switch.new_plug"))
    assert (done["status"], done["joined"]) == ("applied", [device_of(home, "switch.new_plug")])


async def test_a_device_joins_with_s2(home, client, waits, read, hands):
    dsk = await hands("offer", 8, "Safe plug", True)
    pairing = await begin(home, client, read, "pair", ("including", "busy"))
    await eventually(partial(hands, "asks"), lambda it: it == "grant security classes")
    await waits(id="zwave_js", operation="grant_security", data={"classes": [1]})
    await eventually(partial(hands, "asks"), lambda it: it == "validate dsk and enter pin")
    await waits(id="zwave_js", operation="confirm_dsk", data={"pin": dsk[:5]})
    (joined,) = (await pairing)["joined"]
    assert await hands("security", 8) == "S2_Authenticated"
    await eventually(partial(read, joined, "status"), lambda it: it["ready"])
    assert (await read(joined, "status"))["highest_security_class"] == "S2 Authenticated"


async def test_a_device_joins_with_its_qr_code(home, client, waits, hands):
    dsk = (await hands("offer", 9, "Scanned plug", True)).replace("-", "")
    # It asks for S2 Authenticated. Its product type and its product id follow its DSK.
    content = f"002{dsk}00100409701792022065535000010000100256"
    checksum = int.from_bytes(sha1(content.encode(), usedforsecurity=False).digest()[:2])
    _, done = await waits(
        id="zwave_js", operation="pair", data={"code": f"9001{checksum:05}{content}"}
    )
    assert done["status"] == "applied", done
    assert await hands("security", 9) == "S2_Authenticated"
    assert dsk not in await shown_of_changes(home, client)


async def test_a_device_leaves(home, client, read, hands):
    device_id = device_of(home, "switch.spare_plug")
    exclusion = await begin(home, client, read, "exclude", ("excluding",))
    await hands("leave", SPARE_PLUG)
    assert (await exclusion)["left"] == [device_id]
    assert dr.async_get(home.hass).async_get(device_id) is None


async def test_only_a_dead_device_is_removed(home, waits, hands):
    device_id = device_of(home, "switch.old_plug")
    _, refused = await waits(id="Old plug", operation="remove")
    assert (refused["status"], "responded to a ping" in refused["error"]) == ("failed", True)
    await hands("unplug", OLD_PLUG)
    _, done = await waits(id="Old plug", operation="remove")
    assert (done["status"], done["left"]) == ("applied", [device_id])
    assert OLD_PLUG not in await hands("members")
