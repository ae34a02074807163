"""A bare Home Assistant: no integrations running, no network, and nowhere to write."""

import os
from types import SimpleNamespace
from typing import Any

from homeassistant import loader
from homeassistant.core import HomeAssistant
from homeassistant.core_config import Config
from homeassistant.helpers import condition, frame, system_state
from homeassistant.util.unit_system import get_unit_system

from .guard import Refusal

PLACE = ("latitude", "longitude", "elevation")


class _Config(Config):
    def __getattr__(self, name: str) -> Any:
        """Refuse to compute with a coordinate that the parent kept back."""
        if name in PLACE:
            raise Refusal("unavailable", f"This needs the home's {name}, which is kept secret.")
        raise AttributeError(name)


async def boot() -> HomeAssistant:
    """Return an empty Home Assistant that can evaluate templates and conditions."""
    hass = HomeAssistant(os.devnull)
    hass.config = _Config(hass, os.devnull)
    hass.config.skip_pip = True
    hass.config.safe_mode = True  # Never load a custom integration.
    loader.async_setup(hass)
    frame.async_setup(hass)
    await condition.async_setup(hass)
    return hass


async def configure(hass: HomeAssistant, settings: dict[str, Any]) -> None:
    """Take on the parent's core settings."""
    config = hass.config
    for name in PLACE:
        vars(config).pop(name, None)
    vars(config).update(settings["place"])
    if config.time_zone != settings["time_zone"]:
        await config.async_set_time_zone(settings["time_zone"])
    config.language = settings["language"]
    config.units = get_unit_system(settings["units"])
    config.legacy_templates = settings["legacy_templates"]
    if settings["recorder"]:
        config.components.add("recorder")
    hass.data[system_state.DATA_SYSTEM_STATE] = system_state.SystemState(
        home_assistant_restart_sources=frozenset(["any"] if settings["restart_required"] else []),
        host_reboot_required=settings["reboot_required"],
    )
    previews = {("zone", "improved_presence_detection")} if settings["improved_presence"] else ()
    hass.data["labs"] = SimpleNamespace(data=SimpleNamespace(preview_feature_status=previews))
