"""What an entity holds beyond its state: a list's items, a calendar's events, a saved picture."""

import asyncio
from collections.abc import Mapping
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

from homeassistant.core import HomeAssistant, State
from homeassistant.util import dt as dt_util

from ...compat.entities import loaded_entity
from ...model.values import strings

ITEMS = "items"
_PATIENCE_SECONDS = 5


def has_contents(service: str) -> bool:
    """Tell whether the result of a service is to be found outside the entity's state."""
    domain, _, name = service.partition(".")
    listed = domain in ("calendar", "camera", "image", "timer_list", "todo")
    return listed and not name.startswith("get_")


async def async_with_contents(hass: HomeAssistant, state: State, data: Mapping[str, Any]) -> State:
    """Return the state, with what a command with this data may alter as further attributes."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            contents = await _async_read(hass, state, data)
    except Exception:  # noqa: BLE001
        # An integration can raise anything. The command then stays unconfirmed.
        return state
    return State(state.entity_id, state.state, {**state.attributes, **contents})


async def _async_read(hass: HomeAssistant, state: State, data: Mapping[str, Any]) -> dict[str, Any]:
    entity = loaded_entity(hass, state.entity_id)
    if state.domain == "todo":
        items = entity.todo_items
    elif state.domain == "timer_list":
        items = entity.timers
    elif state.domain == "calendar":
        start = event_start(data)
        if not isinstance(start, datetime):
            start = dt_util.start_of_local_day(start)
        items = await entity.async_get_events(hass, start, start + timedelta(days=1))
    elif "filename" in data:
        path = next(strings(data["filename"]))
        return {"saved_at": await hass.async_add_executor_job(_saved_at, hass, path)}
    else:
        return {"is_on": entity.is_on}
    return {ITEMS: [{key: getattr(it, key) for key in it.__dataclass_fields__} for it in items]}


def event_start(data: Mapping[str, Any]) -> date | datetime:
    """Return when the event starts that the validated data of `calendar.create_event` describes."""
    if ahead := data.get("in"):
        return dt_util.now().date() + timedelta(**ahead)
    start: date | datetime = data.get("start_date") or dt_util.as_local(data["start_date_time"])
    return start


def _saved_at(hass: HomeAssistant, path: str) -> int | None:
    file = Path(path)
    return file.stat().st_mtime_ns if hass.config.is_allowed_path(path) and file.exists() else None
