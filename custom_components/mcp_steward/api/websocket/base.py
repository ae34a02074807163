"""Declaring a websocket command for administrators."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

import probatio

from homeassistant.components.websocket_api import (
    ActiveConnection,
    async_response,
    require_admin,
    websocket_command,
)
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import Unauthorized

from ...const import DOMAIN
from ...model.errors import StewardError
from ..runtime import Runtime, async_runtime

if TYPE_CHECKING:
    from ...server.app import App

type Handler = Callable[[Runtime, dict[str, Any], str], Awaitable[Any]]
type Work = Callable[[App, dict[str, Any]], Awaitable[Any]]

COMMANDS: list[Any] = []


def command(name: str, schema: dict[Any, Any]) -> Callable[[Handler], Handler]:
    """Declare a command. Its handler gets the runtime, the fields and the admin's user id."""

    def declare(handler: Handler) -> Handler:
        @require_admin
        @websocket_command({probatio.Required("type"): f"{DOMAIN}/{name}", **schema})
        @async_response
        async def run(
            hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]
        ) -> None:
            fields = {key: value for key, value in msg.items() if key not in ("id", "type")}
            try:
                runtime = async_runtime(hass)
                # A client's own user must never decide, whatever runs a command in its name.
                if runtime.is_client(connection.user.id):
                    raise Unauthorized
                connection.send_result(
                    msg["id"], await handler(runtime, fields, connection.user.id)
                )
            except StewardError as err:
                connection.send_error(msg["id"], err.code, str(err))

        COMMANDS.append(run)
        return handler

    return declare


def server_command(name: str, schema: dict[Any, Any]) -> Callable[[Work], Work]:
    """Declare a command that runs wholly on the server's loop."""

    def declare(work: Work) -> Work:
        command(name, schema)(
            lambda runtime, fields, _: runtime.thread.run(lambda app: work(app, fields))
        )
        return work

    return declare
