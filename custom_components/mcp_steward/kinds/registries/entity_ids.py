"""Giving an entity another id: a free one, one that it swaps for, or one that it takes over.

A rename's `kept` may hold `CYCLE`, if other renames of the change lead back to its old id, and
`TAKE_OVER`. That has the `id` which passes from one entity to another, the `history` and the
`areas` that stay with this id, and for the newcomer its `limits`.
"""

import asyncio
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from homeassistant.core import Event, EventStateChangedData, HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.helpers.event import async_track_state_change_event
from homeassistant.util.uuid import random_uuid_hex

from ...compat import recorded_ids, registries
from ...helpers.thread_bridge import run_on
from ...policy.succession import SIGNAL_REWRITE, Succession

CYCLE, TAKE_OVER = "cycle", "take_over"
_SETTLE_SECONDS = 2


def passed_on(kept: Mapping[str, Any] | None) -> str | None:
    """Return the entity id that is taken over, if the edit is part of a take-over."""
    return (kept or {}).get(TAKE_OVER, {}).get("id")  # type: ignore[no-any-return]


async def give_id(hass: HomeAssistant, old: str, new: str, kept: Mapping[str, Any]) -> None:
    """Rename an entity, and wait until its state has moved."""
    if old == new:
        return
    history: set[str] = set()
    if passed_on(kept) == old:
        # The recorder moves only what it does not have under the new id.
        known = await recorded_ids.recorded(hass, [old, new])
        history = (known[old] - known[new]).intersection(kept[TAKE_OVER]["history"])
    await run_on(hass.loop, _async_give_id(hass, old, new, kept, history))


async def _async_give_id(
    hass: HomeAssistant, old: str, new: str, kept: Mapping[str, Any], history: Collection[str]
) -> None:
    if kept.get(CYCLE) and er.async_get(hass).async_is_registered(new):
        # Each exchange puts one entity of the cycle right, and is undone by another exchange.
        spare = f"{old.partition('.')[0]}.{random_uuid_hex()}"
        for step in ((new, spare), (old, new), (spare, old)):
            await _async_give_id(hass, *step, {}, ())
        return
    had_state = hass.states.get(old) is not None
    take_over = kept.get(TAKE_OVER, {})
    limits = Succession(**take_over["limits"]) if "limits" in take_over else None
    if limits and take_over["id"] == new:
        async_dispatcher_send(hass, SIGNAL_REWRITE, limits.hand_over)
    try:
        er.async_get(hass).async_update_entity(old, new_entity_id=new)
    except ValueError:
        if limits and take_over["id"] == new:
            async_dispatcher_send(hass, SIGNAL_REWRITE, limits.hand_back)
        raise
    if take_over.get("id") == old:
        # In the same turn of the loop, so that the recorder does nothing in between.
        recorded_ids.async_move(hass, new, old, history)
        for area_id, field in take_over["areas"]:
            registries.async_set_area_sensor(hass, area_id, field, old)
        if limits:
            async_dispatcher_send(hass, SIGNAL_REWRITE, limits.hand_back)
    if had_state:
        await _async_settled(hass, old, new)


async def _async_settled(hass: HomeAssistant, old: str, new: str) -> None:
    """Wait until the state has moved to the new id.

    Some entities are removed and added again, and hold on to the old id until then.
    """
    moved = asyncio.Event()

    @callback
    def look(_: Event[EventStateChangedData] | None = None) -> None:
        if hass.states.get(new) and not hass.states.get(old):
            moved.set()

    look()
    stop = async_track_state_change_event(hass, [old, new], look)
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(_SETTLE_SECONDS):
                await moved.wait()
    finally:
        stop()
