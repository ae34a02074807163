"""Keeping a change that waits tied to its entities, whose ids can pass to others in the meantime."""

from collections.abc import Iterable, Mapping
from typing import Any

from homeassistant.core import HomeAssistant

from ..compat import lookups
from ..model.effects import Effect
from ..model.errors import Code, StewardError
from ..model.values import ENTITY_ID, strings
from .rows import Change


def identities(hass: HomeAssistant, effects: Iterable[Effect], arguments: Any) -> dict[str, str]:
    """Return the registry id of each entity that a change names or reaches, or "" if it has none."""
    named = {found for text in strings(arguments) for found in ENTITY_ID.findall(text)}
    reached = {it.entity_id or it.subject or "" for it in effects}
    return {
        entity_id: entry.id if entry else ""
        for entity_id in named | reached
        if (entry := lookups.entity(hass, entity_id)) or hass.states.get(entity_id)
    }


def moved(hass: HomeAssistant, change: Change) -> dict[str, str | None]:
    """Return the present ids of its entities that have lost theirs, with None for a removed one."""
    now = {
        entity_id: entry.entity_id if (entry := lookups.entity(hass, key)) else None
        for entity_id, key in change.entities.items()
        if key
    }
    return {then: it for then, it in now.items() if it != then}


def has_passed_on(hass: HomeAssistant, change: Change) -> bool:
    """Tell whether one of its entity ids now stands for another entity."""
    return any(lookups.entity(hass, it) for it in moved(hass, change))


def followed(hass: HomeAssistant, change: Change) -> dict[str, Any]:
    """Return its arguments with the ids that their entities have now, or raise if one is gone."""
    ids = moved(hass, change)

    def present(entity_id: str) -> str:
        if (now := ids.get(entity_id, entity_id)) is None:
            raise StewardError(Code.NOT_FOUND, f"The entity that was {entity_id} has been removed.")
        return now

    def follow(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {follow(key): follow(it) for key, it in value.items()}
        if isinstance(value, list):
            return [follow(it) for it in value]
        return present(value) if isinstance(value, str) else value

    # A script's service can be spelt as its entity id is, and keeps its name through a rename.
    arguments = change.arguments or {}
    return {key: it if key == "service" else follow(it) for key, it in arguments.items()}
