"""Expanding Home Assistant's target object on the mirror, away from its loop."""

from collections.abc import Iterable, Mapping
from typing import Any

from homeassistant.helpers import device_registry as dr, entity_registry as er

from ..model.values import as_list
from .mirror import Mirror

TARGET_KEYS = ("entity_id", "device_id", "area_id", "floor_id", "label_id")
ALL = "all"


def entity_ids(mirror: Mirror, value: Any) -> list[str]:
    """Read entity ids as Home Assistant does: comma-separated, in any case, or registry ids."""
    registry = er.async_get(mirror.hass)
    parts = (part.strip().lower() for item in as_list(value) for part in str(item).split(","))
    return [
        er.async_resolve_entity_id(registry, part) or part
        for part in parts
        if part not in ("", "none")
    ]


def indirect(mirror: Mirror, target: Mapping[str, Any], *, everything: bool = False) -> set[str]:
    """Return the entities of the target's devices, areas, floors and labels.

    As in Home Assistant, settings, diagnostics and hidden entities are left out, unless
    `everything` is set, as it is for exclusions.
    """
    devices, areas, floors, labels = (
        {str(item) for item in as_list(target.get(key))} for key in TARGET_KEYS[1:]
    )
    if not (devices or areas or floors or labels):
        return set()
    if floors or labels:
        areas.update(
            it.id for it in mirror.areas.values() if it.floor_id in floors or it.labels & labels
        )
    devices = set(_split(mirror, devices)) | mirror.labelled_devices.union(labels)
    devices |= mirror.child_devices.union(devices)
    placed = mirror.by_area.union(areas) | mirror.by_device.union(devices)
    labelled = mirror.by_label.union(labels)
    if everything:
        return placed | labelled
    return {
        entity_id
        for entity_id in placed | labelled
        if not ((card := mirror.cards[entity_id]).tucked_away or card.disabled)
        and (not card.secondary or entity_id in labelled)
    }


def _split(mirror: Mirror, device_ids: Iterable[str]) -> Iterable[str]:
    """Follow the id of a device that was since split into one for each integration."""
    registry = dr.async_get(mirror.hass)
    for device_id in device_ids:
        yield device_id
        if device_id not in mirror.devices:
            yield from (
                it.id for it in registry.async_get_devices_for_composite_device_id(device_id)
            )
