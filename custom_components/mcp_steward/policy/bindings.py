"""Binding the names in the settings to registry entries, so that a limit survives a rename.

The settings keep readable ids. Beside them is stored which registry entry each id stood for, so a
rename is also found when it happened while this integration was not running. Areas, labels,
categories, devices and users need none of this, as their ids never change.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fnmatch import translate
from functools import cache
import re

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.util import slugify

from ..model.effects import ANY
from .names import Names, Place, Sort, names_in, rewritten
from .protection import by_nature
from .settings import Client, Settings

MOBILE_APP = "mobile_app"
_FORMER_KEPT = 5


@dataclass(frozen=True, kw_only=True, slots=True)
class Binding:
    """What an entity or a phone was called when it was last seen."""

    name: str
    former: Names = ()
    """Its earlier names, which traces and the logbook still hold."""
    added_to: Names = ()
    """The lists that got its name only because a rename took it out of a wildcard's reach."""


@dataclass(frozen=True, slots=True)
class Thing:
    """An entity or a phone as it is now."""

    key: str
    name: str
    device_class: str | None = None

    @classmethod
    def of_entity(cls, entry: er.RegistryEntry) -> Thing:
        """Identify an entity by its registry entry."""
        return cls(entry.id, entry.entity_id, entry.device_class or entry.original_device_class)

    @classmethod
    def of_phone(cls, entry: ConfigEntry) -> Thing:
        """Identify a phone by its config entry. Its notify service is named after the device."""
        return cls(entry.entry_id, slugify(f"{MOBILE_APP}_{entry.data.get('device_name')}"))


@callback
def async_things(hass: HomeAssistant) -> list[Thing]:
    """Return every entity and phone that can be renamed."""
    return [
        *map(Thing.of_entity, er.async_get(hass).entities.values()),
        *map(Thing.of_phone, hass.config_entries.async_entries(MOBILE_APP)),
    ]


@dataclass(frozen=True, slots=True)
class Limits:
    """The settings and the clients, with the bindings of the names in them."""

    settings: Settings
    clients: Mapping[str, Client]
    bindings: Mapping[str, Binding]
    """By the key of the thing."""

    def following(self, things: Iterable[Thing]) -> Limits:
        """Return the limits with these things' current names in every list, and with the listed ones bound."""
        things = list(things)
        renames = _Renames(self.bindings, things)
        settings, clients = self.settings, self.clients
        if renames.things:
            settings = rewritten(settings, renames.rewrite)
            clients = {key: rewritten(it, renames.rewrite) for key, it in clients.items()}
        named = {
            name
            for place, name in names_in(settings, *clients.values())
            if place.sort in (Sort.ENTITIES, Sort.PHONES)
        }
        wildcards = _wildcards(tuple(sorted(it for it in named if ANY in it)))
        bindings = {**self.bindings, **renames.bindings}
        for it in things:
            if it.name in named or wildcards.match(it.name) or _is_entrance_by_id(it):
                bindings.setdefault(it.key, Binding(name=it.name))
            elif it.key in bindings and not bindings[it.key].former:
                del bindings[it.key]
        return Limits(settings, clients, bindings)


class _Renames:
    """The things whose names differ from their bindings. They are renamed at once, as in a swap."""

    def __init__(self, bindings: Mapping[str, Binding], things: Iterable[Thing]) -> None:
        self.things: dict[str, Thing] = {}
        """By their old names."""
        self.bindings: dict[str, Binding] = {}
        for thing in things:
            if (old := bindings.get(thing.key)) and old.name != thing.name:
                former = [it for it in (*old.former, old.name) if it != thing.name]
                self.things[old.name] = thing
                self.bindings[thing.key] = replace(
                    old, name=thing.name, former=tuple(former[-_FORMER_KEPT:])
                )

    def rewrite(self, place: Place, names: Names) -> Names:
        """Return a list that covers the same things as before."""
        if place.sort not in (Sort.ENTITIES, Sort.PHONES):
            return names
        wildcards = _wildcards(tuple(it for it in names if ANY in it))

        def is_covered(thing: Thing) -> bool:
            by_id = place.setting == "protected" and _is_entrance_by_id(thing)
            return by_id or bool(wildcards.match(thing.name))

        now = [self.things[it].name if it in self.things else it for it in names]
        for old, thing in self.things.items():
            binding = self.bindings[thing.key]
            others = tuple(it for it in binding.added_to if it != place.key)
            if old in names:
                if place.key in binding.added_to and is_covered(thing):
                    now.remove(thing.name)
                    self.bindings[thing.key] = replace(binding, added_to=others)
            elif is_covered(replace(thing, name=old)) and not is_covered(thing):
                now.append(thing.name)
                self.bindings[thing.key] = replace(binding, added_to=(*others, place.key))
        return tuple(now)


@cache
def _wildcards(patterns: Names) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)) or "(?!)")


def _is_entrance_by_id(thing: Thing) -> bool:
    """Tell whether a thing is a protected cover, which it may be because of its id alone."""
    return thing.name.startswith("cover.") and bool(by_nature(thing.name, thing.device_class))


def with_caller_ids(settings: Settings, callers: Mapping[str, str]) -> Settings:
    """Put ids in the place of the names that rules give for their clients. `callers` has names by id.

    A name that several have stays beside their ids, where it is marked for the owner to settle.
    """

    def rewrite(place: Place, names: Names) -> Iterable[str]:
        for name in names:
            is_name = place.sort is Sort.CLIENTS and name not in callers
            ids = [key for key, it in callers.items() if it == name] if is_name else []
            yield from ids if len(ids) == 1 else (name, *ids)

    return rewritten(settings, rewrite)
