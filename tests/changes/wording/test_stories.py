"""What the owner is told of a change."""

import re

import pytest

from homeassistant.helpers import device_registry as dr, entity_registry as er
from homeassistant.util.yaml import load_yaml_dict
from tests.editing import approve
from tests.harness import boot

BEDTIME = """
- id: '1735829912399'
  alias: Bedtime lamp
  triggers: [{trigger: state, entity_id: person.alex, to: home}]
  conditions: [{condition: sun, after: sunset}]
  actions:
    - {action: light.turn_on, target: {entity_id: light.kitchen_lamp}}
- id: '1735829912400'
  alias: Welcome
  triggers: [{trigger: time, at: '07:30:00'}]
  actions:
    - {action: light.turn_on, target: {entity_id: light.kitchen_lamp}}
    - {action: lock.unlock, target: {entity_id: lock.front_door}, data: {code: !secret alarm_code}}
    - {action: lock.lock, target: {entity_id: lock.front_door}}
"""
UNLOCK = {"action": "lock.unlock", "target": {"entity_id": "lock.front_door"}}
LAMP = {"action": "light.turn_off", "target": {"entity_id": "light.kitchen_lamp"}}
DOOR = {"entity_id": "lock.front_door"}


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    files = {"automations.yaml": BEDTIME}
    async with boot(tmp_path_factory.mktemp("home"), files=files) as house:
        await house.ws("mcp_steward/settings/update", settings={"ask_always": True})
        house.assistant = await house.client(name="Claude")
        yield house


async def shown(house, tool="ha_set", language="en", **arguments):
    """Ask for a change, and return what the owner sees before denying it."""
    reply = await house.assistant.call(tool, **arguments)
    change = {"change_id": reply["change_id"], "language": language}
    seen = await house.ws("mcp_steward/changes/get", **change)
    await house.ws("mcp_steward/changes/decide", **change, approve=False)
    return seen


async def edited(house, *patch, automation="1735829912399", **more):
    return await shown(house, kind="automation", id=automation, patch=list(patch), **more)


def add(path, value):
    return {"op": "add", "path": path, "value": value}


def lines(change):
    return [(it["how"], it["text"]) for it in change["lines"]]


async def test_an_added_unlock_is_one_sentence_with_names(home):
    change = await edited(home, add("/actions/-", UNLOCK))
    assert change["title"] == "Change the automation “Bedtime lamp”"
    assert change["lines"] == [
        {
            "how": "added",
            "about": "Bedtime lamp",
            "text": "When Alex comes home, if it is after sunset, it will now also unlock Front Door.",
        }
    ]
    unlock = {"how": "added", "text": "Unlock Front Door", "why": "A lock"}
    assert unlock | {"route": ["Bedtime lamp"]} in change["reaches"]
    assert "  alias: Bedtime lamp" in change["diff"].splitlines()
    assert re.search(
        r"^  +.*light\.kitchen_lamp.*\n\+ +- action: lock\.unlock", change["diff"], re.MULTILINE
    )


@pytest.mark.parametrize(
    ("language", "title", "words"),
    [
        ("de", "Automation „Bedtime lamp“ ändern", "Wenn Alex nach Hause kommt"),
        ("es", "Cambiar la automatización «Bedtime lamp»", "desbloquear Front Door"),
        ("fr", "Modifier l'automatisation « Bedtime lamp »", "déverrouiller Front Door"),
        ("nl", "Automatisering “Bedtime lamp” wijzigen", "Front Door ontgrendelen"),
    ],
)
async def test_it_is_shown_in_the_viewers_language(home, language, title, words):
    change = await edited(home, add("/actions/-", UNLOCK), language=language)
    assert change["title"] == title
    assert words in change["lines"][0]["text"]
    assert "A lock" not in str(change["reaches"])


