"""Which person is behind an event, as far as Home Assistant lets on."""

import re
from typing import Any

from homeassistant.components.http import KEY_HASS_USER
from homeassistant.components.websocket_api.connection import current_connection
from homeassistant.core import Event, callback
from homeassistant.helpers.http import current_request

_EDITOR = re.compile(r"/api/config/(automation|script|scene)/config/")


@callback
def async_user_behind(event: Event[Any]) -> str | None:
    """Return a user's id. Registries fire without one, but inside the user's own request."""
    if connection := current_connection.get():
        return connection.user.id
    if (request := current_request.get()) and (user := request.get(KEY_HASS_USER)):
        return str(user.id)
    return event.context.user_id


@callback
def async_editor_in_use() -> str | None:
    """Return the domain whose editor is saving, if that is what led here."""
    request = current_request.get()
    found = _EDITOR.match(request.path) if request else None
    return found[1] if found else None
