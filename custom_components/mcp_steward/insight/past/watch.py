"""A live event as a caller may see it."""

from typing import Any

from homeassistant.const import EVENT_CALL_SERVICE, EVENT_STATE_CHANGED
from homeassistant.core import Event, State

from ...home.targets import TARGET_KEYS
from ...home.traces import plain
from ...model.const import MASK
from ...model.times import moment
from ...model.values import encode, present
from .sight import Sight

_LONGEST_DATA = 2000


def event_line(sight: Sight, event: Event[Any]) -> dict[str, Any] | None:
    """Describe an event, unless it is about something hidden."""
    line = (
        _change(sight, event) if event.event_type == EVENT_STATE_CHANGED else _other(sight, event)
    )
    return line and {"at": moment(event.time_fired_timestamp), **line}


def _change(sight: Sight, event: Event[Any]) -> dict[str, Any] | None:
    entity_id, view = event.data.get("entity_id"), sight.view
    states = event.data.get("old_state"), event.data.get("new_state")
    if not isinstance(entity_id, str) or not view.sees(entity_id):
        return None
    (old, had), (new, has) = (
        view.scrub_state(it) if isinstance(it, State) else (None, {}) for it in states
    )
    changed = {key: has.get(key) for key in {**had, **has} if had.get(key) != has.get(key)}
    if not changed and old == new != MASK:
        return None
    return present(entity_id=entity_id, **{"from": old, "to": new}, attributes=_short(changed))


def _other(sight: Sight, event: Event[Any]) -> dict[str, Any] | None:
    data = plain(event.data)
    running = map(
        sight.hass.states.get, sight.view.mirror.by_domain.union(("automation", "script"))
    )
    taint = sight.taint(it.entity_id for it in running if it and it.context.id == event.context.id)
    if sight.tells_hidden(data):
        return None
    if event.event_type == EVENT_CALL_SERVICE:
        if f"{data.get('domain')}.{data.get('service')}" in sight.view.hidden:
            return None
        data = {key: it for key, it in data.items() if key != "service_call_id"}
        fields = data.get("service_data")
        # A value may be rendered from a hidden entity, or be meant for a password field.
        blind = taint or sight.view.hidden or data.get("domain") in ("input_text", "text")
        if isinstance(fields, dict) and (blind or sight.reads_secret(fields)):
            data["service_data"] = {
                key: it if key in TARGET_KEYS else MASK for key, it in fields.items()
            }
    elif taint or sight.reads_secret(data):
        data = {key: it if key == "entity_id" else MASK for key, it in data.items()}
    return present(event=event.event_type, data=_short(sight.texts(sight.view.scrub(data))))


def _short(data: Any) -> Any:
    text = encode(data).decode()
    return data if len(text) <= _LONGEST_DATA else f"{text[:_LONGEST_DATA]}…"
