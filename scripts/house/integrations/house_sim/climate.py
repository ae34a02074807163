"""Simulated thermostats."""

from typing import Any

from homeassistant.components.climate import (
    ClimateEntity,
    ClimateEntityFeature as Feature,
    HVACAction,
    HVACMode,
)

from .entity import SimEntity, command
from .simulation import platform_setup


class SimClimate(SimEntity, ClimateEntity):
    """A heating thermostat with presets."""

    _attr_supported_features = (
        Feature.TARGET_TEMPERATURE | Feature.PRESET_MODE | Feature.TURN_ON | Feature.TURN_OFF
    )
    _attr_native_temperature_unit = "°C"
    _attr_native_current_temperature = 20.5
    _attr_native_target_temperature = 21.0
    _attr_hvac_modes = [HVACMode.OFF, HVACMode.HEAT, HVACMode.AUTO]
    _attr_hvac_mode = HVACMode.HEAT
    _attr_preset_modes = ["comfort", "eco", "away"]
    _attr_preset_mode = "comfort"

    @property
    def hvac_action(self) -> HVACAction:
        if self.hvac_mode == HVACMode.OFF:
            return HVACAction.OFF
        is_cold = self.native_current_temperature < self.native_target_temperature
        return HVACAction.HEATING if is_cold else HVACAction.IDLE

    @command
    def async_set_temperature(self, temperature: float, **kwargs: Any) -> dict[str, Any]:
        return {
            "native_target_temperature": temperature,
            "hvac_mode": kwargs.get("hvac_mode", self.hvac_mode),
        }

    @command
    def async_set_hvac_mode(self, hvac_mode: HVACMode) -> dict[str, Any]:
        return {"hvac_mode": hvac_mode}

    @command
    def async_set_preset_mode(self, preset_mode: str) -> dict[str, Any]:
        return {"preset_mode": preset_mode}


async_setup_entry = platform_setup(SimClimate)
