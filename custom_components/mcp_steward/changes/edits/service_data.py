"""Checking the data of a body's service calls, which Home Assistant checks only when they run."""

from collections.abc import Iterator
from typing import Any

from homeassistant.core import HomeAssistant, callback

from ...graph.references import references
from ...graph.steps import is_dynamic
from ...home.hop import call_on
from ...home.services import ServiceInfo
from ...model.faults import Fault
from ...model.trees import Path, at, leaves
from ...yamledit import Tagged

_NOT_STEPS = {"use_blueprint", "variables", "tap_action", "hold_action", "double_tap_action"}


def _is_fixed(value: Any) -> bool:
    return not is_dynamic(value) and not any(isinstance(leaf, Tagged) for _, leaf in leaves(value))


def _calls(hass: HomeAssistant, config: Any) -> Iterator[tuple[ServiceInfo, Path, dict[str, Any]]]:
    for it in references(config):
        if (
            it.kind == "service"
            and _NOT_STEPS.isdisjoint(it.path)
            and (info := ServiceInfo.find(hass, it.id))
        ):
            step = at(config, it.path[:-1])
            if (
                isinstance(step, dict)
                and isinstance(data := step.get("data"), dict)
                and _is_fixed(list(data))
            ):
                yield info, (*it.path[:-1], "data"), data


@callback
def _async_faults(info: ServiceInfo, path: Path, data: dict[str, Any]) -> list[Fault]:
    fixed = {key: value for key, value in data.items() if _is_fixed(value)}
    target = {"entity_id": "all"} if info.takes_entities else {}
    # A fault elsewhere may be about what a template or the step's target supplies.
    return [
        Fault(it.message, (*path, *it.path))
        for it in info.async_faults(target | fixed)
        if it.path and it.path[0] in fixed
    ]


async def data_faults(hass: HomeAssistant, config: Any) -> list[Fault]:
    """Return the fixed values that their services would refuse."""
    return [
        fault
        for call in _calls(hass, config)
        for fault in await call_on(hass.loop, _async_faults, *call)
    ]
