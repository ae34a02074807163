"""Themes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, override

from homeassistant.core import Context

from ...compat.components import require_loaded
from ...compat.lovelace import THEMES, default_themes, loaded_themes, save_default_themes
from ...compat.services import call_service
from ...config_files.includes import Spot
from ...config_files.trees import Trees
from ...helpers.thread_bridge import call_on, yield_periodically
from ...model.arguments import Arg
from ...model.errors import Code, StewardError
from ...model.validation import ValidationIssue
from ...model.values import drop_empty
from ..base import Edit, EditRequest, Item, Kind, Operation, Workspace
from ..common.preference import Preference
from ..common.shapes import schema_issues

_MODE = {"mode": Arg("string", "light (default) or dark", choices=("light", "dark"))}


async def _call(workspace: Workspace, service: str, data: dict[str, str], context: Context) -> None:
    # These services are for admins, which a caller need not be. The policy has decided by now.
    await call_service(workspace.hass, f"frontend.{service}", data, Context(parent_id=context.id))


class DefaultTheme(Preference):
    """The themes of those who have not picked their own."""

    name = "default_theme"

    @override
    async def read(self, workspace: Workspace) -> dict[str, Any]:
        require_loaded(workspace.hass, "frontend")
        return default_themes(workspace.hass)

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        names = {"name": edit.after["light"], "name_dark": edit.after["dark"]}
        await _call(workspace, "set_theme", names, context)
        await save_default_themes(workspace.hass)
        return edit


async def _plan_default(
    _: Workspace, item: Item | None, data: Mapping[str, Any]
) -> list[EditRequest]:
    mode = data.get("mode", "light")
    own = THEMES.DEFAULT_THEME if mode == "light" else THEMES.VALUE_NO_THEME
    return DefaultTheme.choose(**{mode: item.id if item else own})


class Theme(Kind):
    """The kind `theme`. Each is edited in the file that holds it."""

    name = "theme"
    description = "The id is its name, and the config its CSS variables, without the dashes."
    fields = {
        "primary-color": "And any other variable; each value is text",
        "modes": "{light: {...}, dark: {...}}, for variables that differ",
    }
    example = {"primary-color": "#00695c", "modes": {"dark": {"primary-color": "#4db6ac"}}}
    operations = {
        "set_default": Operation("Make it the default", _plan_default, _MODE, edits=True),
        "clear_default": Operation(
            "Go back to Home Assistant's own", _plan_default, _MODE, needs_id=False, edits=True
        ),
    }
    events = ("themes_updated",)
    has_body = True

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        trees = Trees(workspace.files)
        found = {name: spot for _, name, spot in _entries(trees)}
        items = [
            self._item(workspace, trees, *it) async for it in yield_periodically(found.items())
        ]
        return [it for it in items if it]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        trees = Trees(workspace.files)
        spot = {name: spot for _, name, spot in _entries(trees)}.get(item_id)
        return self._item(workspace, trees, item_id, spot) if spot else None

    def _item(self, workspace: Workspace, trees: Trees, name: str, spot: Spot) -> Item | None:
        try:
            config, spot = trees.read(spot), trees.walk.follow(spot)
            line = workspace.files.document(spot.file).line(spot.path)
        except StewardError:
            return None
        if not isinstance(config, dict):
            return None
        facts = drop_empty(
            default_for=[mode for mode, it in default_themes(workspace.hass).items() if it == name],
            state=None if name in loaded_themes(workspace.hass) else "not loaded",
        )
        return Item(id=name, name=name, config=config, file=spot.file, line=line, facts=facts)

    @override
    def problems(self, workspace: Workspace) -> list[str]:
        trees = Trees(workspace.files)
        for _, _, spot in _entries(trees):
            trees.walk.follow(spot)
        return [it.message for it in trees.walk.problems]

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        require_loaded(workspace.hass, "frontend")
        if edit.id in (THEMES.DEFAULT_THEME, THEMES.VALUE_NO_THEME):
            raise StewardError(
                Code.INVALID, f"Home Assistant keeps the name '{edit.id}' to itself."
            )
        if edit.after is None and edit.id in default_themes(workspace.hass).values():
            raise StewardError(
                Code.CONFLICT, f"'{edit.id}' is a default theme. Use set_default or clear_default."
            )
        trees = Trees(workspace.files)
        if not trees.under("frontend", "themes"):
            raise StewardError(
                Code.INVALID,
                "Home Assistant loads no themes yet.",
                next="In configuration.yaml, set frontend: themes: to "
                "'!include_dir_merge_named themes', with the kind 'file'.",
            )
        index = {name: index for index, name, _ in _entries(trees)}.get(edit.id, 0)

        def locate() -> Spot:
            return trees.under("frontend", "themes")[index]

        everyone = (trees.read(locate()) or {}) | {edit.id: edit.after}
        if edit.after is None:
            del everyone[edit.id]
        trees.write(locate, everyone, edit.file)
        item = await self.get(workspace, edit.id)
        return replace(edit, file=item.file) if item else edit

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        config = workspace.files.resolve(edit.file or "", edit.after)
        return await call_on(workspace.hass.loop, schema_issues, THEMES.THEME_SCHEMA, config)

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        await _call(workspace, "reload_themes", {}, context)
        loaded = edit.id in loaded_themes(workspace.hass)
        if loaded != (edit.after is not None) and not edit.restoring:
            raise StewardError(Code.FAILED, "Home Assistant did not load the themes as written.")
        return edit


def _entries(trees: Trees) -> Iterator[tuple[int, str, Spot]]:
    """Yield each theme, after the number of the `themes:` key that leads to it."""
    for index, holder in enumerate(trees.under("frontend", "themes")):
        for name, spot in trees.walk.entries(trees.walk.follow(holder)):
            yield index, str(name), spot
