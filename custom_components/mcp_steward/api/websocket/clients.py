"""Commands that manage MCP clients."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import probatio

from homeassistant.components import webhook

from ...model.caller import Profile
from ...model.errors import Code, StewardError
from ...model.text import Text
from ...policy.merging import with_changes
from ...policy.names import rewritten
from ...policy.settings import CLIENT_OPTIONS, Client
from ..editing import async_resolve, check_expiry
from ..oauth.apps import is_safe_redirect
from ..oauth.metadata import MCP_PATH
from ..requests import get_requests
from ..runtime import Runtime
from .base import command
from .repeats import ONCE, answered_once

if TYPE_CHECKING:
    from ...server.app import App

_CLIENT_ID = {probatio.Required("client_id"): str}
_NEW_CLIENT: dict[Any, Any] = {
    **{probatio.Required(key) if key == "name" else key: it for key, it in CLIENT_OPTIONS.items()},
    "auth": probatio.In(("webhook", "key", "oauth")),
    "redirect_uris": probatio.All([str], probatio.Length(max=20)),
    **ONCE,
}
_EDIT = {**_CLIENT_ID, **CLIENT_OPTIONS, "seen": CLIENT_OPTIONS}


def _address(client: Client, secret: str | None = None) -> dict[str, Any]:
    """Say how to connect. A key or a secret is shown this once, since only its hash is kept."""
    path = webhook.async_generate_path(client.webhook_id) if client.webhook_id else MCP_PATH
    shown = (
        {"key": secret}
        if client.auth == "key"
        else {"oauth_client_id": client.id, "oauth_client_secret": secret}
    )
    return {"client_id": client.id, "path": path} | (shown if secret else {})


def _options(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: it for key, it in fields.items() if key in CLIENT_OPTIONS}


@command("clients/create", _NEW_CLIENT)
@answered_once("once")
async def _create_client(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    uris = tuple(fields.get("redirect_uris", ()))
    if fields.get("auth") == "oauth" and not (uris and all(map(is_safe_redirect, uris))):
        raise StewardError(Code.INVALID, Text("error.redirect_uris"), field="redirect_uris")
    check_expiry(fields.get("expires"), "expires")
    options: dict[str, Any] = {"profile": Profile.CONTROL} | _options(fields)
    draft = Client(id="", webhook_id="", user_id="", created=0, **options)
    with_ids = await async_resolve(runtime, None, draft, from_form="once" in fields)
    options["visibility"] = rewritten(draft, with_ids).visibility
    client = await runtime.store.async_create_client(**options, auth=fields.get("auth", "webhook"))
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
    presets = {
        key: {"oauth_client_id": key, "redirect_uris": it.redirect_uris}
        for key, it in runtime.store.credentials.items()
        if it.redirect_uris
    }
    return [
        it.public()
        | _address(it)
        | presets.get(it.id, {})
        | {"last_seen": seen.get(it.id), "expired": it.expired}
        for it in runtime.store.clients.values()
    ]


async def _async_edit(runtime: Runtime, fields: dict[str, Any]) -> Client:
    store, client_id, from_form = runtime.store, fields["client_id"], "seen" in fields

    def edited() -> Client:
        return with_changes(store.client(client_id), _options(fields), fields.get("seen", {}))

    async with runtime.editing:
        old, new = store.client(client_id), edited()
        # A script may end a client at once by giving it a time that has passed.
        if from_form and new.expires != old.expires:
            check_expiry(new.expires, "expires")
        with_ids = await async_resolve(runtime, old, new, from_form=from_form)
        new = rewritten(edited(), with_ids)
        return await store.async_update_client(
            client_id, **{key: getattr(new, key) for key in _options(fields)}
        )


@command("clients/update", _EDIT)
async def _update_client(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    return (await _async_edit(runtime, fields)).public()


@command("clients/rotate", {**_EDIT, **ONCE})
@answered_once("once")
async def _rotate_client(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    if _options(fields):
        await _async_edit(runtime, fields)
    return _address(*await runtime.store.async_rotate(fields["client_id"]))


@command("clients/revoke", {**_CLIENT_ID, **ONCE})
@answered_once("once")
async def _revoke_client(runtime: Runtime, fields: dict[str, Any], _: str) -> None:
    await runtime.store.async_revoke(fields["client_id"])


@command("requests/list", {})
async def _list_requests(runtime: Runtime, _fields: dict[str, Any], _: str) -> Any:
    return get_requests(runtime.store.hass).recent()
