"""The home's own settings."""

from collections.abc import Sequence
from typing import Any, override

import probatio

from homeassistant.core import Context
from homeassistant.helpers import config_validation as cv

from ..compat.settings import core_validators, unit_system_name
from ..config_files.trees import Trees
from ..helpers.thread_bridge import run_on
from ..model.effects import Effect, Hazard
from ..model.errors import Code, StewardError
from ..model.validation import ValidationIssue
from .base import Edit, Impact, Item, Kind, Workspace
from .common.shapes import filled, normalised, schema_issues

_VALIDATORS = core_validators()
_SCHEMA = probatio.Schema(_VALIDATORS | {"time_zone": cv.time_zone})
_ZONE = {"latitude", "longitude", "radius"}
_URLS = {"external_url", "internal_url"}
_CLEARABLE = {*_URLS, "country"}


def _changed(edit: Edit) -> dict[str, Any]:
    return {
        key: edit.after.get(key)
        for key in _VALIDATORS
        if edit.after.get(key) != edit.before.get(key)
    }


class CoreConfig(Kind):
    """The kind `core_config`, which has one object."""

    name = "core_config"
    events = ("core_config_updated",)
    description = (
        "The home's name, place, units and addresses; the id is 'home'. Moving the home zone or "
        "changing a URL waits for a person."
    )
    fields = {
        "location_name": "",
        "latitude": "",
        "longitude": "",
        "radius": "Of the home zone, in metres",
        "elevation": "In metres",
        "time_zone": "Such as Europe/Berlin",
        "unit_system": "metric or us_customary",
        "currency": "Such as EUR",
        "country": "Such as DE",
        "language": "Such as de",
        "external_url": "",
        "internal_url": "",
    }
    example = {"location_name": "Lake House"}
    synonyms = (("location_name", "name"),)

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        own = workspace.hass.config
        config = {key: getattr(own, key) for key in self.fields if key != "unit_system"}
        config["unit_system"] = unit_system_name(workspace.hass)
        return [Item(id="home", name=own.location_name, config=filled(config))]

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        if edit.before is None or edit.after is None:
            raise StewardError(Code.INVALID, "There is always one core_config, with the id 'home'.")
        # What stays is not judged again: a default such as the latitude 0 must not turn into 0.0.
        return normalised(lambda config: config | _SCHEMA(_new(edit, config)), edit)

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        issues, trees = schema_issues(_SCHEMA, _new(edit, edit.after)), Trees(workspace.files)
        for key, value in _changed(edit).items():
            if value is None and key not in _CLEARABLE:
                issues.append(ValidationIssue(f"{key} cannot be left without a value.", (key,)))
            for spot in trees.under("homeassistant", "name" if key == "location_name" else key):
                message = (
                    f"{spot.file} sets this at each start. Edit it there, with the kind 'file'."
                )
                issues.append(ValidationIssue(message, (key,)))
        return issues

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        changed = _changed(edit)
        risks = {
            "move the home zone": (_ZONE, Hazard.PROTECTION),
            "change where links and sign-ins lead": (_URLS, Hazard.DISCLOSURE),
        }
        return Impact(
            hazards=[
                Effect(action=action, kind=self.name, hazard=hazard)
                for action, (keys, hazard) in risks.items()
                if keys & changed.keys()
            ],
            entities=["zone.home"] if _ZONE & changed.keys() else (),
        )

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        await run_on(workspace.hass.loop, workspace.hass.config.async_update(**_changed(edit)))
        return edit


def _new(edit: Edit, config: dict[str, Any]) -> dict[str, Any]:
    return {key: it for key, it in config.items() if it != edit.before.get(key)}
