"""Template entities, platform groups, meters and the like, as they are written in YAML."""

from difflib import ndiff
from importlib import import_module
from pathlib import Path

import pytest

from custom_components.mcp_steward.compat.yaml_helpers import RELOADABLE
from custom_components.mcp_steward.config_files.definitions import INTEGRATIONS
from custom_components.mcp_steward.kinds.yaml_helpers import loading
from homeassistant.helpers import entity_registry as er
from homeassistant.util.yaml import load_yaml_dict
from tests.editing import approve, replace, yaml_files
from tests.harness import boot
from tests.harness.watchdog import watchdog

LAMP, METER = "light.porch_light", "sensor.coffee_maker_energy"
UNLOCK = {"action": "lock.unlock", "target": {"entity_id": "lock.front_door"}}
TEMPLATES = """\
template:
  # Worked out at once.
  - sensor:
      - name: Porch mood  # mine
        state: "{{ states('light.porch_light') }}"

      # Registered under another id than its name gives.
      - unique_id: spare
        default_entity_id: sensor.reserve
        name: Spare
        state: "1"
      - name: Twin
        <<: &looks {icon: "mdi:account-multiple"}
        state: first
      - name: Twin
        <<: *looks
        state: second
      - {name: Tally, unique_id: tally, state: "1"}
      - state: nameless
      - name: "{{ 'Made' }} up"
        state: "2"
    switch:
      name: Lone
      turn_on: []
      turn_off: []
  - unique_id: bell
    trigger:
      - platform: event
        event_type: ring
      - platform: state
        entity_id: light.porch_light
    action:
      - event: rang
    sensor:
      - name: Last ring
        unique_id: last
        state: "{{ trigger.platform }}"
        attributes: {seen: "{{ trigger.to_state.state if 'to_state' in trigger }}"}
    binary_sensor:
      - name: Ringing
        state: "{{ true }}"
  - use_blueprint:
      path: own/echo.yaml
      input: {source: light.porch_light}
    name: Echo
  - !include ../parts/block.yaml
  - sensor: !include_dir_list ../parts/sensors
  - variables: {word: !secret wifi_password}
    sensor: {name: Keeper, state: kept}
input_text:
  hush: {mode: password, initial: open sesame}
template more: !include_dir_merge_list ../parts/blocks
"""
PLATFORMS = """\
light:
  - platform: group
    name: Outside
    unique_id: outside
    entities:
      - light.porch_light  # by the door
sensor:
  - platform: min_max
    entity_ids: [sensor.coffee_maker_energy]
    type: max
  - platform: statistics
    name: Mean use
    entity_id: sensor.coffee_maker_energy
    state_characteristic: mean
    sampling_size: 5
  - platform: history_stats
    name: Porch hours
    entity_id: light.porch_light
    state: "on"
    end: "{{ now() }}"
    duration: {hours: 1}
  - platform: derivative
    name: Use rate
    source: sensor.coffee_maker_energy
    round: 1
  - {platform: derivative, source: sensor.tally, round: 2}
  - {platform: derivative, source: sensor.tally, round: 3}
  - platform: integration
    name: Use sum
    source: sensor.coffee_maker_energy
  - platform: filter
    name: Smooth use
    entity_id: sensor.coffee_maker_energy
    filters: [{filter: lowpass, time_constant: 4}]
binary_sensor:
  - platform: threshold
    name: Much use
    entity_id: sensor.coffee_maker_energy
    upper: 5
  - platform: tod
    name: Night
    after: "22:00"
    before: "06:00"
  - platform: trend
    sensors:
      use_rising:
        entity_id: sensor.coffee_maker_energy
        friendly_name: Going up
      use_falling:
        entity_id: sensor.coffee_maker_energy
        invert: true
  - platform: bayesian
    name: Somebody out
    unique_id: out
    prior: 0.2
    observations:
      - {platform: state, entity_id: light.porch_light, to_state: "on",
         prob_given_true: 0.9, prob_given_false: 0.1}
climate:
  platform: generic_thermostat
  name: Shed
  heater: switch.coffee_maker
  target_sensor: sensor.reserve
  max_temp: 25
generic_hygrostat:
  - {name: Damp, humidifier: switch.coffee_maker, target_sensor: sensor.single}
compensation:
  corrected: {source: sensor.single, data_points: [[0, 0], [1, 2]]}
utility_meter:
  daily_use:
    source: sensor.coffee_maker_energy
    cycle: daily
  billed:
    source: sensor.coffee_maker_energy
    unique_id: billed
    tariffs: [peak, night]
"""
FILES = {
    "packages/templates.yaml": TEMPLATES,
    "packages/platforms.yaml": PLATFORMS,
    "parts/block.yaml": "sensor:\n  - !include single.yaml\n",
    "parts/single.yaml": "name: Single\nstate: '3'\n",
    "parts/sensors/a.yaml": "\ufeff# Saved on Windows\r\nname: Listed\r\nstate: '4'\r\n",
    "parts/sensors/b.yaml": "name: Listed too\nstate: '5'\n",
    "parts/blocks/a.yaml": "- sensor:\n    - name: Merged\n      state: '6'\n",
    "blueprints/template/own/echo.yaml": (
        "blueprint:\n  name: Echo\n  domain: template\n  input: {source: }\n"
        "variables: {source: !input source}\nsensor:\n  state: '{{ states(source) }}'\n"
    ),
}
T, P = "packages/templates.yaml", "packages/platforms.yaml"
PLACES = {
    "sensor.porch_mood": (T, "name: Porch mood"),
    "sensor.reserve": (T, "unique_id: spare"),
    "sensor.template_sensor": (T, "state: nameless"),
    "sensor.made_up": (T, "'Made'"),
    "switch.lone": (T, "name: Lone"),
    "sensor.last_ring": (T, "name: Last ring"),
    "binary_sensor.ringing": (T, "name: Ringing"),
    "sensor.keeper": (T, "name: Keeper"),
    "sensor.echo": (T, "use_blueprint:"),
    "sensor.single": ("parts/single.yaml", "name: Single"),
    "sensor.listed": ("parts/sensors/a.yaml", "name: Listed"),
    "sensor.merged": ("parts/blocks/a.yaml", "name: Merged"),
    "light.outside": (P, "platform: group"),
    "sensor.max_sensor": (P, "platform: min_max"),
    "sensor.mean_use": (P, "platform: statistics"),
    "sensor.porch_hours": (P, "platform: history_stats"),
    "sensor.use_rate": (P, "platform: derivative"),
    "sensor.use_sum": (P, "platform: integration"),
    "sensor.smooth_use": (P, "platform: filter"),
    "binary_sensor.much_use": (P, "platform: threshold"),
    "binary_sensor.night": (P, "platform: tod"),
    "binary_sensor.use_rising": (P, "use_rising:"),
    "binary_sensor.somebody_out": (P, "platform: bayesian"),
    "climate.shed": (P, "platform: generic_thermostat"),
    "humidifier.damp": (P, "name: Damp"),
    "sensor.compensation_sensor_single": (P, "corrected:"),
    "sensor.daily_use": (P, "daily_use:"),
    "select.billed": (P, "billed:"),
}


