"""All that our thread may read from Home Assistant's registries without going to its loop.

Home Assistant marks these reads as loop-only, but each of them only looks up keys or copies one
dictionary, which the interpreter does in a single step. None returns a container that Home
Assistant goes on changing. Anything else goes through `helpers/thread_bridge.py`.
"""

from collections.abc import Callable, Iterable
from typing import Any

from homeassistant import loader
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, Service
from homeassistant.helpers import (
    area_registry as ar,
    category_registry as cr,
    device_registry as dr,
    entity_registry as er,
    floor_registry as fr,
    issue_registry as ir,
    label_registry as lr,
    restore_state,
)
from homeassistant.helpers.translation import async_get_cached_translations
from homeassistant.helpers.typing import Undefined

from .exposure import EXPOSURE_SETTINGS
from .probes import Feature, Private

_DELETED = Private(Feature.REGISTRIES, "helpers.entity_registry", "EntityRegistry.deleted_entities")
_DELETED_DEVICES = Private(
    Feature.REGISTRIES, "helpers.device_registry", "DeviceRegistry._deleted_devices"
)
_RESTORE = Private(
    Feature.HELPERS,
    "helpers.restore_state",
    "RestoreStateData.last_states_by_entity_id",
    "RestoreStateData.last_states_by_entity_registry_id",
)
_ENTRY_INDEX = Private(
    Feature.INTEGRATIONS, "helpers.entity_registry", "EntityRegistryItems._config_entry_id_index"
)
_FRONTEND = Private(Feature.DASHBOARDS, "components.frontend", "async_panel_exists")
_SERVICES = Private(Feature.POLICY, "core", "ServiceRegistry.async_services_internal")

REGISTRIES: dict[str, Callable[[HomeAssistant], Any]] = {
    "area": ar.async_get,
    "floor": fr.async_get,
    "label": lr.async_get,
    "category": cr.async_get,
    "device": dr.async_get,
    "entity": er.async_get,
    "issue": ir.async_get,
}


def registry(hass: HomeAssistant, kind: str) -> object:
    """Return a registry to have it saved. The type is opaque, since it cannot be read here."""
    return REGISTRIES[kind](hass)


def entity(hass: HomeAssistant, entity_id: str) -> er.RegistryEntry | None:
    """Return an entity's registry entry, by its entity id or its registry id."""
    return er.async_get(hass).async_get(entity_id)


def entity_id(hass: HomeAssistant, domain: str, platform: str, unique_id: str) -> str | None:
    """Return the id of the entity that is registered under a unique id."""
    return er.async_get(hass).async_get_entity_id(domain, platform, unique_id)


def resolve_entity_id(hass: HomeAssistant, text: str) -> str | None:
    """Return an entity id as it is, and for a registry id the entity's id."""
    return er.async_resolve_entity_id(er.async_get(hass), text)


def entity_area_id(hass: HomeAssistant, entry: er.RegistryEntry) -> str | None:
    """Return an entity's area, or else its device's."""
    return er.async_get_effective_area_id(hass, entry)


def full_name(hass: HomeAssistant, entry: er.RegistryEntry) -> str:
    """Return an entity's name together with its device's."""
    return er.async_get_full_entity_name(hass, entry)


def friendly_name(
    hass: HomeAssistant,
    entry: er.RegistryEntry,
    original_name: str | Undefined | None = Undefined,
) -> str:
    """Return the name that an entity's state would carry."""
    return er.async_get_legacy_friendly_name(hass, entry, original_name)


def is_exposed(hass: HomeAssistant, entity_id: str, assistant: str = "conversation") -> bool:
    """Tell whether an assistant may use the entity. Where that cannot be read, it may not."""
    # The public function would store the default.
    return EXPOSURE_SETTINGS.works and bool(
        EXPOSURE_SETTINGS(hass).async_get_should_expose(assistant, entity_id)
    )


def deleted_entity(
    hass: HomeAssistant, domain: str, platform: str, unique_id: str
) -> er.DeletedRegistryEntry | None:
    """Return what the registry remembers of a removed entity."""
    _DELETED.require()
    return er.async_get(hass).deleted_entities.get((domain, platform, unique_id))


def deleted_entity_ids(hass: HomeAssistant) -> set[str]:
    """Return the ids of the removed entities that the registry remembers."""
    return {it.entity_id for it in deleted_entities(hass)}


