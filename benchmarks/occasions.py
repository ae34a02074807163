"""What happens around a timed call: the scene is set, the outcome checked, the house put back.

The checks go through Home Assistant's own API. They are small, since the stall probe runs
throughout.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

from scripts.house.process import HouseProcess

from .cases import Case
from .routes import Route, WrongAnswerError

BELL = "automation.dinner_bell"
BROKEN_SENSOR = "sensor.shed_temperature"
DASHBOARD = "family-home"
EVENT = "benchmark"
LABEL = "benchmark"
_EVENT_SECONDS = 0.002
_LOG_LOOKS, _LOG_SECONDS = 1000, 0.02


def confirm(route: Route, what: str, found: Any, wanted: Any) -> None:
    """Fail the run unless an outcome is the one wanted."""
    if found != wanted:
        raise WrongAnswerError(f"{route.name}: {what} is {found}, not {wanted}")


def _card(case: Case) -> dict[str, Any]:
    return {"type": "tile", "entity": case.entity_id}


def card_edit(case: Case) -> dict[str, Any]:
    """Return the arguments that add a tile to the first view."""
    step = {"op": "add", "path": "/views/0/cards/-", "value": _card(case)}
    return {"kind": "dashboard", "id": DASHBOARD, "patch": [step]}


def new_id(case: Case) -> str:
    """Return what an entity is renamed to."""
    return f"{case.entity_id}_renamed"


def labels(case: Case) -> list[str]:
    """Return the labels that a batch is to have."""
    return [LABEL] if case.state == "on" else []


async def _cards(house: HouseProcess) -> list[Any]:
    return (await house.ws("lovelace/config", url_path=DASHBOARD))["views"][0]["cards"]


async def entries_of(house: HouseProcess, *entity_ids: str) -> list[Any]:
    """Return the registry entries of those entities that have one."""
    found = await house.ws("config/entity_registry/get_entries", entity_ids=entity_ids)
    return [it for it in found.values() if it]


async def provide_label(house: HouseProcess) -> None:
    """Create the label that jobs give, unless it is there."""
    if all(it["label_id"] != LABEL for it in await house.ws("config/label_registry/list")):
        await house.ws("config/label_registry/create", name=LABEL)


@asynccontextmanager
async def failed_run(house: HouseProcess, _route: Route, _case: Case) -> AsyncIterator[Case]:
    """Run the dinner bell, which fails. The key is the run's id."""
    await house.ws(
        "call_service", domain="automation", service="trigger", target={"entity_id": BELL}
    )
    runs = await house.ws("trace/list", domain="automation", item_id="dinner_bell")
    yield Case(BELL, key=runs[-1]["run_id"])


@asynccontextmanager
async def logged_failure(house: HouseProcess, route: Route, case: Case) -> AsyncIterator[Case]:
    """Fail a run and wait for its error, which another thread writes to the log file."""
    async with failed_run(house, route, case) as run:
        log = house.folder / "home-assistant.log"
        for _ in range(_LOG_LOOKS):
            if BROKEN_SENSOR.encode() in await asyncio.to_thread(log.read_bytes):
                break
            await asyncio.sleep(_LOG_SECONDS)
        yield run


@asynccontextmanager
async def recent_change(_house: HouseProcess, route: Route, _case: Case) -> AsyncIterator[Case]:
    """Make a change. The key is its id."""
    reply = await route.call("ha_operate", {"kind": "event", "id": EVENT, "operation": "fire"})
    yield Case(key=reply.data["change_id"])


@asynccontextmanager
async def events(house: HouseProcess, _route: Route, case: Case) -> AsyncIterator[Case]:
    """Keep firing events, as nothing tells when the listening has begun."""
    done = False

    async def fire() -> None:
        while not done:
            await house.ws("fire_event", event_type=EVENT)
            await asyncio.sleep(_EVENT_SECONDS)

    firing = asyncio.create_task(fire())
    try:
        yield case
    finally:
        done = True
        await firing


