"""The schemas and stores behind the general settings, the energy dashboard and voice pipelines."""

from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.util.unit_system import METRIC_SYSTEM

from .probes import Feature, Private, PrivateData
from .storage import flush_store

_CORE = Private(Feature.SETTINGS, "components.config.core", "UPDATE_CONFIG_SCHEMA")
ENERGY = Private(
    Feature.SETTINGS,
    "components.energy.data",
    *("DEVICE_CONSUMPTION_SCHEMA", "ENERGY_SOURCE_SCHEMA", "async_get_manager"),
    *("EnergyManager.data", "EnergyManager.async_update", "EnergyManager._store"),
)
_PIPELINES = PrivateData(
    Feature.SETTINGS, "assist_pipeline", "assist_pipeline", "pipeline_store.store"
)


def core_validators() -> dict[str, Any]:
    """Return the validator of each general setting, or none if they cannot be found."""
    schema = _CORE.UPDATE_CONFIG_SCHEMA if _CORE.works else {}
    return {str(key): it for key, it in schema.items() if key != "update_units"}


def unit_system_name(hass: HomeAssistant) -> str:
    """Return the name that the settings have for the home's units."""
    return "metric" if hass.config.units is METRIC_SYSTEM else "us_customary"


async def save_pipelines(hass: HomeAssistant) -> None:
    """Write the voice pipelines now."""
    await flush_store(hass, _PIPELINES(hass).pipeline_store.store)
