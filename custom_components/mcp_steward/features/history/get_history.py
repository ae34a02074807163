"""ha_get_history: recorded states and statistics, as rows or as a summary."""

from collections.abc import AsyncIterator, Sequence
import csv
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
import io
from typing import Any

from ...compat.recorder import BEHIND, committed, outages
from ...compat.statistics import HOUR, PERIODS, columns, metadata, shown_unit, statistic_rows
from ...model.arguments import Arg, limit, texts
from ...model.errors import Code, StewardError, raise_all
from ...model.replies import Charted, Page
from ...model.times import Span, format_duration, moment
from ...model.values import drop_empty, encode
from ..base import Call, Tool
from .arguments import END, entities_of, entity_list, span_of, start
from .chart import history_chart
from .readings import STATE, joint_readings, no_attribute, number, readings, tidy
from .redactor import NO_VALUE, HistoryRedactor
from .summary import summarize

_MOST_ATTRIBUTES = 12
_LONGEST_FOR = {"hour": 49 * HOUR, "day": 93 * 24 * HOUR}


@dataclass(slots=True)
class Table:
    """One page of a table of history. Rows are oldest first, an entity at a time."""

    columns: list[str]
    facts: dict[str, Any]
    rows: list[list[Any]] = field(default_factory=list)
    total: int = 0

    def cut[T](self, piece: Sequence[T], window: slice) -> Sequence[T]:
        """Count a piece, and return the part of it that is on the page."""
        before, self.total = self.total, self.total + len(piece)
        return piece[max(0, window.start - before) : max(0, window.stop - before)]

    def as_csv(self) -> str:
        """Write the page with its header."""
        text = io.StringIO()
        csv.writer(text).writerows(map(_cell, it) for it in (self.columns, *self.rows))
        return text.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, datetime):
        return encode(value).decode().strip('"')
    # A spreadsheet would run it as a formula.
    is_formula = isinstance(value, str) and value.lstrip().startswith(tuple("=+-@"))
    return f"'{value}" if is_formula and number(value) is None else value


async def changes_table(
    redactor: HistoryRedactor,
    entity_ids: list[str],
    span: Span,
    attributes: Sequence[str],
    window: slice,
) -> Table:
    """List each change, starting with the values that held at the start."""
    several = len(entity_ids) > 1
    table = Table(
        [*["entity_id"] * several, "time", *(attributes or [STATE])], {"source": "states"}
    )
    for entity_id in entity_ids:
        now = redactor.hass.states.get(entity_id)
        unit = now.attributes.get("unit_of_measurement") if now else None
        rows, total, empty = len(table.rows), table.total, dict(enumerate(attributes, 1))
        pieces: AsyncIterator[Sequence[Any]] = (
            joint_readings(redactor, entity_id, span, attributes)
            if attributes
            else readings(redactor, entity_id, span, None, unit)
        )
        async for piece in pieces:
            empty = {
                at: it for at, it in empty.items() if all(row[at] in NO_VALUE for row in piece)
            }
            for at, *values in table.cut(piece, window):
                table.rows.append([*[entity_id] * several, moment(at), *values])
        if attributes and len(empty) == len(attributes):
            del table.rows[rows:]
            table.total = total
        for name in empty.values():
            table.facts.setdefault("left_out", []).append(
                no_attribute(redactor, entity_id, name) | _label(name, attributes)
            )
    return table


def _label(name: str | None, attributes: Sequence[str]) -> dict[str, Any]:
    return {"attribute": name or STATE} if len(attributes) > 1 else {}


def _attributes_of(call: Call) -> list[str]:
    """Read `attribute`, whose names may also come in one text. The state alone is no attribute."""
    given = (name.strip() for it in call.arguments.get("attribute", ()) for name in it.split(","))
    names = list(dict.fromkeys(filter(None, given)))
    TOOL.arguments["attribute"].check_size("attribute", len(names))
    return [] if names == [STATE] else names


