"""Simulated blinds and doors."""

from typing import Any

from homeassistant.components.cover import CoverEntity, CoverEntityFeature as Feature

from .entity import Sets, SimEntity, command
from .simulation import platform_setup


class SimCover(SimEntity, CoverEntity):
    """A cover that reaches its position at once."""

    _attr_supported_features = Feature.OPEN | Feature.CLOSE | Feature.STOP | Feature.SET_POSITION
    _attr_current_cover_position = 0

    async_open_cover = Sets(current_cover_position=100)
    async_close_cover = Sets(current_cover_position=0)
    async_stop_cover = Sets()

    @property
    def is_closed(self) -> bool:
        return self.current_cover_position == 0

    @command
    def async_set_cover_position(self, position: int, **_: Any) -> dict[str, Any]:
        return {"current_cover_position": position}


async_setup_entry = platform_setup(SimCover)
