"""Checking the data of a body's service calls, which Home Assistant checks only when they run."""

from collections.abc import Iterable, Iterator
from typing import Any

from homeassistant.core import HomeAssistant, callback

from ...graph.references import Reference
from ...graph.steps import is_dynamic
from ...home.hop import call_on
from ...home.services import ServiceInfo
from ...model.faults import Fault
from ...model.trees import Path, at, leaves
from ...yamledit import Tagged

_NOT_STEPS = {"use_blueprint", "variables", "tap_action", "hold_action", "double_tap_action"}


def _is_fixed(value: Any) -> bool:
    return not is_dynamic(value) and not any(isinstance(leaf, Tagged) for _, leaf in leaves(value))


def fixed_calls(
    config: Any, named: Iterable[Reference]
) -> Iterator[tuple[str, Path, dict[str, Any]]]:
    """Yield each call's service, the path of its data, and the fixed part of that."""
    for it in named:
        if it.kind == "service" and _NOT_STEPS.isdisjoint(it.path):
            step = at(config, it.path[:-1])
            if (
                isinstance(step, dict)
                and isinstance(data := step.get("data"), dict)
                and _is_fixed(list(data))
            ):
                fixed = {key: value for key, value in data.items() if _is_fixed(value)}
                yield it.id, (*it.path[:-1], "data"), fixed


@callback
def _async_faults(hass: HomeAssistant, service: str, fixed: dict[str, Any]) -> list[Fault]:
    if (info := ServiceInfo.find(hass, service)) is None:
        return []
    target = {"entity_id": "all"} if info.takes_entities else {}
    # A fault elsewhere may be about what a template or the step's target supplies.
    return [it for it in info.async_faults(target | fixed) if it.path and it.path[0] in fixed]


class DataCheck:
    """Asks Home Assistant once about each distinct call, as a home repeats most of them."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._answers: dict[str, list[Fault]] = {}

    async def faults(self, config: Any, named: Iterable[Reference]) -> list[Fault]:
        """Return the fixed values that their services would refuse, given a config's references."""
        hass, faults = self._hass, []
        for service, path, fixed in fixed_calls(config, named):
            if (key := f"{service} {fixed!r}") not in self._answers:
                self._answers[key] = await call_on(hass.loop, _async_faults, hass, service, fixed)
            faults += [Fault(it.message, (*path, *it.path)) for it in self._answers[key]]
        return faults
