"""Simulated lights."""

from typing import Any

from homeassistant.components.light import ColorMode, LightEntity

from .entity import Sets, SimEntity, command
from .simulation import platform_setup


class SimLight(SimEntity, LightEntity):
    """A dimmer, or with `supported_color_modes` a white or colour bulb."""

    _attr_supported_color_modes = {ColorMode.BRIGHTNESS}
    _attr_is_on = False
    _attr_brightness = 180
    _attr_color_temp_kelvin = 2700
    _attr_min_color_temp_kelvin = 2000
    _attr_max_color_temp_kelvin = 6500
    _attr_hs_color = (30.0, 60.0)

    async_turn_off = Sets(is_on=False)

    @property
    def supported_color_modes(self) -> set[ColorMode]:
        return {ColorMode(mode) for mode in self._attr_supported_color_modes}

    @property
    def color_mode(self) -> ColorMode:
        return self._attr_color_mode or min(self.supported_color_modes)

    @command
    def async_turn_on(self, **kwargs: Any) -> dict[str, Any]:
        changes: dict[str, Any] = {
            "is_on": True,
            "brightness": kwargs.get("brightness", self.brightness),
        }
        for key, mode in (("color_temp_kelvin", ColorMode.COLOR_TEMP), ("hs_color", ColorMode.HS)):
            if key in kwargs:
                changes |= {key: kwargs[key], "color_mode": mode}
        return changes


async_setup_entry = platform_setup(SimLight)