@pytest.fixture(scope="module")
async def booted(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("yaml"), files=FILES, recorder=True) as house:
        house.builder = await house.client()
        yield house


@pytest.fixture
async def home(booted):
    """Each test takes back what it did, so that the files and the entities are as they were."""
    files, entities = yaml_files(booted), set(booted.hass.states.async_entity_ids())
    yield booted
    await booted.hass.async_block_till_done()
    assert yaml_files(booted) == files
    assert set(booted.hass.states.async_entity_ids()) == entities


async def made(house, tool, **arguments):
    """Make a change, approving it if it waits, and return how it ended."""
    reply = await house.builder.call(tool, **arguments)
    if reply["status"] == "pending_approval":
        await approve(house, reply)
        reply = await house.builder.call("ha_get_changes", change_id=reply["change_id"], wait=20)
    return reply


async def edit(house, helper, **arguments):
    return await made(house, "ha_set", kind="helper", id=helper, **arguments)


async def undo(house, reply):
    assert (await made(house, "ha_undo", change_id=reply["change_id"]))["status"] == "applied"


def differences(before, after):
    old, new = (b"".join(it.values()).decode().splitlines() for it in (before, after))
    return [f"{it[0]} {it[1:].strip()}" for it in ndiff(old, new) if it[0] in "+-"]


