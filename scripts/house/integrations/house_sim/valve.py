"""Simulated valves."""

from homeassistant.components.valve import ValveEntity, ValveEntityFeature

from .entity import Sets, SimEntity
from .simulation import platform_setup


class SimValve(SimEntity, ValveEntity):
    """A valve that is open or closed."""

    _attr_supported_features = ValveEntityFeature.OPEN | ValveEntityFeature.CLOSE
    _attr_reports_position = False
    _attr_is_closed = False

    async_open_valve = Sets(is_closed=False)
    async_close_valve = Sets(is_closed=True)


async_setup_entry = platform_setup(SimValve)
