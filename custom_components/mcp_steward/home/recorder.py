"""Reading the recorder's database, in pieces and on at most two of its four threads."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any

from sqlalchemy import Select, or_, select

from homeassistant.components.recorder import Recorder
from homeassistant.components.recorder.db_schema import StateAttributes, States, StatesMeta
from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import DATA_INSTANCE, session_scope
from homeassistant.util.hass_dict import HassKey

from ..model.const import DOMAIN
from ..model.errors import Code, StewardError
from ..model.times import Span
from .hop import run_on

type Rows = Sequence[Sequence[Any]]

_TURNS: HassKey[asyncio.Semaphore] = HassKey(f"{DOMAIN}.recorder_turns")
_PIECE = 2500
_COMMIT_SECONDS = 2
_CHANGED = or_(States.last_changed_ts.is_(None), States.last_changed_ts == States.last_updated_ts)


def recorder(hass: HomeAssistant) -> Recorder:
    """Return the recorder, or say that there is none."""
    instance = hass.data.get(DATA_INSTANCE)
    if instance is None or "recorder" not in hass.config.components:
        raise StewardError(
            Code.UNAVAILABLE, "Home Assistant keeps no history: its recorder is not running."
        )
    if instance.migration_in_progress:
        raise StewardError(Code.UNAVAILABLE, "The recorder is upgrading its database. Try later.")
    return instance


async def query[T, *Ts](hass: HomeAssistant, func: Callable[[*Ts], T], *args: *Ts) -> T:
    """Run a function that reads the database on one of the recorder's threads."""
    instance = recorder(hass)

    async def in_turn() -> T:
        turns = hass.data.setdefault(_TURNS, asyncio.Semaphore(2))
        await turns.acquire()
        job = instance.async_add_executor_job(func, *args)
        # A thread cannot be cancelled, so the turn lasts until it is done.
        job.add_done_callback(lambda _: turns.release())
        return await asyncio.shield(job)

    return await run_on(hass.loop, in_turn())


async def fetch(hass: HomeAssistant, statement: Select[Any]) -> Rows:
    """Return the rows of a statement, which must bound their number."""

    def read() -> Rows:
        with session_scope(hass=hass, read_only=True) as session:
            return session.connection().execute(statement).all()

    return await query(hass, read)


async def committed(hass: HomeAssistant, seconds: float = _COMMIT_SECONDS) -> bool:
    """Wait until what has just happened can be read. False if the recorder is too busy."""
    try:
        async with asyncio.timeout(seconds):
            await run_on(hass.loop, recorder(hass).async_block_till_done())
    except TimeoutError:
        return False
    return True


def states_of(entity_id: str, *columns: Any, changes_only: bool = True) -> Select[Any]:
    """Select columns of one entity's recorded states."""
    known = select(StatesMeta.metadata_id).where(StatesMeta.entity_id == entity_id)
    statement = select(*columns).select_from(States)
    statement = statement.where(States.metadata_id == known.scalar_subquery())
    return statement.where(_CHANGED) if changes_only else statement


async def state_rows(
    hass: HomeAssistant, entity_id: str, span: Span, *, attributes: bool = False
) -> AsyncIterator[Rows]:
    """Yield an entity's past in pieces of `(timestamp, state)`, oldest first.

    The first row is the last one from before the span, if there is one, with its own time. The
    state is None while the entity did not exist. With `attributes`, a row has their JSON text (or
    None) as well, and updates that changed nothing else are rows too.
    """
    time = States.last_updated_ts
    rows = states_of(entity_id, time, States.state, changes_only=not attributes)
    if attributes:
        rows = rows.add_columns(StateAttributes.shared_attrs).outerjoin(
            StateAttributes, States.attributes_id == StateAttributes.attributes_id
        )
    after = span.start.timestamp()
    if before := await fetch(hass, rows.where(time <= after).order_by(time.desc()).limit(1)):
        yield before
    rows = rows.where(time < span.end.timestamp()).order_by(time).limit(_PIECE)
    while len(piece := await fetch(hass, rows.where(time > after))) == _PIECE:
        # Rows of one instant stay together, so that the next piece can start after a time.
        whole = [row for row in piece if row[0] != piece[-1][0]] or piece
        yield whole
        after = whole[-1][0]
    if piece:
        yield piece
