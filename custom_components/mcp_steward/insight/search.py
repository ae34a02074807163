"""Searching the home by words and filters."""

from collections.abc import Mapping, Set as AbstractSet
from typing import Any

from ..home.mirror import device_name
from ..home.targets import indirect
from ..model.errors import Code, StewardError
from ..model.near import unknown
from ..model.replies import Page
from ..model.values import present, some
from ..policy.view import View
from .catalog import Catalog
from .names import Names
from .states import entity_line

KINDS = ("entity", "device", "area", "floor", "label", "automation", "script", "scene")
_PLACES = ("area", "floor", "label")


async def search(catalog: Catalog, view: View, arguments: Mapping[str, Any], window: slice) -> Page:
    """Return ranked hits."""
    await catalog.refresh()
    within = _scope(catalog, view, arguments)
    query = arguments.get("query", "").strip("* ")
    ignored: list[str] = []
    tiers: list[AbstractSet[str]]
    if query:
        hits = catalog.index.find(query, within, view.hidden_keys)
        tiers, ignored = hits.tiers, hits.ignored
        devices = catalog.by_kind["device"]
        # A device mostly has the name of its entities, and would double the reply.
        if "kinds" not in arguments and any(rest := [tier - devices for tier in tiers]):
            tiers = list(rest)
        if any((exact := query.lower()) in tier for tier in tiers):
            tiers = [{exact}, *(tier - {exact} for tier in tiers)]
    elif within is not None:
        tiers = [within - view.hidden_keys]
    else:
        raise StewardError(
            Code.INVALID, "Give a query or a filter.", example={"query": "kitchen lamp"}
        )
    keys = catalog.index.ranked(tiers, window.stop)[window]
    return Page(
        "results",
        [_line(view, key) for key in keys],
        sum(map(len, tiers)),
        present(ignored_words=ignored),
    )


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
