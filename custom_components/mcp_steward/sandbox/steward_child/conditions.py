"""Evaluating conditions, and refusing those that need more than the replica holds."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any

import probatio

from homeassistant import loader
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import condition, config_validation as cv, trace
from homeassistant.util import dt as dt_util

from .guard import TOO_DEEP, Refusal, deadline, is_too_deep
from .replica import Replica

_BUILT_IN = {"and", "not", "or", "numeric_state", "state", "template", "time", "trigger"}
_PURE_TYPES = {"entity", "helper", "system"}
_PURE_DOMAINS = {"moon", "sun"}


type Parts = dict[str, dict[str, Any]]


async def check(
    hass: HomeAssistant, replica: Replica, config: Any, variables: dict[str, Any]
) -> tuple[bool, list[dict[str, Any]]]:
    """Return whether the condition holds, and the outcome of each part that was checked."""
    if isinstance(config, list):
        config = {"condition": "and", "conditions": config}
    steps = trace.trace_get()
    try:
        checker, parts = await prepare(hass, replica, config)
        try:
            # A disabled condition gives None, which lets an automation go on.
            held = checker.async_check(variables=variables) is not False
        finally:
            checker.async_unload()
    except (probatio.Invalid, HomeAssistantError) as err:
        raise Refusal("invalid", str(err)[:2000]) from err
    return held, details(parts, steps)


async def prepare(
    hass: HomeAssistant, replica: Replica, config: Any
) -> tuple[condition.ConditionChecker, Parts]:
    """Return a condition's checker, and its parts by their path in a trace."""
    try:
        config = cv.CONDITION_SCHEMA(config)
    except Exception as err:
        if is_too_deep(err):
            raise Refusal("invalid", TOO_DEEP) from err
        raise
    return await build(hass, replica, config)


async def build(
    hass: HomeAssistant, replica: Replica, config: Any
) -> tuple[condition.ConditionChecker, Parts]:
    """Like `prepare`, for a condition that has passed its schema."""
    parts = dict(_walk(config))
    with deadline(0):
        for part in parts.values():
            await _import_platform(hass, replica, part)
    config = await condition.async_validate_condition_config(hass, config)
    return await condition.async_from_config(hass, config), parts


def details(parts: Parts, steps: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    """Return the outcome of each part in a trace."""
    return [detail(parts, step.as_dict()) for path in steps.values() for step in path]


def is_pure(integration: loader.Integration) -> bool:
    """Tell whether an integration is of the sort that reads only states, registries and the sky."""
    return integration.integration_type in _PURE_TYPES or integration.domain in _PURE_DOMAINS


def _walk(config: dict[str, Any], path: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    yield path.rstrip("/"), config
    if config["condition"] in {"and", "not", "or"}:
        for index, part in enumerate(config["conditions"]):
            yield from _walk(part, f"{path}conditions/{index}/")


async def _import_platform(hass: HomeAssistant, replica: Replica, config: dict[str, Any]) -> None:
    name = config["condition"]
    if name in _BUILT_IN:
        return
    domain, platform = name.partition(".")[0], "condition"
    if name == "device":
        domain, platform = str(config.get("domain")), "device_condition"
        await _import_platform(hass, replica, {"condition": "device_automation"})
    try:
        integration = await loader.async_get_integration(hass, domain)
    except loader.IntegrationNotFound:
        if domain not in replica.part("components"):
            return  # Home Assistant's validation names the fault.
    else:
        if not integration.platforms_exists([platform]):
            return
        if is_pure(integration):
            await integration.async_get_platform(platform)
            return
    raise Refusal(
        "unavailable",
        f"A condition of '{domain}' needs the running integration, so it cannot be tested here. "
        "Test the state of its entities instead.",
    )


def detail(parts: Parts, step: dict[str, Any]) -> dict[str, Any]:
    """Return the outcome of one part, from its step in a trace."""
    shown = {"path": step["path"]}
    owner, found, index = step["path"].partition("entity_id/")
    if part := parts.get(owner.rstrip("/")):
        if found:
            shown["entity_id"] = part["entity_id"][int(index)]
        else:
            shown |= {key: part[key] for key in ("condition", "alias") if key in part}
    if "error" in step:
        shown["error"] = step["error"]
    return shown | dict(step.get("result", {}))


async def _refuse_history(self: Any, anchors: dict[str, datetime]) -> None:
    cutoff = dt_util.utcnow() - self._duration
    long_enough = [since <= cutoff for since in anchors.values()]
    # History can only show that a value has held for longer than its last change suggests.
    if not (any if self._behavior == condition.BEHAVIOR_ANY else all)(long_enough):
        raise Refusal(
            "unavailable",
            "Whether this has held for that long depends on recorded history, which cannot be "
            "read here. Test it without 'for', and look at the history.",
        )


def do_without_recorder() -> None:
    """Make a `for` that only the recorder could decide a refusal, instead of a wrong False."""
    base: Any = condition.EntityConditionBase
    base._async_refine_anchors_from_history = _refuse_history  # noqa: SLF001
