"""The series that the MCP Apps view draws as a chart of history."""

from collections.abc import Sequence
import math
from typing import Any

from ...compat.recorder import first_recorded
from ...compat.statistics import HOUR, Metadata, metadata, shown_unit, statistic_rows
from ...model.errors import Code, StewardError
from ...model.times import Span, moment
from ...model.values import drop_empty
from .readings import Reading, number, readings, tidy
from .redactor import NO_VALUE, HistoryRedactor

_SLOTS = 240
_STATES_PER_SLOT = 3
_MOST_SERIES = 12
_MOST_BARS = 400
_LONGEST_STATE = 60


class _Slots:
    """Folds any number of values into equal slots of time. No peak and no brief state is lost."""

    def __init__(self, span: Span) -> None:
        self._start, self._end = span.start.timestamp(), span.end.timestamp()
        self._width = span.seconds / _SLOTS
        self._area, self._seconds = [0.0] * _SLOTS, [0.0] * _SLOTS
        self._low, self._high = [math.inf] * _SLOTS, [-math.inf] * _SLOTS
        self._states: dict[int, list[Reading]] = {}
        self._latest: Reading | None = None
        self._text_seconds = 0.0

    def _slot(self, at: float) -> int:
        return min(int((at - self._start) / self._width), _SLOTS - 1)

    def hold(self, start: float, end: float, mean: float, low: float, high: float) -> None:
        """Take a value that held for a time."""
        start, end = max(start, self._start), min(end, self._end)
        for slot in range(self._slot(start), self._slot(end) + 1) if start < end else ():
            edge = self._start + slot * self._width
            if (seconds := min(end, edge + self._width) - max(start, edge)) > 0:
                self._area[slot] += mean * seconds
                self._seconds[slot] += seconds
                self._low[slot] = min(self._low[slot], low)
                self._high[slot] = max(self._high[slot], high)

    def add(self, piece: Sequence[Reading], start: float) -> None:
        """Take readings, each of which holds until the next."""
        for at, state in piece:
            self.close(since := max(at, start))
            self._latest = since, state
            # A slot keeps its last change, and the first to each of a few states.
            kept = self._states.setdefault(self._slot(since), [])
            if len(kept) > _STATES_PER_SLOT or any(it[1] == kept[-1][1] for it in kept[:-1]):
                kept.pop()
            kept.append(self._latest)

    def close(self, at: float) -> None:
        """End the latest reading."""
        if self._latest:
            since, state = self._latest
            if (value := number(state)) is not None:
                self.hold(since, at, value, value, value)
            elif state not in NO_VALUE:
                self._text_seconds += at - since

    def series(self) -> dict[str, Any]:
        """Return numbers if it mostly had those, or else its states. Empty if it had neither."""
        if sum(self._seconds) > self._text_seconds:
            slots = zip(self._area, self._seconds, self._low, self._high, strict=True)
            return {
                "slots": [
                    [tidy(area / seconds), tidy(low), tidy(high)] if seconds else None
                    for area, seconds, low, high in slots
                ]
            }
        changes = (it for slot in self._states.values() for it in slot)
        return drop_empty(
            states=[{"at": at, "state": state and state[:_LONGEST_STATE]} for at, state in changes]
        )


async def history_chart(
    redactor: HistoryRedactor,
    subjects: Sequence[tuple[str, str | None]],
    span: Span,
    period: str | None = None,
) -> dict[str, Any]:
    """Return a series for each entity and attribute, up to a limit. With a `period`, a meter gets bars."""
    series = []
    for entity_id, attribute in subjects[:_MOST_SERIES]:
        try:
            found = await _series(redactor, entity_id, span, attribute, period)
        except StewardError as err:
            if err.code is not Code.LIMIT:
                raise
            found = {"too_many": True}
        info = redactor.scope.registries.entities.get(entity_id)
        name = info.name if info else entity_id
        series.append({"name": f"{name} ({attribute})" if attribute else name, **found})
    return {
        "type": "history",
        "start": span.start.timestamp(),
        "end": span.end.timestamp(),
        "series": series,
        **drop_empty(more=len(subjects[_MOST_SERIES:]) or None),
    }


async def _series(
    redactor: HistoryRedactor, entity_id: str, span: Span, attribute: str | None, period: str | None
) -> dict[str, Any]:
    """Read what the text has read: statistics for a `period`, or where no states are left."""
    hass, slots = redactor.hass, _Slots(span)
    now, start, end = hass.states.get(entity_id), span.start.timestamp(), span.end.timestamp()
    unit = now.attributes.get("unit_of_measurement") if now and not attribute else None
    has_statistics = not (attribute or redactor.masks(entity_id))
    if meta := (await metadata(hass, entity_id)).get(entity_id) if has_statistics else None:
        unit = unit or shown_unit(hass, meta)
        if period and meta["has_sum"] and (bars := await _bars(redactor, meta, span, period)):
            return drop_empty(unit=shown_unit(hass, meta), bars=bars)
        oldest = None if period and period != "5minute" else await first_recorded(hass, entity_id)
        if (until := min(oldest or end, end)) > start:
            hours = Span(moment(start - start % HOUR), moment(until))
            async for rows in statistic_rows(hass, meta, hours, "hour"):
                for row in rows:
                    if (mean := row.get("mean", row.get("state"))) is not None:
                        low, high = (
                            mean if row.get(it) is None else row[it] for it in ("min", "max")
                        )
                        start = min(row["end"], until)
                        slots.hold(row["start"], start, mean, low, high)
    if start < end:
        async for piece in readings(
            redactor, entity_id, Span(moment(start), span.end), attribute, unit
        ):
            slots.add(piece, start)
        slots.close(end)
    return drop_empty(unit=unit) | slots.series()


async def _bars(
    redactor: HistoryRedactor, meta: Metadata, span: Span, period: str
) -> list[dict[str, Any]]:
    """Return what a meter counted in each period, or nothing if they are too many to tell apart."""
    bars: list[dict[str, Any]] = []
    async for rows in statistic_rows(redactor.hass, meta, span, period):
        if len(bars) + len(rows) > _MOST_BARS:
            return []
        for row in rows:
            if bars and bars[-1]["end"] < row["start"]:
                # Bars stand side by side, so a gap needs one of its own.
                bars.append({"at": bars[-1]["end"], "end": row["start"], "value": None})
            bars.append({"at": row["start"], "end": row["end"], "value": tidy(row["change"])})
    return bars
