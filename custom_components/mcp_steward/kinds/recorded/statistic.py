"""Long-term statistics, which outlast the states that they were made from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, override

from homeassistant.components.recorder.models import StatisticMetaData
from homeassistant.components.recorder.statistics import (
    STATISTIC_UNIT_TO_UNIT_CONVERTER,
    validate_statistics,
)
from homeassistant.core import Context

from ...home.commands import Command
from ...home.hop import paced
from ...home.recorder import query
from ...home.statistics import metadata
from ...model.errors import Code, StewardError
from ...model.faults import Fault
from ...model.values import present
from ..base import Edit, Impact, Intent, Item, Kind, Operation, Undo, Workspace
from .corrections import CLEAR, CLEAR_RANGE, CONVERT, CORRECT

_RELABEL = Command("recorder/update_statistics_metadata")


def _item(workspace: Workspace, meta: StatisticMetaData, issues: Sequence[Any] = ()) -> Item:
    key, own = meta["statistic_id"], meta["source"] == "recorder"
    card = workspace.mirror.cards.get(key)
    return Item(
        id=key,
        name=meta["name"] or (card.name if card else key),
        config={"unit": meta["unit_of_measurement"]},
        entity_id=key if own else None,
        facts=present(
            type="sum" if meta["has_sum"] else "mean",
            unit=meta["unit_of_measurement"],
            source=None if own else meta["source"],
            orphan=(own and card is None) or None,
            issues=[it.type for it in issues if card],
        ),
    )


async def _clear_orphans(workspace: Workspace, *_: Any) -> list[Intent]:
    items = [_item(workspace, it) for it in (await metadata(workspace.hass)).values()]
    orphans = sorted(it.id for it in items if "orphan" in it.facts)
    return [Intent(kind=Statistic.name, op="delete", id=it) for it in orphans]


class Statistic(Kind):
    """Only the unit's label can be edited and undone. All else rewrites rows, and so waits."""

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
        known, issues = await metadata(hass), await query(hass, validate_statistics, hass)
        return [
            _item(workspace, known[it], issues.get(it, ())) async for it in paced(sorted(known))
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
    async def check(self, workspace: Workspace, edit: Edit) -> list[Fault]:
        """Allow a unit and nothing else."""
        faults = [Fault("Only its unit can be set.", (it,)) for it in edit.after if it != "unit"]
        if not isinstance(edit.after.get("unit", 0), str | None):
            faults.append(Fault("The unit must be text, or null for none.", ("unit",)))
        return faults

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        """Deleted rows do not come back."""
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
        converter = STATISTIC_UNIT_TO_UNIT_CONVERTER.get(unit)
        unit_class = edit.kept[1] if unit == edit.kept[0] else converter and converter.UNIT_CLASS
        fields = {"statistic_id": edit.id, "unit_of_measurement": unit, "unit_class": unit_class}
        await _RELABEL(hass, fields, context)
        return edit
