"""Calling Home Assistant's websocket commands in-process, and telling who sent one."""

import asyncio
from collections.abc import Callable, Mapping
from contextvars import copy_context
import logging
import re
from typing import Any, ClassVar

import orjson

from homeassistant.auth.models import User
from homeassistant.components.http import KEY_HASS_USER
from homeassistant.core import Context, Event, HomeAssistant, callback
from homeassistant.helpers.http import current_request
from homeassistant.helpers.json import json_bytes

from ..helpers.thread_bridge import run_on
from ..model.errors import Code, StewardError
from .probes import Feature, Private, PrivateBehavior
from .services import error_text

_CONNECTION = Private(
    Feature.COMMANDS,
    "components.websocket_api.connection",
    *("ActiveConnection.async_handle", "ActiveConnection.async_handle_close"),
)
_CURRENT = Private(Feature.AUTHORS, "components.websocket_api.connection", "current_connection")

# A command logs its own failures, as it would for the frontend.
_LOGGER = logging.getLogger("homeassistant.components.websocket_api.http.connection")
_CODES = {
    "not_found": Code.NOT_FOUND,
    "invalid_format": Code.INVALID,
    "invalid_info": Code.INVALID,
}


class Command:
    """One websocket command that we may call.

    Commands are declared as constants, never from a caller's text.
    """

    declared: ClassVar[set[str]] = set()

    def __init__(self, name: str) -> None:
        self.name = name
        self.declared.add(name)

    async def __call__(
        self,
        hass: HomeAssistant,
        fields: Mapping[str, Any] | None = None,
        context: Context | None = None,
    ) -> Any:
        """Return the command's result as plain JSON data. Call it from our loop."""
        message = {**(fields or {}), "id": 1, "type": self.name}
        reply = await run_on(
            hass.loop, _async_send(hass, message, context.user_id if context else None)
        )
        reply = orjson.loads(reply if isinstance(reply, (bytes, str)) else json_bytes(reply))
        if reply["success"]:
            return reply["result"]
        error = reply["error"]
        if error["code"] == "unknown_command":
            raise StewardError(
                Code.UNAVAILABLE,
                f"Home Assistant does not offer {self.name}; its integration is not loaded.",
            )
        raise StewardError(_CODES.get(error["code"], Code.FAILED), error_text(error["message"]))


def _connect(hass: HomeAssistant, send: Callable[[Any], None], user_id: str | None) -> Any:
    # The policy has decided by now. This user is never stored; its id only names the caller.
    user = User(name=None, perm_lookup=None, id=user_id, is_owner=True, is_active=True)  # type: ignore[arg-type]
    return _CONNECTION.ActiveConnection(_LOGGER, hass, send, user, None, None)


def _can_connect(hass: HomeAssistant) -> bool:
    # A connection makes itself the current one, which must not outlast the trial.
    return bool(copy_context().run(_connect, hass, lambda _: None, None).user.is_admin)


_CONNECTING = PrivateBehavior(
    Feature.COMMANDS, "a connection without a socket", _can_connect, loaded="websocket_api"
)


async def _async_send(hass: HomeAssistant, message: dict[str, Any], user_id: str | None) -> Any:
    answer: asyncio.Future[Any] = hass.loop.create_future()

    def send(reply: Any) -> None:
        # A subscription may send its first event before its result.
        if not answer.done() and (
            reply["type"] == "result" if isinstance(reply, dict) else _is_result(reply)
        ):
            answer.set_result(reply)

    _CONNECTING.require()
    connection = _connect(hass, send, user_id)
    try:
        connection.async_handle(message)
        return await answer
    finally:
        connection.async_handle_close()


def _is_result(reply: bytes | str) -> bool:
    start = reply[:48]
    return '"type":"result"' in (
        start.decode(errors="ignore") if isinstance(start, bytes) else start
    )


_EDITOR = re.compile(r"/api/config/(automation|script|scene)/config/")


@callback
def async_user_behind(event: Event[Any]) -> str | None:
    """Return a user's id. Registries fire without one, but inside the user's own request."""
    if _CURRENT.works and (connection := _CURRENT.current_connection.get()):
        return str(connection.user.id)
    if (request := current_request.get()) and (user := request.get(KEY_HASS_USER)):
        return str(user.id)
    return event.context.user_id


@callback
def async_editor_in_use() -> str | None:
    """Return the domain whose editor is saving, if that is what led here."""
    request = current_request.get()
    found = _EDITOR.match(request.path) if request else None
    return found[1] if found else None
