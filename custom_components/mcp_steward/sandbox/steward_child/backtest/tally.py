"""What a replay has found so far. What happens before its start is only a run-up."""

from collections import Counter, deque
from contextlib import suppress
import logging
from typing import Any, override

from .clock import CLOCK, LAG

_WARNINGS = 5
# Spare times, for the runs that turn out to fail.
_UNDER_WAY = 100


class Tally(logging.Handler):
    """Counts firings, and collects what Home Assistant would have logged."""

    def __init__(self, start: float, end: float, limit: int) -> None:
        super().__init__(logging.WARNING)
        self._start = start
        self._end = end
        self._triggers = Counter[str]()
        self._outcomes = Counter[str]()
        self._runs = deque[float](maxlen=limit + _UNDER_WAY)
        self._limit = limit
        self._stops: dict[str, dict[str, Any]] = {}
        self._errors: dict[str, dict[str, Any]] = {}
        self._warnings: dict[str, None] = {}
        self.recorded = False
        """Whether anything was taken from the home's own states."""
        self.skipped: dict[str, str] = {}
        """The triggers and conditions that cannot be replayed, by path."""
        self.gaps: dict[str, tuple[str, float | None]] = {}
        """What was read and is not known, with the cause and the time from which it is."""
        self.unfollowed: dict[str, str] = {}
        """The steps from which a run could not be followed, by path."""
        self.unread: set[str] = set()
        """The invented entities that nothing has read."""

    @property
    def counting(self) -> bool:
        """Whether the clock is within the period."""
        return self._start <= CLOCK.now < self._end - LAG

    def count(self, trigger_id: str, outcome: str, stop: dict[str, Any] | None = None) -> None:
        """Count a firing that `ran`, was `stopped` or is `undecided`."""
        if not self.counting:
            return
        self._triggers[trigger_id] += 1
        self._outcomes[outcome] += 1
        if outcome == "ran":
            self._runs.append(CLOCK.now)
        if stop:
            times = self._stops.get(stop["by"], {}).get("times", 0) + 1
            self._stops[stop["by"]] = stop | {"times": times, "last": CLOCK.now}

    def fail(self, started: float, path: str, error: str) -> None:
        """Count a run that had started as one that a step ended with an error."""
        self._outcomes.update(ran=-1, failed=1)
        with suppress(ValueError):
            self._runs.remove(started)
        times = self._errors.get(path, {}).get("times", 0) + 1
        self._errors[path] = {"by": path, "error": error, "times": times, "last": started}

    @override
    def emit(self, record: logging.LogRecord) -> None:
        if self.counting and len(self._warnings) < _WARNINGS:
            self._warnings[" ".join(record.getMessage().split())[:200]] = None

    def findings(self) -> dict[str, Any]:
        """Return all of it."""
        return {
            "triggers": self._triggers,
            "outcomes": self._outcomes,
            "runs": list(self._runs)[-self._limit :],
            "errors": list(self._errors.values()),
            "unfollowed": self.unfollowed,
            "unread": sorted(self.unread),
            "stops": list(self._stops.values()),
            "skipped": self.skipped,
            "recorded": self.recorded,
            "gaps": self.gaps,
            "warnings": list(self._warnings),
        }
