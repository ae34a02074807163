"""Spotting edits that would change what is protected or hidden without touching the settings."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from ..graph.library import Library
from ..kinds.base import Impact
from .policy import Policy
from .selection import select
from .settings import Selection


def _selections(policy: Policy) -> Iterator[Selection]:
    settings = policy.store.settings
    yield settings.protected
    for visibility in (
        settings.visibility,
        *(it.visibility for it in policy.store.clients.values()),
    ):
        yield from (visibility.hide, visibility.allow)
    for rule in settings.rules:
        yield Selection(entities=rule.entities, areas=rule.areas, labels=rule.labels)


async def regroupings(policy: Policy, library: Library, impact: Impact) -> list[str]:
    """Say in what ways an edit bears on protection or visibility."""
    found = [f"exposes {it} to voice assistants" for it in impact.exposed]
    if not (impact.entities or impact.moved or impact.renamed):
        return found
    guards = await policy.guards()
    selections = [it for it in _selections(policy) if it]
    named = {
        (kind, name)
        for it in selections
        for kind, names in (("area", it.areas), ("label", it.labels), ("category", it.categories))
        for name in names
    }
    for entity_id, places in impact.moved.items():
        for kind, name in places:
            if (kind, name) in named:
                found.append(f"changes who is in the {kind} {name}, which the owner's policy names")
            elif entity_id in guards and library.naming[f"{kind}:{name}"]:
                found.append(f"moves {entity_id} in or out of the {kind} {name}, which is acted on")
    found += [
        f"changes or takes in {it}, {guards[it].why}"
        for it in (*impact.entities, *impact.renamed)
        if it in guards
    ]
    patterns = [pattern for it in selections for pattern in it.entities]
    for old, new in impact.renamed.items():
        if any(fnmatchcase(old, it) != fnmatchcase(new, it) for it in patterns):
            found.append(f"renames {old}, which the owner's policy names")
        elif library.naming[new]:
            found.append(f"gives {old} an id that is already acted on")
    if impact.entities:
        mirror = policy.owner_view.mirror
        visibilities = (
            policy.store.settings.visibility,
            *(it.visibility for it in policy.store.clients.values()),
        )
        hidden = set[str]().union(*(select(mirror, it.hide) for it in visibilities if it.hide))
        found += [
            f"changes or takes in {it}, which is hidden" for it in impact.entities if it in hidden
        ]
    return list(dict.fromkeys(found))
