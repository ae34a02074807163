"""Recorded state changes and events, with the contexts that tie an effect to its cause."""

from collections.abc import AsyncIterator, Collection, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

import orjson
from sqlalchemy import bindparam, or_, select
from sqlalchemy.orm import aliased

from homeassistant.const import EVENT_CALL_SERVICE
from homeassistant.core import HomeAssistant

from ..helpers.thread_bridge import yield_periodically
from ..model.times import Span
from .probes import Feature, PrivateData
from .recorder import DB, Statement, among, exact, fetch, holds, in_order, is_change

_LOGBOOK = PrivateData(Feature.HISTORY, "logbook", "logbook", "external_events")

AUTOMATION_RAN, SCRIPT_RAN = "automation_triggered", "script_started"
_PIECE = 500
_FIRST_STEP = 6 * 3600.0
_PER_CONTEXT = 2000
_WHEN = attrgetter("at")


@dataclass(frozen=True, slots=True)
class RecorderRow:
    """A change of state, or an event."""

    at: float
    context: bytes | None
    parent: bytes | None
    user: bytes | None
    entity_id: str | None = None
    state: str | None = None
    before: str | None = None
    event_type: str | None = None
    data: Mapping[str, Any] = field(default_factory=dict)


def _states(before: Any) -> Statement:
    return select(
        DB.States.last_updated_ts,
        DB.States.context_id_bin,
        DB.States.context_parent_id_bin,
        DB.States.context_user_id_bin,
        DB.StatesMeta.entity_id,
        DB.States.state,
        before,
    ).join_from(DB.States, DB.StatesMeta, DB.States.metadata_id == DB.StatesMeta.metadata_id)


def _changes() -> Statement:
    old = aliased(DB.States)
    caused = or_(
        DB.States.context_user_id_bin.is_not(None), DB.States.context_parent_id_bin.is_not(None)
    )
    return (
        _states(old.state)
        .outerjoin(old, DB.States.old_state_id == old.state_id)
        .where(is_change(), DB.States.state.is_not(None))
        # A row without a predecessor is written at a start, unless someone caused it.
        .where(or_(exact(old.state) != exact(DB.States.state), old.state.is_(None) & caused))
    )


def _events() -> Statement:
    return (
        select(
            DB.Events.time_fired_ts,
            DB.Events.context_id_bin,
            DB.Events.context_parent_id_bin,
            DB.Events.context_user_id_bin,
            DB.EventTypes.event_type,
            DB.EventData.shared_data,
        )
        .join(DB.EventTypes, DB.Events.event_type_id == DB.EventTypes.event_type_id)
        .outerjoin(DB.EventData, DB.Events.data_id == DB.EventData.data_id)
    )


async def _read(hass: HomeAssistant, statement: Statement) -> list[RecorderRow]:
    found = []
    async for row in yield_periodically(await fetch(hass, statement)):
        if len(row) == 7:
            found.append(RecorderRow(*row))
        else:
            at, context, parent, user, event_type, text = row
            data = orjson.loads(text or "{}")
            found.append(RecorderRow(at, context, parent, user, event_type=event_type, data=data))
    return found


async def _backwards(
    hass: HomeAssistant, statement: Statement, time: Any, span: Span
) -> AsyncIterator[RecorderRow]:
    statement = in_order(statement, time, newest_first=True).limit(_PIECE)
    start, before, step = span.start.timestamp(), span.end.timestamp(), _FIRST_STEP
    while before > start:
        # The database may sort all that a query covers, so each covers about one piece.
        floor = max(start, before - step)
        piece = await _read(hass, statement.where(time >= floor, time < before))
        if len(piece) == _PIECE:
            # Rows of one instant stay together, so that the next piece can end before a time.
            piece = [it for it in piece if it.at != piece[-1].at] or piece
            floor = piece[-1].at
        step = max(1, (before - floor) * min(16, _PIECE / (len(piece) + 1)))
        before = floor
        async for recorded in yield_periodically(piece):
            yield recorded


def changes(
    hass: HomeAssistant, span: Span, entity_ids: Collection[str], to: Collection[str] | None = None
) -> AsyncIterator[RecorderRow]:
    """Yield the entities' changes of state, or those to some states, newest first."""
    # Written out, as a large home has more entities than a statement may have parameters.
    ids: Any = bindparam("ids", list(entity_ids), expanding=True, literal_execute=True)
    statement = _changes().where(DB.StatesMeta.entity_id.in_(ids))
    if to is not None:
        statement = statement.where(among(DB.States.state, to))
    return _backwards(hass, statement, DB.States.last_updated_ts, span)


def adjustments(hass: HomeAssistant, span: Span, entity_id: str) -> AsyncIterator[RecorderRow]:
    """Yield the updates that a service call made to attributes alone, newest first."""
    called = (
        select(DB.Events.event_id)
        .join(DB.EventTypes, DB.Events.event_type_id == DB.EventTypes.event_type_id)
        .where(DB.Events.context_id_bin == DB.States.context_id_bin)
        .where(DB.EventTypes.event_type == EVENT_CALL_SERVICE)
    )
    statement = _states(DB.States.state).where(
        DB.StatesMeta.entity_id == entity_id,
        DB.States.last_changed_ts < DB.States.last_updated_ts,
        called.exists(),
    )
    return _backwards(hass, statement, DB.States.last_updated_ts, span)


def events(
    hass: HomeAssistant, span: Span, event_types: Collection[str], naming: Collection[str] = ()
) -> AsyncIterator[RecorderRow]:
    """Yield events, newest first. With `naming`, those whose data holds one of the ids."""
    statement = _events().where(among(DB.EventTypes.event_type, event_types))
    if naming:
        named = (holds(DB.EventData.shared_data, f'"{it}"') for it in naming)
        statement = statement.where(or_(*named))
    return _backwards(hass, statement, DB.Events.time_fired_ts, span)


async def in_contexts(hass: HomeAssistant, contexts: Collection[bytes]) -> list[RecorderRow]:
    """Return what happened in some contexts, oldest first."""
    found: list[RecorderRow] = []
    for statement, context, time in (
        (_events(), DB.Events.context_id_bin, DB.Events.time_fired_ts),
        (_changes(), DB.States.context_id_bin, DB.States.last_updated_ts),
    ):
        chosen = in_order(statement.where(context.in_(contexts)), time).limit(_PER_CONTEXT)
        found += await _read(hass, chosen)
    return sorted(found, key=_WHEN)


def described_events(hass: HomeAssistant) -> list[str]:
    """Name the events that integrations put in the logbook, such as a button's press."""
    logbook = _LOGBOOK(hass)
    return list(logbook.external_events) if logbook else []


def describe(hass: HomeAssistant, event: RecorderRow) -> Mapping[str, Any]:
    """Return an integration's own words for one of its events."""
    _, words = _LOGBOOK(hass).external_events[event.event_type]
    partial = SimpleNamespace(data=event.data, event_type=event.event_type, context_id=None)
    try:
        return dict(words(partial))
    except Exception:  # noqa: BLE001
        # Old data may not fit the integration's present code, nor a device that is gone.
        return {"message": event.event_type}
