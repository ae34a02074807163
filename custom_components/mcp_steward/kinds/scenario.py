"""Saved simulations, which test the home before each edit that bears on them."""

from collections.abc import Mapping
from dataclasses import replace
import re
from typing import Any, override

import probatio

from homeassistant.core import Context
from homeassistant.helpers import config_validation as cv
from homeassistant.util import dt as dt_util

from ..compat.probes import SwitchedOffError
from ..helpers.json_store import SCENARIO_LOCKS, SCENARIO_PINS, SCENARIOS
from ..model.arguments import texts
from ..model.effects import Effect, Hazard
from ..model.errors import Code, StewardError
from ..model.times import Span, is_anchored, moment, parse_period, parse_time, parse_within
from ..model.validation import ValidationIssue
from ..model.values import drop_empty, encode
from .base import Edit, Impact, Item, Query, Reporting, Workspace
from .common.shapes import schema_issues
from .common.stored import StoredKind

TIMED = ("states", "events", "expect")
_BYTES = 200_000
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")


def _state(value: Any) -> str:
    """YAML reads a bare `on` as true."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if not isinstance(value, str | int | float) or not 0 < len(str(value)) <= 255:
        raise probatio.Invalid("expected a state of 1 to 255 characters")
    return str(value)


def _text(most: int) -> Any:
    return probatio.All(str, probatio.Length(min=1, max=most))


_STATE = probatio.Schema(
    {
        probatio.Required("entity_id"): cv.entity_id,
        probatio.Required("state"): _state,
        "at": _text(64),
        "attributes": dict,
    }
)
_CALL = probatio.Schema(
    {
        probatio.Required("service"): cv.service,
        "entity_id": cv.entity_id,
        "times": probatio.All(int, probatio.Range(min=0)),
        "data": dict,
    }
)
_EVENT = {probatio.Required("event_type"): _text(64), "data": dict, "at": _text(64)}


def _expectation(value: Any) -> Any:
    return (_CALL if isinstance(value, dict) and "service" in value else _STATE)(value)


def span_of(config: Mapping[str, Any]) -> Span:
    """Return the period of a saved scenario."""
    return Span(parse_time(config["start"]), parse_time(config["end"]))


def period_key(config: Mapping[str, Any]) -> str:
    """Name the period for which pinned states hold."""
    return f"{config['start']}/{config['end']}"


def locking(scenario_id: str, action: str) -> Effect:
    """Return what makes a change wait for the owner of a locked scenario."""
    return Effect(action=f"{action} scenario {scenario_id}", kind="scenario", hazard=Hazard.LOCKED)


async def _run(workspace: Workspace, item: Item | None, data: Mapping[str, Any]) -> Any:
    if workspace.simulator is None:
        raise SwitchedOffError("simulation")
    return await workspace.simulator.run_scenarios(item.id if item else None, data.get("ids", ()))


class Scenario(StoredKind, Reporting):
    """What it pins and whether it is locked are stored beside its config, out of a client's reach.

    An edit's `kept` has both, so that an undo brings them back: `pins` by period, and `locked`.
    """

    name = "scenario"
    description = (
        "A simulation saved as a test. An edit that would make it fail is refused, unless the same "
        "change updates it. Saving pins the other states that it reads: as they are now, or for a "
        "period in the past, as recorded. ha_get shows them with the path 'pinned'."
    )
    fields = {
        "name": "What must hold, in a few words",
        "start": "As for ha_backtest, and saved as a date. Default: tomorrow. A past one captures",
        "end": "As for ha_backtest",
        "states": "Invented: {entity_id, state, at, attributes}. at: ISO, 19:30, or 10m after start",
        "events": "Invented: {event_type, data, at}",
        "expect": "{entity_id, state, at, attributes}, where at defaults to the end; or "
        "{service, entity_id, times, data}, where times defaults to at least once",
    }
    example = {
        "name": "Motion lights the hallway",
        "start": "tomorrow 22:00",
        "end": "tomorrow 23:00",
        "states": [
            {"entity_id": "binary_sensor.hallway_motion", "state": "off"},
            {"entity_id": "binary_sensor.hallway_motion", "state": "on", "at": "10m"},
        ],
        "expect": [{"entity_id": "light.hallway_ceiling", "state": "on", "at": "11m"}],
    }
    queries = {
        "run": Query(
            "Simulate it, or without an id all of them. Changes nothing",
            _run,
            {"ids": texts("Only these")},
        )
    }
    reports = ("pinned",)
    has_body = True
    store = SCENARIOS
    most = 50
    schema = probatio.Schema(
        {
            probatio.Required("name"): _text(100),
            "start": _text(64),
            "end": _text(64),
            "states": probatio.All([_STATE], probatio.Length(max=2000)),
            "events": probatio.All([_EVENT], probatio.Length(max=2000)),
            probatio.Required("expect"): probatio.All(
                [_expectation], probatio.Length(min=1, max=100)
            ),
        }
    )

    @override
    def item(self, key: str, config: dict[str, Any]) -> Item:
        return Item(id=key, name=config["name"], config=config)

    @override
    async def items(self, workspace: Workspace) -> list[Item]:
        locked = await SCENARIO_LOCKS.read(workspace.hass)
        return [
            replace(it, facts={"locked": True}) if it.id in locked else it
            for it in await super().items(workspace)
        ]

    @override
    async def report(self, workspace: Workspace, item: Item, name: str) -> Any:
        pins = (await SCENARIO_PINS.read(workspace.hass)).get(item.id, {})
        return {
            entity_id: [
                drop_empty(state=state, at=moment(at) if number else None)
                for number, (at, state, *_) in enumerate(pin["rows"])
            ]
            for entity_id, pin in pins.get("states", {}).items()
            if entity_id in workspace.registries.entities and entity_id not in workspace.hidden
        }

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        edit, hass = await super().stage(workspace, edit), workspace.hass
        if edit.after and not edit.restoring and not schema_issues(self.schema, edit.after):
            edit = replace(edit, after=_with_fixed_times(edit.after))
        kept: dict[str, Any] = {"pins": {}, "locked": False} | (edit.kept or {})
        if edit.before is not None:
            kept["locked"] = edit.id in await SCENARIO_LOCKS.read(hass)
            if pins := (await SCENARIO_PINS.read(hass)).get(edit.id):
                kept["pins"] = kept["pins"] | {pins["period"]: pins}
        return replace(edit, kept=kept)

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        if len(encode(edit.after)) > _BYTES:
            return [ValidationIssue(f"A scenario takes at most {_BYTES:,} bytes.", ())]
        if issues := await super().check(workspace, edit):
            return issues
        span = span_of(edit.after)
        for key in TIMED:
            for index, it in enumerate(edit.after.get(key, ())):
                try:
                    parse_within(it.get("at", "0s"), span, with_end=key == "expect")
                except StewardError as err:
                    issues.append(ValidationIssue(str(err), (key, index, "at")))
        return issues

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        if edit.id not in await SCENARIO_LOCKS.read(workspace.hass):
            return Impact()
        return Impact(hazards=[locking(edit.id, "change" if edit.after else "delete")])

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        hass, kept = workspace.hass, edit.kept or {}
        pins = kept.get("pins", {}).get(period_key(edit.after)) if edit.after else None
        if pins or not edit.after:
            await SCENARIO_PINS.put(hass, edit.id, pins)
        if kept.get("locked") and None in (edit.before, edit.after):
            await SCENARIO_LOCKS.put(hass, edit.id, edit.after is not None)
        return await super().apply(workspace, edit, context)


def _with_fixed_times(config: dict[str, Any]) -> dict[str, Any]:
    """Write "tomorrow" and the like as dates, so that a scenario means the same every day."""
    start, end = config.get("start"), config.get("end")
    if end and not start:
        raise StewardError(Code.INVALID, "A scenario with an end needs a start.")
    span = parse_period(start or "tomorrow", end)

    def written(given: str | None, at: Any) -> str:
        if given and _ISO_MOMENT.match(given):
            return given
        return str(dt_util.as_local(at).isoformat(timespec="seconds"))

    fixed = config | {"start": written(start, span.start), "end": written(end, span.end)}
    for key in (it for it in TIMED if it in config):
        fixed[key] = [
            it | {"at": written(None, parse_within(it["at"], span, with_end=True))}
            if is_anchored(it.get("at", ""))
            else it
            for it in config[key]
        ]
    return fixed
