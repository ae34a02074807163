"""What uses a thing, and what it uses, as one caller may know it."""

from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from ...automation.index import BehaviorIndex
from ...automation.mentions import Sense, built_ids
from ...automation.parser import parse_call
from ...automation.references import Reference
from ...automation.targets import script_entity
from ...changes.edits.missing import Existence, is_open, kind_of
from ...compat import lookups
from ...compat.services import ServiceInfo
from ...index.targets import indirect
from ...kinds.index.configs import ConfigIndex, IndexedConfig, index_key
from ...kinds.index.locations import written_at
from ...kinds.index.other_sources import Files
from ...model.trees import Path, at
from ...model.validation import pointer
from ...model.values import drop_empty, truncate
from ...policy.scope import CallerScope

_ANY_DOMAIN = "homeassistant"
_DOUBTS = {Sense.TEXT: "only in a text", Sense.BUILT: "builds or matches an id that may be this"}


@dataclass(frozen=True, slots=True)
class Use:
    """One place in one object."""

    entry: IndexedConfig
    reference: Reference
    via: str | None = None

    @property
    def place(self) -> tuple[str, str, Path]:
        """The object, and the value in it."""
        return self.entry.kind, self.entry.item.id, self.reference.path

    @property
    def doubt(self) -> str | None:
        """Why it may be no use at all."""
        if not self.reference.id:
            return "takes an id from a secret, which may be this"
        return next((text for it, text in _DOUBTS.items() if it == self.reference.kind), None)


@dataclass(frozen=True, slots=True)
class Uses:
    """Finds the uses of a thing for one caller, from a config index that is up to date."""

    config_index: ConfigIndex
    files: Files
    scope: CallerScope
    behaviors: BehaviorIndex

    def skipped(self) -> list[str]:
        """Say what was not looked through."""
        if self.scope.hidden:
            unread = ["Some configuration could not be read."] if self.config_index.skipped else []
            return ["YAML outside objects is closed to this client.", *unread]
        return truncate(self.config_index.skipped, 10)

    def _naming(self, keys: set[str], via: str | None = None) -> list[Use]:
        return [
            Use(entry, it, via)
            for entry, places in self.config_index.naming_any(keys)
            if is_open(self.scope, entry)
            for it in places
        ]

    def direct(self, kind: str, name: str) -> list[Use]:
        """Return the places that name a thing."""
        return self._naming(self.config_index.keys_of(kind, name))

    def doubtful(self, entity_id: str) -> list[Use]:
        """Return the texts that hold an id, and the templates that could arrive at it."""
        keys = {index_key(it, name) for it in _DOUBTS for name in (entity_id, "")}
        found = (it for it in self._naming(keys) if entity_id.startswith(it.reference.id))
        return [
            it for it in found if it.reference.kind != Sense.BUILT or self._may_build(it, entity_id)
        ]

    def _may_build(self, use: Use, entity_id: str) -> bool:
        """Tell whether a template, with the variables that it has, can arrive at an id."""
        text, owner = at(use.entry.item.config, use.reference.path), use.entry.item.entity_id or ""
        if not isinstance(text, str):
            return True
        behavior = self.behaviors.loaded.get(owner)
        known = self.behaviors.run(owner, behavior).built.get(text) if behavior else None
        return any(fnmatchcase(entity_id, it) for it in known or built_ids(text, use.reference.id))

    def of(self, kind: str, name: str) -> list[Use]:
        """Return all users: direct ones, indirect ones, and last the doubtful."""
        found = self.direct(kind, name)
        if kind == "entity":
            sure = {it.place for it in found}
            doubts = (it for it in self.doubtful(name) if it.place not in sure)
            return [*found, *self._through_holders(name), *doubts]
        if kind == "device":
            registries = self.scope.registries
            for entity_id in sorted(registries.by_device[name] - self.scope.hidden):
                found += self._naming(self.config_index.keys_of("entity", entity_id), entity_id)
        return found

    def _through_holders(self, entity_id: str) -> Iterator[Use]:
        registries = self.scope.registries
        for kind, name in self.behaviors.layout.places(entity_id):
            uses = self._naming(self.config_index.keys_of(kind, name), f"{kind} {name}")
            uses = [it for it in uses if _may_reach(it, entity_id)]
            if uses and entity_id in indirect(registries, {f"{kind}_id": name}):
                yield from uses
        groups = [entity_id]
        for member in groups:
            for use in self.direct("entity", member):
                group = use.entry.item.entity_id
                if group and group not in groups and _is_group(use.entry):
                    groups.append(group)
                    yield from self._naming(self.config_index.keys_of("entity", group), group)

    def place(self, use: Use) -> dict[str, Any]:
        """Say where in its object a use is."""
        file, line = written_at(self.files, use.entry, use.reference)
        return drop_empty(path=pointer(use.reference.path), file=file, line=line)

    def user(self, use: Use) -> dict[str, Any]:
        """Describe the object that uses something."""
        item = use.entry.item
        return drop_empty(
            kind=kind_of(use.entry),
            id=item.id,
            name=item.name,
            **self.place(use),
            via=use.via,
            doubt=use.doubt,
        )

    def within(self, entry: IndexedConfig) -> list[Use]:
        """Return what an object names."""
        sure = (it for it in entry.mentions if it.kind == Sense.ENTITY)
        return [
            Use(entry, it)
            for it in (*entry.references, *sure)
            if not self._is_hidden(self._meant(it))
        ]

    def _meant(self, reference: Reference) -> Reference:
        hass, kind, name = self.scope.registries.hass, reference.kind, reference.id
        if kind == "maybe":
            kind = (
                "service" if ServiceInfo.find(hass, name) and not self.scope.has(name) else "entity"
            )
        if kind == "entity":
            name = lookups.resolve_entity_id(hass, name) or name
        return Reference(kind, name, reference.path)

    def _is_hidden(self, it: Reference) -> bool:
        if it.kind == "device":
            return not self.scope.sees_device(it.id)
        return (script_entity(self.scope.registries.hass, it.id) or it.id) in self.scope.hidden

    def used(self, use: Use, existence: Existence) -> dict[str, Any]:
        """Describe the thing that is used."""
        it = self._meant(use.reference)
        missing = None if existence.has(it) else True
        return drop_empty(kind=it.kind, id=it.id, **self.place(use), missing=missing)


def _is_group(entry: IndexedConfig) -> bool:
    return entry.kind == "group" or at(entry.item.config, ("helper_type",)) == "group"


def _may_reach(use: Use, entity_id: str) -> bool:
    """Tell whether a use of a place or a device can affect an entity.

    `light.turn_off` on an area does not affect its sensors.
    """
    config, path = use.entry.item.config, use.reference.path
    for depth in range(len(path) - 1, max(len(path) - 4, -1), -1):
        if not isinstance(step := at(config, path[:depth]), dict):
            continue
        if "domain" in step and "device_id" in step:
            return False
        if (service := parse_call(step).service) and "{" not in service:
            return service.partition(".")[0] in (_ANY_DOMAIN, entity_id.partition(".")[0])
    return True
