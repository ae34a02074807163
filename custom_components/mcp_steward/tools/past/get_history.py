"""ha_get_history."""

from typing import Any

from ...home.recorder import BEHIND, committed, outages
from ...home.statistics import PERIODS
from ...insight.past.summary import summarize
from ...insight.past.tables import changes_table, statistics_table
from ...model.arguments import Arg, limit
from ...model.errors import Code, StewardError
from ...model.replies import Page
from ...model.times import lasting
from ...model.values import present
from ..base import Call, Tool
from .common import END, entities_of, entity_list, span_of, start


async def _run(call: Call) -> Page | dict[str, Any]:
    arguments, sight, span = call.arguments, call.sight(), span_of(call)
    current = await committed(sight.hass)
    entity_ids = await entities_of(call)
    attribute, period = arguments.get("attribute"), arguments.get("period")
    as_csv = arguments.get("format") == "csv"
    view = arguments.get("view") or ("statistics" if period else "changes" if as_csv else "summary")
    facts = present(start=span.start, end=span.end, note=None if current else BEHIND)
    if view == "summary":
        found = [await summarize(sight, it, span, attribute) for it in entity_ids[call.window]]
        down = sorted(await outages(sight.hass, span), key=lambda it: -it.seconds)
        off = [
            {"from": it.start, "for": lasting(it.seconds)} for it in down[:3] if it.seconds > 300
        ]
        return Page("entities", found, len(entity_ids), facts | present(recorder_off=off))
    if view == "changes":
        table = await changes_table(sight, entity_ids, span, attribute, call.window)
    elif attribute:
        raise StewardError(
            Code.INVALID, "Attributes have no statistics. Use view: summary or changes."
        )
    else:
        table = await statistics_table(sight, entity_ids, span, period, call.window)
    facts |= table.facts
    if not (table.total or attribute) and (view == "changes" or period == "5minute"):
        facts.setdefault(
            "note", "None is kept for that time. Statistics by the hour are kept longer."
        )
    if not as_csv:
        return Page("rows", table.rows, table.total, facts | {"columns": table.columns})
    table.rows = call.view.scrub(table.rows)
    if (remaining := table.total - call.window.stop) > 0:
        facts |= {"remaining": remaining, "cursor": str(call.window.stop)}
    return {"csv": table.as_csv(), **facts}


TOOL = Tool(
    name="ha_get_history",
    title="Read history",
    description=(
        "Past values. The default summary gives extremes and when, mean, time in each state "
        "and gaps, over any length of time."
    ),
    arguments={
        "entity_ids": entity_list(required=True, example=["sensor.outdoor_temperature"]),
        "start": start("24h"),
        "end": END,
        "view": Arg("string", choices=("summary", "changes", "statistics")),
        "period": Arg("string", choices=PERIODS),
        "attribute": Arg("string"),
        "format": Arg("string", choices=("json", "csv")),
        "limit": limit(100),
    },
    run=_run,
)
