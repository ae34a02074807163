"""Simulated number settings."""

from typing import Any

from homeassistant.components.number import NumberEntity

from .entity import SimEntity, command
from .simulation import platform_setup


class SimNumber(SimEntity, NumberEntity):
    """A setting from 0 to 100."""

    _attr_native_value = 0

    @command
    def async_set_native_value(self, value: float) -> dict[str, Any]:
        return {"native_value": value}


async_setup_entry = platform_setup(SimNumber)
