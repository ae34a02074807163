"""What Home Assistant has loaded. Only looks up keys, so it is safe on any thread."""

from homeassistant.core import HomeAssistant

from ..model.errors import Code, StewardError


def require_loaded(hass: HomeAssistant, domain: str) -> None:
    """Raise a one-line error unless an integration is loaded."""
    if domain not in hass.config.components:
        raise StewardError(
            Code.UNAVAILABLE,
            f"The {domain} integration is not loaded.",
            next=f"The owner can add '{domain}:' to configuration.yaml, and restart.",
        )