def shown(house, entity_id, attribute=None):
    state = house.hass.states.get(entity_id)
    return state and (state.attributes.get(attribute) if attribute else state.state)


async def test_each_is_listed_and_read_with_its_file_and_line(home):
    listed = await home.builder.call("ha_list", kind="helper", limit=500)
    rows = {it["id"]: it for it in listed["objects"]}
    for entity_id, (file, text) in PLACES.items():
        assert shown(home, entity_id) is not None
        assert (rows[entity_id]["file"], rows[entity_id].get("state")) == (file, None)
        got = await home.builder.call("ha_get", kind="helper", id=entity_id)
        assert text in FILES[file].splitlines()[got["line"] - 1], entity_id
    for twin in ("sensor.twin", "sensor.twin_2"):
        got = await home.builder.call("ha_get", kind="helper", id=twin)
        assert list(got["config"].values()) == ["Twin", "mdi:account-multiple", shown(home, twin)]
    meter = await home.builder.call("ha_get", kind="helper", id="sensor.billed_night")
    assert (meter["id"], meter["helper_type"]) == ("select.billed", "utility_meter")
    assert meter["other_entities"] == ["sensor.billed_peak", "sensor.billed_night"]


@pytest.mark.parametrize(
    ("helper", "key", "value", "attribute"),
    [
        *(
            (f"sensor.{it}", "state", "new", None)
            for it in ("porch_mood", "reserve", "twin", "twin_2", "template_sensor", "made_up")
        ),
        *((f"sensor.{it}", "state", "new", None) for it in ("single", "listed", "merged")),
        ("switch.lone", "icon", "mdi:star", "icon"),
        ("sensor.reserve", "name", "Other", "friendly_name"),
        ("sensor.last_ring", "name", "Bell", "friendly_name"),
        ("light.outside", "name", "Garden", "friendly_name"),
        ("sensor.mean_use", "name", "MEAN use", "friendly_name"),
        ("sensor.porch_hours", "name", "PORCH hours", "friendly_name"),
        ("sensor.use_rate", "name", "USE rate", "friendly_name"),
        ("sensor.smooth_use", "name", "SMOOTH use", "friendly_name"),
        ("binary_sensor.use_rising", "friendly_name", "Climbing", "friendly_name"),
        ("binary_sensor.somebody_out", "probability_threshold", 0.75, "probability_threshold"),
        ("climate.shed", "max_temp", 22, "max_temp"),
    ],
)
async def test_an_edit_changes_its_own_line_and_entity_alone(home, helper, key, value, attribute):
    files, was = yaml_files(home), shown(home, helper, attribute)
    others = {it: home.entity(it) for it in PLACES if it != helper and "ring" not in it}
    reply = await edit(home, helper, config={key: value})
    assert reply["status"] == "applied", reply
    assert shown(home, helper, attribute) == value
    lines = differences(files, yaml_files(home))
    assert len(lines) <= 2
    assert all(f"{key}:" in it for it in lines)
    assert all(home.entity(name) is it for name, it in others.items())
    await undo(home, reply)
    assert shown(home, helper, attribute) == was


async def test_namesakes_keep_their_ids_when_one_is_loaded_again(home):
    first, second = "sensor.sensor_tally_derivative", "sensor.sensor_tally_derivative_2"
    reply = await edit(home, first, config={"round": 4})
    for helper, digits in (first, 4), (second, 3):
        got = await home.builder.call("ha_get", kind="helper", id=helper)
        assert got["config"]["round"] == home.entity(helper)._round_digits == digits
    await undo(home, reply)


async def test_a_rename_says_which_ids_follow_the_source(home):
    reply = await made(home, "ha_refactor", old="sensor.tally", new="sensor.count")
    assert any("changes to sensor.sensor_count_derivative_2" in it for it in reply["warnings"])
    assert shown(home, "sensor.sensor_count_derivative_2", "source") == "sensor.count"
    await undo(home, reply)


async def test_a_replacement_lists_a_helper_whose_id_it_would_change(home):
    arguments = {"old": "sensor.tally", "new": "sensor.single", "mode": "replace"}
    reply = await home.builder.call("ha_refactor", **arguments, dry_run=True)
    assert ["would change the entity id" in it["why"] for it in reply["not_rewritten"]] == [
        True
    ] * 2


