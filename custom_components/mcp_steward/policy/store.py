"""Keeping settings and clients. Changed on Home Assistant's loop, read from any thread."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import asdict, replace
import secrets
import time
from typing import Any

from homeassistant.auth.const import GROUP_ID_ADMIN, GROUP_ID_READ_ONLY
from homeassistant.core import HomeAssistant
from homeassistant.helpers.storage import Store

from ..model.caller import Profile
from ..model.const import DOMAIN, NAME
from ..model.errors import Code, StewardError
from .settings import SETTINGS_FIELDS, STORED_CLIENT, Client, Settings

FORMAT_VERSION = 1
_RETIRED_KEPT = 100
# The policy decides what a client may call. Home Assistant would refuse a plain user an approved restart.
_GROUPS = {
    Profile.READ: GROUP_ID_READ_ONLY,
    Profile.CONTROL: GROUP_ID_ADMIN,
    Profile.BUILD: GROUP_ID_ADMIN,
}


class PolicyStore:
    """Each attribute is replaced whole, so a reader on another thread never sees half a change."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._store = Store[dict[str, Any]](
            hass, FORMAT_VERSION, DOMAIN, private=True, atomic_writes=True
        )
        self._saving = asyncio.Lock()
        self.settings = Settings()
        self.clients: Mapping[str, Client] = {}
        self.retired: tuple[str, ...] = ()
        """Webhook ids that were revoked. Core would answer them with an empty 200."""
        self.on_change: list[Callable[[], Awaitable[None]]] = []

    async def async_load(self) -> bool:
        """Read the store. False if there is none."""
        if (data := await self._store.async_load()) is None:
            return False
        self.settings = Settings(**SETTINGS_FIELDS(data["settings"]))
        self.clients = {client.id: client for client in map(STORED_CLIENT, data["clients"])}
        self.retired = tuple(data["retired"])
        return True

    async def _async_save(self) -> None:
        async with self._saving:
            clients = [asdict(client) for client in self.clients.values()]
            await self._store.async_save(
                {"settings": asdict(self.settings), "clients": clients, "retired": self.retired}
            )
        for listener in self.on_change:
            await listener()

    async def async_update_settings(self, **fields: Any) -> None:
        """Change settings. They apply from the next call on."""
        self.settings = replace(self.settings, **fields)
        await self._async_save()

    def client(self, client_id: str) -> Client:
        """Look up a client."""
        if client_id not in self.clients:
            raise StewardError(Code.NOT_FOUND, f"No client '{client_id}'.")
        return self.clients[client_id]

    def by_webhook(self, webhook_id: str) -> Client | None:
        """Find the client that a secret belongs to, in a time that does not give it away."""
        given = webhook_id.encode(errors="replace")
        return next(
            (
                it
                for it in self.clients.values()
                if secrets.compare_digest(it.webhook_id.encode(), given)
            ),
            None,
        )

    async def async_create_client(self, name: str, profile: Profile, **fields: Any) -> Client:
        """Add a client, with a user that has no way to sign in."""
        client = Client(
            id=secrets.token_hex(6),
            name=name,
            profile=profile,
            webhook_id=_new_webhook_id(),
            user_id=await self._async_new_user(name, profile),
            created=time.time(),
            **fields,
        )
        return await self._async_put(client)

    async def async_update_client(self, client_id: str, **fields: Any) -> Client:
        """Change a client, and its user to match."""
        client = await self._async_put(replace(self.client(client_id), **fields))
        if user := await self._hass.auth.async_get_user(client.user_id):
            await self._hass.auth.async_update_user(
                user, name=_user_name(client.name), group_ids=[_GROUPS[client.profile]]
            )
        return client

    async def async_rotate(self, client_id: str) -> Client:
        """Give a client a new URL. The old one stops working at once."""
        client = self.client(client_id)
        self._retire(client)
        return await self._async_put(replace(client, webhook_id=_new_webhook_id()))

    async def async_revoke(self, client_id: str) -> None:
        """Remove a client and its user."""
        client = self.client(client_id)
        self._retire(client)
        self.clients = {key: it for key, it in self.clients.items() if key != client_id}
        await self._async_save()
        if user := await self._hass.auth.async_get_user(client.user_id):
            await self._hass.auth.async_remove_user(user)

    async def async_remove(self) -> None:
        """Remove all clients and the store itself."""
        for client_id in list(self.clients):
            await self.async_revoke(client_id)
        await self._store.async_remove()

    async def async_mend_users(self) -> None:
        """Replace users that are gone, as when a crash beat Home Assistant's delayed save."""
        for client in list(self.clients.values()):
            if await self._hass.auth.async_get_user(client.user_id) is None:
                user_id = await self._async_new_user(client.name, client.profile)
                await self._async_put(replace(client, user_id=user_id))

    async def _async_new_user(self, name: str, profile: Profile) -> str:
        user = await self._hass.auth.async_create_system_user(
            _user_name(name), group_ids=[_GROUPS[profile]]
        )
        return user.id

    async def _async_put(self, client: Client) -> Client:
        self.clients = {**self.clients, client.id: client}
        await self._async_save()
        return client

    def _retire(self, client: Client) -> None:
        self.retired = (*self.retired, client.webhook_id)[-_RETIRED_KEPT:]


def _new_webhook_id() -> str:
    return f"mcp_{secrets.token_hex(24)}"


def _user_name(name: str) -> str:
    return f"{name} ({NAME})"
