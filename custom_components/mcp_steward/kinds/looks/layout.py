"""Checking and summarising a dashboard's views. Home Assistant itself saves anything."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ...home.hop import paced
from ...model.faults import Fault
from ...model.near import nearest
from ...model.trees import Path
from ...model.values import present
from .cards import CARDS, UNLISTED

type Check = Callable[[dict[str, Any], Path], Iterable[Fault]]

_VIEW_TYPES = ("sections", "masonry", "panel", "sidebar")


async def layout_faults(config: dict[str, Any], misfits: Check = lambda *_: ()) -> list[Fault]:
    """Return what the frontend would show as an error. `misfits` also checks each built-in card."""
    faults: list[Fault] = []
    if "cards" in config:
        faults.append(Fault("Cards go in a view: views: [{title, cards}].", ("cards",)))
    paths = Counter[str]()
    async for path, view in paced(list(_objects(config, "views", (), faults))):
        if "path" in view:
            paths[name := str(view["path"])] += 1
            if paths[name] == 2:
                faults.append(Fault(f"Two views have the path '{name}'.", (*path, "path")))
        sort = str(view.get("type", "masonry"))
        if sort not in _VIEW_TYPES and not sort.startswith("custom:"):
            faults.append(Fault(f"Unknown view type '{sort}'.", (*path, "type"), _VIEW_TYPES))
        if sort == "sections" and view.get("cards"):
            message = (
                f"A view of sections does not show its own {len(view['cards'])} cards. "
                "Put a card in sections/0/cards."
            )
            faults.append(Fault(message, (*path, "cards")))
        for place, holder in [(path, view), *_objects(view, "sections", path, faults)]:
            async for spot, card in paced(_objects(holder, "cards", place, faults)):
                _check_card(card, spot, faults, misfits)
    return faults


def _objects(
    holder: dict[str, Any], key: str, path: Path, faults: list[Fault]
) -> Iterator[tuple[Path, dict[str, Any]]]:
    items = holder.get(key) or []
    if not isinstance(items, list):
        faults.append(Fault(f"{key} must be a list.", (*path, key)))
        return
    for index, item in enumerate(items):
        if isinstance(item, dict):
            yield (*path, key, index), item
        else:
            faults.append(Fault(f"Each of {key} must be an object.", (*path, key, index)))


def _check_cards(holder: dict[str, Any], path: Path, faults: list[Fault], misfits: Check) -> None:
    for place, card in _objects(holder, "cards", path, faults):
        _check_card(card, place, faults, misfits)


def _check_card(card: dict[str, Any], path: Path, faults: list[Fault], misfits: Check) -> None:
    sort = card.get("type")
    if not isinstance(sort, str):
        faults.append(Fault("A card needs a type.", path))
    elif sort in CARDS:
        faults += [
            Fault(f"A {sort} card needs '{key}'.", path)
            for key in CARDS[sort].needs
            if card.get(key) is None
        ]
        faults += misfits(card, path)
        _check_cards(card, path, faults, misfits)
        if sort == "conditional" and isinstance(card.get("card"), dict):
            _check_card(card["card"], (*path, "card"), faults, misfits)
    elif sort not in UNLISTED and not sort.startswith("custom:"):
        faults.append(Fault(f"Unknown card type '{sort}'.", (*path, "type"), nearest(sort, CARDS)))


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
    return present(
        path=view.get("path"),
        title=view.get("title"),
        sections=len(sections) or None,
        cards=sum(len(list(_objects(it, "cards", (), []))) for it in (view, *sections)),
    )
