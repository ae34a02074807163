"""In a home without a recorder, each tool works or says that it needs one."""

import json

import pytest

from custom_components.mcp_steward.features.catalog import TOOLS
from tests.breaking import LIGHT, RENAME

_AUTOMATION = "automation.hallway_light_off"
_SPARE = {"kind": "label", "config": {"name": "Spare"}, "create": True}
WORKING = {
    "ha_get_overview": {},
    "ha_search": {"query": "lamp"},
    "ha_get_state": {"entity_ids": [LIGHT]},
    "ha_list": {"kind": "automation"},
    "ha_get": {"kind": "entity", "id": LIGHT},
    "ha_describe": {},
    "ha_eval_template": {"template": "{{ 1 }}"},
    "ha_get_changes": {},
    "ha_get_logs": {},
    "ha_get_traces": {"id": _AUTOMATION},
    "ha_backtest": {"id": _AUTOMATION},
    "ha_watch": {"entity_ids": [LIGHT], "seconds": 1},
    "ha_audit": {},
    "ha_find_references": {"id": LIGHT},
    "ha_refactor": {"old": "light.kitchen_lamp", "new": "light.galley_lamp"},
    "ha_call_service": {"service": "light.turn_on", "target": LIGHT},
    "ha_set": RENAME,
    "ha_delete": {"kind": "scene", "id": "cooking", "force": True, "dry_run": True},
    "ha_apply": {"changes": [_SPARE]},
    "ha_undo": {},
    "ha_run_flow": {"integration": "template"},
    "ha_run_code": {"code": "1 + 1"},
}
NEEDING = (
    *(
        ("ha_get_history", {"entity_ids": [LIGHT], "view": it})
        for it in ("summary", "changes", "statistics")
    ),
    ("ha_get_logbook", {}),
    ("ha_explain", {"id": LIGHT}),
    *(("ha_analyze", {"analysis": it}) for it in ("habits", "presence", "database")),
    (
        "ha_operate",
        {
            "kind": "statistic",
            "id": LIGHT,
            "operation": "clear",
            "data": {"start": "2d", "end": "1d"},
        },
    ),
)


def test_every_tool_is_covered():
    # A picture needs a camera, and no history.
    assert {*WORKING, *dict(NEEDING), "ha_get_image"} == {it.name for it in TOOLS}


async def test_most_tools_work(shared_house):
    assert "recorder" not in shared_house.hass.config.components
    client = await shared_house.client(code=True)
    replies = {tool: await client.raw(tool, **arguments) for tool, arguments in WORKING.items()}
    assert not {tool: it.content[0].text for tool, it in replies.items() if it.is_error}
    assert "Not recorded" in replies["ha_backtest"].content[0].text


@pytest.mark.parametrize(("tool", "arguments"), NEEDING)
async def test_the_others_name_the_cause(shared_house, tool, arguments):
    error = await (await shared_house.client()).fail(tool, **arguments)
    assert error["code"] == "unavailable", error
    assert "recorder" in json.dumps(error).lower()
