"""An entity's settings as one flat config. What is named `async_` runs on Home Assistant's loop."""

from collections.abc import Mapping
from typing import Any

from homeassistant.components.homeassistant.const import DATA_EXPOSED_ENTITIES
from homeassistant.components.homeassistant.exposed_entities import (
    KNOWN_ASSISTANTS,
    async_expose_entity,
)
from homeassistant.const import EntityCategory
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er

from ..model.values import as_plain

ASSISTANTS = KNOWN_ASSISTANTS
FOLLOWING = (er.RegistryEntryDisabler.DEVICE, er.RegistryEntryDisabler.CONFIG_ENTRY)
"""Disabled only for as long as its device or its integration is."""

OPTIONS = {"unit": "unit_of_measurement", "precision": "display_precision", "code": "default_code"}
"""The options of a domain that are fields of their own."""
_ORIGIN = (
    "platform",
    "unique_id",
    "config_entry_id",
    "config_subentry_id",
    "device_id",
    "capabilities",
    "entity_category",
    "has_entity_name",
    "original_device_class",
    "original_icon",
    "original_name",
    "supported_features",
    "translation_key",
    "unit_of_measurement",
)


def exposure(hass: HomeAssistant) -> Any:
    """Return what keeps the exposure of entities that are not in the registry."""
    return hass.data[DATA_EXPOSED_ENTITIES]


def _exposed_to(hass: HomeAssistant, entity_id: str) -> list[str]:
    return [it for it in ASSISTANTS if exposure(hass).async_get_should_expose(it, entity_id)]


def _is_chosen(option: str) -> bool:
    return not option.startswith("suggested_")


def settings(hass: HomeAssistant, entity_id: str) -> dict[str, Any]:
    """Read an entity's settings, the empty ones too. Safe on any thread."""
    exposed = {"exposed_to": _exposed_to(hass, entity_id)}
    if (entry := er.async_get(hass).entities.get(entity_id)) is None:
        return exposed
    options = {
        key: it for key, it in entry.options.get(entry.domain, {}).items() if _is_chosen(key)
    }
    return exposed | {
        "name": entry.name,
        "icon": entry.icon,
        "area_id": entry.area_id,
        "labels": sorted(entry.labels),
        "categories": dict(sorted(entry.categories.items())),
        "aliases": [it for it in entry.aliases if isinstance(it, str)],
        "hidden": entry.hidden,
        "disabled": entry.disabled and entry.disabled_by not in FOLLOWING,
        "device_class": entry.device_class,
        **{field: options.pop(option, None) for field, option in OPTIONS.items()},
        "options": options,
    }


@callback
def async_configure(
    hass: HomeAssistant, entity_id: str, config: Mapping[str, Any], changed: set[str], by: Any
) -> None:
    """Write the changed fields. `by` says who had hidden or disabled it, if not the owner."""
    registry = er.async_get(hass)
    if entry := registry.entities.get(entity_id):
        # Assist stops knowing the entity by its own name if the marker for that is left out.
        own_name = [er.COMPUTED_NAME] * (er.COMPUTED_NAME in entry.aliases or not entry.aliases)
        values: dict[str, Any] = {
            **{key: config.get(key) for key in ("name", "icon", "area_id", "device_class")},
            "labels": set(config.get("labels", ())),
            "categories": dict(config.get("categories", {})),
            "aliases": [*own_name, *config.get("aliases", ())],
        }
        fields = {key: it for key, it in values.items() if key in changed}
        for flag, who in (
            ("hidden", er.RegistryEntryHider),
            ("disabled", er.RegistryEntryDisabler),
        ):
            if flag in changed:
                fields[f"{flag}_by"] = who(by.get(flag, "user")) if config.get(flag) else None
        registry.async_update_entity(entity_id, **fields)
        if changed & {"options", *OPTIONS}:
            old: Mapping[str, Any] = entry.options.get(entry.domain, {})
            options = {key: it for key, it in old.items() if not _is_chosen(key)}
            options |= config.get("options", {})
            options |= {it: config[field] for field, it in OPTIONS.items() if field in config}
            registry.async_update_entity_options(entity_id, entry.domain, options or None)
    # Exposure that nobody has set follows the device class and the hidden flag. It must not drift.
    for assistant in {*_exposed_to(hass, entity_id)} ^ {*config.get("exposed_to", ())}:
        async_expose_entity(hass, assistant, entity_id, assistant in config.get("exposed_to", ()))


def origin(entry: er.RegistryEntry) -> Any:
    """Return, as JSON, what the registry forgets about an entry that is removed."""
    return as_plain({key: getattr(entry, key) for key in _ORIGIN})


@callback
def async_restore(hass: HomeAssistant, entity_id: str, known: Mapping[str, Any]) -> None:
    """Register a removed entity again, as one that its integration does not provide."""
    fields, registry = dict(known), er.async_get(hass)
    fields["config_entry"] = hass.config_entries.async_get_entry(fields.pop("config_entry_id"))
    if fields["entity_category"]:
        fields["entity_category"] = EntityCategory(fields["entity_category"])
    entry = registry.async_get_or_create(entity_id.partition(".")[0], **fields)
    entry = registry.async_update_entity(entry.entity_id, new_entity_id=entity_id)
    if hass.states.get(entity_id) is None:
        entry.write_unavailable_state(hass)
