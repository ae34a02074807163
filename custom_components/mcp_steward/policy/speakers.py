"""The users and devices that can call through a conversation agent."""

from collections.abc import Iterable
from dataclasses import dataclass

from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr

from ..index.registries import device_name
from .settings import Client


@dataclass(frozen=True, slots=True)
class Speaker:
    """A user or a device that can speak to an agent.

    Its id is that of its `Caller`: `user:` or `device:`, and Home Assistant's own id.
    """

    id: str
    name: str


async def async_speakers(hass: HomeAssistant, clients: Iterable[Client]) -> list[Speaker]:
    """List the speakers, without the users that were made for clients."""
    own = {it.user_id for it in clients}
    users = [it for it in await hass.auth.async_get_users() if it.id not in own]
    return [
        *(Speaker(f"user:{it.id}", it.name or "A user") for it in users),
        Speaker("device:unknown", "Assist"),
        *(Speaker(f"device:{it.id}", device_name(it)) for it in dr.async_get(hass).devices),
    ]
