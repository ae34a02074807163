"""Telling an open panel that there is something new."""

from typing import Any

import probatio

from homeassistant.components.websocket_api import (
    ActiveConnection,
    require_admin,
    websocket_command,
)
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect

from ...const import DOMAIN
from ..announcer import SIGNAL_UPDATE
from .base import COMMANDS


@require_admin
@websocket_command({probatio.Required("type"): f"{DOMAIN}/subscribe"})
@callback
def _subscribe(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    """Sends topics only, and needs no runtime, so that it lasts through a reload."""

    @callback
    def send(topic: str) -> None:
        connection.send_event(msg["id"], {"topic": topic})

    connection.subscriptions[msg["id"]] = async_dispatcher_connect(hass, SIGNAL_UPDATE, send)
    connection.send_result(msg["id"])


COMMANDS.append(_subscribe)
