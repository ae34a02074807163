"""Loading a counter from YAML, which has no reload service."""

from typing import Any

from homeassistant.components import counter
from homeassistant.components.counter.entity import Counter
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_component import DATA_INSTANCES

from .collections import stored
from .live import live_entity


async def async_load(hass: HomeAssistant, key: str, config: Any) -> None:
    """Make the running counter match a config, or remove it for None. Runs on HA's loop."""
    domain, registry = counter.DOMAIN, er.async_get(hass)
    written = stored(hass, domain).id_manager.collections[0]
    entity_id = registry.async_get_entity_id(domain, domain, key)
    if config is None:
        written.pop(key, None)
        if entity_id:
            registry.async_remove(entity_id)
        return
    written[key] = {"id": key} | counter.CONFIG_SCHEMA({domain: {key: config}})[domain][key]
    if entity := live_entity(hass, entity_id or ""):
        await entity.async_update_config(written[key])
    else:
        component = hass.data[DATA_INSTANCES][domain]
        await component.async_add_entities([Counter.from_yaml(written[key])])
