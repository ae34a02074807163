"""Filling a scene or a snapshot with the states that devices have now."""

from dataclasses import replace
from typing import Any

from homeassistant.core import State

from ...helpers.thread_bridge import yield_periodically
from ...index.targets import TARGET_KEYS, entity_ids, indirect
from ...model.errors import Code, StewardError, raise_all
from ...model.near import unknown
from ...model.values import as_list, as_plain, drop_empty
from ..base import Edit, Workspace
from .shapes import is_visible

CAPTURE = (
    "What to capture now, in place of entities: {entity_id, device_id, area_id, floor_id, label_id}. "
    "Of a place, only the devices that can be set and are available"
)
# The domains whose states Home Assistant can bring back, with the attributes that it sets.
RESTORED = {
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


async def captured(workspace: Workspace, edit: Edit) -> Edit:
    """Turn `capture`, or `entities` that are only ids, into the entities with their states."""
    config = dict(edit.after or {})
    # The service scene.create calls it snapshot_entities.
    target = config.pop("capture", config.pop("snapshot_entities", None))
    given = config.get("entities")
    if (
        target is None
        and isinstance(given, list | str)
        and given != (edit.before or {}).get("entities")
    ):
        target = given
    if target is None or edit.restoring:
        return edit
    target = target if isinstance(target, dict) else {"entity_id": target}
    return replace(edit, after=config | {"entities": await _capture(workspace, target)})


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
        if state and state.domain in RESTORED and state.state not in ("unavailable", "unknown"):
            states[entity_id] = _settings(state)
        elif entity_id in named and state is None:
            domain = entity_id.partition(".")[0]
            errors.append(unknown("entity", entity_id, is_visible(workspace, domain)))
        elif entity_id in named:
            errors.append(StewardError(Code.INVALID, f"{entity_id} has no state to put back."))
    raise_all(errors)
    if not states:
        raise StewardError(Code.INVALID, "capture matches no device that can be set.")
    return states


def _settings(state: State) -> dict[str, Any]:
    names = RESTORED[state.domain].split()
    if mode := state.attributes.get("color_mode"):
        names.append("color_temp_kelvin" if mode == "color_temp" else f"{mode}_color")
    values = drop_empty(state=state.state, **{it: state.attributes.get(it) for it in names})
    plain: dict[str, Any] = as_plain(values)
    return plain
