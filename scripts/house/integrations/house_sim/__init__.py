"""Simulated devices, built from the plan that `scripts.house` leaves in `.storage`."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.storage import Store

from . import history, probes, registries
from .const import DOMAIN, PLATFORMS
from .simulation import Simulation


async def async_setup_entry(hass: HomeAssistant, entry: ConfigEntry[Simulation]) -> bool:
    """Furnish the house on its first boot; later boots keep whatever was changed since."""
    plan = await Store(hass, 1, DOMAIN).async_load()
    first_boot = not er.async_entries_for_config_entry(er.async_get(hass), entry.entry_id)
    if first_boot:
        await registries.create_places(hass, entry, plan)
        if plan["history"]:
            history.record(hass, plan["history"])

    simulation = entry.runtime_data = Simulation(hass, entry, plan["devices"])
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    simulation.backdate_silent_entities()
    if first_boot:
        registries.annotate_entities(hass, plan)
        await registries.settle_exposure(hass)
    probes.register(hass)
    return True


async def async_unload_entry(hass: HomeAssistant, entry: ConfigEntry[Simulation]) -> bool:
    """Remove the simulated entities."""
    return await hass.config_entries.async_unload_platforms(entry, PLATFORMS)
