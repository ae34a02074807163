"""Fill the registries as the house's owner would have."""

import asyncio
from itertools import batched
from typing import Any

from homeassistant.components.homeassistant.exposed_entities import async_should_expose
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
    floor_registry as fr,
    label_registry as lr,
)

from .const import DOMAIN

_ENTITIES_PER_DISPATCH = 1000


async def create_places(hass: HomeAssistant, entry: ConfigEntry, plan: dict[str, Any]) -> None:
    """Create floors, labels, areas and devices, bar those that a killed first boot has saved."""
    floors, labels, areas = fr.async_get(hass), lr.async_get(hass), ar.async_get(hass)
    for floor in plan["floors"]:
        if not floors.async_get_floor_by_name(floor["name"]):
            floors.async_create(**{**floor, "aliases": set(floor["aliases"])})
    for label in plan["labels"]:
        if not labels.async_get_label_by_name(label["name"]):
            labels.async_create(**label)
    for area in plan["areas"]:
        if not areas.async_get_area_by_name(area["name"]):
            areas.async_create(**{**area, "aliases": set(area["aliases"])})
    for count, device in enumerate(plan["devices"], 1):
        create_device(hass, entry, device)
        if count % 500 == 0:
            await asyncio.sleep(0)


def create_device(hass: HomeAssistant, entry: ConfigEntry, device: dict[str, Any]) -> None:
    """Register one device of the plan, in its area."""
    devices = dr.async_get(hass)
    created = devices.async_get_or_create(
        config_entry_id=entry.entry_id,
        identifiers={(DOMAIN, device["name"])},
        name=device["name"],
        manufacturer=device.get("manufacturer"),
        model=device.get("model"),
    )
    if device["area"]:
        devices.async_update_device(created.id, area_id=device["area"])


def annotate_entities(hass: HomeAssistant, plan: dict[str, Any]) -> None:
    """Give entities their labels and aliases."""
    entities = er.async_get(hass)
    for device in plan["devices"]:
        for spec in device["entities"]:
            if spec.get("labels") or spec.get("aliases"):
                entities.async_update_entity(
                    spec["entity_id"],
                    labels=set(spec.get("labels", ())),
                    aliases=[er.COMPUTED_NAME, *spec.get("aliases", ())],
                )


async def settle_exposure(hass: HomeAssistant) -> None:
    """Store each entity's default exposure, as a big house has done bit by bit over the years.

    Assist would do it all within the start event, and pass core's limit on queued events.
    """
    entity_ids = list(er.async_get(hass).entities)
    if len(entity_ids) > _ENTITIES_PER_DISPATCH:
        for batch in batched(entity_ids, _ENTITIES_PER_DISPATCH, strict=False):
            for entity_id in batch:
                async_should_expose(hass, "conversation", entity_id)
            await asyncio.sleep(0)


async def save(hass: HomeAssistant) -> None:
    """Write registries and config entries now; Home Assistant may wait three minutes."""
    registries = [module.async_get(hass) for module in (fr, lr, ar, dr, er)]
    for owner in (*registries, hass.config_entries):
        await owner._store._async_handle_write_data()  # noqa: SLF001
