"""The number of changes that wait for a person."""

from typing import override

from homeassistant.components.sensor import SensorEntity
from homeassistant.const import EntityCategory
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .api.runtime import StewardEntry
from .entity import StewardEntity

PARALLEL_UPDATES = 0


async def async_setup_entry(
    _: HomeAssistant, entry: StewardEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Add the sensor."""
    async_add_entities([WaitingApprovals(entry, "waiting_approvals", "changes")])


class WaitingApprovals(StewardEntity, SensorEntity):
    """Counts the changes that wait for approval."""

    _attr_entity_category = EntityCategory.DIAGNOSTIC

    @property
    @override
    def available(self) -> bool:
        """Whether the journal is open. Until then, 0 would be a guess."""
        return self._runtime.announcer.is_following

    @property
    @override
    def native_value(self) -> int:
        """The count."""
        return len(self._runtime.announcer.waiting)
