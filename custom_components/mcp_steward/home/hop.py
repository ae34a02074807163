"""Crossing between Home Assistant's event loop and ours."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from contextlib import suppress
from typing import Any

from ..model.pace import Pace


async def run_on[T](loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    """Await a coroutine on another loop. Cancelling the wait cancels the work.

    `run_coroutine_threadsafe` would take four more turns of the loops, which is most of a hop.
    """
    here = asyncio.get_running_loop()
    finished: asyncio.Future[asyncio.Task[T]] = here.create_future()
    started: list[asyncio.Task[T]] = []

    def deliver(task: asyncio.Task[T]) -> None:
        if not finished.done():
            finished.set_result(task)

    def report(task: asyncio.Task[T]) -> None:
        if not task.cancelled():
            # Marks a failure as seen, in case nobody waits for it any more.
            task.exception()
        with suppress(RuntimeError):
            here.call_soon_threadsafe(deliver, task)

    def start() -> None:
        started.append(task := asyncio.Task(work, loop=loop, eager_start=True))
        if task.done():
            report(task)
        else:
            task.add_done_callback(report)

    def cancel() -> None:
        started[0].cancel()

    loop.call_soon_threadsafe(start)
    try:
        task = await finished
    except asyncio.CancelledError:
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(cancel)
        raise
    return task.result()


async def call_on[T, *Ts](
    loop: asyncio.AbstractEventLoop, func: Callable[[*Ts], T], *args: *Ts
) -> T:
    """Call a short function on another loop."""

    async def call() -> T:
        return func(*args)

    return await run_on(loop, call())


async def paced[T](items: Iterable[T]) -> AsyncIterator[T]:
    """Iterate, letting Home Assistant and other calls run every millisecond."""
    pace = Pace()
    for item in items:
        yield item
        if pace.yielded():
            await asyncio.sleep(0)
            pace.resume()