@asynccontextmanager
async def renaming(house: HouseProcess, route: Route, case: Case) -> AsyncIterator[Case]:
    """See that the entity has only its new id, then rename it back."""
    yield case
    old, new = case.entity_id, new_id(case)
    confirm(route, "the id", [it["entity_id"] for it in await entries_of(house, old, new)], [new])
    await route.call("ha_refactor", {"old": new, "new": old})
    confirm(route, "the id", [it["entity_id"] for it in await entries_of(house, old, new)], [old])


@asynccontextmanager
async def relabelling(house: HouseProcess, route: Route, case: Case) -> AsyncIterator[Case]:
    """Provide the label, then look at some entities from all over the batch."""
    await provide_label(house)
    yield case
    for entry in await entries_of(house, *case.entity_ids[::50], case.entity_ids[-1]):
        confirm(route, f"the labels of {entry['entity_id']}", entry["labels"], labels(case))


@asynccontextmanager
async def adding_card(house: HouseProcess, route: Route, case: Case) -> AsyncIterator[Case]:
    """See that the card is there, then take it back."""
    before = await _cards(house)
    yield case
    confirm(route, "the view", await _cards(house), [*before, _card(case)])
    await route.call("ha_undo", {})


@asynccontextmanager
async def added_card(house: HouseProcess, route: Route, case: Case) -> AsyncIterator[Case]:
    """Add a card, then see that it is gone. The key is the change's id."""
    before = await _cards(house)
    reply = await route.call("ha_set", card_edit(case))
    yield replace(case, key=reply.data["change_id"])
    confirm(route, "the view", await _cards(house), before)


@asynccontextmanager
async def spare_automation(house: HouseProcess, route: Route, _case: Case) -> AsyncIterator[Case]:
    """Create an automation, then see that it is gone."""
    config = {
        "alias": "Spare",
        "triggers": [{"trigger": "event", "event_type": "never"}],
        "actions": [{"delay": 1}],
    }
    reply = await route.call("ha_set", {"kind": "automation", "config": config})
    yield Case(entity_id := reply.data["entity_id"])
    confirm(route, entity_id, await entries_of(house, entity_id), [])


@asynccontextmanager
async def disabling(house: HouseProcess, route: Route, case: Case) -> AsyncIterator[Case]:
    """Have an automation on, see that it went off, then turn it on again."""
    target = {"entity_id": case.entity_id}
    await house.ws("call_service", domain="automation", service="turn_on", target=target)
    yield case
    is_off = {"condition": "state", "state": "off", **target}
    confirm(route, "off", await house.ws("test_condition", condition=is_off), {"result": True})
    await house.ws("call_service", domain="automation", service="turn_on", target=target)


@asynccontextmanager
async def adding_helper(house: HouseProcess, route: Route, case: Case) -> AsyncIterator[Case]:
    """See that the helper is loaded, then take it back."""
    yield case
    entries = await house.ws("config_entries/get", domain="min_max")
    confirm(route, "the helper", [it["state"] for it in entries], ["loaded"])
    await route.call("ha_undo", {})


@asynccontextmanager
async def edited(_house: HouseProcess, route: Route, case: Case) -> AsyncIterator[Case]:
    """Have an automation just edited."""
    step = {"op": "add", "path": "/description", "value": f"Audited {case.count}"}
    reply = await route.call("ha_set", {"kind": "automation", "id": case.key, "patch": [step]})
    confirm(route, "the edit", reply.data["status"], "applied")
    yield case


@asynccontextmanager
async def moved(house: HouseProcess, _route: Route, case: Case) -> AsyncIterator[Case]:
    """Have a light's device just moved to another area, wherever it was."""
    (entry,) = await entries_of(house, case.entity_id)
    for area in ("kitchen", "garage"):
        await house.ws("config/device_registry/update", device_id=entry["device_id"], area_id=area)
    yield case
