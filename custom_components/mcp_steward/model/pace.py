"""Sharing the interpreter with Home Assistant's thread during long work. Never call it there."""

import time

_SLICE_SECONDS = 0.001


class Pace:
    """Left alone, a thread keeps the interpreter lock for 5 ms each time that it gets it."""

    __slots__ = ("_deadline",)

    def __init__(self) -> None:
        self._deadline = time.perf_counter() + _SLICE_SECONDS

    def yielded(self) -> bool:
        """Let other threads run if a millisecond has passed, and tell whether it had."""
        if time.perf_counter() < self._deadline:
            return False
        # Only a blocking sleep hands the lock over.
        time.sleep(0.0001)
        self.resume()
        return True

    def resume(self) -> None:
        """Begin a new slice."""
        self._deadline = time.perf_counter() + _SLICE_SECONDS
