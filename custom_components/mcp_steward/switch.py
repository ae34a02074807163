"""The switch that makes the server read-only."""

import logging
from typing import Any, override

from homeassistant.components.automation import entities_in_automation
from homeassistant.components.script import entities_in_script
from homeassistant.components.switch import SwitchEntity
from homeassistant.const import EntityCategory
from homeassistant.core import Context, HomeAssistant
from homeassistant.exceptions import Unauthorized
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .api.runtime import StewardEntry
from .entity import StewardEntity

_LOGGER = logging.getLogger(__name__)

PARALLEL_UPDATES = 0
_NAMED_IN = {"automation": entities_in_automation, "script": entities_in_script}


async def async_setup_entry(
    _: HomeAssistant, entry: StewardEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Add the switch."""
    async_add_entities([ReadOnly(entry, "read_only", "settings")])


class ReadOnly(StewardEntity, SwitchEntity):
    """The read-only switch.

    Anyone may turn it on, but only an administrator, or an automation of theirs, may turn it off.
    """

    _attr_entity_category = EntityCategory.CONFIG

    @property
    @override
    def is_on(self) -> bool:
        """Whether the server is read-only."""
        return self._runtime.store.settings.read_only

    @override
    async def async_turn_on(self, **_: Any) -> None:
        """Refuse every write from now on."""
        if not self._runtime.is_client((self._context and self._context.user_id) or ""):
            await self._runtime.store.async_update_settings(read_only=True)

    @override
    async def async_turn_off(self, **_: Any) -> None:
        """Allow writes again."""
        if self.is_on and self._context and await self._async_may_end(self._context):
            await self._runtime.store.async_update_settings(read_only=False)

    async def _async_may_end(self, context: Context) -> bool:
        if context.user_id and not self._runtime.is_client(context.user_id):
            user = await self.hass.auth.async_get_user(context.user_id)
            if not (user and user.is_admin):
                raise Unauthorized(context=context, entity_id=self.entity_id)
            return True
        # An assistant can write an automation that reaches us by a template, but none that names us.
        if not context.user_id and any(
            state.context.id == context.id and self.entity_id in named(self.hass, state.entity_id)
            for domain, named in _NAMED_IN.items()
            for state in self.hass.states.async_all(domain)
        ):
            return True
        # An error would stop a script that only meant to turn off all switches.
        _LOGGER.warning("Read-only stays on: what turned it off does not name %s", self.entity_id)
        return False
