"""A small OAuth 2.1 server, whose tokens open this MCP server and nothing else."""

from homeassistant.core import HomeAssistant, callback


@callback
def async_register(hass: HomeAssistant) -> None:
    """Register the views."""
