"""What many meters had counted at many moments, in one query.

Home Assistant's own functions load every hour into Python: 900,000 rows for 100 meters and a year.
"""

from collections.abc import Collection, Sequence
from itertools import batched

from sqlalchemy import literal, select, union_all

from homeassistant.core import HomeAssistant

from .probes import Feature, Private
from .recorder import fetch

_SCHEMA = Private(
    Feature.HISTORY,
    "components.recorder.db_schema",
    "Statistics.sum",
    "Statistics.start_ts",
    "Statistics.metadata_id",
    "StatisticsMeta.statistic_id",
)
# SQLite joins at most 500 selects into one.
_MOMENTS_AT_ONCE = 100


async def totals_at(
    hass: HomeAssistant, statistic_ids: Collection[str], moments: Sequence[float]
) -> dict[str, list[float]]:
    """Return each meter's sum over the hours that began before each moment, in its stored unit."""
    hours, meters = _SCHEMA.Statistics, _SCHEMA.StatisticsMeta
    found = {it: [0.0] * len(moments) for it in statistic_ids}
    for batch in batched(enumerate(moments), _MOMENTS_AT_ONCE, strict=False):
        times = union_all(
            *(select(literal(place).label("place"), literal(at).label("at")) for place, at in batch)
        ).subquery()
        total = (
            select(hours.sum)
            .where(hours.metadata_id == meters.id, hours.start_ts < times.c.at)
            .where(hours.sum.is_not(None))
            .order_by(hours.start_ts.desc())
            .limit(1)
            .correlate(meters, times)
            .scalar_subquery()
        )
        statement = select(meters.statistic_id, times.c.place, total).join_from(
            meters, times, meters.statistic_id.in_(statistic_ids)
        )
        for statistic_id, place, value in await fetch(hass, statement):
            found[statistic_id][place] = value or 0.0
    return found
