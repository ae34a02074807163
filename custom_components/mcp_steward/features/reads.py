"""The services that only read: a list's items, a calendar's events and the forecast among them."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

from homeassistant.core import Context, State
from homeassistant.util import dt as dt_util

from ..changes.calls.plan import find_service, plan_call
from ..changes.timeline import reasons_for
from ..model.errors import Code, StewardError
from ..model.plan import Plan
from ..model.request import Request
from ..model.times import Span, parse_stretch
from ..model.values import drop_empty
from .base import Call

CONTENTS = {"todo": "items", "calendar": "events", "weather": "forecast"}
"""What an entity of each of these domains holds beside its state."""

# WeatherEntityFeature, without importing an integration that a home may not use.
_FORECASTS = {"daily": 1, "twice_daily": 4, "hourly": 2}
_FORECAST_FIELDS = (
    *("datetime", "is_daytime", "condition", "temperature", "templow"),
    *("precipitation", "precipitation_probability", "wind_speed"),
)
_MOST_FORECASTS = 24
_MOST_ITEMS = 100


async def answer(call: Call, plan: Plan, tool: str = "ha_call_service") -> dict[str, Any]:
    """Make a planned call that only reads, without an entry in the journal."""
    policy = call.context.policy
    request = Request(call.caller, tool, call.arguments)
    refusals = (await policy.judge(request, plan)).denials
    # A read cannot wait for approval. An automation can listen for any call, and do what would.
    set_off = replace(plan, effects=[it for it in plan.effects if it.via])
    refusals += (await policy.judge(request, set_off)).asks
    if refusals or plan.run is None:
        raise StewardError(
            Code.DENIED,
            "The owner's policy refuses this. Do not look for another way.",
            reasons=reasons_for(call.scope, refusals),
        )
    # Without the user: Home Assistant would ask for the right to control the entity.
    outcome = await plan.run(Context(parent_id=call.caller.parent_context_id))
    return dict(outcome.details.get("response", {}))


async def ask(
    call: Call, service: str, entity_id: str, data: Mapping[str, Any], tool: str = "ha_get_state"
) -> Any:
    """Return one entity's response to a service that only reads."""
    plan = await plan_call(
        await call.context.policy.openings(),
        call.scope,
        call.caller,
        await find_service(call.scope, service),
        target={"entity_id": [entity_id]},
        exclude={},
        data=data,
    )
    return (await answer(call, plan, tool)).get(entity_id, {})


def read_span(start: str | None, end: str | None) -> Span | None:
    """Read the stretch that was asked about. A start alone stands for its day."""
    if not (start or end):
        return None
    first = parse_stretch(start or "now", ahead=True)
    last = parse_stretch(end, ahead=True).end if end else first.end
    if last == first.start:
        last = dt_util.start_of_local_day(dt_util.as_local(last).date() + timedelta(days=1))
    if last < first.start:
        raise StewardError(Code.INVALID, "The end lies before the start.")
    return Span(first.start, last)


def forecast_type(state: State, span: Span | None = None) -> str | None:
    """Choose the forecast that a weather entity has: by the hour for a part of a day."""
    features = state.attributes.get("supported_features", 0)
    offered = [name for name, flag in _FORECASTS.items() if features & flag]
    if span and span.seconds < 23 * 3600 and "hourly" in offered:
        return "hourly"
    return next(iter(offered), None)


def event_span(span: Span | None = None) -> dict[str, str]:
    """Return the data that asks a calendar for a stretch, by default today and the next week."""
    today = dt_util.start_of_local_day(dt_util.now())
    span = span or Span(today, today + timedelta(days=8))
    return {
        "start_date_time": dt_util.as_local(span.start).isoformat(),
        "end_date_time": dt_util.as_local(span.end).isoformat(),
    }


async def contents(call: Call, state: State, span: Span | None) -> dict[str, Any]:
    """Return what a list, a calendar or a weather entity holds."""
    if state.domain == "todo":
        items = (await ask(call, "todo.get_items", state.entity_id, {})).get("items", ())
        done = [it["summary"] for it in items if it.get("status") == "completed"]
        rows = [_row(it, "summary", "due") for it in items if it.get("status") != "completed"]
        return _capped("items", rows) | drop_empty(completed=done[-20:])
    if state.domain == "calendar":
        asked = event_span(span)
        events = (await ask(call, "calendar.get_events", state.entity_id, asked)).get("events", ())
        rows = [
            _row(it, "summary", "start", "end", "location")
            | drop_empty(all_day="T" not in it["start"] or None)
            for it in events
        ]
        return _capped("events", rows) | {"between": list(asked.values())}
    if (kind := forecast_type(state, span)) is None:
        return {}
    reply = await ask(call, "weather.get_forecasts", state.entity_id, {"type": kind})
    rows = [_row(it, *_FORECAST_FIELDS) for it in reply.get("forecast", ())]
    return {"forecast": [it for it in rows if _is_within(it, kind, span)][:_MOST_FORECASTS]}


def _is_within(forecast: Mapping[str, Any], kind: str, span: Span | None) -> bool:
    moment = dt_util.parse_datetime(str(forecast.get("datetime")))
    if span is None or moment is None:
        return True
    # A day's forecast may be dated at any of its hours.
    day = dt_util.start_of_local_day(dt_util.as_local(span.start))
    return (span.start if kind == "hourly" else day) <= dt_util.as_utc(moment) < span.end


def _row(item: Mapping[str, Any], *fields: str) -> dict[str, Any]:
    return drop_empty(**{name: item.get(name) for name in (*fields, "description")})


def _capped(name: str, rows: list[dict[str, Any]]) -> dict[str, Any]:
    return {name: rows[:_MOST_ITEMS]} | drop_empty(more=len(rows[_MOST_ITEMS:]) or None)
