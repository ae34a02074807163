"""The states and events that a scenario reads without inventing them, kept from when it was saved.

Stored as `{period, states: {entity id: {registry_id, changed, rows}}, events: {type: {by, rows}}}`.
The rows are as `Past` gives them, and the first row of an entity holds from the beginning.
"""

from collections.abc import AsyncIterator, Mapping
from typing import Any

from homeassistant.core import HomeAssistant, State
from homeassistant.util import dt as dt_util

from ...automation.behavior import RUNNABLE
from ...compat import lookups
from ...compat.recorder import has_recorder, never_recorded
from ...const import MASK
from ...helpers.thread_bridge import yield_periodically
from ...kinds.scenario import period_key, span_of
from ...model.errors import Code, StewardError
from ...model.times import Span
from ...model.values import as_plain, encode
from ...sandbox.wire import portable
from ..base import Call
from .causes import Causes
from .invented import ALWAYS_SECONDS, Beginning
from .past import SETTINGS, Past

type Pins = Mapping[str, Any]

_ENTITIES = 500
_BYTES = 500_000
_LOOKS = ("friendly_name", "icon", "entity_picture", "device_class", "unit_of_measurement")


def _settings_of(hass: HomeAssistant, entity_id: str) -> set[str]:
    """Name the attributes that are configuration, and so are today's in every run."""
    entry = lookups.entity(hass, entity_id)
    return SETTINGS.union(_LOOKS, never_recorded(), entry.capabilities or () if entry else ())


def _is_input(entity_id: str) -> bool:
    """The sun is computed, and automations and scripts run."""
    return entity_id != "sun.sun" and entity_id.partition(".")[0] not in RUNNABLE


def _followed(hass: HomeAssistant, pins: Pins) -> dict[str, Any]:
    """Return the pinned entities under the ids that they have now.

    One that is gone leaves its pin to whichever has taken over its id.
    """
    states = pins.get("states", {})
    entries = ((lookups.entity(hass, it["registry_id"] or ""), it) for it in states.values())
    return dict(states) | {entry.entity_id: it for entry, it in entries if entry}


def changing(hass: HomeAssistant, pins: Pins) -> list[str]:
    """Return the pinned entities that can change in the period, by their record or as time passes."""
    return [
        entity_id
        for entity_id, it in _followed(hass, pins).items()
        if it["rows"][1:] or (entity_id.startswith("timer.") and it["rows"][0][1] == "active")
    ]


def is_recorded(hass: HomeAssistant, config: Mapping[str, Any]) -> bool:
    """Tell whether a scenario's period has a record to pin."""
    return span_of(config).start < dt_util.utcnow() and has_recorder(hass)


async def pin(call: Call, config: Mapping[str, Any], causes: Causes, earlier: Pins) -> Pins:
    """Add what a scenario can read and has not pinned yet. What is pinned stays as it is."""
    scope, span, hass = call.scope, span_of(config), call.scope.registries.hass
    states, events = _followed(hass, earlier), dict(earlier.get("events", {}))
    past = (
        Past(call.redactor(), span, causes.automations.__contains__)
        if is_recorded(hass, config)
        else None
    )
    invented = dict.fromkeys(it["entity_id"] for it in config.get("states", ()))
    wanted = [it for it in invented | causes.keys if _is_input(it) and scope.has(it)]
    room = _BYTES - len(encode(earlier))
    async for entity_id in yield_periodically(wanted[:_ENTITIES]):
        if entity_id not in states and (made := await _pin(call, entity_id, span, past)):
            # Its invented states replace its record, so only how it began can matter.
            states[entity_id] = made | {"rows": made["rows"][:1]} if entity_id in invented else made
            room = _less(room, entity_id, states[entity_id])
    for event_type in sorted(causes.event_types - events.keys()):
        if past and (rows := await past.events(event_type, span)):
            events[event_type] = {"by": call.caller.id, "rows": rows}
            room = _less(room, event_type, rows)
    pins: Pins = as_plain({"period": period_key(config), "states": states, "events": events})
    return pins


