"""Keeping the journal consistent in Home Assistant's backups."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from homeassistant.core import HomeAssistant

from .ha_version import IS_SUPPORTED

if IS_SUPPORTED:
    from .api.runtime import async_runtime
    from .model.errors import StewardError

if TYPE_CHECKING:
    from .server.app import App


async def _async_hold(hass: HomeAssistant, *, still: bool) -> None:
    async def hold(app: App) -> None:
        app.database.hold(still=still)

    # A server that is not running does not write.
    if not IS_SUPPORTED:
        return
    with suppress(StewardError):
        await async_runtime(hass).thread.run(hold)


async def async_pre_backup(hass: HomeAssistant) -> None:
    """Keep the journal's file unchanged while the backup runs."""
    await _async_hold(hass, still=True)


async def async_post_backup(hass: HomeAssistant) -> None:
    """Let the journal's file change again."""
    await _async_hold(hass, still=False)
