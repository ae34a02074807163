"""Planning one call of a flow: which flow the caller means, and what it can lead to."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from homeassistant.config_entries import SOURCE_REAUTH, SOURCE_RECONFIGURE, SOURCE_USER
from homeassistant.core import Context
from homeassistant.helpers import issue_registry as ir
from homeassistant.loader import async_get_config_flows

from ...compat import config_entries, helper_entries, lookups
from ...compat.flows import Step, async_offered, async_step
from ...const import DOMAIN, MASK
from ...helpers.forms import flat
from ...helpers.thread_bridge import call_on, run_on
from ...kinds import KINDS
from ...kinds.base import Edit, Item, Undo, Workspace
from ...kinds.integrations.entry_impact import answers_impact
from ...kinds.integrations.flow_helpers import entry_of
from ...model.effects import Effect, Hazard
from ...model.errors import Code, StewardError, raise_all
from ...model.near import nearest, unknown
from ...model.plan import Outcome, Plan
from ...model.secret_names import is_secret_name
from ...model.trees import leaves
from ...model.validation import pointer
from ...policy.scope import CallerScope
from ...policy.shown import redacted
from ..edits.checks import vet_templates
from ..edits.diff import diff
from ..edits.effects import PlannerDeps, impact_effects
from ..edits.missing import Existence
from ..edits.planner import Planner
from ..edits.records import Record
from ..edits.requests import find, is_visible, require_visible
from ..wording.edits import answers_story
from ..wording.names import Names
from . import sessions
from .helpers import plan_helper
from .replies import handed_over
from .run import Run
from .sessions import Flow


async def continued(workspace: Workspace, scope: CallerScope, client_id: str, flow_id: str) -> Flow:
    """Return the client's own flow, or one that Home Assistant offers to anyone."""
    if flow := sessions.own(client_id, flow_id):
        return flow
    hass = workspace.hass
    for offered in await call_on(hass.loop, async_offered, hass):
        item = offered["flow_id"] == flow_id and await KINDS["integration"].get(workspace, flow_id)
        if item and is_visible(scope, item):
            return Flow(
                sort="reauth" if offered["context"]["source"] == SOURCE_REAUTH else "discovered",
                domain=offered["handler"],
                id=flow_id,
                entry_id=offered["context"].get("entry_id"),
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
    hass = workspace.hass
    issues = {
        f"{it.domain}/{it.issue_id}": it
        for it in await call_on(hass.loop, lambda: list(ir.async_get(hass).issues.values()))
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


# These talk to nothing outside Home Assistant, and command nothing in it.
_SELF_CONTAINED = frozenset(
    {"holiday", "local_calendar", "local_todo", "moon", "proximity", "season"}
    | {"shopping_list", "sun", "time_date", "uptime", "workday"}
)


async def plan_flow(
    deps: PlannerDeps,
    workspace: Workspace,
    scope: CallerScope,
    client_id: str,
    arguments: Mapping[str, Any],
) -> Plan:
    """Plan what `ha_run_flow` is asked for."""
    hass, data = workspace.hass, arguments.get("data")
    if "flow_id" in arguments:
        flow = await continued(workspace, scope, client_id, arguments["flow_id"])
    else:
        flow = await begun(workspace, scope, arguments)
    if flow.domain == DOMAIN:
        raise StewardError(Code.DENIED, f"This integration itself {Hazard.FORBIDDEN}.")
    if arguments.get("abort"):
        if flow.is_offered or flow.id is None:
            raise StewardError(Code.INVALID, "Only a flow that you began can be aborted.")
        if not arguments.get("dry_run"):
            sessions.end(hass, flow)
        return _nothing({"aborted": not arguments.get("dry_run")})
    await vet_templates(deps.sandbox, scope, Edit(kind="", id="", before=None, after=data))
    if flow.domain in helper_entries.DOMAINS and flow.sort in ("config", "options"):
        return await plan_helper(Planner(deps, workspace, scope), scope, client_id, flow, data)
    step = await call_on(hass.loop, async_step, hass, flow.sort, flow.id) if flow.id else None
    if secrets := _secrets(step, data or {}):
        return _nothing(handed_over(scope, flow, f"a secret: {', '.join(secrets)}"))
    return await _plan_step(deps, workspace, scope, flow, step, data, client_id)


def _nothing(preview: Mapping[str, Any]) -> Plan:
    return Plan(summary="", effects=(), run=None, preview=preview)


def _secrets(step: Step | None, data: Mapping[str, Any]) -> list[str]:
    """Name the answers that are secrets.

    They must not be used, nor be stored with a change that waits.
    """
    asked = {it.name for it in flat(step.fields if step else ()) if it.secret}
    return [
        name
        for path, value in leaves(dict(data))
        for name in path
        if isinstance(name, str)
        and not isinstance(value, bool)
        and (name in asked or is_secret_name(name) or MASK in str(value))
    ]


async def _plan_step(  # noqa: PLR0913, PLR0917
    deps: PlannerDeps,
    workspace: Workspace,
    scope: CallerScope,
    flow: Flow,
    step: Step | None,
    data: Mapping[str, Any] | None,
    client_id: str,
) -> Plan:
    entry = lookups.config_entry(workspace.hass, flow.entry_id or "")
    require_visible(scope, [entry.options, entry.data] if entry else None)
    answers = dict(data or {})
    raise_all(
        [
            StewardError(
                Code.INVALID, it.message, path=pointer(it.path), did_you_mean=list(it.near)
            )
            for it in await Existence(workspace, scope).issues(answers)
        ]
    )
    about = flow.context.get("issue_id") or (entry.title if entry else "")
    summary = f"{flow.sort} flow of {flow.domain} {about}".strip()
    own = Effect(action=summary, kind="repair" if flow.sort == "repair" else "integration")
    impact = answers_impact(workspace, flow.domain, entry, answers)
    # A bare confirmation belongs to what a person has approved in beginning the flow.
    acts = bool(answers) or flow.id is None or (flow.is_offered and data is not None)
    if flow.sort in ("config", "discovered"):
        if acts and flow.domain not in _SELF_CONTAINED:
            adds = replace(own, action=f"add the integration {flow.domain}", hazard=Hazard.CODE)
            impact = replace(impact, hazards=[adds, *impact.hazards])
    elif flow.sort != "options" and (acts if flow.sort == "repair" else data is not None):
        impact = replace(impact, undo=Undo.NONE)

    async def run(_: Context) -> Outcome:
        return await Run(scope, client_id, flow, data).outcome()

    undoable = flow.sort in ("config", "discovered", "options")
    return Plan(
        summary=summary,
        story=answers_story(
            Names(scope.registries), flow.sort, flow.domain, entry, redacted(scope, answers)
        ),
        effects=await impact_effects(deps, workspace, [(own, impact)], scope),
        run=run,
        diff=diff(summary, None, redacted(scope, answers)) if answers else "",
        # An approval is for one step, and is void once the flow has moved on.
        payload=[flow.id, step.id if step else None, flow.entry_id, flow.context, data],
        record=Record([], []).as_json() if undoable else None,
    )
