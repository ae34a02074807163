"""One hub of the running simulation, and its entities."""

from collections import defaultdict
from collections.abc import Awaitable, Callable
import time
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr, entity_platform, entity_registry as er
from homeassistant.util import slugify

from .const import DOMAIN
from .entity import SimEntity
from .registries import create_device


class Simulation:
    """Builds the entities of the plan, and more on request."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, devices: list[dict[str, Any]]
    ) -> None:
        self._hass = hass
        self._entry = entry
        self._platforms: dict[str, tuple[type[SimEntity], entity_platform.EntityPlatform]] = {}
        self._planned: dict[str, list[tuple[dict[str, Any], str]]] = defaultdict(list)
        for device in devices:
            for spec in device["entities"]:
                self._planned[spec["entity_id"].partition(".")[0]].append((spec, device["name"]))

    async def set_up_platform(self, cls: type[SimEntity]) -> None:
        """Add the planned entities of the platform that is being set up."""
        platform = entity_platform.async_get_current_platform()
        self._platforms[platform.domain] = cls, platform
        planned = self._planned[platform.domain]
        # In batches, since Home Assistant limits the events queued in one dispatch.
        for start in range(0, len(planned), 500):
            await platform.async_add_entities(
                [cls(spec, device) for spec, device in planned[start : start + 500]]
            )

    async def add(
        self, domain: str, name: str, device: str | None, area: str | None, attrs: dict[str, Any]
    ) -> SimEntity:
        """Add an entity. The area goes to its device if that is new, and else to the entity."""
        cls, platform = self._platforms[domain]
        unique_id = f"{device}/{area}/{name}"
        devices = dr.async_entries_for_config_entry(dr.async_get(self._hass), self._entry.entry_id)
        if device and not any((DOMAIN, device) in known.identifiers for known in devices):
            create_device(self._hass, self._entry, {"name": device, "area": area})
            area = None
        spec = {
            "entity_id": f"{domain}.{slugify(name)}",
            "name": name,
            "attrs": {"has_entity_name": False, "unique_id": unique_id, **attrs},
        }
        entity = cls(spec, device)
        await platform.async_add_entities([entity])
        if area:
            er.async_get(self._hass).async_update_entity(entity.entity_id, area_id=area)
        return entity

    def backdate_silent_entities(self) -> None:
        """Date the state of each entity that the plan says stopped reporting days ago."""
        for planned in self._planned.values():
            for spec, _ in planned:
                days = spec.get("silent_days")
                if days and (state := self._hass.states.get(spec["entity_id"])):
                    self._hass.states.async_set(
                        state.entity_id,
                        state.state,
                        state.attributes,
                        force_update=True,
                        timestamp=time.time() - days * 86400,
                    )


def platform_setup(cls: type[SimEntity]) -> Callable[..., Awaitable[None]]:
    """Return the `async_setup_entry` of a platform whose entities are `cls`."""

    async def async_setup_entry(
        _hass: HomeAssistant, entry: ConfigEntry[Simulation], _add_entities: object
    ) -> None:
        await entry.runtime_data.set_up_platform(cls)

    return async_setup_entry
