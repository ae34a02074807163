"""Automations."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, override

from homeassistant.core import Context
from homeassistant.helpers.restore_state import RestoreStateData

from ..automation.behavior import Revision
from ..automation.loaded import read_behavior
from ..automation.parser import parse_automation
from ..compat.entities import action_script, live_entity
from ..compat.services import call_service
from ..helpers.thread_bridge import run_on
from ..model.errors import Code, StewardError
from .base import Action, Edit, EditRequest, Impact, Item, Kind, Operation, Workspace
from .common import operations
from .common.yaml_object import YamlObject


class Automation(YamlObject):
    """The kind `automation`, in automations.yaml, a package or an included file."""

    name = "automation"
    load_order = 2
    compiles_templates = True
    description = (
        "Edited in whichever YAML file it lives in. Describe 'triggers', 'conditions' or a service for the "
        "parts. Tags read and write as text, such as '!secret door_code'."
    )
    fields = {
        "alias": "Its name",
        "description": "",
        "triggers": "List",
        "conditions": "List",
        "actions": "List",
        "mode": "single (default), restart, queued or parallel",
        "variables": "",
        "use_blueprint": "{path, input}, in place of triggers, conditions and actions",
    }
    example = {
        "alias": "Porch light at sunset",
        "triggers": [{"trigger": "sun", "event": "sunset"}],
        "actions": [{"action": "light.turn_on", "target": {"entity_id": "light.porch_light"}}],
    }
    synonyms = (("triggers", "trigger"), ("conditions", "condition"), ("actions", "action"))
    events = ("automation_reloaded",)
    parse = parse_automation

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        if edit.after is None and (item := await self.current(workspace, edit)):
            edit = replace(edit, kept={"off": item.facts.get("state") == "off"})
        return await super().stage(workspace, edit)

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        await super().apply(workspace, edit, context)
        # Home Assistant may have forgotten whether a removed automation was off.
        if edit.before is None and (off := (edit.kept or {}).get("off")) is not None:
            entity_id = self._entity_id(workspace, edit)
            if off or workspace.hass.states.is_state(entity_id, "off"):
                await _switch(workspace, entity_id, context, on=not off)
        return edit


class AutomationSwitch(Kind):
    """Whether an automation is on. A kind of its own, so that switching one can be undone."""

    name = "automation_switch"
    description = ""
    listed = False

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        if (state := workspace.hass.states.get(item_id)) is None:
            return None
        return Item(
            id=item_id, name=state.name, config={"enabled": state.state == "on"}, entity_id=item_id
        )

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        entity = live_entity(workspace.hass, edit.id)
        if entity is None or not entity.available:
            raise StewardError(
                Code.UNAVAILABLE, f"{edit.id} is unavailable, since it failed to load."
            )
        behavior = read_behavior(workspace.hass, edit.id)
        before, after = (None, behavior) if edit.after["enabled"] else (behavior, None)
        return Impact(revisions=[Revision(edit.id, before, after, by_owner=True)])

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        await _switch(workspace, edit.id, context, on=edit.after["enabled"])
        return edit

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        await run_on(
            workspace.hass.loop, RestoreStateData.async_save_persistent_states(workspace.hass)
        )


async def _switch(workspace: Workspace, entity_id: str, context: Context, *, on: bool) -> None:
    service = "automation.turn_on" if on else "automation.turn_off"
    await call_service(workspace.hass, service, {"entity_id": entity_id}, context)


async def _plan_switch(
    _: Workspace, item: Item, __: Mapping[str, Any], *, on: bool
) -> list[EditRequest]:
    return [
        EditRequest(
            kind=AutomationSwitch.name, id=operations.entity_of(item), config={"enabled": on}
        )
    ]


async def _plan_stop(workspace: Workspace, item: Item, _: Mapping[str, Any]) -> Action:
    entity = live_entity(workspace.hass, operations.entity_of(item))
    if entity is None or not entity.available:
        raise StewardError(Code.UNAVAILABLE, f"{item.entity_id} is unavailable.")

    async def run(_: Context) -> dict[str, int]:
        runs = action_script(entity).runs
        await run_on(workspace.hass.loop, action_script(entity).async_stop())
        return {"stopped_runs": runs - action_script(entity).runs}

    # Cutting a run short may leave open what its later steps would close.
    behavior = read_behavior(workspace.hass, entity.entity_id)
    return Action(run=run, impact=Impact(revisions=[Revision(entity.entity_id, behavior, None)]))


Automation.operations = {
    "enable": Operation("Turn it on", partial(_plan_switch, on=True), edits=True),
    "disable": Operation("Turn it off", partial(_plan_switch, on=False), edits=True),
    "run": operations.service(
        "Run its actions; data may have variables and skip_condition",
        "automation.trigger",
        variables=True,
    ),
    "stop": Operation("End its runs, and leave it on", _plan_stop),
    "category": operations.category("automation"),
    "take_control": operations.take_control(Automation),
    "reload": operations.reload("automation"),
}
