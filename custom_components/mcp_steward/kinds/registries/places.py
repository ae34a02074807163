"""Areas, floors, labels and categories."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import Any, ClassVar, override
from weakref import WeakKeyDictionary

import probatio

from homeassistant.core import Context, HomeAssistant, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.normalized_name_base_registry import normalize_name
from homeassistant.util import slugify

from ...compat import lookups, registries
from ...compat.storage import save
from ...helpers.thread_bridge import call_on
from ...model.errors import Code, StewardError
from ...model.near import nearest
from ...model.validation import ValidationIssue
from ...model.values import drop_empty
from ..base import Edit, Impact, Item, Workspace
from . import membership
from .fields import ALIASES, ICON, LABELS, NAME, TEXT, Field, Registered, changed, place_names

_SETS = ("aliases", "labels")


class Place(Registered):
    """Base class of areas, floors, labels and categories.

    Deleting one takes its members out of it, and an undo puts them back.
    """

    required: ClassVar[tuple[str, ...]] = ("name",)

    def __init__(self) -> None:
        self._names: WeakKeyDictionary[Workspace, defaultdict[str, set[str]]] = WeakKeyDictionary()

    def _item(self, hass: HomeAssistant, key: str, entry: Any) -> Item:
        values: dict[str, Any] = {
            name: registries.scope_of(hass, key) if name == "scope" else getattr(entry, name)
            for name in self.settings
        }
        config = self.shown(values | {it: sorted(values[it]) for it in _SETS if it in values})
        facts = drop_empty(**{it: config.get(it) for it in ("floor_id", "level", "scope")})
        return Item(id=key, name=entry.name, config=config, facts=facts)

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        hass = workspace.hass
        return [self._item(hass, *it) for it in registries.entries(hass, self.name).items()]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        entry = registries.entry(workspace.hass, self.name, item_id)
        return self._item(workspace.hass, item_id, entry) if entry else None

    @override
    async def new_id(self, workspace: Workspace, config: Any) -> str:
        stem = slugify(f"{config.get('scope', '')} {config.get('name', self.name)}")[:100]
        keys = chain([stem], (f"{stem}_{number}" for number in count(2)))
        return next(
            it
            for it in keys
            if (self.name, it) not in workspace.planned
            and registries.entry(workspace.hass, self.name, it) is None
        )

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        if edit.after is None:
            order = list(registries.entries(workspace.hass, self.name))
            placed = self.name in registries.ORDERED and edit.id in order
            kept = {
                "members": membership.members(workspace, self.name, edit.id),
                "position": order.index(edit.id) if placed else None,
            }
            return replace(edit, kept=kept)
        if edit.before is None and not edit.restoring and edit.id != slugify(edit.id):
            raise StewardError(Code.INVALID, f"An id looks like '{slugify(edit.id)}'.")
        edit = await super().stage(workspace, edit)
        name, scope = normalize_name(str(edit.after.get("name"))), edit.after.get("scope")
        namesakes = self._ever_named(workspace)[name]
        if namesakes - {edit.id}:
            for key, other in place_names(workspace, self.name, scope).items():
                if key != edit.id and normalize_name(other) == name:
                    message = f"The {self.name} '{key}' has that name already."
                    raise StewardError(Code.CONFLICT, message)
        namesakes.add(edit.id)
        return edit

    def _ever_named(self, workspace: Workspace) -> defaultdict[str, set[str]]:
        """Return the ids that have or had each name, so that a new name needs no search."""
        if (found := self._names.get(workspace)) is None:
            found = self._names[workspace] = defaultdict(set)
            for key, name in place_names(workspace, self.name).items():
                found[normalize_name(name)].add(key)
        return found

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        own = self.name, edit.id
        if edit.before is not None and edit.after is not None:
            regroups = changed(edit) & {"floor_id", "labels"}
            return Impact(moved=await membership.moves(workspace, [own] if regroups else []))
        holders = [(kind, it) for kind, ids in membership.kept_members(edit).items() for it in ids]
        if edit.after is not None:
            return Impact(moved=await membership.moves(workspace, holders, restored=edit))
        # The policy may name one that has no members yet.
        return Impact(moved=await membership.moves(workspace, holders) | {" ".join(own): [own]})

    def _values(self, config: Mapping[str, Any]) -> dict[str, Any]:
        return {
            key: set(config.get(key, ())) if key in _SETS else config.get(key)
            for key in self.settings
        }

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        hass, own = workspace.hass, (self.name, edit.id)
        exists = registries.entry(hass, *own) is not None
        if edit.after is None:
            if exists:
                # One at a time: Home Assistant would let go of them all in one long step.
                await self._regroup(hass, edit, joining=False)
                await call_on(hass.loop, registries.async_delete, hass, *own)
            return edit
        values = self._values(edit.after)
        if exists:
            fields = {key: values[key] for key in changed(edit) - {"scope"}}
            await call_on(hass.loop, registries.async_update, hass, *own, fields)
        else:
            position = (edit.kept or {}).get("position")
            await call_on(hass.loop, registries.async_create, hass, *own, values, position)
        if edit.before is None:
            await self._regroup(hass, edit, joining=True)
        return edit

    async def _regroup(self, hass: HomeAssistant, edit: Edit, *, joining: bool) -> None:
        field, scope = membership.FIELDS[self.name], (edit.before or edit.after).get("scope")

        @callback
        def move(kind: str, key: str) -> None:
            if (entry := registries.entry(hass, kind, key)) is None:
                return
            old = getattr(entry, field)
            if field == "labels":
                new: Any = old | {edit.id} if joining else old - {edit.id}
            elif field == "categories":
                others = {name: it for name, it in old.items() if it != edit.id}
                new = {scope: edit.id} | others if joining else others
            else:
                # One that has found another place meanwhile stays there.
                new = (old or edit.id) if joining else None if old == edit.id else old
            registries.async_update(hass, kind, key, {field: new})

        for kind, ids in membership.kept_members(edit).items():
            for key in ids:
                await call_on(hass.loop, move, kind, key)

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        hass = workspace.hass
        touched = [kind for it in edits for kind, ids in membership.kept_members(it).items() if ids]
        await save(hass, *(lookups.registry(hass, it) for it in {self.name, *touched}))


SCOPES = ("automation", "script", "scene", "helpers")
_COLORS = ", ".join(registries.LABEL_COLORS)


class Area(Place):
    """A room."""

    name = "area"
    events = ("area_registry_updated",)
    description = "A room. To put a device or an entity in it, set area_id on that."
    settings = {
        "name": NAME,
        "floor_id": Field(TEXT, "A floor's id or name", "floor"),
        "icon": ICON,
        "picture": Field(TEXT, "A URL"),
        "labels": LABELS,
        "aliases": ALIASES,
        "temperature_entity_id": Field(cv.entity_id, "The sensor that stands for the room"),
        "humidity_entity_id": Field(cv.entity_id),
    }
    synonyms = (("floor_id", "floor"),)
    example = {"name": "Attic", "icon": "mdi:home-roof"}

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        issues = await super().check(workspace, edit)
        for measure in ("temperature", "humidity"):
            if (key := f"{measure}_entity_id") in changed(edit) and key in edit.after:
                entity_id, registries = str(edit.after[key]), workspace.registries
                sensors = (
                    registries.by_class[measure] & registries.by_domain["sensor"]
                ) - workspace.hidden
                if entity_id not in sensors or not workspace.hass.states.get(entity_id):
                    message = f"There is no such {measure} sensor."
                    issues.append(
                        ValidationIssue(message, (key,), nearest(entity_id, sorted(sensors)))
                    )
        return issues


class Floor(Place):
    """A level of the home."""

    name = "floor"
    events = ("floor_registry_updated",)
    description = "A group of areas. To put an area on it, set floor_id on the area."
    settings = {
        "name": NAME,
        "level": Field(probatio.Coerce(int), "0 is the ground; below it is negative"),
        "icon": ICON,
        "aliases": ALIASES,
    }
    example = {"name": "Second floor", "level": 2}


class Label(Place):
    """A mark on entities, devices and areas."""

    name = "label"
    events = ("label_registry_updated",)
    description = "To put it on an entity, a device or an area, set labels on that."
    settings = {
        "name": NAME,
        "color": Field(
            probatio.Any(
                cv.color_hex,
                probatio.In(registries.LABEL_COLORS),
                msg=f"expected #rrggbb or one of {_COLORS}",
            ),
            "#rrggbb, or a theme color such as red or indigo",
        ),
        "icon": ICON,
        "description": Field(TEXT),
    }
    example = {"name": "Holiday", "color": "red"}


class Category(Place):
    """A heading in one of Home Assistant's lists."""

    name = "category"
    events = ("category_registry_updated",)
    description = (
        "A heading in one of Home Assistant's lists. To file something under it, use the operation "
        "'category' of an automation, script or scene, or set categories on the entity."
    )
    settings = {
        "name": NAME,
        "scope": Field(probatio.In(SCOPES), f"The list: {', '.join(SCOPES)}"),
        "icon": ICON,
    }
    required = ("name", "scope")
    example = {"name": "Lighting", "scope": "automation"}

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        issues = await super().check(workspace, edit)
        if edit.before and "scope" in changed(edit):
            issues.append(
                ValidationIssue("A category stays in its scope; create another.", ("scope",))
            )
        return issues
