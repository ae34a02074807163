"""Keeps the child's copy of a table current by sending only the rows that changed."""

from collections.abc import AsyncIterator
from itertools import batched, count
from typing import Any

from homeassistant.core import HomeAssistant

from ..hop import call_on, paced
from .lens import Lens
from .tables import Table
from .wire import portable

_ROWS_PER_MESSAGE = 50
_SLOTS_PER_MESSAGE = 2000


class Feed:
    """One table, as sent for one view. Rows go by slot number, as a key may be secret."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._sent: dict[Any, tuple[Any, int | None]] = {}
        self._order: list[int] = []
        self._slots = count()

    async def changes(self, hass: HomeAssistant, lens: Lens) -> AsyncIterator[tuple[str, Any]]:
        """Yield the new and changed rows, then the slots in order if those differ."""
        table = self._table
        items = await call_on(hass.loop, table.take, hass)
        sent = {}
        order = []
        rows = {}
        async for key, item in paced(items.items()):
            stamp = table.stamp(item)
            known = self._sent.get(key)
            if known is None or known[1] is None or known[0] != stamp:
                slot = None
                if (row := table.show(lens, key, item)) is not None:
                    slot = known[1] if known and known[1] is not None else next(self._slots)
                    rows[slot] = portable(row, lens.scrub)
                known = (stamp, slot)
            sent[key] = known
            if known[1] is not None:
                order.append(known[1])
            if len(rows) == _ROWS_PER_MESSAGE:
                yield "rows", rows
                rows = {}
        if rows:
            yield "rows", rows
        if order != self._order:
            # The empty batch says that there is a new order, even if nothing is left in it.
            async for slots in paced([(), *batched(order, _SLOTS_PER_MESSAGE, strict=False)]):
                yield "order", slots
        self._sent, self._order = sent, order
