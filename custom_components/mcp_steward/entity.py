"""What our entities share."""

from typing import override

from homeassistant.core import callback
from homeassistant.helpers.device_registry import DeviceEntryType, DeviceInfo
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.entity import Entity

from .api.announcer import SIGNAL_UPDATE
from .api.runtime import StewardEntry
from .const import DOMAIN, NAME


class StewardEntity(Entity):
    """Base class of our entities. Each belongs to the one service device, and updates on one topic."""

    _attr_has_entity_name = True
    _attr_should_poll = False

    def __init__(self, entry: StewardEntry, key: str, topic: str) -> None:
        self._runtime = entry.runtime_data
        self._topic = topic
        self._attr_translation_key = key
        self._attr_unique_id = f"{entry.entry_id}_{key}"
        self._attr_device_info = DeviceInfo(
            identifiers={(DOMAIN, entry.entry_id)}, name=NAME, entry_type=DeviceEntryType.SERVICE
        )

    @override
    async def async_added_to_hass(self) -> None:
        """Subscribe to updates."""
        self.async_on_remove(async_dispatcher_connect(self.hass, SIGNAL_UPDATE, self._async_hear))

    @callback
    def _async_hear(self, topic: str) -> None:
        if topic == self._topic:
            self.async_write_ha_state()
