"""What the recorded states say about an automation's trigger."""

from collections.abc import Callable, Mapping
from typing import Any

import probatio

from homeassistant.helpers import config_validation as cv

from ...automation.behavior import Trigger
from ...automation.reading import entities_read
from ...automation.triggers import states_allowed
from ...compat.recorder import is_recorded
from ...const import MASK
from ...index.targets import entity_ids
from ...model.times import Span, format_duration, moment
from ...model.values import drop_empty, strings, truncate
from ..history.readings import Reading, no_attribute, number, readings, tidy
from ..history.redactor import NO_VALUE, HistoryRedactor

_MOST_ENTITIES = 5

type Test = Callable[[str | None], bool]


async def trigger_facts(
    redactor: HistoryRedactor, parsed: Trigger, span: Span | None
) -> dict[str, Any]:
    """Describe a trigger, and what its entities did. Without a span, only how they are now."""
    scope, trigger = redactor.scope, parsed.config
    if redactor.reads_hidden(trigger):
        return {"trigger": "not open to this client"}
    named = entity_ids(scope.registries, trigger.get("entity_id"))
    read = named or sorted(filter(scope.has, {*entities_read(redactor.behaviors, trigger)}))
    # Saying when the states met a secret value would give that value away.
    tests = _tests(parsed) if named and MASK not in strings(trigger) else None
    entities = []
    for entity_id in read[:_MOST_ENTITIES]:
        state = redactor.hass.states.get(entity_id)
        facts = {
            "entity_id": entity_id,
            "now": scope.state_of(state) if state else "does not exist",
        }
        if state and span and tests and not redactor.masks(entity_id):
            facts |= await _replay(redactor, entity_id, trigger, tests, span)
        entities.append(facts)
    return drop_empty(trigger=trigger, entities=entities, more=len(read[_MOST_ENTITIES:]) or None)


def _tests(parsed: Trigger) -> tuple[Test, Test] | None:
    """Return what the old and the new value must be, if the trigger says so plainly."""
    kind, trigger = parsed.platform, parsed.config
    if kind == "state":

        def test(key: str) -> Test:
            only, never = states_allowed(trigger, key)
            return lambda state: (not only or state in only) and state not in never

        # Attributes are compared with their types, which the readings have lost.
        return None if "attribute" in trigger else (test("from"), test("to"))
    above, below = (
        number(str(trigger.get("above", -1e308))),
        number(str(trigger.get("below", 1e308))),
    )
    if kind != "numeric_state" or "value_template" in trigger or above is None or below is None:
        return None

    def inside(state: str | None) -> bool:
        return (value := number(state)) is not None and above < value < below

    return lambda state: not inside(state), inside


async def _replay(
    redactor: HistoryRedactor,
    entity_id: str,
    trigger: Mapping[str, Any],
    tests: tuple[Test, Test],
    span: Span,
) -> dict[str, Any]:
    try:
        wait = cv.positive_time_period(trigger.get("for", 0))
    except probatio.Invalid:
        return {"finding": "Its `for` is a template, so its past cannot be judged."}
    needed = wait.total_seconds()
    # A change from before the span fires within it, once it has held.
    pieces = readings(
        redactor, entity_id, Span(span.start - wait, span.end), trigger.get("attribute")
    )
    rows = [row async for piece in pieces for row in piece]
    if why := _unusable(redactor, entity_id, trigger.get("attribute"), rows):
        return {"finding": why}
    was, becomes = tests
    numeric = "above" in trigger or "below" in trigger
    held: list[tuple[float, float]] = []
    for index in range(1, len(rows)):
        if was(rows[index - 1][1]) and becomes(rows[index][1]):
            later = (rows[it] for it in range(index + 1, len(rows)))
            lasts = becomes if numeric else _other_than(was) if _from_only(trigger) else None
            ends = (at for at, state in later if lasts is None or not lasts(state))
            held.append((rows[index][0], next(ends, span.end.timestamp()) - rows[index][0]))
    if not held and not {"from", "to", "not_from", "not_to", "above", "below"} & trigger.keys():
        return {"finding": "Its state did not change, but a change of attributes fires this too."}
    if not held:
        late = moment(rows[0][0]) if rows[0][0] > span.start.timestamp() else None
        finding = _why_not(rows, becomes, numeric=numeric)
        return drop_empty(matched=False, finding=finding, recorded_from=late)
    if enough := [at for at, seconds in held if seconds >= needed]:
        return {"matched": True, "at": moment(enough[-1] + needed)}
    at, longest = max(held, key=lambda it: it[1])
    finding = (
        f"It held for {format_duration(longest)} at most, and must for {format_duration(needed)}."
    )
    return {"matched": False, "finding": finding, "at": moment(at)}


def _unusable(
    redactor: HistoryRedactor, entity_id: str, attribute: Any, rows: list[Reading]
) -> str | None:
    if not rows or not is_recorded(redactor.hass, entity_id) or any(it == MASK for _, it in rows):
        return "Its states are not recorded for that time."
    if attribute and all(it in NO_VALUE for _, it in rows):
        return str(no_attribute(redactor, entity_id, str(attribute))["no_data"])
    return None


def _from_only(trigger: Mapping[str, Any]) -> bool:
    return "from" in trigger and "to" not in trigger


def _other_than(test: Test) -> Test:
    return lambda state: not test(state)


def _why_not(rows: list[Reading], becomes: Test, *, numeric: bool) -> str:
    states = list(dict.fromkeys(str(state) for _, state in rows))
    values = [it for it in map(number, states) if it is not None]
    if numeric and values:
        span = f"between {tidy(min(values))} and {tidy(max(values))}"
        if becomes(rows[0][1]):
            return f"It was in range already ({span}); only crossing into it fires."
        return f"It stayed {span}, and never crossed into the range."
    if len(states) == 1:
        return f"It stayed '{states[0]}' and never changed."
    if any(becomes(state) for _, state in rows[1:]):
        return (
            f"It never got there from the required state; it was {', '.join(truncate(states, 6))}."
        )
    return f"It never changed to the required state; it was {', '.join(truncate(states, 6))}."
