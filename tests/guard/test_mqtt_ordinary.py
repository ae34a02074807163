"""An ordinary home with MQTT: what must not wait, and what must while entities come and go."""

from pathlib import Path

import pytest

from custom_components.mcp_steward.compat import mqtt
from homeassistant.helpers import entity_registry as er
from tests.harness import until
from tests.kinds.stand_ins.broker import Broker, connect_mqtt
from tests.kinds.stand_ins.zigbee2mqtt import Bridge
from tests.small_homes import settings

from .support import guarded
from .test_mqtt import ALLOWED, until_topic, why

LOCK, LAMP, DESK, PUMP, SPOT = (f"0x{it:016x}" for it in range(1, 6))
PACKAGE = """
mqtt:
  - lock: {name: Cellar, command_topic: cellar/cmd}
  - lock: {name: Attic, unique_id: attic, enabled_by_default: false, command_topic: attic/cmd}
  - switch: {name: Opener, command_topic: opener/cmd}
  - switch: {name: Pump twin, command_topic: zb/pump/set}
  - switch: {name: Blind, command_topic: blind/cmd}
  - light: {name: Lamps, command_topic: zb/lamps/set}
  - light: {name: Study, command_topic: zb/study/set}
  - light: {name: Landing, command_topic: zb/landing/set, state_topic: zb/landing}
  - notify: {name: Display, command_topic: display/text}
  - notify: {name: Runner, command_topic: runner/line}
template:
  - cover:
      - {name: Carport, device_class: garage, state: closed,
         open_cover: [{action: switch.turn_on, entity_id: switch.opener}],
         close_cover: [{action: switch.turn_on, entity_id: switch.opener}]}
script:
  beep: {sequence: [{action: mqtt.publish, data: {topic: keypad/say, payload: beep}}]}
  accept: {sequence: [{action: mqtt.publish, data: {topic: keypad/say, payload: "1"}}]}
automation:
  - id: keypad
    triggers:
      - {trigger: mqtt, topic: keypad/say, payload: "1"}
      - {trigger: state, entity_id: [switch.pump, light.desk, light.landing], from: "off", to: "on"}
      - {trigger: state, entity_id: switch.blind, from: "off", to: "on"}
    actions: [UNLOCK]
  - id: remotes
    triggers: [{trigger: mqtt, topic: zb/+}]
    conditions: "{{ trigger.topic == 'zb/remote' }}"
    actions: [UNLOCK]
  - id: runner
    triggers: [{trigger: mqtt, topic: runner/line}]
    actions: [{action: conversation.process, data: {text: "{{ trigger.payload }}"}}]
"""


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    broker = Broker()
    devices = {LOCK: ("hall", "lock"), LAMP: ("lamp", "light"), DESK: ("desk", "light")}
    devices |= {PUMP: ("pump", "switch"), SPOT: ("spot", "light")}
    Bridge(broker, "zb", 1, devices, {"lamps": [LAMP], "study": [DESK], "landing": [SPOT]})
    async with broker.serving() as port, guarded(tmp_path_factory.mktemp("mqtt"), PACKAGE) as it:
        it.broker, it.entry = broker, await connect_mqtt(it.hass, port)
        await until(lambda: it.hass.states.get("switch.pump"))
        await settings(it.house, rules=ALLOWED)
        await until_topic(it, "zb/unknown/set", waits=False)
        yield it


@pytest.fixture(autouse=True)
def discovery_is_over(monkeypatch):
    """Just after a discovery message all configs are read for each call, which would hide a stale one."""
    monkeypatch.setattr(mqtt, "_QUIET_SECONDS", 0)


@pytest.mark.parametrize(
    ("service", "target", "reason"),
    [
        ("light.turn_on", "light.lamp", ""),
        ("light.turn_on", "light.lamps", ""),
        ("light.turn_on", "light.study", "light.desk > "),
        ("light.turn_on", "light.spot", "light.landing > "),
        ("light.turn_off", "light.desk", ""),
        ("switch.turn_on", "switch.pump_twin", "switch.pump > "),
        ("script.beep", None, ""),
        ("script.accept", None, "lock.front_door"),
        ("mqtt.reload", None, ""),
    ],
)
async def test_only_a_real_route_waits(home, service, target, reason):
    found = await why(home, service, target)
    assert reason in found if reason else not found


async def test_a_trigger_knows_the_topic_of_its_message(home):
    assert "lock.front_door" in await why(home, "mqtt.publish", topic="zb/remote")
    assert not await why(home, "mqtt.publish", topic="zb/other")


