"""Simulated fans."""

from typing import Any

from homeassistant.components.fan import FanEntity, FanEntityFeature as Feature

from .entity import Sets, SimEntity, command
from .simulation import platform_setup


class SimFan(SimEntity, FanEntity):
    """A fan with a variable speed."""

    _attr_supported_features = Feature.SET_SPEED | Feature.TURN_ON | Feature.TURN_OFF
    _attr_percentage = 0

    async_turn_off = Sets(percentage=0)

    @command
    def async_turn_on(self, percentage: int | None = None, *_: Any, **__: Any) -> dict[str, Any]:
        return {"percentage": percentage or 50}

    @command
    def async_set_percentage(self, percentage: int) -> dict[str, Any]:
        return {"percentage": percentage}


async_setup_entry = platform_setup(SimFan)
