"""Searching inside the configs of automations, scripts and the like."""

from collections.abc import Iterable, Set as AbstractSet
from functools import cache
from typing import Any

from rapidfuzz import fuzz

from ..graph.library import Entry
from ..home.hop import compute
from ..model.faults import pointer
from ..model.near import words
from ..model.trees import Path, leaves
from ..model.values import ENTITY_ID, present
from ..policy.shown import redacted
from ..policy.view import View
from .catalog import Catalog


def find_inside(
    catalog: Catalog,
    view: View,
    query: str,
    kinds: Iterable[str],
    entities: AbstractSet[str] | None,
) -> list[str]:
    """Return the library's keys for the objects that hold every word, or that name the id."""
    library = catalog.library
    # One that names a hidden entity would give it away by being found.
    without = (
        library.naming.union(library.naming.sets.keys() & view.hidden) if view.hidden else set()
    )
    if ENTITY_ID.fullmatch(query.lower()) and (naming := library.naming[query.lower()] - without):
        found = sorted(naming)
    else:
        hits = catalog.bodies.find(query, None, without, lenient=False)
        found = [key for tier in hits.tiers for key in sorted(tier)]
    prefixes = tuple(f"{kind}:" for kind in kinds)
    return [
        key
        for key in found
        if key.startswith(prefixes)
        and (entity_id := library.entries[key].item.entity_id) not in view.hidden
        and (entities is None or entity_id in entities)
    ]


async def inside_line(view: View, entry: Entry, query: str) -> dict[str, Any]:
    """Return an object with the place in it that matches best."""
    wanted = " ".join(dict.fromkeys(words(query)))

    @cache
    def likeness(text: str) -> float:
        text = " ".join(words(text))
        share = min(1, len(text) / len(wanted))
        return fuzz.token_set_ratio(wanted, text) + fuzz.partial_ratio(wanted, text) * share

    def best_place(config: Any) -> tuple[Path, Any]:
        return max(
            leaves(redacted(view, config)),
            key=lambda it: max(likeness(str(text)) for text in (it[1], *it[0][-2:])),
            default=((), ""),
        )

    path, leaf = await compute(best_place, entry.item.config)
    return present(
        kind=entry.kind,
        id=entry.item.id,
        name=entry.item.name,
        path=pointer(path),
        text=str(leaf)[:120],
    )
