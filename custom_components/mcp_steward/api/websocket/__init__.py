"""Websocket commands, for administrators only."""

from homeassistant.components import websocket_api
from homeassistant.core import HomeAssistant, callback

from . import changes, clients, consent, live, policy, settings, timeline, tools  # noqa: F401  # Importing declares their commands.
from .base import COMMANDS


@callback
def async_register(hass: HomeAssistant) -> None:
    """Register the commands."""
    for command in COMMANDS:
        websocket_api.async_register_command(hass, command)
