"""An entity's settings as one flat config, and the values that each entity can be given."""

from collections.abc import Iterator, Mapping
from typing import Any

import attr

from homeassistant.components import number, sensor
from homeassistant.components.binary_sensor import BinarySensorDeviceClass
from homeassistant.components.cover import CoverDeviceClass
from homeassistant.components.switch import SwitchDeviceClass
from homeassistant.const import ATTR_RESTORED, EntityCategory
from homeassistant.core import HomeAssistant, callback, valid_entity_id
from homeassistant.helpers import entity_registry as er

from ...compat import lookups
from ...compat.exposure import ASSISTANTS, async_expose
from ...model.errors import Code, StewardError
from ...model.near import nearest
from ...model.validation import ValidationIssue
from ...model.values import as_plain
from ..base import Edit, Workspace
from .fields import changed

FOLLOWING = (er.RegistryEntryDisabler.DEVICE, er.RegistryEntryDisabler.CONFIG_ENTRY)
"""The reasons for which an entity is disabled only for as long as its device or its integration is."""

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


def _exposed_to(hass: HomeAssistant, entity_id: str) -> list[str]:
    return [it for it in ASSISTANTS if lookups.is_exposed(hass, entity_id, it)]


def _is_chosen(option: str) -> bool:
    return not option.startswith("suggested_")


def settings(hass: HomeAssistant, entity_id: str) -> dict[str, Any]:
    """Read an entity's settings, the empty ones too. Safe on any thread."""
    exposed = {"exposed_to": _exposed_to(hass, entity_id)}
    if (entry := lookups.entity(hass, entity_id)) is None:
        return exposed
    return exposed | entry_settings(entry)


