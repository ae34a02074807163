"""Checking the data of a config's service calls, which Home Assistant checks only when they run."""

from collections.abc import Iterable, Iterator
from itertools import batched
from typing import Any, NamedTuple

from homeassistant.core import HomeAssistant, callback

from ...automation.behavior import is_dynamic
from ...automation.parser import parse_call
from ...automation.references import Reference, is_switched_off
from ...compat.services import ServiceInfo
from ...helpers.thread_bridge import call_on, compute
from ...model.trees import Path, at, leaves
from ...model.validation import ValidationIssue
from ...yamledit import Tagged

_NOT_STEPS = {"use_blueprint", "variables", "tap_action", "hold_action", "double_tap_action"}
_CALLS_PER_BATCH = 20


class FixedCall(NamedTuple):
    """A service, the path of its data, and the part of that which no template or tag supplies."""

    service: str
    path: Path
    data: dict[str, Any]
    key: str
    """Equal for calls that ask the same."""


def _is_fixed(value: Any) -> bool:
    return not is_dynamic(value) and not any(isinstance(leaf, Tagged) for _, leaf in leaves(value))


def fixed_calls(config: Any, named: Iterable[Reference]) -> Iterator[FixedCall]:
    """Yield the calls that have fixed data, given a config's references."""
    for it in named:
        if it.kind == "service" and _NOT_STEPS.isdisjoint(it.path):
            step = at(config, it.path[:-1])
            if isinstance(step, dict) and not is_switched_off(config, it.path):
                call, data = parse_call(step), step.get("data")
                if call.templates or not isinstance(data, dict):
                    continue
                fixed = {key: value for key, value in data.items() if _is_fixed(value)}
                if fixed:
                    yield FixedCall(it.id, (*it.path[:-1], "data"), fixed, f"{it.id} {fixed!r}")


@callback
def _async_issues(
    hass: HomeAssistant, service: str, fixed: dict[str, Any]
) -> list[ValidationIssue]:
    if (info := ServiceInfo.find(hass, service)) is None:
        return []
    target = {"entity_id": "all"} if info.takes_entities else {}
    try:
        issues = info.async_issues(target | fixed)
    except Exception:  # noqa: BLE001
        # An integration's validator may trip over data that lacks its templated part.
        return []
    # An issue elsewhere may be about what a template or the step's target supplies.
    return [it for it in issues if it.path and it.path[0] in fixed]


class DataCheck:
    """Asks Home Assistant once about each distinct call, as a home repeats most of them."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self.answers: dict[str, list[ValidationIssue]] = {}
        """By the key of the call."""

    async def issues(self, config: Any, named: Iterable[Reference]) -> list[ValidationIssue]:
        """Return the fixed values that their services would refuse, given a config's references."""
        calls = await compute(list, fixed_calls(config, named), data=config)
        await self.ask(calls)
        return [
            ValidationIssue(it.message, (*call.path, *it.path))
            for call in calls
            for it in self.answers[call.key]
        ]

    async def ask(self, calls: Iterable[FixedCall]) -> None:
        """Get the answers that are missing."""
        new = {it.key: it for it in calls if it.key not in self.answers}
        for batch in batched(new.values(), _CALLS_PER_BATCH, strict=False):
            self.answers |= await call_on(self._hass.loop, self._async_answer, batch)

    @callback
    def _async_answer(self, calls: Iterable[FixedCall]) -> dict[str, list[ValidationIssue]]:
        return {it.key: _async_issues(self._hass, it.service, it.data) for it in calls}
