"""The recorded states and events that a simulation plays, as the caller may see them."""

from collections.abc import AsyncIterator, Callable
from functools import lru_cache
from typing import Any

import orjson

from homeassistant.const import EVENT_CALL_SERVICE
from homeassistant.core import State
from homeassistant.util import dt as dt_util

from ...compat import lookups
from ...compat.recorder import (
    committed,
    has_recorder,
    is_recorded,
    last_change,
    never_recorded,
    state_rows,
    unrecorded_attributes,
)
from ...compat.recorder_events import AUTOMATION_RAN, SCRIPT_RAN, events
from ...const import MASK
from ...helpers.thread_bridge import yield_periodically
from ...model.errors import Code, StewardError
from ...model.times import Span
from ...sandbox.wire import portable
from ..history.redactor import HistoryRedactor

ROWS = 500_000
_ROWS_PER_MESSAGE = 500
# Left out by the recorder because they are settings, so today's value stands in for them.
SETTINGS = {
    "device_trackers", "editable", "entity_id", "group_entities", "has_date", "has_time", "id",
    "max", "min", "mode", "options", "pattern", "step",
}  # fmt: skip


class Past:
    """Reads the recorded past for one simulation.

    `leads` tells the automations whose recorded runs it does anew.
    """

    def __init__(self, redactor: HistoryRedactor, span: Span, leads: Callable[[str], bool]) -> None:
        self._redactor, self._hass, self._scope = redactor, redactor.hass, redactor.scope
        self._span, self._leads = span, leads
        self._authors: dict[bytes | None, list[str]] | None = None
        self._redone: set[bytes | None] = set()
        self._rows = 0
        self._caught_up = False

    async def of(self, entity_id: str, span: Span) -> AsyncIterator[Any]:
        """Yield the facts about an entity's record, then lists of `(time, state, attributes, is redone)`."""
        hass, scope = self._hass, self._scope
        if not scope.sees(entity_id) or (live := hass.states.get(entity_id)) is None:
            yield {"gap": "missing"}
            return
        value, attributes = scope.scrub_state(live, past=True)
        attributes = portable(attributes, scope.scrub)
        if value == MASK:
            yield {"gap": "secret"}
        # The recorder purges even the last row of an entity that has not changed for long.
        elif live.last_updated <= span.start or not is_recorded(hass, entity_id):
            yield {"gap": "unrecorded", "changed": live.last_changed_timestamp}
            yield [(live.last_updated_timestamp, value, attributes, False)]
        else:
            self._caught_up = self._caught_up or await committed(hass)
            unrecorded = unrecorded_attributes(live)
            entry = lookups.entity(hass, entity_id)
            fixed = SETTINGS.union(never_recorded(), entry.capabilities or () if entry else ())
            yield {
                "gap": "late",
                "changed": await last_change(hass, entity_id, span.start),
                "unrecorded": unrecorded - fixed,
            }
            kept = {name: attributes[name] for name in unrecorded & fixed & attributes.keys()}
            async for rows in self._recorded(live, kept, span):
                yield rows

    async def _recorded(self, live: State, kept: dict[str, Any], span: Span) -> AsyncIterator[Any]:
        scope = self._scope

        @lru_cache(maxsize=256)
        def attributes_of(text: str | None) -> Any:
            old = State(live.entity_id, "", orjson.loads(text or "{}"), context=live.context)
            return kept | scope.scrub_state(old, past=True)[1]

        @lru_cache(maxsize=4096)
        def value_of(value: str, *, password: bool) -> str:
            mode = {"mode": "password"} if password else {}
            return scope.scrub_state(State(live.entity_id, value, mode, context=live.context))[0]

        async for piece in state_rows(
            self._hass, live.entity_id, span, attributes=True, contexts=True
        ):
            self._count(len(piece))
            # A sensor takes no commands, though it may pass a command's context on.
            if is_commanded := live.domain not in ("sensor", "binary_sensor"):
                await self._read_runs()
            rows = []
            async for time, value, text, context in yield_periodically(piece):
                attributes = attributes_of(text)
                password = attributes.get("mode") == "password"
                shown = None if value is None else value_of(value, password=password)
                rows.append((time, shown, attributes, is_commanded and context in self._redone))
                if len(rows) == _ROWS_PER_MESSAGE:
                    yield rows
                    rows = []
            if rows:
                yield rows

    async def events(self, event_type: str, span: Span) -> list[tuple[float, Any]]:
        """Return the recorded events of a type, oldest first, but those that are fired anew."""
        if event_type == EVENT_CALL_SERVICE or not has_recorder(self._hass):
            return []
        self._caught_up = self._caught_up or await committed(self._hass)
        found, redactor, authors = [], self._redactor, await self._read_runs()
        async for row in events(self._hass, _so_far(span), [event_type]):
            self._count(1)
            if not (
                row.context in self._redone
                or redactor.tells_hidden(row.data)
                # The authors of earlier ones are not known, and nothing runs before the start.
                or row.at < self._span.start.timestamp()
                or await redactor.past_taint(authors.get(row.context, ()))
            ):
                found.append((row.at, redactor.texts(self._scope.scrub(row.data))))
        return found[::-1]

    async def _read_runs(self) -> dict[bytes | None, list[str]]:
        """Find the contexts of the leading automations' runs, and of the runs that those set off."""
        if self._authors is None:
            self._authors = {}
            runs = events(self._hass, _so_far(self._span), [AUTOMATION_RAN, SCRIPT_RAN])
            rows = [it async for it in runs]
            self._count(len(rows))
            async for row in yield_periodically(reversed(rows)):
                author = str(row.data.get("entity_id"))
                self._authors.setdefault(row.context, []).append(author)
                is_followed = row.parent in self._redone and self._scope.has(author)
                if row.event_type == AUTOMATION_RAN and (self._leads(author) or is_followed):
                    self._redone.add(row.context)
        return self._authors

    def _count(self, rows: int) -> None:
        self._rows += rows
        if self._rows > ROWS:
            raise StewardError(
                Code.LIMIT, f"A simulation replays at most {ROWS:,} states. Try a shorter period."
            )


def _so_far(span: Span) -> Span:
    return Span(span.start, min(span.end, dt_util.utcnow()))
