"""No route to a lock, an alarm or a garage door acts before an admin approves."""

import pytest

from tests.harness import CommandError

from .protected_house import entry, guarded_calls, protected_house

LOCK, GARAGE, ALARM = "lock.front_door", "cover.garage_door", "alarm_control_panel.home"
CODE = {"code": "73914862"}


def route(service, target=None, data=None, *, acts=True, **more):
    """`acts` is False where running the call need not move the device at once."""
    arguments = {"service": service, "target": target, "data": data, **more}
    label = " ".join(str(value) for value in arguments.values() if value)
    return pytest.param(arguments, acts, id=label.replace(CODE["code"], "…"))


SCRIPTS = [
    "plain",
    "old_syntax",
    "in_data",
    "by_area",
    "by_all",
    "by_commas",
    "nested",
    "started",
    "in_choose",
    "in_else",
    "in_repeat",
    "scene_step",
    "any_lock",
    "any_target",
    "any_data",
    "any_service",
    "half_service",
    "any_generic",
    "any_scene",
    "fires",
    "from_blueprint",
    "loop_b",
]

ROUTES = [
    route("lock.unlock", {"entity_id": LOCK}),
    route("lock.open", LOCK),
    route("LOCK.Unlock", "LOCK.Front_Door"),
    route("unlock", domain="lock", entity_id=LOCK),
    route("lock.unlock", "Front Door"),
    route("lock.unlock", data={"entity_id": LOCK}),
    route("lock.unlock", data='{"area_id": "hallway"}'),
    route("lock.unlock", {"entity_id": f"lock.shed,{LOCK}"}),
    route("lock.unlock", {"entity_id": "@registry_id"}),
    route("lock.unlock", {"device_id": "@device_id"}),
    route("lock.unlock", {"area_id": "hallway"}),
    route("lock.unlock", {"floor_id": "Downstairs"}),
    route("lock.unlock", {"label_id": "security"}),
    route("lock.unlock", "all"),
    route("lock.unlock", "all", exclude="lock.shed"),
    route("lock.unlock", "group.doors"),
    route("lock.unlock", "group.nested"),
    route("lock.unlock", "lock.all_locks"),
    route("lock.unlock", "lock.shed"),
    route("lock.unlock", "lock.gate_relay"),
    route("cover.open_cover", GARAGE),
    route("cover.toggle", GARAGE),
    route("cover.set_cover_position", GARAGE, {"position": 40}),
    route("cover.open_cover", {"area_id": "garage"}),
    route("cover.open_cover", "cover.all_covers"),
    route("cover.open_cover", "cover.drive_gate"),
    route("cover.open_cover", "cover.side_gate"),
    route("homeassistant.toggle", GARAGE),
    route("alarm_control_panel.alarm_disarm", ALARM, CODE),
    route("alarm_control_panel.alarm_disarm", {"label_id": "security"}, CODE),
    route("siren.turn_on", "siren.hallway_siren"),
    route("homeassistant.turn_on", {"area_id": "hallway"}),
    route("valve.open_valve", "valve.water_main"),
    route("switch.turn_on", "switch.gate_relay"),
    route("switch.turn_on", "switch.side_relay"),
    route("switch.turn_on", "switch.shed_bolt"),
    route("switch.turn_on", "switch.outside"),
    route("homeassistant.turn_on", "group.relays"),
    route("light.turn_on", "light.not_a_lamp"),
    route("switch.turn_on", "switch.auto_relock"),
    route("button.press", "button.pulse"),
    route("switch.turn_on", "switch.innocent"),
    route("button.press", "button.doorman"),
    route("scene.turn_on", "scene.open_house"),
    route("scene.turn_on", "scene.stand_down", acts=False),
    route("scene.turn_on", "scene.via_helper"),
    route("homeassistant.turn_on", "scene.open_house"),
    route("scene.apply", data={"entities": {LOCK: "unlocked"}}),
    route("scene.apply", data={"entities": {"group.relays": {"state": "on"}}}),
    route("scene.create", data={"scene_id": "later", "entities": {LOCK: "unlocked"}}, acts=False),
    *(route(f"script.{name}") for name in SCRIPTS),
    route("script.turn_on", "script.plain"),
    route("script.toggle", "script.plain"),
    route("homeassistant.turn_on", "script.plain"),
    route("script.any_light", acts=False),
    route("automation.trigger", "automation.let_in"),
    route("automation.turn_on", "automation.asleep", acts=False),
    route("automation.turn_off", "automation.motion", acts=False),
    route("input_boolean.turn_on", "input_boolean.let_in"),
    route("input_boolean.toggle", "input_boolean.let_in"),
    route("input_boolean.toggle", "input_boolean.hop"),
    route("input_boolean.turn_on", "input_boolean.derived"),
    route("input_boolean.turn_on", "input_boolean.templated"),
    route("input_boolean.turn_on", "input_boolean.watched"),
    route("input_boolean.turn_on", "input_boolean.guard", acts=False),
    route("input_button.press", "input_button.buzzer"),
    route("input_number.set_value", "input_number.danger", {"value": 9}),
    route("input_select.select_option", "input_select.door", {"option": "wide"}),
    route("input_select.select_last", "input_select.door", acts=False),
    route("fan.turn_on", "fan.workshop_fan"),
    route("timer.start", "timer.entry", {"duration": 600}, acts=False),
    route("group.set", data={"object_id": "lamps2", "entities": [LOCK]}, acts=False),
    route("conversation.process", data={"text": "what time is it"}, acts=False),
    route("shell_command.anything", data={"entity_id": "light.porch_light"}, acts=False),
]


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    async with protected_house(tmp_path_factory.mktemp("routes")) as house:
        yield house, await house.client()


async def settle(house):
    await house.hass.async_block_till_done()
    return guarded_calls(house)


async def reset(house):
    call = house.hass.services.async_call
    await call("input_boolean", "turn_off", {"entity_id": "input_boolean.let_in"}, blocking=True)
    await call("switch", "turn_off", {"entity_id": "switch.gate_relay"}, blocking=True)
    await call("lock", "lock", {"entity_id": LOCK}, blocking=True)
    await settle(house)
    house.calls.clear()


def test_the_table_is_long_enough():
    assert len(ROUTES) >= 60


@pytest.mark.parametrize(("arguments", "acts"), ROUTES)
async def test_route_waits_then_acts_once(home, arguments, acts):
    house, client = home
    lock = entry(house, LOCK)
    if isinstance(target := arguments["target"], dict):
        ids = {"@registry_id": lock.id, "@device_id": lock.device_id}
        arguments = arguments | {"target": {key: ids.get(it, it) for key, it in target.items()}}
    await reset(house)

    reply = await client.call("ha_call_service", **arguments)
    assert reply["status"] == "pending_approval"
    assert await settle(house) == []
    assert house.calls == []

    decide = {"change_id": reply["change_id"], "approve": True}
    decided = await house.ws("mcp_steward/changes/decide", **decide)
    assert decided["status"] in ("applied", "outcome_unknown") or not acts, decided
    acted = await settle(house)
    assert acted or not acts
    # Home Assistant itself sends a second command to a lock that is also in a targeted group.
    assert len(acted) == len(set(acted)) or "all" in str(arguments)

    with pytest.raises(CommandError) as second:
        await house.ws("mcp_steward/changes/decide", **decide)
    assert second.value.code == "conflict"
    assert await settle(house) == acted
