"""The state of entities before a command, so that an undo can name those that were not put back."""

from collections.abc import Iterable, Sequence

from homeassistant.const import STATE_OFF
from homeassistant.core import State

from ...model.effects import Cause, Effect
from ...model.values import digest
from ...policy.scope import CallerScope
from .wording import TIMESTAMPED

_MOST = 1000
_RUNS = ("automation.", "scene.", "script.")
"""The domains whose states only show that they ran. Their commands are effects of their own."""


def _standing(scope: CallerScope, state: State) -> list[str]:
    settings = "" if state.state == STATE_OFF else digest(repr(sorted(state.attributes.items())))
    return [scope.state_of(state), settings]


def standings(scope: CallerScope, effects: Iterable[Effect]) -> dict[str, list[str]]:
    """Return the state and a digest of the attributes of each entity that a call commands."""
    ids = {
        it.entity_id: None
        for it in effects
        if it.entity_id
        and it.cause in (Cause.CALLED, Cause.STARTED)
        and not (it.guessed or it.entity_id.startswith(_RUNS))
    }
    states = filter(None, map(scope.registries.hass.states.get, list(ids)[:_MOST]))
    return {it.entity_id: _standing(scope, it) for it in states}


def differs(scope: CallerScope, state: State, before: Sequence[str]) -> bool:
    """Tell whether an entity's state or attributes differ from what `standings` recorded."""
    return state.domain not in TIMESTAMPED and _standing(scope, state) != list(before)
