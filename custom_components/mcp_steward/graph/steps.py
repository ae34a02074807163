"""Reading action sequences, as written or as validated, in old or new syntax."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
import re
from typing import Any

from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.template import Template, is_template_string

from ..home.targets import TARGET_KEYS
from ..model.effects import ANY
from ..model.values import ENTITY_ID, as_list, strings

_NESTED = ("sequence", "parallel", "then", "else", "default", "choose", "repeat")
_BLOCK_TAG = re.compile(r"\{%.*?%\}", re.DOTALL)
_DEVICE_SERVICES = {
    "cover.open": "cover.open_cover",
    "cover.close": "cover.close_cover",
    "cover.stop": "cover.stop_cover",
    "cover.set_position": "cover.set_cover_position",
    "mobile_app.notify": "notify.mobile_app",
}


@dataclass(frozen=True, slots=True)
class Call:
    """A service call. `light.*` and `*` stand for a name that a template picks."""

    service: str
    target: Mapping[str, Any] = field(default_factory=dict)
    data: Mapping[str, Any] = field(default_factory=dict)
    open_ended: bool = False
    """A template may add to the target, or replace it."""


@dataclass(frozen=True, slots=True)
class Fire:
    """An event."""

    event_type: str
    data: Mapping[str, Any]


def is_dynamic(value: Any) -> bool:
    """Tell whether a template stands anywhere in the value."""
    return any(map(is_template_string, strings(value)))


def each_action(sequence: Any) -> Iterator[Mapping[str, Any]]:
    """Yield every action that is not disabled, nested ones included."""
    for action in as_list(sequence):
        if isinstance(action, list):
            yield from each_action(action)
        elif isinstance(action, Mapping) and action.get("enabled") is not False:
            yield action
            for key in _NESTED:
                yield from each_action(action.get(key))


def steps(sequence: Any) -> Iterator[Call | Fire]:
    """Yield what the actions can do, down every branch."""
    for action in each_action(sequence):
        if not cv.ACTIONS_SET.intersection(action):
            continue
        match cv.determine_script_action(dict(action)):
            case cv.SCRIPT_ACTION_CALL_SERVICE:
                yield from _calls(action)
            case cv.SCRIPT_ACTION_ACTIVATE_SCENE:
                yield Call("scene.turn_on", {"entity_id": action["scene"]})
            case cv.SCRIPT_ACTION_DEVICE_AUTOMATION:
                yield _device_call(action)
            case cv.SCRIPT_ACTION_FIRE_EVENT:
                data = action.get("event_data")
                yield Fire(str(action["event"]), data if isinstance(data, Mapping) else {})


def _calls(action: Mapping[str, Any]) -> Iterator[Call]:
    data: dict[str, Any] = {}
    open_ended = False
    for key in ("data", "data_template", "target"):
        if isinstance(part := action.get(key), Mapping):
            data.update(part)
            open_ended |= is_dynamic(list(part))
        elif part is not None:
            open_ended = True
    if "entity_id" in action:
        data["entity_id"] = action["entity_id"]
    target = {key: data.pop(key) for key in (*TARGET_KEYS, "exclude") if key in data}
    name = action.get("action") or action.get("service") or action.get("service_template")
    for service in _names(name.template if isinstance(name, Template) else str(name)):
        yield Call(service, target, data, open_ended)


def _names(text: str) -> list[str]:
    text = text.strip().lower()
    if not is_template_string(text):
        return [text]
    if len(text) > 2000:
        return [ANY]
    branches = [part.strip() for part in _BLOCK_TAG.split(text) if part.strip()]
    only_branches = all(
        re.match(r"\{%-?\s*(if|elif|else|endif)\b", tag) for tag in _BLOCK_TAG.findall(text)
    )
    if branches and only_branches and all(map(ENTITY_ID.fullmatch, branches)):
        return branches
    return [f"{found[1]}.{ANY}" if (found := re.match(r"(\w+)\.", text)) else ANY]


def _device_call(action: Mapping[str, Any]) -> Call:
    domain, kind = str(action.get("domain")).lower(), str(action.get("type")).lower()
    service = f"{domain}.alarm_{kind}" if domain == "alarm_control_panel" else f"{domain}.{kind}"
    key = "entity_id" if "entity_id" in action else "device_id"
    data = {name: it for name, it in action.items() if name not in (*TARGET_KEYS, "domain", "type")}
    return Call(_DEVICE_SERVICES.get(service, service), {key: action[key]}, data)
