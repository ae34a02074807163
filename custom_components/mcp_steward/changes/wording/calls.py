"""Words for a service call, such as "unlock Front Door"."""

from collections.abc import Mapping
from typing import Any

from ...automation.behavior import Call, is_dynamic
from ...automation.parser import scene_state
from ...model.story import How, Line, Story
from ...model.text import Text, from_core
from .names import Names, first_few, spaced

_VERBS = {
    "script.turn_on": "run",
    "automation.trigger": "run",
    "script.turn_off": "stop",
    "scene.turn_on": "activate",
    "update.install": "install",
    "open_cover": "open",
    "open_valve": "open",
    "close_cover": "close",
    "close_valve": "close",
    "stop_cover": "stop",
    "media_stop": "stop",
    "media_pause": "pause",
    "media_play": "start",
    "alarm_disarm": "disarm",
    **{it: it for it in ("turn_on", "turn_off", "toggle", "lock", "unlock")},
    **{it: it for it in ("open", "press", "start", "stop", "pause")},
}
"""By service, or by its name in any domain."""
_SETTINGS = {
    "select_option": "option",
    "select_source": "source",
    "set_cover_position": "position",
    "set_valve_position": "position",
    "set_hvac_mode": "hvac_mode",
    "set_percentage": "percentage",
    "set_preset_mode": "preset_mode",
    "set_temperature": "temperature",
    "set_value": "value",
}
"""The services that set an entity to the value of one field."""
_SCRIPT_SERVICES = ("reload", "toggle", "turn_off", "turn_on")
_UNITS = {"position": "%", "percentage": "%", "temperature": "°"}


def call_story(names: Names, service: str, entities: list[str], data: Mapping[str, Any]) -> Story:
    """Describe a client's service call for the owner. Its data must be redacted."""
    call = Call(
        service, {"entity_id": entities}, {k: v for k, v in data.items() if k != "entity_id"}
    )
    title = call_words(names, call, brief=True)
    whole = call_words(Names(names.registries, verbatim=True), call)
    return Story(title, [] if title == whole else [Line(How.DOES, whole)])


def call_words(names: Names, call: Call, *, brief: bool = False) -> str:
    """Word a call. A `brief` one names only its first targets, and its data only if that is short."""
    targets = names.targets(call.target)
    if call.templates and not targets and "." in call.service:
        targets = [Text("name.template")]
    data = dict(call.data)
    words = _act(names, call.service, call.target, first_few(targets) if brief else targets, data)
    if not data:
        return words
    fields = Text(
        "list.comma",
        items=[names.pair(_field(call.service, key), it, key) for key, it in data.items()],
    )
    return words if brief and len(fields) > 80 else Text("call.with", call=words, fields=fields)


def _field(service: str, key: Any) -> str:
    domain, _, name = service.partition(".")
    return from_core(f"{domain}.services.{name}.fields.{key}.name", spaced(key))


def _act(
    names: Names, service: str, target: Mapping[str, Any], targets: list[str], data: dict[str, Any]
) -> str:
    """Word what is done to what. The fields that the words use are taken out of `data`."""
    domain, _, name = service.partition(".")
    if is_dynamic(service):
        return Text("call.template_on", targets=targets) if targets else Text("call.template")
    if special := _special(names, service, targets, data):
        return special
    if targets and (verb := _VERBS.get(service) or _VERBS.get(name)):
        return Text(f"call.{verb}", targets=targets)
    if targets and (field := _SETTINGS.get(name)) in data:
        value = data.pop(field)
        is_number = isinstance(value, int | float)
        shown = f"{value:g}{_UNITS.get(field, '')}" if is_number else None
        return Text(
            "call.set", targets=targets, value=shown or names.state(target.get("entity_id"), value)
        )
    action = from_core(f"{domain}.services.{name}.name", spaced(name))
    if targets:
        return Text("call.other_on", action=action, targets=targets)
    return Text("call.other", action=action, integration=names.domain(domain))


def _special(names: Names, service: str, targets: list[str], data: dict[str, Any]) -> str | None:
    """Word the calls that need more than a target: a script's own service, a message, an MQTT topic and so on."""
    domain, _, name = service.partition(".")
    if domain == "script" and name not in _SCRIPT_SERVICES:
        return Text("call.run", targets=names.find(service) or targets or spaced(name))
    if domain == "notify" and "message" in data:
        to = targets or spaced(name.removeprefix("mobile_app").strip("_") or name)
        return Text("call.notify", message=names.value(data.pop("message")), targets=to)
    if service == "mqtt.publish" and "topic" in data:
        return Text("call.publish", topic=names.value(data.pop("topic")))
    if service == "homeassistant.restart":
        return Text("call.restart")
    if service == "scene.apply" and isinstance(data.get("entities"), Mapping):
        states = data.pop("entities").items()
        return Text("list.and", items=[_scene_entry(names, *it) for it in states])
    return None


def _scene_entry(names: Names, entity_id: str, value: Any) -> str:
    more = {k: v for k, v in value.items() if k != "state"} if isinstance(value, Mapping) else {}
    state = scene_state(value)
    shown = names.value(value) if state in (None, "None") else names.state(entity_id, state)
    words = Text("call.set", targets=names.thing(entity_id), value=shown)
    if not more or state in (None, "None"):
        return words
    fields = [names.pair(spaced(key), it, key) for key, it in more.items()]
    return Text("call.with", call=words, fields=Text("list.comma", items=fields))
