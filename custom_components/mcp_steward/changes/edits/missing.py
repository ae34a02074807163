"""Checking that what a config refers to exists, and that nothing refers to what is deleted."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from ...automation.behavior import RUNNABLE, Behavior
from ...automation.loaded import read_behavior
from ...automation.references import Reference, is_switched_off, references
from ...automation.targets import script_entity
from ...compat import lookups
from ...compat.services import ServiceInfo, async_service_names
from ...helpers.thread_bridge import call_on, yield_periodically
from ...index.targets import entity_ids
from ...kinds import KINDS
from ...kinds.base import Edit, Workspace
from ...kinds.files.file import File
from ...kinds.index.configs import ConfigIndex, IndexedConfig, index_key
from ...kinds.index.locations import written_at
from ...kinds.index.other_sources import FILE, Files
from ...model.near import nearest
from ...model.validation import ValidationIssue, pointer
from ...policy.scope import CallerScope
from .requests import is_visible

_SUGGESTED = 25
_MAKERS = {"scene.create": "scene_id", "group.set": "object_id"}


class Existence:
    """Tells which references will lead somewhere, for one caller, once the planned edits are made."""

    def __init__(
        self, workspace: Workspace, scope: CallerScope, drafts: Sequence[Behavior] = ()
    ) -> None:
        self._workspace = workspace
        self._drafts = drafts
        self._scope = scope
        self._registries = scope.registries
        self._planned: dict[str, bool] = {}
        for edit in workspace.planned.values():
            for kind, name in KINDS[edit.kind].provides(workspace, edit):
                self._planned[index_key(kind, name)] = edit.after is not None

    @cached_property
    def _made(self) -> set[str]:
        """The scenes and groups that an automation or a script creates when it runs."""
        registries = self._registries
        loaded = (read_behavior(registries.hass, it) for it in registries.by_domain.union(RUNNABLE))
        planned = (
            parse(it.after)
            for it in self._workspace.planned.values()
            if (parse := type(KINDS[it.kind]).parse) and isinstance(it.after, dict)
        )
        calls = (
            step.call for it in (*loaded, *self._drafts, *planned) if it for step in it.all_steps()
        )
        return {
            f"{it.service.partition('.')[0]}.{it.data.get(_MAKERS[it.service])}"
            for it in calls
            if it and it.service in _MAKERS
        }

    def without_plan(self, workspace: Workspace) -> Existence:
        """Return the same check against another workspace, for the same caller."""
        return Existence(workspace, self._scope)

    def has(self, reference: Reference) -> bool:
        """Tell whether a reference leads anywhere."""
        kind, name, hass = reference.kind, reference.id, self._registries.hass
        if (planned := self._planned.get(index_key(kind, name))) is not None:
            return planned
        if kind in ("service", "maybe") and ServiceInfo.find(hass, name):
            return self._scope.sees(script) if (script := script_entity(hass, name)) else True
        if kind in ("entity", "maybe"):
            return all(map(self._scope.has, entity_ids(self._registries, name))) or (
                name.startswith(("scene.", "group.")) and name in self._made
            )
        if kind == "device":
            return lookups.device(hass, name) is not None and self._scope.sees_device(name)
        if kind in ("area", "floor", "label"):
            places = getattr(self._registries, f"{kind}s")
            # A template may name a place by its name, and a target may not.
            by_name = _last_key(reference) != f"{kind}_id"
            return name in places or (
                by_name and any(it.name.casefold() == name.casefold() for it in places.values())
            )
        return kind == "blueprint"

    async def issues(self, config: Any) -> list[ValidationIssue]:
        """Return an issue for each thing that the config names and that is not there."""
        missing = [
            it
            async for it in yield_periodically(references(config))
            if not (self.has(it) or is_switched_off(config, it.path))
        ]
        return [
            ValidationIssue(
                f"No {'entity' if it.kind == 'maybe' else it.kind} '{it.id}'.",
                it.path,
                await self.near(it) if number < _SUGGESTED else (),
            )
            for number, it in enumerate(missing)
        ]

    async def near(self, reference: Reference) -> list[str]:
        """Return the names that a missing one may have meant."""
        registries, scope = self._registries, self._scope
        names: Iterable[str]
        if reference.kind == "service":
            known = await call_on(registries.hass.loop, async_service_names, registries.hass)
            names = (it for it in known if self.has(Reference("service", it, ())))
        elif reference.kind in ("entity", "maybe"):
            names = (
                registries.by_domain[reference.id.partition(".")[0]] - scope.hidden
                or registries.entities.keys() - scope.hidden
            )
        else:
            names = () if reference.kind == "device" else getattr(registries, f"{reference.kind}s")
        return nearest(
            reference.id,
            [*names, *(key for key, there in self._planned.items() if there and ":" not in key)],
        )


def _last_key(reference: Reference) -> str:
    return next((step for step in reversed(reference.path) if isinstance(step, str)), "")


def is_open(scope: CallerScope, entry: IndexedConfig) -> bool:
    """Tell whether the caller may know of an object that uses something.

    Some callers may not read YAML files.
    """
    return is_visible(scope, entry.item) and not (entry.kind == FILE and scope.hidden)


def kind_of(entry: IndexedConfig) -> str:
    """Return the kind under which a caller reads an entry."""
    return File.name if entry.kind == FILE else entry.kind


def still_using(
    config_index: ConfigIndex, workspace: Workspace, scope: CallerScope, edit: Edit
) -> list[str]:
    """Name the objects that would be left naming what the edit deletes. Needs a thorough refresh."""
    found: dict[str, None] = {}
    files = config_index.files or Files(workspace)
    for kind, name in KINDS[edit.kind].provides(workspace, edit):
        for entry, places in config_index.users(kind, name):
            item = entry.item
            # One that the same change edits is checked as it will be.
            if (kind_of(entry), item.id) not in workspace.planned:
                file, line = written_at(files, entry, places[0])
                where = f" ({file}:{line})" if file and line else ""
                shown = f"{kind_of(entry)} {item.id} at {pointer(places[0].path) or '/'}{where}"
                found[shown if is_open(scope, entry) else "something else"] = None
    return list(found)
