"""The parts of the home that a child process can ask for, as one caller may see them."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, fields
from enum import Enum
from typing import Any, Protocol

import attr

from homeassistant.components.labs import async_is_preview_feature_enabled
from homeassistant.core import HomeAssistant, State, callback
from homeassistant.helpers import (
    area_registry as ar,
    entity_registry as er,
    floor_registry as fr,
    issue_registry as ir,
    label_registry as lr,
    system_state,
)
from homeassistant.helpers.entity import entity_sources
from homeassistant.helpers.translation import async_get_cached_translations

from ..compat import sandbox
from ..compat.entities import macro_sources
from ..compat.settings import unit_system_name
from ..const import MASK
from ..helpers.thread_bridge import call_on


class CallerScope(Protocol):
    """Decides what reaches the child. What never gets there, no template can reveal."""

    @property
    def key(self) -> Hashable:
        """Equal for equal scopes; changes with the visible set or the secrets."""

    def sees(self, entity_id: str) -> bool:
        """Tell whether the entity exists for this caller."""

    def sees_device(self, device_id: str) -> bool:
        """Tell whether the device exists for this caller."""

    def scrub(self, value: Any) -> Any:
        """Return the value with secrets masked and hidden entity ids dropped, at any depth."""

    def scrub_state(self, state: State, *, past: bool = False) -> tuple[str, dict[str, Any]]:
        """Return the state and attributes to show for a visible entity, now or in its past."""


_ENTITY_FIELDS = (
    "area_id", "capabilities", "config_entry_id", "config_subentry_id", "device_class",
    "disabled_by", "entity_category", "has_entity_name", "hidden_by", "labels", "name",
    "original_device_class", "original_name", "original_name_unprefixed", "platform",
    "supported_features", "translation_key", "unit_of_measurement",
)  # fmt: skip
_ENTRY_FIELDS = (
    "entry_id", "domain", "title", "state", "source", "disabled_by", "pref_disable_polling",
)  # fmt: skip


@dataclass(frozen=True)
class Table:
    """One part of the home that a child process can ask for."""

    async_take: Callable[[HomeAssistant], Mapping[Any, Any]]
    """Copies references to the items, on Home Assistant's loop."""
    show: Callable[[CallerScope, Any, Any], Any]
    """Makes the row for a key and its item, or None if it is hidden."""
    stamp: Callable[[Any], Any] = lambda item: item
    """Returns a token by which a change of the item is noticed: a new object, or an unequal tuple or dict."""


async def settings(hass: HomeAssistant, scope: CallerScope) -> dict[str, Any]:
    """Return the core settings that evaluation depends on, without those that are secret."""
    config = hass.config
    place = {name: getattr(config, name) for name in ("latitude", "longitude", "elevation")}
    shown = scope.scrub(place | {"time_zone": config.time_zone})
    return {
        "place": {name: float(value) for name, value in place.items() if shown.get(name) == value},
        "mask": MASK,
        "time_zone": str(config.time_zone),
        "language": str(config.language),
        "units": unit_system_name(hass),
        "legacy_templates": config.legacy_templates,
        "recorder": "recorder" in config.components,
        **await call_on(hass.loop, _async_flags, hass),
    }


@callback
def _async_flags(hass: HomeAssistant) -> dict[str, Any]:
    system = system_state.async_get(hass)
    return {
        "restart_required": system.home_assistant_restart_required,
        "reboot_required": system.host_reboot_required,
        "improved_presence": async_is_preview_feature_enabled(
            hass, "zone", "improved_presence_detection"
        ),
    }


def show_state(scope: CallerScope, entity_id: str, state: State) -> Any:
    """Make the row of a state. Its context goes without the event that caused it."""
    if not scope.sees(entity_id):
        return None
    times = (state.last_changed, state.last_reported, state.last_updated)
    context = (state.context.user_id, state.context.parent_id, state.context.id)
    return (entity_id, *scope.scrub_state(state), times, context)


def _show_fields(scope: CallerScope, item: Any, names: tuple[str, ...]) -> dict[str, Any]:
    # One by one: `translation_key` is no secret, whatever its name suggests.
    row = {name: getattr(item, name) for name in names}
    return {
        name: scope.scrub(value) if value and not isinstance(value, Enum) else value
        for name, value in row.items()
    }


