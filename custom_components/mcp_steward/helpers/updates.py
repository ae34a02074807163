"""What update entities say. Only looks up keys, so it is safe on any thread."""

from typing import Any

from homeassistant.core import HomeAssistant


def installed_version(hass: HomeAssistant, entity_id: str) -> Any:
    """Return the version that is installed, or None while that is not known."""
    state = hass.states.get(entity_id)
    return state.attributes.get("installed_version") if state else None


def install_progress(hass: HomeAssistant, entity_id: str) -> str:
    """Say how far an installation is."""
    state = hass.states.get(entity_id)
    percent = state.attributes.get("update_percentage") if state else None
    return "installing" if percent is None else f"{percent:.0f}%"
