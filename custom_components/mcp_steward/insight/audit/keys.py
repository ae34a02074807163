"""The keys that several checks file things under."""

from collections.abc import Iterator

from ...graph.library import Entry
from ...home.cards import Card
from .filing import ALWAYS


def own_entity(entry: Entry) -> Iterator[str]:
    """File an object under the entity that it is."""
    if entry.item.entity_id:
        yield entry.item.entity_id


def named(entry: Entry) -> Iterator[str]:
    """File an object under the entities that it names, and under `kind:id` for all else."""
    for it in entry.references:
        yield it.id if it.kind in ("entity", "maybe") and ":" not in it.id else f"{it.kind}:{it.id}"


def if_disabled(card: Card) -> Iterator[str]:
    """File the entities that are disabled."""
    if card.disabled:
        yield ALWAYS
