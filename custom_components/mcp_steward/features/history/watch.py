"""ha_watch: live events for a while, as a caller may see them."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from dataclasses import replace
import time
from typing import Any

from homeassistant.const import EVENT_CALL_SERVICE, EVENT_STATE_CHANGED, EVENT_STATE_REPORTED
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, State, callback
from homeassistant.util.hass_dict import HassKey

from ...compat.traces import plain
from ...const import DOMAIN, MASK
from ...helpers.thread_bridge import call_on, yield_periodically
from ...index.targets import TARGET_KEYS
from ...model.arguments import Arg
from ...model.deadline import WAIT_SECONDS
from ...model.errors import Code, StewardError
from ...model.times import moment
from ...model.values import drop_empty, encode
from ..base import Call, Tool
from .arguments import entities_of, entity_list
from .causes import Causes, in_words
from .redactor import HistoryRedactor

_MOST_OPEN = 8
_MOST_WAITING = 2000


class Inbox:
    """A buffer of live events, filled on Home Assistant's loop and emptied on ours."""

    def __init__(self, entity_ids: Collection[str]) -> None:
        self.overflowed = False
        self._entity_ids = frozenset(entity_ids)
        self._loop = asyncio.get_running_loop()
        self._waiting: deque[Event[Any]] = deque()
        self._arrived = asyncio.Event()

    @callback
    def async_put(self, event: Event[Any]) -> None:
        """Keep an event, if it is about one of the entities."""
        if self._entity_ids and self._entity_ids.isdisjoint(_entities(event)):
            return
        if len(self._waiting) >= _MOST_WAITING:
            self.overflowed = True
            return
        self._waiting.append(event)
        if len(self._waiting) == 1:
            self._loop.call_soon_threadsafe(self._arrived.set)

    async def take(self, seconds: float) -> list[Event[Any]]:
        """Return the events that wait, or the first that come within the time."""
        self._arrived.clear()
        if not self._waiting:
            timer = self._loop.call_later(seconds, self._arrived.set)
            await self._arrived.wait()
            timer.cancel()
        return [self._waiting.popleft() for _ in range(len(self._waiting))]


_OPEN: HassKey[set[Inbox]] = HassKey(f"{DOMAIN}.inboxes")


def _entities(event: Event[Any]) -> list[str]:
    data = event.data.get("service_data", event.data)
    named = data.get("entity_id") if isinstance(data, dict) else None
    return [it for it in (named if isinstance(named, list) else [named]) if isinstance(it, str)]


@asynccontextmanager
async def listening(
    hass: HomeAssistant, event_type: str, entity_ids: Collection[str]
) -> AsyncIterator[Inbox]:
    """Collect events of a type until the block ends, however it does."""
    inboxes = hass.data.setdefault(_OPEN, set())
    if len(inboxes) >= _MOST_OPEN:
        raise StewardError(Code.LIMIT, f"{_MOST_OPEN} watches are running. Try again later.")
    inboxes.add(inbox := Inbox(entity_ids))
    stops: list[CALLBACK_TYPE] = []

    def start() -> None:
        if inbox in inboxes:
            stops.append(hass.bus.async_listen(event_type, inbox.async_put))

    def stop() -> None:
        while stops:
            stops.pop()()

    try:
        await call_on(hass.loop, start)
        yield inbox
    finally:
        inboxes.discard(inbox)
        hass.loop.call_soon_threadsafe(stop)


_LONGEST_DATA = 2000


def event_line(redactor: HistoryRedactor, event: Event[Any]) -> dict[str, Any] | None:
    """Describe an event, unless it is about something hidden."""
    line = (
        _change(redactor, event)
        if event.event_type == EVENT_STATE_CHANGED
        else _other(redactor, event)
    )
    return line and {"at": moment(event.time_fired_timestamp), **line}


def _change(redactor: HistoryRedactor, event: Event[Any]) -> dict[str, Any] | None:
    entity_id, scope = event.data.get("entity_id"), redactor.scope
    states = event.data.get("old_state"), event.data.get("new_state")
    if not isinstance(entity_id, str) or not scope.sees(entity_id):
        return None
    (old, had), (new, has) = (
        scope.scrub_state(it) if isinstance(it, State) else (None, {}) for it in states
    )
    changed = {key: has.get(key) for key in {**had, **has} if had.get(key) != has.get(key)}
    if not changed and old == new != MASK:
        return None
    return drop_empty(entity_id=entity_id, **{"from": old, "to": new}, attributes=_short(changed))