async def statistics_table(
    redactor: HistoryRedactor, entity_ids: list[str], span: Span, period: str | None, window: slice
) -> Table:
    """List a row for each period, which by default is one that keeps the list short."""
    period = period or next(
        (it for it, most in _LONGEST_FOR.items() if span.seconds <= most), "month"
    )
    metas = {key: it async for key, it in _statistics(redactor, entity_ids)}
    raise_all([_without_statistics(redactor, it) for it in entity_ids if it not in metas])
    names = list(dict.fromkeys(name for meta in metas.values() for name in columns(meta)))
    several, units = len(entity_ids) > 1, dict[str, str | None]()
    facts = {"source": "statistics", "period": period, "units": units}
    table = Table([*["entity_id"] * several, "start", *names], facts)
    for entity_id, meta in metas.items():
        units[entity_id] = shown_unit(redactor.hass, meta)
        async for piece in statistic_rows(redactor.hass, meta, span, period):
            for row in table.cut(piece, window):
                values = (tidy(row.get(name)) for name in names)
                table.rows.append([*[entity_id] * several, moment(row["start"]), *values])
    return table


def _without_statistics(redactor: HistoryRedactor, entity_id: str) -> StewardError:
    now = redactor.hass.states.get(entity_id)
    why = "; only sensors with a state_class do"
    if now and "state_class" in now.attributes:
        why = " yet, or the recorder leaves it out"
    return StewardError(
        Code.INVALID,
        f"{entity_id} has no statistics{why}.",
        next="Leave out period, and use view: summary or changes.",
    )


async def _statistics(
    redactor: HistoryRedactor, entity_ids: list[str]
) -> AsyncIterator[tuple[str, Any]]:
    for entity_id in entity_ids:
        if not redactor.masks(entity_id):
            for item in (await metadata(redactor.hass, entity_id)).items():
                yield item


async def _run(call: Call) -> Charted | dict[str, Any]:
    arguments, redactor, span = call.arguments, call.redactor(), span_of(call)
    current = await committed(redactor.hass)
    entity_ids = await entities_of(call)
    attributes, period = _attributes_of(call), arguments.get("period")
    as_csv = arguments.get("format") == "csv"
    scope = arguments.get("view") or (
        "statistics" if period else "changes" if as_csv or len(attributes) > 1 else "summary"
    )
    facts = drop_empty(start=span.start, end=span.end, note=None if current else BEHIND)
    names = [None if it == STATE else it for it in attributes or [STATE]]
    subjects = [(entity_id, name) for entity_id in entity_ids for name in names]
    chart = partial(history_chart, redactor, subjects, span)
    if scope == "summary":
        found = [
            await summarize(redactor, entity_id, span, name) | _label(name, attributes)
            for entity_id, name in subjects[call.window]
        ]
        down = sorted(await outages(redactor.hass, span), key=lambda it: -it.seconds)
        off = [
            {"from": it.start, "for": format_duration(it.seconds)}
            for it in down[:3]
            if it.seconds > 300
        ]
        page = Page("entities", found, len(subjects), facts | drop_empty(recorder_off=off))
        return Charted(page, chart)
    if scope == "changes":
        table = await changes_table(redactor, entity_ids, span, attributes, call.window)
    elif attributes:
        raise StewardError(
            Code.INVALID, "Attributes have no statistics. Use view: summary or changes."
        )
    else:
        table = await statistics_table(redactor, entity_ids, span, period, call.window)
    facts |= table.facts
    if not (table.total or attributes) and (scope == "changes" or period == "5minute"):
        facts.setdefault(
            "note", "None is kept for that time. Statistics by the hour are kept longer."
        )
    if not as_csv:
        page = Page("rows", table.rows, table.total, facts | {"columns": table.columns})
        return Charted(page, partial(chart, facts.get("period")))
    table.rows = call.scope.scrub(table.rows)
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
        "entity_ids": entity_list(
            "* is a wildcard", required=True, example=["sensor.outdoor_temperature"]
        ),
        "start": start("24h"),
        "end": END,
        "view": Arg("string", choices=("summary", "changes", "statistics")),
        "period": Arg("string", choices=PERIODS),
        "attribute": texts(
            "Several make one table; state adds the state",
            aliases=("attributes",),
            max_size=_MOST_ATTRIBUTES,
        ),
        "format": Arg("string", choices=("json", "csv")),
        "limit": limit(100),
    },
    run=_run,
    has_chart=True,
)
