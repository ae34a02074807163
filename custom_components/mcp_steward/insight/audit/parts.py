"""What an automation is sure to do on every run."""

from collections.abc import Set as AbstractSet

from homeassistant.helpers import config_validation as cv

from ...automation.actions import Action
from ...automation.behavior import is_dynamic
from ...automation.index import BehaviorIndex
from ...automation.listeners import EVENT
from ...automation.states import predict
from ...automation.targets import aimed_at
from .routine import Routine

TOGGLE = "toggle"


def outcomes(
    routine: Routine, behaviors: BehaviorIndex, hidden: AbstractSet[str] = frozenset()
) -> dict[str, str]:
    """Return the states that every run brings about at once, before any wait or branch.

    An event is given as `event:<type>`, and a state that flips as `TOGGLE`.
    """
    found: dict[str, str | None] = {}
    actions = {it.step: it for it in behaviors.run(routine.entity_id, routine.body).actions}

    for step in routine.body.steps:
        if step.kind == cv.SCRIPT_ACTION_VARIABLES:
            continue
        if (action := actions.get(step)) is None or step.config.get("enabled", True) is not True:
            break
        if step.call is None:
            found[f"{EVENT}{step.config['event']}"] = "fired"
            continue
        services = action.name.texts or []
        if len(services) == 1:
            found |= _results(behaviors, services[0].lower(), action)
    return {
        key: it
        for key, it in found.items()
        if it is not None
        and key not in hidden
        and (key in behaviors.mirror.cards or key.startswith(EVENT))
    }


def _results(behaviors: BehaviorIndex, service: str, action: Action) -> dict[str, str | None]:
    """Return the state that a call leaves each entity in that it is sure to reach."""
    found: dict[str, str | None] = {}
    name = service.partition(".")[2]
    # A templated level is a level, not a way to switch off.
    data = {key: it for key, it in action.plain.items() if not is_dynamic(it)}
    aimed = (
        aimed_at(behaviors.layout, service, action)
        if len(action.get("entity_id").options) == 1
        else {}
    )
    for target in (it for it, guessed in aimed.items() if not guessed):
        domain = target.partition(".")[0]
        if (domain, name) == ("scene", "turn_on") and (scene := behaviors.loaded.get(target)):
            found |= scene.states
        elif name == TOGGLE:
            found[target] = TOGGLE if predict(f"{domain}.{name}", {}, "on") else None
        else:
            found[target] = predict(f"{domain}.{name}", data)
    return found
