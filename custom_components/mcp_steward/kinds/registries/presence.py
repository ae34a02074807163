"""Zones and people."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, override

import probatio

from homeassistant.helpers import entity_registry as er

from ...helpers.thread_bridge import run_on
from ...model.effects import Effect, Hazard
from ...model.errors import Code, StewardError
from ...model.validation import ValidationIssue
from ..base import Edit, Impact, Item, Workspace
from ..common.collection import Collection
from .fields import changed


class _BesideYaml(Collection):
    """Base class of zones and people, which may also be listed in YAML.

    Those are shown as they run, and are edited as a file.
    """

    keyed_yaml = False
    attributes: ClassVar[dict[str, str]]
    """The state attribute that holds each field."""

    def _running(self, workspace: Workspace, entity_id: str) -> Item | None:
        state = workspace.hass.states.get(entity_id)
        if state is None or state.domain != self.domain:
            return None
        values = {key: state.attributes.get(it) for key, it in self.attributes.items()}
        return Item(
            id=entity_id,
            name=state.name,
            config=self.shown({"name": state.name} | values),
            entity_id=entity_id,
            facts={"state": state.state, "editable": False},
        )

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        stored = await super().items(workspace)
        others = workspace.registries.by_domain[self.domain] - {it.id for it in stored}
        return [*stored, *filter(None, (self._running(workspace, it) for it in sorted(others)))]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        return await super().get(workspace, item_id) or self._running(workspace, item_id)

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        item = await self.get(workspace, edit.id)
        if edit.before is not None and item and "editable" in item.facts:
            raise StewardError(
                Code.INVALID,
                "The home zone is edited as core_config, unless YAML defines it."
                if edit.id == "zone.home"
                else f"{edit.id} is defined in YAML; edit it there with the kind 'file'.",
            )
        return await super().stage(workspace, edit)


class Zone(_BesideYaml):
    """A circle on the map."""

    name = "zone"
    names_entity = True
    description = "A circle on the map; its id is its entity id. The home zone is in core_config."
    fields = {
        "name": "",
        "latitude": "",
        "longitude": "",
        "radius": "In metres; 100 by default",
        "passive": "Only for automations: nobody is shown as being in it",
        "icon": "",
    }
    example = {"name": "School", "latitude": 52.37, "longitude": 4.89, "radius": 150}
    attributes = {it: it for it in fields if it != "name"}


class Person(_BesideYaml):
    """Somebody whose presence is tracked."""

    name = "person"
    names_entity = True
    description = "Its id is its entity id. Users and their logins cannot be made or changed."
    fields = {
        "name": "",
        "device_trackers": "Entity ids",
        "picture": "A URL",
        "user_id": "The existing user to link; a change waits for a person",
    }
    example = {"name": "Robin"}
    has_body = True
    events = (str(er.EVENT_ENTITY_REGISTRY_UPDATED),)
    attributes = {"device_trackers": "device_trackers", "user_id": "user_id"}

    @override
    async def validated(self, workspace: Workspace, config: Any) -> dict[str, Any]:
        # Home Assistant would find the user taken, by this very person. It also expects the key.
        user_id = config.get("user_id") or None
        if not isinstance(user_id, str | None):
            raise probatio.Invalid("expected a user's id", ["user_id"])
        return await super().validated(workspace, config | {"user_id": None}) | {"user_id": user_id}

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        user_id = (edit.after or {}).get("user_id")
        if user_id and "user_id" in changed(edit):
            people = {it.id: it.config for it in await self.items(workspace)}
            people |= {it.id: it.after for it in workspace.planned.values() if it.kind == self.name}
            if any(it and it.get("user_id") == user_id for it in people.values()):
                raise StewardError(Code.CONFLICT, "That user is linked to another person.")
        return await super().stage(workspace, edit)

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        issues, hass = await super().check(workspace, edit), workspace.hass
        if "user_id" in changed(edit) and isinstance(user_id := edit.after.get("user_id"), str):
            user = await run_on(hass.loop, hass.auth.async_get_user(user_id))
            if user is None or user.system_generated:
                issues.append(ValidationIssue("There is no user with that id.", ("user_id",)))
        return issues

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        impact = await super().impact(workspace, edit)
        old, new = ({*(it or {}).get("device_trackers", ())} for it in (edit.before, edit.after))
        link = Effect(
            action=f"change which user is {edit.id}",
            kind=self.name,
            subject=edit.id,
            hazard=Hazard.PROTECTION,
        )
        return replace(
            impact,
            entities=[*impact.entities, *sorted(new - old)],
            hazards=[link] if "user_id" in changed(edit) else (),
        )
