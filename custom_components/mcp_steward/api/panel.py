"""Registering the sidebar panel, and serving its JavaScript bundle."""

from pathlib import Path

from homeassistant.components import frontend, panel_custom
from homeassistant.components.http import StaticPathConfig
from homeassistant.core import HomeAssistant, callback

from ..const import DOMAIN, NAME, PANEL_PATH

_BUNDLE = Path(__file__).parents[1] / "www" / "panel.js"
_BUNDLE_URL = f"/{DOMAIN}/panel.js"
_URL_PATH = PANEL_PATH.removeprefix("/")


async def async_serve(hass: HomeAssistant) -> None:
    """Serve the bundle, which holds nothing of the home."""
    await hass.http.async_register_static_paths(
        [StaticPathConfig(_BUNDLE_URL, str(_BUNDLE), cache_headers=False)]
    )


async def async_show(hass: HomeAssistant, version: str) -> None:
    """Add the panel.

    It stays through a reload, which would otherwise close the page for whoever has it open.
    """
    if not frontend.async_panel_exists(hass, _URL_PATH):
        await panel_custom.async_register_panel(
            hass,
            _URL_PATH,
            "mcp-steward-panel",
            sidebar_title=NAME,
            sidebar_icon="mdi:shield-home",
            module_url=f"{_BUNDLE_URL}?v={version}",
            require_admin=True,
        )


@callback
def async_hide(hass: HomeAssistant) -> None:
    """Remove the panel."""
    frontend.async_remove_panel(hass, _URL_PATH, warn_if_unknown=False)
