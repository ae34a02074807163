"""In a running home, secrets stay masked by their place, and nothing else is masked."""

import json
import logging
import random
import string

import pytest

from scripts.house.websocket import CommandError
from tests.features.history.support import act, fire, settle, watching
from tests.harness import boot
from tests.small_homes import text

MASK = "[redacted]"
PIN, WORD, WIFI = "4711", "kiwi7", "quartz-heron-lantern-58"
SECRETS = f"""
alarm_code: "73914862"
wifi_password: {WIFI}
door_pin: {PIN}
word: {WORD}
elevation: 1200
home_lat: 52.0907
work_lat: 48.8584
first_name: Alex
surname: rosenberg
city: Amsterdam
zone: Europe/Amsterdam
lamp: light.porch_light
notifier: notify.persistent_notification
user: homeassistant
"""
PACKAGE = """
homeassistant:
  customize:
    sun.sun: {hint: !secret word}
lovelace:
  dashboards:
    lovelace-guests: {mode: yaml, title: Guests, filename: guests.yaml}
zone:
  - {name: Work, latitude: !secret work_lat, longitude: 2.2945}
input_text:
  safe: {mode: password}
  preset: {initial: !secret door_pin}
  memo: {name: Memo}
  wifi: {initial: !secret wifi_password}
template:
  - sensor:
      - {name: Direct, state: !secret door_pin, attributes: {floor: "{{ 2 }}"}}
      - name: Shouted
        variables: {secret_word: !secret word, loud: "{{ secret_word | upper }}"}
        state: "{{ loud }}"
      - {name: Upper, unique_id: upper, state: "{{ states('input_text.safe') | upper }}"}
      - {name: Backwards, state: "{{ states('sensor.upper') | reverse }}"}
      - {name: Network, state: "{{ states('input_text.wifi') | base64_encode }}"}
      - name: Partly
        state: "{{ 21 }}"
        attributes: {copy: "{{ states('input_text.safe') | upper }}", open: "{{ 'yes' }}"}
      - {name: Lamps, state: "{{ expand(states.light) | count }}"}
      - {name: North, state: "{{ state_attr('zone.work', 'latitude') + 1 }}"}
  - triggers: {trigger: state, entity_id: input_text.safe}
    sensor: {name: Latest, state: "{{ trigger.to_state.state | upper }}"}
  - triggers: {trigger: event, event_type: go}
    unique_id: block
    variables: {given: !secret word}
    sensor:
      - {name: Shared, unique_id: shared, state: "{{ given | upper }}"}
      - {name: Neighbour, unique_id: neighbour, state: "{{ trigger.event.event_type }}"}
  - use_blueprint: {path: echo.yaml, input: {value: !secret word}}
    name: Echo
sensor:
  - {platform: min_max, name: Highest, entity_ids: [sensor.direct]}
automation:
  - id: keypad
    alias: Keypad
    trigger:
      - {platform: event, event_type: go}
      - {platform: state, entity_id: input_text.memo, to: !secret word}
    action:
      - variables: {typed: !secret door_pin}
      - {event: passed_on, event_data: {number: "{{ typed }}"}}
      - {service: logbook.log, data: {name: Keypad, message: !secret word}}
      - {service: script.relay, data: {value: !secret word}}
      - {service: light.turn_on, entity_id: !secret lamp}
  - id: idle
    alias: Idle
    triggers:
      - {trigger: state, entity_id: sun.sun, to: !secret word}
      - {trigger: time_pattern, hours: /1}
    conditions: {condition: numeric_state, entity_id: zone.home, below: !secret door_pin}
    actions: []
  - id: greets
    alias: Greets
    triggers: {trigger: event, event_type: go}
    actions:
      - {action: logbook.log, data: {name: Visitor, message: !secret word}}
      - variables: {answer: "{{ 6 * 7 }}"}
      - condition: "{{ states.sensor | selectattr('attributes.floor', 'defined') | list | count }}"
  - id: from_blueprint
    alias: From blueprint
    use_blueprint: {path: say.yaml, input: {value: !secret word}}
script:
  relay:
    fields: {value: {required: true, example: !secret door_pin}}
    sequence: {variables: {got: "{{ value }}"}}
  answers:
    sequence: [{variables: {out: {pin_is: !secret door_pin}}}, {stop: Done, response_variable: out}]
  tell:
    sequence:
      - action: system_log.write
        data: {level: warning, message: "The safe opens with {{ states('input_text.safe') }}"}
      - {action: system_log.write, data: {level: warning, message: Somebody asked}}
      - {action: logbook.log, data: {name: Safe, message: "{{ states('input_text.safe') }}"}}
"""
FILES = {
    "secrets.yaml": SECRETS,
    "packages/private.yaml": PACKAGE,
    "guests.yaml": "views: [{cards: [{type: markdown, content: !secret word}]}]",
    "packages/rosenberg_family.yaml": "input_boolean: {rosenberg_home: {name: In}}",
    "packages/mail_has_arrived_today.yaml": """
automation:
  - id: mail_has_arrived_today
    triggers: {trigger: webhook, webhook_id: mail_has_arrived_today}
    actions: {action: !secret notifier, data: {message: "http://a.invalid/?token={{ trigger.id }}"}}
""",
    "blueprints/automation/say.yaml": """
blueprint: {name: Say, domain: automation, input: {value: {}}}
triggers: {trigger: event, event_type: go}
actions: {event: said, event_data: {what: !input value}}
""",
    "blueprints/template/echo.yaml": """
blueprint: {name: Echo, domain: template, input: {value: {}}}
variables: {given: !input value}
sensor: {state: "{{ given | upper }}"}
""",
}
TYPED = "plum9"
SHORT = (PIN, WORD, TYPED, TYPED[::-1], "48.8584", "49.8584", "52.0907")
RUNNABLE = ("keypad", "idle", "greets", "from_blueprint", "script.relay", "script.tell")
DERIVED = [
    f"sensor.{it}"
    for it in [
        "direct",
        "shouted",
        "upper",
        "backwards",
        "network",
        "north",
        "latest",
        "shared",
        "echo",
        "highest",
    ]
]


