"""Which entities are in which areas, labels and groups: now, or once a change has moved some."""

from collections.abc import Iterable, Iterator, Mapping, Set as AbstractSet
from typing import Any

from ..compat import lookups
from ..compat.entities import live_platform
from ..index.entity_info import EntityInfo
from ..index.registries import Groups, RegistryIndex, parent_of
from ..index.targets import indirect
from ..model.effects import ANY
from .behavior import Behavior
from .entity_sets import MEMBER, EntitySet, place_key

GROUP, HIDING = "group", "hiding"
"""Kinds of place beside areas, floors and labels. A hidden entity is in none of those for a target."""

type Moves = Mapping[str, Iterable[tuple[str, str]]]
"""By entity, the places that it joins or leaves, such as `("area", "hall")`."""


class Layout:
    """Answers which entities are in which places and groups.

    It caches its answers, so it is replaced whenever the topic `LAYOUT` is marked.
    """

    def __init__(
        self,
        registries: RegistryIndex,
        behaviors: Mapping[str, Behavior],
        groups: Groups[str],
        moves: Moves | None = None,
    ) -> None:
        self.registries = registries
        self._behaviors = behaviors
        self._groups = groups
        self.moves = {key: {*it} for key, it in (moves or {}).items()}
        self._keys: dict[str, frozenset[str]] = {}
        self._selected: dict[EntitySet, frozenset[str]] = {}

    def after(self, moves: Moves) -> Layout:
        """Return the layout with these moves made."""
        return Layout(self.registries, self._behaviors, self._groups, moves) if moves else self

    def entity(self, entity_id: str) -> EntityInfo | None:
        """Return what is known of an entity, if it exists."""
        return self.registries.entities.get(entity_id)

    def in_domain(self, domain: str) -> list[str]:
        """Return the entities of a domain, in a fixed order."""
        return sorted(self.registries.by_domain[domain])

    def on_device_of(self, entity_id: str) -> set[str]:
        """Return an entity, if it exists, and the others of its device."""
        info = self.entity(entity_id)
        return {entity_id, *self.registries.by_device[info.device_id]} if info else set()

    def platforms(self) -> dict[str, str]:
        """Return the integration behind each loaded entity."""
        hass = self.registries.hass
        return {it: name for it in self.registries.entities if (name := live_platform(hass, it))}

    def members(self, group: str) -> list[str]:
        """Return the direct members of a group of any sort."""
        now = self._behaviors[group].members if group in self._behaviors else ()
        crossing = [key for key, it in self.moves.items() if (GROUP, group) in it]
        return [
            *(it for it in now if it not in crossing),
            *(it for it in crossing if it not in now),
        ]

    def groups_of(self, entity_id: str) -> set[str]:
        """Return the groups that an entity is in, also by way of other groups."""
        found: set[str] = set()
        pending = [entity_id]
        for member in pending:
            crossed = {name for kind, name in self.moves.get(member, ()) if kind == GROUP}
            pending += (new := (crossed ^ self._groups[member]) - found)
            found |= new
        return found

    def flattened(self, entity_ids: Iterable[str], *, every_group: bool = False) -> set[str]:
        """Replace old-style groups by their members, as every service does, or all groups."""
        seen: set[str] = set()
        found: set[str] = set()
        pending = list(entity_ids)
        while pending:
            if (entity_id := pending.pop()) not in seen:
                seen.add(entity_id)
                is_old_style = entity_id.startswith("group.")
                members = self.members(entity_id) if every_group or is_old_style else []
                pending += members
                if not (members or is_old_style):
                    found.add(entity_id)
        return found

    def keys(self, entity_id: str) -> frozenset[str]:
        """Return every key by which an `EntitySet` can select this entity.

        The entity need not exist.
        """
        if entity_id not in self._keys:
            inherited = (key for it in self.groups_of(entity_id) for key in self._own_keys(it))
            self._keys[entity_id] = frozenset(
                {*self._own_keys(entity_id), *(f"{MEMBER}{it}" for it in inherited)}
            )
        return self._keys[entity_id]

    def _own_keys(self, entity_id: str) -> Iterator[str]:
        hass = self.registries.hass
        yield from (entity_id, f"{entity_id.partition('.')[0]}.{ANY}", ANY)
        if entry := lookups.entity(hass, entity_id):
            yield entry.id
            if source := lookups.config_entry(hass, entry.config_entry_id or ""):
                yield place_key("integration", source.title)
        if platform := entry.platform if entry else live_platform(hass, entity_id):
            yield place_key("integration", platform)
        for kind, name in {*self.places(entity_id)} ^ self.moves.get(entity_id, set()):
            yield place_key(kind, name)
            # A template may name a place by its name or an alias.
            if kind in ("area", "floor", "label") and (
                place := getattr(self.registries, f"{kind}s").get(name)
            ):
                yield from (
                    place_key(kind, it) for it in (place.name, *getattr(place, "aliases", ()))
                )

    def places(self, entity_id: str) -> Iterator[tuple[str, str]]:
        """Yield the devices, area, floor, labels and device class that an entity has now."""
        registries = self.registries
        if (info := self.entity(entity_id)) is None:
            return
        labels, device = set(info.labels), registries.devices.get(info.device_id or "")
        for holder in filter(None, (device, registries.devices.get(parent_of(device) or ""))):
            yield "device", holder.id
            labels |= holder.labels
        if area := registries.areas.get(info.area_id or ""):
            yield "area", area.id
            labels |= area.labels
            if area.floor_id:
                yield "floor", area.floor_id
        yield from (("label", it) for it in sorted(labels))
        if info.device_class:
            yield "device_class", info.device_class

    def covers(self, entity_set: EntitySet, entity_id: str) -> bool:
        """Tell whether an entity is in a set."""
        return entity_set.covers(entity_id, self.keys(entity_id))

    def select(self, entity_set: EntitySet) -> AbstractSet[str]:
        """Return the entities of a set that exist."""
        if entity_set not in self._selected:
            entities = self.registries.entities
            candidates = {
                own for key in entity_set.index_keys for own in self._under(key)
            } | self.moves.keys()
            self._selected[entity_set] = frozenset(
                it
                for it in candidates
                if it in entities and (not entity_set.tests or self.covers(entity_set, it))
            )
        return self._selected[entity_set]

    def _under(self, key: str) -> Iterable[str]:
        """Return all the entities that have a key, and possibly more."""
        registries = self.registries
        kind, colon, name = key.partition(":")
        if key.startswith(MEMBER):
            found = list(self._under(name))
            seen = set(found)
            for group in found:
                found += (new := {*self.members(group)} - seen)
                seen |= new
            return seen
        if kind in ("area", "floor", "label"):
            places = getattr(registries, f"{kind}s").items()
            names = (
                own
                for own, it in places
                if any(
                    place_key(kind, text) == key
                    for text in (own, it.name, *getattr(it, "aliases", ()))
                )
            )
            return indirect(registries, {f"{kind}_id": list(names)}, everything=True)
        if kind == "device":
            return registries.entities_of_device(name)
        if colon or key == ANY:
            return registries.entities
        if key.endswith(ANY):
            return registries.by_domain[key.partition(".")[0]]
        return [lookups.resolve_entity_id(registries.hass, key) or key]

    def placed(self, target: Mapping[str, Any]) -> set[str]:
        """Return the entities that a target reaches through its devices, areas, floors and labels."""
        found = indirect(self.registries, target)
        wanted = {(key[:-3], str(it)) for key, names in target.items() for it in names}
        for entity_id, crossed in self.moves.items():
            if info := self.entity(entity_id):
                within = wanted & ({*self.places(entity_id)} ^ crossed)
                hidden = info.hidden != any(kind == HIDING for kind, _ in crossed)
                reached = not info.entity_category or any(kind == "label" for kind, _ in within)
                found.discard(entity_id)
                found |= {entity_id} if within and reached and not hidden else set()
        return found
