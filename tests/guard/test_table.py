"""What waits, by the sort of effect and by who has written it."""

import pytest

from homeassistant.helpers import config_validation as cv, entity_registry as er
from tests.editing import automation, replace, script
from tests.small_homes import settings

from .support import guarded

GARAGE, ALARM = "cover.garage_door", "alarm_control_panel.home"
PACKAGE = """
input_boolean: {reboot: {initial: false}, far: {initial: false}}
input_text: {words: {initial: ""}}
rest_command:
  ping: {url: "http://127.0.0.1:9/ping"}
  pulse: {url: "http://127.0.0.1:9/relay/garageDoor"}
  say: {url: "http://127.0.0.1:9/say", payload: "{{ message }}"}
  relay: {url: "http://127.0.0.1:9/relay/{{ number }}"}
  barrier: {url: "http://127.0.0.1:9/relay/7"}
shell_command: {run: "echo {{ states('input_text.words') }}"}
cover: [{platform: group, name: Everything, entities: [cover.garage_door, cover.bedroom_blind]}]
template:
  - cover:
      - {name: Yard Gate, open_cover: [{action: rest_command.barrier}], close_cover: [{action: rest_command.barrier}]}
script:
  ping: {sequence: [{action: rest_command.ping}]}
  pulse: {sequence: [{action: rest_command.pulse}]}
  barrier: {sequence: [{action: rest_command.barrier}]}
  say: {sequence: [{action: rest_command.say, data: {message: "Door: {{ text }}"}}]}
  relay: {sequence: [{action: rest_command.relay, data: {number: "{{ which }}"}}]}
  publish: {sequence: [{action: mqtt.publish, data: {topic: z2m/0x1/set, payload: "ON"}}]}
  german: {sequence: [{action: mqtt.publish, data: {topic: haus/Haustür/set, payload: "ON"}}]}
  blocks: {sequence: [{action: mqtt.publish, data: {topic: clock/outdoor/set, payload: blocked}}]}
  shell: {sequence: [{action: shell_command.run}]}
  close: {sequence: [{action: cover.close_cover, entity_id: cover.garage_door}]}
  restart: {sequence: [{action: homeassistant.restart}]}
  photo:
    sequence:
      - {action: camera.snapshot, entity_id: camera.driveway, data: {filename: "{{ file | default('a.jpg') }}"}}
  keypad:
    variables: {expected: !secret alarm_code}
    sequence: [{condition: "{{ guess == expected | string }}"}, UNLOCK]
  pause: {sequence: [{delay: 0}]}
automation:
  - {triggers: [{trigger: state, entity_id: input_boolean.reboot}], actions: [{action: script.restart}]}
  - triggers: [{trigger: state, entity_id: input_boolean.far}]
    actions: [{action: input_boolean.toggle, entity_id: input_boolean.reboot}]
  - id: send
    triggers: [{trigger: event, event_type: send}]
    variables: {level: 1}
    actions: [{action: mqtt.publish, data: {topic: lamp/set, payload: "{{ level }} {{ trigger.event.data.what }}"}}]
  - id: relock
    triggers: [{trigger: event, event_type: relock}]
    actions: [{action: script.pause}, {action: lock.lock, entity_id: lock.front_door}]
"""


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    async with guarded(tmp_path_factory.mktemp("table"), PACKAGE) as it:
        it.hass.services.async_register("mqtt", "publish", lambda _: None)
        yield it


@pytest.fixture(autouse=True)
async def _defaults(home):
    await settings(home.house, rules=[], marked_openings=[], protected={})


async def why(home, service, target=None, **data):
    return " ".join(
        await home.reasons("ha_call_service", service=service, target=target, data=data or None)
    )


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("ping", {}, ""),
        ("publish", {}, ""),
        ("blocks", {}, ""),
        ("say", {"text": "hello"}, ""),
        ("close", {}, ""),
        ("photo", {}, ""),
        ("pulse", {}, "the word 'garage'"),
        ("german", {}, "the word 'haustur'"),
        ("barrier", {}, "the call behind cover.yard_gate"),
        ("relay", {"which": "7"}, "the client supplies its command"),
        ("photo", {"file": "www/a.jpg"}, "cameras are off"),
        ("restart", {}, "interrupts the home"),
    ],
)
async def test_running_the_owners_script(home, name, data, reason):
    found = await why(home, f"script.{name}", **data)
    assert reason in found
    assert f"through script.{name}" in found if reason else not found


async def test_a_restart_waits_only_for_its_own_trigger(home):
    assert "interrupts the home" in await why(home, "input_boolean.toggle", "input_boolean.reboot")
    assert not await why(home, "input_boolean.toggle", "input_boolean.far")


async def test_a_command_that_comes_from_a_helper_or_an_event(home):
    assert not await why(home, "script.shell")
    assert "supplies its command" in await why(
        home, "input_text.set_value", "input_text.words", value="x"
    )
    fire = {"kind": "event", "id": "send", "operation": "fire"}
    assert not await home.reasons("ha_operate", **fire)
    assert (
        "supplies its command" in (await home.reasons("ha_operate", **fire, data={"what": "x"}))[0]
    )


