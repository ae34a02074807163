"""Running simulations, one at a time, each in a child process of its own."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from homeassistant.core import HomeAssistant

from ..compat.probes import Feature, require
from ..model.deadline import WAIT_SECONDS
from ..model.errors import Code, StewardError
from .feed import Feed
from .process import IDLE_SECONDS, Child, outcome
from .tables import TABLES, CallerScope, settings

SECONDS = WAIT_SECONDS
_WAITING = 4
_PROGRAM = "steward_child.simulation"

type Report = Callable[[float], Awaitable[None]]
type Answer = Callable[[dict[str, Any]], AsyncIterator[Any]]
"""Yields the messages that answer one of the child's questions about the home."""


class Simulations:
    """The queue of simulations.

    After each, the next child process is started in advance, and ends if it is not needed.
    """

    def __init__(self, hass: HomeAssistant, memory: Callable[[], int]) -> None:
        self._hass = hass
        self._memory = memory
        self._turn = asyncio.Lock()
        self._calls = 0
        self._ready: Child | None = None
        self._idle: asyncio.Task[None] | None = None

    async def run(
        self, scope: CallerScope, request: dict[str, Any], answer: Answer, report: Report
    ) -> Any:
        """Return the child's findings. `report` gets the share of the work that is done."""
        if self._calls > _WAITING:
            raise StewardError(Code.LIMIT, "Simulations run one at a time. Try again in a moment.")
        self._calls += 1
        try:
            await report(0)
            async with self._turn:
                require(Feature.TEMPLATES)
                child = await self._take_child()
                try:
                    async with asyncio.timeout(SECONDS):
                        await child.send_request(request | await self._settings(scope, request))
                        reply = await self._converse(child, scope, answer, report)
                finally:
                    await child.stop()
                self._ready = await Child.start(self._memory(), _PROGRAM, "--early")
                self._idle = asyncio.create_task(self._close_when_idle())
                return outcome(reply)
        except TimeoutError as err:
            raise StewardError(
                Code.LIMIT,
                f"The simulation was stopped after {SECONDS} s. Try a shorter period, or templates "
                "that do less.",
            ) from err
        finally:
            self._calls -= 1

    async def close(self) -> None:
        """End the child that waits."""
        if child := self._claim():
            await child.stop()

    def _claim(self) -> Child | None:
        if self._idle and self._idle is not asyncio.current_task():
            self._idle.cancel()
        child, self._ready, self._idle = self._ready, None, None
        return child

    async def _take_child(self) -> Child:
        child = self._claim()
        return child if child and child.alive else await Child.start(self._memory(), _PROGRAM)

    async def _close_when_idle(self) -> None:
        await asyncio.sleep(IDLE_SECONDS)
        await self.close()

    async def _settings(self, scope: CallerScope, request: dict[str, Any]) -> dict[str, Any]:
        known, config = await settings(self._hass, scope), self._hass.config
        # A tenth of a degree is some ten kilometres, and moves the sun by under a minute.
        rough = {
            "latitude": round(config.latitude, 1),
            "longitude": round(config.longitude, 1),
            "elevation": round(config.elevation, -2),
        }
        return {
            # It halts by itself in time to tell what has run so far.
            "seconds": min(request["seconds"], SECONDS * 0.8),
            # A condition's `for` is served by the replay, which begins early enough.
            "settings": known | {"recorder": False, "place": rough | known["place"]},
        }

    async def _converse(
        self, child: Child, scope: CallerScope, answer: Answer, report: Report
    ) -> dict[str, Any]:
        while True:
            match await child.receive():
                case {"table": name}:
                    await Feed(TABLES[name]).send(child, self._hass, scope)
                case {"progress": share}:
                    await report(share)
                case {"value": _} | {"error": _} as reply:
                    return reply
                case question:
                    async for message in answer(question):
                        await child.send(message)
