"""What sets a change that renames an entity apart, made, undone or rolled back."""

from collections.abc import Sequence
from dataclasses import replace

from ...graph.library import Library
from ...graph.swap import Swap
from ...graph.watches import Role, Watch
from ...graph.wiring import Wiring
from ...home.hop import paced
from ...kinds.base import Edit, Impact, Workspace
from ...model.effects import Effect, Hazard
from ...yamledit import same


def _ids(edit: Edit) -> tuple[str, str] | None:
    if edit.kind != "entity" or "entity_id" not in (edit.before or {}):
        return None
    return edit.before["entity_id"], edit.after["entity_id"]


def renames_first(edits: list[Edit]) -> list[Edit]:
    """An automation that is loaded before its entity has the id takes its arrival for a change."""
    if not any(map(_ids, edits)):
        return edits
    # A reload of all templates returns before they are loaded, so single ones go before it.
    ranks = {"configuration": 1, "script": 2, "automation": 2}
    return sorted(edits, key=lambda it: (not _ids(it), ranks.get(it.kind, 0)))


async def carried_along(edits: Sequence[Edit]) -> set[tuple[str, str]]:
    """Return the edits that only follow a rename, after which their objects do what they did."""
    if not (ids := dict(filter(None, map(_ids, edits)))):
        return set()
    forth, back = Swap(ids), Swap({new: old for old, new in ids.items()})
    return {
        (it.kind, it.id)
        async for it in paced(edits)
        if it.kind != "entity"
        and None not in (it.before, it.after)
        and (same(forth(it.before), it.after) or same(back(it.after), it.before))
    }


def set_off(wiring: Wiring, entity_id: str) -> list[Watch]:
    """Return what reacts when an id loses its state. A condition only reads, so it does not."""
    if (card := wiring.mirror.cards.get(entity_id)) is None:
        return []
    state = wiring.steady_state(entity_id)
    found = (
        it
        for it in wiring.watchers(card)
        if it.role is not Role.GUARD and it.feels(card, state, "unavailable")
    )
    return sorted(found, key=lambda it: it.owner)


async def with_rename(
    wiring: Wiring, library: Library, workspace: Workspace, impact: Impact
) -> Impact:
    """Add what the moment of a rename can set off, and what waits for the new id."""
    for old, new in impact.renamed.items():
        await library.catch_up(workspace)
        woken = set_off(wiring, old)
        action = f"give {old} an id that is already named"
        named = any(it.kind != "service" for _, own in library.users("entity", new) for it in own)
        impact = replace(
            impact,
            entities=[*impact.entities, *(it.owner for it in woken if it.role is Role.SOURCE)],
            bodies=[
                *impact.bodies,
                *(
                    (it.owner, wiring.bodies[it.owner])
                    for it in woken
                    if it.role is not Role.SOURCE
                ),
            ],
            hazards=[*impact.hazards, *[Effect(action=action, hazard=Hazard.PROTECTION)] * named],
        )
    return impact
