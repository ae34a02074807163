"""The kind `package`: what the Marketplace installs."""

from collections.abc import Callable, Mapping, Sequence
import re
from typing import Any, override

from homeassistant.core import Context

from ..compat import marketplace
from ..compat.websocket_commands import Command
from ..helpers.thread_bridge import yield_periodically
from ..model.arguments import Arg
from ..model.effects import Hazard
from ..model.errors import Code, StewardError
from ..model.values import drop_empty
from .base import Action, Item, Operation, Workspace
from .common.extensions import Operated, blurb, prose, waits
from .integrations.entry_impact import forbidden

_INFO = Command("marketplace/repository/info")
_RELEASES = Command("marketplace/repository/releases")
_INSTALL = Command("marketplace/repository/install")
_UNINSTALL = Command("marketplace/repository/uninstall")
_ADD = Command("marketplace/repositories/add")
_FORGET = Command("marketplace/repositories/remove")

_CATEGORIES = ("integration", "plugin", "template", "theme")
_NAME = re.compile(r"(?:https://github\.com/)?([\w-]+/[\w.-]+?)(?:\.git)?/?", re.ASCII)
_DETAILS = (
    *("description", "authors", "topics", "domain", "available_version", "releases", "issues"),
    *("last_updated", "downloads", "homeassistant", "can_install", "replaces_built_in"),
)

type _Summary = Mapping[str, Any]


def _item(summary: _Summary) -> Item:
    installed = summary["installed"]
    return Item(
        id=summary["full_name"],
        name=summary["name"],
        config={},
        facts=drop_empty(
            category=summary["category"],
            installed=summary["installed_version"] or True if installed else None,
            update=summary["available_version"] if summary["pending_upgrade"] else None,
            custom=summary["custom"] or None,
            stars=summary["stars"],
            about=blurb(summary["description"]),
        ),
    )


async def _summary(workspace: Workspace, item: Item) -> _Summary:
    if (summary := await marketplace.package(workspace.hass, item.id)) is None:
        raise StewardError(Code.NOT_FOUND, f"The Marketplace no longer lists {item.id}.")
    return summary


async def _read_back(
    workspace: Workspace, name: str, done: Callable[[_Summary | None], bool]
) -> dict[str, Any]:
    now = await marketplace.package(workspace.hass, name)
    if not done(now):
        raise StewardError(Code.FAILED, f"The Marketplace agreed, but {name} does not show it.")
    if now is None:
        return {"id": name, "listed": False}
    restart = "Restart Home Assistant to load it." if now["status"] == "pending-restart" else None
    return drop_empty(
        id=name, installed=now["installed"] and now["installed_version"], next=restart
    )


async def _install(workspace: Workspace, item: Item, data: Mapping[str, Any]) -> Action:
    summary = await _summary(workspace, item)
    person = await marketplace.warned_person(workspace.hass)
    replaces = data.get("replace_built_in", False)
    fields = drop_empty(
        repository=summary["id"], version=data.get("version"), confirm_replace_built_in=replaces
    )

    async def run(_: Context) -> Mapping[str, Any]:
        await _INSTALL(workspace.hass, fields, person)
        return await _read_back(workspace, item.id, lambda it: bool(it and it["installed"]))

    version = data.get("version", summary["available_version"])
    action = f"install the {summary['category']} {item.id} {version}"
    action += f" in place of the built-in {summary['domain']}" if replaces else ""
    return Action(run=run, impact=waits(action, Hazard.CODE, *forbidden(summary["domain"])))


async def _remove(workspace: Workspace, item: Item, _: Mapping[str, Any]) -> Action:
    summary = await _summary(workspace, item)
    if not summary["installed"]:
        raise StewardError(Code.CONFLICT, f"{item.id} is not installed.")

    async def run(context: Context) -> Mapping[str, Any]:
        await _UNINSTALL(workspace.hass, {"repository": summary["id"]}, context)
        return await _read_back(workspace, item.id, lambda it: not (it and it["installed"]))

    action = f"delete the files of {item.id}"
    return Action(run=run, impact=waits(action, Hazard.DISRUPTIVE, *forbidden(summary["domain"])))


async def _add_repository(workspace: Workspace, _: None, data: Mapping[str, Any]) -> Action:
    person = await marketplace.warned_person(workspace.hass)
    if (found := _NAME.fullmatch(data["repository"])) is None:
        raise StewardError(Code.INVALID, "repository must be owner/name, or its GitHub address.")
    name = found[1]
    if await marketplace.package(workspace.hass, name):
        raise StewardError(Code.CONFLICT, f"The Marketplace lists {name} already.")

    async def run(_: Context) -> Mapping[str, Any]:
        await _ADD(workspace.hass, {"repository": name, "category": data["category"]}, person)
        return await _read_back(workspace, name, bool)

    return Action(run=run, impact=waits(f"add {name} to the Marketplace", Hazard.CODE))


async def _remove_repository(workspace: Workspace, item: Item, _: Mapping[str, Any]) -> Action:
    summary = await _summary(workspace, item)
    if summary["installed"] or not summary["custom"]:
        raise StewardError(Code.CONFLICT, "Only a custom repository that is not installed can go.")

    async def run(context: Context) -> Mapping[str, Any]:
        await _FORGET(workspace.hass, {"repository": summary["id"]}, context)
        return await _read_back(workspace, item.id, lambda it: not it)

    return Action(run=run, impact=waits(f"take {item.id} out of the Marketplace", Hazard.FINAL))


class Package(Operated):
    """A Marketplace package, which has operations but cannot be edited."""

    name = "package"
    description = (
        "An integration, card (plugin), template or theme in the Marketplace, which succeeds "
        "HACS; the id is owner/repository. ha_list shows those installed, then the most starred: "
        "filter by 'installed' or by any words. ha_get paths: details, readme, releases."
    )
    operations = {
        "install": Operation(
            "Install it, or another version of it",
            _install,
            {
                "version": Arg("string", "the latest by default"),
                "replace_built_in": Arg("boolean", "needed if it overrides a core integration"),
            },
        ),
        "remove": Operation("Uninstall it; delete its integration entries first", _remove),
        "add_repository": Operation(
            "List a custom repository. The Marketplace must be connected to GitHub",
            _add_repository,
            {
                "repository": Arg("string", "owner/name", required=True, aliases=("url",)),
                "category": Arg(
                    "string", "|".join(_CATEGORIES), required=True, choices=_CATEGORIES
                ),
            },
            needs_id=False,
        ),
        "remove_repository": Operation("Stop listing a custom repository", _remove_repository),
    }
    reports = ("details", "readme", "releases")

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        found = await marketplace.packages(workspace.hass)
        found.sort(key=lambda it: (not it["installed"], -(it["stars"] or 0)))
        return [_item(it) async for it in yield_periodically(found)]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        summary = await marketplace.package(workspace.hass, item_id)
        return _item(summary) if summary else None

    @override
    async def report(self, workspace: Workspace, item: Item, name: str) -> Any:
        fields = {"repository_id": (await _summary(workspace, item))["id"]}
        if name == "releases":
            return await _RELEASES(workspace.hass, fields)
        info = await _INFO(workspace.hass, fields)
        if name == "readme":
            return prose(info["additional_info"])
        return drop_empty(**{key: info[key] for key in _DETAILS})