async def test_a_blueprints_inputs_are_edited(home):
    patch = replace("/use_blueprint/input/source", "sensor.single")
    reply = await edit(home, "sensor.echo", patch=patch)
    assert (reply["status"], shown(home, "sensor.echo")) == ("applied", "3")
    await undo(home, reply)


async def test_shared_triggers_change_for_the_whole_block_and_run_once(home):
    rang = []
    stop = home.hass.bus.async_listen("rang", rang.append)
    reply = await edit(
        home, "sensor.last_ring", patch=replace("/block/trigger/0/event_type", "knock")
    )
    assert [it["id"] for it in reply["objects"]] == ["sensor.last_ring", "binary_sensor.ringing"]
    for event in ("ring", "knock"):
        home.hass.bus.async_fire(event)
        await home.hass.async_block_till_done()
        assert len(rang) == (event == "knock")
    assert (shown(home, "sensor.last_ring"), shown(home, "binary_sensor.ringing")) == (
        "event",
        "on",
    )
    await undo(home, reply)
    for event in ("ring", "knock"):
        home.hass.bus.async_fire(event)
    await home.hass.async_block_till_done()
    stop()
    assert len(rang) == 2


@pytest.mark.parametrize(
    ("helper", "config", "integration"),
    [
        ("sensor.daily_use", {"cycle": "weekly"}, "utility_meter"),
        ("select.billed", {"tariffs": ["peak", "night", "noon"]}, "utility_meter"),
        ("binary_sensor.night", {"after": "23:00"}, "tod"),
        ("binary_sensor.much_use", {"upper": 7}, "threshold"),
        ("sensor.use_sum", {"round": 1}, "integration"),
    ],
)
async def test_without_a_reload_it_is_saved_and_not_applied(home, helper, config, integration):
    running = home.entity(helper)
    reply = await edit(home, helper, config=config)
    assert (reply["status"], reply["needs_restart"]) == ("needs_restart", [integration])
    got = await home.builder.call("ha_get", kind="helper", id=helper)
    assert got["config"].items() >= config.items()
    assert home.entity(helper) is running
    # What runs was never changed, so the undo needs no restart.
    await undo(home, reply)


def test_the_integrations_that_reload_are_those_with_a_reload_service():
    def reloads(name):
        services = Path(
            import_module("homeassistant.components").__path__[0], name, "services.yaml"
        )
        return services.exists() and "reload" in load_yaml_dict(services)

    assert set(filter(reloads, INTEGRATIONS)) == RELOADABLE


@pytest.mark.parametrize(
    ("helper", "change", "words"),
    [
        ("sensor.porch_mood", {"device_class": "nonsense"}, "/device_class"),
        ("sensor.porch_mood", {"state": "{{ 1 +"}, "/state"),
        ("sensor.porch_mood", {"state": "{{ states('light.nowhere') }}"}, "No entity"),
        ("sensor.porch_mood", {"name": "Other"}, "default_entity_id: sensor.porch_mood"),
        ("sensor.porch_mood", {"unique_id": "spare"}, "unique_id"),
        ("sensor.porch_mood", {"block": {"light": []}}, "key of a block"),
        ("sensor.reserve", {"unique_id": "other"}, "unique_id"),
        ("sensor.mean_use", {"name": "Other"}, "First give it a unique_id"),
        ("sensor.mean_use", {"sampling_size": "many"}, "/sampling_size"),
        ("sensor.mean_use", {"platform": "command_line"}, "only be of the type statistics"),
        ("binary_sensor.use_rising", {"invert": "maybe"}, '"/invert'),
        ("sensor.daily_use", {"cycle": "often"}, '"/cycle'),
        ("sensor.daily_use", {"tariffs": ["a"]}, "a select"),
        ("sensor.echo", {"use_blueprint": {"path": "own/echo.yaml"}}, "source"),
        ("sensor.echo", {"use_blueprint": {"path": "own/none.yaml"}}, "none.yaml"),
    ],
)
async def test_a_bad_edit_is_refused_with_its_cause(home, helper, change, words):
    result = await home.builder.raw("ha_set", kind="helper", id=helper, config=change)
    assert result.is_error
    assert words in result.content[0].text


