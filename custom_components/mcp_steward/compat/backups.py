"""Home Assistant's backup manager."""

from typing import TYPE_CHECKING

from homeassistant.core import HomeAssistant

from .probes import Feature, PrivateData

if TYPE_CHECKING:
    from homeassistant.components.backup.manager import BackupManager

_MANAGER = PrivateData(Feature.BACKUPS, "backup", "backup", "async_get_backups")


def backup_manager(hass: HomeAssistant) -> BackupManager:
    """Return the manager of a loaded integration. Safe on any thread."""
    manager: BackupManager = _MANAGER(hass)
    return manager
