"""Crossing between Home Assistant's event loop and ours."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
import time
from typing import Any

_SLICE_SECONDS = 0.001


async def run_on[T](loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    """Await a coroutine on another loop. Cancelling the wait cancels the work."""
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


async def call_on[T, *Ts](
    loop: asyncio.AbstractEventLoop, func: Callable[[*Ts], T], *args: *Ts
) -> T:
    """Call a short function on another loop."""

    async def call() -> T:
        return func(*args)

    return await run_on(loop, call())


async def paced[T](items: Iterable[T]) -> AsyncIterator[T]:
    """Iterate, letting Home Assistant and other calls run every millisecond."""
    deadline = time.perf_counter() + _SLICE_SECONDS
    for item in items:
        yield item
        if time.perf_counter() > deadline:
            # Only a blocking sleep hands the interpreter lock to Home Assistant's thread.
            time.sleep(0.0001)  # noqa: ASYNC251
            await asyncio.sleep(0)
            deadline = time.perf_counter() + _SLICE_SECONDS
