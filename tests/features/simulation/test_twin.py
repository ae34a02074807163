"""Actions run, helpers are live, and one automation sets off the next."""

from datetime import timedelta

import pytest

from homeassistant.core import Context
from homeassistant.util import dt as dt_util
from tests.editing import yaml_files
from tests.harness import boot

DAY = "2040-01-02"
LAMP, PORCH, DESK = "light.kitchen_lamp", "light.porch_light", "light.office_desk_lamp"
PACKAGE = """
input_boolean: {relay: , ping: , pong: , party: }
input_number: {level: {min: 0, max: 10, initial: 1}}
timer: {airing: {duration: "00:10:00"}}
schedule: {quiet: {name: Quiet, monday: [{from: "22:00:00", to: "23:00:00"}]}}
group: {pair: {entities: [light.kitchen_lamp, light.porch_light], all: true}}
light: [{platform: group, name: Both, entities: [light.kitchen_lamp, light.porch_light]}]
binary_sensor: [{platform: threshold, name: Loud, entity_id: input_number.level, upper: 5}]
sensor: [{platform: derivative, name: Rising, source: input_number.level}]
template:
  - binary_sensor:
      - {name: Open long, state: "{{ is_state('binary_sensor.hatch', 'on') }}", delay_on: 120}
  - switch:
      - name: Fountain
        state: "{{ is_state('input_boolean.relay', 'on') }}"
        turn_on: {action: input_boolean.turn_on, entity_id: input_boolean.relay}
        turn_off: {action: input_boolean.turn_off, entity_id: input_boolean.relay}
  - triggers: [{trigger: event, event_type: knock}]
    sensor: [{name: Knocks, state: "{{ trigger.event.data.times }}"}]
  - triggers: [{trigger: event, event_type: parcel}]
    actions: [{action: persistent_notification.create, data: {message: Parcel}}]
    sensor: [{name: Parcel size, state: big}, {name: Parcel sender, state: Sam}]
  - triggers: [{trigger: event, event_type: parcel}]
    actions: [{action: persistent_notification.create, data: {message: Parcel}}]
    sensor: [{name: Parcel colour, state: brown}]
  - triggers: [{trigger: time, at: "08:30"}]
    actions: [{action: persistent_notification.create, data: {message: Counted}}]
    sensor: [{name: Fans, state: "{{ states.fan | map(attribute='entity_id') | list | count }}"}]
  - triggers: [{trigger: time, at: "08:40"}]
    actions: [{action: persistent_notification.create, data: {message: Planned}}]
    sensor: [{name: Plan, state: "{{ states('todo.chores') }}"}]
scene: [{name: Dim, entities: {light.kitchen_lamp: {state: "on", brightness: 20}}}]
script:
  twice:
    sequence:
      - variables: {result: {value: "{{ number * 2 }}"}}
      - {stop: done, response_variable: result}
  tell: {sequence: [{action: persistent_notification.create, data: {message: !secret pin}}]}
automation:
  - alias: Air
    id: air
    triggers: [{trigger: state, entity_id: binary_sensor.open_long, to: "on"}]
    actions: [{action: timer.start, entity_id: timer.airing}]
  - alias: Aired
    triggers: [{trigger: event, event_type: timer.finished, event_data: {entity_id: timer.airing}}]
    actions: [{action: switch.turn_on, entity_id: switch.fountain}]
  - alias: Quiet
    triggers: [{trigger: state, entity_id: schedule.quiet, to: "on"}]
    actions: [{action: input_number.increment, entity_id: input_number.level}]
  - alias: Knocked
    triggers: [{trigger: numeric_state, entity_id: sensor.knocks, above: 2}]
    actions: [{action: input_number.set_value, entity_id: input_number.level, data: {value: 7}}]
  - alias: Ping
    mode: parallel
    triggers: [{trigger: state, entity_id: input_boolean.ping}]
    actions: [{action: input_boolean.toggle, entity_id: input_boolean.pong}]
  - alias: Pong
    mode: parallel
    triggers: [{trigger: state, entity_id: input_boolean.pong}]
    actions: [{action: input_boolean.toggle, entity_id: input_boolean.ping}]
  - alias: Bell
    id: bell
    triggers: [{trigger: event, event_type: bell}]
    actions: [{action: input_boolean.toggle, entity_id: input_boolean.party}]
"""
HATCH = [
    {"entity_id": "binary_sensor.hatch", "state": "off"},
    {"entity_id": "binary_sensor.hatch", "state": "on", "at": "08:00"},
]
DARK = [{"entity_id": it, "state": "off"} for it in (LAMP, PORCH, DESK)]


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    secrets = "alarm_code: '73914862'\nwifi_password: quartz-heron-lantern-58\npin: '4711'\n"
    files = {"packages/twin.yaml": PACKAGE, "secrets.yaml": secrets}
    folder = tmp_path_factory.mktemp("house")
    async with boot(folder, files=files, faults=False, recorder=True, components=["todo"]) as house:
        house.hass.states.async_set("binary_sensor.hatch", "off")
        house.builder = await house.client()
        yield house


