"""The items of to-do lists."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, override

import probatio

from homeassistant.components.todo import TodoItem, TodoItemStatus, TodoListEntityFeature as Can
from homeassistant.core import Context
from homeassistant.helpers import config_validation as cv

from ..helpers.thread_bridge import run_on
from ..model.validation import ValidationIssue
from ..model.values import drop_empty
from .base import Edit, Impact, Item, Workspace
from .common import holders
from .common.assigned import Assigned, UnconfirmedError
from .common.shapes import is_visible, normalised, schema_issues

_SCHEMA = probatio.Schema(
    {
        probatio.Required("list"): cv.entity_id,
        probatio.Required("summary"): probatio.All(cv.string, str.strip, probatio.Length(min=1)),
        probatio.Optional("status", default="needs_action"): probatio.In(
            ("needs_action", "completed")
        ),
        probatio.Optional("due"): holders.time_text,
        probatio.Optional("description"): cv.string,
    }
)


def _on(workspace: Workspace, entity_id: str) -> list[Item]:
    entity = holders.holder(workspace, "todo", entity_id)
    items = []
    for it in tuple(entity.todo_items or ()) if entity else ():
        facts = drop_empty(
            status=str(it.status or "needs_action"), due=it.due and holders.as_text(it.due)
        )
        config = drop_empty(list=entity_id, summary=it.summary, **facts, description=it.description)
        items.append(
            Item(
                id=f"{entity_id}/{it.uid}",
                name=it.summary or "",
                config=config,
                entity_id=entity_id,
                facts=facts,
            )
        )
    return items


def _uid(item_id: str) -> str:
    return item_id.partition("/")[2]


def _native(config: dict[str, Any], uid: str | None = None) -> TodoItem:
    return TodoItem(
        uid=uid,
        summary=config.get("summary"),
        status=TodoItemStatus(config["status"]),
        due=holders.as_time(config["due"]) if "due" in config else None,
        description=config.get("description"),
    )


class Todo(Assigned):
    """The kind `todo_item`, on any list that Home Assistant can edit."""

    name = "todo_item"
    description = (
        "An item on a to-do or shopping list. Its summary serves as its id. To list one list, "
        "filter by its entity id; for what is open, by needs_action."
    )
    fields = {
        "list": "The list's entity id or name",
        "summary": "",
        "status": "needs_action (default) or completed",
        "due": "A date, or a date and time",
        "description": "",
    }
    example = {"list": "todo.shopping_list", "summary": "Oat milk"}
    synonyms = (("list", "entity_id"), ("summary", "item"))

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        lists = sorted(workspace.registries.by_domain["todo"])
        return [it for entity_id in lists for it in _on(workspace, entity_id)]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        holders.refuse_holder_id(item_id, self.name)
        items = _on(workspace, item_id.partition("/")[0])
        return next((it for it in items if it.id == item_id), None)

    @override
    def problems(self, workspace: Workspace) -> list[str]:
        lists = is_visible(workspace, "todo")
        return [f"{it} is unavailable" for it in lists if not holders.holder(workspace, "todo", it)]

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        edit = normalised(_SCHEMA, await holders.by_id(workspace, edit, "list", "todo"))
        before, after = edit.before or {}, edit.after or {}
        if after and schema_issues(_SCHEMA, after):
            return edit
        stays = before.get("list") == after.get("list")
        if before and not stays:
            holders.require(workspace, "todo", before["list"], Can.DELETE_TODO_ITEM, "delete items")
        if not after:
            ids = [it.id for it in _on(workspace, before["list"])]
            ahead = ids[: ids.index(edit.id)] if edit.id in ids else []
            return replace(edit, kept={"after": _uid(ahead[-1]) if ahead else None})
        needs = (
            {"change items": Can.UPDATE_TODO_ITEM} if stays else {"add items": Can.CREATE_TODO_ITEM}
        )
        if "T" in after.get("due", ""):
            needs["keep a due time"] = Can.SET_DUE_DATETIME_ON_ITEM
        elif "due" in after:
            needs["keep a due date"] = Can.SET_DUE_DATE_ON_ITEM
        if "description" in after:
            needs["keep a description"] = Can.SET_DESCRIPTION_ON_ITEM
        for act, feature in needs.items():
            holders.require(workspace, "todo", after["list"], feature, act)
        return edit

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        return schema_issues(_SCHEMA, edit.after)

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        act = "add" if edit.before is None else "remove" if edit.after is None else "update"
        return holders.impact_on(edit, "list", f"todo.{act}_item")

    @override
    async def add(self, workspace: Workspace, edit: Edit, context: Context) -> str:
        config, loop = edit.after, workspace.hass.loop
        entity = await holders.acting(workspace, config["list"], context)
        known = {it.id for it in _on(workspace, config["list"])}
        await run_on(loop, entity.async_create_todo_item(_native(config)))
        now = {it.id: it for it in _on(workspace, config["list"])}
        new = [it for it in now.values() if it.id not in known and it.name == config["summary"]]
        if not new:
            raise UnconfirmedError(config["list"])
        uid = _uid(new[0].id)
        # Some lists add every item as open.
        if new[0].config["status"] != config["status"]:
            await run_on(loop, entity.async_update_todo_item(_native(config, uid)))
        if edit.kept and entity.supported_features & Can.MOVE_TODO_ITEM:
            ahead = edit.kept["after"]
            if ahead is None or f"{config['list']}/{ahead}" in now:
                await run_on(loop, entity.async_move_todo_item(uid, ahead))
        return new[0].id

    @override
    async def update(self, workspace: Workspace, item: Item, edit: Edit, context: Context) -> str:
        if item.config["list"] != edit.after["list"]:
            moved = await self.add(workspace, edit, context)
            await self.remove(workspace, item, context)
            return moved
        entity = await holders.acting(workspace, item.config["list"], context)
        work = entity.async_update_todo_item(_native(edit.after, _uid(item.id)))
        await run_on(workspace.hass.loop, work)
        return item.id

    @override
    async def remove(self, workspace: Workspace, item: Item, context: Context) -> None:
        entity = await holders.acting(workspace, item.config["list"], context)
        await run_on(workspace.hass.loop, entity.async_delete_todo_items([_uid(item.id)]))
