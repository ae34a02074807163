"""Each rule that the changelog offers brings its question back."""

import json
from pathlib import Path
import re

import pytest

from tests.editing import replace
from tests.small_homes import settings

from .support import guarded

CHANGELOG = (Path(__file__).parents[2] / "CHANGELOG.md").read_text()
RULES = dict(re.findall(r'^\| (.+?) \| `(\{"decision": "ask".+?\})`', CHANGELOG, re.MULTILINE))
PACKAGE = """
input_boolean: {first: {}}
template: [{sensor: [{name: Plain, state: "1"}]}]
script:
  close: {sequence: [{action: cover.close_cover, entity_id: cover.garage_door}]}
  ping: {sequence: [{action: rest_command.ping}]}
  tell: {sequence: [{action: telegram_bot.send_message, data: {message: Hello}}]}
  snap: {sequence: [{action: camera.snapshot, entity_id: camera.driveway, data: {filename: a.jpg}}]}
  chain: {sequence: [{action: input_boolean.turn_on, entity_id: input_boolean.first}]}
automation:
  - {triggers: [{trigger: state, entity_id: input_boolean.first}], actions: [{event: later}]}
  - {triggers: [{trigger: event, event_type: later}], actions: [{action: homeassistant.restart}]}
"""
CALL, SET = "ha_call_service", "ha_set"
REQUESTS = {
    "Closing": (CALL, {"service": "script.close"}),
    "Your own": (CALL, {"service": "script.ping"}),
    "Messages": (CALL, {"service": "script.tell"}),
    "Camera snapshots": (CALL, {"service": "script.snap"}),
    "A restart": (CALL, {"service": "script.chain"}),
    "Turning off": (CALL, {"service": "siren.turn_off", "target": "siren.hallway_siren"}),
    "Edits that leave": (SET, {"kind": "script", "id": "ping", "config": {"alias": "Ping"}}),
    "Moving": (
        SET,
        {
            "kind": "entity",
            "id": "lock.front_door",
            "config": {"name": "Door", "area_id": "kitchen"},
        },
    ),
    "Edits of groups": (
        SET,
        {"kind": "helper", "id": "sensor.plain", "patch": replace("/state", "2")},
    ),
    "YAML edits": (
        SET,
        {
            "kind": "file",
            "id": "packages/power.yaml",
            "create": True,
            "config": {"energy": {}},
        },
    ),
}


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    async with guarded(tmp_path_factory.mktemp("rules"), PACKAGE) as it:
        for service in ("rest_command.ping", "telegram_bot.send_message"):
            it.hass.services.async_register(*service.split("."), lambda _: None)
        yield it


@pytest.mark.parametrize("start", REQUESTS)
async def test_the_question_comes_back(home, start):
    (rule,) = (it for row, it in RULES.items() if row.startswith(start))
    tool, arguments = REQUESTS[start]
    await settings(home.house, rules=[])
    assert not await home.reasons(tool, **arguments)
    await settings(home.house, rules=[json.loads(rule)])
    assert "the owner's rule" in (await home.reasons(tool, **arguments))[0]
