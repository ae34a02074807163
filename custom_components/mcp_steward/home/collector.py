"""Keeping large jobs from bringing on a long garbage collection, which stops every thread.

Python scans the objects that survive a job, and then counts them towards a full collection, half a
second in a large home, even though they only replaced others. All amounts here are in young
collections, of which Python makes one for every 2,000 new objects.
"""

from collections.abc import Iterator
from contextlib import contextmanager
import gc
import sys

_LARGE = 3
# Dead cycles among unscanned survivors wait for a full collection. Each time that this much has
# gone unscanned, one is made if memory has grown by this many blocks since the last.
_MOST_UNSCANNED = 2000
_MOST_GROWTH = 200_000


def _collections(generation: int) -> int:
    return int(gc.get_stats()[generation]["collections"])


class Collector:
    """For our loop only."""

    def __init__(self) -> None:
        self._running: list[int] = []
        self._usual = gc.get_threshold()
        self._jobs = self._unscanned = self._blocks = 0
        self._full_collections: int | None = None

    @contextmanager
    def job(self) -> Iterator[None]:
        """If it turns out large, what survives it goes straight to the oldest generation."""
        # Python before 3.14.5 collects in small steps, and has no third threshold.
        if not gc.get_threshold()[2]:
            yield
            return
        if not self._running:
            self._usual = gc.get_threshold()
            gc.set_threshold(self._usual[0], _MOST_UNSCANNED)
        self._jobs += 1
        self._running.append(began := self._gauge())
        try:
            yield
        finally:
            self._running.remove(began)
            if gc.isenabled():
                self._settle(began)
            if not self._running:
                gc.set_threshold(*self._usual)

    def _gauge(self) -> int:
        """Grows with a job's size. Many small ones, whose garbage needs scanning, do not add up."""
        return _collections(0) - self._jobs

    def _settle(self, began: int) -> None:
        now = self._gauge()
        if now - began >= _LARGE:
            self._promote()
        elif gc.get_count()[1] > self._usual[1] and all(now - it < _LARGE for it in self._running):
            # Small jobs that overlap would put it off for good.
            gc.collect(1)

    def _promote(self) -> None:
        if (made := _collections(2)) != self._full_collections:
            self._full_collections, self._unscanned = made, 0
            self._blocks = sys.getallocatedblocks()
        _, young, middle = gc.get_count()
        self._unscanned += young
        if self._unscanned > _MOST_UNSCANNED:
            self._unscanned = 0
            # With another allocator than Python's own, there is no count of blocks.
            if not self._blocks or sys.getallocatedblocks() - self._blocks > _MOST_GROWTH:
                gc.collect()
                return
        if young:
            gc.collect(0)
            # Together these move all that is left, in constant time.
            gc.freeze()
            gc.unfreeze()
            # That cleared the count which leads to Python's own full collections. These restore
            # it, and have nothing to scan.
            for _ in range(min(middle, self._usual[2]) + 1):
                gc.collect(1)


COLLECTOR = Collector()
