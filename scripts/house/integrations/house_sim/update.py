"""Simulated firmware updates."""

from typing import Any

from homeassistant.components.update import UpdateEntity, UpdateEntityFeature

from .entity import SimEntity, command
from .simulation import platform_setup


class SimUpdate(SimEntity, UpdateEntity):
    """Firmware that installs at once."""

    _attr_supported_features = UpdateEntityFeature.INSTALL
    _attr_installed_version = "1.4.2"
    _attr_latest_version = "1.5.0"

    @command
    def async_install(self, *_: Any, **__: Any) -> dict[str, Any]:
        return {"installed_version": self.latest_version}


async_setup_entry = platform_setup(SimUpdate)
