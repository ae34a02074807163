"""The home and one day's weather and events, as data for a message."""

import asyncio
from datetime import date, timedelta
from typing import Any

from homeassistant.util import dt as dt_util

from ..helpers.thread_bridge import run_on
from ..policy.scope import CallerScope
from .overview import overview

_PATIENCE_SECONDS = 8
_EVENTS = 50
# WeatherEntityFeature.FORECAST_DAILY, without importing an integration that a home may not use.
_FORECAST_DAILY = 1
_FORECAST = ("condition", "temperature", "templow", "precipitation_probability")


async def brief(scope: CallerScope, day: date) -> dict[str, Any]:
    """Gather the brief for a day. Pass it through `CallerScope.scrub` before anyone reads it."""
    page = await overview(scope, guest=True)
    silent: list[str] = []
    weather, *calendars = await asyncio.gather(
        _weather(scope, day, silent),
        *(_events(scope, it, day, silent) for it in _visible(scope, "calendar")),
    )
    events = sorted((it for found in calendars for it in found), key=lambda it: it["start"])
    return {
        "date": day.isoformat(),
        "weather": weather,
        "events": events[:_EVENTS],
        **{
            section: {name: _named(scope, it) for name, it in page.get(section, {}).items()}
            for section in ("now", "problems")
        },
        "no_answer": sorted(silent),
    }


def _visible(scope: CallerScope, domain: str) -> list[str]:
    states = scope.registries.hass.states
    return sorted(it for it in scope.registries.by_domain[domain] - scope.hidden if states.get(it))


def _named(scope: CallerScope, found: list[str] | dict[str, Any]) -> dict[str, Any]:
    """Give the overview's lists and counts one shape, so that a template need not tell them apart."""
    ids = found if isinstance(found, list) else found.get("some", [])
    return {
        "count": len(found) if isinstance(found, list) else found["count"],
        "entity_ids": ids,
        "names": [info.name if (info := scope.registries.entities.get(it)) else it for it in ids],
    }


async def _ask(scope: CallerScope, service: str, data: dict[str, Any], silent: list[str]) -> Any:
    """Return one entity's response. One that fails is noted, and the brief goes out without it."""
    hass, entity_id = scope.registries.hass, data["entity_id"]
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            work = hass.services.async_call(
                entity_id.partition(".")[0], service, data, blocking=True, return_response=True
            )
            return (await run_on(hass.loop, work) or {})[entity_id]
    except Exception:  # noqa: BLE001
        silent.append(scope.registries.entities[entity_id].name)
        return {}


async def _events(scope: CallerScope, entity_id: str, day: date, silent: list[str]) -> Any:
    start, end = (dt_util.start_of_local_day(day + timedelta(days=it)) for it in (0, 1))
    data = {"entity_id": entity_id, "start_date_time": start, "end_date_time": end}
    return [
        {
            "calendar": entity_id,
            "summary": it["summary"],
            "start": _local(it["start"]),
            "end": _local(it["end"]),
            "all_day": "T" not in it["start"],
        }
        for it in (await _ask(scope, "get_events", data, silent)).get("events", ())
    ]


def _local(moment: str) -> str:
    if "T" not in moment:
        return moment
    return dt_util.as_local(dt_util.parse_datetime(moment, raise_on_error=True)).isoformat()


async def _weather(scope: CallerScope, day: date, silent: list[str]) -> Any:
    """Return the day's forecast from the first weather entity that has one."""
    for entity_id in _visible(scope, "weather"):
        state = scope.registries.hass.states.get(entity_id)
        if not state or not state.attributes.get("supported_features", 0) & _FORECAST_DAILY:
            continue
        reply = await _ask(
            scope, "get_forecasts", {"entity_id": entity_id, "type": "daily"}, silent
        )
        for forecast in reply.get("forecast", ()):
            if _local(str(forecast["datetime"])).startswith(day.isoformat()):
                return {
                    "entity_id": entity_id,
                    **{name: forecast.get(name) for name in _FORECAST},
                    "temperature_unit": state.attributes.get("temperature_unit"),
                }
    return None
