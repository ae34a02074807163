"""Calendars and to-do lists: entities that hold objects."""

from dataclasses import replace
from datetime import date, datetime
import re
from typing import Any

import probatio

from homeassistant.core import Context
from homeassistant.util import dt as dt_util

from ...compat.entities import loaded_entity
from ...helpers.thread_bridge import call_on
from ...model.effects import Effect
from ...model.errors import Code, StewardError
from ...model.near import unknown
from ...model.times import parse_stretch, parse_time, whole_day
from ...model.values import ENTITY_ID
from ..base import Edit, Impact, Workspace
from .assigned import undo_of
from .shapes import entities_called, is_visible


def holder(workspace: Workspace, domain: str, entity_id: str) -> Any:
    """Return the entity object, or None if it is absent or unavailable."""
    entity = (
        loaded_entity(workspace.hass, entity_id) if entity_id.startswith(f"{domain}.") else None
    )
    return entity if entity and entity.available else None


async def by_id(workspace: Workspace, edit: Edit, key: str, domain: str) -> Edit:
    """Put the id in the place of the name of a list or a calendar."""
    name = (edit.after or {}).get(key)
    if not isinstance(name, str) or ENTITY_ID.fullmatch(name.lower()):
        return edit
    if len(found := await entities_called(workspace, name, domain)) != 1:
        raise StewardError(
            Code.AMBIGUOUS if found else Code.NOT_FOUND,
            f"'{name[:200]}' names {'more than one' if found else 'no'} {key}; use its id.",
            candidates=(found or is_visible(workspace, domain))[:10],
        )
    return replace(edit, after=edit.after | {key: found[0]})


def require(workspace: Workspace, domain: str, entity_id: str, feature: int, act: str) -> None:
    """Refuse an entity that the caller does not have, or that cannot do this."""
    if entity_id not in (known := is_visible(workspace, domain)):
        error = unknown("entity", entity_id, known)
        error.details.setdefault("did_you_mean", known[:5])
        raise error
    if (entity := holder(workspace, domain, entity_id)) is None:
        raise StewardError(Code.UNAVAILABLE, f"{entity_id} is unavailable.")
    if not (entity.supported_features or 0) & feature:
        raise StewardError(Code.INVALID, f"{entity_id} cannot {act}.")


async def acting(workspace: Workspace, entity_id: str, context: Context) -> Any:
    """Return the entity object, with its next state change attributed to the caller."""
    if (entity := holder(workspace, entity_id.partition(".")[0], entity_id)) is None:
        raise StewardError(Code.UNAVAILABLE, f"{entity_id} is unavailable.")
    await call_on(workspace.hass.loop, entity.async_set_context, context)
    return entity


def refuse_holder_id(item_id: str, kind: str) -> None:
    """Refuse an entity id as an item's id, so that a list is not taken for the one item on it."""
    if ENTITY_ID.fullmatch(item_id):
        raise StewardError(
            Code.INVALID, f"That names an entity. ha_list with it as filter gives each {kind}'s id."
        )


def impact_on(edit: Edit, key: str, service: str) -> Impact:
    """Return an edit's impact: it is a command to the entities that hold the object, and may trigger automations."""
    entities = sorted({it[key] for it in (edit.before, edit.after) if it})
    return Impact(
        entities=entities,
        hazards=[Effect(action=service, entity_id=it, kind=edit.kind) for it in entities],
        undo=undo_of(edit),
    )


def as_text(when: date) -> str:
    """Write a date, or a time in the home's zone."""
    if isinstance(when, datetime):
        return dt_util.as_local(when).isoformat(timespec="seconds")
    return when.isoformat()


def as_time(value: Any) -> date:
    """Read a date, or a time, which without an offset is the home's."""
    text = str(value).strip()
    try:
        if re.fullmatch(r"[2-8]\d{3}-\d\d-\d\d|19\d\d-\d\d-\d\d", text):
            return date.fromisoformat(text)
        if day := whole_day(parse_stretch(text, ahead=True)):
            return day
        return dt_util.as_local(parse_time(text, ahead=True)).replace(microsecond=0)
    except StewardError, ValueError:
        raise probatio.Invalid("expected 2026-07-05 or 2026-07-05T18:30") from None


def time_text(value: Any) -> str:
    """Validate a date or a time, and write it as it reads back."""
    return as_text(as_time(value))