async def test_a_removed_step_does_not_read_like_an_added_one(home):
    change = await edited(home, {"op": "remove", "path": "/actions/1"}, automation="1735829912400")
    ((how, text),) = lines(change)
    assert how == "removed"
    assert text.startswith("When it is 07:30, it will no longer unlock Front Door")
    assert ("removed", "Will no longer unlock Front Door") in [
        (it["how"], it["text"]) for it in change["reaches"]
    ]
    secret = load_yaml_dict(str(home.config_dir / "secrets.yaml"))["alarm_code"]
    assert not re.search(rf"\b{secret}\b", str([change["lines"], change["diff"]]))


@pytest.mark.parametrize(
    ("trigger", "words"),
    [
        (
            {"trigger": "state", **DOOR, "to": "jammed", "for": "00:05:00"},
            "Front Door changes to “Jammed” for 5 minutes",
        ),
        (
            {"trigger": "state", "entity_id": "binary_sensor.hallway_motion", "to": "on"},
            "changes to “Detected”",
        ),
        ({"platform": "state", "entity_id": "person.alex", "from": "home"}, "Alex leaves home"),
        ({"trigger": "numeric_state", "entity_id": "zone.home", "below": 1}, "gets below 1"),
        (
            {"trigger": "sun", "event": "sunset", "offset": "-01:30:00"},
            "it is 1 hour and 30 minutes before sunset",
        ),
        ({"trigger": "time_pattern", "minutes": "/5"}, "the clock has moved on by 5 minutes"),
        ({"trigger": "homeassistant", "event": "start"}, "Home Assistant starts"),
        (
            {"trigger": "event", "event_type": "go", "event_data": {"a": 1}},
            "the event “go” occurs (event data: (a: 1))",
        ),
        (
            {"trigger": "webhook", "webhook_id": "hush_hush_hush", "local_only": False},
            "also from the internet",
        ),
        (
            {"trigger": "template", "value_template": "{{ is_state('lock.front_door', 'x') }}"},
            "a template about Front Door is true",
        ),
        ({"trigger": "lock.jammed", "target": DOOR}, "“Lock jammed” is reported for Front Door"),
    ],
)
async def test_a_new_trigger_is_worded_with_what_it_sets_off(home, trigger, words):
    (how, text), (_, then) = lines(await edited(home, add("/triggers/-", trigger)))
    assert how == "added"
    assert text.startswith("It will now also run when ")
    assert words in text
    assert then.endswith("it will turn on Kitchen Lamp.")


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"delay": {"seconds": 90}}, "wait 1 minute and 30 seconds"),
        (
            {
                "action": "light.turn_on",
                "target": {"area_id": "kitchen"},
                "data": {"brightness_pct": 30},
            },
            "turn on what is in the area Kitchen (Brightness: 30%)",
        ),
        (
            {"action": "light.turn_on", "target": {"entity_id": "{{ lamp }}"}},
            "turn on whatever a template picks",
        ),
        (
            {"action": "script.turn_on", "entity_id": "script.movie_time", "alias": "Nothing"},
            "run Movie time",
        ),
        (
            {"if": [{"condition": "state", **DOOR, "state": "locked"}], "then": [LAMP]},
            "if Front Door is “Locked”, it will now also turn off",
        ),
        (
            {"if": [{"condition": "time", "after": "22:00:00"}], "then": [], "else": [LAMP]},
            "unless it is after 22:00, it will",
        ),
        ({"repeat": {"count": 3, "sequence": [LAMP]}}, "repeatedly (times: 3), it will"),
        (
            {"not": [{"condition": "state", **DOOR, "state": "locked"}]},
            "go on only if Front Door is not “Locked”",
        ),
        (
            {"wait_for_trigger": [{"trigger": "sun", "event": "sunrise"}]},
            "wait until the sun rises",
        ),
    ],
)
async def test_a_new_step_is_worded(home, step, words):
    ((how, text),) = lines(await edited(home, add("/actions/-", step)))
    assert how == "added"
    assert words in text


