"""Keeps the child's copy of a table current by sending only the rows that changed."""

from collections.abc import AsyncIterator
from itertools import batched, count
from typing import Any

from homeassistant.core import HomeAssistant

from ..helpers.thread_bridge import call_on, yield_periodically
from .process import Child
from .tables import CallerScope, Table
from .wire import portable

_ROWS_PER_MESSAGE = 50
_SLOTS_PER_MESSAGE = 2000


class Feed:
    """One table, as sent for one caller scope. Rows go by slot number, as a key may be secret."""

    def __init__(self, table: Table) -> None:
        self._table = table
        # No object for each row: so many would set off a full collection, which stalls everything.
        self._stamps: dict[Any, Any] = {}
        self._slots: dict[Any, int] = {}
        self._numbers = count()

    async def send(self, child: Child, hass: HomeAssistant, scope: CallerScope) -> None:
        """Answer the child's question for this table."""
        async for change in self._changes(hass, scope):
            await child.send(change)
        await child.send(None)

    async def _changes(
        self, hass: HomeAssistant, scope: CallerScope
    ) -> AsyncIterator[tuple[str, Any]]:
        """Yield the new and changed rows, then the slots in order if those differ."""
        table = self._table
        items = await call_on(hass.loop, table.async_take, hass)
        stamps, slots, rows = {}, {}, {}
        async for key, item in yield_periodically(items.items()):
            stamp = table.stamp(item)
            slot = self._slots.get(key)
            if slot is None or not _same(self._stamps[key], stamp):
                if (row := table.show(scope, key, item)) is None:
                    continue
                slot = next(self._numbers) if slot is None else slot
                rows[slot] = portable(row, scope.scrub)
            stamps[key], slots[key] = stamp, slot
            if len(rows) == _ROWS_PER_MESSAGE:
                yield "rows", rows
                rows = {}
        if rows:
            yield "rows", rows
        if (order := list(slots.values())) != list(self._slots.values()):
            # The empty batch says that there is a new order, even if nothing is left in it.
            for batch in [(), *batched(order, _SLOTS_PER_MESSAGE, strict=False)]:
                yield "order", batch
        self._stamps, self._slots = stamps, slots


def _same(old: Any, new: Any) -> bool:
    return old is new or (isinstance(new, tuple | dict) and old == new)
