"""Making Home Assistant save now what it would save some seconds later.

A store only logs a write that fails, so each save here is confirmed by reading the file back.
"""

import os
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from homeassistant.core import CoreState, HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.json import json_bytes
from homeassistant.helpers.storage import Store
from homeassistant.util.json import json_loads

from ..helpers.thread_bridge import run_on
from ..model.errors import Code, StewardError
from .probes import Feature, Private

_STORE = Private(Feature.SAVING, "helpers.storage", "Store._async_handle_write_data", "Store._data")
_OWNERS = (
    Private(Feature.SAVING, "config_entries", "ConfigEntries._store"),
    *(
        Private(Feature.SAVING, f"helpers.{it}_registry", f"{it.title()}Registry._store")
        for it in ("area", "category", "device", "entity", "floor", "issue", "label")
    ),
)


class NotSavedError(StewardError, HomeAssistantError):
    """A store could not be written. Home Assistant shows it too, as when a switch meets it."""


async def async_save_now(store: Store[Any], data: Any) -> None:
    """Save a store of our own, even while Home Assistant stops, or raise."""
    try:
        await store.async_save(data)
        if store.hass.state is CoreState.stopping and _STORE.works:
            await async_flush(store)
        if await store.async_load() == _plain(data):
            return
    except OSError, HomeAssistantError:
        pass
    raise await store.hass.async_add_executor_job(_failure, store)


async def async_flush(store: Store[Any]) -> None:
    """Write a store's pending data, on Home Assistant's loop, so that it survives a crash."""
    _STORE.require()
    in_executor = store.hass.async_add_executor_job
    pending = store._data
    before = await in_executor(_content, store) if pending else b""
    try:
        # With nothing pending, this still waits for a write that is under way.
        await store._async_handle_write_data()  # type: ignore[no-untyped-call]
        if pending is None or await in_executor(_was_written, store, before, pending):
            return
    except OSError:
        pass
    raise await in_executor(_failure, store)


def _plain(data: Any) -> Any:
    return json_loads(json_bytes(data))


def _content(store: Store[Any]) -> bytes:
    try:
        return Path(store.path).read_bytes()
    except OSError:
        return b""


def _was_written(store: Store[Any], before: bytes, pending: dict[str, Any]) -> bool:
    """Tell whether a store's pending data reached its file.

    A store replaces its file whole, so a changed file need not be parsed.
    """
    if not (after := _content(store)):
        return False
    # The store has put what it serialised into `pending`.
    return after != before or ("data" in pending and json_loads(after) == _plain(pending))


def _failure(store: Store[Any]) -> NotSavedError:
    """Return the error for a failed save.

    The store does not tell the cause, so a trial write beside its file finds it.
    """
    cause = "Home Assistant's log has the cause"
    try:
        with TemporaryFile(dir=Path(store.path).parent) as file:
            file.write(_content(store) + b" ")
            file.flush()
            os.fsync(file.fileno())
    except OSError as err:
        cause = err.strerror or str(err)
    return NotSavedError(Code.FAILED, f".storage/{store.key} cannot be written: {cause}.")


async def flush_store(hass: HomeAssistant, store: Store[Any]) -> None:
    """Write what a store has pending. Call it from our loop."""
    await run_on(hass.loop, async_flush(store))


async def save(hass: HomeAssistant, *registries: Any) -> None:
    """Write what some registries have pending. Call it from our loop."""
    for owner in _OWNERS:
        owner.require()
    for registry in registries:
        await flush_store(hass, registry._store)
