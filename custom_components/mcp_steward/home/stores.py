"""Making Home Assistant save now what it would save some seconds later."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.storage import Store
from homeassistant.util.file import WriteError

from ..model.errors import Code, StewardError
from .hop import run_on


class NotSavedError(StewardError, HomeAssistantError):
    """A store could not be written. Home Assistant shows it too, as when a switch meets it."""


@contextmanager
def _checked(store: Store[Any]) -> Iterator[None]:
    """Raise the write error that a store only logs."""
    write, failures = store._async_write_data, list[BaseException]()  # noqa: SLF001

    async def watched(data: dict[str, Any]) -> None:
        try:
            await write(data)
        except (WriteError, OSError) as err:
            failures.append(err.__cause__ or err)
            raise

    vars(store)["_async_write_data"] = watched
    try:
        with suppress(OSError):
            yield
    finally:
        vars(store).pop("_async_write_data", None)
    if failures:
        cause = getattr(failures[0], "strerror", failures[0])
        raise NotSavedError(Code.FAILED, f".storage/{store.key} cannot be written: {cause}.")


async def async_save_now(store: Store[Any], data: Any) -> None:
    """Save, even while Home Assistant stops, or raise."""
    with _checked(store):
        await store.async_save(data)
    await async_flush(store)


async def async_flush(store: Store[Any]) -> None:
    """Write a store's pending data, on Home Assistant's loop, so that it survives a crash."""
    with _checked(store):
        await store._async_handle_write_data()  # type: ignore[no-untyped-call]  # noqa: SLF001


async def flush_store(hass: HomeAssistant, store: Store[Any]) -> None:
    """Write what a store has pending. Call it from our loop."""
    await run_on(hass.loop, async_flush(store))


async def save(hass: HomeAssistant, *registries: Any) -> None:
    """Write what some registries have pending. Call it from our loop."""
    for registry in registries:
        await flush_store(hass, registry._store)  # noqa: SLF001
