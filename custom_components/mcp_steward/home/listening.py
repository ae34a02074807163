"""Hearing Home Assistant's events on our loop, for a while."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from typing import Any

from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback
from homeassistant.util.hass_dict import HassKey

from ..model.const import DOMAIN
from ..model.errors import Code, StewardError
from .hop import call_on

_MOST_OPEN = 8
_MOST_WAITING = 2000


class Inbox:
    """Filled on Home Assistant's loop, and emptied on ours."""

    def __init__(self, entity_ids: Collection[str]) -> None:
        self.overflowed = False
        self._entity_ids = frozenset(entity_ids)
        self._loop = asyncio.get_running_loop()
        self._waiting: deque[Event[Any]] = deque()
        self._arrived = asyncio.Event()

    @callback
    def async_put(self, event: Event[Any]) -> None:
        """Keep an event, if it is about one of the entities."""
        if self._entity_ids and self._entity_ids.isdisjoint(_entities(event)):
            return
        if len(self._waiting) >= _MOST_WAITING:
            self.overflowed = True
            return
        self._waiting.append(event)
        if len(self._waiting) == 1:
            self._loop.call_soon_threadsafe(self._arrived.set)

    async def take(self, seconds: float) -> list[Event[Any]]:
        """Return the events that wait, or the first that come within the time."""
        self._arrived.clear()
        if not self._waiting:
            timer = self._loop.call_later(seconds, self._arrived.set)
            await self._arrived.wait()
            timer.cancel()
        return [self._waiting.popleft() for _ in range(len(self._waiting))]


_OPEN: HassKey[set[Inbox]] = HassKey(f"{DOMAIN}.inboxes")


def _entities(event: Event[Any]) -> list[str]:
    data = event.data.get("service_data", event.data)
    named = data.get("entity_id") if isinstance(data, dict) else None
    return [it for it in (named if isinstance(named, list) else [named]) if isinstance(it, str)]


@asynccontextmanager
async def listening(
    hass: HomeAssistant, event_type: str, entity_ids: Collection[str]
) -> AsyncIterator[Inbox]:
    """Collect events of a type until the block ends, however it does."""
    inboxes = hass.data.setdefault(_OPEN, set())
    if len(inboxes) >= _MOST_OPEN:
        raise StewardError(Code.LIMIT, f"{_MOST_OPEN} watches are running. Try again later.")
    inboxes.add(inbox := Inbox(entity_ids))
    stops: list[CALLBACK_TYPE] = []

    def start() -> None:
        if inbox in inboxes:
            stops.append(hass.bus.async_listen(event_type, inbox.async_put))

    def stop() -> None:
        while stops:
            stops.pop()()

    try:
        await call_on(hass.loop, start)
        yield inbox
    finally:
        inboxes.discard(inbox)
        hass.loop.call_soon_threadsafe(stop)
