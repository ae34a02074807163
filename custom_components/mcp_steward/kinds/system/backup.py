"""Backups, in every location that Home Assistant knows."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar, override
from weakref import WeakKeyDictionary

from homeassistant.components.backup import Folder, ManagerBackup
from homeassistant.core import Context
from homeassistant.util import dt as dt_util

from ...compat.supervisor import ask, has_supervisor
from ...model.arguments import Arg, texts
from ...model.effects import RESTORE, Effect, Hazard
from ...model.errors import Code, StewardError
from ...model.near import unknown
from ...model.values import drop_empty
from ..base import Action, Edit, EditRequest, Impact, Item, Operation, Undo, Workspace
from ..common.operations import Operated
from .backup_manager import LOCAL, Backups, Contents
from .checking import require_valid_config

_PARTS = {
    "database": Arg("boolean", "include the history; default true", default=True),
    "apps": Arg("boolean", "include the apps, with a Supervisor; default true", default=True),
}
_CHOICES = {
    "locations": texts(
        "ids or names, all, or automatic for those of the automatic backups; default this machine",
        aliases=("agent_ids",),
        max_size=20,
    ),
    "only_apps": texts("slugs or names, in the place of all apps", aliases=("addons",)),
    "folders": Arg("array", items=Arg("string", choices=tuple(it.value for it in Folder))),
    "home_assistant": Arg("boolean", "false for only the apps and folders", default=True),
}
_KEEPS_ONE = "cloud.cloud"
"""Home Assistant Cloud replaces its backup with each new one."""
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
            home_assistant=None if backup.homeassistant_included else False,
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


def _chosen(what: str, wanted: str, names: Mapping[str, str]) -> str:
    """Return the id that a text is, or is the name of."""
    found = [key for key, name in names.items() if wanted.casefold() in (key, name.casefold())]
    if wanted in names:
        return wanted
    if len(found) == 1:
        return found[0]
    error = unknown(what, wanted, found or names)
    error.details[f"{what}s"] = dict(names)
    raise error


def _locations(backups: Backups, wanted: Sequence[str]) -> list[str]:
    known = backups.locations()
    groups = {
        "all": list(known),
        "automatic": backups.automatic_locations(),
        "local": [it for it in LOCAL if it in known],
    }
    found = [
        key
        for it in wanted or ["local"]
        for key in (groups[it] if it in groups else [_chosen("location", it, known)])
    ]
    if not found:
        raise StewardError(Code.INVALID, "The owner has set up no such location.", locations=known)
    return list(dict.fromkeys(found))


async def _contents(workspace: Workspace, data: Mapping[str, Any]) -> Contents:
    hass, whole = workspace.hass, data["home_assistant"]
    wanted, folders = data.get("only_apps", ()), data.get("folders", ())
    if (wanted or folders or not whole) and not has_supervisor(hass):
        raise StewardError(
            Code.INVALID, "Without a Supervisor there are no apps or folders to choose from."
        )
    installed = await ask(hass, lambda it: it.addons.list()) if wanted else []
    apps = [_chosen("app", name, {it.slug: it.name for it in installed}) for name in wanted]
    all_apps = data["apps"] and not apps and has_supervisor(hass) and (whole or not folders)
    if not (whole or all_apps or apps or folders):
        raise StewardError(Code.INVALID, "That backup would be empty.")
    return Contents(
        home_assistant=whole,
        database=whole and data["database"],
        all_apps=all_apps,
        apps=list(dict.fromkeys(apps)),
        folders=list(dict.fromkeys(folders)),
    )


def _hazards(backups: Backups, locations: Sequence[str]) -> list[Effect]:
    found = [
        (f"store an unencrypted backup in {it}", Hazard.DISCLOSURE)
        for it in locations
        if it not in LOCAL and not backups.encrypts_for(it)
    ]
    if _KEEPS_ONE in locations:
        found.append((f"replace the one backup that {_KEEPS_ONE} keeps", Hazard.DISRUPTIVE))
    return [Effect(action=action, kind=Backup.name, hazard=hazard) for action, hazard in found]


async def _create(workspace: Workspace, _: None, data: Mapping[str, Any]) -> Action:
    backups = Backups(workspace.hass)
    backups.require_idle()
    locations = _locations(backups, data.get("locations", ()))
    contents = await _contents(workspace, data)
    others = {key: it for key, it in backups.locations().items() if key not in locations}

    async def run(_: Context) -> Mapping[str, Any]:
        made = await backups.create(data.get("name"), locations, contents)
        item = _item(made)
        return {"id": item.id, "name": item.name, **item.facts} | drop_empty(
            apps=item.config.get("apps"),
            folders=item.config.get("folders"),
            not_stored_in=[it for it in locations if it not in made.agents],
            other_locations=others,
        )

    return Action(
        run=run,
        impact=Impact(hazards=_hazards(backups, locations)),
        progress=backups.stage,
        preview=drop_empty(locations=locations, other_locations=others),
    )


async def _restore(workspace: Workspace, item: Item, data: Mapping[str, Any]) -> Action:
    backups = Backups(workspace.hass)
    backups.require_idle()
    backup = (await backups.read())[0][item.id]
    if not (backup.homeassistant_included or (data["apps"] and has_supervisor(workspace.hass))):
        raise StewardError(
            Code.INVALID,
            "This backup holds only apps or folders, which take a Supervisor and apps.",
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
        preview={
            "name": item.name,
            "at": item.facts["at"],
        }
        | ({"note": _AFTER_RESTORE} if backup.homeassistant_included else {"only": item.config}),
    )


async def _delete(_: Workspace, item: Item, __: Mapping[str, Any]) -> list[EditRequest]:
    return [EditRequest(kind=Backup.name, op="delete", id=item.id)]


class Backup(Operated):
    """The kind `backup`. Deleting one is the only edit."""

    name = "backup"
    description = (
        "Backups, newest first. The owner's encryption key is used where there is one; it is "
        "never shown or asked for. The newest backup and automatic ones cannot be deleted."
    )
    operations: ClassVar[Mapping[str, Operation]] = {
        "create": Operation(
            "Make a backup", _create, {"name": Arg("string"), **_PARTS, **_CHOICES}, needs_id=False
        ),
        "restore": Operation("Restore the backup, and restart", _restore, _PARTS),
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
        """Mark the deletion as impossible to undo."""
        return Impact(undo=Undo.NONE)

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        """Delete the backup. A rollback cannot restore it, and only checks that it is still there."""
        if edit.after is None:
            await Backups(workspace.hass).delete(edit.id)
        elif await self.get(workspace, edit.id) is None:
            raise StewardError(Code.FAILED, f"The backup {edit.id} is gone for good.")
        return edit
