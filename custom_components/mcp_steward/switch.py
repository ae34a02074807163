"""The switch that makes the server read-only."""

from typing import Any, override

from homeassistant.components.switch import SwitchEntity
from homeassistant.const import EntityCategory
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import Unauthorized
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .endpoints.entity import StewardEntity
from .endpoints.runtime import StewardEntry

PARALLEL_UPDATES = 0


async def async_setup_entry(
    _: HomeAssistant, entry: StewardEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Add the switch."""
    async_add_entities([ReadOnly(entry, "read_only", "settings")])


class ReadOnly(StewardEntity, SwitchEntity):
    """Anyone may stop the assistants. Only an administrator or an automation lets them go on."""

    _attr_entity_category = EntityCategory.CONFIG

    @property
    @override
    def is_on(self) -> bool:
        """Whether the server is read-only."""
        return self._runtime.store.settings.read_only

    @override
    async def async_turn_on(self, **_: Any) -> None:
        """Refuse every write from now on."""
        await self._runtime.store.async_update_settings(read_only=True)

    @override
    async def async_turn_off(self, **_: Any) -> None:
        """Take writes again."""
        if self.is_on and (context := self._context) and context.user_id:
            user = await self.hass.auth.async_get_user(context.user_id)
            if not (user and user.is_admin) or self._runtime.is_client(context.user_id):
                raise Unauthorized(context=context, entity_id=self.entity_id)
        await self._runtime.store.async_update_settings(read_only=False)
