"""Reading the recorder's database, in pieces and on at most two of its four threads."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from datetime import datetime
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from sqlalchemy import Select, false, func as sql, or_, select
from sqlalchemy.exc import SQLAlchemyError

from homeassistant.const import MATCH_ALL
from homeassistant.core import HomeAssistant, State, valid_entity_id
from homeassistant.helpers.json import json_dumps
from homeassistant.helpers.recorder import get_instance, session_scope
from homeassistant.util.hass_dict import HassKey

from ..const import DOMAIN
from ..helpers.thread_bridge import run_on
from ..model.errors import Code, StewardError
from ..model.times import Span
from .probes import Feature, Private, missing, require

if TYPE_CHECKING:
    from homeassistant.components.recorder import Recorder

_COLUMNS = {
    "States": "state_id metadata_id state attributes_id old_state_id last_changed_ts "
    "last_updated_ts context_id_bin context_parent_id_bin context_user_id_bin",
    "StatesMeta": "metadata_id entity_id",
    "StateAttributes": "attributes_id shared_attrs",
    "Events": "event_id event_type_id data_id time_fired_ts "
    "context_id_bin context_parent_id_bin context_user_id_bin",
    "EventTypes": "event_type_id event_type",
    "EventData": "data_id shared_data",
    "RecorderRuns": "start end",
}
DB = Private(
    Feature.HISTORY,
    "components.recorder.db_schema",
    "Statistics",
    *(f"{table}.{it}" for table, names in _COLUMNS.items() for it in names.split()),
)
_CONST = Private(Feature.HISTORY, "components.recorder.const", "ALL_DOMAIN_EXCLUDE_ATTRS")
_MODELS = Private(Feature.HISTORY, "components.recorder.models", "process_timestamp")
_TASKS = Private(Feature.HISTORY, "components.recorder.tasks", "SynchronizeTask")
Private(
    Feature.HISTORY,
    "components.recorder.core",
    *("Recorder.is_running", "Recorder.migration_in_progress", "Recorder.engine"),
    *("Recorder.entity_filter", "Recorder.keep_days", "Recorder.queue_task"),
    *("Recorder.async_adjust_statistics", "Recorder.async_import_statistics"),
)

type Statement = Select[*tuple[Any, ...]]
type Rows = Sequence[Sequence[Any]]

_TURNS: HassKey[asyncio.Semaphore] = HassKey(f"{DOMAIN}.recorder_turns")
BEHIND = "The recorder is behind, so the latest changes may be missing."
_PIECE = 5000
_COMMIT_SECONDS = 2
_END = "."


def is_change() -> Any:
    """Return the SQL condition for a row that changed the state, not only its attributes."""
    changed = DB.States.last_changed_ts
    return or_(changed.is_(None), changed == DB.States.last_updated_ts)


def is_id(text: str) -> bool:
    """Tell whether text could be the id of an entity or a statistic.

    No other may be looked up: PostgreSQL fails on a NUL, and MariaDB ignores spaces at the end.
    """
    return valid_entity_id(text.replace(":", "."))


def exact(column: Any) -> Any:
    """Return a column's text in a form in which MariaDB, too, compares the spaces at its end."""
    return column + _END


def among(column: Any, texts: Iterable[str]) -> Any:
    """Return the SQL condition that a column has exactly one of some texts."""
    storable = [it for it in texts if "\0" not in it]
    # Only the first can use an index.
    return column.in_(storable) & exact(column).in_([it + _END for it in storable])


def holds(column: Any, text: str) -> Any:
    """Return the SQL condition that a column's JSON has some text in it."""
    # LIKE is the quicker, but in SQLite it does not tell mW from MW.
    return column.contains(text, autoescape=True) & (sql.replace(column, text, "") != column)


def in_order(statement: Statement, time: Any, *, newest_first: bool = False) -> Statement:
    """Sort by a time, and the rows of one instant as they were written."""
    columns = (time, *time.table.primary_key)
    return statement.order_by(*(it.desc() if newest_first else it for it in columns))


