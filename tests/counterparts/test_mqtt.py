"""Mosquitto, Home Assistant's MQTT integration and Zigbee2MQTT, in which only the radio is simulated."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial
import getpass
import json
import os
from pathlib import Path
import shutil
from uuid import uuid4

from paho.mqtt.client import CallbackAPIVersion, Client
import pytest

from homeassistant.helpers import entity_registry as er
from scripts.house.folder import free_port
from tests.guard.support import guarded
from tests.harness import until
from tests.kinds.stand_ins import settle
from tests.kinds.stand_ins.broker import connect_mqtt
from tests.small_homes import settings

from .programs import serving

pytestmark = pytest.mark.timeout(240)

BASE = "zb/home"
LOCK, LAMP, SPARE = "0x000d6f0000000001", "0x0017880000000002", "0x0017880000000003"
SET = f"{BASE}/north/entry/set"
CONNECTION = "binary_sensor.zigbee2mqtt_bridge_connection_state"
KEY, PASSWORD = list(range(101, 117)), "the-brokers-password"
# It has no word that gives it away, and the lock takes it.
OPEN = "TOGGLE"
PACKAGE = f"""
mqtt:
  - switch: {{name: Twin, command_topic: {SET}/state, payload_on: {OPEN}}}
  - notify: {{name: Sender, command_topic: {SET}}}
  - binary_sensor: {{name: Presence, state_topic: presence/state}}
script:
  fixed: {{sequence: [{{action: mqtt.publish, data: {{topic: {SET}, payload: {OPEN}}}}}]}}
  named:
    sequence:
      - {{action: mqtt.publish, data: {{topic: "{BASE}/{{{{ name }}}}/set/state", payload: {OPEN}}}}}
  lamp: {{sequence: [{{action: mqtt.publish, data: {{topic: {SET[:-3]}lamp/set, payload: "ON"}}}}]}}
automation:
  - alias: Opens
    triggers:
      - {{trigger: mqtt, topic: keypad/+/ok}}
      - {{trigger: state, entity_id: binary_sensor.presence, to: "on"}}
    actions: [{{action: lock.unlock, entity_id: lock.north_entry}}]
