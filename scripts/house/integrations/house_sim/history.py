"""Hand the plan's past states to the recorder, without their passing through the live house."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from homeassistant.components.recorder import Recorder, get_instance
from homeassistant.components.recorder.models import StatisticMeanType
from homeassistant.components.recorder.statistics import (
    STATISTIC_UNIT_TO_UNIT_CONVERTER,
    async_import_statistics,
)
from homeassistant.components.recorder.tasks import RecorderTask
from homeassistant.components.recorder.util import session_scope
from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.core import Event, HomeAssistant, State
from homeassistant.util import dt as dt_util


class _FindOldestState(RecorderTask):
    """The recorder takes its first row for its oldest, and would hide what lies before it."""

    def run(self, instance: Recorder) -> None:
        with session_scope(session=instance.get_session(), read_only=True) as session:
            instance.states_manager.load_from_db(session)


def record(hass: HomeAssistant, history: list[dict[str, Any]]) -> None:
    """Queue each series, and hourly statistics for the measurements among them."""
    recorder = get_instance(hass)
    for series in history:
        entity_id, old = series["entity_id"], None
        for timestamp, value in series["rows"]:
            at = dt_util.utc_from_timestamp(timestamp)
            new = State(entity_id, value, series["attributes"], at, at, at)
            data = {"entity_id": entity_id, "old_state": old, "new_state": new}
            recorder.queue_task(
                Event(
                    EVENT_STATE_CHANGED, data, time_fired_timestamp=timestamp, context=new.context
                )
            )
            old = new
        if series["attributes"].get("state_class") == "measurement":
            _import_statistics(hass, series)
    recorder.queue_task(_FindOldestState())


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
