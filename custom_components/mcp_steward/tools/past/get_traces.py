"""ha_get_traces."""

from ...automation.behavior import RUNNABLE
from ...home.traces import runs, trace_id
from ...insight.past.traces import show_run
from ...model.arguments import Arg, limit
from ...model.errors import Code, StewardError
from ...model.replies import Page
from ...model.values import present
from ..base import Call, Tool
from .common import subject_of

_MOST_STEPS = 100


async def _run(call: Call) -> Page:
    sight, entity_id = call.sight(), await subject_of(call)
    if entity_id.partition(".")[0] not in RUNNABLE:
        raise StewardError(
            Code.INVALID,
            f"Only automations and scripts have traces. For {entity_id}, use ha_explain.",
        )
    kept = await runs(sight.hass, entity_id)
    if (run_id := call.arguments.get("run_id")) is None:
        heads = [(await show_run(sight, entity_id, it)).head for it in kept[call.window]]
        untraced = trace_id(sight.hass, entity_id) is None
        note = "It has no id or is not loaded, so it has no traces." if untraced else None
        return Page("runs", heads, len(kept), present(id=entity_id, note=note))
    run = next((it for it in kept if run_id.lower() in (it.id, "latest")), None)
    if run is None:
        raise StewardError(
            Code.NOT_FOUND,
            f"No such run of {entity_id} is kept.",
            run_ids=[it.id for it in kept[:5]],
        )
    shown = await show_run(sight, entity_id, run)
    steps = shown.steps[call.offset : call.offset + _MOST_STEPS]
    return Page("steps", steps, len(shown.steps), {"id": entity_id, **shown.head})


TOOL = Tool(
    name="ha_get_traces",
    title="Read traces",
    description="Recent runs of an automation or script, newest first, or one run's path and values.",
    arguments={
        "id": Arg(
            "string",
            required=True,
            example="automation.porch",
            aliases=("entity_id", "automation_id"),
        ),
        "run_id": Arg("string", "From the list, or 'latest'"),
        "limit": limit(5, 200),
    },
    run=_run,
    for_guests=False,
)
