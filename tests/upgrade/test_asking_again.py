"""Each rule that the changelog offers brings back a question that 1.0.0 asked."""

import json
from pathlib import Path
import re

import pytest

from homeassistant.helpers import config_validation as cv
from tests.editing import replace
from tests.harness import boot
from tests.small_homes import settings

CHANGELOG = (Path(__file__).parents[2] / "CHANGELOG.md").read_text()
RULES = dict(re.findall(r'(?m)^\| ([^|]+) \| `(\{"decision": "ask".*?\})`', CHANGELOG))
PACKAGE = """
input_boolean: {publish: , picture: , first: , second: }
recorder: {purge_keep_days: 10}
group: {lamps: [light.kitchen_lamp]}
template: [{sensor: [{name: Answer, unique_id: answer, state: "{{ 41 }}"}]}]
automation:
  - triggers: [{trigger: state, entity_id: input_boolean.publish}]
    actions: [{action: mqtt.publish, data: {topic: wall/display, payload: Hello}}]
  - triggers: [{trigger: state, entity_id: input_boolean.picture}]
    actions: [{action: camera.snapshot, entity_id: camera.driveway, data: {filename: a.jpg}}]
  - triggers: [{trigger: state, entity_id: input_boolean.first}]
    actions: [{action: input_boolean.toggle, entity_id: input_boolean.second}]
  - triggers: [{trigger: state, entity_id: input_boolean.second}]
    actions: [{action: homeassistant.restart}]
"""


def call(service, target=None, **data):
    return "ha_call_service", {"service": service, "target": target, "data": data}


def edit(kind, key, **how):
    return "ha_set", {"kind": kind, "id": key, **how}


def file_edit(old, new):
    return edit("file", "packages/extra.yaml", config={"text": PACKAGE.replace(old, new)})


CASES = [
    ("Closing an open", call("cover.close_cover", "cover.garage_door")),
    ("Your own", call("input_boolean.toggle", "input_boolean.publish")),
    ("Messages by", call("telegram_bot.send_message", message="Hello")),
    ("Camera snapshots", call("input_boolean.toggle", "input_boolean.picture")),
    ("A restart", call("input_boolean.toggle", "input_boolean.first")),
    ("Turning off a silent", call("siren.turn_off", "siren.horn")),
    ("Edits that leave", edit("automation", "hallway_motion_light", config={"alias": "Hall"})),
    ("Moving a lock", edit("device", "Front Door", config={"area_id": "office"})),
    ("Edits of groups", edit("helper", "sensor.answer", patch=replace("/state", "{{ 42 }}"))),
    ("Edits of groups", edit("group", "group.lamps", config={"entities": ["light.porch_light"]})),
    ("YAML edits", file_edit("days: 10", "days: 20")),
]


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    files = {"packages/extra.yaml": PACKAGE}
    async with boot(tmp_path_factory.mktemp("house"), files=files) as house:
        for domain, name in (("mqtt", "publish"), ("telegram_bot", "send_message")):
            house.hass.services.async_register(domain, name, lambda _: None, cv.match_all)
        await house.add("siren", "Horn", is_on=False)
        door = {"entity_id": "cover.garage_door"}
        await house.hass.services.async_call("cover", "open_cover", door, blocking=True)
        house.builder = await house.client()
        yield house


def test_every_rule_has_a_case():
    assert len(RULES) == len({start for start, _ in CASES})


@pytest.mark.parametrize(("start", "request_"), CASES, ids=[it[0] for it in CASES])
async def test_the_rule_brings_the_question_back(home, start, request_):
    (rule,) = (json.loads(it) for what, it in RULES.items() if what.startswith(start))
    tool, arguments = request_
    waits = []
    for rules in ([], [rule]):
        await settings(home, rules=rules)
        waits.append("needs_approval" in await home.builder.call(tool, **arguments, dry_run=True))
    assert waits == [False, True]
