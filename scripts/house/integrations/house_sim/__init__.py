"""Simulated devices, built from the plan that `scripts.house` leaves in `.storage`."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv, entity_registry as er
from homeassistant.helpers.storage import Store
from homeassistant.helpers.typing import ConfigType

from . import history, probes, registries
from .const import CALLS, DOMAIN, PLATFORMS
from .simulation import Simulation

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)


async def async_setup(hass: HomeAssistant, _config: ConfigType) -> bool:
    """Load the plan that the hubs share."""
    hass.data[DOMAIN] = await Store(hass, 1, DOMAIN).async_load()
    hass.data[CALLS] = []
    probes.register(hass)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: ConfigEntry[Simulation]) -> bool:
    """Set up one hub's devices. Only its first boot furnishes; later ones keep every change."""
    start, stop = entry.data["devices"]
    plan = hass.data[DOMAIN] | {"devices": hass.data[DOMAIN]["devices"][start:stop]}
    first_boot = not er.async_entries_for_config_entry(er.async_get(hass), entry.entry_id)
    if first_boot:
        await registries.create_places(hass, entry, plan)
        if start == 0 and plan["history"]:
            history.record(hass, plan["history"])

    simulation = entry.runtime_data = Simulation(hass, entry, plan["devices"])
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    simulation.backdate_silent_entities()
    if first_boot:
        registries.annotate_entities(hass, plan)
        await registries.settle_exposure(hass)
    return True


async def async_unload_entry(hass: HomeAssistant, entry: ConfigEntry[Simulation]) -> bool:
    """Remove the simulated entities."""
    return await hass.config_entries.async_unload_platforms(entry, PLATFORMS)
