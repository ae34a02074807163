"""What a backtest says, what it refuses to guess, and how its process ends."""

import asyncio
from datetime import timedelta
import json

import pytest

from custom_components.mcp_steward.sandbox import simulations
from homeassistant.const import EVENT_CALL_SERVICE
from homeassistant.core import callback
from homeassistant.util import dt as dt_util
from homeassistant.util.location import distance
from tests.harness import boot, until

MOTION = "binary_sensor.hallway_motion"
HOURLY = {"triggers": [{"trigger": "time_pattern", "minutes": 0}]}
ENDLESS = {"config": {"triggers": [{"trigger": "time_pattern", "seconds": "*"}]}, "start": "300d"}
FILES = {
    "packages/recording.yaml": "recorder: {exclude: {entities: [switch.coffee_maker]}}",
    "packages/private.yaml": """
automation:
  - id: private
    alias: Private
    triggers:
      - {trigger: time_pattern, minutes: 0}
      - {trigger: state, entity_id: [light.office_desk_lamp]}
    conditions:
      - {condition: state, entity_id: input_text.fridge_note, state: !secret wifi_password}
    actions: []
  - id: live_only
    triggers:
      - {trigger: device, domain: zha, device_id: abc, type: remote_button_short_press}
      - {trigger: mqtt, topic: knock}
      - {trigger: calendar.event_started, target: {entity_id: calendar.bins}}
      - {trigger: event, event_type: knock}
      - {trigger: webhook, webhook_id: knock}
      - {trigger: state, entity_id: light.kitchen_lamp, to: "on"}
    conditions:
      - {condition: state, entity_id: switch.coffee_maker, state: "on"}
      - "{{ state_attr('light.kitchen_lamp', 'brightness') == 9 }}"
    actions: []
""",
}


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("house"), recorder=True, files=FILES) as house:
        then = dt_util.utcnow() - timedelta(hours=5)
        for hours, entity_id, state in (
            (-48, "light.office_desk_lamp", "on"),
            (-48, "input_text.fridge_note", "milk"),
            (0, "light.kitchen_lamp", "on"),
            (1, "light.kitchen_lamp", "off"),
            (1, "input_text.fridge_note", "quartz-heron-lantern-58"),
            (2, "light.kitchen_lamp", "on"),
        ):
            old = house.hass.states.get(entity_id)
            house.hass.states.async_set(
                entity_id, state, old.attributes, force_update=True, state_info=old.state_info,
                timestamp=(then + timedelta(hours=hours)).timestamp(),
            )  # fmt: skip
        yield house


@pytest.fixture(scope="module")
async def client(home):
    return await home.client("read")


@pytest.fixture
def children(monkeypatch):
    started, take = [], simulations.Simulations._take_child

    async def spy(*arguments):
        assert not any(it.alive for it in started), "Two at once"
        started.append(await take(*arguments))
        return started[-1]

    monkeypatch.setattr(simulations.Simulations, "_take_child", spy)
    return started


