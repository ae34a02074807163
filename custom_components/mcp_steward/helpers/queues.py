"""Making callers take turns at expensive work, or share one run of it."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Hashable
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

_SHARED: WeakValueDictionary[Hashable, _SharedRead[Any]] = WeakValueDictionary()
_QUEUES: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()


def queue(*key: Hashable, at_once: int = 1) -> asyncio.Semaphore:
    """Return this loop's queue for a key. It lasts for as long as somebody is in it."""
    key = (asyncio.get_running_loop(), *key)
    if (found := _QUEUES.get(key)) is None:
        found = _QUEUES[key] = asyncio.Semaphore(at_once)
    return found


async def shared[T, A: Hashable](read: Callable[[A], Awaitable[T]], argument: A) -> T:
    """Run a read one at a time, and once for all who asked for it during the run before.

    Nobody joins a run that has begun, as it may have missed what the caller has just changed.
    A run ends when its last caller has gone.
    """
    key = asyncio.get_running_loop(), read, argument
    reader: _SharedRead[T] = _SHARED.setdefault(key, _SharedRead(partial(read, argument)))
    return await reader.get()


class _SharedRead[T]:
    """The running and the next run of one read, and who waits for each."""

    def __init__(self, read: Callable[[], Awaitable[T]]) -> None:
        self._read = read
        self._turn = asyncio.Lock()
        self._next: asyncio.Task[T] | None = None
        self._callers = Counter[asyncio.Task[T]]()

    async def get(self) -> T:
        """Return the result of a run that begins after this call."""
        task = self._next = self._next or asyncio.create_task(self._run())
        self._callers[task] += 1
        try:
            await asyncio.wait([task])
            return task.result()
        finally:
            self._callers[task] -= 1
            if not self._callers[task]:
                del self._callers[task]
                task.cancel()
                if self._next is task:
                    self._next = None

    async def _run(self) -> T:
        async with self._turn:
            self._next = None
            return await self._read()
