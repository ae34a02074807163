"""The recorder's long-term statistics."""

from collections.abc import AsyncIterator
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING, Any

from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from ..model.times import Span
from .probes import Feature, Private
from .recorder import is_id, query

if TYPE_CHECKING:
    from homeassistant.components.recorder.models import StatisticMetaData

type Metadata = StatisticMetaData

STATISTICS = Private(
    Feature.HISTORY,
    "components.recorder.statistics",
    *("get_metadata", "get_display_unit", "statistics_during_period", "validate_statistics"),
    *("can_convert_units", "STATISTIC_UNIT_TO_UNIT_CONVERTER"),
)
_MODELS = Private(Feature.HISTORY, "components.recorder.models", "StatisticMeanType.CIRCULAR")
_SENSOR = Private(
    Feature.HISTORY, "components.sensor.recorder", "EQUIVALENT_UNITS", loaded="recorder"
)

HOUR = 3600
PERIODS = ("5minute", "hour", "day", "week", "month", "year")


async def metadata(hass: HomeAssistant, only: str | None = None) -> dict[str, Metadata]:
    """Return what the database knows about every statistic, or about one."""
    if only and not is_id(only):
        return {}
    found = await query(
        hass, partial(STATISTICS.get_metadata, hass, statistic_ids={only} if only else None)
    )
    return {key: meta for key, (_, meta) in found.items()}


def columns(meta: Metadata) -> tuple[str, ...]:
    """Name the values that a statistic has for each period."""
    return ("change", "state") if meta["has_sum"] else ("mean", "min", "max")


async def statistic_rows(
    hass: HomeAssistant, meta: Metadata, span: Span, period: Any, *, stored: bool = False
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
            hass,
            STATISTICS.statistics_during_period,
            hass,
            start,
            last,
            {key},
            period,
            units,
            types,
        )
        if rows := found.get(key):
            yield rows
        start = end


def shown_unit(hass: HomeAssistant, meta: Metadata) -> str | None:
    """Return the unit that rows come in."""
    unit: str | None = STATISTICS.get_display_unit(
        hass, meta["statistic_id"], meta["unit_class"], meta["unit_of_measurement"]
    )
    return unit


def is_angle(meta: Metadata) -> bool:
    """Tell whether a statistic's mean is one of angles."""
    return meta["mean_type"] is _MODELS.StatisticMeanType.CIRCULAR


def usual_spelling(unit: str) -> str:
    """Return the spelling that Home Assistant prefers for a unit that has several."""
    return str(_SENSOR.EQUIVALENT_UNITS.get(unit, unit))


def converter_of(unit: str | None) -> Any:
    """Return the converter that knows a unit, or None."""
    return STATISTICS.STATISTIC_UNIT_TO_UNIT_CONVERTER.get(unit)