async def test_one_without_a_unique_id_keeps_its_entity_id_under_a_new_name(home):
    kept = {"name": "Other", "default_entity_id": "sensor.porch_mood"}
    reply = await edit(home, "sensor.porch_mood", config=kept)
    assert shown(home, "sensor.porch_mood", "friendly_name") == "Other"
    await undo(home, reply)
    first = await edit(home, "sensor.mean_use", config={"unique_id": "mean"})
    second = await edit(home, "sensor.mean_use", config={"name": "Other"})
    assert shown(home, "sensor.mean_use", "friendly_name") == "Other"
    await undo(home, second)
    await undo(home, first)
    assert er.async_get(home.hass).async_get("sensor.mean_use") is None


@pytest.mark.parametrize(
    "helper",
    [
        *("sensor.porch_mood", "sensor.twin_2", "sensor.template_sensor", "sensor.made_up"),
        *("switch.lone", "sensor.last_ring", "binary_sensor.ringing", "sensor.echo"),
        *("sensor.listed", "sensor.merged", "light.outside", "binary_sensor.use_falling"),
        "climate.shed",
    ],
)
async def test_a_deleted_one_is_gone_and_comes_back(home, helper):
    entities = set(home.hass.states.async_entity_ids())
    reply = await made(home, "ha_delete", kind="helper", id=helper)
    assert reply["status"] == "applied", reply
    assert entities - set(home.hass.states.async_entity_ids()) == {helper}
    await home.hass.services.async_call("template", "reload", blocking=True)
    await home.hass.async_block_till_done()
    assert entities - set(home.hass.states.async_entity_ids()) == {helper}
    await undo(home, reply)


async def test_a_delete_is_refused_if_it_is_used_or_its_id_would_pass_on(home):
    used = await home.builder.fail("ha_delete", kind="helper", id="sensor.reserve")
    assert used["used_by"][0].startswith("helper climate.shed at /target_sensor")
    twin = await home.builder.fail("ha_delete", kind="helper", id="sensor.twin")
    assert "would take over sensor.twin" in twin["error"]


TICKS = {"block": {"triggers": [{"trigger": "event", "event_type": "tick"}]}}
ECHO = {"use_blueprint": {"path": "own/echo.yaml", "input": {"source": LAMP}}}


@pytest.mark.parametrize(
    ("entity_id", "file", "config"),
    [
        ("sensor.fresh", T, {"helper_type": "template", "template_type": "sensor", "state": "1"}),
        ("sensor.fresh", P, {"helper_type": "template", "template_type": "sensor"} | ECHO),
        (
            "binary_sensor.fresh",
            "parts/blocks/new.yaml",
            {"helper_type": "template", "template_type": "binary_sensor", "state": "on"} | TICKS,
        ),
        ("switch.fresh", "packages/new.yaml", {"platform": "group", "entities": ["switch.lone"]}),
        ("climate.fresh", P, {"platform": "generic_thermostat", "heater": "switch.lone"}),
        ("binary_sensor.fresh", P, {"helper_type": "trend", "entity_id": METER}),
    ],
)
async def test_a_new_one_is_written_and_loaded(home, entity_id, file, config):
    sensor = {"target_sensor": "sensor.single"} if "heater" in config else {}
    config = {"name": "Fresh"} | config | sensor
    reply = await made(home, "ha_set", kind="helper", file=file, config=config)
    assert (reply["status"], reply["id"], reply["file"]) == ("applied", entity_id, file)
    assert shown(home, entity_id, "friendly_name") == "Fresh"
    assert er.async_get(home.hass).async_get(entity_id).config_entry_id is None
    await undo(home, reply)


async def test_steps_of_one_change_find_what_earlier_ones_moved(home):
    steps = [
        {"op": "delete", "id": "sensor.porch_mood"},
        {"op": "set", "id": "sensor.twin", "config": {"state": "one"}},
        {"op": "set", "id": "sensor.twin", "config": {"icon": "mdi:star"}},
        {"op": "set", "id": "sensor.made_up", "config": {"state": "two"}},
    ]
    reply = await made(home, "ha_apply", changes=[it | {"kind": "helper"} for it in steps])
    states = [shown(home, f"sensor.{it}") for it in ("porch_mood", "twin", "twin_2", "made_up")]
    assert states == [None, "one", "second", "two"]
    await undo(home, reply)


