"""What each meter has counted, day by day, in a period and in the one before."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
import math

from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util
from homeassistant.util.unit_conversion import EnergyConverter, VolumeConverter

from ....compat.meter_totals import totals_at
from ....model.errors import Code, StewardError
from ....model.times import Span, parse_time
from .meters import Meter

MOST_DAYS = 5 * 366
_DAYS_TO_COMPARE_WITH = 28
"""A spike is told from this many days before the period, also if that is short."""


@dataclass(frozen=True)
class Counts:
    """Each statistic's running total at each of the `moments`, in its stored unit."""

    moments: list[float]
    totals: dict[str, list[float]]

    def between(self, statistic_id: str, edges: list[float]) -> list[float]:
        """Return what was counted from each of some moments to the next."""
        totals = self.totals[statistic_id]
        return [b - a for a, b in pairwise(totals[bisect_left(self.moments, it)] for it in edges)]

    def during(self, statistic_id: str, span: Span) -> float:
        """Return what was counted in the period, or in the one before."""
        return self.between(statistic_id, [span.start.timestamp(), span.end.timestamp()])[0]


def converted(value: float, unit: str | None, wanted: str | None) -> float | None:
    """Convert an amount of energy or a volume. None if the one cannot become the other."""
    for converter in (EnergyConverter, VolumeConverter):
        if {unit, wanted} <= converter.VALID_UNITS:
            return converter.convert(value, unit, wanted)
    return value if unit == wanted else None


async def count(hass: HomeAssistant, meters: list[Meter], span: Span) -> Counts:
    """Read all that the analysis of a period needs."""
    if span.seconds > MOST_DAYS * 86400:
        raise StewardError(Code.LIMIT, "Energy is analysed for at most five years at once.")
    before = period_before(span)
    # The period before is only summed up, so most of its days are not needed.
    moments = sorted({*days(with_run_up(span)), *steps(span), *steps(before)})
    ids = {it.id for it in meters} | {it.money["statistic_id"] for it in meters if it.money}
    return Counts(moments, await totals_at(hass, ids, moments))


def with_run_up(span: Span) -> Span:
    """Add the days from which a meter's usual day is learned."""
    return Span(span.start - timedelta(days=_DAYS_TO_COMPARE_WITH), span.end)


def days(span: Span) -> list[float]:
    """Return the start of a span, each midnight of the home within it, and its end."""
    first = dt_util.as_local(span.start).date()
    dates = (first + timedelta(days=it) for it in range(1, math.ceil(span.seconds / 86400) + 2))
    return _within(span, [dt_util.start_of_local_day(it).timestamp() for it in dates])


def steps(span: Span) -> list[float]:
    """Cut a span as the Energy dashboard does: into hours, days, or whole months."""
    length = round(span.seconds / 86400)
    if length <= 3:
        first = span.start.timestamp() // 3600 * 3600
        return _within(span, [first + 3600 * it for it in range(4 * 24)])
    if length > 36 and _begins_month(span.start) and _begins_month(span.end):
        return [it for it in days(span) if _begins_month(dt_util.utc_from_timestamp(it))]
    return days(span)


def period_before(span: Span) -> Span:
    """Go back by whole months from the first of a month, and else by whole days."""
    start, end = dt_util.as_local(span.start), dt_util.as_local(span.end)
    length = math.ceil((end.replace(tzinfo=None) - start.replace(tzinfo=None)) / timedelta(days=1))
    back = f"{length}d"
    if _begins_month(start) and length > 7:
        months = (end.year - start.year) * 12 + end.month - start.month + (not _begins_month(end))
        back = f"{months}mo"
    return Span(parse_time(back, span.start), parse_time(back, span.end))


def _begins_month(moment: datetime) -> bool:
    local = dt_util.as_local(moment)
    return local == dt_util.start_of_local_day(local.date().replace(day=1))


def _within(span: Span, moments: list[float]) -> list[float]:
    start, end = span.start.timestamp(), span.end.timestamp()
    return [start, *(it for it in moments if start < it < end), end]
