"""Jobs in which one call does the work of many."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from scripts.house.history import PEAK_ENTITY
from scripts.house.process import HouseProcess

from .cases import Case, Cases
from .energy import GRID_KWH_A_DAY, fill_meters
from .jobs import Ask, Job, always, applied
from .occasions import LABEL, confirm, entries_of, provide_label
from .routes import Route

_KITCHEN_LIGHTS = {"domain": ["light"], "area": ["kitchen"]}
_LAMP = "light.kitchen_lamp"
_PACKAGE = "packages/moved.yaml"
_EDITS = 10


def _renames(case: Case) -> dict[str, str]:
    return {it: f"{it}_renamed" for it in case.entity_ids}


@asynccontextmanager
async def _metered(house: HouseProcess, _route: Route, case: Case) -> AsyncIterator[Case]:
    """Have meters with readings. The count is the number of days in last month."""
    yield replace(case, count=await fill_meters(house.ws))


@asynccontextmanager
async def _old_syntax(house: HouseProcess, _route: Route, case: Case) -> AsyncIterator[Case]:
    """Have a package that calls a service in the old way."""
    file = house.folder / "packages/old.yaml"
    file.write_text("script: {old: {sequence: [{service: light.turn_off, entity_id: all}]}}\n")
    yield case
    file.unlink()


@asynccontextmanager
async def _renaming(house: HouseProcess, route: Route, case: Case) -> AsyncIterator[Case]:
    """See that the entities have only their new ids, then take it back."""
    yield case
    new = list(_renames(case).values())
    entries = await entries_of(house, *case.entity_ids, *new)
    confirm(route, "the ids", [it["entity_id"] for it in entries], new)
    await route.call("ha_undo", {})


@asynccontextmanager
async def _labelling(house: HouseProcess, route: Route, case: Case) -> AsyncIterator[Case]:
    """See that a light of the kitchen has the label, then take it back."""
    await provide_label(house)
    yield case
    (entry,) = await entries_of(house, _LAMP)
    confirm(route, "the label", LABEL in entry["labels"], wanted=True)
    await route.call("ha_undo", {})


@asynccontextmanager
async def _moving(house: HouseProcess, route: Route, case: Case) -> AsyncIterator[Case]:
    """See that the automation is in the package, then take it back."""
    yield case
    confirm(route, "the move", case.key in (house.folder / _PACKAGE).read_text(), wanted=True)
    await route.call("ha_undo", {})


@asynccontextmanager
async def _edited(house: HouseProcess, route: Route, case: Case) -> AsyncIterator[Case]:
    """Edit an automation several times, then see that its file is as before. The key is the start."""
    file, start = house.folder / "automations.yaml", datetime.now(UTC).isoformat()
    before = file.read_bytes()
    for number in range(_EDITS):
        config = {"description": f"Attempt {number}"}
        await route.call("ha_set", {"kind": "automation", "id": case.key, "config": config})
    yield replace(case, key=start)
    confirm(route, "the file", file.read_bytes() == before, wanted=True)


def _all_read(case: Case, data: Any) -> bool:
    return tuple(it["entity_id"] for it in data["objects"] if it["config"]) == case.entity_ids


BULK_JOBS = (
    Job(
        name="describe the home",
        ours=Ask(
            "ha_get_overview",
            always(detail=True),
            lambda _, data: data["people"] == ["Alex", "Sam"] and data["rooms"][0]["devices"],
        ),
        stir=True,
    ),
    Job(
        name="read ten automations",
        cases=Cases.automation_batches,
        ours=Ask("ha_get", lambda case: {"kind": "automation", "ids": case.entity_ids}, _all_read),
    ),
    Job(
        name="ready to update",
        occasion=_old_syntax,
        ours=Ask(
            "ha_audit",
            always(checks=["deprecated"]),
            lambda _, data: {it["check"] for it in data["findings"]} == {"deprecated"},
        ),
    ),
    Job(
        name="last month's energy",
        occasion=_metered,
        ours=Ask(
            "ha_analyze",
            always(analysis="energy", start="last month"),
            lambda case, data: data["total_kwh"] == GRID_KWH_A_DAY * case.count,
        ),
    ),
    Job(
        name="preview a device's take-over",
        ours=Ask(
            "ha_refactor",
            always(old="Living Room", new="Bathroom", mode="take_over", dry_run=True),
            lambda _, data: PEAK_ENTITY in data["entities"],
        ),
    ),
    Job(
        name="rename twenty lights",
        cases=Cases.used_batches,
        occasion=_renaming,
        ours=Ask("ha_refactor", lambda case: {"renames": _renames(case)}, applied),
    ),
    Job(
        name="label a room's lights",
        occasion=_labelling,
        ours=Ask(
            "ha_set", always(kind="entity", where=_KITCHEN_LIGHTS, add_labels=[LABEL]), applied
        ),
    ),
    Job(
        name="move an automation",
        cases=Cases.automations,
        occasion=_moving,
        ours=Ask(
            "ha_set", lambda case: {"kind": "automation", "id": case.key, "file": _PACKAGE}, applied
        ),
    ),
    Job(
        name="undo ten edits",
        cases=Cases.automations,
        occasion=_edited,
        ours=Ask("ha_undo", lambda case: {"since": case.key}, applied),
    ),
)
