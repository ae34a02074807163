"""A clock that stands still while there is work, and then jumps to the next timer."""

import asyncio
from collections.abc import Callable
from datetime import UTC, datetime
import selectors
import time
from typing import Any, override

from homeassistant.util import dt as dt_util

LAG = 1e-5
"""How late each timer fires.

A real one is never punctual, and a `for` condition after an equal `for` trigger needs that.
"""


class _Clock(selectors.SelectSelector):
    now = time.time()
    on_turn: Callable[[], None] | None = None

    @override
    def select(self, timeout: float | None = None) -> list[Any]:
        if self.on_turn:
            self.on_turn()
        if timeout is None:
            raise RuntimeError("The simulation waits for something that cannot come.")
        if timeout:
            self.now += timeout + LAG
        return []


CLOCK = _Clock()


class Loop(asyncio.SelectorEventLoop):
    """An event loop on that clock."""

    def __init__(self) -> None:
        super().__init__(CLOCK)
        # The default is lost in a number as large as a timestamp, and no timer would be due.
        self._clock_resolution = LAG / 10

    @override
    def time(self) -> float:
        return CLOCK.now

    @override
    def run_in_executor(self, executor: Any, func: Callable[..., Any], *args: Any) -> Any:  # type: ignore[override]
        """Work at once, since the clock would run on while a thread did."""
        future = self.create_future()
        try:
            future.set_result(func(*args))
        except Exception as err:  # noqa: BLE001
            future.set_exception(err)
        return future


def install() -> None:
    """Put the process on that clock."""
    time.time = lambda: CLOCK.now
    dates: Any = dt_util
    dates.utcnow = lambda: datetime.fromtimestamp(CLOCK.now, UTC)
    dates.now = lambda time_zone=None: datetime.fromtimestamp(
        CLOCK.now, time_zone or dt_util.get_default_time_zone()
    )
