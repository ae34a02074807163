"""Sharing the interpreter with Home Assistant."""

import asyncio
import gc

from tests.harness import until


async def test_the_collector_is_patient_only_during_calls(house):
    client = await house.client()
    await house.hass.config_entries.async_unload(house.entry.entry_id)
    usual = gc.get_threshold()
    await house.hass.config_entries.async_setup(house.entry.entry_id)
    await client.call("ha_get_overview")

    watch = asyncio.create_task(client.raw("ha_watch", entity_ids=["light.kitchen_lamp"]))
    await until(lambda: gc.get_threshold()[1] > usual[1])
    assert gc.isenabled()
    assert gc.get_threshold()[0] == usual[0]

    watch.cancel()
    await asyncio.wait([watch])
    await house.hass.config_entries.async_unload(house.entry.entry_id)
    assert gc.get_threshold() == usual