async def test_the_owner_marks_a_call_or_allows_a_service(home):
    publish = {"topic": "z2m/0x1/set", "payload": "ON"}
    assert "cannot be traced" in await why(home, "mqtt.publish", **publish)
    await settings(home.house, rules=[{"decision": "allow", "services": ["mqtt.publish"]}])
    assert not await why(home, "mqtt.publish", **publish)
    assert "the word 'unlock'" in await why(home, "mqtt.publish", topic="a", payload="UNLOCK")

    listed = (await home.house.ws("mcp_steward/policy/coverage"))["outside_calls"]
    assert {
        "name": "mqtt.publish z2m/0x1/set",
        "service": "mqtt.publish",
        "used_by": ["script.publish"],
    } in listed
    await settings(home.house, marked_openings=["mqtt.publish z2m/0x1/set", "rest_command.ping"])
    for found in (
        await why(home, "mqtt.publish", **publish),
        await why(home, "script.publish"),
        await why(home, "script.ping"),
    ):
        assert "marked by the owner" in found
    assert not await why(home, "mqtt.publish", topic="z2m/0x2/set", payload="ON")


async def test_a_radios_ordinary_service_is_no_raw_command(home):
    schema = cv.make_entity_service_schema({})
    er.async_get(home.hass).async_get_or_create(
        "water_heater", "matter", "1", suggested_object_id="tank"
    )
    home.hass.states.async_set("water_heater.tank", "eco")
    for name in ("water_heater_boost", "clear_lock_user"):
        home.hass.services.async_register("matter", name, lambda _: None, schema)
    assert not await why(home, "matter.water_heater_boost", "water_heater.tank")
    assert "the word 'lock'" in await why(home, "matter.clear_lock_user", "water_heater.tank")


async def test_closing_a_garage_door(home):
    door, calls = home.house.entity(GARAGE), home.house.calls

    async def close(target=GARAGE):
        calls.clear()
        return await home.client.call("ha_call_service", service="cover.close_cover", target=target)

    assert (await close()) == {"status": "unchanged", "already_closed": [GARAGE]}
    assert (await close("cover.everything"))["status"] == "applied"
    assert [it[0] for it in calls] == ["cover.bedroom_blind"]
    for doubt in ({"is_opening": True}, {"is_opening": False, "assumed_state": True}):
        door.report(current_cover_position=100, **doubt)
        assert "not known to be open" in (await close())["needs_approval"][0]
        assert not calls
    door.report(assumed_state=False)
    assert (await close())["status"] == "applied"
    assert home.hass.states.get(GARAGE).state == "closed"
    written = await home.reasons(
        "ha_set", kind="automation", config=automation("Shut", "cover.close_cover", GARAGE)
    )
    assert "open on a close" in written[0]


async def test_what_the_owner_lists_is_never_secured_unasked(home):
    assert not await why(home, "lock.lock", "lock.front_door")
    await settings(home.house, protected={"entities": ["lock.front_door"]})
    assert "protected by the owner" in await why(home, "lock.lock", "lock.front_door")


@pytest.mark.parametrize(
    ("now", "mode", "reason"),
    [
        ("disarmed", "home", ""),
        ("armed_home", "away", ""),
        ("armed_away", "home", "leave armed_away"),
        ("pending", "away", "going off"),
    ],
)
async def test_arming(home, now, mode, reason):
    home.house.entity(ALARM).report(alarm_state=now)
    found = await why(home, f"alarm_control_panel.alarm_arm_{mode}", ALARM, code="73914862")
    assert reason in found if reason else not found


async def test_a_value_that_feeds_an_outside_call(home):
    edit = {"kind": "automation", "id": "send"}
    assert (
        "mqtt.publish"
        in (await home.reasons("ha_set", **edit, patch=replace("/variables/level", 2)))[0]
    )
    assert not await home.reasons(
        "ha_set", **edit, patch=[{"op": "add", "path": "/variables/other", "value": 2}]
    )


async def test_holding_up_a_securing_step(home):
    delay = {"op": "add", "path": "/actions/0", "value": {"delay": 3600}}
    for edit in (
        {"kind": "automation", "id": "relock", "patch": [delay]},
        {"kind": "script", "id": "pause", "config": {"sequence": [{"delay": 3600}]}},
    ):
        assert (
            "changes when or whether this runs: lock.lock"
            in (await home.reasons("ha_set", **edit))[0]
        )
    relock = next(
        it for it in home.hass.states.async_all("automation") if it.attributes.get("id") == "relock"
    )
    assert "keeps this from running: lock.lock" in await why(
        home, "automation.turn_off", relock.entity_id
    )


async def test_a_verdict_confirms_no_guess_of_a_secret(home):
    right, wrong = [await why(home, "script.keypad", guess=it) for it in ("73914862", "0")]
    assert right == wrong
    assert "lock.front_door" in right
    step = script("", "lock.unlock", "lock.x{{ expected | string | replace('7', 'a') }}")[
        "sequence"
    ]
    reasons = await home.reasons(
        "ha_set", kind="script", id="keypad", patch=replace("/sequence/1", step[0])
    )
    assert "3914862" not in str(reasons)


async def test_a_home_with_nothing_protected_is_not_told_otherwise(tmp_path):
    async with guarded(tmp_path, "shell_command: {a: 'true'}") as home:
        home.hass.services.async_register("mqtt", "publish", lambda _: None)
        registry = home.hass.data["entity_registry"]
        for entity_id in (await home.house.ws("mcp_steward/policy/coverage"))["protected"]:
            registry.async_remove(entity_id)
        await home.hass.async_block_till_done()
        assert await why(home, "mqtt.publish", topic="a") == "mqtt.publish: cannot be traced"
