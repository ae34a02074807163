"""Websocket commands, for administrators only."""

from homeassistant.components import websocket_api
from homeassistant.core import HomeAssistant, callback

from . import (
    changes,  # noqa: F401  # Importing declares their commands.
    clients,  # noqa: F401  # Importing declares their commands.
    consent,  # noqa: F401  # Importing declares their commands.
    findings,  # noqa: F401  # Importing declares their commands.
    live,  # noqa: F401  # Importing declares their commands.
    policy,  # noqa: F401  # Importing declares their commands.
    previews,  # noqa: F401  # Importing declares their commands.
    rules,  # noqa: F401  # Importing declares their commands.
    scenarios,  # noqa: F401  # Importing declares their commands.
    settings,  # noqa: F401  # Importing declares their commands.
    timeline,  # noqa: F401  # Importing declares their commands.
    tools,  # noqa: F401  # Importing declares their commands.
)
from .base import COMMANDS


@callback
def async_register(hass: HomeAssistant) -> None:
    """Register the commands."""
    for command in COMMANDS:
        websocket_api.async_register_command(hass, command)
