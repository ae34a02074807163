"""Expanding Home Assistant's target object on our index, away from its loop."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..compat import lookups
from ..model.values import as_list
from .registries import RegistryIndex

TARGET_KEYS = ("entity_id", "device_id", "area_id", "floor_id", "label_id")
ALL = "all"


def entity_ids(registries: RegistryIndex, value: Any) -> list[str]:
    """Read entity ids as Home Assistant does: comma-separated, in any case, or registry ids."""
    parts = (part.strip().lower() for item in as_list(value) for part in str(item).split(","))
    return [
        lookups.resolve_entity_id(registries.hass, part) or part
        for part in parts
        if part not in ("", "none")
    ]


def indirect(
    registries: RegistryIndex, target: Mapping[str, Any], *, everything: bool = False
) -> set[str]:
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
            it.id for it in registries.areas.values() if it.floor_id in floors or it.labels & labels
        )
    devices = set(_split(registries, devices)) | registries.labelled_devices.union(labels)
    devices |= registries.child_devices.union(devices)
    placed = registries.by_area.union(areas) | registries.by_device.union(devices)
    labelled = registries.by_label.union(labels)
    if everything:
        return placed | labelled
    return {
        entity_id
        for entity_id in placed | labelled
        if not ((info := registries.entities[entity_id]).hidden or info.disabled)
        and (not info.entity_category or entity_id in labelled)
    }


def _split(registries: RegistryIndex, device_ids: Iterable[str]) -> Iterable[str]:
    """Follow the id of a device that was since split into one for each integration."""
    for device_id in device_ids:
        yield device_id
        if device_id not in registries.devices:
            yield from lookups.split_device_ids(registries.hass, device_id)
