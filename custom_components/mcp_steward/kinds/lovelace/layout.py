"""Checking and summarising a dashboard's views and links. Home Assistant itself saves anything."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator
import re
from typing import Any
from urllib.parse import unquote

from ...compat.lovelace import MAIN, panel_paths
from ...helpers.thread_bridge import yield_periodically
from ...model.near import nearest
from ...model.trees import Path, leaves
from ...model.validation import ValidationIssue
from ...model.values import drop_empty
from ..base import Edit, Workspace
from .cards import CARDS, UNLISTED

_KEYS = ("navigation_path", "back_path")
# Custom cards fill in templates of their own.
_PLAIN_PATH = re.compile(r"([^\[\]{}$?#:]+)(?:[?#].*)?")
# Served by Home Assistant, though they are no panels.
_ALWAYS_THERE = (MAIN, "api", "hassio", "local")


async def dead_links(
    workspace: Workspace, edit: Edit, config_of: Callable[[str], Awaitable[Any]]
) -> list[ValidationIssue]:
    """Return an issue for each link to a page or a view that does not exist."""
    configs = {it.id: it.after for it in workspace.planned.values() if it.kind == edit.kind}
    configs[edit.id] = edit.after
    pages = {*panel_paths(workspace.hass), *_ALWAYS_THERE, *configs}
    pages -= {page for page, config in configs.items() if config is None}
    issues = []
    async for path, link in yield_periodically(leaves(edit.after)):
        if not path or path[-1] not in _KEYS or not isinstance(link, str):
            continue
        if not (plain := _PLAIN_PATH.fullmatch(link.strip())) or link.startswith((".", "//")):
            continue
        whole = plain[1] if plain[1].startswith("/") else f"/{edit.id}/{plain[1]}"
        page, view, *_ = (*map(unquote, whole.split("/")[1:]), "")
        if page and page not in pages:
            near = [f"/{it}" for it in nearest(page, pages)]
            issues.append(ValidationIssue(f"No page '/{page}'.", path, near, missing=True))
        elif view:
            if page not in configs:
                configs[page] = await config_of(page)
            if (views := _view_paths(configs[page])) and view not in views:
                near = [f"/{page}/{it}" for it in nearest(view, views)]
                issues.append(
                    ValidationIssue(f"No view '{view}' in /{page}.", path, near, missing=True)
                )
    return issues


def _view_paths(config: Any) -> list[str]:
    """Return the paths and the numbers of the views, or none if they are generated."""
    views = config.get("views") if isinstance(config, dict) and "strategy" not in config else None
    if not isinstance(views, list):
        return []
    named = [str(it["path"]) for it in views if isinstance(it, dict) and "path" in it]
    return [*named, *map(str, range(len(views)))]


type Check = Callable[[dict[str, Any], Path], Iterable[ValidationIssue]]

_VIEW_TYPES = ("sections", "masonry", "panel", "sidebar")


async def layout_issues(
    config: dict[str, Any], misfits: Check = lambda *_: ()
) -> list[ValidationIssue]:
    """Return what the frontend would show as an error. `misfits` also checks each built-in card."""
    issues: list[ValidationIssue] = []
    if "cards" in config:
        issues.append(ValidationIssue("Cards go in a view: views: [{title, cards}].", ("cards",)))
    paths = Counter[str]()
    async for path, view in yield_periodically(list(_objects(config, "views", (), issues))):
        if "path" in view:
            paths[name := str(view["path"])] += 1
            if paths[name] == 2:
                issues.append(
                    ValidationIssue(f"Two views have the path '{name}'.", (*path, "path"))
                )
        sort = str(view.get("type", "masonry"))
        if sort not in _VIEW_TYPES and not sort.startswith("custom:"):
            issues.append(
                ValidationIssue(f"Unknown view type '{sort}'.", (*path, "type"), _VIEW_TYPES)
            )
        if sort == "sections" and view.get("cards"):
            message = (
                f"A view of sections does not show its own {len(view['cards'])} cards. "
                "Put a card in sections/0/cards."
            )
            issues.append(ValidationIssue(message, (*path, "cards")))
        for place, holder in [(path, view), *_objects(view, "sections", path, issues)]:
            async for spot, card in yield_periodically(_objects(holder, "cards", place, issues)):
                _check_card(card, spot, issues, misfits)
    return issues


def _objects(
    holder: dict[str, Any], key: str, path: Path, issues: list[ValidationIssue]
) -> Iterator[tuple[Path, dict[str, Any]]]:
    items = holder.get(key) or []
    if not isinstance(items, list):
        issues.append(ValidationIssue(f"{key} must be a list.", (*path, key)))
        return
    for index, item in enumerate(items):
        if isinstance(item, dict):
            yield (*path, key, index), item
        else:
            issues.append(ValidationIssue(f"Each of {key} must be an object.", (*path, key, index)))


def _check_cards(
    holder: dict[str, Any], path: Path, issues: list[ValidationIssue], misfits: Check
) -> None:
    for place, card in _objects(holder, "cards", path, issues):
        _check_card(card, place, issues, misfits)


def _check_card(
    card: dict[str, Any], path: Path, issues: list[ValidationIssue], misfits: Check
) -> None:
    sort = card.get("type")
    if not isinstance(sort, str):
        issues.append(ValidationIssue("A card needs a type.", path))
    elif sort in CARDS:
        issues += [
            ValidationIssue(f"A {sort} card needs '{key}'.", path)
            for key in CARDS[sort].needs
            if card.get(key) is None
        ]
        issues += misfits(card, path)
        _check_cards(card, path, issues, misfits)
        if sort == "conditional" and isinstance(card.get("card"), dict):
            _check_card(card["card"], (*path, "card"), issues, misfits)
    elif sort not in UNLISTED and not sort.startswith("custom:"):
        issues.append(
            ValidationIssue(f"Unknown card type '{sort}'.", (*path, "type"), nearest(sort, CARDS))
        )


def outline_of(config: dict[str, Any]) -> dict[str, Any]:
    """Return the plain settings, and a line for each view."""
    outline = {
        key: f"({len(it)} entries)" if isinstance(it, dict | list) else it
        for key, it in config.items()
    }
    if isinstance(views := config.get("views"), list):
        outline["views"] = [_view_line(it) if isinstance(it, dict) else it for it in views]
    return outline


def _view_line(view: dict[str, Any]) -> dict[str, Any]:
    sections = [it for _, it in _objects(view, "sections", (), [])]
    return drop_empty(
        path=view.get("path"),
        title=view.get("title"),
        sections=len(sections) or None,
        cards=sum(len(list(_objects(it, "cards", (), []))) for it in (view, *sections)),
    )
