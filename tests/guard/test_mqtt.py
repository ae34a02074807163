"""Routes through an MQTT broker, with Home Assistant's own integration and a stand-in Zigbee2MQTT."""

import asyncio

import pytest

from homeassistant.components.manual_mqtt.alarm_control_panel import PLATFORM_SCHEMA
from homeassistant.helpers import device_registry as dr, entity_registry as er
from tests.harness import until
from tests.kinds.stand_ins.broker import Broker, connect_mqtt
from tests.kinds.stand_ins.zigbee2mqtt import Bridge
from tests.small_homes import settings

from .support import guarded

LOCK, LAMP, RELAY, PUMP = (f"0x{it:016x}" for it in (1, 2, 3, 4))
PACKAGE = """
mqtt:
  - cover: {name: Yard, device_class: gate, command_topic: rf/send, state_topic: yard/+/state,
            payload_open: "1001", payload_close: "1002", payload_stop: "1003"}
  - light: {name: Radio lamp, command_topic: rf/send, payload_on: "2001", payload_off: "2002"}
  - button: {name: Radio twin, command_topic: rf/send, payload_press: "1001"}
  - valve: {name: Main, command_topic: "pipe [1]/cmd"}
  - lock: {name: All, command_topic: zb/home/all/set}
  - siren: {name: Horn, command_topic: horn/cmd}
  - alarm_control_panel: {name: Shed, command_topic: shed/cmd, state_topic: shed/state}
  - switch: {name: Twin, command_topic: zb/home/hall/set/state}
  - switch: {name: Virtual, command_topic: virtual/cmd}
  - switch: {name: Opener, command_topic: opener/cmd}
  - notify: {name: Sender, command_topic: zb/home/hall/set}
  - notify: {name: Display, command_topic: display/text}
  - binary_sensor: {name: Presence, state_topic: presence/state}
template:
  - cover:
      - {name: Carport, device_class: garage, state: closed,
         open_cover: [{action: switch.turn_on, entity_id: switch.opener}],
         close_cover: [{action: switch.turn_on, entity_id: switch.opener}]}
script:
  send: {sequence: [{action: mqtt.publish, data: {topic: "{{ topic }}", payload: "x"}}]}
  any_state:
    sequence: [{action: mqtt.publish, data: {topic: "zb/home/{{ states('sensor.x') }}/set/state"}}]
  any_display: {sequence: [{action: mqtt.publish, data: {topic: "{{ states('sensor.x') }}/notify"}}]}
  spaced: {sequence: [{action: mqtt.publish, data: {topic: " {{ 'horn' }}/cmd "}}]}
  lamp: {sequence: [{action: mqtt.publish, data: {topic: zb/home/hall/lamp/set, payload: "ON"}}]}
  map: {sequence: [{action: mqtt.publish, data: {topic: zb/home/bridge/request/networkmap}}]}
automation:
  - id: heard
    trigger_variables: {base: keypad}
    triggers:
      - {trigger: mqtt, topic: "{{ base }}/+/code"}
      - {trigger: mqtt, topic: virtual/cmd}
      - {trigger: event, event_type: tag_scanned}
      - {trigger: state, entity_id: binary_sensor.presence, to: "on"}
      - {trigger: state, entity_id: switch.pump, to: "on"}
    actions: [UNLOCK]
  - id: dusk
    triggers: [{trigger: event, event_type: dusk}]
    conditions: [{condition: state, entity_id: input_boolean.lamps_at_dusk, state: "on"}]
    actions: [{action: mqtt.publish, data: {topic: zb/home/lamps/set, payload: "OFF"}}]
input_boolean: {lamps_at_dusk: {name: Lamps at dusk}}
"""
ALLOWED = [{"decision": "allow", "services": ["mqtt.publish", "notify.*"]}]


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    broker = Broker()
    devices = {LOCK: ("hall", "lock"), LAMP: ("hall/lamp", "light")}
    devices |= {RELAY: ("relay", "switch"), PUMP: ("pump", "switch")}
    bridge = Bridge(broker, "zb/home", 1, devices, {"all": [LOCK, LAMP], "lamps": [LAMP]})
    async with broker.serving() as port, guarded(tmp_path_factory.mktemp("mqtt"), PACKAGE) as it:
        it.broker, it.bridge, it.entry = broker, bridge, await connect_mqtt(it.hass, port)
        manual = {"name": "Manual", "state_topic": "manual/state", "command_topic": "manual/cmd"}
        manual = PLATFORM_SCHEMA({"platform": "manual_mqtt", **manual})
        await it.hass.data["alarm_control_panel"].async_setup_platform("manual_mqtt", manual)
        await until(lambda: it.hass.states.get("switch.pump"))
        await settings(it.house, rules=ALLOWED)
        await until_topic(it, "zb/home/lamps/set", waits=False)
        yield it


