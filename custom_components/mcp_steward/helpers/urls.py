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


def _link(hass: HomeAssistant, path: str) -> str:
    """Link to a page, by an address that also works away from home if there is one."""
    return f"{next(iter(base_urls(hass).values()), '')}{path}"


def panel_link(hass: HomeAssistant, page: str) -> str:
    """Link to a page of the panel."""
    return _link(hass, f"{PANEL_PATH}/{page}")


def settings_handover(hass: HomeAssistant, needs: str, page: str) -> dict[str, str]:
    """Return a reply that links to the settings page where the user does what a client may not."""
    return {
        "needs_person": needs,
        "link": _link(hass, f"/config/{page}"),
        "next": "Not finished. The user does this at the link; never ask them for a secret.",
    }
