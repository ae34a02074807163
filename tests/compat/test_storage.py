"""Saving Home Assistant's stores at once."""

import asyncio
from pathlib import Path

import pytest

from custom_components.mcp_steward.compat.storage import async_flush
from homeassistant.helpers.json import json_bytes, json_fragment
from homeassistant.helpers.storage import Store


@pytest.mark.parametrize("count", [0, 1, 200, 201, 400, 1234])
async def test_a_registry_is_written_as_home_assistant_would(shared_house, count):
    def entries(many):
        return [json_fragment(json_bytes({"id": it, "name": "[\0é]"})) for it in range(many)]

    data = {"entities": entries(count), "settings": {"a": [1]}, "deleted": entries(count // 2)}
    store = Store(shared_house.hass, 1, "sample", serialize_in_event_loop=False)
    await store.async_save(data)
    expected = await asyncio.to_thread(Path(store.path).read_bytes)
    await store.async_remove()

    store.async_delay_save(lambda: data, 1000)
    await async_flush(store)

    assert await asyncio.to_thread(Path(store.path).read_bytes) == expected
