"""Automations that set each other, or themselves, off without end.

Two that keep a pair of lights alike come to rest, as setting a state again changes nothing. So a
cycle counts only if each entity on it is sent to more than one state.
"""

from collections import Counter
from collections.abc import AsyncIterator, Iterator, Mapping

from ....automation.behavior import Trigger
from ....automation.listeners import EVENT, Listener, Role
from ....automation.triggers import Change as StateChange, can_fire
from ....helpers.thread_bridge import yield_periodically
from ....index.registries import Groups
from ....model.text import Text, listed
from ..context import TOGGLE, AuditContext, Check, LoadedAutomation
from ..finding import Finding, Severity

type Change = tuple[str, str]
type Link = tuple[Change, LoadedAutomation, Change]

_OPPOSITE = {"on": "off", "off": "on"}
_SWITCHED = ("turned_on", "turned_off", "changed_states")


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    async for links in _endless(await _links(context)):
        entities, automations_and_scripts = {it[0][0] for it in links}, {it[1] for it in links}
        ordered = sorted(
            automations_and_scripts, key=lambda it: (it.entry is not context.draft, it.entity_id)
        )
        if context.draft in (None, ordered[0].entry):
            others, through = (
                listed([it.entity_id for it in ordered[1:]], 4),
                listed(sorted(entities), 4),
            )
            yield Finding(
                Severity.WARNING,
                ordered[0].place(),
                Text("finding.loop", others=others, entities=through)
                if others
                else Text("finding.own_loop", entities=through),
            )


async def _links(context: AuditContext) -> list[Link]:
    results: dict[str, tuple[LoadedAutomation, list[Change]]] = {}
    drafted = Groups[Listener]()
    behaviors, links = context.deps.behaviors, list[Link]()
    async for automation in yield_periodically(await context.automations()):
        if not automation.behavior.conditions:
            results[automation.entity_id] = automation, list(_changes(context.outcomes(automation)))
        if automation.entry is context.draft:
            for it in behaviors.listeners_in(automation.entity_id, automation.behavior, ()):
                drafted.move(it, (), it.keys)
    async for change in yield_periodically(
        {it for _, changes in results.values() for it in changes}
    ):
        name, state = change
        is_event = name.startswith(EVENT)
        for it in (
            *drafted[name],
            *(behaviors.listening_to(name) if is_event else behaviors.watching(name)),
        ):
            if (
                it.role is Role.TRIGGER
                and it.trigger
                and it.owner in results
                and _is_prompt(it.trigger)
                and (
                    is_event or can_fire(it.trigger, StateChange(name, _OPPOSITE.get(state), state))
                )
            ):
                automation, changes = results[it.owner]
                links += [(change, automation, own) for own in changes]
    return links


def _changes(ends: Mapping[str, str]) -> Iterator[Change]:
    for name, end in ends.items():
        yield from ((name, it) for it in (_OPPOSITE if end == TOGGLE else [end]))


def _is_prompt(trigger: Trigger) -> bool:
    """Tell whether a trigger is sure to fire at once. One that waits makes a deliberate cycle."""
    sort, config = trigger.platform, trigger.config
    if {"for", "attribute", "event_data", "context"} & {*config, *(config.get("options") or ())}:
        return False
    return sort in ("state", "event") or str(config.get("type", sort)).endswith(_SWITCHED)


async def _endless(links: list[Link]) -> AsyncIterator[list[Link]]:
    """Yield the endless cycles, by dropping links that lead nowhere, or to a state that is never left."""
    pending = await _apart(links)
    async for part in yield_periodically(pending):
        passed = {it[0] for it in part} & {it[2] for it in part}
        states = Counter(name for name, _ in passed)
        alive = {it for it in passed if states[it[0]] > 1 or it[0].startswith("event:")}
        kept = [it async for it in yield_periodically(part) if it[0] in alive and it[2] in alive]
        if len(kept) == len(part):
            yield part
        else:
            pending += await _apart(kept)


async def _apart(links: list[Link]) -> list[list[Link]]:
    """Split links into their connected sets."""
    touching: dict[Change, list[Link]] = {}
    async for link in yield_periodically(links):
        for change in (link[0], link[2]):
            touching.setdefault(change, []).append(link)
    parts = []
    while touching:
        part = touching.popitem()[1]
        async for cause, _, result in yield_periodically(part):
            part += (*touching.pop(cause, ()), *touching.pop(result, ()))
        parts.append(list(dict.fromkeys(part)))
    return parts


CHECK = Check("loop", _run, for_drafts=True)
