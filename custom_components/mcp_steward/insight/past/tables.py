"""Changes and statistics as rows, of which only one page is kept in memory."""

from collections.abc import AsyncIterator, Sequence
import csv
from dataclasses import dataclass, field
from datetime import datetime
import io
from typing import Any

from ...home.statistics import HOUR, columns, metadata, shown_unit, statistic_rows
from ...model.errors import Code, StewardError, raise_all
from ...model.times import Span, moment
from ...model.values import encode
from .readings import no_attribute, number, readings, tidy
from .sight import NO_VALUE, Sight

_LONGEST_FOR = {"hour": 49 * HOUR, "day": 93 * 24 * HOUR}


@dataclass(slots=True)
class Table:
    """Rows are oldest first, an entity at a time."""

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
    sight: Sight, entity_ids: list[str], span: Span, attribute: str | None, window: slice
) -> Table:
    """List each change, starting with the value that held at the start."""
    several = len(entity_ids) > 1
    table = Table([*["entity_id"] * several, "time", attribute or "state"], {"source": "states"})
    for entity_id in entity_ids:
        now = sight.hass.states.get(entity_id)
        unit = now.attributes.get("unit_of_measurement") if now else None
        rows, total, has_value = len(table.rows), table.total, not attribute
        async for piece in readings(sight, entity_id, span, attribute, unit):
            has_value = has_value or any(value not in NO_VALUE for _, value in piece)
            for at, value in table.cut(piece, window):
                table.rows.append([*[entity_id] * several, moment(at), value])
        if attribute and not has_value:
            del table.rows[rows:]
            table.total = total
            table.facts.setdefault("left_out", []).append(no_attribute(sight, entity_id, attribute))
    return table


async def statistics_table(
    sight: Sight, entity_ids: list[str], span: Span, period: str | None, window: slice
) -> Table:
    """List a row for each period, which by default is one that keeps the list short."""
    period = period or next(
        (it for it, most in _LONGEST_FOR.items() if span.seconds <= most), "month"
    )
    metas = {key: it async for key, it in _statistics(sight, entity_ids)}
    raise_all([_without_statistics(sight, it) for it in entity_ids if it not in metas])
    names = list(dict.fromkeys(name for meta in metas.values() for name in columns(meta)))
    several, units = len(entity_ids) > 1, dict[str, str | None]()
    facts = {"source": "statistics", "period": period, "units": units}
    table = Table([*["entity_id"] * several, "start", *names], facts)
    for entity_id, meta in metas.items():
        units[entity_id] = shown_unit(sight.hass, meta)
        async for piece in statistic_rows(sight.hass, meta, span, period):
            for row in table.cut(piece, window):
                values = (tidy(row.get(name)) for name in names)
                table.rows.append([*[entity_id] * several, moment(row["start"]), *values])
    return table


def _without_statistics(sight: Sight, entity_id: str) -> StewardError:
    now = sight.hass.states.get(entity_id)
    why = "; only sensors with a state_class do"
    if now and "state_class" in now.attributes:
        why = " yet, or the recorder leaves it out"
    return StewardError(
        Code.INVALID,
        f"{entity_id} has no statistics{why}.",
        next="Leave out period, and use view: summary or changes.",
    )


async def _statistics(sight: Sight, entity_ids: list[str]) -> AsyncIterator[tuple[str, Any]]:
    for entity_id in entity_ids:
        if not sight.masks(entity_id):
            for item in (await metadata(sight.hass, entity_id)).items():
                yield item
