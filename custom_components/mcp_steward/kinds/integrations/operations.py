"""What `ha_operate` can do to an integration."""

from collections.abc import Mapping
import logging
from typing import Any

from homeassistant.core import Context
from homeassistant.loader import async_get_integration

from ...compat import config_entries
from ...compat.websocket_commands import Command
from ...helpers.thread_bridge import call_on, run_on
from ...model.arguments import Arg
from ...model.errors import Code, StewardError
from ...model.near import unknown
from ..base import Action, EditRequest, Impact, Item, Operation, Undo, Workspace
from .entry_impact import entry_impact, forbidden

_SET_LEVEL = Command("logger/integration_log_level")
_IGNORE = Command("config_entries/ignore_flow")
_LEVELS = ("debug", "info", "warning", "error", "critical", "default")


def _switch(description: str, *, disabled: bool) -> Operation:
    async def plan(_: Workspace, item: Item, __: Mapping[str, Any]) -> list[EditRequest]:
        return [EditRequest(kind="integration", id=item.id, config={"disabled": disabled})]

    return Operation(description, plan, edits=True)


async def _reload(workspace: Workspace, item: Item, _: Mapping[str, Any]) -> Action:
    hass, entry = workspace.hass, config_entries.known(workspace.hass, item.id)
    if entry.disabled_by or not entry.state.recoverable:
        raise StewardError(
            Code.UNAVAILABLE,
            f"'{item.name}' cannot be reloaded now.",
            **config_entries.standing(entry),
        )

    async def run(_: Context) -> Mapping[str, Any]:
        if not await run_on(hass.loop, hass.config_entries.async_reload(item.id)):
            raise StewardError(
                Code.FAILED, f"'{item.name}' did not load again.", **config_entries.standing(entry)
            )
        return config_entries.standing(entry)

    return Action(run=run, impact=entry_impact(workspace, entry, "reload"))


async def _log_level(workspace: Workspace, item: Item, data: Mapping[str, Any]) -> Action:
    hass, domain = workspace.hass, item.facts["domain"]
    fields = {
        "integration": domain,
        "level": "NOTSET" if data["level"] == "default" else data["level"].upper(),
        "persistence": "permanent" if data.get("permanent") else "none",
    }

    async def run(context: Context) -> Mapping[str, Any]:
        await _SET_LEVEL(hass, fields, context)
        integration = await run_on(hass.loop, async_get_integration(hass, domain))
        level = logging.getLogger(integration.pkg_path).getEffectiveLevel()
        return {"domain": domain, "level": logging.getLevelName(level).lower()}

    return Action(run=run, impact=Impact(hazards=forbidden(domain)))


async def _ignore(workspace: Workspace, item: Item, _: Mapping[str, Any]) -> Action:
    if item.facts["state"] != "discovered":
        raise StewardError(Code.INVALID, "Only a discovery can be ignored.")

    async def run(context: Context) -> Mapping[str, Any]:
        await _IGNORE(workspace.hass, {"flow_id": item.id, "title": item.name}, context)
        await config_entries.save_entries(workspace.hass)
        return {"state": "ignored"}

    return Action(run=run, impact=Impact(hazards=forbidden(item.facts["domain"])))


async def _remove_subentry(workspace: Workspace, item: Item, data: Mapping[str, Any]) -> Action:
    hass, entry = workspace.hass, config_entries.known(workspace.hass, item.id)
    if (subentry := entry.subentries.get(data["id"])) is None:
        raise unknown("subentry", data["id"], entry.subentries)

    async def run(_: Context) -> Mapping[str, Any]:
        await call_on(hass.loop, hass.config_entries.async_remove_subentry, entry, data["id"])
        await config_entries.save_entries(hass)
        return {"removed": subentry.title}

    verb = f"remove {subentry.title} from"
    return Action(run=run, impact=entry_impact(workspace, entry, verb, Undo.NONE))


OPERATIONS = {
    "reload": Operation("Stop and start it", _reload),
    "enable": _switch("Let it run", disabled=False),
    "disable": _switch("Stop it, and keep its settings", disabled=True),
    "log_level": Operation(
        "Set how much it logs",
        _log_level,
        {
            "level": Arg("string", "|".join(_LEVELS), required=True, choices=_LEVELS),
            "permanent": Arg("boolean", "also after a restart"),
        },
    ),
    "ignore": Operation("Dismiss a discovery; deleting the ignored entry brings it back", _ignore),
    "remove_subentry": Operation(
        "Remove one of its subentries", _remove_subentry, {"id": Arg("string", required=True)}
    ),
}