async def test_a_changed_step_names_both_sides(home):
    change = await edited(home, add("/actions/0/data", {"brightness_pct": 30}))
    ((how, text),) = lines(change)
    assert how == "changed"
    assert text.endswith("(Brightness: 30%). Until now it would turn on Kitchen Lamp.")


async def test_a_dropped_condition_is_named(home):
    change = await edited(home, {"op": "remove", "path": "/conditions/0"})
    assert lines(change)[0] == ("removed", "It will no longer check whether it is after sunset.")


async def test_a_device_is_named_in_the_words_and_in_the_diff(home):
    entry = er.async_get(home.hass).async_get("lock.front_door")
    step = {"device_id": entry.device_id, "domain": "lock", "entity_id": entry.id, "type": "unlock"}
    change = await edited(home, add("/actions/-", step))
    assert lines(change)[0][1].endswith("it will now also unlock Front Door.")
    device = dr.async_get(home.hass).async_get(entry.device_id)
    assert f"{device.id}  # {device.name}" in change["diff"]
    assert not re.search("[0-9a-f]{32}", str([change[it] for it in ("title", "lines", "reaches")]))


async def test_settings_are_worded_with_names(home):
    config = {"name": "Reading lamp", "area_id": "hallway"}
    change = await shown(home, kind="entity", id="light.kitchen_lamp", config=config)
    assert change["title"] == "Change the entity “Kitchen Lamp”"
    assert {it[1] for it in lines(change)} == {
        "Name is set to “Reading lamp”.",
        "Area is set to Hallway.",
    }


async def test_a_short_title_has_lines_that_leave_nothing_out(home):
    names = [f"Room {it}" for it in range(30)]
    steps = [{"op": "set", "kind": "area", "config": {"name": it}} for it in names]
    change = await shown(home, "ha_apply", changes=steps)
    assert change["title"].endswith("and 28 more")
    assert [it["about"] for it in change["lines"]] == names
    assert len(change["reaches"]) == len(names)


async def test_a_new_id_does_not_read_as_a_change_of_behavior(home):
    rename = {"mode": "rename", "old": "light.kitchen_lamp", "new": "light.counter"}
    change = await shown(home, "ha_refactor", **rename)
    told = {it["about"]: it["text"] for it in change["lines"]}
    assert told["Kitchen Lamp"] == "Its entity ID changes from light.kitchen_lamp to light.counter."
    assert told["Bedtime lamp"] == "It uses the new ID, and does the same as before."


async def test_a_wait_of_no_time_is_left_out(home):
    trigger = {"trigger": "state", **DOOR, "to": "jammed", "for": {"hours": 0, "seconds": 0}}
    assert lines(await edited(home, add("/triggers/-", trigger)))[0][1].endswith("“Jammed”.")


async def test_a_new_script_is_named_on_the_route(home):
    change = await shown(home, kind="script", config={"alias": "Let Sam in", "sequence": [UNLOCK]})
    assert ("added", "When it is run, it will unlock Front Door.") in lines(change)
    assert change["reaches"][-1]["route"] == ["Let Sam in"]


async def test_a_call_is_titled_by_what_it_does(home):
    call = {"service": "lock.unlock", "target": "lock.front_door"}
    assert (await shown(home, "ha_call_service", **call))["title"] == "Unlock Front Door"
    assert (await shown(home, "ha_call_service", "de", **call))["title"] == "Front Door entriegeln"


async def test_an_undo_reads_as_what_it_does(home):
    patch = [add("/actions/-", UNLOCK)]
    reply = await home.assistant.call("ha_set", kind="automation", id="1735829912399", patch=patch)
    await approve(home, reply)
    change = await shown(home, "ha_undo", change_id=reply["change_id"])
    assert change["title"].endswith("“Bedtime lamp” (this takes back an earlier change)")
    ((how, text),) = lines(change)
    assert how == "removed"
    assert text.endswith("it will no longer unlock Front Door.")
    await approve(home, await home.assistant.call("ha_undo", change_id=reply["change_id"]))
