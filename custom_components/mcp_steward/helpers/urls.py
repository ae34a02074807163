"""The addresses at which Home Assistant can be reached."""

from contextlib import suppress

from homeassistant.core import HomeAssistant
from homeassistant.helpers.network import NoURLAvailableError, get_url

from ..const import PANEL_PATH


def base_urls(hass: HomeAssistant) -> dict[str, str]:
    """Return the base URLs that are set up, of `cloud`, `external` and `local`."""
    options: dict[str, dict[str, bool]] = {
        "cloud": {"require_cloud": True, "allow_internal": False},
        "external": {"allow_cloud": False, "allow_internal": False},
        "local": {"allow_external": False},
    }
    found = {}
    for name, wanted in options.items():
        with suppress(NoURLAvailableError):
            found[name] = get_url(hass, **wanted)
    return found


def panel_link(hass: HomeAssistant, page: str) -> str:
    """Link to a page of the panel, by an address that also works away from home if there is one."""
    return f"{next(iter(base_urls(hass).values()), '')}{PANEL_PATH}/{page}"
