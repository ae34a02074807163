"""Automations that set each other, or themselves, off without end.

Two that keep a pair of lights alike come to rest, as setting a state again changes nothing. So a
cycle counts only if each entity on it is sent to more than one state.
"""

from collections import Counter
from collections.abc import AsyncIterator, Iterator, Mapping
from typing import Any

from ....graph.watches import Role, Watch, watches
from ....graph.wiring import Wiring
from ....home.hop import paced
from ....home.mirror import Groups
from ....home.targets import entity_ids
from ....model.values import ENTITY_ID, some
from ..filing import Filer
from ..finding import Finding, Severity
from ..parts import TOGGLE, conditions_of, outcomes, platform_of
from ..routine import Routine
from ..survey import Check, Survey

type Change = tuple[str, str]
type Link = tuple[Change, Routine, Change]

_OPPOSITE = {"on": "off", "off": "on"}
_SWITCHED = ("turned_on", "turned_off", "changed_states")
_MAKES = "makes:"


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    async for links in _endless(await _links(survey)):
        entities, routines = {it[0][0] for it in links}, {it[1] for it in links}
        ordered = sorted(routines, key=lambda it: (it.entry is not survey.draft, it.entity_id))
        if survey.draft in (None, ordered[0].entry):
            others = ", ".join(some([it.entity_id for it in ordered[1:]], 4))
            yield Finding(
                Severity.WARNING,
                ordered[0].place(),
                f"{f'It and {others} set each other' if others else 'It sets itself'} off through "
                f"{', '.join(some(sorted(entities), 4))}, and no condition or wait ends that.",
            )


def _ends(routine: Routine, wiring: Wiring) -> Iterator[str]:
    """File an automation that nothing holds back under what it hears, and what it changes."""
    if routine.entry.kind != "automation" or conditions_of(routine):
        return
    heard = [
        key
        for it in watches(routine.entity_id, routine.body)
        if it.role is Role.TRIGGER and _is_prompt(it.trigger or {})
        for key in it.keys
    ]
    yield from heard
    yield from (f"{_MAKES}{it}" for it in (outcomes(routine, wiring) if heard else ()))


def _suspects(survey: Survey) -> set[str]:
    """One on a cycle hears an entity that another changes, or else such as an area or an event."""
    filing = survey.filed(_ends)

    def may_be_made(key: str) -> bool:
        entity_id = key if "." in key else "".join(entity_ids(survey.mirror, key))
        return not ENTITY_ID.fullmatch(entity_id) or f"{_MAKES}{entity_id}" in filing.used

    heard = (it for it in filing.used if not it.startswith(_MAKES))
    return filing.under(heard if survey.draft else filter(may_be_made, heard))


async def _links(survey: Survey) -> list[Link]:
    results: dict[str, tuple[Routine, list[Change]]] = {}
    drafted = Groups[Watch]()
    wiring, links = survey.services.wiring, list[Link]()
    async for routine in paced(await survey.automations(_suspects(survey))):
        if not conditions_of(routine):
            ends = outcomes(routine, wiring, survey.view.hidden)
            results[routine.entity_id] = routine, list(_changes(ends))
        if routine.entry is survey.draft:
            for watch in watches(routine.entity_id, routine.body):
                drafted.move(watch, (), watch.keys)
    async for change in paced({it for _, changes in results.values() for it in changes}):
        name, state = change
        card = survey.mirror.cards.get(name)
        for watch in drafted[name] | (wiring.watchers(card) if card else wiring.watching[name]):
            if (
                watch.role is Role.TRIGGER
                and watch.owner in results
                and _is_prompt(watch.trigger or {})
                and (card is None or watch.feels(card, _OPPOSITE.get(state), state))
            ):
                routine, changes = results[watch.owner]
                links += [(change, routine, it) for it in changes]
    return links


def _changes(ends: Mapping[str, str]) -> Iterator[Change]:
    for name, end in ends.items():
        yield from ((name, it) for it in (_OPPOSITE if end == TOGGLE else [end]))


def _is_prompt(trigger: Mapping[str, Any]) -> bool:
    """Tell whether a trigger is sure to fire at once. One that waits makes a deliberate cycle."""
    sort = platform_of(trigger)
    if {"for", "attribute", "event_data", "context"} & {*trigger, *(trigger.get("options") or ())}:
        return False
    return sort in ("state", "event") or str(trigger.get("type", sort)).endswith(_SWITCHED)


async def _endless(links: list[Link]) -> AsyncIterator[list[Link]]:
    """Yield the cycles: what is left without links that lead nowhere, or to a state never left."""
    pending = await _apart(links)
    async for part in paced(pending):
        passed = {it[0] for it in part} & {it[2] for it in part}
        states = Counter(name for name, _ in passed)
        alive = {it for it in passed if states[it[0]] > 1 or it[0].startswith("event:")}
        kept = [it async for it in paced(part) if it[0] in alive and it[2] in alive]
        if len(kept) == len(part):
            yield part
        else:
            pending += await _apart(kept)


async def _apart(links: list[Link]) -> list[list[Link]]:
    """Split links into the sets that hang together."""
    touching: dict[Change, list[Link]] = {}
    async for link in paced(links):
        for change in (link[0], link[2]):
            touching.setdefault(change, []).append(link)
    parts = []
    while touching:
        part = touching.popitem()[1]
        async for cause, _, result in paced(part):
            part += (*touching.pop(cause, ()), *touching.pop(result, ()))
        parts.append(list(dict.fromkeys(part)))
    return parts


CHECK = Check("loop", _run, Filer(routine=_ends), for_drafts=True)
