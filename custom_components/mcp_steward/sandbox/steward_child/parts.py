"""Builds Home Assistant's own registries, and stand-ins for the rest, from the parent's rows."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import attr

from homeassistant.core import Context, HomeAssistant, State, StateMachine
from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
    floor_registry as fr,
    issue_registry as ir,
    label_registry as lr,
)
from homeassistant.helpers.normalized_name_base_registry import NormalizedNameBaseRegistryItems

from .masked import watched

# ruff: noqa: SLF001

type Rows = list[Any]

_BLANK_ENTITY = {
    field.name: None for field in attr.fields(er.RegistryEntry) if field.default is attr.NOTHING
}


def state(row: Any) -> State:
    """Build a state."""
    entity_id, value, attributes, (changed, reported, updated), context = row
    return watched(State(
        entity_id, value, attributes, changed, reported, updated, Context(*context),
        validate_entity_id=False,
    ))  # fmt: skip


RECORDS: dict[str, Callable[[Any], Any]] = {
    "states": state,
    "entities": lambda row: er.RegistryEntry(**_BLANK_ENTITY | row | {"unique_id": row["id"]}),
    "devices": lambda row: (dr.ChildDeviceEntry if "parent_device_id" in row else _device)(**row),
    "areas": lambda row: ar.AreaEntry(**row),
    "floors": lambda row: fr.FloorEntry(**row),
    "labels": lambda row: lr.LabelEntry(**row),
    "issues": lambda row: ir.IssueEntry(**row),
    "config_entries": lambda row: SimpleNamespace(**row),
}
"""For each table that needs it, what turns a row into the object that Home Assistant holds."""


def _device(**row: Any) -> dr.DeviceEntry:
    # A masked MAC address would not pass the check on connections.
    with attr.validators.disabled():
        return dr.DeviceEntry(**row)


def _fill(items: Any, key: str, records: Rows) -> Any:
    items.update((getattr(record, key), record) for record in records)
    return items


def _registry(kind: type, hass: HomeAssistant, **contents: Any) -> Any:
    # The constructor would add a store and listeners, which a read-only copy has no use for.
    registry: Any = object.__new__(kind)
    vars(registry).update(contents, hass=hass)
    return registry


def _states(hass: HomeAssistant, states: Rows) -> Any:
    machine = StateMachine(hass.bus, hass.loop)
    _fill(machine._states, "entity_id", states)
    return machine


def _entities(hass: HomeAssistant, entries: Rows) -> Any:
    items = _fill(er.EntityRegistryItems(hass), "entity_id", entries)
    return _registry(er.EntityRegistry, hass, entities=items, _entities_data=items.data)


def _devices(hass: HomeAssistant, devices: Rows, order: Rows) -> Any:
    mains, children = dr.ActiveDeviceRegistryItems(), dr.ChildDeviceRegistryItems()
    for device in devices:
        (mains if isinstance(device, dr.DeviceEntry) else children)[device.id] = device
    registry = _registry(
        dr.DeviceRegistry, hass,
        _devices=mains, devices=mains.values(), _device_data=mains.data,
        _child_devices=children, child_devices=children.values(), _child_device_data=children.data,
    )  # fmt: skip
    # An index lists devices in order of last update, which `area_devices` and others show.
    for items, index, key, device_ids in order:
        members = getattr(getattr(registry, items), index).get(key, {})
        for device_id in device_ids:
            if device_id in members:
                members[device_id] = members.pop(device_id)
    return registry


def _areas(hass: HomeAssistant, areas: Rows) -> Any:
    items = _fill(ar.AreaRegistryItems(), "id", areas)
    return _registry(ar.AreaRegistry, hass, areas=items, _area_data=items.data)


def _floors(hass: HomeAssistant, floors: Rows) -> Any:
    items = _fill(fr.FloorRegistryItems(), "floor_id", floors)
    return _registry(fr.FloorRegistry, hass, floors=items, _floor_data=items.data)


def _labels(hass: HomeAssistant, labels: Rows) -> Any:
    items = _fill(NormalizedNameBaseRegistryItems(), "label_id", labels)
    return _registry(lr.LabelRegistry, hass, labels=items, _label_data=items.data)


def _issues(hass: HomeAssistant, issues: Rows) -> Any:
    items = {(issue.domain, issue.issue_id): issue for issue in issues}
    return _registry(ir.IssueRegistry, hass, issues=items)


def _config_entries(_hass: HomeAssistant, entries: Rows) -> Any:
    by_id = _fill({}, "entry_id", entries)
    return SimpleNamespace(async_entries=entries.copy, async_get_entry=by_id.get)


def _translations(_hass: HomeAssistant, rows: Rows) -> Any:
    merged: dict[str, dict[str, str]] = {}
    for category, strings in rows:
        merged.setdefault(category, {}).update(strings)
    return SimpleNamespace(get_cached=lambda _language, category, _: merged.get(category, {}))


PARTS: dict[str, tuple[Callable[..., Any], *tuple[str, ...]]] = {
    "states": (_states, "states"),
    "entities": (_entities, "entities"),
    "devices": (_devices, "devices", "device_order"),
    "areas": (_areas, "areas"),
    "floors": (_floors, "floors"),
    "labels": (_labels, "labels"),
    "issues": (_issues, "issues"),
    "config_entries": (_config_entries, "config_entries"),
    "translations": (_translations, "translations"),
    "sources": (lambda _, rows: dict(rows), "sources"),
    "custom_templates": (lambda _, rows: dict(rows), "custom_templates"),
    "components": (lambda _, rows: set(rows), "components"),
}
"""For each part of the home, its builder and the tables that the builder takes."""
