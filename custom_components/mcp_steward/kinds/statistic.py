"""Long-term statistics, and the operations that correct them.

Those cannot be undone, so each needs approval.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
import math
from typing import Any, ClassVar, override

from homeassistant.core import Context, HomeAssistant
from homeassistant.util import dt as dt_util

from ..compat.recorder import DB, committed, query, recorder
from ..compat.statistics import (
    STATISTICS,
    Metadata,
    columns,
    converter_of,
    is_angle,
    metadata,
    statistic_rows,
)
from ..compat.websocket_commands import Command
from ..helpers.thread_bridge import call_on, yield_periodically
from ..model.arguments import Arg
from ..model.effects import Effect, Hazard
from ..model.errors import Code, StewardError
from ..model.times import Span, moment, parse_span, parse_time
from ..model.validation import ValidationIssue
from ..model.values import drop_empty
from .base import Action, Edit, EditRequest, Impact, Item, Kind, Operation, Undo, Workspace

CLEAR = Command("recorder/clear_statistics")
_CONVERT = Command("recorder/change_statistics_unit")
_WAIT_SECONDS = 50
_UNIT_LENGTH = 255


def _final(what: str, run: Callable[[Context], Awaitable[Mapping[str, Any]]]) -> Action:
    """Build an action that cannot be undone, and so needs approval.

    Its words hold the resolved times, so an approval does not outlast a `2h` that has moved.
    """
    effect = Effect(action=what, kind="statistic", hazard=Hazard.DISRUPTIVE)
    return Action(run=run, impact=Impact(hazards=[effect]))


async def _rows(hass: HomeAssistant, meta: Metadata, span: Span, period: str = "hour") -> list[Any]:
    pieces = statistic_rows(hass, meta, span, period, stored=True)
    return [row async for piece in pieces for row in piece]


async def _written(hass: HomeAssistant) -> None:
    if not await committed(hass, _WAIT_SECONDS):
        raise StewardError(
            Code.FAILED, "The recorder has not got to it yet, and still may. Read before you retry."
        )


def _local(span: Span) -> str:
    return " to ".join(f"{dt_util.as_local(it):%Y-%m-%d %H:%M%z}" for it in (span.start, span.end))


async def _correct(workspace: Workspace, item: Item, data: Mapping[str, Any]) -> Action:
    hass = workspace.hass
    meta = (await metadata(hass, item.id))[item.id]
    start = parse_time(data["at"]).replace(minute=0, second=0, microsecond=0)
    hour = Span(start, start + timedelta(hours=1))
    names = ("change",) if meta["has_sum"] else columns(meta)
    given = {key: it for key, it in data.items() if key != "at"}
    if is_angle(meta):
        raise StewardError(Code.INVALID, "A mean of angles cannot be corrected; clear that hour.")
    if not given or given.keys() - set(names) or not all(map(math.isfinite, given.values())):
        raise StewardError(Code.INVALID, f"Give that hour's true {' or '.join(names)}.")
    if not (rows := await _rows(hass, meta, hour)):
        raise StewardError(Code.NOT_FOUND, f"{item.id} has no row for {_local(hour)}.")
    before = {key: rows[0].get(key) for key in names}
    wanted: Any = before | given
    if None in wanted.values() or not (
        meta["has_sum"] or wanted["min"] <= wanted["mean"] <= wanted["max"]
    ):
        raise StewardError(Code.INVALID, "The mean must lie between min and max.", would_be=wanted)

    async def run(_: Context) -> Mapping[str, Any]:
        if meta["has_sum"]:
            # From the five minutes that hold the spike, while those are still kept.
            parts = await _rows(hass, meta, hour, "5minute")
            spike = max(parts, key=lambda it: abs(it["change"] or 0), default=rows[0])
            unit: Any = meta["unit_of_measurement"]
            by = wanted["change"] - before["change"]
            adjust = recorder(hass).async_adjust_statistics
            await call_on(hass.loop, adjust, item.id, moment(spike["start"]), by, unit)
        else:
            row: Any = {"start": start, **wanted}
            await call_on(
                hass.loop, recorder(hass).async_import_statistics, meta, [row], DB.Statistics
            )
        await _written(hass)
        after = {key: (await _rows(hass, meta, hour))[0][key] for key in names}
        if not all(math.isclose(after[key], wanted[key], abs_tol=1e-6) for key in names):
            raise StewardError(Code.FAILED, "The recorder did not take the correction.", now=after)
        return {"hour": start, "unit": meta["unit_of_measurement"], "was": before, "now": wanted}

    changes = ", ".join(f"{key} {before[key] or 0:g} to {it:g}" for key, it in given.items())
    return _final(f"rewrite {item.id}, {_local(hour)}: {changes}", run)


async def _convert(workspace: Workspace, item: Item, data: Mapping[str, Any]) -> Action:
    hass, old, new = workspace.hass, item.config["unit"], data["unit"]
    meta = (await metadata(hass, item.id))[item.id]
    if meta["source"] != "recorder":
        raise StewardError(Code.INVALID, f"Only {meta['source']} can convert its own statistics.")
    if old == new or not STATISTICS.can_convert_units(meta["unit_class"], old, new):
        raise StewardError(
            Code.INVALID,
            f"Its values are in {old}, which cannot be converted to {new}.",
            next="If only the label is wrong, set the unit with ha_set.",
        )

    async def run(context: Context) -> Mapping[str, Any]:
        units = {"old_unit_of_measurement": old, "new_unit_of_measurement": new}
        await _CONVERT(hass, {"statistic_id": item.id, **units}, context)
        await _written(hass)
        if (await metadata(hass, item.id))[item.id]["unit_of_measurement"] != new:
            raise StewardError(Code.FAILED, f"The recorder left {item.id} in {old}.")
        return {"unit": new}

    return _final(f"convert every value of {item.id} from {old} to {new}", run)


async def _clear(workspace: Workspace, item: Item, data: Mapping[str, Any]) -> Action:
    hass, asked = workspace.hass, parse_span(data["start"], data["end"])
    meta = (await metadata(hass, item.id))[item.id]
    first = asked.start.replace(minute=0, second=0, microsecond=0)
    if not (rows := await _rows(hass, meta, Span(first, asked.end))):
        raise StewardError(Code.NOT_FOUND, f"{item.id} has no rows for {_local(asked)}.")
    span = Span(moment(rows[0]["start"]), moment(rows[-1]["end"]))

    async def run(context: Context) -> Mapping[str, Any]:
        times = {"start_time": span.start.isoformat(), "end_time": span.end.isoformat()}
        await CLEAR(hass, {"statistic_ids": [item.id], **times}, context)
        if left := await _rows(hass, meta, span):
            raise StewardError(Code.FAILED, f"{len(left)} of those hours are still there.")
        return {"hours_erased": len(rows)}

    return _final(f"erase {len(rows)} hours of {item.id}, {_local(span)}", run)


CORRECT = Operation(
    "Mend a spike: set one hour's change (a meter) or its mean, min and max, in the stored unit",
    _correct,
    fields={
        "at": Arg("string", "A time in that hour", required=True, example="2026-03-08T14:00"),
        **{name: Arg("number") for name in ("change", "mean", "min", "max")},
    },
)
CONVERT = Operation(
    "Convert all values to another unit", _convert, fields={"unit": Arg("string", required=True)}
)
CLEAR_RANGE = Operation(
    "Erase the hours that a stretch of time touches",
    _clear,
    fields={name: Arg("string", required=True) for name in ("start", "end")},
)


_RELABEL = Command("recorder/update_statistics_metadata")


def _item(workspace: Workspace, meta: Metadata, issues: Sequence[Any] = ()) -> Item:
    key, own = meta["statistic_id"], meta["source"] == "recorder"
    info = workspace.registries.entities.get(key)
    return Item(
        id=key,
        name=meta["name"] or (info.name if info else key),
        config={"unit": meta["unit_of_measurement"]},
        entity_id=key if own else None,
        facts=drop_empty(
            type="sum" if meta["has_sum"] else "mean",
            unit=meta["unit_of_measurement"],
            source=None if own else meta["source"],
            orphan=(own and info is None) or None,
            issues=[it.type for it in issues if info],
        ),
    )


async def _clear_orphans(workspace: Workspace, *_: Any) -> list[EditRequest]:
    items = [_item(workspace, it) for it in (await metadata(workspace.hass)).values()]
    orphans = sorted(it.id for it in items if "orphan" in it.facts)
    return [EditRequest(kind=Statistic.name, op="delete", id=it) for it in orphans]


class Statistic(Kind):
    """The kind `statistic`.

    Only the unit's label can be edited and undone. All else rewrites rows, and needs approval.
    """

    name = "statistic"
    description = (
        "Hourly values kept for good; the id is a sensor's entity id, or source:name. Read them, "
        "and find a spike, with ha_get_history (view: statistics). Deleting erases them all."
    )
    fields: ClassVar[Mapping[str, str]] = {
        "unit": "Relabels the values and leaves them as they are; see also convert"
    }
    example: ClassVar[Any] = {"unit": "kWh"}
    operations: ClassVar[Mapping[str, Operation]] = {
        "correct": CORRECT,
        "convert": CONVERT,
        "clear": CLEAR_RANGE,
        "clear_orphans": Operation(
            "Delete the statistics of all entities that no longer exist",
            _clear_orphans,
            needs_id=False,
            edits=True,
        ),
    }

    async def items(self, workspace: Workspace) -> Sequence[Item]:
        """Return every statistic, with what Home Assistant finds wrong with it."""
        hass = workspace.hass
        known, issues = (
            await metadata(hass),
            await query(hass, STATISTICS.validate_statistics, hass),
        )
        return [
            _item(workspace, known[it], issues.get(it, ()))
            async for it in yield_periodically(sorted(known))
        ]

    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        """Return one statistic."""
        meta = (await metadata(workspace.hass, item_id)).get(item_id)
        return _item(workspace, meta) if meta else None

    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        """Set aside the unit's class, which a unit such as % does not determine."""
        meta = (await metadata(workspace.hass, edit.id)).get(edit.id)
        if meta is None or edit.before is None:
            raise StewardError(
                Code.INVALID,
                "Only the recorder makes statistics, and erased ones do not come back.",
            )
        return replace(edit, kept=edit.kept or [meta["unit_of_measurement"], meta["unit_class"]])

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        """Allow a unit and nothing else."""
        issues = [
            ValidationIssue("Only its unit can be set.", (it,)) for it in edit.after if it != "unit"
        ]
        if not isinstance(unit := edit.after.get("unit", 0), str | None):
            issues.append(ValidationIssue("The unit must be text, or null for none.", ("unit",)))
        # SQLite would take it. On the other databases, the recorder would fail and never answer.
        elif unit and (len(unit) > _UNIT_LENGTH or "\0" in unit):
            why = f"A unit has at most {_UNIT_LENGTH} characters, and no NUL among them."
            issues.append(ValidationIssue(why, ("unit",)))
        return issues

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        """Mark a deletion as impossible to undo."""
        return Impact(undo=Undo.NONE if edit.after is None else Undo.EXACT)

    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        """Relabel or erase. Both commands answer once the database has it."""
        hass = workspace.hass
        if edit.after is None:
            await CLEAR(hass, {"statistic_ids": [edit.id]}, context)
            return edit
        if not await metadata(hass, edit.id):
            raise StewardError(Code.FAILED, f"The statistics of {edit.id} are gone for good.")
        unit = edit.after["unit"]
        converter = converter_of(unit)
        unit_class = edit.kept[1] if unit == edit.kept[0] else converter and converter.UNIT_CLASS
        fields = {"statistic_id": edit.id, "unit_of_measurement": unit, "unit_class": unit_class}
        await _RELABEL(hass, fields, context)
        return edit
