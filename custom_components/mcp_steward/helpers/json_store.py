"""What assistants and the owner keep for later, in private stores of our own."""

from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers.storage import Store

from ..const import DOMAIN
from .thread_bridge import run_on

_VERSION = 1


class JsonStore:
    """A private `Store` of configs by their id, which is saved at once."""

    def __init__(self, name: str) -> None:
        self._key = f"{DOMAIN}.{name}"

    def _store(self, hass: HomeAssistant) -> Store[dict[str, Any]]:
        return Store(hass, _VERSION, self._key, private=True, atomic_writes=True)

    async def read(self, hass: HomeAssistant) -> dict[str, Any]:
        """Return all the configs, which nobody may change in place. Call it from our loop."""
        if self._key not in hass.data:
            await run_on(hass.loop, self._async_load(hass))
        found: dict[str, Any] = hass.data[self._key]
        return found

    async def _async_load(self, hass: HomeAssistant) -> None:
        hass.data.setdefault(self._key, await self._store(hass).async_load() or {})

    async def put(self, hass: HomeAssistant, key: str, config: Any) -> None:
        """Save one config at once, or remove it for None.

        Call it from our loop, one call at a time.
        """
        configs = await self.read(hass) | {key: config}
        await run_on(hass.loop, self._async_save(hass, {k: it for k, it in configs.items() if it}))

    async def _async_save(self, hass: HomeAssistant, configs: dict[str, Any]) -> None:
        await self._store(hass).async_save(configs)
        # A store only logs that it could not write, so what counts is what the disk gives back.
        hass.data[self._key] = await self._store(hass).async_load() or {}

    async def async_remove(self, hass: HomeAssistant) -> None:
        """Remove the store, on Home Assistant's loop."""
        hass.data.pop(self._key, None)
        await self._store(hass).async_remove()


NOTES = JsonStore("notes")
SNAPSHOTS = JsonStore("snapshots")
SNIPPETS = JsonStore("snippets")
SCENARIOS = JsonStore("scenarios")
SCENARIO_PINS = JsonStore("scenario_pins")
SCENARIO_LOCKS = JsonStore("scenario_locks")
PUT_ASIDE = JsonStore("findings")


async def async_remove_stores(hass: HomeAssistant) -> None:
    """Remove every store, for when the integration is removed."""
    for store in (NOTES, SNAPSHOTS, SNIPPETS, SCENARIOS, SCENARIO_PINS, SCENARIO_LOCKS, PUT_ASIDE):
        await store.async_remove(hass)