def deleted_entities(hass: HomeAssistant) -> list[er.DeletedRegistryEntry]:
    """Return what the registry remembers of all removed entities."""
    _DELETED.require()
    return list(er.async_get(hass).deleted_entities.copy().values())


def deleted_devices(hass: HomeAssistant) -> list[dr.DeletedDeviceEntry]:
    """Return what the registry remembers of all removed devices."""
    _DELETED_DEVICES.require()
    return list(dr.async_get(hass)._deleted_devices.data.copy().values())


def last_states(
    hass: HomeAssistant, entity_id: str, *registry_ids: str
) -> list[restore_state.StoredState]:
    """Return the states that are kept for restoring, under an entity id or registry ids."""
    _RESTORE.require()
    kept = restore_state.async_get(hass)
    found = [kept.last_states_by_entity_id.get(entity_id)]
    found += map(kept.last_states_by_entity_registry_id.get, registry_ids)
    return [it for it in found if it]


def entity_count(hass: HomeAssistant) -> int:
    """Return how many entities have a state."""
    return hass.states.async_entity_ids_count()


def device(
    hass: HomeAssistant, device_id: str, *, composite: bool = True
) -> dr.AnyDeviceEntry | None:
    """Return a device or a part of one. A composite is a device that has since been split."""
    return dr.async_get(hass).async_get(device_id, include_composite_devices=composite)


def split_device_ids(hass: HomeAssistant, device_id: str) -> list[str]:
    """Return the devices into which a device was split, one for each integration."""
    return [it.id for it in dr.async_get(hass).async_get_devices_for_composite_device_id(device_id)]


def device_area_id(hass: HomeAssistant, entry: dr.AnyDeviceEntry) -> str | None:
    """Return a device's area, or else its parent's."""
    return dr.async_get_effective_area_id(hass, entry)


def places(hass: HomeAssistant, kind: str) -> dict[str, Any]:
    """Return all areas, floors or labels, by id."""
    return dict(getattr(registry(hass, kind), f"{kind}s").data.copy())


def categories(hass: HomeAssistant) -> dict[str, dict[str, cr.CategoryEntry]]:
    """Return the categories of each list, such as `automation`, by id."""
    return {scope: own.copy() for scope, own in cr.async_get(hass).categories.copy().items()}


def config_entry(hass: HomeAssistant, entry_id: str) -> ConfigEntry | None:
    """Return a config entry."""
    return hass.config_entries.async_get_entry(entry_id)


def config_entries(hass: HomeAssistant, domain: str) -> list[ConfigEntry]:
    """Return the config entries of one integration."""
    return hass.config_entries.async_entries(domain)


def config_entry_entity_ids(hass: HomeAssistant, entry_id: str) -> list[str]:
    """Return the ids of a config entry's entities."""
    _ENTRY_INDEX.require()
    index = er.async_get(hass).entities._config_entry_id_index
    return sorted(index.get(entry_id, {}).copy())


def integration(hass: HomeAssistant, domain: str) -> loader.Integration:
    """Return an integration that is loaded, or raise `IntegrationNotLoaded`."""
    return loader.async_get_loaded_integration(hass, domain)


def translated_names(hass: HomeAssistant, domain: str, classes: Iterable[str]) -> dict[str, str]:
    """Return what a domain and its device classes are called in the home's language."""
    texts = async_get_cached_translations(hass, hass.config.language, "entity_component", domain)
    keys = {it: it for it in classes} | {domain: "_"} if texts else {}
    return {
        sort: name
        for sort, key in keys.items()
        if (name := texts.get(f"component.{domain}.entity_component.{key}.name"))
    }


def has_panel(hass: HomeAssistant, url_path: str) -> bool:
    """Tell whether a page of the frontend has this URL path."""
    return bool(_FRONTEND.async_panel_exists(hass, url_path))


def service(hass: HomeAssistant, domain: str, name: str) -> Service | None:
    """Return a registered service."""
    return services(hass, domain).get(name)


def services(hass: HomeAssistant, domain: str) -> dict[str, Service]:
    """Return the services of one domain, by name."""
    return hass.services.async_services_for_domain(domain)


def service_domains(hass: HomeAssistant) -> list[str]:
    """Return the domains that have services."""
    return list(hass.services.async_services_internal().copy()) if _SERVICES.works else []