@pytest.fixture(scope="module")
async def house(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secrets")
    async with boot(folder, files=FILES, recorder=True, faults=False) as running:
        await running.hass.config.async_update(elevation=1200)
        await act(running, "input_text.set_value", entity_id="input_text.safe", value=TYPED)
        await fire(running, "go")
        await act(running, "script.tell")
        await settle(running)
        yield running


@pytest.fixture(scope="module")
async def client(house):
    return await house.client()


def leaked(reply):
    seen = json.dumps(reply).lower()
    # Ids and times can hold four digits by chance, but not as a word.
    words = set("".join(it if it.isalnum() or it == "." else " " for it in seen).split())
    return [it for it in SHORT if (it in words or f"{it}.0" in words if it == PIN else it in seen)]


async def state(client, entity_id):
    reply = await client.call("ha_get_state", entity_ids=entity_id, attributes="all")
    return reply["states"][0]


async def render(client, expression):
    return await client.call("ha_eval_template", template="{{ " + expression + " }}")


async def test_a_reading_that_equals_a_short_secret_is_shown(house, client):
    house.hass.states.async_set("sensor.co2", "1200", {"peak": 1200, "owner": "Alex"})
    shown = await state(client, "sensor.co2")
    assert (shown["state"], shown["attributes"]) == ("1200", {"peak": 1200, "owner": "Alex"})
    assert await render(client, "states('sensor.co2') | int(0) + 1") == {"result": 1201}
    await settle(house)
    assert MASK not in await text(client, "ha_get_history", entity_ids="sensor.co2")


async def test_ids_paths_and_the_time_zone_are_never_masked(house, client):
    words = [
        "Ask Alex",
        "light.porch_light",
        "notify.persistent_notification",
        "Europe/Amsterdam",
        "{{ states.input_boolean.rosenberg_home.state }}",
        "sensor.rosenberg_gone",
        "packages/rosenberg_family.yaml",
        "homeassistant.components.sun",
    ]
    house.hass.states.async_set("sensor.words", "ok", {"words": [*words, "Mrs rosenberg"]})
    assert (await state(client, "sensor.words"))["attributes"]["words"] == [*words, f"Mrs {MASK}"]


async def test_a_webhook_id_masks_neither_its_file_nor_the_source(client):
    name = "mail_has_arrived_today"
    got = await client.call("ha_get", kind="automation", id=name)
    assert (got["id"], got["file"]) == (name, f"packages/{name}.yaml")
    assert got["config"]["triggers"]["webhook_id"] == MASK
    assert got["config"]["actions"] == {
        "action": "!secret notifier",
        "data": {"message": "http://a.invalid/?token={{ trigger.id }}"},
    }


async def test_what_a_client_proposes_teaches_nothing(house, client):
    house.hass.states.async_set("sensor.room", "playroom")
    call = {"service": "input_text.set_value", "target": "input_text.safe"}
    reply = await client.call("ha_call_service", **call, data={"value": "playroom"}, dry_run=True)
    assert "playroom" not in str(reply) + str(await house.ws("mcp_steward/calls/list"))
    assert (await state(client, "sensor.room"))["state"] == "playroom"


async def test_stored_guesses_read_back_the_same_whether_right_or_wrong(house):
    guesser = await house.client("control")
    for entity_id, shown in (("input_text.memo", None), ("input_text.preset", MASK)):
        for guess in (f"4710 {PIN} 4712", PIN, "4712", TYPED):
            call = {"service": "input_text.set_value", "target": entity_id}
            await guesser.call("ha_call_service", **call, data={"value": guess})
            assert (await state(guesser, entity_id))["state"] == (shown or guess)
    # The other tests look for these values in the history of the whole home.
    await act(house, "input_text.set_value", entity_id="input_text.memo", value="")


async def test_an_entity_made_from_a_secret_is_masked(house, client):
    real = [house.hass.states.get(it).state for it in DERIVED]
    assert not {"unknown", "unavailable"} & {*real}
    assert {it: (await state(client, it))["state"] for it in DERIVED} == dict.fromkeys(
        DERIVED, MASK
    )
    everything = [*DERIVED, "sensor.partly", "sun.sun", "zone.work", "zone.home", "person.alex"]
    replies = [
        await client.call("ha_get_state", entity_ids=everything, attributes="all"),
        await client.call("ha_get_history", entity_ids=DERIVED, view="changes"),
        await client.call("ha_get_history", entity_ids="sensor.partly", attribute="copy"),
        await client.call("ha_search", query="sensor", limit=200),
        await client.call("ha_list", kind="helper", limit=200),
        await client.call("ha_get", kind="helper", id="sensor.direct"),
        await client.call("ha_get", kind="helper", id="sensor.upper"),
        await client.call("ha_explain", id="sensor.upper"),
        await client.call("ha_get_logbook", entity_ids=DERIVED),
        await client.call("ha_get_overview"),
        await client.call("ha_get", kind="zone", id="zone.work"),
        await client.call("ha_get", kind="zone", id="zone.home"),
        await client.call("ha_get", kind="core_config", id="home"),
        await render(
            client, "states | map(attribute='attributes') | list | string | truncate(30000)"
        ),
    ]
    assert leaked(replies) == []
    assert replies[-2]["config"]["elevation"] == MASK


async def test_its_other_parts_and_its_neighbours_are_shown(house, client):
    partly = await state(client, "sensor.partly")
    assert (partly["state"], partly["attributes"]["open"]) == ("21", "yes")
    assert (await state(client, "sensor.direct"))["attributes"]["floor"] == 2
    assert (await state(client, "zone.work"))["attributes"]["longitude"] == 2.2945
    for entity_id in ("sensor.lamps", "sensor.neighbour", "zone.home"):
        assert (await state(client, entity_id))["state"] == house.hass.states.get(entity_id).state


async def test_a_short_secret_stays_masked_in_runs_events_logs_and_backtests(house, client):
    watch = await watching(client, event_type="*", seconds=1, count=100)
    await fire(house, "go")
    events = (await watch).content[0].text
    assert "passed_on" in events
    replies = {
        "events": events,
        "logs": await client.call("ha_get_logs"),
        "logbook": await client.call(
            "ha_get_logbook", entity_ids=["automation.keypad", "script.tell"]
        ),
        "audit": await client.call("ha_audit", checks="all", limit=200),
        "service": await client.call("ha_describe", topic="script.relay"),
        "backtest": await client.call("ha_backtest", id="idle", start="2h"),
        **{f"why {it}": await client.call("ha_explain", id=it) for it in RUNNABLE},
        **{
            f"trace {it}": await client.call("ha_get_traces", id=it, run_id="latest")
            for it in RUNNABLE
            if it != "idle"
        },
    }
    assert {name: found for name, it in replies.items() if (found := leaked(it))} == {}
    assert replies["trace greets"]["steps"][2]["variables"] == {"answer": 42}
    assert "Somebody asked" in str(replies["logs"])
    assert "light.porch_light" in str(replies["trace keypad"])
    assert (replies["backtest"]["ran"], replies["backtest"]["undecided"]) == (0, 2)


async def test_a_long_password_is_masked_in_any_text_after_it_has_changed(house, client):
    for value in ("first-long-one", "second-long-one", TYPED):
        await act(house, "input_text.set_value", entity_id="input_text.safe", value=value)
    logging.getLogger("demo").warning("Tried first-long-one, then SECOND-LONG-ONE")
    assert f"Tried {MASK}, then {MASK}" in await text(client, "ha_get_logs")


@pytest.mark.parametrize(
    "expression",
    [
        "states('sensor.direct') | int(0) + 1",
        "states('input_text.safe') | length",
        "states.sensor.upper.state | lower | float(5) * 2",
        "'About ' ~ states('sensor.direct') | int(7) ~ ' ppm'",
        "state_attr('zone.work', 'latitude') | float(0) | round",
        "states.sensor | map(attribute='state') | map('float', 0) | sum",
    ],
)
async def test_no_number_is_computed_from_a_mask(client, expression):
    reply = await render(client, expression)
    assert reply["result"] == MASK
    assert "is kept secret" in reply["warnings"][0]


async def test_a_template_that_only_passes_a_mask_keeps_its_numbers(house, client):
    unavailable = sum(it.state == "unavailable" for it in house.hass.states.async_all())
    counted = await render(
        client, "states | selectattr('state', 'eq', 'unavailable') | list | count"
    )
    assert counted["result"] == unavailable
    assert await render(client, "state_attr('sensor.direct', 'floor') + 1") == {"result": 3}


async def test_only_secrets_change_in_any_text(house, client):
    chance = random.Random(13)
    letters = string.ascii_letters + string.digits + "-_!#"
    made = ["x9" + "".join(chance.choices(letters, k=chance.randint(6, 30))) for _ in range(20)]
    short = ["".join(chance.choices(letters, k=chance.randint(1, 7))) for _ in range(20)]
    lines = (f"made_{n}: {json.dumps(it)}\n" for n, it in enumerate(made + short))
    (house.config_dir / "secrets.yaml").write_text(SECRETS + "".join(lines))
    plain = [
        *short,
        *house.hass.states.async_entity_ids(),
        *FILES,
        *("Europe/Amsterdam", "21.5", "2026-06-12T02:09", "Küche", "{{ a | int(0) }}"),
        *("http://a.invalid/x?token={{ t }}&b=1", "Bearer {{ token }}", "notify.alex_phone"),
    ]
    shapes = ("{}", "({})", "is:{}", "http://a.invalid/?token={}&b=1", "ftp://me:{}@a.invalid/")
    real, wanted = [], []
    for _ in range(200):
        pieces = [
            (chance.choice(shapes), chance.choice(made))
            if chance.random() < 0.3
            else (chance.choice(plain), None)
            for _ in range(chance.randint(1, 5))
        ]
        real.append(" ".join(form.format(it) if it else form for form, it in pieces))
        wanted.append(" ".join(form.format(MASK) if it else form for form, it in pieces))
    house.hass.states.async_set("sensor.texts", "ok", {"texts": real})
    assert (await state(client, "sensor.texts"))["attributes"]["texts"] == wanted


async def test_a_refused_setting_is_not_quoted_if_it_is_a_secret(house, client):
    house.expect_error("Invalid config")
    path = house.config_dir / "packages/broken.yaml"
    path.write_text("input_number:\n  a:\n    min: !secret word\n\n    max: plenty\n")
    with pytest.raises(CommandError):
        await act(house, "input_number.reload")
    checked = await client.call("ha_get", kind="system", id="core", path="config_check")
    path.unlink()
    for reply in (checked, await client.call("ha_get_logs")):
        assert "input_number->a->min" in str(reply)
        assert leaked(reply) == []
    assert "got 'plenty'" in str(reply)


async def test_a_scripts_response_and_a_dashboard_keep_a_short_secret(client):
    reply = await client.call("ha_call_service", service="script.answers")
    assert reply["status"] == "applied"
    board = await client.call("ha_get", kind="dashboard", id="lovelace-guests", path="/")
    assert "!secret word" in str(board)
    assert leaked([reply, board]) == []


@pytest.mark.parametrize("file", ["configuration.yaml", "packages/private.yaml", "secrets.yaml"])
@pytest.mark.parametrize("broken", [b"a: [!secret b", b"\xff !secret b", b"- !secret {a: 1}"])
async def test_a_broken_file_unmasks_nothing(house, client, file, broken):
    path = house.config_dir / file
    before = path.read_bytes()
    path.write_bytes(broken)
    try:
        await fire(house, "core_config_updated")
        assert (await state(client, "sensor.direct"))["state"] == MASK
    finally:
        path.write_bytes(before)


async def test_removing_a_tag_or_a_read_shows_nothing_that_was_secret(house, client):
    path = house.config_dir / "packages/private.yaml"
    plain = PACKAGE.replace("!secret door_pin", "1").replace(
        "states('input_text.safe') | upper", "5"
    )
    path.write_text(plain)
    assert (await state(client, "sensor.direct"))["state"] == MASK
    for domain in ("template", "automation"):
        await act(house, f"{domain}.reload")
    await settle(house)
    assert (await state(client, "sensor.upper"))["state"] == "5"
    history = await client.call("ha_get_history", entity_ids=DERIVED, view="changes")
    assert leaked([history, await client.call("ha_get_traces", id="keypad", run_id="latest")]) == []
