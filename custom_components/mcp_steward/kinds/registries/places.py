"""Areas, floors, labels and categories."""

from typing import override

import probatio

from homeassistant.components.config.const import SUPPORTED_LABEL_THEME_COLORS
from homeassistant.helpers import config_validation as cv

from ...model.near import nearest
from ...model.validation import ValidationIssue
from ..base import Edit, Workspace
from .fields import ALIASES, ICON, LABELS, NAME, TEXT, Field, changed
from .place import Place

SCOPES = ("automation", "script", "scene", "helpers")
_COLORS = ", ".join(sorted(SUPPORTED_LABEL_THEME_COLORS))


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
        faults = await super().check(workspace, edit)
        for measure in ("temperature", "humidity"):
            if (key := f"{measure}_entity_id") in changed(edit) and key in edit.after:
                entity_id, registries = str(edit.after[key]), workspace.registries
                sensors = (
                    registries.by_class[measure] & registries.by_domain["sensor"]
                ) - workspace.hidden
                if entity_id not in sensors or not workspace.hass.states.get(entity_id):
                    message = f"There is no such {measure} sensor."
                    faults.append(
                        ValidationIssue(message, (key,), nearest(entity_id, sorted(sensors)))
                    )
        return faults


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
                probatio.In(SUPPORTED_LABEL_THEME_COLORS),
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
        faults = await super().check(workspace, edit)
        if edit.before and "scope" in changed(edit):
            faults.append(
                ValidationIssue("A category stays in its scope; create another.", ("scope",))
            )
        return faults
