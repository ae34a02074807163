"""The timeline that the MCP Apps view draws of a simulation."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...helpers.thread_bridge import yield_periodically
from ...model.replies import Clean
from ...model.times import Span
from ...model.values import digest, drop_empty
from ...policy.scope import CallerScope
from .findings import by_effect

_SLOTS = 150
_MOST_ROWS = 20


async def timeline_chart(scope: CallerScope, span: Span, found: Any, today: Any) -> dict[str, Any]:
    """Mark each call in the row of what it commands. With `today`, a draft's difference shows."""
    start = span.start.timestamp()
    counts = Counter[str]()
    rows: dict[str, dict[tuple[Any, ...], dict[str, Any]]] = {}
    async for at, (by, service, entity_ids, _), change in yield_periodically(_calls(found, today)):
        # Calls that are too close to be drawn apart share a mark.
        key = int((at - start) / span.seconds * _SLOTS), service, change
        for subject in entity_ids or [service]:
            # What a draft changes is the first to get a row.
            counts[subject] += len(found["calls"]) + 1 if change else 1
            marks = rows.setdefault(subject, {})
            if key not in marks:
                marks[key] = drop_empty(
                    at=at, service=Clean(service), by=_name(scope, by), times=0, change=change
                )
            marks[key]["times"] += 1
    shown = {subject for subject, _ in counts.most_common(_MOST_ROWS)}
    return {
        "type": "timeline",
        "start": start,
        "end": span.end.timestamp(),
        "calls": len(found["calls"]),
        "compared": today is not None,
        "rows": [
            {"name": _name(scope, subject), "marks": list(marks.values())}
            for subject, marks in rows.items()
            if subject in shown
        ],
        **drop_empty(more=len(rows) - len(shown) or None),
    }


def _calls(found: Any, today: Any) -> Iterator[tuple[float, list[Any], str | None]]:
    """Yield each call with its time, and whether the draft gains or loses it."""
    sides = [(found, today, "gained"), (today, found, "lost")] if today else [(found, None, None)]
    for own, other, change in sides:
        kinds = own["kinds_of_call"]
        effects = [digest(it[1:]) for it in kinds]
        extra = by_effect(own) - by_effect(other) if other else Counter()
        for at, number in own["calls"]:
            if extra[key := (effects[number], int(at))]:
                extra[key] -= 1
                yield at, kinds[number], change
            elif own is found:
                yield at, kinds[number], None


def _name(scope: CallerScope, entity_id: str) -> str | Clean:
    """Return an entity's name, or the id itself if there is no such entity, as it may be the caller's own word."""
    return scope.registries.entities[entity_id].name if scope.has(entity_id) else Clean(entity_id)
