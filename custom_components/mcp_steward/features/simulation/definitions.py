"""Describing an automation, a script, a scene or a helper to the child process, without its secrets."""

from collections.abc import Mapping
from datetime import datetime
import re
from typing import Any

from homeassistant.helpers.script import DEFAULT_MAX

from ...automation.behavior import Behavior
from ...automation.parser import parse_automation, parse_script
from ...kinds.base import Item
from ...kinds.integrations.flow_helpers import TYPE
from ...kinds.yaml_helpers.configs import split, without_type
from ...model.trees import at, rebuilt
from ...model.values import as_list, drop_empty, strings

type Definition = dict[str, Any]

# Their state is a function of other states and the time. The rest need the recorder.
_LIVE_HELPERS = (
    *("bayesian", "compensation", "generic_hygrostat", "generic_thermostat", "group", "min_max"),
    *("switch_as_x", "threshold", "tod"),
)
_ALL_STATES = re.compile(r"\bstates\b(?!\s*[.(\[])(?=\s*(\||if\b|-?%\}|\)))")
_DEVICE_FIELDS = ("alias", "enabled", "continue_on_error")


def _either(config: Mapping[str, Any], name: str) -> Any:
    return config.get(f"{name}s", config.get(name))


def runnable(entity_id: str, config: Mapping[str, Any], last_run: datetime | None) -> Definition:
    """Describe an automation or a script, from its config with any blueprint filled in."""
    domain = entity_id.partition(".")[0]
    config = _without_device_actions(
        parse_script if domain == "script" else parse_automation, config
    )
    mode, early = config.get("mode", "single"), config.get("trigger_variables") or {}
    name = config.get("alias") or entity_id.partition(".")[2]
    return {
        "entity_id": entity_id,
        "type": domain,
        "triggers": _either(config, "trigger") or [],
        "conditions": as_list(_either(config, "condition")),
        "trigger_variables": early,
        "variables": early | (config.get("variables") or {}),
        "actions": config.get("sequence") or _either(config, "action") or [],
        "mode": mode,
        "max": config.get("max", DEFAULT_MAX),
        "attributes": drop_empty(friendly_name=name, mode=mode, id=config.get("id")),
        "last_triggered": last_run,
    }


def _without_device_actions(parse: Any, config: Mapping[str, Any]) -> Any:
    """Write each action of a light, a switch or the like as the service call that it makes."""
    steps = [it for it in parse(config).all_steps() if it.kind == "device" and it.call]
    config = rebuilt(config, lambda _, leaf: leaf)
    for step in (it for it in steps if "entity_id" in it.call.target):
        place, call = at(config, step.path), step.call
        common = {key: it for key, it in place.items() if key in _DEVICE_FIELDS}
        data = {key: it for key, it in call.data.items() if key not in (*common, "metadata")}
        place.clear()
        place |= common | {"action": call.service, "target": call.target, "data": data}
    return config


def template(entity_id: str, behavior: Behavior, config: Any) -> Definition | str:
    """Describe a template entity, or say why it cannot run."""
    if any(map(_ALL_STATES.search, strings(behavior.templates))):
        return "reads every state"
    return {"entity_id": entity_id, "type": "template", "config": config}


def drafted_helper(item: Item, config: dict[str, Any]) -> Definition | str | None:
    """Describe a helper as a draft has it. None for one that only holds a value."""
    if item.id.startswith(("input_", "counter.")):
        return None
    if item.facts.get(TYPE) != "template":
        return helper(item, config)
    own, block = split(without_type(config))
    options = own.pop("advanced_options", {})
    shared = {f"block_{key}": it for key, it in block.items()}
    return {"entity_id": item.id, "type": "template", "config": own | options | shared}


def helper(item: Item, config: dict[str, Any]) -> Definition | str:
    """Describe any other helper, or say why it cannot run."""
    domain = item.id.partition(".")[0]
    integration = item.facts.get(TYPE, domain)
    config = {key: it for key, it in config.items() if key not in (TYPE, "unique_id")}
    if domain in ("schedule", "timer"):
        kind, config = domain, {"name": item.name, "duration": "0:00:00"} | config
        config = {key: it for key, it in config.items() if domain == "timer" or key != "duration"}
    elif integration in _LIVE_HELPERS:
        kind = "platform" if item.file else "entry"
    else:
        return f"is a helper of the type {integration}"
    return {
        "entity_id": item.id,
        "type": kind,
        "integration": integration,
        "name": item.name,
        "config": config,
    }
