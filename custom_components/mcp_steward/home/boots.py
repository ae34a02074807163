"""Telling one run of Home Assistant from the next."""

import asyncio
import secrets

from homeassistant.core import CoreState, HomeAssistant

from ..model.const import DOMAIN


def boot_id(hass: HomeAssistant) -> str:
    """Return a mark that outlasts our own reloads, but not a restart."""
    mark: str = hass.data.setdefault(f"{DOMAIN}.boot", secrets.token_hex(8))
    return mark


async def until_started(hass: HomeAssistant) -> None:
    """Wait on our loop until Home Assistant has set up its integrations."""
    while hass.state is not CoreState.running:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
