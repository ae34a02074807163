"""The server's thread and event loop, as Home Assistant's loop sees them."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
import threading
from typing import TYPE_CHECKING

from homeassistant.core import HomeAssistant

from ..const import DOMAIN
from ..helpers.thread_bridge import run_on
from ..model.errors import Code, StewardError
from ..model.text import Text
from ..policy.store import PolicyStore

if TYPE_CHECKING:
    from .app import App


class ServerThread:
    """The thread and event loop on which the server runs. It can be started only once."""

    def __init__(self, hass: HomeAssistant, store: PolicyStore, version: str) -> None:
        self._arguments = hass, store, version
        self._hass = hass
        self._thread = threading.Thread(target=self._main, name=DOMAIN, daemon=True)
        self._started: Future[tuple[asyncio.AbstractEventLoop, App]] = Future()
        self._stop: Future[None] = Future()
        self._ready = asyncio.wrap_future(self._started)

    async def async_start(self) -> None:
        """Start, and raise whatever keeps the server from serving."""
        self._thread.start()
        await asyncio.shield(self._ready)

    def _main(self) -> None:
        try:
            asyncio.run(self._serve())
        except Exception as err:
            if self._started.done():
                raise
            self._started.set_exception(err)

    async def _serve(self) -> None:
        # Importing the SDK takes half a second, which Home Assistant's start should not wait for.
        from .app import open_app  # noqa: PLC0415

        async with open_app(*self._arguments) as app:
            self._started.set_result((asyncio.get_running_loop(), app))
            await asyncio.wrap_future(self._stop)

    async def async_stop(self) -> None:
        """Stop, and wait until the thread is gone."""
        if not self._stop.done():
            self._stop.set_result(None)
        if self._thread.is_alive():
            await self._hass.async_add_executor_job(self._thread.join)

    async def run[T](self, work: Callable[[App], Awaitable[T]]) -> T:
        """Await work on the server's loop, once the server is up."""
        if not self._ready.done():
            await asyncio.wait([self._ready])
        if self._ready.exception():
            raise StewardError(Code.UNAVAILABLE, Text("error.cannot_start"))
        loop, app = self._ready.result()

        async def job() -> T:
            return await work(app)

        try:
            if not self._stop.done():
                return await run_on(loop, job())
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
        raise StewardError(
            Code.UNAVAILABLE,
            "The server is restarting. If this was a write, check its outcome before repeating it.",
        )
