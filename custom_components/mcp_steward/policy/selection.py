"""Finding the entities that the owner picked."""

from fnmatch import filter as matching

from ..home.mirror import Mirror
from ..home.targets import indirect
from .settings import Selection


def select(mirror: Mirror, selection: Selection) -> set[str]:
    """Return the selected entities. A label counts on the entity, its device or its area."""
    found = indirect(
        mirror, {"area_id": selection.areas, "label_id": selection.labels}, everything=True
    )
    for pattern in selection.entities:
        found.update(matching(mirror.cards, pattern) if "*" in pattern else [pattern])
    if categories := set(selection.categories):
        found.update(
            card.entity_id
            for card in mirror.cards.values()
            if categories.intersection(card.categories)
        )
    return found


def with_members(mirror: Mirror, selection: Selection) -> set[str]:
    """Add the members of selected old-style groups: a call reaches those, and never the group."""
    found = select(mirror, selection)
    pending = [it for it in found if it.startswith("group.")]
    for group in pending:
        state = mirror.hass.states.get(group)
        members = {*(state.attributes.get("entity_id", ()) if state else ())} - found
        found |= members
        pending += (it for it in members if it.startswith("group."))
    return found
