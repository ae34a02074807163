"""Simulated binary sensors."""

from homeassistant.components.binary_sensor import BinarySensorEntity

from .entity import SimEntity
from .simulation import platform_setup


class SimBinarySensor(SimEntity, BinarySensorEntity):
    """A contact or a detector, changed with `report(is_on=...)`."""

    _attr_is_on = False


async_setup_entry = platform_setup(SimBinarySensor)
