"""Which places an entity is in, by itself or through its device or its area."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...compat.registries import entry as registry_entry
from ...helpers.thread_bridge import yield_periodically
from ...index.registries import parent_of
from ..base import Edit, Workspace
from .fields import ids_in

type Ref = tuple[str, str]
"""A kind and an id."""

FIELDS = {"area": "area_id", "floor": "floor_id", "label": "labels", "category": "categories"}
"""The field in which a member names each kind of place."""


def _named(kind: str, value: Any) -> Iterator[Ref]:
    return ((kind, it) for it in ids_in(value))


def members(workspace: Workspace, kind: str, key: str) -> dict[str, list[str]]:
    """Return the entities, devices and areas that are assigned directly to a place."""
    registries = workspace.registries
    areas, entities = registries.areas.values(), list[str]()
    devices: Iterable[str] = ()
    if kind == "label":
        entities, devices = list(registries.by_label[key]), registries.labelled_devices[key]
    elif kind == "category":
        entities = [it.entity_id for it in registries.entities.values() if key in it.categories]
    elif kind == "area":
        entries = (registry_entry(workspace.hass, "entity", it) for it in registries.by_area[key])
        entities = [it.entity_id for it in entries if it and it.area_id]
        devices = (it.id for it in registries.devices.values() if it.area_id == key)
    field = FIELDS[kind]
    inside = (it.id for it in areas if (kind, key) in _named(kind, getattr(it, field, None)))
    return {"entity": sorted(entities), "device": sorted(devices), "area": sorted(inside)}


def entities_in(workspace: Workspace, kind: str, key: str) -> list[str]:
    """Return the entities of a device, with those of its parts, or of an area; or the entity."""
    registries = workspace.registries
    if kind == "device":
        return sorted(registries.entities_of_device(key))
    return sorted(registries.by_area[key]) if kind == "area" else [key]


class _Layout:
    """The home with some edits made. Two edits can move an entity that neither moves alone."""

    def __init__(
        self, workspace: Workspace, edits: Mapping[Ref, Edit], restored: Edit | None
    ) -> None:
        self._hass = workspace.hass
        self._edits = edits
        self._restored = restored
        self._returning = {(kind, it) for kind, ids in kept_members(restored).items() for it in ids}

    def _own(self, member: Ref, entry: Any) -> set[Ref]:
        edit = self._edits.get(member)
        found = {
            place
            for kind, field in FIELDS.items()
            for place in _named(
                kind, (edit.after or {}).get(field) if edit else getattr(entry, field, None)
            )
            if place not in self._edits or self._edits[place].after is not None
        }
        if self._restored and member in self._returning:
            found.add((self._restored.kind, self._restored.id))
        return found

    def places(self, member: Ref) -> set[Ref]:
        """Return all that an entity, a device or an area is in."""
        found: set[Ref] = set()
        holder: Ref | None = member
        while holder:
            entry = registry_entry(self._hass, *holder)
            placed = any(kind == "area" for kind, _ in found)
            found |= {it for it in self._own(holder, entry) if not (placed and it[0] == "area")}
            device = entry.device_id if entry and holder[0] == "entity" else parent_of(entry)
            holder = ("device", device) if device else None
        for area in [it for it in found if it[0] == "area"]:
            found |= self._own(area, registry_entry(self._hass, *area))
        return found


def kept_members(edit: Edit | None) -> Mapping[str, list[str]]:
    """Return the members that a place had when it was deleted."""
    found: Mapping[str, list[str]] = ((edit and edit.kept) or {}).get("members", {})
    return found


def _planned(workspace: Workspace) -> dict[Ref, Edit]:
    """Return the edits by what their objects are called now, which in an undo of a rename differs."""
    return {
        (kind, it.before.get("entity_id", key) if kind == "entity" and it.before else key): it
        for (kind, key), it in workspace.planned.items()
    }


def places_of(
    workspace: Workspace, entity_id: str, *, planned: bool = False, gone: Any = None
) -> set[Ref]:
    """Return all that an entity is in: now, after the edits, or by the settings of one that is gone."""
    own, edits = ("entity", entity_id), _planned(workspace) if planned else {}
    if gone:
        edits[own] = Edit(kind=own[0], id=entity_id, before=None, after=gone)
    return _Layout(workspace, edits, None).places(own)


async def moves(
    workspace: Workspace,
    holders: Iterable[Ref],
    restored: Edit | None = None,
    *,
    renaming: bool = False,
) -> dict[str, list[Ref]]:
    """Return the places that the holders and their entities join or leave in the whole change."""
    edits = _planned(workspace) if renaming else workspace.planned
    now, then = _Layout(workspace, {}, None), _Layout(workspace, edits, restored)
    # A holder counts by itself too, for the entities that it will get later.
    affected = {
        member: None
        for holder in holders
        for member in (holder, *(("entity", it) for it in entities_in(workspace, *holder)))
    }
    return {
        member[1]: sorted(crossed)
        async for member in yield_periodically(affected)
        if (crossed := now.places(member) ^ then.places(member))
    }
