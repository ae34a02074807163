"""The effects that edits have on what the home's automations, scripts and dashboards do."""

from collections.abc import Iterable, Sequence
from typing import Any

from ...automation.behavior import Behavior, Revision
from ...automation.difference import follow_moves, follow_revision
from ...automation.index import BehaviorIndex
from ...automation.interest import Interest
from ...automation.layout import GROUP, Moves
from ...automation.reach import Reach
from ...automation.routes import DIRECT
from ...automation.starts import any_start
from ...automation.templates.objects import TYPED_IN
from ...automation.templates.values import constant
from ...automation.triggers import Change
from ...helpers.thread_bridge import yield_periodically
from ...kinds import KINDS
from ...kinds.base import Impact
from ...kinds.index.configs import ConfigIndex, index_key
from ...model.effects import ANY, Cause, Effect, Hazard
from ...policy.openings import Openings
from ...policy.scope import CallerScope


async def consequences(
    openings: Openings,
    config_index: ConfigIndex,
    scope: CallerScope,
    impacts: Sequence[Impact],
    events: Iterable[str],
) -> list[Effect]:
    """Return the effects of a change as a whole. `events` are those that making it fires."""
    behaviors = openings.behaviors
    revisions = [it for impact in impacts for it in impact.revisions]
    # A lone revision is judged by its own difference, and needs no place in the walk.
    planned = {
        it.owner: it.after
        for it in revisions
        if it.after
        and not it.on_tap
        and len(impacts) > 1
        and it.after is not behaviors.loaded.get(it.owner)
    }
    moves: dict[str, set[tuple[str, str]]] = {}
    for entity_id, places in (it for impact in impacts for it in impact.moved.items()):
        moves.setdefault(entity_id, set()).update(places)
    home: dict[str, Any] = {"planned": planned, "layout": behaviors.layout.after(moves)}
    interest = (
        Interest(
            behaviors, openings.interest.holds_for, with_data=openings.interest.with_data, **home
        )
        if planned or moves
        else openings.interest
    )
    reach = Reach(behaviors, interest, **home)
    if moves:
        await follow_moves(
            reach, behaviors, behaviors.loaded | planned, _dashboards(config_index, moves)
        )
    async for revision in yield_periodically(revisions):
        await follow_revision(reach, behaviors, revision)
    for entity_id in (it for impact in impacts for it in impact.entities):
        reach.changed(Change(entity_id, from_client=entity_id.startswith(TYPED_IN)), redefined=True)
    for event in events:
        reach.event(event, constant({}), DIRECT)
    effects = await reach.effects()
    return effects + _not_visible(behaviors, scope, revisions, effects)


def _dashboards(config_index: ConfigIndex, moves: Moves) -> dict[str, Behavior]:
    """Return the actions of the dashboards that name a place which gains or loses an entity."""
    keys = {
        name if kind == GROUP else index_key(kind, name)
        for it in moves.values()
        for kind, name in it
    }
    entries = (config_index.entries[it] for it in config_index.naming.union(keys))
    return {
        f"{it.kind} {it.item.id}": actions
        for it in entries
        if it.kind in KINDS and (actions := KINDS[it.kind].tap_actions(it.item.config))
    }


def _not_visible(
    behaviors: BehaviorIndex,
    scope: CallerScope,
    revisions: Iterable[Revision],
    effects: Iterable[Effect],
) -> list[Effect]:
    """Return what keeps a client from writing a step or a trigger that covers a hidden entity."""
    if not scope.hidden:
        return []
    domains = {f"{it.partition('.')[0]}.{ANY}" for it in scope.hidden}
    # A group or a script that the client may see acts as its owner has set it up.
    owners = [
        it.via[0]
        for it in effects
        if it.cause is Cause.WRITTEN
        and len(it.via) == 1
        and (it.entity_id in scope.hidden or it.entity_id in domains)
    ]
    for revision in (it for it in revisions if not it.by_owner):
        old, new = (
            {
                read.entity_set
                for it in behaviors.listeners_in(revision.owner, side, [any_start(revision.owner)])
                for read in it.reads
            }
            if side
            else set()
            for side in (revision.before, revision.after)
        )
        if any(not scope.hidden.isdisjoint(behaviors.layout.select(it)) for it in new - old):
            owners.append(revision.owner)
    return [
        Effect(
            action=f"{it} covers an entity that is not known to this client",
            hazard=Hazard.DISCLOSURE,
        )
        for it in dict.fromkeys(owners)
    ]
