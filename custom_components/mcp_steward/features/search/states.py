"""The filter `state` of a search: a state, a comparison such as `<20`, or an open window."""

from collections.abc import Callable, Iterable, Set as AbstractSet
import operator
import re

from ...changes.calls.readings import number
from ...policy.scope import CallerScope

_COMPARISON = re.compile(r"(<=|>=|<|>|below|under|above|over)\s*(-?\d+(?:\.\d+)?)\s*%?")
_OPERATORS: dict[str, Callable[[float, float], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    **dict.fromkeys(("<", "below", "under"), operator.lt),
    **dict.fromkeys((">", "above", "over"), operator.gt),
}
_OPENINGS = ("door", "garage_door", "opening", "window")
_OF_AN_OPENING = {"open": "on", "closed": "off"}


def in_states(
    scope: CallerScope, wanted: Iterable[str], within: Iterable[AbstractSet[str]]
) -> set[str]:
    """Return the entities that are in one of the states, and in each of the sets.

    Two comparisons that enclose a range, such as `>18` and `<21`, mean that range.
    """
    registries = scope.registries
    states = {it.casefold().strip() for it in wanted}
    bounds = [(_OPERATORS[it[1]], float(it[2])) for it in map(_COMPARISON.fullmatch, states) if it]
    is_range = len(bounds) == 2 and all(
        test((bounds[0][1] + bounds[1][1]) / 2, bound) for test, bound in bounds
    )
    of_openings = {_OF_AN_OPENING[it] for it in states & _OF_AN_OPENING.keys()}
    openings = registries.by_class.union(_OPENINGS) & registries.by_domain["binary_sensor"]

    def fits(state: str) -> bool:
        if state.casefold() in states:
            return True
        value = number(state) if bounds else None
        return value is not None and (all if is_range else any)(
            test(value, bound) for test, bound in bounds
        )

    def passes(entity_id: str) -> bool:
        if (state := registries.hass.states.get(entity_id)) is None:
            return False
        # Comparing what is shown keeps this from testing guesses against a masked state.
        shown = scope.state_of(state)
        return fits(shown) or (entity_id in openings and shown in of_openings)

    candidates = registries.by_state.union(filter(fits, registries.by_state.sets)) | openings
    return set(filter(passes, candidates.intersection(*within)))
