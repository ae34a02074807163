"""Simulated buttons."""

from homeassistant.components.button import ButtonEntity

from .entity import Sets, SimEntity
from .simulation import platform_setup


class SimButton(SimEntity, ButtonEntity):
    """A button whose press is only logged."""

    async_press = Sets()


async_setup_entry = platform_setup(SimButton)
