"""Carrying out a row, and finding out what came of it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import probatio

from homeassistant.core import Context, HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import device_registry as dr

from ...helpers.thread_bridge import call_on, run_on
from ...model.errors import Code, StewardError, UnansweredError
from ...model.plan import Outcome, Status
from .rows import Row, Values

ANSWER_SECONDS = 300
SETTLE_SECONDS = 5.0
_POLL_SECONDS = 0.25


async def send(
    hass: HomeAssistant, row: Row, values: Values, context: Context | None = None
) -> Any:
    """Return the command's own result."""
    message = row.filled(values)
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            if not isinstance(row.send, str):
                return await row.send(hass, message, context)
            domain, service = row.send.split(".")
            work = hass.services.async_call(
                domain, service, message, blocking=True, context=context
            )
            return await run_on(hass.loop, work)
    except TimeoutError as err:
        raise UnansweredError(Code.UNAVAILABLE, "The radio has not answered.") from err
    except (HomeAssistantError, probatio.Invalid, ValueError) as err:
        raise StewardError(Code.FAILED, f"The radio did not do it: {err}") from err


async def _soon[T](look: Callable[[], Awaitable[T]], seconds: float) -> T | None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not (found := await look()):  # noqa: ASYNC110
                await asyncio.sleep(_POLL_SECONDS)
            return found
    return None


async def _device_ids(hass: HomeAssistant, entry_id: str) -> set[str]:
    found = await call_on(
        hass.loop, dr.async_entries_for_config_entry, dr.async_get(hass), entry_id
    )
    return {it.id for it in found}


async def _await_devices(
    hass: HomeAssistant, row: Row, values: Values, before: set[str], context: Context
) -> Outcome:
    async def moved() -> set[str]:
        now = await _device_ids(hass, values["entry_id"])
        return now - before if row.devices > 0 else before - now

    verb = "joined" if row.devices > 0 else "left"
    try:
        found = await _soon(moved, values["seconds"] if row.close else SETTLE_SECONDS)
    finally:
        if row.close:
            await send(hass, row.close, values, context)
    if found:
        return Outcome(Status.APPLIED, {verb: sorted(found)})
    closed = " The network is closed again." if row.close else ""
    note = f"No device has {verb} so far.{closed} One that was midway may yet; see ha_list."
    return Outcome(Status.UNKNOWN, {"next": note})


async def carry_out(hass: HomeAssistant, row: Row, values: Values, context: Context) -> Outcome:
    """Act. Only what the radio confirms is applied."""
    before = await _device_ids(hass, values["entry_id"])
    result = await send(hass, row, values, context)
    shown = row.show(result)
    if not row.accepted(result, values):
        raise StewardError(Code.FAILED, "The radio did not do it.", **shown)
    if row.devices:
        return await _await_devices(hass, row, values, before, context)

    async def confirmed() -> bool:
        # The command went through. A device that then falls asleep does not undo that.
        with suppress(StewardError):
            return bool(row.check and row.check[1](await send(hass, row.check[0], values), values))
        return False

    if await _soon(confirmed, SETTLE_SECONDS) if row.check else not row.unconfirmed:
        return Outcome(Status.APPLIED, shown)
    return Outcome(Status.UNKNOWN, {**shown, "next": row.unconfirmed})