async def test_invented_states_on_the_night_that_skips_an_hour(home, client):
    calls = []
    stop = home.hass.bus.async_listen(EVENT_CALL_SERVICE, callback(lambda it: calls.append(it)))  # noqa: PLW0108
    guests = "input_boolean.guest_mode"
    reply = await client.call(
        "ha_backtest",
        config={
            "triggers": [
                {"trigger": "state", "entity_id": MOTION, "to": "on", "for": 1200, "id": "motion"},
                {"trigger": "time", "at": ["02:30", "03:30"], "id": "clock"},
            ],
            "conditions": [{"condition": "state", "entity_id": guests, "state": "off"}],
            "actions": [{"action": "light.turn_on", "entity_id": "light.not_bought_yet"}],
        },
        start="2040-03-25T00:00",
        states=[
            {"entity_id": guests, "state": "off"},
            {"entity_id": MOTION, "state": "on", "at": "01:50"},
            {"entity_id": MOTION, "state": "off", "at": "4h"},
            {"entity_id": guests, "state": "on", "at": "06:00"},
            {"entity_id": MOTION, "state": "on", "at": "2040-03-25T06:00"},
        ],
    )
    stop()

    made = {
        "by": "automation.draft",
        "service": "light.turn_on",
        "entity_ids": ["light.not_bought_yet"],
    }
    own = [it for it in reply.pop("calls") if it["by"] == made["by"]]
    assert own == [made | {"at": it} for it in reply["runs"]]
    # The home's own motion light follows the invented states too.
    assert reply.pop("final") == {"light.hallway_ceiling": "off"}
    assert reply["stopped"].pop()["in"] == "automation.hallway_motion_light"
    assert reply == {
        "start": "2040-03-25T00:00:00+01:00",
        "end": "2040-03-26T00:00:00+02:00",
        "triggered": 3,
        "ran": 2,
        "by_trigger": {"motion": 2, "clock": 1},
        "runs": ["2040-03-25T03:10:00+02:00", "2040-03-25T03:30:00+02:00"],
        "stopped": [
            {
                "by": "/conditions/0",
                "condition": "state",
                "saw": {"entity_id": guests, "state": "on", "wanted_state": "off"},
                "times": 1,
                "last": "2040-03-25T06:20:00+02:00",
            }
        ],
        "notes": [
            "/actions/0/entity_id: No entity 'light.not_bought_yet'.",
            f"Began with {MOTION} as 'off'. A state without 'at' sets another beginning.",
            "From now on, sensors and people keep their present state unless it is invented.",
        ],
    }
    assert not calls


async def test_it_names_what_it_cannot_replay(client):
    button = {"device_id": "abc", "type": "remote_button_short_press"}
    live = {1: "mqtt", 2: "calendar.event_started", 4: "webhook"}
    reply = await client.call("ha_backtest", id="live_only")

    # The state with which the lamp's record begins is no change.
    assert (reply["triggered"], reply["ran"], reply["undecided"]) == (1, 0, 1)
    assert reply["by_trigger"] == {"5": 1}
    assert [it.split(" 20")[0] for it in reply["not_replayed"]] == [
        f"/triggers/0: fires only on an invented zha_event with {button}",
        *(
            f"/triggers/{index}: '{name}' triggers cannot be simulated"
            for index, name in live.items()
        ),
        "Attribute not recorded: brightness of light.kitchen_lamp",
        "Nothing recorded before",
        "Not recorded before",
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"id": "private", "config": HOURLY}, "either"),
        ({"id": "hallway motoin light"}, "hallway_motion_light"),
        ({"config": {"triggers": [{"trigger": "state"}]}}, "entity_id"),
        ({"config": {"triggers": [{"trigger": "state", "entity_id": MOTION[:-1]}]}}, MOTION),
        ({"config": {"use_blueprint": {"path": "house/motion_light.yaml"}}}, "motion"),
        ({"config": HOURLY, "start": "2y"}, "366 days"),
        (
            {"config": HOURLY, "states": [{"entity_id": MOTION, "state": "on", "at": "9d"}]},
            "between",
        ),
    ],
)
async def test_a_faulty_request_starts_nothing(client, children, arguments, words):
    assert words in json.dumps(await client.fail("ha_backtest", **arguments))
    assert not children


async def test_it_sees_neither_secrets_nor_hidden_entities(home, client):
    hide = "mcp_steward/settings/update"
    await home.ws(hide, settings={"visibility": {"hide": {"areas": ["office"]}}})
    try:
        saved = await client.call("ha_backtest", id="private", start="2h")
        probe = (
            "{{ 'heron' in states('input_text.fridge_note') or states('light.office_' ~ 'desk_lamp')"
            " == 'on' or states('light.office_' ~ 'dusk_lamp') == 'on' }}"
        )
        draft = await client.call("ha_backtest", config=HOURLY | {"conditions": probe}, start="2h")
    finally:
        await home.ws(hide, settings={"visibility": {}})

    assert (saved["ran"], saved["undecided"]) == (0, 2)
    assert [it.partition(":")[0] for it in saved["not_replayed"]] == [
        "/conditions/0",
        "/triggers/1",
    ]
    assert (draft["ran"], draft["undecided"]) == (0, 2)
    assert draft["not_replayed"] == [
        "Kept secret: input_text.fridge_note",
        "No such entity: light.office_desk_lamp, light.office_dusk_lamp",
    ]


