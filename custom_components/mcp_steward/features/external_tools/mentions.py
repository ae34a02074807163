"""Telling whether free text, such as another integration's answer, speaks of a hidden entity."""

from collections.abc import Iterator, Set as AbstractSet
from functools import cached_property

from ...compat import lookups
from ...index.registries import RegistryIndex, device_name
from ...model.near import slug, words
from ...model.values import ENTITY_ID
from ...policy.scope import CallerScope

_SHORTEST_NUMBER = 6


class Mentions:
    """Finds mentions of hidden entities, by any of their names and ids, in any spelling.

    In doubt it says yes. It only looks up keys of the index, so it is safe on any thread.
    """

    def __init__(self, registries: RegistryIndex, hidden: AbstractSet[str]) -> None:
        self._registries = registries
        self._hidden = hidden

    @classmethod
    def of(cls, scope: CallerScope) -> Mentions:
        """Return a finder for the entities that are hidden from one caller."""
        return cls(scope.registries, scope.hidden)

    def _names(self, entity_id: str) -> Iterator[object]:
        registries = self._registries
        yield from (entity_id, entity_id.partition(".")[2])
        entry = lookups.entity(registries.hass, entity_id)
        yield from (entry.id, entry.unique_id) if entry else ()
        # A name that is only a room's tells nothing that the room does not.
        yield from (
            it for it in self._titles(entity_id) if it and slug(str(it)) not in registries.areas
        )

    def _titles(self, entity_id: str) -> Iterator[object]:
        registries = self._registries
        if info := registries.entities.get(entity_id):
            yield from (info.name, *info.aliases)
            device = registries.devices.get(info.device_id or "")
            if device and registries.by_device[device.id] <= self._hidden:
                yield from (device.id, device_name(device), device.name)
        if entry := lookups.entity(registries.hass, entity_id):
            # On a device, the entity's own part of the name is only such as "Battery".
            yield None if entry.has_entity_name and entry.device_id else entry.original_name

    @cached_property
    def _phrases(self) -> dict[int, set[tuple[str, ...]]]:
        """The names of the hidden entities as tuples of words, grouped by their number of words."""
        found: dict[int, set[tuple[str, ...]]] = {}
        for name in {str(it) for key in self._hidden for it in self._names(key) if it}:
            if (phrase := tuple(words(name))) and not (
                name.isdecimal() and len(name) < _SHORTEST_NUMBER
            ):
                found.setdefault(len(phrase), set()).add(phrase)
        return found

    def __call__(self, text: str) -> bool:
        """Tell whether the text mentions one. The id of a visible entity mentions only that."""
        if not self._hidden:
            return False
        known = self._registries.entities
        have = words(
            ENTITY_ID.sub(
                lambda it: " " if it[0] in known and it[0] not in self._hidden else it[0], text
            )
        )
        return any(
            not phrases.isdisjoint(zip(*(have[it:] for it in range(size)), strict=False))
            for size, phrases in self._phrases.items()
        )
