"""Searching the home by words and filters."""

from collections.abc import Mapping, Set as AbstractSet
from typing import Any

from ..graph.library import BODY_KINDS
from ..home.hop import paced
from ..home.mirror import device_name
from ..home.targets import indirect
from ..model.errors import Code, StewardError
from ..model.near import unknown
from ..model.replies import Page
from ..model.values import present, some
from ..policy.view import View
from .catalog import Catalog
from .index import Hits
from .inside import find_inside, inside_line
from .names import Names
from .states import entity_line

KINDS = ("entity", "device", "area", "floor", "label", *BODY_KINDS)
_PLACES = ("area", "floor", "label")
_STATE_WORDS = frozenset(
    {"on", "off", "open", "closed", "locked", "unlocked", "playing", "unavailable", "low"}
)
_FILTERS = {"domain", *_PLACES, "state", "device_class"}


async def search(
    catalog: Catalog, view: View, arguments: Mapping[str, Any], window: slice, *, guest: bool
) -> Page:
    """Return ranked hits: those by name, then the objects that have the words inside them."""
    await catalog.refresh()
    within = _scope(catalog, view, arguments)
    query = arguments.get("query", "").strip("* ")
    if query:
        hits = _by_name(catalog, view, query, within, devices="kinds" in arguments)
    elif within is not None:
        hits = Hits([within - view.hidden_keys], [])
    else:
        raise StewardError(
            Code.INVALID, "Give a query or a filter.", example={"query": "kitchen lamp"}
        )
    inside: list[str] = []
    if query and not guest:
        kinds = [it for it in arguments.get("kinds", BODY_KINDS) if it in BODY_KINDS]
        narrowed = within if _FILTERS.intersection(arguments) else None
        inside = find_inside(catalog, view, query, kinds, narrowed)
        # In "open windows", the word that no name has is no sign that a config is meant.
        if inside and not _STATE_WORDS.issuperset(hits.ignored):
            hits = Hits([], [])
    entries = catalog.library.entries
    named = sum(map(len, hits.tiers))
    inside = [
        key for key in inside if not any(entries[key].item.entity_id in tier for tier in hits.tiers)
    ]
    lines = [_line(view, key) for key in catalog.index.ranked(hits.tiers, window.stop)[window]]
    shown = [
        entries[key] for key in inside[max(0, window.start - named) : max(0, window.stop - named)]
    ]
    lines += [await inside_line(view, entry, query) async for entry in paced(shown)]
    return Page(
        "results",
        lines,
        named + len(inside),
        {"ignored_words": view.echo(hits.ignored)} if hits.ignored else {},
    )


def _by_name(
    catalog: Catalog, view: View, query: str, within: AbstractSet[str] | None, *, devices: bool
) -> Hits:
    hits = catalog.index.find(query, within, view.hidden_keys)
    tiers = hits.tiers
    # A device mostly has the name of its entities, and would double the reply.
    if not devices and any(rest := [tier - catalog.by_kind["device"] for tier in tiers]):
        tiers = list(rest)
    if any((exact := query.lower()) in tier for tier in tiers):
        tiers = [{exact}, *(tier - {exact} for tier in tiers)]
    return Hits(tiers, hits.ignored)


def _scope(catalog: Catalog, view: View, arguments: Mapping[str, Any]) -> AbstractSet[str] | None:
    """Return the keys that pass the filters, or None if there are none."""
    mirror, names = view.mirror, Names(catalog, view)
    sets: list[AbstractSet[str]] = []
    kinds = arguments.get("kinds", ())
    places = {
        f"{kind}_id": [names.place(kind, it) for it in arguments[kind]]
        for kind in _PLACES
        if kind in arguments
    }
    for key, ids in places.items():
        placed = indirect(mirror, {key: ids}, everything=True)
        if "device" in kinds:
            placed |= {f"device:{mirror.cards[it].device_id}" for it in placed} & catalog.by_kind[
                "device"
            ]
        if "area" in kinds:
            placed |= {
                f"area:{it.id}"
                for it in mirror.areas.values()
                if {it.id, it.floor_id, *it.labels}.intersection(ids)
            }
        sets.append(placed)
    for name, index in (("domain", mirror.by_domain), ("device_class", mirror.by_class)):
        if wanted := [it.lower() for it in arguments.get(name, ())]:
            if not (found := index.union(wanted)) - view.hidden:
                raise unknown(
                    f"entity with the {name}",
                    wanted[0],
                    (key for key, it in index.sets.items() if it - view.hidden),
                )
            sets.append(found)
    if states := {it.casefold() for it in arguments.get("state", ())}:
        # Comparing what is shown keeps this from testing guesses against a masked state.
        candidates = mirror.by_state.union(
            key for key in mirror.by_state.sets if key.casefold() in states
        )
        for other in sets:
            candidates &= other
        sets = [
            {
                it
                for it in candidates
                if (state := mirror.hass.states.get(it))
                and view.state_of(state).casefold() in states
            }
        ]
    if kinds:
        sets.append(
            set[str]().union(
                *(
                    mirror.cards if it == "entity" else catalog.by_kind[it] | mirror.by_domain[it]
                    for it in kinds
                )
            )
        )
    sets.sort(key=len)
    return set(sets[0]).intersection(*sets[1:]) if sets else None


def _line(view: View, key: str) -> dict[str, Any]:
    mirror = view.mirror
    kind, _, item_id = key.partition(":")
    if not item_id:
        return entity_line(view, key)
    if kind == "device":
        device = mirror.devices[item_id]
        entities = some(sorted(mirror.by_device[item_id] - view.hidden), 5)
        return present(
            device_id=item_id, name=device_name(device), area=device.area_id, entities=entities
        )
    place = getattr(mirror, f"{kind}s")[item_id]
    return present(
        **{f"{kind}_id": item_id}, name=place.name, floor=place.floor_id if kind == "area" else None
    )