@pytest.fixture
async def simulate(home):
    written = yaml_files(home)
    home.calls.clear()

    async def run(client=home.builder, **arguments):
        return await client.call(
            "ha_backtest", **{"start": f"{DAY}T07:00", "end": f"{DAY}T09:00"} | arguments
        )

    yield run
    assert (home.calls, yaml_files(home)) == ([], written)


def at_eight(*actions, **more):
    return {"triggers": [{"trigger": "time", "at": "08:00"}], "actions": list(actions), **more}


def tell(message):
    return {"action": "persistent_notification.create", "data": {"message": message}}


def told(reply):
    return [it["data"]["message"] for it in reply["calls"] if "message" in it.get("data", ())]


def brief(reply):
    return [(it["at"][11:16], it["service"], *it.get("entity_ids", ())) for it in reply["calls"]]


async def test_a_chain_through_a_template_a_timer_and_a_template_switch(home, simulate):
    reply = await simulate(states=HATCH, start=f"{DAY}T07:50")
    assert brief(reply) == [
        ("08:02", "timer.start", "timer.airing"),
        ("08:12", "switch.turn_on", "switch.fountain"),
        ("08:12", "input_boolean.turn_on", "input_boolean.relay"),
    ]
    assert [it["by"] for it in reply["calls"]] == ["automation.air", *["automation.aired"] * 2]
    assert reply["final"].items() >= {"switch.fountain": "on", "input_boolean.relay": "on"}.items()
    assert home.hass.states.get("switch.fountain").state == "off"


async def test_events_schedules_and_helpers_of_other_sorts(simulate):
    knock = {"event_type": "knock", "data": {"times": 3}, "at": "21:30"}
    events = [knock, {"event_type": "unheard"}]
    reply = await simulate(start=f"{DAY}T21:00", end=f"{DAY}T22:10", events=events)
    expected = {"input_number.level": "8.0", "binary_sensor.loud": "on", "sensor.knocks": "3"}
    assert reply["final"].items() >= expected.items()
    assert "sensor.rising: is a helper of the type derivative, so it keeps" in str(
        reply["not_replayed"]
    )
    assert "the event unheard" in str(reply["notes"])


async def test_groups_scenes_areas_and_scripts(simulate):
    states = (
        "{{ states('light.both') }} {{ states('group.pair') }} "
        "{{ state_attr('light.kitchen_lamp', 'brightness') }}"
    )
    reply = await simulate(
        states=DARK,
        config=at_eight(
            {"scene": "scene.dim"},
            {"delay": 1},
            tell(states),
            {"action": "light.turn_on", "entity_id": "light.both", "data": {"brightness_pct": 100}},
            {"delay": 1},
            tell(states),
            {"action": "homeassistant.turn_off", "target": {"area_id": "kitchen"}},
            {"action": "script.twice", "data": {"number": 21}, "response_variable": "got"},
            tell("{{ got.value }} {{ states('light.kitchen_lamp') }}"),
        ),
    )
    assert told(reply) == ["on off 20", "on on 255", "42 off"]


async def test_waits_end_when_the_home_changes(simulate):
    reply = await simulate(
        states=HATCH,
        config={
            "triggers": [{"trigger": "time", "at": "07:30"}],
            "actions": [
                {"wait_template": "{{ false }}", "timeout": 60},
                tell("{{ wait.completed }}"),
                {
                    "wait_for_trigger": [
                        {"trigger": "state", "entity_id": "switch.fountain", "to": "on"}
                    ]
                },
                tell("{{ now().strftime('%H:%M') }}"),
            ],
        },
    )
    assert told(reply) == [False, "08:12"]


@pytest.mark.parametrize(
    ("step", "field", "words"),
    [
        ({"action": "light.turn_on", "entity_id": LAMP, "data": {"brightness": "{{ 'x' }}"}}, "errors", "expected int"),
        ({"action": "input_number.set_value", "entity_id": "input_number.level", "data": {"value": "{{ 11 }}"}},
         "errors", "from 0"),
        ({"condition": "state", "entity_id": LAMP, "state": "on"}, "stopped", "'state': 'off'"),
        ({"action": "todo.get_items", "entity_id": "todo.any", "response_variable": "x"},
         "not_replayed", "needs the response"),
    ],
)  # fmt: skip
async def test_it_says_where_a_run_ends(simulate, step, field, words):
    reply = await simulate(states=DARK, config=at_eight(tell("first"), step, tell("never")))
    assert told(reply) == ["first"]
    assert "/actions/1" in str(reply[field])
    assert words in str(reply[field])


