"""What a change of configuration alters in what the home does."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ..helpers.thread_bridge import yield_periodically
from ..index.targets import TARGET_KEYS
from ..model.effects import ANY, Cause, Fate
from .actions import Action
from .behavior import Behavior, Revision, is_dynamic
from .entity_sets import PLACES
from .index import BehaviorIndex
from .layout import GROUP, Layout
from .listeners import Role
from .reach import Reach
from .routes import Route
from .runs import Run
from .starts import Start, any_start, by_trigger
from .states import service_for
from .targets import Command, commands_of, services_of
from .triggers import Change


async def _runs(index: BehaviorIndex, revision: Revision, behavior: Behavior | None) -> list[Run]:
    """Return the runs of a behavior before or after a revision, trusting none of its templates."""
    if behavior is None:
        return []
    # A caller's fields take the place of a script's own variables.
    callers = index.starts_of(revision.owner)
    start = replace(
        any_start(revision.owner),
        trusted=False,
        secrets=frozenset({ANY} if revision.touches_secret else ()),
        unsure=frozenset(name for it in callers for name, _ in it.given),
        replaces_any=any(it.replaces_any for it in callers),
    )
    sides = filter(None, (revision.before, revision.after))
    apart = all(it.branches_on_trigger for it in sides)
    starts = by_trigger(start, behavior) if apart else [start]
    return [await index.prepare(revision.owner, behavior, it) for it in starts]


def _by_version(runs: Iterable[Run]) -> dict[int, list[Action]]:
    found: dict[int, list[Action]] = {}
    for action in (it for own in runs for it in own.actions):
        found.setdefault(action.version, []).append(action)
    return found


def _timing(actions: Sequence[Action]) -> Counter[int]:
    return Counter(it.gate.version for it in actions)


async def follow_revision(reach: Reach, index: BehaviorIndex, revision: Revision) -> None:
    """Add the steps that a revision adds, alters, re-times or removes."""
    owner = revision.owner
    old_runs, new_runs = [
        await _runs(index, revision, it) for it in (revision.before, revision.after)
    ]
    old, new = _by_version(old_runs), _by_version(new_runs)
    via = (owner,)
    added = Route(via, cause=Cause.PERMITTED if revision.on_tap else Cause.WRITTEN)
    retimed = added if revision.on_tap else Route(via, cause=Cause.STARTED, fate=Fate.RETIMED)
    removed = Route(via, cause=Cause.FOLLOWING, fate=Fate.REMOVED)
    for found in new_runs:
        reach.remark_on(owner, found)
    for version, actions in new.items():
        before = [] if revision.touches_secret else old.get(version, [])
        if len({it.step for it in actions}) > len({it.step for it in before}):
            # What the owner wrote and is only turned on again is no less secure for it.
            route = Route(via, cause=Cause.FOLLOWING) if revision.by_owner else added
        elif _timing(actions) != _timing(before):
            route = retimed
        else:
            continue
        reach.action(actions[0], route)
    if revision.on_tap:
        return
    for version, actions in old.items():
        if version not in new or revision.touches_secret:
            reach.action(actions[0], removed)
        elif revision.interrupts:
            reach.action(actions[0], replace(removed, fate=Fate.INTERRUPTED))
    if (
        old_runs
        and not revision.touches_secret
        and {it.result.version for it in old_runs} != {it.result.version for it in new_runs}
    ):
        reach.ended(owner, Route(via), Fate.RETIMED)


def _leaves(layout: Layout, action: Action) -> dict[Command, None]:
    """Return what an action asks of the entities that are no groups."""
    found: dict[Command, None] = {}
    for service in services_of(layout.registries.hass, action) if action.step.call else ():
        for command in commands_of(layout, service, action):
            for leaf in sorted(layout.flattened([command.entity_id], every_group=True)):
                domain = leaf.partition(".")[0]
                same = leaf == command.entity_id or command.service.startswith(f"{domain}.")
                service_now = command.service if same else service_for(domain, command.state)
                found[replace(command, service=service_now, entity_id=leaf)] = None
    return found


def _may_move(action: Action, *, groups: bool) -> bool:
    """Tell whether a move can alter which entities an action reaches."""
    plain = action.plain
    return (
        groups
        or action.is_open_ended
        or not plain.keys().isdisjoint(TARGET_KEYS[1:])
        or is_dynamic(plain.get("entity_id"))
    )


async def follow_moves(
    reach: Reach,
    index: BehaviorIndex,
    behaviors: Mapping[str, Behavior],
    dashboards: Mapping[str, Behavior],
) -> None:
    """Add what the home's automations reach only before, or only after, entities have moved."""
    now, then = index.layout, reach.layout
    groups = any(kind == GROUP for places in then.moves.values() for kind, _ in places)
    async for owner, behavior in yield_periodically(sorted({**behaviors, **dashboards}.items())):
        starts = (
            [any_start(owner), *index.starts_of(owner)]
            if behavior.steps or behavior.commands
            else []
        )
        for action in (it for start in starts for it in index.run(owner, behavior, start).actions):
            if not _may_move(action, groups=groups):
                continue
            old, new = _leaves(now, action), _leaves(then, action)
            cause = Cause.PERMITTED if owner in dashboards else Cause.WRITTEN
            for command in (it for it in new if it not in old):
                reach.command(command, Route((owner,), cause=cause))
            for command in (it for it in old if it not in new and owner not in dashboards):
                reach.command(command, Route((owner,), cause=Cause.FOLLOWING, fate=Fate.REMOVED))
    async for entity_id in yield_periodically(
        sorted(then.moves.keys() & now.registries.entities.keys())
    ):
        for member in sorted({entity_id, *now.flattened([entity_id], every_group=True)}):
            _follow_listeners(reach, index, member)


def _follow_listeners(reach: Reach, index: BehaviorIndex, entity_id: str) -> None:
    """Follow the triggers, conditions and sensors that gain or lose a moved entity."""
    sides = [
        {
            (it.owner, it.role, it.trigger, it.start, read): it
            for it in index.watching(entity_id, layout)
            for read in it.reads
        }
        for layout in (index.layout, reach.layout)
    ]
    for key, listener in (sides[0] | sides[1]).items():
        if key in sides[0] and key in sides[1] and key[-1].part != PLACES:
            continue
        if listener.role is Role.TRIGGER and listener.owner.startswith("automation."):
            route = Route((entity_id,), cause=Cause.STARTED, fate=Fate.RETIMED)
            reach.run(listener.owner, Start(trigger=listener.trigger), route)
        else:
            reach.wake(listener, Change(entity_id), Route((entity_id,)))
