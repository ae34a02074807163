"""ha_analyze, and the list of analyses."""

from collections.abc import Awaitable, Callable
from typing import Any

from ...compat.recorder import committed
from ...model.arguments import Arg
from ...model.replies import Charted
from ...model.times import Span
from ..base import Call, Tool
from ..history.arguments import END, entities_of, entity_list, span_of, start
from ..history.redactor import HistoryRedactor
from . import database, energy, habits, heating, presence

type Analysis = Callable[[HistoryRedactor, list[str], Span], Awaitable[dict[str, Any] | Charted]]
"""Gets the entities that the caller chose, if any."""

ANALYSES: dict[str, Analysis] = {
    "energy": energy.analyze,
    "habits": habits.analyze,
    "presence": presence.analyze,
    "heating": heating.analyze,
    "database": database.analyze,
}


async def _run(call: Call) -> dict[str, Any] | Charted:
    redactor, span = call.redactor(), span_of(call, "14d")
    await committed(redactor.hass)
    return await ANALYSES[call.arguments["analysis"]](redactor, await entities_of(call), span)


TOOL = Tool(
    name="ha_analyze",
    title="Analyze the past",
    description=(
        "Energy use and cost, habits worth automating, when people are home, what fills the "
        "database, or an estimate of a room's heating and TPI coefficients (entity_ids: its thermostat)."
    ),
    arguments={
        "analysis": Arg("string", required=True, example="habits", choices=tuple(ANALYSES)),
        "entity_ids": entity_list(),
        "start": start("14d"),
        "end": END,
    },
    run=_run,
    for_guests=False,
    has_chart=True,
)