@pytest.mark.parametrize(
    ("step", "loop"),
    [
        ({"action": "input_boolean.toggle", "entity_id": "input_boolean.ping"}, ["automation.ping", "automation.pong"]),
        ({"repeat": {"while": "{{ true }}", "sequence": [{"variables": {"x": 1}}]}}, ["automation.draft"]),
    ],
)  # fmt: skip
async def test_a_loop_without_end_is_halted(simulate, step, loop):
    reply = await simulate(config=at_eight(tell("so far"), step))
    assert told(reply) == ["so far"]
    assert set(reply["halted"]["loop"]) - {"automation.draft"} == set(loop) - {"automation.draft"}
    assert reply["halted"]["at"].startswith(f"{DAY}T08:00")


async def test_a_draft_and_the_difference_that_it_makes(home, simulate):
    longer = {"op": "add", "path": "/actions/0/data", "value": {"duration": 1200}}
    script = {"kind": "script", "id": "new", "create": True, "config": {"sequence": [tell("new")]}}
    calling = {"op": "add", "path": "/actions/-", "value": {"action": "script.new"}}
    changes = [script, {"kind": "automation", "id": "air", "patch": [longer, calling]}]
    reply = await simulate(states=HATCH, start=f"{DAY}T07:50", changes=changes)
    gained, lost = (brief({"calls": reply["difference"][it]}) for it in ("gained", "lost"))
    assert ("08:22", "switch.turn_on", "switch.fountain") in gained
    assert ("08:12", "switch.turn_on", "switch.fountain") in lost
    assert told(reply) == ["new"]
    reader = await home.client("read")
    assert (await reader.fail("ha_backtest", changes=changes))["code"] == "denied"


async def test_secrets_and_hidden_entities_stay_so(home, simulate):
    client = await home.client(visibility={"hide": {"entities": [PORCH, "automation.aired"]}})
    steps = [{"action": "script.tell"}, {"action": "light.turn_on", "entity_id": "all"}]
    replies = [
        await simulate(client, config=at_eight(*steps)),
        await simulate(client, states=HATCH),
    ]
    assert told(replies[0]) == ["[redacted]"]
    assert LAMP in str(replies[0])
    assert "timer.start" in str(replies[1])
    assert not any(it in str(replies) for it in ("4711", PORCH, "aired"))


async def test_what_an_automation_did_in_the_record_is_not_done_twice(home):
    hass, start = home.hass, dt_util.utcnow()
    for step in ("bell", "bell", "person", "bell"):
        if step == "person":
            await hass.services.async_call(
                "input_boolean", "turn_on", {"entity_id": "input_boolean.party"},
                blocking=True, context=Context(home.admin.id),
            )  # fmt: skip
        else:
            hass.bus.async_fire("bell")
        await hass.async_block_till_done()
    span = {"start": start.isoformat(), "end": (start + timedelta(minutes=1)).isoformat()}

    same = await home.builder.call("ha_backtest", id="bell", **span)
    never = [{"kind": "automation", "id": "bell", "config": {"conditions": ["{{ false }}"]}}]
    other = await home.builder.call("ha_backtest", id="bell", changes=never, **span)

    assert (same["ran"], same.get("final")) == (3, None)
    assert (other["ran"], other["final"]) == (0, {"input_boolean.party": "on"})
    assert [it["times"] for it in other["difference"]["lost"]] == [3]


async def test_the_actions_of_a_block_run_once_for_all_of_its_entities(simulate):
    reply = await simulate(events=[{"event_type": "parcel", "at": "08:00"}])
    assert told(reply).count("Parcel") == 2, "two blocks that are alike, with three entities"
    parcel = {"sensor.parcel_size": "big", "sensor.parcel_sender": "Sam"}
    assert reply["final"].items() >= parcel.items()


async def test_what_reads_only_which_entities_exist_runs_only_for_an_invented_one(simulate):
    config = at_eight({"action": "fan.turn_on", "entity_id": "fan.bedroom_fan"})
    assert brief(await simulate(config=config)) == [("08:00", "fan.turn_on", "fan.bedroom_fan")]
    reply = await simulate(config=config, states=[{"entity_id": "fan.new", "state": "on"}])
    assert told(reply) == ["Counted"]


async def test_a_call_that_only_asks_does_not_bring_in_what_reads_its_target(home, simulate):
    await home.builder.call(
        "ha_run_flow", integration="local_todo", data={"todo_list_name": "Chores"}
    )
    assert home.hass.states.get("todo.chores")
    ask = {"action": "todo.get_items", "entity_id": "todo.chores", "response_variable": "items"}
    assert brief(await simulate(config=at_eight(ask))) == [
        ("08:00", "todo.get_items", "todo.chores")
    ]
