"""Spotting edits that would change what is protected or hidden without touching the settings."""

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from ...automation.layout import GROUP
from ...kinds.base import Impact
from ...model.secret_names import is_secret_name
from ...policy.policy import Policy
from ...policy.selection import select, with_members
from ...policy.settings import Selection, Visibility


def _visibilities(policy: Policy) -> list[Visibility]:
    store = policy.store
    return [store.settings.visibility, *(it.visibility for it in store.clients.values())]


def named_selections(policy: Policy) -> Iterator[Selection]:
    """Yield every selection of entities that the owner's policy holds."""
    yield policy.store.settings.protected
    for visibility in _visibilities(policy):
        yield from (visibility.hide, visibility.allow)
    yield from _ruled(policy)


def _ruled(policy: Policy) -> Iterator[Selection]:
    for rule in policy.store.settings.rules:
        yield Selection(entities=rule.entities, areas=rule.areas, labels=rule.labels)


async def regroupings(policy: Policy, impact: Impact) -> list[str]:
    """Say in what ways an edit bears on protection or visibility."""
    found = [f"exposes {it} to voice assistants" for it in impact.exposed]
    if not (impact.entities or impact.moved or impact.renamed):
        return found
    guards = await policy.guards()
    selections = [it for it in named_selections(policy) if it]
    named = {
        (kind, name)
        for it in selections
        for kind, names in (("area", it.areas), ("label", it.labels), ("category", it.categories))
        for name in names
    }
    selected = (
        [with_members(policy.owner_scope.registries, it) for it in selections]
        if impact.moved
        else []
    )
    for places in impact.moved.values():
        for kind, name in places:
            if (kind, name) in named:
                found.append(f"changes who is in the {kind} {name}, which the owner's policy names")
            elif kind == GROUP and any(name in it for it in selected):
                found.append(f"changes who is in {name}, which the owner's policy names")
    found += [
        f"changes or takes in {it}, {guards[it].why}"
        for it in (*impact.entities, *impact.renamed)
        if it in guards
    ]
    patterns = [pattern for it in selections for pattern in it.entities]
    found += _renamings(patterns, impact.renamed)
    grouped = [key for key, places in impact.moved.items() if any(it[0] == GROUP for it in places)]
    if taken := [*impact.entities, *grouped]:
        found += _taken_in(policy, taken)
    return list(dict.fromkeys(found))


def _renamings(patterns: Sequence[str], renamed: Mapping[str, str]) -> Iterator[str]:
    for old, new in renamed.items():
        if any(fnmatchcase(old, it) != fnmatchcase(new, it) for it in patterns):
            yield f"renames {old}, which the owner's policy names"
        elif is_secret_name(old.partition(".")[2]) and not is_secret_name(new.partition(".")[2]):
            yield f"renames {old}, whose id keeps its state masked"


def _taken_in(policy: Policy, entities: Sequence[str]) -> list[str]:
    registries = policy.owner_scope.registries
    hidden = set[str]().union(
        *(select(registries, it.hide) for it in _visibilities(policy) if it.hide)
    )
    return [f"changes or takes in {it}, which is hidden" for it in entities if it in hidden]
