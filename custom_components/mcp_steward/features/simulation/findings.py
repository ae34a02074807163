"""Wording what a simulation has found."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from homeassistant.util import dt as dt_util

from ...model.times import Span, moment
from ...model.values import digest, drop_empty, truncate

LISTED_CALLS = 40
_NAMED = 15
_GAPS = {
    "missing": "No such entity",
    "secret": "Kept secret",
    "attribute": "Attribute not recorded",
    "unrecorded": "Not recorded",
    "late": "Nothing recorded",
}


def call_line(kind: list[Any], times: Sequence[float]) -> dict[str, Any]:
    """Write a call, or several that are the same."""
    by, service, entity_ids, data = kind
    again = {"times": len(times), "last": moment(times[-1])} if times[1:] else {}
    return (
        drop_empty(at=moment(times[0]), by=by, service=service, entity_ids=entity_ids, data=data)
        | again
    )


def calls(found: Any, most: int) -> list[dict[str, Any]]:
    """List the calls in order. Past `most`, each different one stands once, at its first."""
    kinds = found["kinds_of_call"]
    if len(found["calls"]) <= most:
        return [call_line(kinds[number], [at]) for at, number in found["calls"]]
    times = defaultdict(list)
    for at, number in found["calls"]:
        times[number].append(at)
    return [call_line(kinds[number], own) for number, own in times.items()]


def difference(today: Any, draft: Any) -> dict[str, Any]:
    """Return the calls that a draft gains and loses. One that only moves in time is both."""
    before, after = by_effect(today), by_effect(draft)
    sides = {"gained": (after - before, draft), "lost": (before - after, today)}
    reply = {}
    for side, (extra, found) in sides.items():
        kinds = {digest(it[1:]): it for it in found["kinds_of_call"]}
        times = defaultdict(list)
        for key, at in sorted(extra.elements(), key=lambda it: it[1]):
            times[key].append(at)
        ranked = sorted(times, key=lambda it: -len(times[it]))
        reply[side] = _first([call_line(kinds[it], times[it]) for it in ranked])
    return reply


def by_effect(found: Any) -> Counter[tuple[str, int]]:
    """Count the calls by what they do and when. Who makes a call does not matter to the home."""
    keys = [digest(it[1:]) for it in found["kinds_of_call"]]
    return Counter((keys[number], int(at)) for at, number in found["calls"])


def summary(found: Any, span: Span, subject: str | None) -> dict[str, Any]:
    """Write all but the calls. The counts are the subject's, or those of all automations."""
    outcomes, ran = found["outcomes"], found["outcomes"].get("ran", 0)
    # A trigger that cannot fire takes nothing from the runs that there were.
    cut = {
        entity_id for (entity_id, path), _ in found["skipped"] if not path.startswith("/triggers")
    }
    partly = cut.intersection(found["reached"])
    halted = found.get("halted")
    return drop_empty(
        start=span.start,
        end=span.end,
        halted=halted
        and drop_empty(**halted | {"at": moment(max(halted["at"], span.start.timestamp()))}),
        triggered=sum(outcomes.values()),
        ran=ran,
        failed=outcomes.get("failed"),
        undecided=outcomes.get("undecided"),
        **(
            drop_empty(
                runs=[moment(it) for it in found["runs"]],
                earlier_runs=ran - len(found["runs"]) or None,
            )
            if subject
            else drop_empty(
                automations=len(found["reached"]), simulated_in_part=len(partly) or None
            )
        ),
        final=dict(list(found["final"].items())[: 4 * _NAMED]),
        more_final=len(list(found["final"])[4 * _NAMED :]) or None,
        stopped=_notes(found["stops"], subject),
        errors=_notes(found["errors"], subject),
        not_replayed=truncate(list(_not_replayed(found, subject)), _NAMED),
        warnings=found["warnings"],
    )


def _notes(noted: list[Any], subject: str | None) -> list[Any]:
    """List what stopped or failed: the subject's first, then the commonest."""
    ranked = sorted(
        noted, key=lambda it: (it[0][0] != subject, it[0][0] != subject and -it[1]["times"])
    )
    return _first(
        [
            drop_empty(
                **{"in": None if entity_id == subject else entity_id},
                by=path,
                **details | {"last": moment(details["last"])},
            )
            for (entity_id, path), details in ranked
        ]
    )


def _first(lines: list[Any]) -> list[Any]:
    return truncate(lines, _NAMED)


def _not_replayed(found: Any, subject: str | None) -> Iterator[str]:
    reached = {subject, *found["reached"]}
    skipped = sorted(
        found["skipped"], key=lambda it: (it[0][0] != subject, it[0][0] not in reached)
    )
    lines = [
        f"{path if entity_id == subject else f'{entity_id} {path}'.strip()}: {why}"
        for (entity_id, path), why in skipped
        # What an automation that only follows would have done by itself is in the record.
        if entity_id in reached or not (subject and entity_id.startswith("automation."))
    ]
    yield from lines[: _NAMED - 5]
    groups = defaultdict(list)
    for what, (cause, since) in sorted(found["gaps"].items()):
        until = since and dt_util.as_local(moment(since)).isoformat(timespec="minutes")
        groups[f"{_GAPS[cause]} before {until}" if until else _GAPS[cause]].append(what)
    yield from (f"{why}: {', '.join(truncate(names, 8))}" for why, names in groups.items())
    yield from lines[_NAMED - 5 :]
