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
from homeassistant.helpers.issue_registry import EVENT_REPAIRS_ISSUE_REGISTRY_UPDATED

from ...const import DOMAIN
from ...features.audit.repairs import async_is_about_a_finding
from ..announcer import SIGNAL_UPDATE
from .base import COMMANDS


@require_admin
@websocket_command({probatio.Required("type"): f"{DOMAIN}/subscribe"})
@callback
def _subscribe(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    """Subscribe a panel to the topics that have news.

    It needs no runtime, so it lasts through a reload.
    """

    @callback
    def send(topic: str) -> None:
        connection.send_event(msg["id"], {"topic": topic})

    stops = (
        async_dispatcher_connect(hass, SIGNAL_UPDATE, send),
        hass.bus.async_listen(
            EVENT_REPAIRS_ISSUE_REGISTRY_UPDATED,
            callback(lambda _: send("findings")),
            async_is_about_a_finding,
        ),
    )
    connection.subscriptions[msg["id"]] = lambda: [stop() for stop in stops]
    connection.send_result(msg["id"])


COMMANDS.append(_subscribe)
