"""Summarizing one entity's past in a few numbers, as it is read."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, pairwise
import math
from operator import sub
from typing import Any

from ...compat.recorder import first_recorded, is_recorded
from ...compat.statistics import HOUR, metadata, statistic_rows
from ...model.times import Span, format_duration, moment
from ...model.values import drop_empty
from .readings import Reading, cycles_total, no_attribute, number, readings, tidy
from .redactor import NO_VALUE, HistoryRedactor

_MOST_STATES = 8
_MOST_KEPT = 1000
_MOST_GAPS = 3
_RESET = 0.9


class Fold:
    """Accumulates a summary from hourly statistics and then readings, oldest first.

    Each value holds until the next.
    """

    def __init__(self, *, resets: bool = False) -> None:
        self.count = 0
        self.first: float | None = None
        self.last: Reading | None = None
        self.low: tuple[float, float, str] = (math.inf, 0, "")
        self.high: tuple[float, float, str] = (-math.inf, 0, "")
        self.area = self.measured = self.growth = 0.0
        self.seconds: dict[str, float] = {}
        self.entered = Counter[str]()
        self.gaps: list[tuple[float, float, str]] = []
        self._resets = resets
        self.covered = 0.0
        self._value: float | None = None
        self._known: float | None = None

    def hours(self, rows: Iterable[Mapping[str, Any]]) -> None:
        """Take hourly statistics. A meter's hour has only the reading at its end."""
        for row in rows:
            at, mean = row["start"], row.get("mean", row.get("state"))
            self.growth += row.get("change") or 0
            if mean is None:
                continue
            if self.first is None:
                self.first = at
            elif at > self.covered:
                self.gaps.append((self.covered, at, "no data"))
            self.covered = row["end"]
            self.area += mean * HOUR
            self.measured += HOUR
            low, high = (mean if row.get(key) is None else row[key] for key in ("min", "max"))
            if low < self.low[0]:
                self.low = (low, at, "in_hour_from")
            if high > self.high[0]:
                self.high = (high, at, "in_hour_from")

    def add(self, piece: Sequence[Reading], start: float) -> None:
        """Take readings. One from before the start counts from there, and is no change."""
        times = [max(start, at) for at, _ in piece]
        values, done = [number(state) for _, state in piece], 0
        if self.first is None:
            self.first = times[0]
        for sort, stretch in groupby(values, type):
            own: list[Any] = [*stretch]
            part = slice(done, done := done + len(own))
            if sort is float:
                self._add_numbers(times[part], own)
                self.last = piece[done - 1]
            else:
                for at, reading in zip(times[part], piece[part], strict=True):
                    self._add_text(at, reading)

    def _add_numbers(self, times: list[float], values: list[float]) -> None:
        """Fold a stretch whole, which is about twice as fast as one by one."""
        self.close(times[0])
        self.count += len(values) - (self.last is None)
        self.area += math.sumprod(values[:-1], map(sub, times[1:], times[:-1], strict=True))
        self.measured += times[-1] - times[0]
        if (low := min(values)) < self.low[0]:
            self.low = (low, times[values.index(low)], "at")
        if (high := max(values)) > self.high[0]:
            self.high = (high, times[values.index(high)], "at")
        known = values if self._known is None else [self._known, *values]
        self.growth += known[-1] - known[0]
        if self._resets:
            self.growth += sum(old for old, new in pairwise(known) if new < old * _RESET)
        self.covered, self._value, self._known = times[-1], values[-1], values[-1]

    def _add_text(self, at: float, reading: Reading) -> None:
        self.close(at)
        if self.last is not None:
            self.count += 1
            if reading[1] in self.entered or len(self.entered) < _MOST_KEPT:
                self.entered[str(reading[1])] += 1
        self.last, self._value = reading, None

    def close(self, at: float) -> None:
        """Count the time for which the latest reading held."""
        since, self.covered = self.covered, at
        if self._value is not None:
            self.area += self._value * (at - since)
            self.measured += at - since
        elif self.last is not None and at > since:
            if (state := self.last[1]) in NO_VALUE:
                self.gaps.append((since, at, state or "no data"))
            else:
                key = str(state) if state in self.seconds or len(self.seconds) < _MOST_KEPT else "…"
                self.seconds[key] = self.seconds.get(key, 0) + at - since


