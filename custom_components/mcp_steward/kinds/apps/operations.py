"""What `ha_operate` can do to an app and to the store."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from homeassistant.core import Context

from ...compat.supervisor import ask, carry_out, model
from ...model.arguments import Arg
from ...model.effects import Hazard
from ...model.errors import Code, StewardError
from ...model.near import unknown
from ...model.plan import Outcome, Status
from ...model.values import drop_empty
from ..base import Action, Item, Operation, Workspace
from ..common.extensions import waits

if TYPE_CHECKING:
    from aiohasupervisor.models import InstalledAddon, InstalledAddonComplete

_RUNNING = ("started", "startup")
# An app that is ended by the signal to stop, and does not exit by itself, shows "error".
_ENDED = ("stopped", "error")
_BUILT_IN = ("core", "local")


async def installed(workspace: Workspace, item: Item) -> InstalledAddonComplete:
    """Return all about an app, which must be installed."""
    if not item.config:
        raise StewardError(Code.INVALID, f"'{item.name}' is not an installed app.")
    return await ask(workspace.hass, lambda it: it.addons.addon_info(item.id))


def _action(
    workspace: Workspace,
    item: Item,
    send: Callable[[], Awaitable[None]],
    done: Callable[[InstalledAddon | None], bool],
    why: tuple[str, Hazard],
) -> Action:
    async def run(_: Context) -> Mapping[str, Any] | Outcome:
        await send()
        apps = await ask(workspace.hass, lambda it: it.addons.list())
        app = next((it for it in apps if it.slug == item.id), None)
        now = drop_empty(
            id=item.id, state=app.state if app else "absent", version=app and app.version
        )
        if not done(app):
            raise StewardError(
                Code.FAILED,
                f"The Supervisor accepted '{why[0]}', but the app does not show it.",
                **now,
                next=f"Read ha_get_logs with source {item.id}.",
            )
        if app and app.state == "startup":
            advice = (
                f"It has not passed its health check yet. Read ha_get_logs with source {item.id}."
            )
            return Outcome(Status.UNKNOWN, now | {"next": advice})
        return now

    return Action(run=run, impact=waits(*why))


def _switch(verb: str, hazard: Hazard, states: tuple[str, ...]) -> Operation:
    async def plan(workspace: Workspace, item: Item, _: Mapping[str, Any]) -> Action:
        # One that runs once may have ended by the time that it is read back.
        runs_once = (await installed(workspace, item)).startup == "once"
        wanted = (*states, "stopped") if runs_once else states
        return _action(
            workspace,
            item,
            lambda: carry_out(workspace.hass, f"/addons/{item.id}/{verb}"),
            lambda it: bool(it and it.state in wanted),
            (f"{verb} {item.name}", hazard),
        )

    return Operation(f"{verb.capitalize()} it", plan)


async def _install(workspace: Workspace, item: Item, _: Mapping[str, Any]) -> Action:
    if item.facts.get("state") != "in_store":
        raise StewardError(Code.CONFLICT, f"'{item.name}' is not an app that awaits installing.")
    await ask(workspace.hass, lambda it: it.store.addon_availability(item.id))
    app = await ask(workspace.hass, lambda it: it.store.addon_info(item.id))
    source = await ask(workspace.hass, lambda it: it.store.repository_info(app.repository))
    why = f"install {app.name} {app.version_latest} from {source.source}", Hazard.CODE
    send = partial(ask, workspace.hass, lambda it: it.store.install_addon(item.id))
    return _action(workspace, item, send, bool, why)


async def _update(workspace: Workspace, item: Item, data: Mapping[str, Any]) -> Action:
    app = await installed(workspace, item)
    if not app.update_available:
        raise StewardError(Code.CONFLICT, f"{app.name} {app.version} is the latest version.")
    options = model("StoreAddonUpdate")(backup=data["backup"])
    return _action(
        workspace,
        item,
        lambda: ask(workspace.hass, lambda it: it.store.update_addon(item.id, options)),
        lambda it: bool(it and it.version != app.version),
        (f"update {app.name} from {app.version} to {app.version_latest}", Hazard.CODE),
    )


async def _uninstall(workspace: Workspace, item: Item, _: Mapping[str, Any]) -> Action:
    await installed(workspace, item)
    why = f"uninstall {item.name} and erase its data", Hazard.DISRUPTIVE
    send = partial(carry_out, workspace.hass, f"/addons/{item.id}/uninstall")
    return _action(workspace, item, send, lambda it: not it, why)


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
        await carry_out(workspace.hass, "/store/repositories", {"repository": url})
        if not (added := (await repositories(workspace)).keys() - before.keys()):
            raise StewardError(Code.FAILED, "The store does not list the new repository.")
        return {"repository": min(added)}

    return Action(run=run, impact=waits(f"add {url} to the app store", Hazard.CODE))


async def _remove_repository(workspace: Workspace, _: None, data: Mapping[str, Any]) -> Action:
    known = await repositories(workspace)
    slug = next((key for key, url in known.items() if data["url"] in (key, url)), None)
    if slug is None:
        raise unknown("repository", data["url"], known.values())
    if slug in _BUILT_IN:
        raise StewardError(Code.INVALID, "The Supervisor keeps its own repositories.")
    apps = await ask(workspace.hass, lambda it: it.addons.list())
    if users := [it.name for it in apps if it.repository == slug]:
        raise StewardError(Code.CONFLICT, "Installed apps come from it.", used_by=users)

    async def run(_: Context) -> Mapping[str, Any]:
        await carry_out(workspace.hass, f"/store/repositories/{slug}", method="delete")
        if slug in await repositories(workspace):
            raise StewardError(Code.FAILED, "The store still lists the repository.")
        return {"removed": known[slug]}

    return Action(run=run, impact=waits(f"remove {known[slug]} from the app store", Hazard.FINAL))


async def _refresh(workspace: Workspace, *_: Any) -> Action:
    await repositories(workspace)

    async def run(_: Context) -> Mapping[str, Any]:
        await carry_out(workspace.hass, "/store/reload")
        apps = await ask(workspace.hass, lambda it: it.addons.list())
        return {"updates": {it.slug: it.version_latest for it in apps if it.update_available}}

    return Action(run=run)


_URL = {"url": Arg("string", required=True, aliases=("repository",))}
OPERATIONS = {
    "install": Operation("Install it from the store, without starting it", _install),
    "update": Operation(
        "Install its latest version",
        _update,
        {"backup": Arg("boolean", "make a backup first, unless false", default=True)},
    ),
    "uninstall": Operation("Remove it with its data", _uninstall),
    "start": _switch("start", Hazard.CODE, _RUNNING),
    "stop": _switch("stop", Hazard.DISRUPTIVE, _ENDED),
    "restart": _switch("restart", Hazard.DISRUPTIVE, _RUNNING),
    "add_repository": Operation("Add to the store", _add_repository, _URL, needs_id=False),
    "remove_repository": Operation(
        "Take out of the store", _remove_repository, _URL, needs_id=False
    ),
    "refresh": Operation("Look for new apps and versions", _refresh, needs_id=False),
}
