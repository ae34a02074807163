"""Running backtests, one at a time, each in a child process that is sent the recorded states."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import lru_cache
from typing import Any

import orjson

from homeassistant.core import HomeAssistant, State

from ..compat import lookups
from ..compat.probes import Feature, require
from ..compat.recorder import (
    committed,
    is_recorded,
    last_change,
    never_recorded,
    state_rows,
    unrecorded_attributes,
)
from ..const import MASK
from ..helpers.thread_bridge import yield_periodically
from ..model.deadline import WAIT_SECONDS
from ..model.errors import Code, StewardError
from ..model.times import Span, moment
from .feed import Feed
from .process import Child, outcome
from .tables import TABLES, CallerScope, settings
from .wire import compressed, portable

ROWS = 500_000
_ROWS_PER_MESSAGE = 500
# Left out by the recorder because they are settings, so today's value stands in for them.
_SETTINGS = {
    "device_trackers", "editable", "entity_id", "group_entities", "has_date", "has_time", "id",
    "max", "min", "mode", "options", "pattern", "step",
}  # fmt: skip


class Past:
    """Reads for one backtest."""

    def __init__(self, hass: HomeAssistant, scope: CallerScope) -> None:
        self._hass = hass
        self._scope = scope
        self._rows = 0
        self._caught_up = False

    async def of(self, entity_id: str, span: Span) -> AsyncIterator[Any]:
        """Yield the facts about an entity's record, then lists of `(time, state, attributes)`."""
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
            yield [(live.last_updated_timestamp, value, attributes)]
        else:
            self._caught_up = self._caught_up or await committed(hass)
            unrecorded = unrecorded_attributes(live)
            entry = lookups.entity(hass, entity_id)
            fixed = _SETTINGS.union(never_recorded(), entry.capabilities or () if entry else ())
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

        async for piece in state_rows(self._hass, live.entity_id, span, attributes=True):
            self._rows += len(piece)
            if self._rows > ROWS:
                raise StewardError(
                    Code.LIMIT, f"A backtest replays at most {ROWS} states. Try a shorter period."
                )
            rows = []
            async for time, value, text in yield_periodically(piece):
                attributes = attributes_of(text)
                password = attributes.get("mode") == "password"
                shown = None if value is None else value_of(value, password=password)
                rows.append((time, shown, attributes))
                if len(rows) == _ROWS_PER_MESSAGE:
                    yield rows
                    rows = []
            if rows:
                yield rows


SECONDS = WAIT_SECONDS
_WAITING = 4

type Report = Callable[[float], Awaitable[None]]


class Replays:
    """The queue of backtests."""

    def __init__(self, hass: HomeAssistant, memory: Callable[[], int]) -> None:
        self._hass = hass
        self._memory = memory
        self._turn = asyncio.Lock()
        self._calls = 0

    async def run(
        self, scope: CallerScope, span: Span, request: dict[str, Any], report: Report
    ) -> Any:
        """Return the child's findings. `report` gets the share of the work that is done."""
        if self._calls > _WAITING:
            raise StewardError(Code.LIMIT, "Backtests run one at a time. Try again in a moment.")
        self._calls += 1
        try:
            await report(0)
            async with self._turn:
                require(Feature.TEMPLATES)
                child = await Child.start(self._memory(), "steward_child.backtest")
                try:
                    async with asyncio.timeout(SECONDS):
                        return outcome(await self._converse(child, scope, span, request, report))
                finally:
                    await child.stop()
        except TimeoutError as err:
            raise StewardError(
                Code.LIMIT,
                f"The backtest was stopped after {SECONDS} s. Try a shorter period, or templates "
                "that do less.",
            ) from err
        finally:
            self._calls -= 1

    async def _converse(
        self, child: Child, scope: CallerScope, span: Span, request: dict[str, Any], report: Report
    ) -> dict[str, Any]:
        hass, past = self._hass, Past(self._hass, scope)
        await child.send_request(
            request
            | {
                "start": span.start.timestamp(),
                "end": span.end.timestamp(),
                "seconds": SECONDS,
                # A condition's `for` is served by the replay, which begins early enough.
                "settings": await settings(hass, scope) | {"recorder": False},
            }
        )
        while True:
            match await child.receive():
                case {"table": name}:
                    await Feed(TABLES[name]).send(child, hass, scope)
                case {"past": entity_id, "since": since}:
                    async for message in past.of(entity_id, Span(moment(since), span.end)):
                        # Months of rows would not fit into the child's memory as objects.
                        await child.send(
                            compressed(message) if isinstance(message, list) else message
                        )
                    await child.send(None)
                case {"progress": share}:
                    await report(share)
                case reply:
                    return reply
