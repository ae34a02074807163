"""Under which entity ids the recorder keeps something, and having it move that to another id.

At a rename, the recorder moves an entity's states and its statistics to the new id, each only if
it has none under that id. Otherwise they stay, and the entity carries on what the new id has.
"""

from collections.abc import Collection
from itertools import batched
from typing import Any

from sqlalchemy import select

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.recorder import get_instance

from .probes import Feature, Private
from .recorder import DB, committed, fetch, has_recorder, is_id, query

STATES, STATISTICS = "states", "statistics"

_SCHEMA = Private(Feature.HISTORY, "components.recorder.db_schema", "StatisticsMeta.statistic_id")
_STATISTICS = Private(
    Feature.HISTORY,
    "components.recorder.statistics",
    *("async_update_statistics_metadata", "get_last_short_term_statistics", "get_last_statistics"),
)
Private(Feature.HISTORY, "components.recorder.core", "Recorder.async_update_states_metadata")
_IDS_AT_ONCE = 900


async def recorded(hass: HomeAssistant, entity_ids: Collection[str]) -> dict[str, set[str]]:
    """Say for each id which of `STATES` and `STATISTICS` the recorder has under it."""
    found: dict[str, set[str]] = {it: set() for it in entity_ids}
    if has_recorder(hass):
        await committed(hass)
        columns = {STATES: DB.StatesMeta.entity_id, STATISTICS: _SCHEMA.StatisticsMeta.statistic_id}
        for part, column in columns.items():
            for batch in batched(filter(is_id, found), _IDS_AT_ONCE, strict=False):
                for (entity_id,) in await fetch(hass, select(column).where(column.in_(batch))):
                    found[entity_id].add(part)
    return found


@callback
def async_move(hass: HomeAssistant, old: str, new: str, parts: Collection[str]) -> None:
    """Queue the tasks that the recorder runs at a rename."""
    if STATISTICS in parts:
        _STATISTICS.async_update_statistics_metadata(hass, old, new_statistic_id=new)
    if STATES in parts:
        get_instance(hass).async_update_states_metadata(old, new_entity_id=new)


async def last_count(hass: HomeAssistant, statistic_id: str, *, hourly: bool) -> Any:
    """Return a meter's newest hourly or 5-minute row in its stored unit, or None."""
    read = _STATISTICS.get_last_statistics if hourly else _STATISTICS.get_last_short_term_statistics
    types = {"last_reset", "state", "sum"}
    found = await query(hass, lambda: read(hass, 1, statistic_id, convert_units=False, types=types))
    return next(iter(found.get(statistic_id, ())), None)
