"""The kind `app`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, override

from homeassistant.core import Context

from ...compat.supervisor import ask, carry_out, without_options
from ...model.effects import Hazard
from ...model.validation import ValidationIssue
from ...model.values import drop_empty
from ..base import Edit, Impact, Item, Workspace
from ..common.extensions import Operated, blurb, prose, waits
from .operations import OPERATIONS, installed, repositories
from .options import (
    as_stored,
    config_of,
    fixed_settings,
    issues_in,
    require_stored,
    require_writable,
    unknown_options,
    unsealed,
)
from .request import REQUEST

if TYPE_CHECKING:
    from aiohasupervisor.models import InstalledAddon, InstalledAddonComplete, StoreAddon

_STORE = Item(id="store", name="App store", config={}, facts={"read": "path repositories"})
_HARMLESS = frozenset({"watchdog", "ingress_panel"})
_DETAILS = (
    *("description", "url", "repository", "version_latest", "stage", "available", "rating"),
    *("full_access", "host_network", "docker_api", "homeassistant_api", "supervisor_role"),
)


def _installed(app: InstalledAddon) -> Item:
    update = app.version_latest if app.update_available else None
    facts = drop_empty(installed=app.version, state=app.state, update=update)
    return Item(id=app.slug, name=app.name, config={}, facts=facts)


def _offered(app: StoreAddon) -> Item:
    facts = {"state": "in_store", "about": blurb(app.description)}
    return Item(id=app.slug, name=app.name, config={}, facts=facts)


async def _info(workspace: Workspace, slug: str) -> InstalledAddonComplete:
    return await ask(workspace.hass, lambda it: it.addons.addon_info(slug))


class App(Operated):
    """The kind `app`.

    Its settings are a config, and all else is an operation, which cannot be undone.
    """

    name = "app"
    description = (
        "An app (add-on); the id is its slug. ha_list shows those installed, then the store: "
        "filter by 'installed' or by any words. ha_get paths: details, schema (of its options), "
        "stats, documentation, changelog; and repositories, of the id 'store'. Its log is "
        "ha_get_logs with the slug as source. New options count from its next start."
    )
    fields = {
        "options": "All of its own options; change one with a patch to /options/<name>",
        "boot": "auto or manual",
        "auto_update": "",
        "watchdog": "Restart it when it fails",
        "ingress_panel": "Show it in the sidebar",
        "network": "The host's port for each of its own; null closes it",
    }
    example = {"watchdog": True}
    operations = {**OPERATIONS, "request": REQUEST}
    reports = ("details", "schema", "stats", "documentation", "changelog", "repositories")

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        own = await ask(workspace.hass, lambda it: it.addons.list())
        store = await ask(workspace.hass, lambda it: it.store.addons_list())
        return [*map(_installed, own), _STORE, *(_offered(it) for it in store if not it.installed)]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        # A caller's text never becomes part of an address: only a slug from a list does.
        if any(it.slug == item_id for it in await ask(workspace.hass, lambda it: it.addons.list())):
            app = await _info(workspace, item_id)
            return replace(_installed(app), config=config_of(app))
        return await super().get(workspace, item_id)

    @override
    async def report(self, workspace: Workspace, item: Item, name: str) -> Any:
        hass, slug = workspace.hass, item.id
        if name == "repositories" or item is _STORE:
            return await repositories(workspace)
        if name == "details":
            app = await ask(hass, lambda it: it.store.addon_info(slug))
            return {key: getattr(app, key) for key in _DETAILS}
        if name == "documentation":
            return prose(await ask(hass, lambda it: it.store.addon_documentation(slug)))
        if name == "changelog":
            return prose(await ask(hass, lambda it: it.store.addon_changelog(slug)))
        schema = (await installed(workspace, item)).schema
        if name == "schema":
            return schema
        return (await ask(hass, lambda it: it.addons.addon_stats(slug))).to_dict()

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        edit = await super().stage(workspace, edit)
        if "options" not in _changed(edit):
            return edit
        app, options = await _info(workspace, edit.id), edit.after["options"]
        require_writable(app, options)
        # An undo cannot bring back a key that the app no longer knows.
        before = options if edit.restoring else edit.before["options"]
        stored = as_stored(app.schema or (), options, before)
        return replace(edit, after={**edit.after, "options": stored})

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        app, changed = await _info(workspace, edit.id), _changed(edit)
        issues = issues_in(app, edit.after) or fixed_settings(app, changed)
        if issues or "options" not in changed:
            return issues
        if unknown := list(unknown_options(app.schema or (), edit.after["options"])):
            return unknown
        options = unsealed(app, edit.after["options"])
        verdict = await ask(
            workspace.hass, lambda it: it.addons.addon_config_validate(edit.id, options)
        )
        return (
            []
            if verdict.valid
            else [ValidationIssue(without_options(verdict.message), ("options",))]
        )

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        # Options can name commands, packages and who may sign in.
        risky = [key for key in _changed(edit) if key not in _HARMLESS]
        return waits(f"set {', '.join(risky)} of {edit.id}", Hazard.CODE) if risky else Impact()

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        app = await _info(workspace, edit.id)
        now = config_of(app)
        # Saving options rewrites them all, so the rollback of a refused edit must send nothing.
        fields = {key: edit.after[key] for key in _changed(edit) if edit.after[key] != now.get(key)}
        if "options" in fields:
            fields["options"] = unsealed(app, fields["options"])
            require_writable(app, fields["options"])
        if fields:
            await carry_out(workspace.hass, f"/addons/{edit.id}/options", fields)
        if "options" in fields:
            stored = (await _info(workspace, edit.id)).options
            require_stored(app, fields["options"], stored)
        return edit


def _changed(edit: Edit) -> list[str]:
    return [key for key, it in edit.after.items() if it != edit.before.get(key)]
