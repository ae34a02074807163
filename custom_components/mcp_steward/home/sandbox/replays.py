"""Runs backtests, one at a time, each in a child of its own that ends with the call."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from homeassistant.core import HomeAssistant

from ...model.deadline import WAIT_SECONDS
from ...model.errors import Code, StewardError
from ...model.times import Span, moment
from .feed import Feed
from .lens import Lens
from .past import Past
from .process import Child, outcome
from .tables import TABLES, settings
from .wire import compressed

SECONDS = WAIT_SECONDS
_WAITING = 4

type Report = Callable[[float], Awaitable[None]]


class Replays:
    """The queue of backtests."""

    def __init__(self, hass: HomeAssistant, memory: Callable[[], int]) -> None:
        self._hass = hass
        self._memory = memory
        self._turn = asyncio.Lock()
        self._calls = 0

    async def run(self, lens: Lens, span: Span, request: dict[str, Any], report: Report) -> Any:
        """Return the child's findings. `report` gets the share of the work that is done."""
        if self._calls > _WAITING:
            raise StewardError(Code.LIMIT, "Backtests run one at a time. Try again in a moment.")
        self._calls += 1
        try:
            await report(0)
            async with self._turn:
                child = await Child.start(self._memory(), "steward_child.backtest")
                try:
                    async with asyncio.timeout(SECONDS):
                        return outcome(await self._converse(child, lens, span, request, report))
                finally:
                    await child.stop()
        except TimeoutError as err:
            raise StewardError(
                Code.LIMIT,
                f"The backtest was stopped after {SECONDS} s. Try a shorter period, or templates "
                "that do less.",
            ) from err
        finally:
            self._calls -= 1

    async def _converse(
        self, child: Child, lens: Lens, span: Span, request: dict[str, Any], report: Report
    ) -> dict[str, Any]:
        hass, past = self._hass, Past(self._hass, lens)
        await child.send_request(
            request
            | {
                "start": span.start.timestamp(),
                "end": span.end.timestamp(),
                "seconds": SECONDS,
                # A condition's `for` is served by the replay, which begins early enough.
                "settings": settings(hass, lens) | {"recorder": False},
            }
        )
        while True:
            match await child.receive():
                case {"table": name}:
                    await Feed(TABLES[name]).send(child, hass, lens)
                case {"past": entity_id, "since": since}:
                    async for message in past.of(entity_id, Span(moment(since), span.end)):
                        # Months of rows would not fit into the child's memory as objects.
                        await child.send(
                            compressed(message) if isinstance(message, list) else message
                        )
                    await child.send(None)
                case {"progress": share}:
                    await report(share)
                case reply:
                    return reply
