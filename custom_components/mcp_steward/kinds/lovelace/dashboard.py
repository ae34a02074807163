"""Dashboards, in storage or in YAML."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
import re
from typing import Any, override
from weakref import WeakKeyDictionary

import probatio

from homeassistant.core import Context
from homeassistant.util import slugify

from ...automation.behavior import Behavior, Revision
from ...automation.parser import parse_dashboard
from ...compat import lookups, lovelace
from ...compat.components import require_loaded
from ...compat.lovelace import MAIN, SETTINGS, Board
from ...compat.storage import save
from ...config_files.trees import Trees
from ...helpers.thread_bridge import compute, in_thread, run_on
from ...model.effects import Effect, Hazard
from ...model.errors import Code, StewardError
from ...model.validation import ValidationIssue
from ...model.values import drop_empty, encode
from ...yamledit import same
from ..base import Edit, EditRequest, Impact, Item, Kind, Operation, Workspace
from ..common.preference import Preference
from ..common.shapes import normalised, schema_issues, tag_issues
from .cards import describe_card, describe_cards
from .features import misfits
from .layout import dead_links, layout_issues, outline_of
from .scripts import adds_script

_OUTLINE_FROM = 6000
_CARD_TOPIC = re.compile(r"cards?[\s:/]+(.+)|([\w-]+) card")
# A body may have a title of its own, beside the one in the sidebar.
_SHOWN_AS = {key: f"page_{key}" for key in SETTINGS}
_STORED_AS = {shown: key for key, shown in _SHOWN_AS.items()}


def _settings_schema() -> probatio.Schema:
    return probatio.Schema(lovelace.settings_fields(), extra=probatio.ALLOW_EXTRA)


class DefaultDashboard(Preference):
    """The dashboard that opens first, for those who have not picked their own."""

    name = "default_dashboard"

    @override
    async def read(self, workspace: Workspace) -> dict[str, Any]:
        store = await run_on(workspace.hass.loop, lovelace.async_system_settings(workspace.hass))
        return drop_empty(dashboard=(store.data.get("core") or {}).get("default_panel"))

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        async def choose() -> Any:
            store = await lovelace.async_system_settings(workspace.hass)
            core = (store.data.get("core") or {}) | {"default_panel": edit.after.get("dashboard")}
            await store.async_set_item("core", {k: it for k, it in core.items() if it is not None})
            return store

        await save(workspace.hass, await run_on(workspace.hass.loop, choose()))
        return edit


async def _plan_default(_: Workspace, item: Item, __: Mapping[str, Any]) -> list[EditRequest]:
    return DefaultDashboard.choose(dashboard=item.id)


class Dashboard(Kind):
    """The kind `dashboard`. Its settings and its views are one config."""

    name = "dashboard"
    description = (
        "The id is its URL path; 'default' is the one that opens first. Read one view or card "
        "with path, and add a card with a patch to /views/[path=office]/cards/- (in a view of "
        "sections, /views/0/sections/0/cards/-). A YAML dashboard shows its includes filled in, "
        "and each edit goes to the file that holds that part. Describe 'cards' for the types."
    )
    fields = {
        "title": "In the sidebar",
        "icon": "",
        "show_in_sidebar": "",
        "require_admin": "",
        "views": "List of {title, path, icon, badges, cards}, or with type: sections, "
        "sections: [{type: grid, cards}]",
        "strategy": "In place of views, to have them generated",
    }
    example = {
        "title": "Upstairs",
        "views": [{"path": "lights", "cards": [{"type": "tile", "entity": "light.bedroom"}]}],
    }
    operations = {"set_default": Operation("Make it open first", _plan_default, edits=True)}
    events = ("lovelace_updated", "panels_updated")
    has_body = True

    def __init__(self) -> None:
        self._unreadable: WeakKeyDictionary[Workspace, list[str]] = WeakKeyDictionary()

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        items, unreadable = [], []
        for path in await run_on(workspace.hass.loop, lovelace.async_paths(workspace.hass)):
            try:
                if item := await self.get(workspace, path):
                    items.append(item)
            except StewardError as err:
                unreadable.append(f"{path}: {err}")
        self._unreadable[workspace] = unreadable
        return items

    @override
    def problems(self, workspace: Workspace) -> list[str]:
        return self._unreadable.get(workspace, [])

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        default = (await DefaultDashboard().read(workspace)).get("dashboard")
        path = (default or MAIN) if item_id == "default" else item_id.strip("/")
        if (board := await _board(workspace, path)) is None:
            return None
        facts = drop_empty(default=path == default or None)
        if file := board.file:
            trees = Trees(workspace.files)
            config = await in_thread(lambda: trees.read(trees.open(file))) or {}
            if not isinstance(config, dict):
                raise StewardError(Code.INVALID, f"{board.file} does not hold a mapping.")
            facts["settings"] = board.settings
        else:
            config = board.settings | {
                _SHOWN_AS.get(key, key): it for key, it in board.body.items()
            }
        name = board.settings.get("title", path)
        return Item(id=path, name=name, config=config, file=board.file, facts=facts)

    @override
    async def describe(self, workspace: Workspace, topic: str) -> Any:
        if found := _CARD_TOPIC.fullmatch(topic):
            return describe_card(found[1] or found[2])
        return describe_cards() if topic in ("card", "cards") else None

    @override
    def outline(self, item: Item) -> Any:
        return outline_of(item.config) if len(encode(item.config)) > _OUTLINE_FROM else None

    @override
    async def new_id(self, workspace: Workspace, config: Any) -> str:
        stem = slugify(str(config.get("title") or "new"), separator="-")[:60].strip("-")
        stem = stem if "-" in stem else f"dashboard-{stem}"
        paths = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(
            it
            for it in paths
            if not lookups.has_panel(workspace.hass, it)
            and (self.name, it) not in workspace.planned
        )

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        board = await _board(workspace, edit.id)
        if board is None:
            _check_new(workspace, edit)
        elif board.file or not board.settings:
            _check_fixed(edit, board)
            if board.file:
                await compute(_write_yaml, workspace, board.file, edit.after)
            return edit
        return await compute(normalised, _settings_schema(), edit, data=edit.after)

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        async def config_of(path: str) -> Any:
            with suppress(StewardError):
                return item.config if (item := await self.get(workspace, path)) else None
            return None

        issues = await layout_issues(edit.after, partial(misfits, workspace))
        issues += await dead_links(workspace, edit, config_of)
        if edit.file:
            return issues
        if edit.before is not None and "title" not in edit.before:
            return issues + await compute(tag_issues, edit.after)
        return issues + await compute(schema_issues, _settings_schema(), edit.after)

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        before, after = [await compute(parse_dashboard, it) for it in (edit.before, edit.after)]
        taps = [Revision(f"dashboard {edit.id}", before, after, on_tap=True)]
        if edit.restoring or not await compute(adds_script, edit.before, edit.after):
            return Impact(revisions=taps)
        action = f"put JavaScript in dashboard {edit.id}"
        return Impact(
            revisions=taps, hazards=[Effect(action=action, kind=self.name, hazard=Hazard.CODE)]
        )

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        hass = workspace.hass
        if edit.file:
            await run_on(hass.loop, lovelace.async_reload(hass, edit.id))
            return edit
        old, new = _split(edit.before), _split(edit.after)
        keeps_body = await compute(same, old and old.body, new and new.body)
        if old and new and keeps_body:
            new = replace(new, body=old.body)
        done = await run_on(hass.loop, lovelace.async_swap(hass, edit.id, old, new))
        # A rollback has no plan. It leaves alone what somebody else has saved.
        if not done and workspace.planned:
            raise StewardError(
                Code.CONFLICT,
                f"Somebody saved the dashboard '{edit.id}' just now.",
                next="Read it again with ha_get, and make your edit on that.",
            )
        return edit

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        await run_on(workspace.hass.loop, lovelace.async_save_settings(workspace.hass))

    @override
    def tap_actions(self, config: Any) -> Behavior:
        return parse_dashboard(config)


async def _board(workspace: Workspace, path: str) -> Board | None:
    return await run_on(workspace.hass.loop, lovelace.async_read(workspace.hass, path))


def _write_yaml(workspace: Workspace, file: str, config: Any) -> None:
    trees = Trees(workspace.files)
    trees.write(partial(trees.open, file), config)
    # One tag that does not resolve would keep the whole dashboard from loading.
    workspace.files.resolve(file, trees.open(file).value)


def _split(config: dict[str, Any] | None) -> Board | None:
    if config is None:
        return None
    return Board(
        {key: it for key, it in config.items() if key in SETTINGS},
        {_STORED_AS.get(key, key): it for key, it in config.items() if key not in SETTINGS},
    )


def _check_new(workspace: Workspace, edit: Edit) -> None:
    path = edit.id
    require_loaded(workspace.hass, "lovelace")
    if edit.file:
        raise StewardError(
            Code.INVALID, "A YAML dashboard is declared under lovelace: in the configuration."
        )
    if path == MAIN:
        return
    if lookups.has_panel(workspace.hass, path):
        raise StewardError(Code.CONFLICT, f"Another page has the URL path '{path}'.")
    if not edit.restoring and not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)+", path):
        raise StewardError(
            Code.INVALID,
            f"'{path}' is no URL path: use lower-case words with a hyphen, as my-home.",
        )


def _check_fixed(edit: Edit, board: Board) -> None:
    """Refuse what would change the entry of a dashboard whose entry is not in storage."""
    settings = SETTINGS[1:] if board.file else SETTINGS
    if edit.after is None or any(edit.after.get(key) != edit.before.get(key) for key in settings):
        where = (
            "is under lovelace: in the configuration; edit it with the kind 'file', and restart"
            if board.file
            else "is made at Home Assistant's next start"
        )
        raise StewardError(
            Code.INVALID,
            f"Only the content of '{edit.id}' can change here. Its entry, with its icon and its "
            f"place in the sidebar, {where}.",
        )
