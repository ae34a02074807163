"""Simulated choice settings."""

from typing import Any

from homeassistant.components.select import SelectEntity

from .entity import SimEntity, command
from .simulation import platform_setup


class SimSelect(SimEntity, SelectEntity):
    """A setting with a few options."""

    _attr_options = ["off", "on", "previous"]
    _attr_current_option = "previous"

    @command
    def async_select_option(self, option: str) -> dict[str, Any]:
        return {"current_option": option}


async_setup_entry = platform_setup(SimSelect)
