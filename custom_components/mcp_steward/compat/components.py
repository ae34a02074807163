"""What Home Assistant has loaded. Only looks up keys, so it is safe on any thread."""

from homeassistant.core import HomeAssistant

from ..model.errors import Code, StewardError


def require_loaded(hass: HomeAssistant, domain: str) -> None:
    """Say in one line that an integration is absent."""
    if domain not in hass.config.components:
        raise StewardError(Code.UNAVAILABLE, f"The {domain} integration is not loaded.")


def serves_www(hass: HomeAssistant) -> bool:
    """Tell whether the www folder is served, which it is only if it was there at the start."""
    return any(it.canonical == "/local" for it in hass.http.app.router.resources())
