"""Keeping out of the way of Home Assistant's own editors, which rewrite a whole file to save."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
import inspect

from homeassistant.core import HomeAssistant

from ..helpers.thread_bridge import run_on
from .probes import Feature, PrivateBehavior

_ROUTES = tuple(
    f"/api/config/{domain}/config/{{config_key}}" for domain in ("automation", "script", "scene")
)


def _find_locks(hass: HomeAssistant) -> list[asyncio.Lock]:
    return [
        inspect.getclosurevars(route.handler).nonlocals["view"].mutation_lock
        for route in hass.http.app.router.routes()
        if route.method == "POST" and route.resource and route.resource.canonical in _ROUTES
    ]


_LOCKS = PrivateBehavior(
    Feature.EDITOR_LOCK,
    "the mutation_lock of each editor",
    lambda hass: len(_find_locks(hass)) == len(_ROUTES),
    loaded="config",
)


class Editors:
    """Holds the locks of Home Assistant's editors.

    They are private, and without them a clash still fails cleanly on our side.
    """

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._locks: list[asyncio.Lock] = []

    def locks(self) -> list[asyncio.Lock]:
        """Find the locks, on Home Assistant's loop."""
        if not self._locks and _LOCKS.works:
            self._locks = _find_locks(self._hass)
        return self._locks

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        """Make a save in an editor wait, so that it starts from what we write."""
        loop = self._hass.loop
        taken: list[asyncio.Lock] = []
        over = False

        async def take() -> None:
            for lock in self.locks():
                await lock.acquire()
                taken.append(lock)
                if over:
                    release()
                    return

        def release() -> None:
            nonlocal over
            over = True
            while taken:
                taken.pop().release()

        try:
            await run_on(loop, take())
            yield
        finally:
            loop.call_soon_threadsafe(release)
