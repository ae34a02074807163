"""Websocket commands, for administrators only."""

from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import orjson
import probatio

from homeassistant.components import webhook, websocket_api
from homeassistant.components.websocket_api import (
    ActiveConnection,
    async_response,
    require_admin,
    websocket_command,
)
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import Unauthorized

from ..changes.timeline import in_full
from ..model.caller import Profile
from ..model.const import DOMAIN
from ..model.errors import StewardError
from ..model.plan import Status
from ..model.values import encode
from ..policy.settings import CLIENT_OPTIONS, SETTINGS_FIELDS, Client, Rule
from .runtime import Runtime, async_runtime

if TYPE_CHECKING:
    from ..changes.journal import Change
    from ..server.app import App

type Handler = Callable[[Runtime, dict[str, Any], str], Awaitable[Any]]

_COMMANDS: list[Any] = []
_CLIENT_ID = {probatio.Required("client_id"): str}


def _command(name: str, schema: dict[Any, Any]) -> Callable[[Handler], Handler]:
    """Declare a command. Its handler gets the runtime, the fields and the admin's user id."""

    def declare(handler: Handler) -> Handler:
        @require_admin
        @websocket_command({probatio.Required("type"): f"{DOMAIN}/{name}", **schema})
        @async_response
        async def command(
            hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]
        ) -> None:
            fields = {key: value for key, value in msg.items() if key not in ("id", "type")}
            try:
                runtime = async_runtime(hass)
                # A client's own user must never decide, whatever runs a command in its name.
                if any(it.user_id == connection.user.id for it in runtime.store.clients.values()):
                    raise Unauthorized
                connection.send_result(
                    msg["id"], await handler(runtime, fields, connection.user.id)
                )
            except StewardError as err:
                connection.send_error(msg["id"], err.code, str(err))

        _COMMANDS.append(command)
        return handler

    return declare


@callback
def async_register(hass: HomeAssistant) -> None:
    """Register the commands."""
    for command in _COMMANDS:
        websocket_api.async_register_command(hass, command)


def _address(client: Client) -> dict[str, Any]:
    return {"client_id": client.id, "path": webhook.async_generate_path(client.webhook_id)}


@_command(
    "clients/create",
    {probatio.Required(key) if key == "name" else key: it for key, it in CLIENT_OPTIONS.items()},
)
async def _create_client(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    return _address(
        await runtime.store.async_create_client(**{"profile": Profile.CONTROL} | fields)
    )


@_command("clients/list", {})
async def _list_clients(runtime: Runtime, _fields: dict[str, Any], _: str) -> Any:
    return [client.public() | _address(client) for client in runtime.store.clients.values()]


@_command("clients/update", {**_CLIENT_ID, **CLIENT_OPTIONS})
async def _update_client(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    return (await runtime.store.async_update_client(**fields)).public()


@_command("clients/rotate", _CLIENT_ID)
async def _rotate_client(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    return _address(await runtime.store.async_rotate(fields["client_id"]))


@_command("clients/revoke", _CLIENT_ID)
async def _revoke_client(runtime: Runtime, fields: dict[str, Any], _: str) -> None:
    await runtime.store.async_revoke(fields["client_id"])


@_command("settings/get", {})
async def _get_settings(runtime: Runtime, _fields: dict[str, Any], _: str) -> Any:
    return asdict(runtime.store.settings)


@_command("settings/update", {probatio.Required("settings"): SETTINGS_FIELDS})
async def _update_settings(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    await runtime.store.async_update_settings(**fields["settings"])
    return asdict(runtime.store.settings)


def _shown(app: App, change: Change) -> Any:
    view = app.policy.owner_view
    return orjson.loads(encode(view.scrub(in_full(change, None, view) | {"asks": change.asks})))


@_command("changes/waiting", {})
async def _waiting(runtime: Runtime, _fields: dict[str, Any], _: str) -> Any:
    async def work(app: App) -> Any:
        return [_shown(app, change) for change in app.engine.approvals.waiting()]

    return await runtime.thread.run(work)


@_command(
    "changes/decide",
    {probatio.Required("change_id"): str, probatio.Required("approve"): bool, "always": bool},
)
async def _decide(runtime: Runtime, fields: dict[str, Any], user_id: str) -> Any:
    async def work(app: App) -> tuple[Change, Any]:
        change = await app.engine.decide(
            fields["change_id"], user_id, app.pipeline.prepare_again, approve=fields["approve"]
        )
        return change, _shown(app, change)

    change, shown = await runtime.thread.run(work)
    if fields.get("always") and change.status not in (Status.DENIED, Status.VOID):
        rule = Rule(
            decision="allow",
            name=change.summary,
            clients=(change.caller.id,),
            fingerprint=change.fingerprint,
        )
        rules = runtime.store.settings.rules
        await runtime.store.async_update_settings(rules=(*rules, rule))
    return shown


@_command(
    "calls/list",
    {probatio.Optional("limit", default=100): probatio.All(int, probatio.Range(1, 1000))},
)
async def _list_calls(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    async def work(app: App) -> Any:
        return app.log.recent(fields["limit"])

    return await runtime.thread.run(work)
