"""ha_explain."""

import re
from typing import Any

from homeassistant.util import dt as dt_util

from ...automation.behavior import RUNNABLE
from ...changes.edits.missing import Existence
from ...insight.past.causes import Causes
from ...insight.past.explain_run import explain_run
from ...insight.past.explain_state import automations_on, explain_change, thermostat_report
from ...model.arguments import Arg
from ...model.errors import Code, StewardError
from ...model.times import Span, parse_stretch
from ...model.values import present
from ..base import Call, Tool
from .common import subject_of

_LONGEST_SECONDS = 20 * 3600


def _when(text: str) -> Span:
    """Read a moment, or a part of a day such as "last night"."""
    when = parse_stretch(text)
    if when.start > dt_util.utcnow():
        raise StewardError(Code.INVALID, "That time is in the future.")
    if when.seconds > _LONGEST_SECONDS or re.fullmatch(r"[\d-]+", text.strip()):
        raise StewardError(
            Code.INVALID,
            "That is a whole day or more. Give a time too, such as 'yesterday 22:00'.",
            next="ha_get_logbook lists a day's changes and runs, with their times.",
        )
    return Span(when.start, min(when.end, dt_util.utcnow()))


async def _run(call: Call) -> dict[str, Any]:
    sight, box, entity_id = call.sight(), call.box, await subject_of(call)
    at = _when(call.arguments["at"]) if "at" in call.arguments else None
    domain, state = entity_id.partition(".")[0], call.arguments.get("state")
    if domain in RUNNABLE and state is None:
        return await explain_run(sight, Existence(call.workspace(), call.view), entity_id, at)
    reply = await explain_change(sight, Causes(sight, box.policy.store), entity_id, at, state)
    await box.library.refresh(call.workspace())
    now = sight.hass.states.get(entity_id)
    return reply | present(
        now=now and call.view.state_of(now),
        reports_now=thermostat_report(sight, box.behaviors, now)
        if now and domain == "climate"
        else None,
        automations_on_it=await automations_on(sight, box.library, entity_id),
    )


TOOL = Tool(
    name="ha_explain",
    title="Explain why",
    description=(
        "For an entity: who or what changed it, back to the origin. For an automation or script: "
        "why it did or did not run (trigger, condition, missing entity, error)."
    ),
    arguments={
        "id": Arg(
            "string", required=True, example="light.porch", aliases=("entity_id", "automation_id")
        ),
        "at": Arg("string", "ISO, 07:30 or ago: 2h. Default the latest", aliases=("time", "when")),
        "state": Arg("string", "The change to this state", aliases=("to",)),
    },
    run=_run,
    for_guests=False,
)
