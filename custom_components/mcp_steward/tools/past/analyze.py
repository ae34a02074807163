"""ha_analyze."""

from typing import Any

from ...home.recorder import committed
from ...insight.past.analyses import ANALYSES
from ...model.arguments import Arg
from ..base import Call, Tool
from .common import END, entities_of, entity_list, span_of, start


async def _run(call: Call) -> dict[str, Any]:
    sight, span = call.sight(), span_of(call, "14d")
    await committed(sight.hass)
    return await ANALYSES[call.arguments["analysis"]](sight, await entities_of(call), span)


TOOL = Tool(
    name="ha_analyze",
    title="Analyze the past",
    description=(
        "Habits worth automating, when people are home, what fills the database, or an estimate of "
        "a room's heating and TPI coefficients (entity_ids: its thermostat)."
    ),
    arguments={
        "analysis": Arg("string", required=True, example="habits", choices=tuple(ANALYSES)),
        "entity_ids": entity_list(),
        "start": start("14d"),
        "end": END,
    },
    run=_run,
    for_guests=False,
)
