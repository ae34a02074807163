"""Making Home Assistant save now what it would save some seconds later."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import batched
from typing import Any

import orjson

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.storage import Store
from homeassistant.util.file import WriteError

from ..helpers.thread_bridge import run_on
from ..model.errors import Code, StewardError

_BATCH = 200
# JSON never holds this byte.
_GAP = b"\0"


class NotSavedError(StewardError, HomeAssistantError):
    """A store could not be written. Home Assistant shows it too, as when a switch meets it."""


def _serialised(store: Store[Any], data: dict[str, Any]) -> tuple[str, str | bytes]:
    """Return the store's own bytes. It would hold the interpreter for all of a registry at once."""
    prepare = partial(type(store)._prepare_data, store)  # noqa: SLF001
    if "data_func" in data:
        data["data"] = data.pop("data_func")()
    long = {
        key: it
        for key, it in (data["data"].items() if isinstance(data["data"], dict) else ())
        if isinstance(it, list) and len(it) > _BATCH and isinstance(it[0], orjson.Fragment)
    }
    if not long:
        return prepare(data)
    gaps = {key: [orjson.Fragment(_GAP)] for key in long}
    mode, frame = prepare(data | {"data": data["data"] | gaps})
    assert isinstance(frame, bytes)  # noqa: S101
    head, *tails = frame.split(_GAP)
    pieces = [head]
    for entries, tail in zip(long.values(), tails, strict=True):
        for batch in batched(entries, _BATCH, strict=False):
            # Nested as deep as in the file, for the same indentation.
            text = orjson.dumps([[batch]], option=orjson.OPT_INDENT_2)
            pieces += text.strip(b"[] \n"), b",\n      "
        pieces[-1] = tail
    # A large join lets other threads run.
    return mode, b"".join(pieces)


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

    vars(store).update(_async_write_data=watched, _prepare_data=partial(_serialised, store))
    try:
        with suppress(OSError):
            yield
    finally:
        for name in ("_async_write_data", "_prepare_data"):
            vars(store).pop(name, None)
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
