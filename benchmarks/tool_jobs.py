"""A job for every tool that has no latency target. Each must still not stall Home Assistant."""

from base64 import b64decode
from dataclasses import replace
from typing import Any

from scripts.house.history import PEAK_ENTITY

from . import occasions
from .bulk_jobs import BULK_JOBS
from .cases import Case, Cases
from .jobs import JOBS, STATE, SWITCH, Ask, Job, always, applied
from .panel_jobs import PANEL_JOBS
from .planning_jobs import PLANNING_JOBS

NOT_TIMED = {
    "ha_operate on apps": "needs a Supervisor",
    "ha_operate on radios": "needs a Zigbee, Z-Wave or Matter network",
    "ha_operate on packages": "needs the internet",
    "ha_get_image of a dashboard": "needs a browser service",
}
"""What cannot run on the demo house, and why. A key that is a tool's name excuses all of it."""

_LAMP = "light.kitchen_lamp"
_PLANTED_FAULTS = {
    ("unknown_reference", "pantry_light"),
    ("unknown_reference", occasions.DASHBOARD),
    ("failing", "dinner_bell"),
}
_HOT = {"trigger": "numeric_state", "entity_id": PEAK_ENTITY, "above": 29}
_WARMEST = {"name": "Warmest", "type": "max", "round_digits": 1}
_CODE = "ha_get_state(entity_ids=[inputs['id']])['states'][0]['state']"


def _relabel(case: Case) -> dict[str, Any]:
    config = {"labels": occasions.labels(case)}
    return {"changes": [{"kind": "entity", "id": it, "config": config} for it in case.entity_ids]}


def _has_habit(_: Case, data: Any) -> bool:
    return any(it["entity_id"] == "light.hallway_ceiling" for it in data["habits"])


def _finds_faults(_: Case, data: Any) -> bool:
    return {(it["check"], it.get("id")) for it in data["findings"]} >= _PLANTED_FAULTS


_AUDIT = Ask("ha_audit", always(checks=["all"]), _finds_faults)


def _compactly(job: Job, tool: str) -> Job:
    def arguments(case: Case) -> dict[str, Any]:
        return {"name": job.ours.tool, "arguments": job.ours.arguments(case)}

    ask = Ask(tool, arguments, job.ours.is_right)
    return replace(job, name=f"compact: {job.name}", ours=ask, core=None, target=None, compact=True)


