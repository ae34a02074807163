"""Comparisons between what a command asked for and what an entity reports."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from homeassistant.core import State

from ...automation.states import ON_THE_WAY
from ...model.values import VALUELESS

STATE = "state"
MOVING = ("opening", "closing", "arming")


@dataclass(frozen=True, slots=True)
class Reading:
    """One thing that an entity reports once it has obeyed."""

    name: str
    """`state`, or the name of an attribute."""
    value: Any
    """What an ideal device would report. None where the command does not determine it."""
    holds: Callable[[State], bool]
    """Also true of what a real device may report instead, such as a rounded value."""
    read: Callable[[State, str], Any] | None = None
    """Finds the value, if it is not an attribute of its own."""
    done: str | None = None
    """What has happened once it holds, such as "added milk", where no value says so."""

    def shown(self, state: State) -> Any:
        """Return the present value, for a reply."""
        return (self.read or reported)(state, self.name)


@dataclass(frozen=True, slots=True)
class Lacking:
    """A part of a command that Home Assistant drops, as the entity has no such feature."""

    feature: str


@dataclass(frozen=True, slots=True)
class NoReceipt:
    """Marks a command that leaves no trace in the entity's state."""


type Finding = Reading | Lacking | NoReceipt


def reported(state: State, name: str) -> Any:
    """Return the state, or the attribute of that name."""
    return state.state if name == STATE else state.attributes.get(name)


def number(value: Any) -> float | None:
    """Read a number, or return None."""
    try:
        return float(value)
    except TypeError, ValueError, OverflowError:
        return None


def equals(name: str, value: Any, *also: Any) -> Reading:
    """Expect a value, or one of the others that mean the same."""
    return Reading(name, value, lambda state: reported(state, name) in (value, *also))


def reaches(before: State, wanted: str) -> Reading:
    """Expect a state. A slow device that has set off towards it has obeyed."""
    passing = ON_THE_WAY.get(wanted)
    # A panel that was arming already may be arming in another mode.
    counts = passing in (*MOVING, "pending") and not before.state == passing == "arming"
    return equals(STATE, wanted, *[passing] * counts)


def leaves(*states: str, to: str | None) -> Reading:
    """Expect any known state other than the given ones. `to` is the state that usually follows."""
    return Reading(STATE, to, lambda state: state.state not in (*states, *VALUELESS))


def changes(before: State, *names: str) -> Reading:
    """Expect another value in at least one of these attributes."""

    def holds(state: State) -> bool:
        return any(reported(state, name) not in (None, reported(before, name)) for name in names)

    return Reading(names[0], None, holds)


def _difference(value: Any, wanted: Any) -> float | None:
    found = number(value)
    return None if found is None else abs(found - wanted)


def near(  # noqa: PLR0913
    before: State,
    name: str,
    wanted: Any,
    *,
    tolerance: float,
    rounding: float = 1e-6,
    distance: Callable[[Any, Any], float | None] = _difference,
) -> Reading:
    """Expect a value that the device may round.

    A value within `rounding` is the one asked for. One within `tolerance` counts only if it is new:
    a thermostat that stays at 21 has not been set to 21.5.
    """

    def holds(state: State) -> bool:
        value = reported(state, name)
        if value is None or (off_by := distance(value, wanted)) is None:
            return False
        return off_by <= rounding or (off_by <= tolerance and value != reported(before, name))

    return Reading(name, wanted, holds)


def steps(before: State, name: str, step: float, low: Any, high: Any) -> Finding:
    """Expect a number to move in the step's direction, unless it is at its bound."""
    if (start := number(reported(before, name))) is None:
        return NoReceipt()
    wanted = start + step
    wanted = wanted if low is None else max(wanted, low)
    wanted = wanted if high is None else min(wanted, high)

    def holds(state: State) -> bool:
        value = number(reported(state, name))
        return value is not None and (value == wanted or (value - start) * step > 0)

    return Reading(name, wanted, holds)
