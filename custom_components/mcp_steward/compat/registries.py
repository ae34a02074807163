"""Areas, floors, labels and categories, and who is in them.

Their registries choose the id of a new entry, so one that has to come back under its old id is
put in directly. What is named `async_` runs on Home Assistant's loop.
"""

from collections.abc import Mapping
from typing import Any

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import (
    area_registry as ar,
    category_registry as cr,
    device_registry as dr,
    floor_registry as fr,
    label_registry as lr,
)

from . import lookups
from .probes import Feature, Private

_CONFIG = Private(Feature.REGISTRIES, "components.config.const", "SUPPORTED_LABEL_THEME_COLORS")
Private(Feature.REGISTRIES, "helpers.registry", "BaseRegistry.async_schedule_save")
Private(Feature.REGISTRIES, "helpers.area_registry", "AreaRegistry._async_update")
LABEL_COLORS = sorted(_CONFIG.SUPPORTED_LABEL_THEME_COLORS) if _CONFIG.works else []

_ENTRIES = {"area": ar.AreaEntry, "floor": fr.FloorEntry, "label": lr.LabelEntry}
ORDERED = ("area", "floor")


def entries(hass: HomeAssistant, kind: str) -> dict[str, Any]:
    """Return a copy of all places of a kind, by id. Safe on any thread."""
    if kind != "category":
        return lookups.places(hass, kind)
    return {key: it for scope in lookups.categories(hass).values() for key, it in scope.items()}


def entry(hass: HomeAssistant, kind: str, key: str) -> Any:
    """Return one entry of any registry, or None. Safe on any thread."""
    if kind == "device":
        return lookups.device(hass, key, composite=False)
    if kind == "entity":
        return lookups.entity(hass, key)
    return entries(hass, kind).get(key)


def scope_of(hass: HomeAssistant, category_id: str) -> str | None:
    """Return the list that a category belongs to, such as `automation`."""
    scopes = lookups.categories(hass)
    return next((scope for scope, own in scopes.items() if category_id in own), None)


@callback
def async_create(
    hass: HomeAssistant, kind: str, key: str, fields: dict[str, Any], position: int | None
) -> None:
    """Add a place under a given id, and at a position in the owner's order."""
    places, event = lookups.REGISTRIES[kind](hass), {"action": "create", f"{kind}_id": key}
    if kind == "category":
        scope = event["scope"] = fields.pop("scope")
        places.categories.setdefault(scope, {})[key] = cr.CategoryEntry(category_id=key, **fields)
    else:
        own_id = {"id" if kind == "area" else f"{kind}_id": key}
        getattr(places, f"{kind}s")[key] = _ENTRIES[kind](**own_id, **fields)
    places.async_schedule_save()
    hass.bus.async_fire(f"{kind}_registry_updated", event)
    if position is not None:
        *order, _ = entries(hass, kind)
        places.async_reorder([*order[:position], key, *order[position:]])


@callback
def async_update(hass: HomeAssistant, kind: str, key: str, fields: Mapping[str, Any]) -> None:
    """Change some fields of an entry in any registry."""
    own = lookups.REGISTRIES[kind](hass)
    if kind == "entity":
        own.async_update_entity(key, **fields)
    elif kind == "device" and isinstance(own.async_get(key), dr.ChildDeviceEntry):
        own.async_update_child_device(key, **fields)
    elif kind == "device":
        own.async_update_device(key, **fields)
    elif kind == "category":
        own.async_update(scope=scope_of(hass, key), category_id=key, **fields)
    else:
        own.async_update(key, **fields)


@callback
def async_set_area_sensor(hass: HomeAssistant, area_id: str, field: str, entity_id: str) -> None:
    """Name an area's sensor. The public way refuses an id that has no state at this moment."""
    areas, sensor = ar.async_get(hass), dict[str, Any]({field: entity_id})
    if areas.async_get_area(area_id):
        areas._async_update(area_id, validate=False, **sensor)
        hass.bus.async_fire(
            ar.EVENT_AREA_REGISTRY_UPDATED,
            ar.EventAreaRegistryUpdatedData(action="update", area_id=area_id),
        )


@callback
def async_delete(hass: HomeAssistant, kind: str, key: str) -> None:
    """Remove a place."""
    if kind == "category":
        lookups.REGISTRIES[kind](hass).async_delete(scope=scope_of(hass, key), category_id=key)
    else:
        lookups.REGISTRIES[kind](hass).async_delete(key)
