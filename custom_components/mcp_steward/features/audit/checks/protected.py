"""Automations that can unlock, open or disarm something with nobody being asked."""

from collections.abc import AsyncIterator
from dataclasses import replace

from ....automation.calls import Calls
from ....automation.routes import Route
from ....automation.starts import Start
from ....helpers.thread_bridge import yield_periodically
from ....model.effects import ANY, Cause, Hazard
from ....model.values import truncate
from ..context import AuditContext, Check
from ..finding import Finding, Severity


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    openings, untraced = await context.deps.policy.openings(), []
    async for automation in yield_periodically(await context.armed()):
        # An automation that this one would set off has a finding of its own.
        own = {automation.entity_id: automation.behavior}
        reach = Calls(context.deps.behaviors, planned=own)
        reach.run(automation.entity_id, Start(), Route(cause=Cause.FOLLOWING))
        effects = [it for it in await reach.effects() if context.is_open([it.via, it.behind])]
        if any(it.hazard is Hazard.UNRESOLVED for it in effects):
            untraced.append(automation.entity_id)
        concerns = [
            f"{replace(it, via=it.via[1:])}: {why}"
            for it in effects
            if not it.entity_id or it.entity_id.endswith(ANY) or context.scope.has(it.entity_id)
            if (why := openings.concern(it)) and context.is_open(why)
        ]
        if concerns:
            listed = truncate(list(dict.fromkeys(concerns)), 3)
            yield Finding(Severity.INFO, automation.place(), f"It can do: {'; '.join(listed)}.")
    if untraced:
        context.gaps.append(f"Some steps cannot be traced, in {', '.join(truncate(untraced, 3))}.")


CHECK = Check("protected", _run, on_request=True, for_drafts=True)