def _show_entity(scope: CallerScope, uuid: str, entry: er.RegistryEntry) -> Any:
    if not scope.sees(entry.entity_id):
        return None
    return _show_fields(scope, entry, _ENTITY_FIELDS) | {
        "id": uuid,
        "entity_id": entry.entity_id,
        "device_id": _if_seen(scope, entry.device_id),
        # Other options can hold a lock's code.
        "options": scope.scrub({"sensor": dict(entry.options.get("sensor", {}))}),
    }


def _show_device(scope: CallerScope, device_id: str, item: Any) -> Any:
    if not scope.sees_device(device_id):
        return None
    device, parent = item if isinstance(item, tuple) else (item, None)
    row = attr.asdict(device, recurse=False, filter=lambda field, _: field.name[0] != "_")
    for name in row.keys() & {"via_device_id", "parent_device_id"}:
        row[name] = _if_seen(scope, row[name])
    if parent and not row["parent_device_id"]:
        row["area_id"] = device.area_id or parent.area_id
    return scope.scrub(row) | {"id": device_id}


def _show_device_order(scope: CallerScope, key: Any, device_ids: tuple[str, ...]) -> Any:
    seen = [device_id for device_id in device_ids if scope.sees_device(device_id)]
    return (*key[:2], scope.scrub(key[2]), seen) if seen else None


def _if_seen(scope: CallerScope, device_id: str | None) -> str | None:
    return device_id if device_id and scope.sees_device(device_id) else None


def _show_record(scope: CallerScope, _key: Any, record: Any) -> Any:
    row = {field.name: getattr(record, field.name) for field in fields(record) if field.init}
    return dict.fromkeys(row) | scope.scrub(row)


def _async_take_translations(hass: HomeAssistant) -> dict[tuple[str, str], Any]:
    language = hass.config.language
    return {
        (category, domain): strings.copy()
        for category in ("entity", "entity_component")
        for domain in hass.config.top_level_components
        if (strings := async_get_cached_translations(hass, language, category, domain))
    }


TABLES = {
    "states": Table(
        async_take=sandbox.async_copy_states,
        show=show_state,
        # Every write makes a new one, even a repeated report, which keeps the State.
        stamp=lambda state: state.last_reported,
    ),
    "entities": Table(
        async_take=sandbox.async_copy_entities,
        show=_show_entity,
    ),
    "devices": Table(async_take=sandbox.async_copy_devices, show=_show_device),
    "device_order": Table(async_take=sandbox.async_copy_device_order, show=_show_device_order),
    "areas": Table(async_take=lambda hass: ar.async_get(hass).areas.data.copy(), show=_show_record),
    "floors": Table(
        async_take=lambda hass: fr.async_get(hass).floors.data.copy(), show=_show_record
    ),
    "labels": Table(
        async_take=lambda hass: lr.async_get(hass).labels.data.copy(), show=_show_record
    ),
    "issues": Table(async_take=lambda hass: ir.async_get(hass).issues.copy(), show=_show_record),
    "config_entries": Table(
        async_take=lambda hass: {
            entry.entry_id: entry for entry in hass.config_entries.async_entries()
        },
        show=lambda scope, _, entry: _show_fields(scope, entry, _ENTRY_FIELDS),
        stamp=lambda entry: tuple(getattr(entry, name) for name in _ENTRY_FIELDS),
    ),
    "sources": Table(
        async_take=lambda hass: entity_sources(hass).copy(),
        show=lambda scope, key, info: (
            (key, {"domain": info["domain"]}) if scope.sees(key) else None
        ),
    ),
    "custom_templates": Table(
        async_take=lambda hass: dict(macro_sources(hass)),
        show=lambda scope, name, source: (scope.scrub(name), scope.scrub(source)),
    ),
    # These two are the installed integrations' own texts and names, not the owner's data.
    "translations": Table(
        async_take=_async_take_translations, show=lambda _, key, strings: (key[0], strings)
    ),
    "components": Table(
        async_take=lambda hass: dict.fromkeys(hass.config.top_level_components),
        show=lambda _, domain, __: domain,
    ),
}
