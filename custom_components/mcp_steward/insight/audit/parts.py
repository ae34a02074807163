"""Reading the parts of a routine that are sure to take effect."""

from collections.abc import Iterator, Mapping, Set as AbstractSet
from typing import Any

from ...graph.aim import aimed_at
from ...graph.predict import predict
from ...graph.steps import Fire, is_dynamic, steps
from ...graph.wiring import Wiring
from ...home.bodies import RUN
from ...model.trees import Path, along
from ...model.values import as_list
from .routine import Routine

TOGGLE = "toggle"
_PLAIN_STEPS = frozenset({"action", "service", "scene", "event", "device_id"})


def listed(config: Mapping[str, Any], name: str) -> Iterator[tuple[Path, Mapping[str, Any]]]:
    """Yield the triggers or conditions at the top that are not disabled, in old or new syntax."""
    key = f"{name}s" if f"{name}s" in config else name
    value = config.get(key)
    for index, part in enumerate(as_list(value)):
        if isinstance(part, Mapping) and part.get("enabled") is not False:
            yield (key, index) if isinstance(value, list) else (key,), part


def platform_of(trigger: Mapping[str, Any]) -> str:
    """Return the sort of a trigger."""
    return str(trigger.get("trigger") or trigger.get("platform"))


def is_switched_off(config: Any, path: Path) -> bool:
    """Tell whether the path leads into a disabled step."""
    return any(isinstance(it, dict) and it.get("enabled") is False for it in along(config, path))


def conditions_of(routine: Routine) -> list[Any]:
    """Return the conditions of an automation."""
    raw = routine.body.raw
    found = as_list(raw.get("conditions", raw.get("condition")))
    return [it for it in found if not is_switched_off(it, ())]


def outcomes(
    routine: Routine, wiring: Wiring, hidden: AbstractSet[str] = frozenset()
) -> dict[str, str]:
    """Return the states that every run brings about at once, before any wait or branch.

    An event is given as `event:<type>`, and a state that flips as `TOGGLE`.
    """
    found: dict[str, str | None] = {}

    def has(entity_id: str) -> bool:
        return entity_id in wiring.mirror.cards and entity_id not in hidden

    for action in as_list(routine.body.actions.get(RUN)):
        if not isinstance(action, Mapping) or is_switched_off(action, ()) or "variables" in action:
            continue
        if (
            _PLAIN_STEPS.isdisjoint(action)
            or "condition" in action
            or is_dynamic(action.get("enabled"))
        ):
            break
        called = list(steps([action]))
        for step in called if len(called) == 1 else ():
            if isinstance(step, Fire):
                found[f"event:{step.event_type}"] = "fired"
                continue
            name = step.service.partition(".")[2]
            for target in filter(has, aimed_at(wiring.mirror, step)):
                domain = target.partition(".")[0]
                if (domain, name) == ("scene", "turn_on") and (scene := wiring.bodies.get(target)):
                    found |= {key: it for key, it in scene.states.items() if has(key)}
                elif name == TOGGLE:
                    found[target] = TOGGLE if predict(f"{domain}.{name}", {}, "on") else None
                else:
                    # A templated level is a level, not a way to switch off.
                    data = {key: it for key, it in step.data.items() if not is_dynamic(it)}
                    found[target] = predict(f"{domain}.{name}", data)
    return {key: it for key, it in found.items() if it is not None}
