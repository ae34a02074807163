"""What a simulation has found so far.

Nothing that happens before the start of its period is counted.
"""

from collections import Counter, deque
from contextlib import suppress
import json
import logging
from typing import Any, override

from ..link import jsonable
from .clock import CLOCK, LAG

_WARNINGS = 5
# Spare times, for the runs that turn out to fail.
_UNDER_WAY = 100
_CALL_CHARACTERS = 2000

type Place = tuple[str, str]
"""An entity, and a path in its config."""


class Tally(logging.Handler):
    """Counts firings and calls, and collects what Home Assistant would have logged."""

    def __init__(self, request: Any) -> None:
        super().__init__(logging.WARNING)
        self._start, self._end, self._limit = request["start"], request["end"], request["limit"]
        self._subject = request["subject"]
        self._triggers = Counter[str]()
        self._outcomes = Counter[str]()
        self._runs = deque[float](maxlen=self._limit + _UNDER_WAY)
        self._stops: dict[Place, dict[str, Any]] = {}
        self._errors: dict[Place, dict[str, Any]] = {}
        self._warnings: dict[str, None] = {}
        self._kinds_of_call: dict[str, int] = {}
        self._calls: list[tuple[float, int]] = []
        self._reached: set[str] = set()
        self.size = 0
        """About how many bytes the calls take in the findings."""
        self.recorded = False
        """Whether anything was taken from the home's own states."""
        self.skipped: dict[Place, str] = {}
        """What cannot be simulated, and why."""
        self.gaps: dict[str, tuple[str, float | None]] = {}
        """What was read and is not known, with the cause and the time from which it is."""
        self.unread: set[str] = set()
        """The invented entities and events that nothing has read."""

    @property
    def counting(self) -> bool:
        """Whether the clock is within the period."""
        return bool(self._start <= CLOCK.now < self._end - LAG)

    def _is_counted(self, entity_id: str) -> bool:
        """Tell whether an automation is counted: the one under test, or any if there is none."""
        return entity_id.startswith("automation.") and self._subject in (None, entity_id)

    def count(self, entity_id: str, trigger_id: str, outcome: str) -> None:
        """Count a firing that `ran`, was `stopped` or is `undecided`."""
        self._reached.update([entity_id] * self.counting)
        if self.counting and self._is_counted(entity_id):
            self._triggers[trigger_id if self._subject else entity_id] += 1
            self._outcomes[outcome] += 1
            if outcome == "ran":
                self._runs.append(CLOCK.now)

    def stop(self, place: Place, details: dict[str, Any]) -> None:
        """Note that a condition, or the mode, has stopped a run."""
        if self.counting:
            _note_again(self._stops, place, details, CLOCK.now)

    def fail(self, place: Place, started: float, error: str) -> None:
        """Count a run that had started as one that a step ended with an error."""
        if self._is_counted(place[0]):
            self._outcomes.update(ran=-1, failed=1)
            with suppress(ValueError):
                self._runs.remove(started)
        _note_again(self._errors, place, {"error": error}, started)

    def call(self, by: str | None, service: str, entity_ids: list[str], data: Any) -> None:
        """Note a service call. Each different one is kept once."""
        if not self.counting:
            return
        if len(text := json.dumps(jsonable(data))) > _CALL_CHARACTERS:
            text = json.dumps(f"{text[:_CALL_CHARACTERS]}...")
        key = f"[{json.dumps([by, service, entity_ids])[1:-1]}, {text}]"
        self.size += 30 + (0 if key in self._kinds_of_call else len(key))
        number = self._kinds_of_call.setdefault(key, len(self._kinds_of_call))
        self._calls.append((CLOCK.now, number))

    @override
    def emit(self, record: logging.LogRecord) -> None:
        if self.counting and len(self._warnings) < _WARNINGS:
            self._warnings[" ".join(record.getMessage().split())[:200]] = None

    def findings(self) -> dict[str, Any]:
        """Return all that was counted and collected."""
        return {
            "triggers": self._triggers,
            "outcomes": self._outcomes,
            "runs": list(self._runs)[-self._limit :],
            "reached": sorted(self._reached),
            "kinds_of_call": [json.loads(it) for it in self._kinds_of_call],
            "calls": self._calls,
            "errors": list(self._errors.items()),
            "stops": list(self._stops.items()),
            "skipped": list(self.skipped.items()),
            "unread": sorted(self.unread),
            "recorded": self.recorded,
            "gaps": self.gaps,
            "warnings": list(self._warnings),
        }


def _note_again(notes: dict[Place, Any], place: Place, details: dict[str, Any], at: float) -> None:
    notes[place] = details | {"times": notes.get(place, {}).get("times", 0) + 1, "last": at}
