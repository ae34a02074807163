"""Working out which flow a caller means."""

from collections.abc import Mapping
from typing import Any

from homeassistant.config_entries import SOURCE_REAUTH, SOURCE_RECONFIGURE, SOURCE_USER
from homeassistant.helpers import issue_registry as ir
from homeassistant.loader import async_get_config_flows

from ...compat import config_entries
from ...compat.flows import async_offered
from ...helpers.thread_bridge import call_on, run_on
from ...kinds import KINDS
from ...kinds.base import Item, Workspace
from ...kinds.integrations.flow_helpers import entry_of
from ...model.errors import Code, StewardError
from ...model.near import nearest, unknown
from ...policy.scope import CallerScope
from ..edits.requests import find, is_visible
from . import sessions
from .sessions import Flow


async def continued(workspace: Workspace, scope: CallerScope, client_id: str, flow_id: str) -> Flow:
    """Return the client's own flow, or one that Home Assistant offers to anyone."""
    if flow := sessions.own(client_id, flow_id):
        return flow
    hass = workspace.hass
    for tool_registry in await call_on(hass.loop, async_offered, hass):
        item = tool_registry["flow_id"] == flow_id and await KINDS["integration"].get(
            workspace, flow_id
        )
        if item and is_visible(scope, item):
            return Flow(
                sort="reauth"
                if tool_registry["context"]["source"] == SOURCE_REAUTH
                else "discovered",
                domain=tool_registry["handler"],
                id=flow_id,
                entry_id=tool_registry["context"].get("entry_id"),
            )
    raise StewardError(
        Code.NOT_FOUND,
        "You have no such flow: it has ended, or was left for an hour.",
        next="Begin it again. ha_list with the kind integration has the discovered ones.",
    )


async def begun(workspace: Workspace, scope: CallerScope, arguments: Mapping[str, Any]) -> Flow:
    """Return the flow that the arguments ask to begin."""
    if (name := arguments.get("integration")) is None:
        raise StewardError(
            Code.INVALID, "Give an integration or a flow_id.", example={"integration": "local_todo"}
        )
    sort = arguments.get("flow") or ("subentry" if "subentry" in arguments else "config")
    if sort == "config":
        hass, domain = workspace.hass, name.lower().replace(" ", "_")
        if domain not in (known := await run_on(hass.loop, async_get_config_flows(hass))):
            raise StewardError(
                Code.NOT_FOUND,
                f"No integration '{name[:200]}' is added through a flow.",
                did_you_mean=nearest(domain, known),
                next="ha_describe with integration:<words> finds one.",
            )
        return Flow(sort=sort, domain=domain, handler=domain, context={"source": SOURCE_USER})
    if sort == "repair":
        return await _repair(workspace, scope, name, arguments.get("issue_id"))
    if sort == "options" and (helper := await _helper(workspace, scope, name)):
        return helper
    item = await find(KINDS["integration"], workspace, scope, name)
    return _of_entry(workspace, item, sort, arguments.get("subentry", ""))


async def _helper(workspace: Workspace, scope: CallerScope, name: str) -> Flow | None:
    item, entry = await KINDS["helper"].get(workspace, name), entry_of(workspace, name)
    if not (item and entry and is_visible(scope, item)):
        return None
    return Flow(sort="options", domain=entry.domain, entry_id=entry.entry_id, section="options")


def _of_entry(workspace: Workspace, item: Item, sort: str, subentry: str) -> Flow:
    entry = config_entries.known(workspace.hass, item.id)
    flow = Flow(sort=sort, domain=entry.domain, entry_id=item.id, handler=item.id, section=sort)
    if sort == "subentry":
        types, existing = item.facts.get("subentry_types", []), entry.subentries.get(subentry)
        wanted = existing.subentry_type if existing else subentry
        if wanted not in types:
            error = unknown("subentry or type of one", subentry, types)
            error.details["subentry_types"] = types
            raise error
        if existing and not entry.supported_subentry_types[wanted]["supports_reconfigure"]:
            raise StewardError(Code.INVALID, f"A {wanted} cannot be changed once it is added.")
        flow.handler, flow.section = (item.id, wanted), f"config_subentries.{wanted}"
        again = {"source": SOURCE_RECONFIGURE, "subentry_id": subentry}
        flow.context = again if existing else {"source": SOURCE_USER}
    elif sort not in (flows := item.facts.get("flows", [])):
        raise StewardError(Code.INVALID, f"'{item.name}' has no {sort} flow.", flows=flows)
    elif sort == "reconfigure":
        flow.handler, flow.section = entry.domain, "config"
        flow.context = {"source": SOURCE_RECONFIGURE, "entry_id": item.id}
    return flow


async def _repair(
    workspace: Workspace, scope: CallerScope, name: str, issue_id: str | None
) -> Flow:
    registry = ir.async_get(workspace.hass)
    issues = {
        f"{it.domain}/{it.issue_id}": it
        for it in await call_on(workspace.hass.loop, lambda: list(registry.issues.values()))
        if it.active
        and it.is_fixable
        and scope.conceal(text := f"{it.issue_id} {it.translation_placeholders}") == text
    }
    wanted = f"{name}/{issue_id}" if issue_id else name
    if (issue := issues.get(wanted)) is None:
        raise unknown("repair with a fix", wanted, issues)
    return Flow(
        sort="repair",
        domain=issue.domain,
        handler=issue.domain,
        context={"issue_id": issue.issue_id},
        section=f"issues.{issue.translation_key or issue.issue_id}.fix_flow",
    )
