"""What sets a change that renames an entity apart, made, undone or rolled back."""

from collections.abc import Sequence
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
from ...model.effects import Effect, Hazard
from ...yamledit import same


def _ids(edit: Edit) -> tuple[str, str] | None:
    return KINDS[edit.kind].renamed(edit)


def renames_first(edits: list[Edit]) -> list[Edit]:
    """An automation that is loaded before its entity has the id takes its arrival for a change."""
    if not any(map(_ids, edits)):
        return edits
    return sorted(edits, key=lambda it: (not _ids(it), KINDS[it.kind].load_order))


async def carried_along(edits: Sequence[Edit]) -> set[tuple[str, str]]:
    """Return the edits that only follow a rename, after which their objects do what they did."""
    if not (ids := dict(filter(None, map(_ids, edits)))):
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
    """Return what reacts when an id loses its state. A condition only reads, so it does not."""
    if entity_id not in behaviors.registries.entities:
        return []
    change = Change(entity_id, behaviors.steady_state(entity_id), "unavailable")
    return [
        it
        for it in behaviors.watching(entity_id)
        if it.role is not Role.CONDITION and (it.trigger is None or can_fire(it.trigger, change))
    ]


async def with_rename(
    behaviors: BehaviorIndex, config_index: ConfigIndex, workspace: Workspace, impact: Impact
) -> Impact:
    """Add what the moment of a rename can set off, and what waits for the new id."""
    for old, new in impact.renamed.items():
        await config_index.catch_up(workspace)
        woken = set_off(behaviors, old)
        action = f"give {old} an id that is already named"
        named = any(
            it.kind != "service" for _, own in config_index.users("entity", new) for it in own
        )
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
