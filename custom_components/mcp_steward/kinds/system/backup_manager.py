"""Home Assistant's backup manager. The owner's encryption key is used here, and goes no further."""

import asyncio
from collections.abc import Coroutine, Sequence
from dataclasses import dataclass
from typing import Any

from homeassistant.components.backup import (
    BackupManagerError,
    CreateBackupEvent,
    Folder,
    IncorrectPasswordError,
    ManagerBackup,
    RestoreBackupEvent,
    async_get_manager,
)
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError

from ...compat.backups import backup_manager
from ...compat.components import require_loaded
from ...compat.supervisor import has_supervisor
from ...helpers.thread_bridge import run_on
from ...model.errors import Code, StewardError

LOCAL = ("backup.local", "hassio.local")


@dataclass(frozen=True, kw_only=True, slots=True)
class Contents:
    """What goes into a new backup."""

    home_assistant: bool
    database: bool
    all_apps: bool
    apps: Sequence[str]
    folders: Sequence[str]


@callback
def async_last_restore(hass: HomeAssistant) -> RestoreBackupEvent | None:
    """Return how a restore ended, if that is the last thing that was done with backups."""
    event = (
        async_get_manager(hass).last_action_event if "backup" in hass.config.components else None
    )
    return event if isinstance(event, RestoreBackupEvent) else None


class Backups:
    """Lists, creates, deletes and restores backups through Home Assistant's manager.

    Use it on our loop.
    """

    def __init__(self, hass: HomeAssistant) -> None:
        require_loaded(hass, "backup")
        self._hass = hass
        self._manager = backup_manager(hass)

    async def _run_on_loop[T](self, work: Coroutine[Any, Any, T]) -> T:
        async def worded() -> T | StewardError:
            try:
                return await work
            except IncorrectPasswordError:
                return StewardError(
                    Code.FAILED,
                    "This backup has another key than the current one. A person must restore it "
                    "in Home Assistant, under Settings > System > Backups.",
                )
            except (BackupManagerError, HomeAssistantError, OSError) as err:
                return StewardError(Code.FAILED, str(err))

        async def owned() -> T | StewardError:
            # Home Assistant owns the task, so that our reload does not cut a backup short.
            return await asyncio.shield(
                self._hass.async_create_background_task(worded(), "MCP Steward backup")
            )

        if isinstance(result := await run_on(self._hass.loop, owned()), StewardError):
            raise result
        return result

    async def read(self) -> tuple[dict[str, ManagerBackup], list[str]]:
        """Return the backups by id, and the locations that did not answer."""
        backups, errors = await self._run_on_loop(self._manager.async_get_backups())
        return backups, sorted(errors)

    def require_idle(self) -> None:
        """Refuse to begin while the manager is at work."""
        if (state := self._manager.state) != "idle":
            raise StewardError(Code.CONFLICT, f"Backups are busy ({state}). Try again later.")

    def stage(self) -> str:
        """Say what the manager is doing."""
        event = self._manager.last_event
        stage = event.stage if isinstance(event, CreateBackupEvent | RestoreBackupEvent) else None
        return f"{event.manager_state}: {stage}" if stage else str(event.manager_state)

    def locations(self) -> dict[str, str]:
        """Return the names of the places that the owner has set up, by their ids."""
        return {key: it.name for key, it in self._manager.backup_agents.copy().items()}

    def automatic_locations(self) -> list[str]:
        """Return where the owner's automatic backups go."""
        return [*self._manager.config.data.create_backup.agent_ids]

    def encrypts_for(self, location: str) -> bool:
        """Tell whether a new backup would be stored there under the owner's key."""
        config = self._manager.config.data
        own = config.agents.get(location)
        return bool(config.create_backup.password) and (own is None or own.protected)

    async def create(
        self, name: str | None, locations: Sequence[str], contents: Contents
    ) -> ManagerBackup:
        """Make a backup, and return it as it is then listed."""
        manager, (before, _) = self._manager, await self.read()
        await self._run_on_loop(
            manager.async_create_backup(
                agent_ids=list(locations),
                include_addons=list(contents.apps) or None,
                include_all_addons=contents.all_apps,
                include_database=contents.database,
                include_folders=[*map(Folder, contents.folders)] or None,
                include_homeassistant=contents.home_assistant,
                name=name,
                password=manager.config.data.create_backup.password,
            )
        )
        # With a Supervisor, the id that the manager returns is that of a job.
        after, _ = await self.read()
        if new := after.keys() - before.keys():
            return after[new.pop()]
        raise StewardError(Code.FAILED, "The backup was not stored; ha_get_logs has the cause.")

    async def delete(self, backup_id: str) -> None:
        """Delete a backup from every location."""
        if errors := await self._run_on_loop(self._manager.async_delete_backup(backup_id)):
            raise StewardError(Code.FAILED, f"Could not delete it from {', '.join(errors)}.")

    async def restore(self, backup: ManagerBackup, *, database: bool, apps: bool) -> None:
        """Begin a restore, from this machine's copy if there is one. Home Assistant then stops."""
        agent = min(backup.agents, key=lambda it: it not in LOCAL)
        key = self._manager.config.data.create_backup.password
        apps = apps and has_supervisor(self._hass)
        await self._run_on_loop(
            self._manager.async_restore_backup(
                backup.backup_id,
                agent_id=agent,
                password=key if backup.agents[agent].protected else None,
                restore_addons=[it.slug for it in backup.addons] if apps else None,
                restore_database=database and backup.database_included,
                restore_folders=backup.folders if apps else None,
                restore_homeassistant=backup.homeassistant_included,
            )
        )