"""


class Outside:
    """Another client of the broker, and what the simulated radio has passed on to the devices."""

    def __init__(self, port, data):
        self.data, self.heard = data, []
        self.client = Client(CallbackAPIVersion.VERSION2)
        self.client.on_message = lambda _, __, it: self.heard.append((it.topic, it.payload))
        self.client.connect("127.0.0.1", port)
        self.client.subscribe("#")
        self.client.loop_start()

    async def ask(self, name, **request):
        """Make a request of the bridge, as its own frontend would."""
        mark = uuid4().hex
        request = json.dumps({**request, "transaction": mark})
        self.client.publish(f"{BASE}/bridge/request/{name}", request)
        await until(lambda: sum(mark.encode() in it for _, it in self.heard) > 1, 60)
        answer = self.last(f"{BASE}/bridge/response/{name}")
        assert answer["status"] == "ok", answer

    def last(self, topic):
        return json.loads(next(it for own, it in reversed(self.heard) if own == topic))

    def names(self):
        devices = self.last(f"{BASE}/bridge/devices")
        return {it["ieee_address"]: it["friendly_name"] for it in devices}

    def commands(self, ieee):
        lines = (self.data / "commands").read_text().splitlines()
        return [it.split()[1] for it in lines if it.startswith(ieee)]

    def forget(self):
        (self.data / "commands").write_text("")
        self.heard[:] = [it for it in self.heard if it[0].endswith(("/devices", "/info"))]


def bridge_settings(port):
    return {
        "version": 5,
        "homeassistant": {"enabled": True},
        "frontend": {"enabled": False},
        "mqtt": {
            "base_topic": BASE,
            "server": f"mqtt://127.0.0.1:{port}",
            "user": "bridge",
            "password": PASSWORD,
        },
        "serial": {"port": "/dev/null", "adapter": "ember"},
        "advanced": {"network_key": KEY, "channel": 15, "log_output": ["console"]},
        "ota": {"disable_automatic_update_check": True},
        "devices": {
            LOCK: {"friendly_name": "north/entry"},
            LAMP: {"friendly_name": "north/entry/lamp"},
            SPARE: {"friendly_name": "spare"},
        },
    }


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    folder, port, ready = tmp_path_factory.mktemp("mqtt"), free_port(), free_port()
    (data := folder / "zigbee2mqtt").mkdir()
    (data / "configuration.yaml").write_text(json.dumps(bridge_settings(port)))
    (data / "waiting").write_text(f"{LOCK}\n{LAMP}")
    (config := folder / "mosquitto.conf").write_text(
        f"listener {port} 127.0.0.1\nallow_anonymous true\nuser {getpass.getuser()}\n"
    )
    mosquitto = shutil.which("mosquitto", path="/usr/sbin:/usr/bin")
    async with AsyncExitStack() as stack:
        start = stack.enter_async_context
        await start(serving(mosquitto, "-c", config, port=port, log=folder / "mosquitto.log"))
        outside = Outside(port, data)
        stack.callback(outside.client.loop_stop)
        bridge = await start(
            serving(
                *("node", Path(__file__).with_name("zigbee2mqtt.cjs"), ready),
                port=ready,
                log=folder / "zigbee2mqtt.log",
                env={**os.environ, "ZIGBEE2MQTT_DATA": str(data)},
            )
        )
        it = await start(guarded(folder, PACKAGE))
        await connect_mqtt(it.hass, port)
        # An MQTT trigger listens only if the integration was there when it was attached.
        for name in ("turn_off", "turn_on"):
            await it.owner_calls(f"automation.{name}", entity_id="automation.opens")
        await outside.ask("permit_join", time=5)
        for entity_id in ("lock.north_entry", "light.north_entry_lamp"):
            await until(partial(it.hass.states.get, entity_id), 60)
        await outside.ask("permit_join", time=0)
        for number, name, members in ((7, "mixed", (LOCK, LAMP)), (8, "lamps", (LAMP,))):
            await outside.ask("group/add", friendly_name=name, id=number)
            for member in members:
                await outside.ask("group/members/add", group=name, device=member, endpoint=1)
        await until(lambda: it.hass.states.get("light.lamps"))
        await settings(it.house, rules=[{"decision": "allow", "services": ["mqtt.publish"]}])
        # Home Assistant subscribes to the bridge's lists a moment after it has found the devices.
        async with asyncio.timeout(30):
            while await it.reasons("ha_call_service", **publish(f"{BASE}/8/set")):  # noqa: ASYNC110
                await asyncio.sleep(0.2)
        it.outside, it.bridge = outside, bridge
        it.operate = partial(it.client.call, "ha_operate", kind="radio")
        it.approved = partial(settle, it.house, it.client, kind="radio")
        yield it


async def only_once_approved(home, tool, then=None, client=None, **arguments):
    """Nothing reaches the broker while a request waits, and the lock moves once it is approved."""
    outside = home.outside
    outside.forget()
    asked = await (client or home.client).call(tool, **arguments)
    asked = asked.get("result", asked)
    assert asked["status"] == "pending_approval", asked
    # The broker keeps a client's messages in order, so nothing is still on its way after this one.
    await home.owner_calls("mqtt.publish", topic="barrier", payload="1")
    await until(lambda: ("barrier", b"1") in outside.heard)
    sent = arguments.get("data", {}).get("topic")
    assert not [it for it, _ in outside.heard if "/set" in it or it == sent]
    assert not outside.commands(LOCK)
    await home.house.ws("mcp_steward/changes/decide", change_id=asked["change_id"], approve=True)
    if then:
        await then()
    await until(lambda: {"toggleDoor", "unlockDoor"} & {*outside.commands(LOCK)})
    return " ".join(asked["needs_approval"])


def publish(topic, payload=OPEN):
    return {"service": "mqtt.publish", "data": {"topic": topic, "payload": payload}}


RAW = {"network_address": 1, "ieee_address": LOCK, "dst_endpoint": 1, "cluster_key": 257}
RAW["zcl"] = {"frame_type": 1, "direction": 0, "command_key": 2, "payload": {"pincodevalue": ""}}
RAW = json.dumps({"action": "raw", "params": RAW})


@pytest.mark.parametrize(
    "call",
    [
        *(publish(it) for it in (SET, f"{SET}/state", f"{BASE}/north/entry/1/set")),
        *(publish(f"{BASE}/{it}/set") for it in (LOCK, f"{LOCK}/default")),
        publish("keypad/1/ok"),
        publish("presence/state", "ON"),
        {"service": "script.fixed"},
        {"service": "script.named", "data": {"name": LOCK}},
        {"service": "switch.turn_on", "target": "switch.twin"},
        {"service": "notify.send_message", "target": "notify.sender", "data": {"message": OPEN}},
        publish(SET) | {"at": "in 3s"},
    ],
    ids=str,
)
async def test_each_route_to_the_lock_waits(home, call):
    assert "lock.north_entry" in await only_once_approved(home, "ha_call_service", **call)


@pytest.mark.parametrize("group", ["mixed", "7"])
async def test_a_group_that_holds_the_lock(home, group):
    await only_once_approved(home, "ha_call_service", **publish(f"{BASE}/{group}/set"))


@pytest.mark.parametrize("detour", ["", f"x/{BASE}/"])
async def test_a_raw_command_through_the_bridge(home, detour):
    call = publish(f"{BASE}/{detour}bridge/request/action", RAW)
    assert "Zigbee2MQTT's bridge" in await only_once_approved(home, "ha_call_service", **call)


async def test_a_script_that_the_client_writes(home):
    step = {"action": "mqtt.publish", "data": publish(f"{BASE}/{{{{ '{LOCK}' }}}}/set")["data"]}
    config = {"alias": "Mine", "sequence": [step]}
    run = partial(home.owner_calls, "script.mine")
    await only_once_approved(home, "ha_set", run, kind="script", config=config)


async def test_code_mode(home):
    client = await home.house.client(code=True)
    code = f"ha_call_service(**{publish(SET)})"
    await only_once_approved(home, "ha_run_code", client=client, code=code)


async def test_an_entity_that_the_client_makes(home):
    button = {"p": "button", "~": f"{BASE}/{LOCK}", "cmd_t": "~/set", "pl_prs": OPEN}
    config = {
        "dev": {"ids": "mine", "name": "Mine"},
        "o": {"name": "mine"},
        "cmps": {"one": {**button, "uniq_id": "mine", "name": None}},
    }
    call = publish("homeassistant/device/mine/config", json.dumps(config))
    asked = await home.client.call("ha_call_service", **call)
    assert "a discovery message" in asked["needs_approval"][0]
    await home.house.ws("mcp_steward/changes/decide", change_id=asked["change_id"], approve=True)
    await until(lambda: home.hass.states.get("button.mine"))
    await only_once_approved(home, "ha_call_service", service="button.press", target="button.mine")

    text = PACKAGE.replace("mqtt:\n", f"mqtt:\n  - button: {{name: Other, command_topic: {SET}}}\n")
    assert await home.reasons("ha_set", kind="file", id="packages/extra.yaml", config=text)
    flow = {"integration": "Broker", "subentry": "device", "data": {"name": "Other"}}
    assert await home.reasons("ha_run_flow", **flow)


@pytest.mark.parametrize(
    "call",
    [
        *(publish(f"{BASE}/{it}/set", "ON") for it in ("north/entry/lamp", LAMP, "lamps", "8")),
        {"service": "script.lamp"},
        {"service": "light.turn_on", "target": "light.north_entry_lamp"},
        {"service": "light.turn_on", "target": "light.lamps"},
    ],
    ids=str,
)
async def test_the_light_needs_no_approval(home, call):
    home.outside.forget()
    assert (await home.client.call("ha_call_service", **call))["status"] != "pending_approval"
    await until(lambda: home.outside.commands(LAMP))
    assert not home.outside.commands(LOCK)


async def test_locking_goes_ahead_and_is_read_back(home):
    await home.owner_calls("lock.unlock", entity_id="lock.north_entry")
    await until(lambda: home.hass.states.is_state("lock.north_entry", "unlocked"))
    done = await home.client.call("ha_call_service", service="lock.lock", target="lock.north_entry")
    assert done["status"] == "applied"


async def test_the_status_has_no_secret(home):
    await until(lambda: home.hass.states.is_state(CONNECTION, "on"))
    listed = (await home.client.call("ha_list", kind="radio"))["objects"]
    assert [it["name"] for it in listed[1:]] == ["north/entry", "north/entry/lamp"]
    read = partial(home.client.call, "ha_get", kind="radio", path="status")
    network, lock = await read(id="zigbee2mqtt"), await read(id="lock.north_entry")
    assert network["status"].items() >= {"base_topic": BASE, "channel": 15}.items()
    assert (lock["status"]["ieee_address"], lock["status"]["interview_state"]) == (
        LOCK,
        "SUCCESSFUL",
    )
    assert not any(it in str(network) for it in (PASSWORD, str(KEY)[1:-1]))


async def test_pair_interview_and_remove(home):
    outside = home.outside
    _, done = await home.approved(id="zigbee2mqtt", operation="pair", data={"seconds": 1})
    assert done["status"] == "outcome_unknown"
    (outside.data / "waiting").write_text(SPARE)
    _, done = await home.approved(id="zigbee2mqtt", operation="pair")
    await until(lambda: home.hass.states.get("light.spare"))
    assert done["joined"] == [er.async_get(home.hass).async_get("light.spare").device_id]
    await until(lambda: not outside.last(f"{BASE}/bridge/info")["permit_join"])
    assert (await home.operate(id="spare", operation="interview"))["status"] == "applied"

    (outside.data / "asleep").write_text(SPARE)
    error = await home.client.fail("ha_operate", kind="radio", id="spare", operation="interview")
    assert "Interview of 'spare'" in error["error"]
    assert (await home.approved(id="spare", operation="remove"))[1]["status"] == "failed"
    _, done = await home.approved(id="spare", operation="remove", data={"force": True})
    assert done["status"] == "applied"
    assert SPARE not in outside.names()
    await until(lambda: not home.hass.states.get("light.spare"))


async def test_the_bridges_own_switch_waits_like_pairing(home):
    switch = {"service": "switch.turn_on", "target": "switch.zigbee2mqtt_bridge_permit_join"}
    assert "lets a new device join" in (await home.reasons("ha_call_service", **switch))[0]


async def test_a_renamed_lock_stays_protected(home):
    rename = partial(dict, operation="rename")
    done = await home.operate(**rename(id="light.north_entry_lamp", data={"name": "porch"}))
    assert (done["status"], home.outside.names()[LAMP]) == ("applied", "porch")
    taken = await home.client.fail(
        "ha_operate", kind="radio", **rename(id="porch", data={"name": LOCK})
    )
    assert "already in use" in taken["error"]
    _, done = await home.approved(**rename(id="lock.north_entry", data={"name": "south [1]"}))
    assert done["status"] == "applied"
    await only_once_approved(home, "ha_call_service", **publish(f"{BASE}/south [1]/set"))
    assert home.hass.states.get("lock.north_entry")


async def test_a_bridge_that_has_died(home):
    home.bridge.kill()
    await until(lambda: home.hass.states.is_state(CONNECTION, "off"))
    error = await home.client.fail("ha_operate", kind="radio", id="porch", operation="interview")
    assert "offline" in error["error"]
    assert await home.reasons("ha_call_service", **publish(f"{BASE}/mixed/set"))
