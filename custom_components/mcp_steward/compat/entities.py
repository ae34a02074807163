"""The objects behind entities. Getting one only looks up keys, so it is safe on any thread."""

from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import DATA_DOMAIN_ENTITIES


def live_entity(hass: HomeAssistant, entity_id: str) -> Any:
    """Return the entity object, or None if it is not loaded."""
    return (
        hass.data.get(DATA_DOMAIN_ENTITIES, {}).get(entity_id.partition(".")[0], {}).get(entity_id)
    )


def live_platform(hass: HomeAssistant, entity_id: str) -> str | None:
    """Return the integration behind an entity, which need not be in the registry."""
    entity = live_entity(hass, entity_id)
    return entity.platform.platform_name if entity and entity.platform else None
