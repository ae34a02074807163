"""Automations that can unlock, open or disarm something with nobody being asked."""

from collections.abc import AsyncIterator
from dataclasses import replace

from ....automation.calls import Calls
from ....automation.routes import Route
from ....automation.starts import Start
from ....changes.wording.names import Names
from ....changes.wording.stored import effect_words
from ....helpers.thread_bridge import yield_periodically
from ....model.effects import ANY, Cause, Hazard
from ....model.text import Text, listed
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
        concerns = {
            f"{replace(it, via=it.via[1:])}: {why}": effect_words(Names(context.registries), it)
            or why
            for it in effects
            if not it.entity_id or it.entity_id.endswith(ANY) or context.scope.has(it.entity_id)
            if (why := openings.concern(it)) and context.is_open(why)
        }
        if concerns:
            yield Finding(
                Severity.INFO,
                automation.place(),
                f"It can do: {'; '.join(truncate(list(concerns), 3))}.",
                for_owner=Text("finding.opens", steps=list(dict.fromkeys(concerns.values()))),
            )
    if untraced:
        context.gaps.append(Text("gap.untraced", automations=listed(untraced, 3)))


CHECK = Check("protected", _run, on_request=True, for_drafts=True)
