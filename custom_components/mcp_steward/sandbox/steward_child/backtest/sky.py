"""The sun's entity. The recorder leaves out its position, which can be worked out again."""

from collections.abc import Callable
from typing import Any

from homeassistant.core import HomeAssistant

from ..boot import PLACE
from .clock import CLOCK

SUN = "sun.sun"


def is_placed(hass: HomeAssistant) -> bool:
    """Tell whether the parent has said where the home is."""
    return vars(hass.config).keys() >= set(PLACE)


def follow_sun(hass: HomeAssistant, put: Callable[..., None]) -> None:
    """Run Home Assistant's own entity from now on, and hand each of its states to `put`."""
    from homeassistant.components.sun.entity import Sun  # noqa: PLC0415

    sun: Any = Sun(hass)

    def write(*, quietly: bool = False) -> None:
        put((CLOCK.now, sun.state, sun.extra_state_attributes), quietly=quietly)

    sun.async_write_ha_state = lambda: None
    sun.update_location(initial=True)
    write(quietly=True)
    sun.async_write_ha_state = write
