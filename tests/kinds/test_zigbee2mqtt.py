"""Zigbee2MQTT as a radio, with Home Assistant's own MQTT integration and two stand-in bridges."""

from functools import partial
import json
from types import SimpleNamespace

import pytest

from homeassistant.helpers import entity_registry as er
from tests.harness import until
from tests.small_homes import settings

from .stand_ins import settle
from .stand_ins.broker import Broker, connect_mqtt
from .stand_ins.zigbee2mqtt import KEY, Bridge

LOCK, LAMP, RELAY, PLUG, NEW = (f"0x{it:016x}" for it in range(1, 6))


@pytest.fixture(scope="module")
async def home(shared_house):
    broker, hass = Broker(), shared_house.hass
    devices = {LOCK: ("hall", "lock"), LAMP: ("lamp", "light"), RELAY: ("relay", "switch")}
    main = Bridge(broker, "zb/home", 1, devices)
    shed = Bridge(broker, "shed", 2, {PLUG: ("plug", "switch")})
    async with broker.serving() as port:
        entry = await connect_mqtt(hass, port)
        await until(lambda: hass.states.get("switch.plug") and hass.states.get("light.lamp"))
        await until(
            lambda: hass.states.is_state("binary_sensor.shed_bridge_connection_state", "on")
        )
        client = await shared_house.client()
        yield SimpleNamespace(
            hass=hass,
            broker=broker,
            main=main,
            shed=shed,
            client=client,
            goes=partial(client.call, "ha_operate", kind="radio"),
            fails=partial(client.fail, "ha_operate", kind="radio"),
            waits=partial(settle, shared_house, client, kind="radio"),
        )
        await hass.config_entries.async_unload(entry.entry_id)


async def test_each_bridge_is_a_network_and_no_key_leaves(home):
    listed = (await home.client.call("ha_list", kind="radio"))["objects"]
    assert {it["id"] for it in listed[:2]} == {"zigbee2mqtt:zb/home", "zigbee2mqtt:shed"}
    assert [it["name"] for it in listed[2:]] == ["hall", "lamp", "plug", "relay"]
    read = partial(home.client.call, "ha_get", kind="radio", path="status")
    network = await read(id="zigbee2mqtt:zb/home")
    assert (network["status"]["channel"], network["status"]["base_topic"]) == (15, "zb/home")
    assert KEY not in str(network)
    assert (await read(id="switch.plug"))["status"]["ieee_address"] == PLUG


async def test_pairing_waits_and_closes_its_own_network_again(home):
    home.shed.joining = {NEW: ("new", "light")}
    home.broker.heard.clear()
    asked, done = await home.waits(id="zigbee2mqtt:shed", operation="pair", data={"seconds": 30})
    assert "lets a new device join" in asked["needs_approval"][0]
    assert done["joined"] == [er.async_get(home.hass).async_get("light.new").device_id]
    assert [(topic, json.loads(it)["time"]) for topic, it in home.broker.heard] == [
        ("shed/bridge/request/permit_join", it) for it in (30, 0)
    ]
    assert (await home.waits(id="new", operation="remove"))[1]["status"] == "applied"
    assert NEW not in home.shed.devices


async def test_a_refusal_and_an_offline_bridge_are_named(home):
    home.shed.error = "Interview of 'plug' failed"
    assert home.shed.error in str(await home.fails(id="plug", operation="interview"))
    home.shed.online("offline")
    await until(
        lambda: home.hass.states.is_state("binary_sensor.shed_bridge_connection_state", "off")
    )
    assert "not running (offline)" in str(await home.fails(id="plug", operation="interview"))
    assert (await home.goes(id="lamp", operation="interview"))["status"] == "applied"


async def test_a_rename_keeps_a_device_protected(home, shared_house):
    rename = {"operation": "rename", "data": {"name": " porch "}}
    for name in ("hall/set", "lamp *"):
        refused = await home.fails(id="lamp", operation="rename", data={"name": name})
        assert "'set'" in str(refused)
    assert (await home.waits(id="lock.hall", **rename))[1]["status"] == "applied"
    assert home.main.devices[LOCK][0] == "porch"
    await settings(shared_house, rules=[{"decision": "allow", "services": ["mqtt.publish"]}])
    data = {"topic": "zb/home/porch/set"}
    asked = await home.client.call("ha_call_service", service="mqtt.publish", data=data)
    assert "lock.hall" in asked["needs_approval"][0]

    rename["data"] = {"name": "other"}
    await settings(shared_house, marked_openings=["mqtt.publish zb/home/relay/set"])
    assert "a rename would end" in str(await home.fails(id="relay", **rename))
    await settings(shared_house, marked_openings=[f"mqtt.publish zb/home/{RELAY}/set"])
    assert (await home.goes(id="relay", **rename))["status"] == "pending_approval"
    assert (await home.goes(id="lamp", **rename))["status"] == "applied"


async def test_a_hidden_device_is_not_there(home, shared_house):
    client = await shared_house.client(visibility={"hide": {"entities": ["switch.relay"]}})
    assert "relay" not in str(await client.call("ha_list", kind="radio"))
    error = await client.fail("ha_get", kind="radio", id="relay", path="status")
    assert error["code"] == "not_found"
