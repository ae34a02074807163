"""Checking that what a config names exists, and that what is deleted is not named."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from homeassistant.helpers import device_registry as dr

from ...automation.behavior import RUNNABLE, Behavior
from ...automation.loaded import read_behavior
from ...automation.parser import parse_automation, parse_script
from ...automation.references import Reference, is_switched_off, references
from ...automation.targets import script_entity
from ...graph.library import Entry, Library, index_key
from ...graph.lines import written_at
from ...graph.outskirts import FILE, Files
from ...home.hop import call_on, paced
from ...home.services import ServiceInfo, async_service_names
from ...home.targets import entity_ids
from ...kinds import KINDS
from ...kinds.base import Edit, Workspace
from ...kinds.files.file import File
from ...model.faults import Fault, pointer
from ...model.near import nearest
from ...policy.view import View
from .lookup import is_visible

_SUGGESTED = 25
_PARSERS = {"automation": parse_automation, "script": parse_script}
_MAKERS = {"scene.create": "scene_id", "group.set": "object_id"}


class Existence:
    """What there is for a caller once the planned edits are made."""

    def __init__(self, workspace: Workspace, view: View, drafts: Sequence[Behavior] = ()) -> None:
        self._workspace = workspace
        self._drafts = drafts
        self._view = view
        self._mirror = view.mirror
        self._planned: dict[str, bool] = {}
        for edit in workspace.planned.values():
            for kind, name in KINDS[edit.kind].provides(workspace, edit):
                self._planned[index_key(kind, name)] = edit.after is not None

    @cached_property
    def _made(self) -> set[str]:
        """The scenes and groups that exist only after some run."""
        mirror = self._mirror
        loaded = (read_behavior(mirror.hass, it) for it in mirror.by_domain.union(RUNNABLE))
        planned = (
            _PARSERS[it.kind](it.after)
            for it in self._workspace.planned.values()
            if it.kind in _PARSERS and isinstance(it.after, dict)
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
        """Return what there is in another workspace, for the same caller."""
        return Existence(workspace, self._view)

    def has(self, reference: Reference) -> bool:
        """Tell whether a reference leads anywhere."""
        kind, name, hass = reference.kind, reference.id, self._mirror.hass
        if (planned := self._planned.get(index_key(kind, name))) is not None:
            return planned
        if kind in ("service", "maybe") and ServiceInfo.find(hass, name):
            return self._view.sees(script) if (script := script_entity(hass, name)) else True
        if kind in ("entity", "maybe"):
            return all(map(self._view.has, entity_ids(self._mirror, name))) or (
                name.startswith(("scene.", "group.")) and name in self._made
            )
        if kind == "device":
            return dr.async_get(hass).async_get(name) is not None and self._view.sees_device(name)
        if kind in ("area", "floor", "label"):
            places = getattr(self._mirror, f"{kind}s")
            # A template may name a place by its name, and a target may not.
            by_name = _last_key(reference) != f"{kind}_id"
            return name in places or (
                by_name and any(it.name.casefold() == name.casefold() for it in places.values())
            )
        return kind == "blueprint"

    async def faults(self, config: Any) -> list[Fault]:
        """Return a fault for each thing that the config names and that is not there."""
        missing = [
            it
            async for it in paced(references(config))
            if not (self.has(it) or is_switched_off(config, it.path))
        ]
        return [
            Fault(
                f"No {'entity' if it.kind == 'maybe' else it.kind} '{it.id}'.",
                it.path,
                await self.near(it) if number < _SUGGESTED else (),
            )
            for number, it in enumerate(missing)
        ]

    async def near(self, reference: Reference) -> list[str]:
        """Return the names that a missing one may have meant."""
        mirror, view = self._mirror, self._view
        names: Iterable[str]
        if reference.kind == "service":
            known = await call_on(mirror.hass.loop, async_service_names, mirror.hass)
            names = (it for it in known if self.has(Reference("service", it, ())))
        elif reference.kind in ("entity", "maybe"):
            names = (
                mirror.by_domain[reference.id.partition(".")[0]] - view.hidden
                or mirror.cards.keys() - view.hidden
            )
        else:
            names = () if reference.kind == "device" else getattr(mirror, f"{reference.kind}s")
        return nearest(
            reference.id,
            [*names, *(key for key, there in self._planned.items() if there and ":" not in key)],
        )


def _last_key(reference: Reference) -> str:
    return next((step for step in reversed(reference.path) if isinstance(step, str)), "")


def is_open(view: View, entry: Entry) -> bool:
    """Tell whether the caller may know of a user. YAML files are closed to some."""
    return is_visible(view, entry.item) and not (entry.kind == FILE and view.hidden)


def kind_of(entry: Entry) -> str:
    """Return the kind under which a caller reads an entry."""
    return File.name if entry.kind == FILE else entry.kind


def still_using(library: Library, workspace: Workspace, view: View, edit: Edit) -> list[str]:
    """Name the objects that would be left naming what the edit deletes. Needs a thorough refresh."""
    found: dict[str, None] = {}
    files = library.files or Files(workspace)
    for kind, name in KINDS[edit.kind].provides(workspace, edit):
        for entry, places in library.users(kind, name):
            item = entry.item
            # One that the same change edits is checked as it will be.
            if (kind_of(entry), item.id) not in workspace.planned:
                file, line = written_at(files, entry, places[0])
                where = f" ({file}:{line})" if file and line else ""
                shown = f"{kind_of(entry)} {item.id} at {pointer(places[0].path) or '/'}{where}"
                found[shown if is_open(view, entry) else "something else"] = None
    return list(found)