def has_recorder(hass: HomeAssistant) -> bool:
    """Tell whether the recorder is running, and we can read it."""
    is_loaded = "recorder" in hass.config.components
    return is_loaded and not missing(Feature.HISTORY) and get_instance(hass).is_running


def recorder(hass: HomeAssistant) -> Recorder:
    """Return the recorder, or say that there is none."""
    require(Feature.HISTORY)
    if not has_recorder(hass):
        raise StewardError(
            Code.UNAVAILABLE, "Home Assistant keeps no history: its recorder is not running."
        )
    instance = get_instance(hass)
    if instance.migration_in_progress:
        raise StewardError(Code.UNAVAILABLE, "The recorder is upgrading its database. Try later.")
    return instance


async def query[T, *Ts](hass: HomeAssistant, func: Callable[[*Ts], T], *args: *Ts) -> T:
    """Run a function that reads the database on one of the recorder's threads."""
    instance = recorder(hass)

    async def in_turn() -> T:
        turns = hass.data.setdefault(_TURNS, asyncio.Semaphore(2))
        await turns.acquire()
        try:
            job = instance.async_add_executor_job(func, *args)
        except RuntimeError:
            turns.release()
            raise
        # A thread cannot be cancelled, so the turn lasts until it is done.
        job.add_done_callback(lambda _: turns.release())
        return await asyncio.shield(job)

    try:
        return await run_on(hass.loop, in_turn())
    except (SQLAlchemyError, RuntimeError) as err:
        # A RuntimeError is the recorder's if it stopped or lost its connection meanwhile.
        if isinstance(err, RuntimeError) and instance.is_running and instance.engine:
            raise
        # The driver's own message can hold the database's address and password.
        raise unreadable(type(err).__name__) from err


def unreadable(cause: str) -> StewardError:
    """Return the error for a database that does not answer."""
    return StewardError(
        Code.UNAVAILABLE,
        f"The recorder's database cannot be read ({cause}).",
        next="Try again later. ha_get_logs with the integration recorder may show why.",
    )


async def fetch(hass: HomeAssistant, statement: Statement) -> Rows:
    """Return the rows of a statement, which must bound their number."""

    def read() -> Rows:
        with session_scope(hass=hass, read_only=True) as session:
            return session.connection().execute(statement).all()

    return await query(hass, read)


async def committed(hass: HomeAssistant, seconds: float = _COMMIT_SECONDS) -> bool:
    """Wait until what has just happened can be read. False if the recorder is too busy."""
    instance = recorder(hass)

    async def wait() -> None:
        # The recorder's own wait returns at once while it works on the last task of its queue.
        done = hass.loop.create_future()
        instance.queue_task(_TASKS.SynchronizeTask(done))
        await asyncio.shield(done)

    try:
        async with asyncio.timeout(seconds):
            await run_on(hass.loop, wait())
    except TimeoutError:
        return False
    return True


def states_of(entity_id: str, *columns: Any, changes_only: bool = True) -> Statement:
    """Select columns of one entity's recorded states."""
    is_it = DB.StatesMeta.entity_id == entity_id if is_id(entity_id) else false()
    known = select(DB.StatesMeta.metadata_id).where(is_it)
    statement = select(*columns).select_from(DB.States)
    statement = statement.where(DB.States.metadata_id == known.scalar_subquery())
    return statement.where(is_change()) if changes_only else statement


