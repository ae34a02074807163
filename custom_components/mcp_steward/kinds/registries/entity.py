"""The settings of entities."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, override

import probatio

from homeassistant.core import Context
from homeassistant.helpers import config_validation as cv, entity_registry as er

from ...automation.behavior import Revision
from ...automation.layout import HIDING
from ...compat import lookups, registries
from ...compat.exposure import ASSISTANTS, EXPOSURE_SETTINGS
from ...compat.loading import PLATFORMS
from ...compat.storage import save
from ...const import DOMAIN
from ...helpers.thread_bridge import call_on, yield_periodically
from ...model.errors import Code, StewardError
from ...model.validation import ValidationIssue
from ...model.values import drop_empty
from ..automation import Automation
from ..base import Edit, EditRequest, Impact, Item, Workspace
from ..common.yaml_object import YamlObject
from ..scene import Scene
from ..script import Script
from . import entity_settings, membership
from .entity_ids import give_id, passed_on
from .entity_settings import entity_issues, require_free, require_orphan, require_possible
from .fields import AREA, ICON, LABELS, TEXT, TEXT_SET, TEXTS, Field, Registered, changed
from .places import SCOPES

_WRITTEN = {kind.name: kind() for kind in (Automation, Script, Scene)}
_MEANING = frozenset({"device_class", "disabled", "unit", "code", "options"})


def renaming(item: Item, entity_id: str, settings: Any = None, kept: Any = None) -> EditRequest:
    """Return the request that gives an entity another id. Only this puts the id in `before`."""
    before = item.config | {"entity_id": item.id}
    after = (item.config if settings is None else settings) | {"entity_id": entity_id}
    edit = Edit(kind=Entity.name, id=item.id, before=before, after=after, kept=kept)
    return EditRequest(kind=Entity.name, exact=edit, origin=item.id)


class Entity(Registered):
    """The kind `entity`: what the entity registry holds, and exposure to voice assistants."""

    name = "entity"
    if_missing = "ha_search finds an entity by its name."
    events = ("entity_registry_updated",)
    description = (
        "An entity's settings; ha_get_state has its state, and ha_refactor changes its id. One "
        "that is enabled again may take 30 s to return, or a restart if it was not set up in the "
        "UI. Only one that its integration no longer provides can be deleted."
    )
    settings = {
        "name": Field(
            TEXT, "In place of the one that its integration gives. Its device's name comes first"
        ),
        "icon": ICON,
        "area_id": replace(AREA, help="An area's id or name, in place of its device's"),
        "labels": LABELS,
        "categories": Field(
            probatio.Schema({probatio.In(SCOPES): probatio.Any(None, str)}),
            f"A category's id or name by scope: {', '.join(SCOPES)}",
            "category",
        ),
        "aliases": Field(TEXTS, "Other names, for voice assistants"),
        "hidden": Field(cv.boolean, "Left off dashboards, and out of an area's or device's target"),
        "disabled": Field(cv.boolean),
        "device_class": Field(TEXT, "What it is shown as"),
        "unit": Field(TEXT, "What a sensor or a number is converted to"),
        "precision": Field(
            probatio.All(probatio.Coerce(int), probatio.Range(0, 6)), "A sensor's decimals"
        ),
        "code": Field(TEXT, "The default code of a lock or an alarm panel"),
        "options": Field(
            probatio.Schema({str: probatio.Any(str, int, float, bool)}),
            "Others of its domain, such as a weather's temperature_unit or a calendar's color",
        ),
        "exposed_to": Field(
            probatio.All(TEXT_SET, [probatio.In(ASSISTANTS)]),
            f"All that may use it, of {', '.join(ASSISTANTS)} (which is Assist)",
        ),
    }
    synonyms = (
        ("area_id", "area"),
        ("unit", "unit_of_measurement"),
        ("precision", "display_precision"),
    )
    example = {"name": "Reading lamp", "icon": "mdi:lamp", "labels": ["night_lights"]}

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        ids = sorted(workspace.registries.entities)
        return [
            item async for it in yield_periodically(ids) if (item := await self.get(workspace, it))
        ]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        hass = workspace.hass
        entry, state = lookups.entity(hass, item_id), hass.states.get(item_id)
        if (info := workspace.registries.entities.get(item_id)) is None or not (entry or state):
            return None
        return Item(
            id=item_id,
            name=info.name,
            config=self.shown(entity_settings.settings(hass, item_id)),
            entity_id=item_id,
            facts=drop_empty(
                platform=info.platform,
                area=info.area_id,
                device=info.device_id,
                disabled_by=entry and entry.disabled_by,
            ),
        )

    def _present_id(self, workspace: Workspace, edit: Edit) -> str:
        """Return an edited entity's current id, looked up by its registry entry, which survives a rename."""
        entry = lookups.entity(workspace.hass, (edit.kept or {}).get("entry", edit.id))
        return entry.entity_id if entry else edit.id

    @override
    async def current(self, workspace: Workspace, edit: Edit) -> Item | None:
        item = await self.get(workspace, self._present_id(workspace, edit))
        if item and "entity_id" in (edit.before or {}):
            return replace(item, config=item.config | {"entity_id": item.id})
        return item

    @override
    async def new_id(self, workspace: Workspace, config: Any) -> str:
        raise _not_made_here()

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        if edit.before is None:
            if not edit.restoring:
                raise _not_made_here()
            require_free(workspace, edit.id)
            return edit
        entity_id = self._present_id(workspace, edit)
        entry = registries.entry(workspace.hass, self.name, entity_id)
        if entry and entry.platform == DOMAIN:
            raise StewardError(Code.DENIED, "This integration's own entities cannot be changed.")
        if edit.after is None:
            require_orphan(workspace, entity_id)
            return replace(edit, kept={"origin": entity_settings.origin(entry)})
        after, kept = dict(edit.after), {}
        if "entity_id" in edit.before:
            require_possible(workspace, entity_id, after["entity_id"])
            kept["entry"] = entry.id
        elif {str(after.pop(it, edit.id)) for it in ("entity_id", "new_entity_id", "id")} != {
            edit.id
        }:
            raise StewardError(
                Code.INVALID,
                "An entity's id is changed with ha_refactor, which also mends all that uses it.",
            )
        if (
            entry
            and entry.disabled_by in entity_settings.FOLLOWING
            and after.get("disabled") is False
        ):
            what = "device" if entry.disabled_by == "device" else "integration"
            raise StewardError(
                Code.INVALID, f"{entity_id} is disabled with its {what}; enable that."
            )
        for flag in ("hidden", "disabled"):
            if getattr(entry, f"{flag}_by", None) == "integration":
                kept[flag] = "integration"
        edit = replace(edit, after=after, kept=kept | (edit.kept or {}) or None)
        return await super().stage(workspace, edit)

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        issues = await super().check(workspace, edit)
        if edit.before is None:
            return issues
        found = entity_issues(workspace, self._present_id(workspace, edit), edit)
        return issues + [it for it in found if all(it.path != other.path for other in issues)]

    async def _written(
        self, workspace: Workspace, entity_id: str
    ) -> tuple[YamlObject, Edit] | None:
        """The automation, script or scene behind an entity, as an edit that loads it."""
        entry = lookups.entity(workspace.hass, entity_id)
        if entry is None or PLATFORMS.get(entry.domain) != entry.platform:
            return None
        kind = _WRITTEN[entry.domain]
        if (item := await kind.get(workspace, entity_id)) is None:
            return None
        return kind, Edit(
            kind=kind.name, id=item.id, before=item.config, after=item.config, file=item.file
        )

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        entity_id, fields = self._present_id(workspace, edit), changed(edit)
        before, after = edit.before or {}, edit.after or {}
        revisions: Sequence[Revision] = ()
        if "disabled" in fields and (written := await self._written(workspace, entity_id)):
            kind, load = written
            behavior = await kind.behavior(workspace, load.file, load.after)
            was, now = (behavior, None) if after.get("disabled") else (None, behavior)
            revisions = [Revision(entity_id, was, now, by_owner=True)]
        redefined = fields & _MEANING or None in (edit.before, edit.after)
        regrouped = fields.intersection(membership.FIELDS.values())
        exposed = {*after.get("exposed_to", ())} - {*before.get("exposed_to", ())}
        own, is_renamed = [(self.name, entity_id)], "entity_id" in fields
        moved = await membership.moves(workspace, own, renaming=is_renamed) if regrouped else {}
        if "hidden" in fields:
            # While it is hidden, a command to its area, its device or its label passes it over.
            moved[entity_id] = [*moved.get(entity_id, ()), (HIDING, "")]
        return Impact(
            revisions=revisions,
            entities=[entity_id] if redefined else (),
            moved=moved,
            renamed={entity_id: after["entity_id"]} if is_renamed else {},
            takes_over=is_renamed and passed_on(edit.kept) == after["entity_id"],
            exposed=[entity_id] if exposed and edit.before is not None else (),
        )

    @override
    def provides(self, workspace: Workspace, edit: Edit) -> Iterable[tuple[str, str]]:
        return [("entity", (edit.after or {}).get("entity_id", edit.id))]

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        hass, kept, fields = workspace.hass, edit.kept or {}, changed(edit)
        entity_id = self._present_id(workspace, edit)
        if edit.after is None:
            await call_on(hass.loop, lambda: er.async_get(hass).async_remove(entity_id))
            return edit
        try:
            if edit.before is None:
                await call_on(
                    hass.loop, entity_settings.async_restore, hass, entity_id, kept["origin"]
                )
            new = edit.after["entity_id"] if "entity_id" in fields else entity_id
            # Under an id that is taken over, an entity must never show a value in its own unit.
            if passed_on(kept) != new:
                await give_id(hass, entity_id, new, kept)
                entity_id = new
            if fields != {"entity_id"}:
                configure = entity_settings.async_configure
                await call_on(hass.loop, configure, hass, entity_id, edit.after, fields, kept)
            await give_id(hass, entity_id, new, kept)
            entity_id = new
        except ValueError as err:
            raise StewardError(Code.INVALID, f"{entity_id}: {err}") from err
        enabled = "disabled" in fields and "disabled" not in edit.after
        # Home Assistant would not load it again before the next reload.
        if enabled and (written := await self._written(workspace, entity_id)):
            await written[0].apply(workspace, written[1], context)
        return edit

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        hass = workspace.hass
        await save(hass, lookups.registry(hass, "entity"), EXPOSURE_SETTINGS(hass))

    @override
    def renamed(self, edit: Edit) -> tuple[str, str] | None:
        if "entity_id" not in (edit.before or {}):
            return None
        return edit.before["entity_id"], edit.after["entity_id"]

    @override
    def customized(self, workspace: Workspace, edit: Edit) -> Sequence[str]:
        return [edit.id]


def _not_made_here() -> StewardError:
    return StewardError(
        Code.INVALID, "Entities come from integrations. To make one of your own, create a helper."
    )
