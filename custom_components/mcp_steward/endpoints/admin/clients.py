"""Commands for clients."""

from typing import Any

import probatio

from homeassistant.components import webhook

from ...model.caller import Profile
from ...policy.settings import CLIENT_OPTIONS, Client
from ..runtime import Runtime
from .base import command

_CLIENT_ID = {probatio.Required("client_id"): str}


def _address(client: Client) -> dict[str, Any]:
    return {"client_id": client.id, "path": webhook.async_generate_path(client.webhook_id)}


@command(
    "clients/create",
    {probatio.Required(key) if key == "name" else key: it for key, it in CLIENT_OPTIONS.items()},
)
async def _create_client(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    return _address(
        await runtime.store.async_create_client(**{"profile": Profile.CONTROL} | fields)
    )


@command("clients/list", {})
async def _list_clients(runtime: Runtime, _fields: dict[str, Any], _: str) -> Any:
    return [client.public() | _address(client) for client in runtime.store.clients.values()]


@command("clients/update", {**_CLIENT_ID, **CLIENT_OPTIONS})
async def _update_client(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    return (await runtime.store.async_update_client(**fields)).public()


@command("clients/rotate", _CLIENT_ID)
async def _rotate_client(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    return _address(await runtime.store.async_rotate(fields["client_id"]))


@command("clients/revoke", _CLIENT_ID)
async def _revoke_client(runtime: Runtime, fields: dict[str, Any], _: str) -> None:
    await runtime.store.async_revoke(fields["client_id"])
