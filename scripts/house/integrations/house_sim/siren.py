"""Simulated sirens."""

from homeassistant.components.siren import SirenEntity, SirenEntityFeature

from .entity import Sets, SimEntity
from .simulation import platform_setup


class SimSiren(SimEntity, SirenEntity):
    """A siren with one tone."""

    _attr_is_on = False
    _attr_supported_features = SirenEntityFeature.TURN_ON | SirenEntityFeature.TURN_OFF

    async_turn_on = Sets(is_on=True)
    async_turn_off = Sets(is_on=False)


async_setup_entry = platform_setup(SimSiren)
