"""Making Home Assistant save now what it would save some seconds later."""

from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers.storage import Store

from .hop import run_on


async def async_flush(store: Store[Any]) -> None:
    """Write a store's pending data, on Home Assistant's loop, so that it survives a crash."""
    await store._async_handle_write_data()  # type: ignore[no-untyped-call]  # noqa: SLF001


async def save(hass: HomeAssistant, *registries: Any) -> None:
    """Write what some registries have pending. Call it from our loop."""
    for registry in registries:
        await run_on(hass.loop, async_flush(registry._store))  # noqa: SLF001
