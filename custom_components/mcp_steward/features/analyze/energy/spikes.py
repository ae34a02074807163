"""Finding the hours in which a meter leapt or fell back, and the operation that corrects each."""

from collections.abc import AsyncIterator, Iterator
from datetime import timedelta
from itertools import takewhile
from statistics import median
from typing import Any

from homeassistant.core import HomeAssistant

from ....compat.statistics import HOUR, Metadata, statistic_rows
from ....helpers.thread_bridge import yield_periodically
from ....model.times import Span, moment
from ....model.values import drop_empty
from .counts import Counts, converted, days, with_run_up
from .meters import KWH, Meter, Role

_USUAL_DAYS_IN_A_SPIKE = 10
_MOST_KWH_IN_AN_HOUR = 25
"""A car charger draws up to 22 kW, however little it uses on a usual day."""
_DAYS_LOOKED_INTO = 12
# A meter of the net flow through the grid or a battery runs backwards by design, but not this far.
_RUN_FORWARDS_ONLY = (Role.DEVICE, Role.SOLAR, Role.GAS, Role.WATER, Role.HOME)


async def spikes(
    hass: HomeAssistant, meters: list[Meter], counts: Counts, span: Span
) -> AsyncIterator[dict[str, Any]]:
    """Yield the spikes, the largest first. Only the most unusual days are read hour by hour."""
    edges = days(with_run_up(span))
    suspects = [
        (times_usual, usual, meter, Span(max(moment(start), span.start), moment(end)))
        async for meter in yield_periodically(meters)
        for times_usual, usual, start, end in _odd_days(meter, counts, edges)
        if end > span.start.timestamp()
    ]
    suspects.sort(key=lambda it: -it[0])
    for _, usual, meter, day in suspects[:_DAYS_LOOKED_INTO]:
        hours = await _hours(hass, meter.meta, day)
        inside = (it for it in hours if day.start.timestamp() <= it < day.end.timestamp())
        at = max(inside, key=lambda it: abs(hours[it]), default=None)
        if at is not None and _is_impossible(meter, hours[at], usual):
            fixes = [_fix(meter.meta, hours, at)]
            if meter.money and at in (costs := await _hours(hass, meter.money, day)):
                fixes.append(_fix(meter.money, costs, at))
            yield drop_empty(
                what="spike" if hours[at] > 0 else "reset",
                change=f"{hours[at]:.6g} {meter.unit}",
                ha_operate=fixes,
            )


def _is_impossible(meter: Meter, change: float, usual_day: float) -> bool:
    if change < 0:
        days_lost = 0.5 if meter.role in _RUN_FORWARDS_ONLY else _USUAL_DAYS_IN_A_SPIKE
        return -change > days_lost * usual_day
    kwh = converted(change, meter.unit, KWH) if meter.role.is_electric else None
    return change > _USUAL_DAYS_IN_A_SPIKE * usual_day and (
        kwh is None or kwh > _MOST_KWH_IN_AN_HOUR
    )


def _odd_days(
    meter: Meter, counts: Counts, edges: list[float]
) -> Iterator[tuple[float, float, float, float]]:
    """Yield how many usual days each has counted, a usual day, and its start and end."""
    changes = counts.between(meter.id, edges)
    if len(used := [it for it in changes if it > 0]) < 3:
        return
    usual = median(used)
    for place, change in enumerate(changes):
        if _is_impossible(meter, change, usual):
            # A meter that was out of reach reports all that it has counted meanwhile.
            before = reversed(changes[:place])
            silent = sum(1 for _ in takewhile(lambda it: it == 0, before))
            if change < 0 or change > 3 * usual * silent:
                yield abs(change) / usual, usual, edges[place], edges[place + 1]


async def _hours(hass: HomeAssistant, meta: Metadata, day: Span) -> dict[float, float]:
    """Return the change of each hour of a day, and of a few on either side."""
    wider = Span(day.start - timedelta(hours=3), day.end + timedelta(hours=3))
    pieces = statistic_rows(hass, meta, wider, "hour", stored=True)
    return {row["start"]: row["change"] or 0.0 async for piece in pieces for row in piece}


def _fix(meta: Metadata, hours: dict[float, float], at: float) -> dict[str, Any]:
    """Return the operation that corrects an hour, by giving it the change of the hours around it."""
    around = [it for start, it in hours.items() if 0 < abs(start - at) <= 3 * HOUR]
    return {
        "kind": "statistic",
        "id": meta["statistic_id"],
        "operation": "correct",
        "data": {"at": moment(at), "change": round(median(around or [0]), 3)},
    }
