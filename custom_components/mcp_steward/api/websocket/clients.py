"""Commands for clients."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import probatio

from homeassistant.components import webhook

from ...model.caller import Profile
from ...model.errors import Code, StewardError
from ...policy.settings import CLIENT_OPTIONS, Client
from ..oauth.apps import is_safe_redirect
from ..oauth.metadata import MCP_PATH
from ..requests import get_requests
from ..runtime import Runtime
from .base import command

if TYPE_CHECKING:
    from ...server.app import App

_CLIENT_ID = {probatio.Required("client_id"): str}
_NEW_CLIENT = {
    **{probatio.Required(key) if key == "name" else key: it for key, it in CLIENT_OPTIONS.items()},
    "auth": probatio.In(("webhook", "key", "oauth")),
    "redirect_uris": [str],
}


def _address(client: Client, secret: str | None = None) -> dict[str, Any]:
    """Say how to connect. A key or a secret is shown this once, since only its hash is kept."""
    path = webhook.async_generate_path(client.webhook_id) if client.webhook_id else MCP_PATH
    shown = (
        {"key": secret}
        if client.auth == "key"
        else {"oauth_client_id": client.id, "oauth_client_secret": secret}
    )
    return {"client_id": client.id, "path": path} | (shown if secret else {})


@command("clients/create", _NEW_CLIENT)
async def _create_client(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    uris = tuple(fields.pop("redirect_uris", ()))
    if fields.get("auth") == "oauth" and not (uris and all(map(is_safe_redirect, uris))):
        raise StewardError(
            Code.INVALID,
            "An OAuth client needs redirect_uris: HTTPS, loopback or an app's own scheme.",
        )
    client = await runtime.store.async_create_client(**{"profile": Profile.CONTROL} | fields)
    return _address(
        client, None if client.webhook_id else await runtime.store.async_new_secret(client.id, uris)
    )


@command("clients/list", {})
async def _list_clients(runtime: Runtime, _fields: dict[str, Any], _: str) -> Any:
    async def logged(app: App) -> dict[str, float]:
        return app.log.last_calls()

    seen = dict(get_requests(runtime.store.hass).last_seen)
    # The owner must be able to revoke a client while the server is down.
    with suppress(StewardError):
        seen = await runtime.thread.run(logged) | seen
    return [
        it.public() | _address(it) | {"last_seen": seen.get(it.id)}
        for it in runtime.store.clients.values()
    ]


@command("clients/update", {**_CLIENT_ID, **CLIENT_OPTIONS})
async def _update_client(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    return (await runtime.store.async_update_client(**fields)).public()


@command("clients/rotate", _CLIENT_ID)
async def _rotate_client(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    return _address(*await runtime.store.async_rotate(fields["client_id"]))


@command("clients/revoke", _CLIENT_ID)
async def _revoke_client(runtime: Runtime, fields: dict[str, Any], _: str) -> None:
    await runtime.store.async_revoke(fields["client_id"])


@command("requests/list", {})
async def _list_requests(runtime: Runtime, _fields: dict[str, Any], _: str) -> Any:
    return get_requests(runtime.store.hass).recent()
