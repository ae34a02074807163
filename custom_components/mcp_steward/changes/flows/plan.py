"""Planning one call of a flow, by what it can lead to."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from homeassistant.core import Context

from ...compat import helper_entries
from ...compat.flows import Step, async_step
from ...const import DOMAIN, MASK
from ...helpers.forms import flat
from ...helpers.thread_bridge import call_on
from ...kinds.base import Edit, Undo, Workspace
from ...kinds.integrations.entry_impact import answers_impact
from ...model.effects import Effect, Hazard
from ...model.errors import Code, StewardError, raise_all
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
from ..edits.requests import require_visible
from . import sessions
from .helpers import plan_helper
from .opening import begun, continued
from .replies import handed_over
from .run import Run
from .sessions import Flow

# These talk to nothing outside Home Assistant, and command nothing in it.
_SELF_CONTAINED = frozenset(
    {"holiday", "local_calendar", "local_todo", "moon", "proximity", "season"}
    | {"shopping_list", "sun", "time_date", "uptime", "workday"}
)


async def plan_flow(
    services: PlannerDeps,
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
    await vet_templates(services.sandbox, scope, Edit(kind="", id="", before=None, after=data))
    if flow.domain in helper_entries.DOMAINS and flow.sort in ("config", "options"):
        return await plan_helper(Planner(services, workspace, scope), scope, client_id, flow, data)
    step = await call_on(hass.loop, async_step, hass, flow.sort, flow.id) if flow.id else None
    if secrets := _secrets(step, data or {}):
        return _nothing(handed_over(scope, flow, f"a secret: {', '.join(secrets)}"))
    return await _plan_step(services, workspace, scope, flow, step, data, client_id)


def _nothing(preview: Mapping[str, Any]) -> Plan:
    return Plan(summary="", effects=(), run=None, preview=preview)


def _secrets(step: Step | None, data: Mapping[str, Any]) -> list[str]:
    """Name the answers that must not be used, nor be stored with a change that waits."""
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
    services: PlannerDeps,
    workspace: Workspace,
    scope: CallerScope,
    flow: Flow,
    step: Step | None,
    data: Mapping[str, Any] | None,
    client_id: str,
) -> Plan:
    entry = workspace.hass.config_entries.async_get_entry(flow.entry_id or "")
    require_visible(scope, [entry.options, entry.data] if entry else None)
    answers = dict(data or {})
    raise_all(
        [
            StewardError(
                Code.INVALID, it.message, path=pointer(it.path), did_you_mean=list(it.near)
            )
            for it in await Existence(workspace, scope).faults(answers)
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
        effects=await impact_effects(services, workspace, [(own, impact)], scope),
        run=run,
        diff=diff(summary, None, redacted(scope, answers)) if answers else "",
        # An approval is for one step, and is void once the flow has moved on.
        payload=[flow.id, step.id if step else None, flow.entry_id, flow.context, data],
        record=Record([], []).as_json() if undoable else None,
    )
