"""Making Home Assistant save now what it would save some seconds later."""

from typing import Any

from homeassistant.helpers.storage import Store


async def async_flush(store: Store[Any]) -> None:
    """Write a store's pending data, on Home Assistant's loop, so that it survives a crash."""
    await store._async_handle_write_data()  # type: ignore[no-untyped-call]  # noqa: SLF001
