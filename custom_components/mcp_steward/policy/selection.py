"""Finding the entities that the owner picked."""

from fnmatch import filter as matching

from ..index.registries import RegistryIndex
from ..index.targets import indirect
from .settings import Selection


def select(registries: RegistryIndex, selection: Selection) -> set[str]:
    """Return the selected entities. A label counts on the entity, its device or its area."""
    found = indirect(
        registries, {"area_id": selection.areas, "label_id": selection.labels}, everything=True
    )
    for pattern in selection.entities:
        found.update(matching(registries.entities, pattern) if "*" in pattern else [pattern])
    if categories := set(selection.categories):
        found.update(
            info.entity_id
            for info in registries.entities.values()
            if categories.intersection((*info.categories, info.entity_category))
        )
    return found


def with_members(registries: RegistryIndex, selection: Selection) -> set[str]:
    """Add the members of selected old-style groups: a call reaches those, and never the group."""
    found = select(registries, selection)
    pending = [it for it in found if it.startswith("group.")]
    for group in pending:
        state = registries.hass.states.get(group)
        members = {*(state.attributes.get("entity_id", ()) if state else ())} - found
        found |= members
        pending += (it for it in members if it.startswith("group."))
    return found