@pytest.mark.parametrize("helper", ["sensor.porch_mood", "light.outside"])
async def test_deleting_and_creating_moves_one(home, helper):
    got = await home.builder.call("ha_get", kind="helper", id=helper)
    config = got["config"] | {"helper_type": got["helper_type"]}
    new = {"op": "set", "create": True, "file": "packages/new.yaml", "config": config}
    steps = [it | {"kind": "helper", "id": helper} for it in ({"op": "delete"}, new)]
    reply = await made(home, "ha_apply", changes=steps)
    assert (reply["status"], reply["id"], reply["file"]) == ("applied", helper, "packages/new.yaml")
    assert shown(home, helper) == shown(home, LAMP)
    assert reply["hash"] == got["hash"]
    await undo(home, reply)


async def test_a_load_that_fails_puts_the_old_one_back(home, monkeypatch):
    monkeypatch.setattr(loading, "_LOAD_SECONDS", 0.2)
    home.expect_error("failed to setup")
    device = er.async_get(home.hass).async_get(LAMP).device_id
    # The schema passes this step, and the entity's setup does not.
    step = {"device_id": device, "domain": "light", "type": "dance", "entity_id": LAMP}
    reply = await home.builder.fail(
        "ha_set", kind="helper", id="switch.lone", config={"turn_on": [step]}
    )
    assert "did not load switch.lone" in reply["error"]
    assert home.entity("switch.lone") is not None


async def test_a_new_meter_waits_for_a_restart(home):
    config = {"helper_type": "utility_meter", "name": "Fresh", "source": METER}
    reply = await made(home, "ha_set", kind="helper", file=P, config=config)
    assert (reply["status"], reply["id"]) == ("needs_restart", "sensor.fresh")
    assert (await home.builder.call("ha_get", kind="helper", id="sensor.fresh"))[
        "state"
    ] == "not loaded"
    await undo(home, reply)


async def test_an_undo_keeps_what_was_written_since(home):
    gone = await made(home, "ha_delete", kind="helper", id="sensor.last_ring")
    file = home.config_dir / T
    file.write_text(
        file.read_text().replace("    binary_sensor:", "    # Chimes\n    binary_sensor:")
    )
    await undo(home, gone)
    assert "# Chimes" in file.read_text()
    assert file.read_text().count("event: rang") == 1
    assert shown(home, "sensor.last_ring") is not None
    file.write_text(TEMPLATES)
    await home.hass.services.async_call("template", "reload", blocking=True)


async def test_references_name_the_helper_and_the_line(home):
    found = await home.builder.call("ha_find_references", id=LAMP, limit=500)
    rows = {it["id"]: it for it in found["used_by"] if it.get("file") in (T, P) and "via" not in it}
    assert set(rows) == {
        *("sensor.porch_mood", "sensor.last_ring", "binary_sensor.ringing", "sensor.echo"),
        *("light.outside", "sensor.porch_hours", "binary_sensor.somebody_out"),
    }
    for row in rows.values():
        assert row["kind"] == "helper"
        assert LAMP in FILES[row["file"]].splitlines()[row["line"] - 1]


@pytest.mark.parametrize(
    ("old", "restart"),
    [
        (LAMP, None),
        (METER, ["integration", "threshold", "utility_meter"]),
        ("sensor.reserve", None),
    ],
)
async def test_a_rename_reaches_them(home, old, restart):
    files, new = yaml_files(home), f"{old}_new"
    reply = await made(home, "ha_refactor", old=old, new=new)
    assert (reply["status"], reply.get("needs_restart")) == ("applied", restart), reply
    assert "not_rewritten" not in reply
    for file in (T, P):
        assert yaml_files(home)[file] == files[file].replace(old.encode(), new.encode())
    if old == LAMP:
        assert shown(home, "light.outside", "entity_id") == [new]
        assert shown(home, "sensor.echo") == shown(home, "sensor.porch_mood") == shown(home, new)
    await undo(home, reply)