def _less(room: int, name: str, rows: Any) -> int:
    if (room := room - len(encode(rows))) < 0:
        raise StewardError(
            Code.LIMIT,
            f"A scenario pins at most {_BYTES:,} bytes, and {name} no longer fits.",
            next="Take a shorter period, or invent the states of what changes often.",
        )
    return room


async def _pin(call: Call, entity_id: str, span: Span, past: Past | None) -> dict[str, Any] | None:
    """Take the record of an entity, or without one its present state. A secret is not pinned."""
    hass, changed, rows = call.scope.registries.hass, None, list[Any]()
    if (live := hass.states.get(entity_id)) is None:
        return None
    value, attributes = call.scope.scrub_state(live)
    if value == MASK:
        return None
    if past:
        async for message in past.of(entity_id, span):
            if isinstance(message, list):
                rows += (it for it in message if it[1] is not None)
            else:
                changed = message.get("changed")
    settings, kept = _settings_of(hass, entity_id), list[Any]()
    for at, state, own, is_redone in rows or [(0, value, attributes, False)]:
        row = [at, state, {key: it for key, it in own.items() if key not in settings}, is_redone]
        if not kept or kept[-1][1:3] != row[1:3]:
            kept.append(row)
    entry, start = lookups.entity(hass, entity_id), span.start.timestamp()
    return {
        "registry_id": entry and entry.id,
        "changed": changed if changed and changed < start else start - ALWAYS_SECONDS,
        "rows": portable(kept, call.scope.scrub),
    }


class Pinned:
    """Takes the place of `Past` in a scenario, and shows the caller only what it may see now."""

    def __init__(self, call: Call, pins: Pins, gone: set[str]) -> None:
        self._call, self._scope, self._hass = call, call.scope, call.scope.registries.hass
        self._states, self._events = _followed(self._hass, pins), pins.get("events", {})
        self._gone = gone
        self.unpinned: set[str] = set()
        """The entities that were read as they are now."""

    def rows(self, entity_id: str) -> list[Any]:
        """Return an entity's `(time, state, attributes, is redone)`, with today's settings."""
        scope, is_there = self._scope, entity_id not in self._gone and self._scope.has(entity_id)
        if not is_there or (live := self._hass.states.get(entity_id)) is None:
            return []
        value, attributes = scope.scrub_state(live, past=True)
        if value == MASK or entity_id not in self._states:
            self.unpinned.update([entity_id] * (value != MASK and _is_input(entity_id)))
            return [(0, value, portable(attributes, scope.scrub), False)]
        settings = _settings_of(self._hass, entity_id)
        fixed = {key: it for key, it in live.attributes.items() if key in settings}
        rows = []
        for at, state, own, is_redone in self._states[entity_id]["rows"]:
            old = State(entity_id, state, own | fixed, context=live.context)
            value, attributes = scope.scrub_state(old, past=True)
            rows.append((at, value, portable(attributes, scope.scrub), is_redone))
        return rows

    def beginning(self, entity_id: str) -> Beginning | None:
        """Say how an entity is before its first invented state."""
        if not (rows := self.rows(entity_id)):
            return None
        return Beginning(rows[0][1], rows[0][2], self._states.get(entity_id, {}).get("changed"))

    async def of(self, entity_id: str, span: Span) -> AsyncIterator[Any]:
        """Answer as `Past.of` does."""
        if not (rows := self.rows(entity_id)):
            yield {"gap": "missing"}
            return
        since = span.start.timestamp()
        changed = self._states.get(entity_id, {}).get("changed", since - ALWAYS_SECONDS)
        yield {"gap": "unrecorded", "changed": changed}
        yield [(since, *rows[0][1:3], False), *rows[1:]]

    async def events(self, event_type: str, _: Span) -> list[tuple[float, Any]]:
        """Answer as `Past.events` does."""
        pinned = self._events.get(event_type)
        # Whether another client's events tell of something hidden can no longer be traced.
        if not pinned or (self._scope.hidden and pinned["by"] != self._call.caller.id):
            return []
        redactor = self._call.redactor()
        return [
            (at, self._scope.scrub(data))
            for at, data in pinned["rows"]
            if not redactor.tells_hidden(data)
        ]
