"""An integration with every sort of flow. It connects to nothing."""

from homeassistant.exceptions import ConfigEntryError


async def async_setup_entry(hass, entry):
    if entry.data["host"] == "broken":
        raise ConfigEntryError("The gadget is on fire")
    entry.runtime_data = dict(entry.options)
    return True


async def async_unload_entry(hass, entry):
    return True
