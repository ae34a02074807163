"""The scripts and styles that dashboards load."""

import base64
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, override

import probatio

from homeassistant.core import Context

from ...compat import lovelace
from ...compat.components import require_loaded
from ...compat.storage import flush_store
from ...helpers.thread_bridge import run_on
from ...model.effects import Effect, Hazard
from ...model.errors import Code, StewardError
from ...model.validation import ValidationIssue
from ...model.values import drop_empty
from ..base import Edit, Impact, Item, Workspace
from ..common.assigned import Assigned, undo_of
from ..common.shapes import normalised, schema_issues

_INLINE_CHARACTERS = 128_000
_FIELDS = probatio.Schema(
    {
        probatio.Optional("type"): probatio.In(lovelace.RESOURCE_TYPES),
        probatio.Optional("url"): probatio.All(
            str, probatio.Match(r"(https?:/)?/\S+$", msg="must start with / or https://")
        ),
        probatio.Optional("content"): probatio.All(
            str, probatio.Length(min=1, max=_INLINE_CHARACTERS)
        ),
    }
)


def _schema(config: Any) -> dict[str, Any]:
    valid: dict[str, Any] = _FIELDS(config)
    if ("url" in valid) == ("content" in valid):
        raise probatio.Invalid("give either url or content")
    is_style = valid.get("url", "").partition("?")[0].endswith(".css")
    return {"type": "css" if is_style else "module"} | valid


def _inline_prefix(sort: str | None) -> str:
    media = sort if sort in ("css", "html") else "javascript"
    return f"data:text/{media};charset=utf-8;base64,"


def _to_store(config: dict[str, Any]) -> dict[str, Any]:
    url = config.get("url") or (
        _inline_prefix(config["type"]) + base64.b64encode(config["content"].encode()).decode()
    )
    return {"res_type": config["type"], "url": url}


def _item(entry: dict[str, Any]) -> Item:
    sort, url = entry.get("type"), entry.get("url", "")
    config = drop_empty(type=sort, url=url)
    if url.startswith(prefix := _inline_prefix(sort)):
        with suppress(ValueError):
            config = {"type": sort, "content": base64.b64decode(url.removeprefix(prefix)).decode()}
    name = f"inline: {config['content'][:60]}" if "content" in config else url[:200]
    return Item(id=entry.get("id") or url, name=name, config=config, facts=drop_empty(type=sort))


def _resources(workspace: Workspace) -> Any:
    require_loaded(workspace.hass, "lovelace")
    return lovelace.resources(workspace.hass)


class DashboardResource(Assigned):
    """The kind `dashboard_resource`.

    Inline content is kept in a data URL, so it needs no file and no outside host.
    """

    name = "dashboard_resource"
    description = (
        "A custom card or a style sheet that every dashboard loads. JavaScript waits for a "
        "person. Browsers load it at their next refresh."
    )
    fields = {
        "type": "module (default), css, or js for old scripts",
        "url": "Such as /local/my-card.js for www/my-card.js",
        "content": "The code itself, in place of url",
    }
    example = {"type": "module", "url": "/local/my-card.js"}

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        resources = _resources(workspace)

        async def entries() -> list[dict[str, Any]]:
            # They are loaded on first use.
            await resources.async_get_info()
            return list(resources.async_items())

        return [_item(it) for it in await run_on(workspace.hass.loop, entries())]

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        if not hasattr(_resources(workspace), "store"):
            raise StewardError(
                Code.INVALID,
                "This home lists its resources under lovelace: in the configuration. Edit them "
                "with the kind 'file', then call lovelace.reload_resources.",
            )
        return normalised(_schema, edit)

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        issues = schema_issues(_schema, edit.after)
        if (url := edit.after.get("url")) and any(
            it.id != edit.id and it.config.get("url") == url for it in await self.items(workspace)
        ):
            issues.append(ValidationIssue("Another resource loads this URL already.", ("url",)))
        return issues

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        if edit.after is None or edit.after.get("type") == "css":
            return Impact(undo=undo_of(edit))
        action = f"load {edit.after.get('url', 'inline JavaScript')[:200]} in every browser"
        return Impact(hazards=[Effect(action=action, kind=self.name, hazard=Hazard.CODE)])

    @override
    async def add(self, workspace: Workspace, edit: Edit, context: Context) -> str:
        work = _resources(workspace).async_create_item(_to_store(edit.after))
        return str((await run_on(workspace.hass.loop, work))["id"])

    @override
    async def update(self, workspace: Workspace, item: Item, edit: Edit, context: Context) -> str:
        work = _resources(workspace).async_update_item(item.id, _to_store(edit.after))
        await run_on(workspace.hass.loop, work)
        return item.id

    @override
    async def remove(self, workspace: Workspace, item: Item, context: Context) -> None:
        await run_on(workspace.hass.loop, _resources(workspace).async_delete_item(item.id))

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        await flush_store(workspace.hass, _resources(workspace).store)