async def summarize(
    redactor: HistoryRedactor, entity_id: str, span: Span, attribute: str | None = None
) -> dict[str, Any]:
    """Summarize from states, and from statistics for the time that states do not reach back to."""
    now = redactor.hass.states.get(entity_id)
    attributes: Mapping[str, Any] = now.attributes if now and not attribute else {}
    state_class, unit = attributes.get("state_class"), attributes.get("unit_of_measurement")
    is_meter = state_class in ("total", "total_increasing")
    fold = Fold(resets=state_class == "total_increasing")
    start, end = span.start.timestamp(), span.end.timestamp()
    oldest = min(await first_recorded(redactor.hass, entity_id) or end, end)
    source, covers = "states", None
    if oldest >= min(start + HOUR, end) and not attribute and not redactor.masks(entity_id):
        cut, first_hour = min(math.ceil(oldest / HOUR) * HOUR, end), start - start % HOUR
        if meta := (await metadata(redactor.hass, entity_id)).get(entity_id):
            async for rows in statistic_rows(
                redactor.hass, meta, Span(moment(first_hour), moment(cut)), "hour"
            ):
                fold.hours(rows)
            unit, is_meter = unit or meta["unit_of_measurement"], meta["has_sum"]
        if fold.first is not None or fold.growth:
            edges = min(start, fold.first or start), max(end, fold.covered)
            covers = None if edges == (start, end) else [moment(it) for it in edges]
            start = max(oldest, fold.covered)
            source = "hourly statistics, then states" if start < end else "hourly statistics"
    if start < end:
        rest, before = Span(moment(start), span.end), fold.growth
        async for piece in readings(redactor, entity_id, rest, attribute, unit):
            fold.add(piece, start)
        fold.close(end)
        if state_class == "total":
            fold.growth = before + await cycles_total(redactor, entity_id, rest, unit)
    if fold.first is None and not fold.growth:
        excluded = not is_recorded(redactor.hass, entity_id)
        why = "The recorder is set to leave it out." if excluded else "Nothing is recorded then."
        return {"entity_id": entity_id, "no_data": why}
    if attribute and not (fold.measured or fold.seconds) and fold.last and fold.last[1] in NO_VALUE:
        return no_attribute(redactor, entity_id, attribute)
    late = fold.first is not None and fold.first - span.start.timestamp() > span.seconds / 100
    return drop_empty(
        entity_id=entity_id,
        source=source,
        widened_to_hours=covers,
        states_from=moment(start) if "then" in source else None,
        data_from=moment(fold.first or 0) if late else None,
        unit=unit,
        **_numbers(fold, circular=state_class == "measurement_angle"),
        increase=tidy(fold.growth) if is_meter else None,
        time_in_state=_states(fold),
        changes=fold.count if fold.last else None,
        last=fold.last and {"state": fold.last[1], "since": moment(fold.last[0])},
        gaps=_gaps(fold.gaps),
    )


def _numbers(fold: Fold, *, circular: bool) -> dict[str, Any]:
    if not fold.measured:
        return {}
    ends = {"min": fold.low, "max": fold.high}
    found = {key: {"value": tidy(it), how: moment(at)} for key, (it, at, how) in ends.items()}
    return {**found, "mean": None if circular else tidy(fold.area / fold.measured)}


def _states(fold: Fold) -> dict[str, str]:
    total = fold.measured + sum(fold.seconds.values()) + sum(b - a for a, b, _ in fold.gaps)
    ranked = sorted(fold.seconds.items(), key=lambda it: -it[1])
    shown = {
        state: f"{format_duration(seconds)} ({seconds / total:.0%}), entered {fold.entered[state]}x"
        for state, seconds in ranked[:_MOST_STATES]
    }
    if rest := ranked[_MOST_STATES:]:
        shown["(others)"] = format_duration(sum(seconds for _, seconds in rest))
    return shown


def _gaps(gaps: list[tuple[float, float, str]]) -> dict[str, Any] | None:
    if not gaps:
        return None
    longest = sorted(gaps, key=lambda it: it[0] - it[1])[:_MOST_GAPS]
    return {
        "count": len(gaps),
        "total": format_duration(sum(end - start for start, end, _ in gaps)),
        "longest": [
            {"from": moment(a), "for": format_duration(b - a), "was": why} for a, b, why in longest
        ],
    }
