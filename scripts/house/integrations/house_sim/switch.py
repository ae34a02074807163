"""Simulated switches."""

from homeassistant.components.switch import SwitchEntity

from .entity import Sets, SimEntity
from .simulation import platform_setup


class SimSwitch(SimEntity, SwitchEntity):
    """A relay or a plug."""

    _attr_is_on = False

    async_turn_on = Sets(is_on=True)
    async_turn_off = Sets(is_on=False)


async_setup_entry = platform_setup(SimSwitch)
