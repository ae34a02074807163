"""Searching inside the configs of automations, scripts and the like."""

from collections.abc import Iterable, Set as AbstractSet
from typing import Any

from rapidfuzz import fuzz

from ..graph.library import Entry
from ..model.faults import pointer
from ..model.near import words
from ..model.trees import leaves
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


def inside_line(view: View, entry: Entry, query: str) -> dict[str, Any]:
    """Return an object with the place in it that matches best."""
    wanted = " ".join(words(query))

    def likeness(found: tuple[Any, Any]) -> float:
        path, leaf = found
        texts = (" ".join(words(str(text))) for text in (leaf, *path[-2:]))
        return max(
            fuzz.token_set_ratio(wanted, text)
            + fuzz.partial_ratio(wanted, text) * min(1, len(text) / len(wanted))
            for text in texts
        )

    path, leaf = max(leaves(redacted(view, entry.item.config)), key=likeness, default=((), ""))
    return present(
        kind=entry.kind,
        id=entry.item.id,
        name=entry.item.name,
        path=pointer(path),
        text=str(leaf)[:120],
    )