async def state_rows(
    hass: HomeAssistant,
    entity_id: str,
    span: Span,
    *,
    attributes: bool = False,
    contexts: bool = False,
) -> AsyncIterator[Rows]:
    """Yield an entity's past in pieces of `(timestamp, state)`, oldest first.

    The first row is the last one from before the span, if there is one, with its own time. The
    state is None while the entity did not exist. With `attributes`, a row has their JSON text (or
    None) as well, and updates that changed nothing else are rows too. With `contexts`, it ends
    with the id of its context.
    """
    time = DB.States.last_updated_ts
    rows = states_of(entity_id, time, DB.States.state, changes_only=not attributes)
    if attributes:
        rows = rows.add_columns(DB.StateAttributes.shared_attrs).outerjoin(
            DB.StateAttributes, DB.States.attributes_id == DB.StateAttributes.attributes_id
        )
    if contexts:
        rows = rows.add_columns(DB.States.context_id_bin)
    after = span.start.timestamp()
    earlier = in_order(rows.where(time <= after), time, newest_first=True)
    if before := await fetch(hass, earlier.limit(1)):
        yield before
    rows = in_order(rows.where(time < span.end.timestamp()), time).limit(_PIECE)
    while len(piece := await fetch(hass, rows.where(time > after))) == _PIECE:
        # Rows of one instant stay together, so that the next piece can start after a time.
        whole = [row for row in piece if row[0] != piece[-1][0]] or piece
        yield whole
        after = whole[-1][0]
    if piece:
        yield piece


async def had_other_unit(hass: HomeAssistant, entity_id: str, span: Span, unit: str) -> bool:
    """Tell whether any state in the span, or the one that held at its start, has another unit."""
    time, text = DB.States.last_updated_ts, DB.StateAttributes.shared_attrs
    start = span.start.timestamp()
    held = states_of(entity_id, sql.max(time), changes_only=False).where(time <= start)
    used = states_of(entity_id, DB.States.attributes_id, changes_only=False).where(
        time >= sql.coalesce(held.correlate(None).scalar_subquery(), start),
        time < span.end.timestamp(),
    )
    others = select(DB.StateAttributes.attributes_id).where(
        DB.StateAttributes.attributes_id.in_(used),
        holds(text, '"unit_of_measurement":"'),
        ~holds(text, f'"unit_of_measurement":{json_dumps(unit)}'),
    )
    return bool(await fetch(hass, others.limit(1)))


def is_recorded(hass: HomeAssistant, entity_id: str) -> bool:
    """Tell whether the recorder runs, and its settings let it record the entity."""
    if not has_recorder(hass):
        return False
    wanted = recorder(hass).entity_filter
    return wanted is None or wanted(entity_id)


def never_recorded() -> set[str]:
    """Return the names of the attributes that the recorder leaves out for every entity."""
    return set(_CONST.ALL_DOMAIN_EXCLUDE_ATTRS)


def unrecorded_attributes(state: State) -> set[str]:
    """Return the names of the attributes that the recorder leaves out for this entity."""
    names = set(state.state_info["unrecorded_attributes"] if state.state_info else ())
    return never_recorded() | names | set(state.attributes if MATCH_ALL in names else ())


async def first_recorded(hass: HomeAssistant, entity_id: str) -> float | None:
    """Return the time of the entity's oldest state that is still kept."""
    time = DB.States.last_updated_ts
    rows = await fetch(hass, states_of(entity_id, time).order_by(time).limit(1))
    return rows[0][0] if rows else None


async def last_change(hass: HomeAssistant, entity_id: str, until: datetime) -> float | None:
    """Return when the entity's state last changed, up to a time."""
    time = DB.States.last_updated_ts
    before = states_of(entity_id, time).where(time <= until.timestamp())
    rows = await fetch(hass, before.order_by(time.desc()).limit(1))
    return rows[0][0] if rows else None


async def outages(hass: HomeAssistant, span: Span) -> list[Span]:
    """Return the stretches between two runs of the recorder, as when Home Assistant was down."""
    runs = select(DB.RecorderRuns.start, DB.RecorderRuns.end).order_by(DB.RecorderRuns.start.desc())
    utc: Callable[[datetime], datetime] = _MODELS.process_timestamp
    between = (
        Span(max(utc(ended), span.start), min(utc(began), span.end))
        for (began, _), (_, ended) in pairwise(await fetch(hass, runs.limit(500)))
        if ended
    )
    return [it for it in between if it.seconds > 0]
