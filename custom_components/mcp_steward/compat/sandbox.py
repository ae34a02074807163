"""What the sandbox copies from Home Assistant, and what its child process builds from that.

The child cannot import this package. It runs the same Home Assistant as we do, so its privates are
declared and probed here, and it is not started while one of them is missing.
"""

from typing import Any

from homeassistant.core import HomeAssistant, State, callback
from homeassistant.helpers import device_registry as dr, entity_registry as er

from .probes import Feature, Private, PrivateData


def _declare(module: str, *names: str) -> None:
    Private(Feature.TEMPLATES, module, *names)


_declare(
    "core", "StateMachine._states", "StateMachine._states_data", "ServiceRegistry._execute_service"
)
_declare("helpers.area_registry", "DATA_REGISTRY", "AreaRegistryItems", "AreaRegistry._area_data")
_declare(
    "helpers.floor_registry", "DATA_REGISTRY", "FloorRegistryItems", "FloorRegistry._floor_data"
)
_declare("helpers.label_registry", "DATA_REGISTRY", "LabelRegistry._label_data")
_declare("helpers.issue_registry", "DATA_REGISTRY")
_declare(
    "helpers.entity_registry",
    *("DATA_REGISTRY", "EntityRegistryItems._entry_ids", "EntityRegistry._entities_data"),
)
_declare(
    "helpers.device_registry",
    "DATA_REGISTRY",
    *("DeviceRegistry._devices", "DeviceRegistry._device_data"),
    *("DeviceRegistry._child_devices", "DeviceRegistry._child_device_data"),
    *("ActiveDeviceRegistryItems._area_id_index", "ActiveDeviceRegistryItems._labels_index"),
    "ChildDeviceRegistryItems._parent_device_id_index",
)
_declare("helpers.entity", "DATA_ENTITY_SOURCE")
_declare("helpers.translation", "TRANSLATION_FLATTEN_CACHE")
_declare("helpers.system_state", "DATA_SYSTEM_STATE", "SystemState")
_declare("helpers.template", "_get_hass_loader", "Template._env")
_declare("helpers.event", "_TRACK_STATE_CHANGE_DATA")
_declare("helpers.trace", "TraceElement._error", "TraceElement._timestamp")
_declare(
    "helpers.condition",
    *("EntityConditionBase._async_refine_anchors_from_history", "EntityConditionBase._duration"),
    "EntityConditionBase._behavior",
)
_declare(
    "helpers.script",
    *("_ScriptRun._async_step", "Script._async_get_condition", "Script._condition_cache"),
    *(f"_ScriptRun._async_step_{it}" for it in ("device", "wait_for_trigger", "condition")),
    *("_ScriptRun._action", "_ScriptRun._context", "_ConditionFail"),
)
_declare("helpers.entity_component", "DATA_INSTANCES", "EntityComponent._platforms")
_declare("components.template.coordinator", "TriggerUpdateCoordinator._attach_triggers")
_declare("components.sun.entity", "Sun")
PrivateData(Feature.TEMPLATES, "labs", "labs", "data.preview_feature_status")


@callback
def async_copy_states(hass: HomeAssistant) -> dict[str, State]:
    """Return the states by entity id."""
    return hass.states._states_data.copy()


@callback
def async_copy_entities(hass: HomeAssistant) -> dict[str, er.RegistryEntry]:
    """Return the registry's entries by their own id, in order of last update as its lists are."""
    return er.async_get(hass).entities._entry_ids.copy()


@callback
def async_copy_devices(hass: HomeAssistant) -> dict[str, Any]:
    """Return the devices by id. A child device comes paired with its parent."""
    registry = dr.async_get(hass)
    mains = registry._device_data
    children = {
        child.id: (child, mains.get(child.parent_device_id)) for child in registry.child_devices
    }
    return mains | children


@callback
def async_copy_device_order(hass: HomeAssistant) -> dict[tuple[str, str, str], Any]:
    """Return the order in which the registry lists the devices of each area, label and parent."""
    registry = dr.async_get(hass)
    return {
        (items, index, key): tuple(device_ids)
        for items in ("_devices", "_child_devices")
        for index in ("_area_id_index", "_labels_index", "_parent_device_id_index")
        for key, device_ids in getattr(getattr(registry, items), index, {}).items()
    }