async def test_an_entity_without_a_state_topic_does_not_follow_a_message(home):
    assert not await why(home, "mqtt.publish", topic="blind/cmd", payload="ON")


async def test_a_notifier_passes_the_clients_text_on(home):
    found = await why(home, "notify.send_message", "notify.runner", message="x")
    assert "conversation.process" in found


async def test_a_lock_that_is_disabled_from_the_start_has_its_topic(home):
    config = {"~": "barn", "cmd_t": "~/cmd", "name": "Barn", "uniq_id": "barn", "en": False}
    home.broker.publish("homeassistant/lock/barn/config", config)
    await until(lambda: er.async_get(home.hass).async_get("lock.barn"))
    for name in ("attic", "barn"):
        assert f"topic of lock.{name}" in await why(home, "mqtt.publish", topic=f"{name}/cmd")
    # Otherwise a home with a disabled entity would have all its configs read for each call.
    await until(lambda: mqtt.discovery_version(home.hass) == mqtt.discovery_version(home.hass))


async def test_a_stale_lock_does_not_hold_up_what_is_known_to_be_another(home):
    registry = er.async_get(home.hass)
    stale = registry.async_get_or_create("lock", "mqtt", "stale").entity_id
    try:
        assert stale in await why(home, "mqtt.publish", topic="any/cmd")
        assert not await why(home, "mqtt.publish", topic="zb/lamp/set")
        assert not await why(home, "notify.send_message", "notify.display", message="x")
    finally:
        registry.async_remove(stale)


async def test_a_stale_setting_of_a_known_lock_holds_nothing_up(home):
    config = {"cmd_t": "shop/cmd", "name": None, "uniq_id": "shop"}
    config["dev"] = {"ids": "shop", "name": "Shop"}
    home.broker.publish("homeassistant/lock/shop/config", config)
    await until(lambda: home.hass.states.get("lock.shop"))
    registry = er.async_get(home.hass)
    device_id = registry.async_get("lock.shop").device_id
    stale = registry.async_get_or_create("select", "mqtt", "volume", device_id=device_id)
    try:
        assert not await why(home, "mqtt.publish", topic="any/cmd")
    finally:
        registry.async_remove(stale.entity_id)


async def test_a_discovery_message_moves_a_topic(home):
    for topic in ("loft/old", "loft/new"):
        home.broker.publish("homeassistant/lock/loft/config", {"cmd_t": topic, "name": "Loft"})
        await until_topic(home, topic, waits=True)
    assert not await why(home, "mqtt.publish", topic="loft/old")


async def test_entities_without_a_unique_id_keep_their_topics_through_a_reload(home, monkeypatch):
    assert await why(home, "mqtt.publish", topic="cellar/cmd")
    with monkeypatch.context() as patch:
        # This holds the reload at the moment when it has removed the entities.
        patch.setattr(home.hass.data["mqtt"], "reload_handlers", {})
        await home.owner_calls("mqtt.reload")
    assert not home.hass.states.get("lock.cellar")
    during = [await why(home, "mqtt.publish", topic=it) for it in ("cellar/cmd", "opener/cmd")]
    await home.owner_calls("mqtt.reload")
    assert "lock.cellar" in during[0]
    assert "switch.opener" in during[1]


async def test_a_reload_changes_and_ends_topics(home):
    file = home.hass.config.path("packages/extra.yaml")
    text = await home.hass.async_add_executor_job(Path(file).read_text)
    text = text.replace("attic/cmd", "loft/cmd").replace("- lock: {name: Cellar", "# {")
    await home.hass.async_add_executor_job(Path(file).write_text, text)
    await home.owner_calls("mqtt.reload")
    assert "lock.attic" in await why(home, "mqtt.publish", topic="loft/cmd")
    for topic in ("attic/cmd", "cellar/cmd"):
        assert not await why(home, "mqtt.publish", topic=topic)


async def test_a_reload_takes_an_entity_through_unavailable(tmp_path):
    package = """
mqtt: [{binary_sensor: {name: Away, unique_id: away, state_topic: away}}]
automation:
  - {triggers: [{trigger: state, entity_id: binary_sensor.away, from: "on"}], actions: [UNLOCK]}
"""
    async with Broker().serving() as port, guarded(tmp_path, package) as home:
        await connect_mqtt(home.hass, port)
        await home.owner_calls("mqtt.publish", topic="away", payload="ON", retain=True)
        await until(lambda: home.hass.states.is_state("binary_sensor.away", "on"))
        await home.opens_only_once_approved("ha_call_service", service="mqtt.reload")
