"""Automations that set each other, or themselves, off without end.

Two that keep a pair of lights alike come to rest, as setting a state again changes nothing. So a
cycle counts only if each entity on it is sent to more than one state.
"""

from collections import Counter
from collections.abc import AsyncIterator, Iterator, Mapping
from typing import Any

from ....graph.watches import Role, Watch, watches
from ....home.hop import paced
from ....home.mirror import Groups
from ....home.targets import entity_ids
from ....model.values import ENTITY_ID, some
from ..filing import Filer
from ..finding import Finding, Severity
from ..parts import TOGGLE, conditions_of, outcomes, platform_of
from ..routine import Routine
from ..survey import Check, Survey
from ..walk import Walked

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


def _heard(routine: Routine) -> list[str]:
    """Return the keys of what sets it off at once, if no condition holds it back."""
    own = () if conditions_of(routine) else watches(routine.entity_id, routine.body)
    prompt = (it for it in own if it.role is Role.TRIGGER and _is_prompt(it.trigger or {}))
    return [key for it in prompt for key in it.keys]


def _ends(walked: Walked) -> Iterator[str]:
    if heard := _heard(walked.routine):
        yield from heard
        yield from (f"{_MAKES}{it}" for it in outcomes(walked.routine, walked.wiring))


async def _suspects(survey: Survey) -> list[Routine]:
    """Each automation on a cycle hears an entity that another on it changes."""
    filing = survey.filed(_ends)
    unfiled = [it async for it in paced(await survey.automations(filing.under())) if _heard(it)]
    made = {entity_id async for it in paced(unfiled) for entity_id in survey.outcomes(it)}

    def may_be_made(key: str) -> bool:
        entity_id = key if "." in key else "".join(entity_ids(survey.mirror, key))
        # Any other key stands for an event, or for the entities of a place.
        is_entity = ENTITY_ID.fullmatch(entity_id)
        return not is_entity or entity_id in made or f"{_MAKES}{entity_id}" in filing.used

    heard = (it for it in filing.used if not it.startswith(_MAKES))
    return await survey.automations(filing.under(filter(may_be_made, heard)))


async def _links(survey: Survey) -> list[Link]:
    results: dict[str, tuple[Routine, list[Change]]] = {}
    drafted = Groups[Watch]()
    wiring, links = survey.services.wiring, list[Link]()
    async for routine in paced(await _suspects(survey)):
        if not conditions_of(routine):
            results[routine.entity_id] = routine, list(_changes(survey.outcomes(routine)))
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


CHECK = Check("loop", _run, Filer(walked=_ends), for_drafts=True)
