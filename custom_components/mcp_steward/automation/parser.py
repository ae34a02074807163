"""Parsing configs, in old or new syntax, as written or as Home Assistant has validated them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.script_variables import ScriptVariables
from homeassistant.helpers.template import Template, is_template_string

from ..index.targets import TARGET_KEYS
from ..model.trees import Path
from ..model.values import as_list
from .behavior import SCENE_STATE, TAP, Behavior, Branch, Call, Condition, Step, Trigger, is_dynamic

_LOGIC = ("and", "or", "not")
_DEVICE_SERVICES = {
    "cover.open": "cover.open_cover",
    "cover.close": "cover.close_cover",
    "cover.stop": "cover.stop_cover",
    "cover.set_position": "cover.set_cover_position",
    "valve.open": "valve.open_valve",
    "valve.close": "valve.close_valve",
    "mobile_app.notify": "notify.mobile_app",
}
_VARIABLES = ("trigger_variables", "variables")
BLOCK_KEYS = frozenset(
    {*_VARIABLES, "trigger", "triggers", "condition", "conditions", "action", "actions"}
)
_NOT_RENDERED = frozenset({"unique_id", "default_entity_id", "raw_configs", "raw_blueprint_inputs"})
_TAPS = ("tap_action", "hold_action")
_TOGGLED_ON_TAP = (
    "automation",
    "fan",
    "group",
    "humidifier",
    "input_boolean",
    "light",
    "switch",
    "valve",
)


def as_written(value: Any) -> Any:
    """Turn the templates and variables of a validated config back into plain data."""
    if isinstance(value, Template):
        return value.template
    if isinstance(value, ScriptVariables):
        value = value.as_dict()
    if isinstance(value, Mapping):
        return {as_written(key): as_written(it) for key, it in value.items()}
    return [as_written(it) for it in value] if isinstance(value, list) else value


def _key(config: Mapping[str, Any], name: str) -> str:
    """Return `triggers` or `trigger`, whichever the config has."""
    return f"{name}s" if f"{name}s" in config else name


def _parts(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _parts(item, (*path, index))
    elif value is not None:
        yield path, value


def is_disabled(part: Any) -> bool:
    """Tell whether a trigger, a condition or a step is switched off for good."""
    return isinstance(part, Mapping) and part.get("enabled") is False


def parse_triggers(value: Any, path: Path = ()) -> list[Trigger]:
    """Parse triggers. A disabled one is left out, but keeps its number."""

    def flat(own: Any, at: Path) -> Iterator[tuple[Path, Mapping[str, Any]]]:
        for place, part in _parts(own, at):
            if isinstance(part, Mapping) and "triggers" in part:
                yield from flat(part["triggers"], (*place, "triggers"))
            elif isinstance(part, Mapping):
                yield place, part

    return [
        Trigger(str(it.get("trigger") or it.get("platform")), it, place, index)
        for index, (place, it) in enumerate(flat(value, path))
        if not is_disabled(it)
    ]


def parse_conditions(value: Any, path: Path = ()) -> list[Condition]:
    """Parse the conditions that are not disabled."""
    found = []
    for place, part in _parts(value, path):
        if isinstance(part, (str, bool)):
            found.append(Condition("template", {"value_template": part}, place))
        elif isinstance(part, Mapping) and not is_disabled(part):
            kind = part.get("condition")
            if isinstance(kind, str) and is_template_string(kind):
                found.append(Condition("template", {**part, "value_template": kind}, place))
                continue
            if isinstance(kind, list):
                kind, key = "and", "condition"
            elif kind is None:
                kind = key = next((it for it in _LOGIC if it in part), "conditions")
            else:
                key = "conditions"
            inner = parse_conditions(part.get(key), (*place, key))
            found.append(Condition(str(kind), part, place, inner))
    return found


def parse_steps(value: Any, path: Path = ()) -> list[Step]:
    """Parse the actions that are not disabled."""
    return [
        _step(part, place)
        for place, part in _parts(value, path)
        if isinstance(part, Mapping) and cv.ACTIONS_SET.intersection(part) and not is_disabled(part)
    ]


def _step(config: Mapping[str, Any], path: Path) -> Step:
    kind, fields = cv.determine_script_action(dict(config)), dict[str, Any]()
    if kind == cv.SCRIPT_ACTION_CALL_SERVICE:
        fields["call"] = parse_call(config)
    elif kind == cv.SCRIPT_ACTION_ACTIVATE_SCENE:
        fields["call"] = Call("scene.turn_on", {"entity_id": config["scene"]})
    elif kind == cv.SCRIPT_ACTION_DEVICE_AUTOMATION:
        fields["call"] = _device_call(config)
    elif kind == cv.SCRIPT_ACTION_CHECK_CONDITION:
        fields["conditions"] = parse_conditions(config, path)
    elif kind == cv.SCRIPT_ACTION_WAIT_FOR_TRIGGER:
        fields["triggers"] = parse_triggers(config[kind], (*path, kind))
    else:
        fields["branches"] = list(_branches(kind, config, path))
    return Step(kind=kind, config=config, path=path, **fields)


def _branches(kind: str, config: Mapping[str, Any], path: Path) -> Iterator[Branch]:
    def branch(part: Any, at: Path, steps: str, *tests: str) -> Branch:
        part = part if isinstance(part, Mapping) else {}
        conditions = [it for key in tests for it in parse_conditions(part.get(key), (*at, key))]
        return Branch(parse_steps(part.get(steps), (*at, steps)), conditions)

    if kind == cv.SCRIPT_ACTION_IF:
        yield from (branch(config, path, "then", "if"), branch(config, path, "else"))
    elif kind == cv.SCRIPT_ACTION_CHOOSE:
        for at, option in _parts(config[kind], (*path, kind)):
            yield branch(option, at, "sequence", "conditions")
        yield branch(config, path, "default")
    elif kind == cv.SCRIPT_ACTION_REPEAT:
        yield branch(config[kind], (*path, kind), "sequence", "while", "until")
    elif kind == cv.SCRIPT_ACTION_PARALLEL:
        yield from (Branch(parse_steps(it, at)) for at, it in _parts(config[kind], (*path, kind)))
    elif kind == cv.SCRIPT_ACTION_SEQUENCE:
        yield branch(config, path, kind)


def parse_call(config: Mapping[str, Any]) -> Call:
    """Parse a service call, wherever it has its entities."""
    data: dict[str, Any] = {}
    templates = []
    for key in ("service_data", "data", "data_template", "target"):
        if isinstance(part := config.get(key), Mapping) and not is_dynamic(list(part)):
            data.update(part)
        elif part is not None:
            templates.append(part)
    if "entity_id" in config:
        data["entity_id"] = config["entity_id"]
    target = {key: data.pop(key) for key in (*TARGET_KEYS, "exclude") if key in data}
    keys = ("perform_action", "service", "service_template", "action")
    return Call(str(next(filter(None, map(config.get, keys)), "")), target, data, templates)


def _device_call(config: Mapping[str, Any]) -> Call:
    domain, kind = str(config.get("domain")).lower(), str(config.get("type")).lower()
    service = f"{domain}.alarm_{kind}" if domain == "alarm_control_panel" else f"{domain}.{kind}"
    key = "entity_id" if "entity_id" in config else "device_id"
    data = {name: it for name, it in config.items() if name not in (*TARGET_KEYS, "domain", "type")}
    return Call(_DEVICE_SERVICES.get(service, service), {key: config[key]}, data)


def _variables(*configs: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    found = (config.get(key) for config in configs for key in _VARIABLES)
    return [it for it in found if isinstance(it, Mapping)]


def _triggered(config: Mapping[str, Any]) -> dict[str, Any]:
    triggers, conditions, actions = (_key(config, it) for it in ("trigger", "condition", "action"))
    return {
        "triggers": parse_triggers(config.get(triggers), (triggers,)),
        "conditions": parse_conditions(config.get(conditions), (conditions,)),
        "steps": parse_steps(config.get(actions), (actions,)),
    }


def parse_automation(config: Mapping[str, Any]) -> Behavior:
    """Parse an automation."""
    read = [config.get(key) for key in ("conditions", "condition", *_VARIABLES[::-1])]
    return Behavior(
        config=config,
        variables=_variables(config),
        identity=[{"run": config.get(_key(config, "action"))}, read, {}],
        **_triggered(config),
    )


def parse_script(config: Mapping[str, Any]) -> Behavior:
    """Parse a script."""
    key = "sequence" if "sequence" in config else "actions"
    return Behavior(
        config=config,
        variables=_variables(config),
        steps=parse_steps(config.get(key), (key,)),
        identity=[{"run": config.get(key)}, config.get("variables"), {}],
    )


def parse_actions(actions: Any) -> Behavior:
    """Parse actions that stand alone."""
    return parse_script({"sequence": actions})


def parse_scene(config: Mapping[str, Any]) -> Behavior:
    """Parse a scene, with one step for each of its entities."""
    entities = config.get("entities")
    listed = (
        {str(key).lower(): it for key, it in entities.items()}
        if isinstance(entities, Mapping)
        else {}
    )
    return Behavior(
        config=config,
        states={key: scene_state(it) for key, it in listed.items()},
        steps=[
            Step(
                kind=SCENE_STATE,
                config={},
                path=("entities", key),
                call=Call("scene.apply", data={"entities": {key: it}}),
            )
            for key, it in listed.items()
        ],
    )


def scene_state(value: Any) -> str | None:
    """Return the state that a scene brings an entity to. YAML turns a bare `on` into a boolean."""
    state = value.get("state") if isinstance(value, Mapping) else value
    text = ("off", "on")[state] if isinstance(state, bool) else str(state)
    # A position counts for more than the state beside it.
    if text == "closed" and isinstance(value, Mapping) and value.get("current_position"):
        return None
    return None if is_template_string(text) else text


def parse_template_entity(config: Mapping[str, Any], block: Mapping[str, Any]) -> Behavior:
    """Parse a template entity, with the triggers, actions and variables of its block.

    Each domain has its own keys for actions, so whatever has their shape is taken for them.
    """
    options = {key: it for key, it in config.items() if key not in _NOT_RENDERED}
    commands = {
        key: parse_steps(it, (key,))
        for key, it in options.items()
        if key not in (*BLOCK_KEYS, "attributes") and (it == [] or parse_steps(it))
    }
    shared = {key: it for key, it in block.items() if key in BLOCK_KEYS}
    rendered = {key: it for key, it in options.items() if key not in (*commands, *_VARIABLES)}
    actions = {key: options[key] for key in commands}
    if shared.keys() - _VARIABLES:
        actions["run"] = shared.get(_key(shared, "action"))
    return Behavior(
        config={**options, **{f"block_{key}": it for key, it in shared.items()}},
        variables=_variables(shared, options),
        commands=commands,
        templates=rendered or {"state": None},
        identity=[actions, shared.get("conditions"), {}],
        **_triggered(shared),
    )


def parse_dashboard(config: Any) -> Behavior:
    """Parse what the cards of a dashboard do when they are tapped or held."""
    return Behavior(config=config, steps=list(_card_steps(config, (), None)))


def _card_steps(
    part: Any, path: Path, entity_id: Any, *, is_button: bool = False
) -> Iterator[Step]:
    if isinstance(part, list):
        for index, item in enumerate(part):
            yield from _card_steps(item, (*path, index), None, is_button=is_button)
    if is_button and isinstance(part, str):
        part = {"entity": part}
    if not isinstance(part, Mapping):
        return
    entity_id = part.get("entity", entity_id)
    taps = _taps(part, entity_id, is_button=is_button)
    for key, tap in taps.items():
        if isinstance(tap, Mapping) and (call := _tapped(tap, entity_id)):
            # What a person sees before tapping is part of what the action is.
            shown = {it: part.get(it) for it in ("name", "title", "icon")} | {
                "confirmation": tap.get("confirmation")
            }
            yield Step(kind=TAP, config=shown, path=(*path, key), call=call)
    for key, item in part.items():
        if key not in taps and isinstance(item, (list, Mapping)):
            in_row = part.get("type") == "buttons" and key == "entities"
            yield from _card_steps(item, (*path, key), entity_id, is_button=in_row)


def _taps(card: Mapping[str, Any], entity_id: Any, *, is_button: bool) -> dict[str, Any]:
    """Return the actions of a card, a row or an element, those that it has by default included."""
    kind = card.get("type")
    taps = {key: it for key, it in card.items() if str(key).endswith(_TAPS)}
    if is_button or (kind == "button" and str(entity_id).partition(".")[0] in _TOGGLED_ON_TAP):
        taps.setdefault("tap_action", {"action": "toggle"})
    if kind in ("call-service", "perform-action", "service-button", "action-button"):
        taps["action"] = {**card, "action": "perform-action", "perform_action": card.get("action")}
    return taps


def _tapped(tap: Mapping[str, Any], entity_id: Any) -> Call | None:
    if tap.get("action") in ("call-service", "perform-action"):
        return parse_call({key: it for key, it in tap.items() if key != "action"})
    entities: Sequence[Any] = as_list(tap.get("entity", entity_id))
    if tap.get("action") != "toggle" or not entities:
        return None
    domain = str(entities[0]).partition(".")[0]
    service = {
        "lock": "lock.unlock",
        "group": "homeassistant.toggle",
        "scene": "scene.turn_on",
    }.get(domain, f"{domain}.press" if domain.endswith("button") else f"{domain}.toggle")
    return Call(service, {"entity_id": entities[0]})
