"""Hand the plan's past states to the recorder, without their passing through the live house."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from sqlalchemy import func, insert, select
from sqlalchemy.orm import Session

from homeassistant.components.recorder import Recorder, get_instance
from homeassistant.components.recorder.db_schema import StateAttributes, States, StatesMeta
from homeassistant.components.recorder.models import StatisticMeanType
from homeassistant.components.recorder.statistics import (
    STATISTIC_UNIT_TO_UNIT_CONVERTER,
    async_import_statistics,
)
from homeassistant.components.recorder.tasks import RecorderTask
from homeassistant.components.recorder.util import session_scope
from homeassistant.core import HomeAssistant
from homeassistant.helpers.json import json_bytes
from homeassistant.util import dt as dt_util
from homeassistant.util.ulid import ulid_at_time, ulid_to_bytes


@dataclass(slots=True)
class _InsertStates(RecorderTask):
    """A bulk insert: as events, one entity's chain of states costs the recorder quadratic time."""

    history: list[dict[str, Any]]

    def run(self, instance: Recorder) -> None:
        with session_scope(session=instance.get_session()) as session:
            for series in self.history:
                _insert(session, series)
            # The recorder took its first live row for its oldest, and would hide all before it.
            instance.states_manager.load_from_db(session)


def record(hass: HomeAssistant, history: list[dict[str, Any]]) -> None:
    """Queue each series and its hourly statistics. Call this before the entities exist."""
    get_instance(hass).queue_task(_InsertStates(history))
    for series in history:
        if series["attributes"].get("state_class") == "measurement":
            _import_statistics(hass, series)


def _insert(session: Session, series: dict[str, Any]) -> None:
    shared = json_bytes(series["attributes"])
    # The helpers are set up before the house, so the recorder may know them already.
    known = session.scalar(select(StatesMeta).filter_by(entity_id=series["entity_id"]))
    meta = known or StatesMeta(entity_id=series["entity_id"])
    attributes = StateAttributes(
        shared_attrs=shared.decode(), hash=StateAttributes.hash_shared_attrs_bytes(shared)
    )
    session.add_all((meta, attributes))
    session.flush()
    first_id = (session.scalar(select(func.max(States.state_id))) or 0) + 1
    rows = [
        {
            "state_id": state_id,
            "old_state_id": state_id - 1 if state_id > first_id else None,
            "metadata_id": meta.metadata_id,
            "attributes_id": attributes.attributes_id,
            "state": value,
            "last_updated_ts": timestamp,
            "origin_idx": 0,
            "context_id_bin": ulid_to_bytes(ulid_at_time(timestamp)),
        }
        for state_id, (timestamp, value) in enumerate(series["rows"], first_id)
    ]
    session.execute(insert(States), rows)


def _import_statistics(hass: HomeAssistant, series: dict[str, Any]) -> None:
    hours: dict[float, list[float]] = defaultdict(list)
    for timestamp, value in series["rows"]:
        hours[timestamp // 3600 * 3600].append(float(value))
    # The last hour may not be over, and then the recorder compiles it.
    del hours[max(hours)]
    unit = series["attributes"]["unit_of_measurement"]
    converter = STATISTIC_UNIT_TO_UNIT_CONVERTER.get(unit)
    async_import_statistics(
        hass,
        {
            "statistic_id": series["entity_id"],
            "source": "recorder",
            "name": None,
            "mean_type": StatisticMeanType.ARITHMETIC,
            "has_sum": False,
            "unit_class": converter.UNIT_CLASS if converter else None,
            "unit_of_measurement": unit,
        },
        [
            {
                "start": dt_util.utc_from_timestamp(hour),
                "mean": fmean(values),
                "min": min(values),
                "max": max(values),
            }
            for hour, values in hours.items()
        ],
    )