async def why(home, service, target=None, **data):
    arguments = {"service": service, "target": target, "data": data or None}
    return " ".join(await home.reasons("ha_call_service", **arguments))


async def until_topic(home, topic, *, waits):
    async with asyncio.timeout(20):
        while bool(await why(home, "mqtt.publish", topic=topic)) != waits:  # noqa: ASYNC110
            await asyncio.sleep(0.05)


@pytest.mark.parametrize(
    ("topic", "reason"),
    [
        *(
            (f"zb/home/{it}", "the command topic of lock.hall")
            for it in ("hall/set", "hall/set/state", "hall/1/set", "hall/default/set/state")
        ),
        *(
            (f"zb/home/{it}", "the command topic of lock.hall")
            for it in (f"{LOCK}/set", f"{LOCK}/1/set/state", "1/set")
        ),
        ("zb/home/hall", "could fake the state of lock.hall"),
        ("yard/left/state", "could fake the state of cover.yard"),
        ("zb/home/bridge/request/action", "Zigbee2MQTT's bridge"),
        ("zb/home/x/zb/home/bridge/request/action", "Zigbee2MQTT's bridge"),
        ("homeassistant/switch/mine/config", "a discovery message"),
        ("homeassistant/device/a/b/config", "a discovery message"),
        ("rf/send", "cover.yard"),
        ("pipe [1]/cmd", "valve.main"),
        ("horn/cmd", "siren.horn"),
        ("shed/cmd", "alarm_control_panel.shed"),
        ("manual/cmd", "alarm_control_panel.manual"),
        ("opener/cmd", "the command topic of switch.opener"),
        ("keypad/1/code", "lock.front_door"),
        ("presence/state", "binary_sensor.presence > "),
        (f"zb/home/{PUMP}/set", "switch.pump > "),
        *(
            (f"zb/home/{it}", "")
            for it in ("hall/lamp/set", "hall/lamp/1/set", f"{LAMP}/set", "lamps/set", "hall/get")
        ),
        ("other/hall/set", ""),
        ("keypad/1/battery", ""),
    ],
)
async def test_publishing_although_the_service_is_allowed(home, topic, reason):
    for found in (
        await why(home, "mqtt.publish", topic=topic, payload="x"),
        await why(home, "script.send", topic=topic),
    ):
        assert reason in found if reason else not found


@pytest.mark.parametrize(
    ("service", "target", "reason"),
    [
        ("script.any_state", None, "the command topic of lock."),
        ("script.spaced", None, "siren.horn"),
        ("script.any_display", None, ""),
        ("script.lamp", None, ""),
        ("script.map", None, ""),
        ("switch.turn_on", "switch.twin", "sends on a protected topic"),
        ("button.press", "button.radio_twin", "cover.yard"),
        ("switch.turn_on", "switch.virtual", "lock.front_door"),
        ("switch.turn_on", "switch.zb_home_bridge_permit_join", "lets a new device join"),
        ("switch.turn_off", "switch.zb_home_bridge_permit_join", ""),
        ("light.turn_on", "light.radio_lamp", ""),
        ("light.turn_on", "light.hall_lamp", ""),
        ("lock.lock", "lock.hall", ""),
    ],
)
async def test_scripts_and_entities_that_publish(home, service, target, reason):
    found = await why(home, service, target)
    assert reason in found if reason else not found


async def test_a_notifier_on_the_locks_topic(home):
    assert "lock.hall" in await why(home, "notify.send_message", "notify.sender", message="x")
    assert not await why(home, "notify.send_message", "notify.display", message="x")


async def test_a_topic_that_changes_without_any_event(home):
    def announce(topic):
        config = {"~": topic, "cmd_t": "~/cmd", "name": "Cellar", "uniq_id": "cellar"}
        home.broker.publish("homeassistant/lock/cellar/config", config)

    for topic in ("cellar/old", "cellar/new"):
        announce(topic)
        await until_topic(home, f"{topic}/cmd", waits=True)
    assert not await why(home, "mqtt.publish", topic="cellar/old/cmd")


