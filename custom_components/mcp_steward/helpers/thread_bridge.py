"""Crossing between Home Assistant's event loop and ours, and taking turns with it.

A function that is named `async_*` or marked `@callback` runs on Home Assistant's loop, whether it
is Home Assistant's or ours. Any other function may reach one only through `run_on` or `call_on`,
or look up a key with `compat/lookups.py`. The tests hold the source and every run to that rule.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from contextlib import suppress
from contextvars import copy_context
import threading
import time
from typing import Any

from ..model.trees import is_large
from .queues import queue

_SLICE_SECONDS = 0.002


async def run_on[T](loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    """Await a coroutine on another loop. Cancelling the wait cancels the work.

    `run_coroutine_threadsafe` would take four more turns of the loops, which is most of the cost.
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


class _Slices(threading.local):
    """Which task is computing on this thread's loop, and since when."""

    task: asyncio.Task[Any] | None = None
    began = 0.0

    def end(self) -> None:
        self.task = None


_SLICES = _Slices()


async def yield_if_busy() -> None:
    """Let Home Assistant and other calls run, if this task has computed for long enough."""
    if (task := asyncio.current_task()) is not _SLICES.task:
        _SLICES.task, _SLICES.began = task, time.perf_counter()
        asyncio.get_running_loop().call_soon(_SLICES.end)
    elif time.perf_counter() - _SLICES.began > _SLICE_SECONDS:
        # Our loop lets go of the interpreter too briefly for a waiting thread to take it.
        time.sleep(0.0001)  # noqa: ASYNC251
        # Long jobs resume one by one, so a short call waits as little behind many as behind one.
        async with queue(yield_if_busy):
            await asyncio.sleep(0)


async def yield_periodically[T](items: Iterable[T]) -> AsyncIterator[T]:
    """Iterate, letting Home Assistant and other calls run in between.

    This is for loops over the whole home, its history, or input that can be large.
    """
    await yield_if_busy()
    for item in items:
        yield item
        await yield_if_busy()


async def in_thread[T, *Ts](func: Callable[[*Ts], T], *args: *Ts) -> T:
    """Call a function in a worker thread.

    A thread cannot be stopped, so a cancelled caller waits for it. It keeps its place in any queue
    meanwhile, and a client that keeps hanging up cannot pile up threads.
    """
    job = asyncio.get_running_loop().run_in_executor(None, copy_context().run, func, *args)
    try:
        await asyncio.wait([job])
    except asyncio.CancelledError:
        await asyncio.gather(job, return_exceptions=True)
        raise
    return job.result()


async def compute[T, *Ts](func: Callable[[*Ts], T], *args: *Ts, data: Any = None) -> T:
    """Call a function in a worker thread if its data is large, and else at once.

    The data is its arguments, or `data` where those are objects that hold it. The function may
    change what belongs to this call, such as its draft, and must not iterate the registry index.
    """
    if not is_large((args, data)):
        return func(*args)
    # Two busy threads pass the interpreter between them, and keep the loops waiting for it.
    async with queue(compute):
        return await in_thread(func, *args)
