"""Simulated phones."""

from homeassistant.components.device_tracker import TrackerEntity

from .entity import SimEntity
from .simulation import platform_setup


class SimTracker(SimEntity, TrackerEntity):
    """A position, changed with `report(latitude=..., longitude=...)`."""

    _attr_entity_category = None


async_setup_entry = platform_setup(SimTracker)
