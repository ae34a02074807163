"""Blueprints of automations and scripts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, override

from homeassistant.core import Context
from homeassistant.util import slugify

from ..automation.behavior import Revision
from ..compat import blueprints, loading
from ..compat.components import require_loaded
from ..config_files import names_for
from ..helpers.thread_bridge import call_on, run_on, yield_periodically
from ..model.arguments import Arg
from ..model.errors import Code, StewardError
from ..model.trees import along, leaves, rebuilt
from ..model.validation import ValidationIssue
from ..model.values import drop_empty, truncate
from ..yamledit import Document, Tagged, YamlEditError, same
from .automation import Automation
from .base import Edit, EditRequest, Impact, Item, Kind, Operation, Workspace
from .common.blueprint_files import DOMAINS, blueprint_file, blueprint_paths
from .common.yaml_object import YamlObject
from .script import Script

_USERS: dict[str, YamlObject] = {"automation": Automation(), "script": Script()}


def users_of(workspace: Workspace, blueprint_id: str) -> list[Edit]:
    """Return the objects that use a blueprint, as edits that change nothing."""
    domain, _, path = blueprint_id.partition("/")
    objects = workspace.files.objects(domain)
    return [
        Edit(
            kind=domain,
            id=name,
            before=it.data,
            after=it.data,
            file=it.file,
        )
        for name, it in zip(names_for(objects), objects, strict=True)
        if isinstance(it.data, dict)
        and isinstance(use := it.data.get("use_blueprint"), dict)
        and use.get("path") == path
    ]


def _header(config: Any) -> Mapping[str, Any]:
    header = config.get("blueprint") if isinstance(config, dict) else None
    return header if isinstance(header, dict) else {}


async def _plan_import(workspace: Workspace, _: None, data: Mapping[str, Any]) -> list[EditRequest]:
    hass, url = workspace.hass, data["url"]
    fetched = await run_on(hass.loop, blueprints.async_fetch(hass, url))
    blueprint_id = f"{fetched.blueprint.domain}/{fetched.suggested_filename}.yaml"
    known = await Blueprint().get(workspace, blueprint_id)
    if known and not data.get("overwrite"):
        raise StewardError(
            Code.CONFLICT, f"{blueprint_id} exists already; set overwrite to update it."
        )
    try:
        document = Document.parse(fetched.raw_data).set(("blueprint", "source_url"), url)
    except YamlEditError as err:
        raise StewardError(Code.INVALID, f"The blueprint cannot be read: {err}") from err
    edit = Edit(
        kind="blueprint",
        id=blueprint_id,
        before=known.config if known else None,
        after=document.data,
        kept=document.text,
    )
    return [EditRequest(kind="blueprint", exact=edit)]


class Blueprint(Kind):
    """The kind `blueprint`. Each is one file under blueprints/."""

    name = "blueprint"
    compiles_templates = True
    takes_variables = True
    description = (
        "Its id is such as automation/author/name.yaml, which use_blueprint names as "
        "author/name.yaml. Write an input as the text '!input name'."
    )
    example = {
        "blueprint": {
            "name": "On at sunset",
            "domain": "automation",
            "input": {"light": {"selector": {"entity": {}}}},
        },
        "triggers": [{"trigger": "sun", "event": "sunset"}],
        "actions": [{"action": "light.turn_on", "target": {"entity_id": "!input light"}}],
    }
    has_body = True
    synonyms = Automation.synonyms
    operations = {
        "import": Operation(
            "Download one from the forum, GitHub or a gist",
            _plan_import,
            fields={"url": Arg("string", required=True), "overwrite": Arg("boolean")},
            needs_id=False,
            edits=True,
        )
    }

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        found = []
        async for blueprint_id in yield_periodically(
            [it for domain in DOMAINS for it in blueprint_paths(workspace, domain)]
        ):
            try:
                found.append(await self.get(workspace, blueprint_id))
            except StewardError as err:
                found.append(Item(id=blueprint_id, name="", config={}, facts={"error": str(err)}))
        return [it for it in found if it]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        if not item_id.endswith(".yaml"):
            return None
        for blueprint_id in (
            [item_id]
            if item_id.partition("/")[0] in DOMAINS
            else [f"{it}/{item_id}" for it in DOMAINS]
        ):
            if workspace.files.read(file := blueprint_file(blueprint_id)) is not None:
                config = workspace.files.document(file).data or {}
                users = truncate([it.id for it in users_of(workspace, blueprint_id)], 10)
                return Item(
                    id=blueprint_id,
                    name=str(_header(config).get("name", "")),
                    config=config,
                    file=file,
                    facts=drop_empty(used_by=users),
                )
        return None

    @override
    async def new_id(self, workspace: Workspace, config: Any) -> str:
        header = _header(config)
        name = slugify(str(header.get("name", "blueprint")))
        return f"{header.get('domain', 'automation')}/local/{name}.yaml"

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        file = blueprint_file(edit.id)
        require_loaded(workspace.hass, edit.id.partition("/")[0])
        if edit.after is None:
            workspace.files.write(file, None)
        elif edit.kept and not edit.restoring:
            # An import keeps its author's comments.
            workspace.files.write(file, edit.kept)
        else:
            workspace.files.write(file, workspace.files.document(file).set((), edit.after))
        return replace(edit, file=file, kept=None)

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        domain = edit.id.partition("/")[0]
        try:
            await call_on(workspace.hass.loop, blueprints.async_parse, domain, edit.after)
        except StewardError as err:
            return [ValidationIssue(str(err))]
        return await _own_issues(workspace, domain, edit.after) + [
            ValidationIssue(f"It would break the {domain} '{user.id}': {issue.message}")
            for user in users_of(workspace, edit.id)
            for issue in await _USERS[domain].check(workspace, user)
        ]

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        if edit.before and edit.after and same(_behaviour(edit.before), _behaviour(edit.after)):
            return Impact()
        revisions: list[Revision] = []
        for user in users_of(workspace, edit.id):
            revisions += (await _USERS[user.kind].impact(workspace, user)).revisions
        return Impact(revisions=revisions)

    @override
    def provides(self, workspace: Workspace, edit: Edit) -> Iterable[tuple[str, str]]:
        return [("blueprint", edit.id.partition("/")[2])]

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        await run_on(
            workspace.hass.loop, blueprints.async_forget(workspace.hass, edit.id.partition("/")[0])
        )
        for user in users_of(workspace, edit.id):
            await _USERS[user.kind].apply(
                workspace, replace(user, restoring=edit.restoring), context
            )
        return edit


async def _own_issues(
    workspace: Workspace, domain: str, config: dict[str, Any]
) -> list[ValidationIssue]:
    """Validate the parts of the body that no input has a say in."""
    body = {key: it for key, it in config.items() if key != "blueprint"}
    blank = rebuilt(body, lambda _, leaf: None if isinstance(leaf, Tagged) else leaf)
    issues = await run_on(
        workspace.hass.loop, loading.async_issues(workspace.hass, domain, "blueprint", blank)
    )
    return [
        it
        for it in issues
        if not any(isinstance(leaf, Tagged) for _, leaf in leaves(list(along(body, it.path))[-1]))
    ]


def _behaviour(config: Mapping[str, Any]) -> dict[str, Any]:
    return {**config, "blueprint": _header(config).get("input")}