async def test_a_home_without_a_recorder_and_with_a_secret_location(tmp_path):
    secrets = "alarm_code: '73914862'\nwifi_password: quartz-heron\nlatitude: 52.0907\n"
    async with boot(tmp_path, files={"secrets.yaml": secrets}) as house:
        config = {
            "triggers": [
                {"trigger": "sun", "event": "sunset"},
                {"trigger": "time", "at": "input_datetime.wake_up"},
            ],
            "conditions": [{"condition": "sun", "after": "sunset"}],
        }
        client = await house.client("read")
        reply = await client.call("ha_backtest", config=config, start="2040-01-01")
        longitude = house.hass.config.longitude
        place = {
            "action": "persistent_notification.create",
            "data": {"message": "{{ distance(0, 0) }}"},
        }
        rough = await client.call(
            "ha_backtest", config=config | {"actions": [place]}, start="2040-01-01"
        )

    assert (reply["triggered"], reply["ran"]) == (2, 1)
    assert reply["runs"][0].startswith("2040-01-01T16:3")
    assert rough["calls"][0]["data"]["message"] == pytest.approx(
        distance(52.1, longitude, 0, 0) / 1000
    )
    assert "present state" in reply["notes"][0]


async def test_progress_streams_in_both_eras_and_they_take_turns(home, children):
    async def follow(era):
        seen = []

        async def note(done, total, _message):
            seen.append((done, total))

        session = (await home.client("read", era=era)).session
        result = await session.call_tool("ha_backtest", {"config": HOURLY}, progress_callback=note)
        reply = json.loads(result.content[0].text)
        assert len(reply["runs"]) == 10
        assert reply["earlier_runs"] == reply["ran"] - 10
        return seen

    for seen in await asyncio.gather(follow("modern"), follow("handshake")):
        assert seen == [(done, 100) for done in range(0, 101, 10)]
    assert [it.alive for it in children] == [False, False]


async def test_a_client_that_takes_no_stream_gets_plain_json(home, client):
    arguments = {"id": "office_motion_light"}
    params = {"name": "ha_backtest", "arguments": arguments, "_meta": {"progressToken": 1}}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}

    async with home.http.post(client.url, json=body) as response:
        reply = await response.json()

    assert json.loads(reply["result"]["content"][0]["text"])["ran"] == 0


async def test_it_is_killed_at_its_limit(client, children, monkeypatch):
    monkeypatch.setattr(simulations, "SECONDS", 1)
    size = "range(99999 if now().year == 2040 else 1)"
    slow = f"{{% for a in {size} %}}{{% for b in {size} %}}{{% endfor %}}{{% endfor %}}"
    error = await client.fail(
        "ha_backtest", config=HOURLY | {"conditions": slow}, start="2040-06-01"
    )
    assert error["code"] == "limit"
    assert not children[0].alive


@pytest.mark.parametrize("era", ["modern", "handshake"])
async def test_it_is_killed_when_cancelled(home, children, era):
    call = asyncio.create_task((await home.client("read", era=era)).raw("ha_backtest", **ENDLESS))
    await until(lambda: children, seconds=10)
    call.cancel()
    await until(lambda: not children[0].alive, seconds=10)


async def test_it_is_killed_at_unload(home, children):
    call = asyncio.create_task((await home.client("read")).raw("ha_backtest", **ENDLESS))
    await until(lambda: children, seconds=10)
    await home.hass.config_entries.async_reload(home.entry.entry_id)
    assert not children[0].alive
    await asyncio.gather(call, return_exceptions=True)
