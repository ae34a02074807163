"""The extra checks and ordering for a change that renames an entity, also when it is undone."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from ...automation.behavior import Revision
from ...automation.index import BehaviorIndex
from ...automation.listeners import Listener, Role
from ...automation.swap import Swap
from ...automation.triggers import Change, can_fire
from ...helpers.thread_bridge import yield_periodically
from ...kinds import KINDS
from ...kinds.base import Edit, Impact, Workspace
from ...kinds.index.configs import ConfigIndex
from ...kinds.index.other_sources import AREA
from ...kinds.registries.entity_ids import CYCLE
from ...kinds.registries.membership import FIELDS
from ...model.effects import Effect, Hazard
from ...model.errors import Code, StewardError, raise_all
from ...yamledit import same


def _ids(edit: Edit) -> tuple[str, str] | None:
    return KINDS[edit.kind].renamed(edit)


def renames_of(edits: Sequence[Edit]) -> dict[str, str]:
    """Return the new entity ids by the old ones."""
    return dict(filter(None, map(_ids, edits)))


def require_free_ids(workspace: Workspace, edits: Sequence[Edit]) -> None:
    """Refuse a change after which two entities would have one id. Renames hold all at once."""
    if not (ids := renames_of(edits)):
        return
    deleted = {it.id for it in edits if it.kind == "entity" and it.after is None}
    staying = workspace.registries.entities.keys() - ids.keys() - deleted
    raise_all(
        [
            StewardError(
                Code.CONFLICT,
                f"The id {new} is taken."
                if new in staying
                else f"{count} entities would be {new}.",
            )
            for new, count in Counter(ids.values()).items()
            if new in staying or count > 1
        ],
        next="ha_refactor can rename its holder too, or have one take_over from the other.",
    )


def in_order(ids: Mapping[str, str]) -> dict[str, bool]:
    """Order the old ids so that each is given up before it is taken, and mark those in a cycle."""
    ordered: dict[str, bool] = {}
    for start in ids:
        chain: dict[str, None] = {}
        at = start
        while at in ids and at not in ordered and at not in chain:
            chain[at] = None
            at = ids[at]
        ordered |= dict.fromkeys(reversed(chain), at == start)
    return ordered


def renames_first(edits: list[Edit]) -> list[Edit]:
    """Order the edits so that renames come before the objects that use the new ids.

    An automation that is loaded before its entity has the id would take its arrival for a state
    change.
    """
    if not (cycles := in_order(renames_of(edits))):
        return edits
    turns = {old: turn for turn, old in enumerate(cycles)}

    def order(edit: Edit) -> tuple[bool, int, int]:
        # A renamed entity may also join a place that the change creates.
        is_place = edit.kind in FIELDS and edit.before is None
        turn = turns[ids[0]] if (ids := _ids(edit)) else len(turns)
        return not is_place, turn, KINDS[edit.kind].load_order

    return [
        replace(it, kept=it.kept | {CYCLE: True}) if (ids := _ids(it)) and cycles[ids[0]] else it
        for it in sorted(edits, key=order)
    ]


async def carried_along(edits: Sequence[Edit]) -> set[tuple[str, str]]:
    """Return the edits that only update references to a renamed entity, and change no behavior."""
    if not (ids := renames_of(edits)):
        return set()
    forth, back = Swap(ids), Swap({new: old for old, new in ids.items()})
    return {
        (it.kind, it.id)
        async for it in yield_periodically(edits)
        if not _ids(it)
        and None not in (it.before, it.after)
        and (same(forth(it.before), it.after) or same(back(it.after), it.before))
    }


def set_off(behaviors: BehaviorIndex, entity_id: str) -> list[Listener]:
    """Return the listeners that fire when an entity id loses its state.

    Conditions only read, and are left out.
    """
    if entity_id not in behaviors.registries.entities:
        return []
    change = Change(entity_id, behaviors.steady_state(entity_id), "unavailable")
    return [
        it
        for it in behaviors.watching(entity_id)
        if it.role is not Role.CONDITION and (it.trigger is None or can_fire(it.trigger, change))
    ]


def _finds_users(
    config_index: ConfigIndex, workspace: Workspace, new: str, *, is_vacated: bool
) -> bool:
    """Tell whether something already refers to the new id, though it was not written for this entity."""
    return any(
        not (
            is_vacated and (entry.kind == AREA or (entry.kind, entry.item.id) in workspace.planned)
        )
        for entry, places in config_index.naming_any({new})
        if any(it.kind != "service" for it in places)
    )


def _passes_on_commands(behaviors: BehaviorIndex, entity_id: str) -> bool:
    state = behaviors.registries.hass.states.get(entity_id)
    is_group = bool(state and "entity_id" in state.attributes)
    return not entity_id.startswith(("sensor.", "binary_sensor.")) and (
        is_group or entity_id in behaviors.loaded
    )


def with_rename(
    behaviors: BehaviorIndex,
    config_index: ConfigIndex,
    workspace: Workspace,
    impact: Impact,
    renamed: Container[str],
) -> Impact:
    """Add to an impact what the rename itself can trigger, and what already refers to the new id."""
    for old, new in impact.renamed.items():
        woken = set_off(behaviors, old)
        action = f"give {old} an id that is already named"
        if impact.takes_over and not _passes_on_commands(behaviors, old):
            # It is judged by what reads either id, like an entity that is redefined.
            named, impact = False, replace(impact, entities=[*impact.entities, old, new])
        else:
            is_vacated = new in renamed and not impact.takes_over
            named = _finds_users(config_index, workspace, new, is_vacated=is_vacated)
        impact = replace(
            impact,
            entities=[*impact.entities, *(it.owner for it in woken if it.role is Role.SOURCE)],
            revisions=[
                *impact.revisions,
                *(
                    Revision(it.owner, None, behaviors.loaded[it.owner], by_owner=True)
                    for it in woken
                    if it.role is not Role.SOURCE
                ),
            ],
            hazards=[*impact.hazards, *[Effect(action=action, hazard=Hazard.PROTECTION)] * named],
        )
    return impact
