"""Simulated sensors."""

from homeassistant.components.sensor import SensorEntity

from .entity import SimEntity
from .simulation import platform_setup


class SimSensor(SimEntity, SensorEntity):
    """A reading, changed with `report(native_value=...)`."""


async_setup_entry = platform_setup(SimSensor)