async def test_a_device_trigger_hears_only_its_own_topic(home):
    trigger = {"type": "action", "subtype": "single"}
    config = {"atype": "trigger", "topic": "knob/action", "device": {"ids": "knob", "name": "Knob"}}
    home.broker.publish("homeassistant/device_automation/knob/config", config | trigger)
    devices = dr.async_get(home.hass).devices
    await until(lambda: any(it.name == "Knob" for it in devices))
    trigger |= {"trigger": "device", "domain": "mqtt"}
    trigger["device_id"] = next(it.id for it in devices if it.name == "Knob")
    unlock = {"action": "lock.unlock", "entity_id": "lock.front_door"}
    config = {"alias": "Knob", "triggers": [trigger], "actions": [unlock]}
    made = await home.client.call("ha_set", kind="automation", config=config)
    await home.house.ws("mcp_steward/changes/decide", change_id=made["change_id"], approve=True)
    assert "lock.front_door" in await why(home, "mqtt.publish", topic="knob/action")
    assert not await why(home, "script.lamp")
    assert not await why(home, "light.turn_on", "light.hall_lamp")


async def test_a_lock_that_is_not_discovered_yet_could_have_any_topic(home):
    registry = er.async_get(home.hass)
    late = registry.async_get_or_create("lock", "mqtt", "late").entity_id
    assert f"could be the topic of {late}" in await why(home, "mqtt.publish", topic="late/cmd")
    assert not await why(home, "script.lamp")
    registry.async_remove(late)
    assert not await why(home, "mqtt.publish", topic="late/cmd")


async def test_a_message_can_pass_for_a_scanned_tag(home):
    assert not await why(home, "mqtt.publish", topic="reader/scan")
    home.broker.publish("homeassistant/tag/reader/config", {"topic": "reader/scan"})
    await until_topic(home, "reader/scan", waits=True)
    home.broker.publish("homeassistant/tag/reader/config", "")
    await until_topic(home, "reader/scan", waits=False)


async def test_a_marked_topic_protects_its_device_under_every_name(home):
    await settings(home.house, marked_openings=["mqtt.publish zb/home/relay/set"])
    assert "marked" in await why(home, "mqtt.publish", topic=f"zb/home/{RELAY}/set/state")
    assert "marked" in await why(home, "switch.turn_on", "switch.relay")
    await settings(home.house, marked_openings=[])
    assert not await why(home, "switch.turn_on", "switch.relay")


async def test_unknown_names_wait_while_the_groups_are_not_known(home):
    home.broker.publish("zb/home/bridge/groups", "")
    await until_topic(home, "zb/home/lamps/set", waits=True)
    assert "has not listed its groups" in await why(home, "mqtt.publish", topic="zb/home/1/set")
    assert not await why(home, "script.lamp")
    home.bridge.list_all()
    await until_topic(home, "zb/home/lamps/set", waits=False)


async def test_a_condition_waits_once_a_lock_joins_the_group_that_it_lets_be_switched(home):
    switch_on = "input_boolean.turn_on", {"entity_id": "input_boolean.lamps_at_dusk"}
    for members in ([LAMP], [LAMP, LOCK], [LAMP]):
        home.bridge.groups["lamps"] = members
        home.bridge.list_all()
        await until_topic(home, "zb/home/lamps/set", waits=LOCK in members)
        assert ("lock.hall" in await why(home, *switch_on)) == (LOCK in members)


async def test_a_disabled_lock_keeps_its_topics(home):
    er.async_get(home.hass).async_update_entity(
        "lock.hall", disabled_by=er.RegistryEntryDisabler.USER
    )
    await until(lambda: not home.hass.states.get("lock.hall"))
    for name in ("hall", LOCK):
        assert "lock.hall" in await why(home, "mqtt.publish", topic=f"zb/home/{name}/set")


async def test_a_bridge_that_has_not_announced_itself_is_found_by_its_devices(home):
    sensor = "binary_sensor.zb_home_bridge_connection_state"
    home.broker.publish(f"homeassistant/binary_sensor/{home.bridge.id}/connection_state/config", "")
    await until(lambda: not home.hass.states.get(sensor))
    assert "lock.hall" in await why(home, "mqtt.publish", topic="zb/home/1/set")
