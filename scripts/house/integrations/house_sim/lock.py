"""Simulated locks."""

from homeassistant.components.lock import LockEntity, LockEntityFeature

from .entity import Sets, SimEntity
from .simulation import platform_setup


class SimLock(SimEntity, LockEntity):
    """A lock that can also pull its latch."""

    _attr_supported_features = LockEntityFeature.OPEN
    _attr_is_locked = True

    async_lock = Sets(is_locked=True, is_open=False)
    async_unlock = Sets(is_locked=False, is_open=False)
    async_open = Sets(is_locked=False, is_open=True)


async_setup_entry = platform_setup(SimLock)
