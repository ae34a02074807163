"""Backups, in every location that Home Assistant knows."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar, override
from weakref import WeakKeyDictionary

from homeassistant.components.backup import ManagerBackup
from homeassistant.core import Context
from homeassistant.util import dt as dt_util

from ...compat.supervisor import has_supervisor
from ...model.arguments import Arg
from ...model.effects import RESTORE, Effect, Hazard
from ...model.errors import Code, StewardError
from ...model.values import drop_empty
from ..base import Action, Edit, EditRequest, Impact, Item, Operation, Undo, Workspace
from ..common.operations import Operated
from .backup_manager import Backups
from .checking import require_valid_config

_PARTS = {
    "database": Arg("boolean", "with the history; default true", default=True),
    "apps": Arg("boolean", "with the apps, if there is a Supervisor; default true", default=True),
}
_AFTER_RESTORE = (
    "All goes back to that time, this server's clients and timeline included, so this change "
    "is gone from it if it works. ha_get kind system, path health then shows last_restore."
)


def _date(backup: ManagerBackup) -> datetime:
    return dt_util.as_utc(datetime.fromisoformat(backup.date))


def _is_automatic(backup: ManagerBackup) -> bool:
    # The manager's own flag leaves out those of an earlier installation.
    return bool(backup.extra_metadata.get("with_automatic_settings"))


def _item(backup: ManagerBackup) -> Item:
    copies = backup.agents.values()
    failed = [it.slug for it in backup.failed_addons] + [*backup.failed_folders]
    return Item(
        id=backup.backup_id,
        name=backup.name,
        config=drop_empty(
            name=backup.name,
            version=backup.homeassistant_version,
            database=backup.database_included,
            apps=[it.slug for it in backup.addons],
            folders=[it.value for it in backup.folders],
        ),
        facts=drop_empty(
            at=_date(backup),
            megabytes=round(max(it.size for it in copies) / 1e6, 2),
            locations=list(backup.agents),
            encrypted=any(it.protected for it in copies),
            automatic=_is_automatic(backup) or None,
            incomplete=failed + backup.failed_agent_ids,
        ),
    )


async def _create(workspace: Workspace, _: None, data: Mapping[str, Any]) -> Action:
    backups = Backups(workspace.hass)
    backups.require_idle()

    async def run(_: Context) -> Mapping[str, Any]:
        made = await backups.create(data.get("name"), database=data["database"], apps=data["apps"])
        item = _item(made)
        return {"id": item.id, "name": item.name, **item.facts}

    return Action(run=run, progress=backups.stage)


async def _restore(workspace: Workspace, item: Item, data: Mapping[str, Any]) -> Action:
    backups = Backups(workspace.hass)
    backups.require_idle()
    backup = (await backups.read())[0][item.id]
    if not backup.homeassistant_included:
        raise StewardError(
            Code.INVALID, "This backup holds only apps or folders. Restore it in Home Assistant."
        )
    if not has_supervisor(workspace.hass):
        # Otherwise the restart is refused, and the restore lies in wait for the next one.
        await require_valid_config(workspace.hass)
    elif backup.database_included and not data["database"]:
        raise StewardError(
            Code.INVALID,
            "The Supervisor restores Home Assistant whole, and this backup holds the database. "
            "Restore it with the database, or pick a backup without one.",
        )

    async def run(_: Context) -> Mapping[str, Any]:
        await backups.restore(backup, database=data["database"], apps=data["apps"])
        return {}

    hazard = Effect(action=RESTORE, kind=Backup.name, hazard=Hazard.DISRUPTIVE)
    return Action(
        run=run,
        impact=Impact(hazards=[hazard], undo=Undo.NONE),
        progress=backups.stage,
        preview={"name": item.name, "at": item.facts["at"], "note": _AFTER_RESTORE},
    )


async def _delete(_: Workspace, item: Item, __: Mapping[str, Any]) -> list[EditRequest]:
    return [EditRequest(kind=Backup.name, op="delete", id=item.id)]


class Backup(Operated):
    """Deleting one is the only edit."""

    name = "backup"
    description = (
        "Backups, newest first. The owner's encryption key is used where there is one; it is "
        "never shown or asked for. The newest backup and automatic ones cannot be deleted."
    )
    operations: ClassVar[Mapping[str, Operation]] = {
        "create": Operation(
            "Make one on this machine", _create, {"name": Arg("string"), **_PARTS}, needs_id=False
        ),
        "restore": Operation("Put all back as it was then, and restart", _restore, _PARTS),
        "delete": Operation("Erase it from every location", _delete, edits=True),
    }

    def __init__(self) -> None:
        self._silent: WeakKeyDictionary[Workspace, list[str]] = WeakKeyDictionary()

    async def _newest_first(self, workspace: Workspace) -> list[ManagerBackup]:
        backups, self._silent[workspace] = await Backups(workspace.hass).read()
        return sorted(backups.values(), key=_date, reverse=True)

    async def items(self, workspace: Workspace) -> Sequence[Item]:
        """Return every backup."""
        return [_item(it) for it in await self._newest_first(workspace)]

    def problems(self, workspace: Workspace) -> list[str]:
        """Name the locations whose backups are missing from the list."""
        return [f"{it} did not answer" for it in self._silent.get(workspace, ())]

    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        """Allow a deletion, unless the home's safety rests on that backup."""
        if edit.after is not None:
            raise self._not_editable()
        backups = await self._newest_first(workspace)
        # A newer one that holds only an app is no substitute.
        newest = [*backups[:1], *[it for it in backups if it.homeassistant_included][:1]]
        if any(it.backup_id == edit.id for it in newest):
            raise StewardError(Code.DENIED, "The newest backup is never deleted.")
        if any(it.backup_id == edit.id for it in filter(_is_automatic, backups)):
            raise StewardError(
                Code.DENIED, "An automatic backup is left to the owner's retention settings."
            )
        return edit

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        """It does not come back."""
        return Impact(undo=Undo.NONE)

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        """Delete. A rollback can only find that it is still there."""
        if edit.after is None:
            await Backups(workspace.hass).delete(edit.id)
        elif await self.get(workspace, edit.id) is None:
            raise StewardError(Code.FAILED, f"The backup {edit.id} is gone for good.")
        return edit
