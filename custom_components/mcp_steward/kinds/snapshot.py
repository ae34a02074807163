"""Device states, captured to be restored later."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, override

import probatio

from homeassistant.core import State
from homeassistant.helpers import config_validation as cv

from ..helpers.json_store import SNAPSHOTS
from ..helpers.thread_bridge import yield_periodically
from ..index.targets import TARGET_KEYS, entity_ids, indirect
from ..model.arguments import entities
from ..model.errors import Code, StewardError, raise_all
from ..model.near import unknown
from ..model.values import as_list, as_plain, drop_empty
from .base import Edit, Item, Operation, ServiceCall, Workspace
from .common.shapes import is_visible
from .common.stored import StoredKind

_MOST_ENTITIES = 500
# The domains whose states Home Assistant can bring back, with the attributes that it sets.
_RESTORED = {
    "alarm_control_panel": "",
    "climate": "temperature target_temp_low target_temp_high humidity preset_mode fan_mode "
    "swing_mode swing_horizontal_mode",
    "cover": "current_position current_tilt_position",
    "fan": "percentage preset_mode oscillating direction",
    "humidifier": "humidity mode",
    "input_boolean": "",
    "input_select": "",
    "light": "brightness effect color_mode",
    "lock": "",
    "media_player": "volume_level is_volume_muted source sound_mode",
    "number": "",
    "remote": "",
    "select": "",
    "switch": "",
    "vacuum": "fan_speed",
    "water_heater": "temperature away_mode",
}


async def _plan_restore(workspace: Workspace, item: Item, data: Mapping[str, Any]) -> ServiceCall:
    states = {key: it for key, it in item.config["entities"].items() if key not in workspace.hidden}
    left_out = data.get("exclude", ())
    raise_all([unknown("captured entity", it, states) for it in left_out if it not in states])
    if not (states := {key: it for key, it in states.items() if key not in left_out}):
        raise StewardError(Code.INVALID, "That leaves nothing to restore.")
    return ServiceCall("scene.apply", data={"entities": states})


class Snapshot(StoredKind):
    """The kind `snapshot`. Restoring one is a service call, judged and read back like any other."""

    name = "snapshot"
    description = (
        "The states of some devices, kept across restarts. Capturing changes no device. "
        "Set capture again to take it anew."
    )
    fields = {
        "name": "",
        "capture": "What to capture now: {entity_id, device_id, area_id, floor_id, label_id}. "
        "Of a place, only the devices that can be set and are available",
        "entities": "What was captured: {entity id: {state, attributes...}}",
    }
    example = {"name": "Before the film", "capture": {"area_id": "living_room"}}
    operations = {
        "restore": Operation(
            "Put the devices back",
            _plan_restore,
            {"exclude": entities("Entity ids to leave alone")},
        )
    }
    has_body = True
    store = SNAPSHOTS
    most = 50
    schema = probatio.Schema(
        {
            probatio.Optional("name"): probatio.All(str, probatio.Length(max=100)),
            probatio.Required("entities", msg="give capture, or entities"): probatio.All(
                {
                    cv.entity_domain(list(_RESTORED)): {
                        probatio.Required("state"): str,
                        str: probatio.Any(str, bool, int, float, [probatio.Any(int, float)]),
                    }
                },
                probatio.Length(min=1, max=_MOST_ENTITIES),
            ),
        }
    )

    @override
    def item(self, key: str, config: dict[str, Any]) -> Item:
        return Item(id=key, name=config.get("name", key), config=config)

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        config = dict(edit.after or {})
        target = config.pop("capture", None)
        if target is None and isinstance(config.get("entities"), list | str):
            target = config["entities"]
        if target is not None:
            target = target if isinstance(target, dict) else {"entity_id": target}
            edit = replace(edit, after=config | {"entities": await _capture(workspace, target)})
        return await super().stage(workspace, edit)


async def _capture(workspace: Workspace, target: dict[str, Any]) -> dict[str, Any]:
    registries = workspace.registries
    named = entity_ids(registries, target.get("entity_id"))
    errors = [
        unknown("key of capture", key, TARGET_KEYS) for key in target if key not in TARGET_KEYS
    ]
    for sort in ("area", "floor", "label"):
        known = getattr(registries, f"{sort}s")
        names = map(str, as_list(target.get(f"{sort}_id")))
        errors += [unknown(sort, it, known) for it in names if it not in known]
    states = {}
    async for entity_id in yield_periodically(sorted({*named, *indirect(registries, target)})):
        state = None if entity_id in workspace.hidden else workspace.hass.states.get(entity_id)
        if state and state.domain in _RESTORED and state.state not in ("unavailable", "unknown"):
            states[entity_id] = _captured(state)
        elif entity_id in named and state is None:
            domain = entity_id.partition(".")[0]
            errors.append(unknown("entity", entity_id, is_visible(workspace, domain)))
        elif entity_id in named:
            errors.append(StewardError(Code.INVALID, f"{entity_id} has no state to put back."))
    raise_all(errors)
    if not states:
        raise StewardError(Code.INVALID, "capture matches no device that can be set.")
    return states


def _captured(state: State) -> dict[str, Any]:
    names = _RESTORED[state.domain].split()
    if mode := state.attributes.get("color_mode"):
        names.append("color_temp_kelvin" if mode == "color_temp" else f"{mode}_color")
    values = drop_empty(state=state.state, **{it: state.attributes.get(it) for it in names})
    plain: dict[str, Any] = as_plain(values)
    return plain
