"""What `ha_operate` can do to an app and to the store."""

from collections.abc import Awaitable, Callable, Mapping
from typing import TYPE_CHECKING, Any

from homeassistant.core import Context

from ....home.supervisor import ask, model
from ....model.arguments import Arg
from ....model.effects import Hazard
from ....model.errors import Code, StewardError
from ....model.near import unknown
from ....model.values import present
from ...base import Action, Item, Operation, Workspace
from ..common import waits

if TYPE_CHECKING:
    from aiohasupervisor import SupervisorClient
    from aiohasupervisor.models import InstalledAddon, InstalledAddonComplete

type _Send = Callable[[SupervisorClient, str], Awaitable[None]]

_RUNNING = ("started", "startup")


async def installed(workspace: Workspace, item: Item) -> InstalledAddonComplete:
    """Return all about an app, which must be installed."""
    if not item.config:
        raise StewardError(Code.INVALID, f"'{item.name}' is not an installed app.")
    return await ask(workspace.hass, lambda it: it.addons.addon_info(item.id))


def _action(
    workspace: Workspace,
    item: Item,
    send: _Send,
    done: Callable[[InstalledAddon | None], bool],
    why: tuple[str, Hazard],
) -> Action:
    async def run(_: Context) -> Mapping[str, Any]:
        await ask(workspace.hass, lambda it: send(it, item.id))
        apps = await ask(workspace.hass, lambda it: it.addons.list())
        app = next((it for it in apps if it.slug == item.id), None)
        now = present(id=item.id, state=app.state if app else "absent", version=app and app.version)
        if not done(app):
            raise StewardError(
                Code.FAILED,
                f"The Supervisor accepted '{why[0]}', but the app does not show it.",
                **now,
                next=f"Read ha_get_logs with source {item.id}.",
            )
        return now

    return Action(run=run, impact=waits(*why))


def _switch(verb: str, hazard: Hazard, send: _Send, states: tuple[str, ...]) -> Operation:
    async def plan(workspace: Workspace, item: Item, _: Mapping[str, Any]) -> Action:
        await installed(workspace, item)
        why = f"{verb} {item.name}", hazard
        return _action(workspace, item, send, lambda it: bool(it and it.state in states), why)

    return Operation(f"{verb.capitalize()} it", plan)


async def _install(workspace: Workspace, item: Item, _: Mapping[str, Any]) -> Action:
    if item.facts.get("state") != "in_store":
        raise StewardError(Code.CONFLICT, f"'{item.name}' is not an app that awaits installing.")
    await ask(workspace.hass, lambda it: it.store.addon_availability(item.id))
    app = await ask(workspace.hass, lambda it: it.store.addon_info(item.id))
    source = await ask(workspace.hass, lambda it: it.store.repository_info(app.repository))
    why = f"install {app.name} {app.version_latest} from {source.source}", Hazard.CODE
    return _action(workspace, item, lambda it, slug: it.store.install_addon(slug), bool, why)


async def _update(workspace: Workspace, item: Item, data: Mapping[str, Any]) -> Action:
    app = await installed(workspace, item)
    if not app.update_available:
        raise StewardError(Code.CONFLICT, f"{app.name} {app.version} is the latest version.")
    options = model("StoreAddonUpdate")(backup=data["backup"])
    return _action(
        workspace,
        item,
        lambda it, slug: it.store.update_addon(slug, options),
        lambda it: bool(it and it.version != app.version),
        (f"update {app.name} from {app.version} to {app.version_latest}", Hazard.CODE),
    )


async def _uninstall(workspace: Workspace, item: Item, _: Mapping[str, Any]) -> Action:
    await installed(workspace, item)
    why = f"uninstall {item.name} and erase its data", Hazard.DISRUPTIVE
    return _action(
        workspace, item, lambda it, slug: it.addons.uninstall_addon(slug), lambda it: not it, why
    )


async def repositories(workspace: Workspace) -> dict[str, str]:
    """Return the store's sources by their ids."""
    found = await ask(workspace.hass, lambda it: it.store.repositories_list())
    return {it.slug: it.source for it in found}


async def _add_repository(workspace: Workspace, _: None, data: Mapping[str, Any]) -> Action:
    url, before = data["url"], await repositories(workspace)
    if not url.startswith("https://"):
        raise StewardError(Code.INVALID, "url must be the https:// address of a git repository.")
    if url in before.values():
        raise StewardError(Code.CONFLICT, "The store has that repository already.")

    async def run(_: Context) -> Mapping[str, Any]:
        options = model("StoreAddRepository")(repository=url)
        await ask(workspace.hass, lambda it: it.store.add_repository(options))
        if not (added := (await repositories(workspace)).keys() - before.keys()):
            raise StewardError(Code.FAILED, "The store does not list the new repository.")
        return {"repository": min(added)}

    return Action(run=run, impact=waits(f"add {url} to the app store", Hazard.CODE))


async def _remove_repository(workspace: Workspace, _: None, data: Mapping[str, Any]) -> Action:
    known = await repositories(workspace)
    slug = next((key for key, url in known.items() if data["url"] in (key, url)), None)
    if slug is None:
        raise unknown("repository", data["url"], known.values())

    async def run(_: Context) -> Mapping[str, Any]:
        await ask(workspace.hass, lambda it: it.store.remove_repository(slug))
        if slug in await repositories(workspace):
            raise StewardError(Code.FAILED, "The store still lists the repository.")
        return {"removed": known[slug]}

    return Action(run=run, impact=waits(f"remove {known[slug]} from the app store", Hazard.FINAL))


async def _refresh(workspace: Workspace, *_: Any) -> Action:
    await repositories(workspace)

    async def run(_: Context) -> Mapping[str, Any]:
        await ask(workspace.hass, lambda it: it.store.reload())
        apps = await ask(workspace.hass, lambda it: it.addons.list())
        return {"updates": {it.slug: it.version_latest for it in apps if it.update_available}}

    return Action(run=run)


_URL = {"url": Arg("string", required=True, aliases=("repository",))}
OPERATIONS = {
    "install": Operation("Install it from the store, without starting it", _install),
    "update": Operation(
        "Install its latest version",
        _update,
        {"backup": Arg("boolean", "first, unless false", default=True)},
    ),
    "uninstall": Operation("Remove it with its data", _uninstall),
    "start": _switch("start", Hazard.CODE, lambda it, slug: it.addons.start_addon(slug), _RUNNING),
    "stop": _switch(
        "stop", Hazard.DISRUPTIVE, lambda it, slug: it.addons.stop_addon(slug), ("stopped",)
    ),
    "restart": _switch(
        "restart", Hazard.DISRUPTIVE, lambda it, slug: it.addons.restart_addon(slug), _RUNNING
    ),
    "add_repository": Operation("Add to the store", _add_repository, _URL, needs_id=False),
    "remove_repository": Operation(
        "Take out of the store", _remove_repository, _URL, needs_id=False
    ),
    "refresh": Operation("Look for new apps and versions", _refresh, needs_id=False),
}