_READING = (
    Job(
        name="list automations",
        ours=Ask(
            "ha_list",
            always(kind="automation"),
            lambda _, data: "hallway_motion_light" in {it["id"] for it in data["objects"]},
        ),
    ),
    Job(
        name="search the files",
        cases=Cases.automations,
        ours=Ask(
            "ha_search",
            lambda case: {"query": case.key, "kinds": ["file"]},
            lambda case, data: case.key in data["results"][0]["text"],
        ),
    ),
    Job(
        name="describe a service",
        ours=Ask(
            "ha_describe",
            always(topic="light.turn_on"),
            lambda _, data: any(it.startswith("brightness_pct") for it in data["fields"]),
        ),
    ),
    Job(
        name="render a template",
        cases=Cases.states,
        ours=replace(STATE.core, tool="ha_eval_template"),
    ),
    Job(
        name="recent changes",
        occasion=occasions.recent_change,
        ours=Ask(
            "ha_get_changes",
            always(),
            lambda case, data: case.key in {it.get("change_id") for it in data["changes"]},
        ),
    ),
    Job(
        name="a lamp's logbook of a week",
        ours=Ask(
            "ha_get_logbook",
            always(entity_ids=[_LAMP], start="7d"),
            lambda _, data: {it["entity_id"] for it in data["entries"]} == {_LAMP},
        ),
    ),
    Job(
        name="errors in the log",
        occasion=occasions.logged_failure,
        ours=Ask(
            "ha_get_logs",
            always(),
            lambda _, data: any(occasions.BROKEN_SENSOR in it["message"] for it in data["entries"]),
        ),
    ),
    Job(
        name="recent runs",
        occasion=occasions.failed_run,
        ours=Ask(
            "ha_get_traces",
            always(id=occasions.BELL),
            lambda case, data: data["runs"][0]["run_id"] == case.key,
        ),
    ),
    Job(
        name="why an automation fails",
        occasion=occasions.failed_run,
        ours=Ask(
            "ha_explain",
            always(id=occasions.BELL),
            lambda _, data: occasions.BROKEN_SENSOR in data["steps"][-1]["error"],
        ),
    ),
    Job(name="habits of 14 days", ours=Ask("ha_analyze", always(analysis="habits"), _has_habit)),
    Job(
        name="watch for an event",
        occasion=occasions.events,
        ours=Ask(
            "ha_watch",
            always(event_type=occasions.EVENT, count=1),
            lambda _, data: len(data["events"]) == 1,
        ),
    ),
    Job(
        name="backtest a week",
        cases=Cases.peaks,
        ours=Ask(
            "ha_backtest",
            always(config={"triggers": [_HOT], "actions": []}),
            lambda case, data: case.key in data["runs"],
        ),
    ),
    Job(name="full audit", ours=_AUDIT, stir=True),
    Job(
        name="audit after an edit", ours=_AUDIT, cases=Cases.automations, occasion=occasions.edited
    ),
    Job(name="audit after a move", ours=_AUDIT, cases=Cases.used_lights, occasion=occasions.moved),
    Job(
        name="camera picture",
        ours=Ask(
            "ha_get_image",
            always(id="camera.driveway"),
            lambda _, data: b64decode(data["data"]).startswith(b"\xff\xd8"),
        ),
        not_for_agents="only an MCP client can receive a picture",
    ),
    Job(
        name="code that reads a state",
        cases=Cases.states,
        ours=Ask(
            "ha_run_code",
            lambda case: {"code": _CODE, "inputs": {"id": case.entity_id}},
            lambda case, data: data["result"] == case.state,
        ),
        not_for_agents="code mode is granted to MCP clients only",
    ),
)
_WRITING = (
    Job(
        name="rename with references",
        cases=Cases.used_lights,
        occasion=occasions.renaming,
        ours=Ask(
            "ha_refactor",
            lambda case: {"old": case.entity_id, "new": occasions.new_id(case)},
            lambda case, data: applied(case, data) and data["rewritten"]["automation"],
        ),
    ),
    Job(
        name="add a card",
        cases=Cases.names,
        occasion=occasions.adding_card,
        ours=Ask("ha_set", occasions.card_edit, applied),
    ),
    Job(
        name="undo a card",
        cases=Cases.names,
        occasion=occasions.added_card,
        ours=Ask("ha_undo", always(), lambda case, data: data["undoes"] == case.key),
    ),
    Job(
        name="delete an automation",
        occasion=occasions.spare_automation,
        ours=Ask("ha_delete", lambda case: {"kind": "automation", "id": case.entity_id}, applied),
    ),
    Job(
        name="disable an automation",
        cases=Cases.automations,
        occasion=occasions.disabling,
        ours=Ask(
            "ha_operate",
            lambda case: {"kind": "automation", "id": case.key, "operation": "disable"},
            applied,
        ),
    ),
    Job(
        name="add a helper by its flow",
        occasion=occasions.adding_helper,
        ours=Ask(
            "ha_run_flow",
            always(integration="min_max", data=_WARMEST | {"entity_ids": [PEAK_ENTITY]}),
            applied,
        ),
    ),
)
_COMPACT = (
    Job(
        name="compact: find a tool",
        compact=True,
        ours=Ask(
            "ha_search_tools",
            always(query="history"),
            lambda _, data: data["tools"][0]["name"] == "ha_get_history",
        ),
    ),
    _compactly(STATE, "ha_call_read_tool"),
    _compactly(SWITCH, "ha_call_write_tool"),
)
# Last, because Home Assistant's own late save of the registry would count against the next job.
_RELABEL = Job(
    name="relabel up to 1,000 entities",
    cases=Cases.batches,
    occasion=occasions.relabelling,
    ours=Ask("ha_apply", _relabel, applied),
)

TOOL_JOBS = (*_READING, *_COMPACT, *_WRITING, *PLANNING_JOBS, *PANEL_JOBS, *BULK_JOBS, _RELABEL)
ALL_JOBS = (*JOBS, *TOOL_JOBS)
