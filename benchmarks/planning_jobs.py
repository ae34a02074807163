"""Jobs about what is yet to happen: simulations, scenarios and scheduled calls."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from scripts.house.process import HouseProcess

from .cases import Case
from .jobs import Ask, Job, always
from .occasions import confirm
from .routes import Route

_LIGHT = "light.hallway_ceiling"
_EVENING = {
    "start": "tomorrow 18:00",
    "end": "tomorrow 23:00",
    "states": [
        {"entity_id": "binary_sensor.hallway_motion", "state": "off"},
        {"entity_id": "binary_sensor.hallway_motion", "state": "on", "at": "22:00"},
    ],
}
_DELETION = {"op": "delete", "kind": "automation", "id": "hallway_motion_light"}


def _lights_hallway(calls: Any) -> bool:
    return any(it["service"] == "light.turn_on" and _LIGHT in it["entity_ids"] for it in calls)


@asynccontextmanager
async def _scenario(_house: HouseProcess, route: Route, _case: Case) -> AsyncIterator[Case]:
    """Save the evening as a scenario for a while. The key is its id."""
    expect = [{"service": "light.turn_on", "entity_id": _LIGHT}]
    config = _EVENING | {"name": "Hallway", "expect": expect}
    key = (await route.call("ha_set", {"kind": "scenario", "config": config})).data["id"]
    yield Case(key=key)
    await route.call("ha_delete", {"kind": "scenario", "id": key})


@asynccontextmanager
async def _scheduling(_house: HouseProcess, route: Route, case: Case) -> AsyncIterator[Case]:
    """See that one call is scheduled, then cancel it."""
    yield case
    calls = (await route.call("ha_list", {"kind": "scheduled_call"})).data["objects"]
    confirm(route, "the number of scheduled calls", len(calls), 1)
    await route.call("ha_delete", {"kind": "scheduled_call", "id": calls[0]["id"]})


PLANNING_JOBS = (
    Job(
        name="simulate an evening",
        ours=Ask(
            "ha_backtest",
            always(**_EVENING, limit=1000),
            lambda _, data: _lights_hallway(data["calls"]),
        ),
    ),
    Job(
        name="an evening with and without an edit",
        ours=Ask(
            "ha_backtest",
            always(**_EVENING, changes=[_DELETION]),
            lambda _, data: _lights_hallway(data["difference"]["lost"]),
        ),
    ),
    Job(
        name="run a scenario",
        occasion=_scenario,
        ours=Ask(
            "ha_operate",
            lambda case: {"kind": "scenario", "id": case.key, "operation": "run"},
            lambda _, data: data["passed"],
        ),
    ),
    Job(
        name="schedule a call",
        occasion=_scheduling,
        ours=Ask(
            "ha_call_service",
            always(service="light.turn_off", target={"entity_id": [_LIGHT]}, at="in 20m"),
            lambda _, data: data["status"] == "scheduled",
        ),
    ),
)