@pytest.mark.parametrize(
    ("helper", "path", "in_file", "value"),
    [
        ("switch.lone", "/turn_on/-", "/template/0/switch/turn_on/-", UNLOCK),
        ("sensor.last_ring", "/block/action/-", "/template/1/action/-", UNLOCK),
        ("sensor.porch_mood", "/state", "/template/0/sensor/0/state", "!secret wifi_password"),
        ("sensor.keeper", "/state", "/template/5/sensor/state", "{{ word | upper }}"),
        (
            "sensor.porch_mood",
            "/state",
            "/template/0/sensor/0/state",
            "{{ states('input_text.hush') }}",
        ),
        # Its neighbour would show what the trigger saw.
        (
            "binary_sensor.ringing",
            "/block/trigger/1/entity_id",
            "/template/1/trigger/1/entity_id",
            "input_text.hush",
        ),
        ("sensor.max_sensor", "/entity_ids/-", "/sensor/0/entity_ids/-", "input_text.hush"),
    ],
)
async def test_what_waits_as_a_files_edit_waits_as_a_helpers(home, helper, path, in_file, value):
    for kind, name, where in ("file", PLACES[helper][0], in_file), ("helper", helper, path):
        patch = [{"op": "add", "path": where, "value": value}]
        reply = await home.builder.call("ha_set", kind=kind, id=name, patch=patch, dry_run=True)
        assert reply["needs_approval"], kind


async def test_a_plain_edit_goes_ahead(home):
    arguments = {"kind": "helper", "id": "sensor.porch_mood", "config": {"state": "{{ 1 }}"}}
    assert "needs_approval" not in await home.builder.call("ha_set", **arguments, dry_run=True)


async def test_an_include_reaches_no_further_than_a_files_would(home):
    private = home.config_dir / "private.txt"
    private.write_text("mine")
    config = {"state": "!include ../private.txt"}
    reply = await home.builder.fail("ha_set", kind="helper", id="sensor.porch_mood", config=config)
    assert reply["code"] == "denied"


async def test_a_block_with_a_hidden_entity_keeps_its_triggers(home):
    client = await home.client(visibility={"hide": {"entities": ["binary_sensor.ringing"]}})
    listed = await client.call("ha_list", kind="helper", limit=500)
    assert "binary_sensor.ringing" not in str(listed)
    patch = replace("/block/trigger/0/event_type", "knock")
    reply = await client.fail("ha_set", kind="helper", id="sensor.last_ring", patch=patch)
    assert reply["code"] == "denied"


BROKEN = """\
template:
  - sensor:
      - {name: Sound, state: "{{ states('light.porch_light') }}"}
      - {name: Faulty, state: "1", device_class: nonsense}
  - sensor:
      - {name: First, unique_id: both, state: "1"}
      - {name: Second, unique_id: both, state: "2"}
sensor:
  - platform: template
    sensors:
      old: {value_template: "{{ states('light.porch_light') }}"}
utility_meter:
  use: {source: sensor.coffee_maker_energy, cycle: daily}
"""


async def test_what_does_not_load_is_mended_and_what_needs_a_restart_gets_one(tmp_path):
    watchdog.expected.append(
        "Invalid config for 'template'|unique IDs|platform key|does not support"
    )
    async with boot(tmp_path, files={"packages/broken.yaml": BROKEN}) as house:
        house.builder = client = await house.client()
        assert (await client.call("ha_get", kind="helper", id="sensor.sound"))[
            "state"
        ] == "not loaded"
        assert (await client.fail("ha_get", kind="helper", id="sensor.old"))["code"] == "not_found"
        renamed = await made(house, "ha_refactor", old=LAMP, new="light.stoop")
        assert "Another entity in its block" in str(renamed["warnings"])
        assert LAMP not in (house.config_dir / "packages/broken.yaml").read_text()

        await edit(house, "sensor.faulty", patch=[{"op": "remove", "path": "/device_class"}])
        assert shown(house, "sensor.sound") == shown(house, "light.stoop")
        reply = await edit(house, "packages/broken.yaml:7", config={"unique_id": "own"})
        assert (reply["id"], shown(house, "sensor.second")) == ("sensor.second", "2")

        # Nothing has loaded this integration yet.
        group = {"helper_type": "min_max", "name": "Most", "entity_ids": ["sensor.second"]}
        await made(house, "ha_set", kind="helper", file="packages/broken.yaml", config=group)
        assert shown(house, "sensor.most") == "2.0"

        reply = await edit(house, "sensor.use", config={"cycle": "weekly"})
        await house.restart()
        house.builder = await house.connect(client.url)
        assert house.entity("sensor.use")._period == "weekly"
        undone = await made(house, "ha_undo", change_id=reply["change_id"])
        assert undone["status"] == "needs_restart"
