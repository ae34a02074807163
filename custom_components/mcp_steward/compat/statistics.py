"""The recorder's long-term statistics."""

from collections.abc import AsyncIterator
from datetime import timedelta
from functools import partial
from typing import Any

from homeassistant.components.recorder.models import StatisticMetaData
from homeassistant.components.recorder.statistics import (
    get_display_unit,
    get_metadata,
    statistics_during_period,
)
from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from ..model.times import Span
from .recorder import query

HOUR = 3600
PERIODS = ("5minute", "hour", "day", "week", "month", "year")


async def metadata(hass: HomeAssistant, only: str | None = None) -> dict[str, StatisticMetaData]:
    """Return what the database knows about every statistic, or about one."""
    found = await query(hass, partial(get_metadata, hass, statistic_ids={only} if only else None))
    return {key: meta for key, (_, meta) in found.items()}


def columns(meta: StatisticMetaData) -> tuple[str, ...]:
    """Name the values that a statistic has for each period."""
    return ("change", "state") if meta["has_sum"] else ("mean", "min", "max")


async def statistic_rows(
    hass: HomeAssistant, meta: StatisticMetaData, span: Span, period: Any, *, stored: bool = False
) -> AsyncIterator[list[Any]]:
    """Yield rows a year at a time, in the entity's present unit or in the `stored` one."""
    key, unit, unit_class = meta["statistic_id"], meta["unit_of_measurement"], meta["unit_class"]
    units = {unit_class: unit} if stored and unit_class and unit else None
    types: Any = set(columns(meta))
    start = span.start
    while start < span.end:
        local = dt_util.start_of_local_day(dt_util.as_local(start))
        new_year = dt_util.as_utc(local.replace(year=local.year + 1, month=1, day=1))
        end = span.end if period == "week" else min(new_year, span.end)
        # Home Assistant would add the whole of a period that begins at the very end.
        last = end - timedelta(milliseconds=1)
        found = await query(
            hass, statistics_during_period, hass, start, last, {key}, period, units, types
        )
        if rows := found.get(key):
            yield rows
        start = end


def shown_unit(hass: HomeAssistant, meta: StatisticMetaData) -> str | None:
    """Return the unit that rows come in."""
    return get_display_unit(
        hass, meta["statistic_id"], meta["unit_class"], meta["unit_of_measurement"]
    )