def entry_settings(entry: er.RegistryEntry | er.DeletedRegistryEntry) -> dict[str, Any]:
    """Read the settings that the registry holds. Old entries of removed entities lack some."""
    stored: Mapping[str, Any] = entry.options if isinstance(entry.options, Mapping) else {}
    options = {key: it for key, it in stored.get(entry.domain, {}).items() if _is_chosen(key)}
    return {
        "name": entry.name,
        "icon": entry.icon,
        "area_id": entry.area_id,
        "labels": sorted(entry.labels),
        "categories": dict(sorted(entry.categories.items())),
        "aliases": [it for it in entry.aliases if isinstance(it, str)],
        "hidden": isinstance(entry.hidden_by, str),
        "disabled": isinstance(entry.disabled_by, str) and entry.disabled_by not in FOLLOWING,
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
        async_expose(hass, assistant, entity_id, exposed=assistant in config.get("exposed_to", ()))


def origin(entry: er.RegistryEntry) -> Any:
    """Return, as JSON, what the registry forgets about an entry that is removed."""
    return as_plain({key: getattr(entry, key) for key in _ORIGIN})


@callback
def async_restore(hass: HomeAssistant, entity_id: str, known: Mapping[str, Any]) -> None:
    """Register a removed entity again, as one that its integration does not provide."""
    fields, registry = dict(known), er.async_get(hass)
    fields["config_entry"] = lookups.config_entry(hass, fields.pop("config_entry_id"))
    if fields["entity_category"]:
        fields["entity_category"] = EntityCategory(fields["entity_category"])
    entry = registry.async_get_or_create(entity_id.partition(".")[0], **fields)
    entry = registry.async_update_entity(entry.entity_id, new_entity_id=entity_id)
    if hass.states.get(entity_id) is None:
        entry.write_unavailable_state(hass)


DEVICE_CLASSES: dict[str, Any] = {
    "binary_sensor": BinarySensorDeviceClass,
    "cover": CoverDeviceClass,
    "number": number.NumberDeviceClass,
    "sensor": sensor.SensorDeviceClass,
    "switch": SwitchDeviceClass,
}
_MEASURING: dict[str, Any] = {"sensor": sensor, "number": number}


def entity_issues(workspace: Workspace, entity_id: str, edit: Edit) -> list[ValidationIssue]:
    """Return a fault for each new value that this entity cannot take."""
    entry = lookups.entity(workspace.hass, entity_id)
    if entry is None:
        message = f"{entity_id} has no unique id, so only exposed_to can be set."
        return [ValidationIssue(message, (it,)) for it in sorted(changed(edit) - {"exposed_to"})]
    return list(_issues(entry, edit.after, changed(edit)))


def _issues(entry: er.RegistryEntry, config: Any, fields: set[str]) -> Iterator[ValidationIssue]:
    if (
        fields & {"area_id", "name"}
        and "area_id" in config
        and entry.device_id
        and not attr.evolve(entry, name=config.get("name")).entity_name
    ):
        yield ValidationIssue(
            f"{entry.entity_id} goes by its device's name, so it shares its area. Set area_id on "
            f"the device {entry.device_id}, or give the entity a name too.",
            ("area_id",),
        )
    given = fields.intersection(config)
    if "device_class" in given and entry.domain in DEVICE_CLASSES:
        known = [it.value for it in DEVICE_CLASSES[entry.domain]]
        if (wanted := str(config["device_class"])) not in known:
            message = f"A {entry.domain} has no device class '{wanted}'."
            yield ValidationIssue(message, ("device_class",), nearest(wanted, known))
    if "precision" in given and entry.domain != "sensor":
        yield ValidationIssue("Only a sensor has a precision.", ("precision",))
    if "code" in given and entry.domain not in ("lock", "alarm_control_panel"):
        yield ValidationIssue("Only a lock or an alarm panel has a code.", ("code",))
    if "unit" in given and config["unit"] not in (units := convertible_units(entry)):
        choice = f"only to {', '.join(units)}" if units else "to no other unit"
        yield ValidationIssue(f"{entry.entity_id} converts {choice}.", ("unit",))
    if "options" in given and isinstance(config["options"], dict):
        for field, option in OPTIONS.items():
            if {option, f"suggested_{option}"} & config["options"].keys():
                yield ValidationIssue(f"Set {field} in place of this option.", ("options",))


def convertible_units(entry: er.RegistryEntry) -> list[str]:
    """Return the units that an entity converts to. Home Assistant would ignore any other."""
    domain, measure = _MEASURING.get(entry.domain), entry.original_device_class
    if domain is None or measure not in domain.UNIT_CONVERTERS:
        return []
    return sorted(str(it) for it in domain.DEVICE_CLASS_UNITS.get(measure, ()) if it)


def require_orphan(workspace: Workspace, entity_id: str) -> None:
    """Refuse to remove an entity that its integration still provides, since it would come back."""
    entry, state = (
        lookups.entity(workspace.hass, entity_id),
        workspace.hass.states.get(entity_id),
    )
    if entry is None or entry.disabled or (state and not state.attributes.get(ATTR_RESTORED)):
        raise StewardError(
            Code.INVALID,
            f"{entity_id} is disabled or still provided by its integration, so it would come back.",
            next="Set disabled, or delete the helper, automation or device that it comes from.",
        )


def require_possible(workspace: Workspace, old: str, new: str) -> None:
    """Refuse an id that an entity can never be given."""
    if not valid_entity_id(new) or new.partition(".")[0] != old.partition(".")[0]:
        raise StewardError(
            Code.INVALID, f"The new id must look like {old.partition('.')[0]}.my_name."
        )
    if old != new and lookups.entity(workspace.hass, old) is None:
        raise StewardError(Code.INVALID, f"{old} has no unique id, so its id cannot be changed.")


def require_free(workspace: Workspace, new: str) -> None:
    """Refuse to bring an entity back under an id that another one keeps."""
    step = workspace.planned.get(("entity", new))
    vacated = step and (step.after is None or step.after.get("entity_id", new) != new)
    if new in workspace.registries.entities and not vacated:
        raise StewardError(Code.CONFLICT, f"The id {new} is taken.")
