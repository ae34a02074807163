"""Planning a step of a helper's config flow.

The flow is only tried out, and its result becomes an ordinary edit.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from homeassistant.core import Context
from homeassistant.util.uuid import random_uuid_hex

from ...compat import config_entries
from ...compat.flows import async_texts
from ...compat.helper_entries import async_dry_run
from ...helpers.forms import Answers, missing
from ...helpers.thread_bridge import run_on
from ...kinds import KINDS
from ...kinds.base import EditRequest
from ...kinds.integrations.flow_helpers import TYPE
from ...model.errors import Code, StewardError, raise_all
from ...model.plan import Outcome, Plan
from ...model.validation import pointer
from ...policy.scope import CallerScope
from ..edits.planner import Planner
from ..edits.requests import hash_of, require_visible
from . import sessions
from .replies import waiting
from .sessions import Flow


async def plan_helper(
    planner: Planner, scope: CallerScope, client_id: str, flow: Flow, data: Mapping[str, Any] | None
) -> Plan:
    """Show the next form, or plan the helper that the answers make."""
    hass = planner.workspace.hass
    entry = config_entries.known(hass, flow.entry_id) if flow.entry_id else None
    require_visible(scope, dict(entry.options) if entry else None)
    given = flow.answers | dict(data or {})
    answers = Answers(given)
    # With answers from the start, it runs to its end. Otherwise each form is shown once.
    seen = None if data is not None and flow.id is None else set(flow.seen)
    if data is None and flow.id:
        seen = set(flow.seen[:-1])
    done = await run_on(hass.loop, async_dry_run(hass, flow.domain, entry, answers, seen))
    if step := done.step:
        unanswered = {it.name for it in missing(step.fields, {}) if it.name not in given}
        issues = [it for it in done.issues if not it.path or it.path[0] not in unanswered]
        raise_all([StewardError(Code.INVALID, it.message, path=pointer(it.path)) for it in issues])
        flow = replace(
            flow,
            id=flow.id or random_uuid_hex(),
            answers=given,
            seen=tuple(dict.fromkeys((*flow.seen, step.id))),
        )
        sessions.hold(hass, client_id, flow)
        texts = await run_on(hass.loop, async_texts(hass, flow.domain, flow.section))
        return Plan(summary="", effects=(), run=None, preview=waiting(scope, flow, step, texts))
    # An answer that no form took goes along, for the kind to name.
    wanted = (done.options or {}) | {key: given[key] for key in answers.unused}
    if entry and (item := await KINDS["helper"].get(planner.workspace, entry.entry_id)):
        if_hash = hash_of(scope, item.config)
        request = EditRequest(
            kind="helper", id=item.id, config=wanted, replace=True, if_hash=if_hash
        )
    else:
        request = EditRequest(kind="helper", config={TYPE: flow.domain} | wanted)
    await planner.add([request])
    plan = await planner.plan()
    if (commit := plan.run) is None:
        return plan

    async def run(context: Context) -> Outcome:
        outcome = await commit(context)
        sessions.end(hass, flow)
        return outcome

    return replace(plan, run=run)
