"""What many meters had counted at many moments, from just the hours that end at them.

Home Assistant's own functions load every hour into Python: 900,000 rows for 100 meters and a year.
A correlated subquery for the last row before each moment will not do, since MariaDB reads all later
rows for it.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Container, Iterator, Sequence
from itertools import batched, groupby, pairwise
import math
from typing import Any

from sqlalchemy import or_, select

from homeassistant.core import HomeAssistant

from ..helpers.thread_bridge import yield_periodically
from .probes import Feature, Private
from .recorder import fetch
from .statistics import HOUR

_SCHEMA = Private(
    Feature.HISTORY,
    "components.recorder.db_schema",
    "Statistics.sum",
    "Statistics.start_ts",
    "Statistics.metadata_id",
    "StatisticsMeta.statistic_id",
)
_AT_ONCE = 100
_METERS_AT_ONCE = 10


async def totals_at(
    hass: HomeAssistant, statistic_ids: Collection[str], moments: Sequence[float]
) -> dict[str, list[float]]:
    """Return each meter's sum over the hours that began before each moment, in its stored unit."""
    table, meters = _SCHEMA.Statistics, _SCHEMA.StatisticsMeta
    known = select(meters.id, meters.statistic_id).where(meters.statistic_id.in_(statistic_ids))
    names = {meter: name for meter, name in await fetch(hass, known)}  # noqa: C416
    sums: dict[int, dict[float, float]] = {meter: {} for meter in names}

    async def read(*conditions: Any) -> None:
        rows = select(table.metadata_id, table.start_ts, table.sum).where(table.sum.is_not(None))
        found = await fetch(hass, rows.where(*conditions))
        async for meter, start, total in yield_periodically(found):
            sums[meter][start] = total

    hours = sorted({(math.ceil(it / HOUR) - 1.0) * HOUR for it in moments})
    for batch in batched(hours, _AT_ONCE, strict=False):
        await read(table.metadata_id.in_(names), table.start_ts.in_(batch))
    # Before the first hour lie all the years of a meter, of which only the last row counts.
    late = [meter for meter, own in sums.items() if hours[0] not in own]
    async for meter, total in _last_before(hass, late, hours[0]):
        sums[meter][0] = total
    # Most meters have the same gaps: before they began, after now, and when the home was down.
    lacking = defaultdict(list)
    async for meter, own in yield_periodically(sums.items()):
        for gaps in batched(_gaps(hours, own), _AT_ONCE, strict=False):
            lacking[gaps].append(meter)
    for gaps, alike in lacking.items():
        within = or_(*(table.start_ts.between(*it) for it in gaps))
        for some in batched(alike, _METERS_AT_ONCE, strict=False):
            await read(table.metadata_id.in_(some), within)
    found = {it: [0.0] * len(moments) for it in statistic_ids}
    async for meter, own in yield_periodically(sums.items()):
        starts = sorted(own)
        totals = [0.0, *(own[it] for it in starts)]
        found[names[meter]] = [totals[bisect_left(starts, it)] for it in moments]
    return found


async def _last_before(
    hass: HomeAssistant, meters: Sequence[int], moment: float
) -> AsyncIterator[tuple[int, float]]:
    """Yield each meter with its last sum before a moment."""
    table = _SCHEMA.Statistics
    earlier = select(table.sum).where(table.start_ts < moment, table.sum.is_not(None))
    last = earlier.order_by(table.start_ts.desc()).limit(1)
    for some in batched(meters, _AT_ONCE, strict=False):
        columns = (last.where(table.metadata_id == it).scalar_subquery() for it in some)
        [totals] = await fetch(hass, select(*columns))
        for meter, total in zip(some, totals, strict=True):
            yield meter, total or 0.0


def _gaps(hours: Sequence[float], present: Container[float]) -> Iterator[tuple[float, float]]:
    """Yield each stretch in which a meter lacks the hours, from the last one that it has."""
    for is_present, steps in groupby(pairwise([*hours[:1], *hours]), lambda it: it[1] in present):
        if not is_present:
            missing = list(steps)
            yield missing[0][0], missing[-1][1] + HOUR
