"""When people are at home, and when they usually leave and return."""

from collections import Counter
from datetime import date
from itertools import pairwise
from statistics import median
from typing import Any

from ...helpers.thread_bridge import yield_periodically
from ...model.errors import Code, StewardError, raise_all
from ...model.times import Span, format_duration
from ...model.values import drop_empty
from ..history.readings import Reading, readings
from ..history.redactor import NO_VALUE, HistoryRedactor
from .clock import WEEK_PARTS, clock, day_and_minute

_HOME = ("home", "on")
_TELLING = ("person", "device_tracker", "binary_sensor", "input_boolean", "group")
_MOST_PEOPLE = 20
_SHORTEST_ABSENCE = 600


async def analyze(redactor: HistoryRedactor, entity_ids: list[str], span: Span) -> dict[str, Any]:
    """Describe each person. Trackers stand in where no person has a day of history."""
    wrong = [it for it in entity_ids if it.partition(".")[0] not in _TELLING]
    raise_all(
        [StewardError(Code.INVALID, f"{it} does not tell who is at home.") for it in wrong],
        next="Name people, trackers or occupancy sensors, or leave out entity_ids.",
    )
    found: dict[str, list[Reading]] = {}
    visible = (
        redactor.scope.registries.by_domain[it] - redactor.scope.hidden
        for it in ("person", "device_tracker")
    )
    unread = 0
    for group in [entity_ids] if entity_ids else map(sorted, visible):
        found = {it: await _timeline(redactor, it, span) for it in group[:_MOST_PEOPLE]}
        found = {
            key: it
            for key, it in found.items()
            if entity_ids or _known(it) >= min(86400, span.seconds / 2)
        }
        unread = len(group[_MOST_PEOPLE:])
        if found:
            break
    known = [it for it in found.values() if _known(it)]
    return {
        "people": [_person(key, rows) async for key, rows in yield_periodically(found.items())]
    } | drop_empty(
        none_of_them_home=format_duration(_empty(known)) if known else None,
        not_read=unread or None,
        note=None if known else "No person or tracker has enough recorded history.",
    )


async def _timeline(redactor: HistoryRedactor, entity_id: str, span: Span) -> list[Reading]:
    start = span.start.timestamp()
    rows = [
        (max(at, start), it)
        async for piece in readings(redactor, entity_id, span)
        for at, it in piece
    ]
    return [*rows, (span.end.timestamp(), None)]


def _known(rows: list[Reading]) -> float:
    return sum(end - at for (at, state), (end, _) in pairwise(rows) if state not in NO_VALUE)


def _person(entity_id: str, rows: list[Reading]) -> dict[str, Any]:
    if not (known := _known(rows)):
        return {"entity_id": entity_id, "no_data": "Nothing is recorded then."}
    places = Counter[str]()
    leaves: dict[date, int] = {}
    returns: dict[date, int] = {}
    left: float | None = None
    was_home = False
    for (at, state), (end, _) in pairwise(rows):
        if state in NO_VALUE:
            continue
        places[str(state)] += round(end - at)
        if was_home and state not in _HOME:
            left = at
        elif left is not None and state in _HOME:
            # A phone that drops off the network for a moment has not gone out.
            if at - left >= _SHORTEST_ABSENCE:
                leaves.setdefault(*day_and_minute(left))
                returns.update([day_and_minute(at)])
            left = None
        was_home = state in _HOME
    usual = {}
    for name, part in WEEK_PARTS.items():
        out, back = (
            [at for day, at in it.items() if day.weekday() in part] for it in (leaves, returns)
        )
        if out and back:
            usual[name] = {
                "leaves": clock(median(out)),
                "returns": clock(median(back)),
                "days": len(out),
            }
    shares = {place: f"{seconds / known:.0%}" for place, seconds in places.most_common(5)}
    return {"entity_id": entity_id, "known_for": format_duration(known), "time_at": shares, **usual}


def _empty(timelines: list[list[Reading]]) -> float:
    """Add up the time for which all are known to be away."""
    rows = [(at, who, state) for who, timeline in enumerate(timelines) for at, state in timeline]
    away: set[int] = set()
    total = 0.0
    for (at, who, state), (end, _, _) in pairwise(sorted(rows, key=lambda it: it[0])):
        (away.discard if state in (*_HOME, *NO_VALUE) else away.add)(who)
        if len(away) == len(timelines):
            total += end - at
    return total
