"""Declaring a websocket command for administrators."""

from collections.abc import Awaitable, Callable
from typing import Any

import probatio

from homeassistant.components.websocket_api import (
    ActiveConnection,
    async_response,
    require_admin,
    websocket_command,
)
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import Unauthorized

from ...model.const import DOMAIN
from ...model.errors import StewardError
from ..runtime import Runtime, async_runtime

type Handler = Callable[[Runtime, dict[str, Any], str], Awaitable[Any]]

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
                if any(it.user_id == connection.user.id for it in runtime.store.clients.values()):
                    raise Unauthorized
                connection.send_result(
                    msg["id"], await handler(runtime, fields, connection.user.id)
                )
            except StewardError as err:
                connection.send_error(msg["id"], err.code, str(err))

        COMMANDS.append(run)
        return handler

    return declare
