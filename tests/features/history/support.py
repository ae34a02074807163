"""What the tests of the past share."""

import asyncio
from datetime import timedelta
from functools import partial

from homeassistant.components.recorder import get_instance, statistics
from homeassistant.components.recorder.db_schema import Statistics
from homeassistant.components.recorder.models import StatisticMeanType
from homeassistant.util import dt as dt_util


def hours_ago(count):
    return dt_util.utcnow().replace(minute=0, second=0, microsecond=0) - timedelta(hours=count)


async def settle(house):
    await house.hass.async_block_till_done()
    done = house.hass.loop.create_future()
    get_instance(house.hass).async_clear_statistics(
        [], on_done=lambda: house.hass.loop.call_soon_threadsafe(done.set_result, None)
    )
    await done


async def add_statistic(house, key, start, values, *, meter=False):
    """Record a value an hour: a temperature, or what a meter counted in that hour."""
    meta = {
        "statistic_id": key,
        "source": key.partition(":")[0] if ":" in key else "recorder",
        "name": None,
        "mean_type": StatisticMeanType.NONE if meter else StatisticMeanType.ARITHMETIC,
        "has_sum": meter,
        "unit_class": "energy" if meter else "temperature",
        "unit_of_measurement": "kWh" if meter else "°C",
    }
    rows, total = [], 0
    for hour, value in enumerate(values):
        total += value
        row = (
            {"sum": total, "state": total}
            if meter
            else {"mean": value, "min": value - 1, "max": value + 1}
        )
        rows.append({"start": start + timedelta(hours=hour), **row})
    get_instance(house.hass).async_import_statistics(meta, rows, Statistics)
    await settle(house)


async def stored(house, key, column):
    read = partial(statistics.statistics_during_period, house.hass, hours_ago(9999), None, {key})
    found = await get_instance(house.hass).async_add_executor_job(read, "hour", None, {column})
    return [row[column] for row in found.get(key, ())]


async def stored_unit(house, key):
    read = partial(statistics.get_metadata, house.hass, statistic_ids={key})
    found = await get_instance(house.hass).async_add_executor_job(read)
    return found[key][1]["unit_of_measurement"] if found else None


async def live(house, entity_id, states, **attributes):
    """Give a new entity a past of `(minutes ago, state)`."""
    now = dt_util.utcnow().timestamp()
    for minutes, state in states:
        house.hass.states.async_set(entity_id, state, attributes, timestamp=now - minutes * 60)
    await settle(house)


async def act(house, service, user=None, **data):
    domain, name = service.split(".")
    await house.ws("call_service", user=user, domain=domain, service=name, service_data=data)
    await house.hass.async_block_till_done()


async def fire(house, event_type, **data):
    house.hass.bus.async_fire(event_type, data)
    await house.hass.async_block_till_done()


async def watching(client, **arguments):
    """Start a watch, and return its task once it listens."""
    listening = asyncio.Event()

    async def progress(*_):
        listening.set()

    task = asyncio.create_task(
        client.session.call_tool("ha_watch", arguments, progress_callback=progress)
    )
    await asyncio.wait_for(listening.wait(), 20)
    return task
