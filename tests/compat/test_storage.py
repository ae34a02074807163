"""Saving Home Assistant's stores at once, and knowing that they are saved."""

import asyncio
import json
from pathlib import Path
from unittest.mock import patch

import pytest

from custom_components.mcp_steward.compat.storage import NotSavedError, async_flush, async_save_now
from homeassistant.helpers.storage import Store
from tests.breaking import full_disk


@pytest.fixture(params=[True, False], ids=["serialised on the loop", "in the executor"])
async def store(shared_house, request):
    made = Store(
        shared_house.hass, 1, "sample", atomic_writes=True, serialize_in_event_loop=request.param
    )
    await made.async_save({"name": "old"})
    yield made
    await made.async_remove()


async def on_disk(store):
    return json.loads(await asyncio.to_thread(Path(store.path).read_bytes))["data"]


async def flush(store, data):
    store.async_delay_save(lambda: data, 1000)
    await async_flush(store)


@pytest.mark.parametrize("save", [flush, async_save_now])
@pytest.mark.parametrize("name", ["né", "old"])
async def test_what_is_saved_is_on_the_disk(store, save, name):
    await save(store, {"name": name})
    assert await on_disk(store) == {"name": name}


@pytest.mark.parametrize("save", [flush, async_save_now])
async def test_a_full_disk_is_named(shared_house, store, save):
    shared_house.expect_error("Error writing config|Saving file failed")
    with full_disk():
        with pytest.raises(NotSavedError, match="sample cannot be written: No space left"):
            await save(store, {"name": "new"})
        # Taking the change back asks for what the file still holds.
        await save(store, {"name": "old"})
    assert await on_disk(store) == {"name": "old"}


@pytest.mark.parametrize("save", [flush, async_save_now])
async def test_a_write_that_is_dropped_without_an_error_is_noticed(store, save):
    with patch.object(store._io, "_write"), pytest.raises(NotSavedError, match="log has the cause"):
        await save(store, {"name": "new"})