def _other(redactor: HistoryRedactor, event: Event[Any]) -> dict[str, Any] | None:
    data = plain(event.data)
    running = map(
        redactor.hass.states.get,
        redactor.scope.registries.by_domain.union(("automation", "script")),
    )
    taint = redactor.taint(
        it.entity_id for it in running if it and it.context.id == event.context.id
    )
    if redactor.tells_hidden(data):
        return None
    if event.event_type == EVENT_CALL_SERVICE:
        if f"{data.get('domain')}.{data.get('service')}" in redactor.scope.hidden:
            return None
        data = {key: it for key, it in data.items() if key != "service_call_id"}
        fields = data.get("service_data")
        # A value may be rendered from a hidden entity, or be meant for a password field.
        blind = taint or redactor.scope.hidden or data.get("domain") in ("input_text", "text")
        if isinstance(fields, dict) and (blind or redactor.reads_secret(fields)):
            data["service_data"] = {
                key: it if key in TARGET_KEYS else MASK for key, it in fields.items()
            }
    elif taint or redactor.reads_secret(data):
        data = {key: it if key == "entity_id" else MASK for key, it in data.items()}
    return drop_empty(
        event=event.event_type, data=_short(redactor.texts(redactor.scope.scrub(data)))
    )


def _short(data: Any) -> Any:
    text = encode(data).decode()
    return data if len(text) <= _LONGEST_DATA else f"{text[:_LONGEST_DATA]}…"


_REPORT_SECONDS = 1


async def _run(call: Call) -> dict[str, Any]:
    arguments, entity_ids = call.arguments, await entities_of(call)
    event_type = arguments.get("event_type", EVENT_STATE_CHANGED if entity_ids else None)
    if event_type in (None, EVENT_STATE_REPORTED):
        raise StewardError(
            Code.INVALID,
            "Give entity_ids, or an event_type other than state_reported.",
            example={"event_type": "zha_event", "seconds": 30},
        )
    seconds = min(arguments["seconds"], WAIT_SECONDS)
    count, redactor = arguments["count"], call.redactor()
    lines: list[dict[str, Any]] = []
    async with listening(redactor.hass, event_type, entity_ids) as inbox:
        began, reported = time.monotonic(), -_REPORT_SECONDS - 1.0
        while len(lines) < count and (waited := time.monotonic() - began) < seconds:
            if waited - reported >= _REPORT_SECONDS:
                await call.progress(reported := waited, seconds, f"Listening; {len(lines)} so far")
            events = await inbox.take(min(_REPORT_SECONDS, seconds - waited))
            # The owner may hide something, or a hidden entity appear, while this runs.
            if (scope := await call.context.policy.scope(call.caller)) is not redactor.scope:
                redactor = replace(call, scope=scope).redactor()
            causes = Causes(redactor, call.context.policy.store)
            async for event in yield_periodically(events):
                if len(lines) < count and (line := event_line(redactor, event)):
                    user_id = event.context.user_id
                    lines.append(
                        line | drop_empty(by=user_id and in_words([await causes.user(user_id)]))
                    )
    cut_short = seconds < arguments["seconds"] and len(lines) < count
    return {"events": lines, "seconds": round(time.monotonic() - began, 1)} | drop_empty(
        note="Events came too fast, and some were skipped." if inbox.overflowed else None,
        next=f"One watch lasts at most {WAIT_SECONDS} s. Call again for more."
        if cut_short
        else None,
    )


TOOL = Tool(
    name="ha_watch",
    title="Watch events",
    description="Wait for the next events, or changes of entities, until count or seconds is reached.",
    arguments={
        "event_type": Arg("string", "Such as zha_event, or * for all", aliases=("event",)),
        "entity_ids": entity_list(),
        "seconds": Arg(
            "number",
            f"Default 15; more than {WAIT_SECONDS} counts as {WAIT_SECONDS}",
            default=15,
            bounds=(0.1, 120),
            aliases=("timeout", "duration"),
        ),
        "count": Arg("integer", "Default 10", default=10, bounds=(1, 100), aliases=("limit",)),
    },
    run=_run,
    idempotent=False,
    for_guests=False,
    waits=True,
)
