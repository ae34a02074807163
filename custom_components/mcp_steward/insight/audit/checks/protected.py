"""Automations that can unlock, open or disarm something with nobody being asked."""

from collections.abc import AsyncIterator
from dataclasses import replace

from ....automation.calls import Calls
from ....automation.routes import Route
from ....automation.starts import Start
from ....home.hop import paced
from ....model.effects import ANY, Cause, Hazard
from ....model.values import some
from ..finding import Finding, Severity
from ..survey import Check, Survey


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    openings, untraced = await survey.services.policy.openings(), []
    async for routine in paced(await survey.armed()):
        # An automation that this one would set off has a finding of its own.
        own = {routine.entity_id: routine.body}
        reach = Calls(survey.services.behaviors, planned=own)
        reach.run(routine.entity_id, Start(), Route(cause=Cause.FOLLOWING))
        effects = [it for it in await reach.effects() if survey.is_open([it.via, it.behind])]
        if any(it.hazard is Hazard.UNRESOLVED for it in effects):
            untraced.append(routine.entity_id)
        concerns = [
            f"{replace(it, via=it.via[1:])}: {why}"
            for it in effects
            if not it.entity_id or it.entity_id.endswith(ANY) or survey.view.has(it.entity_id)
            if (why := openings.concern(it)) and survey.is_open(why)
        ]
        if concerns:
            listed = some(list(dict.fromkeys(concerns)), 3)
            yield Finding(Severity.INFO, routine.place(), f"It can do: {'; '.join(listed)}.")
    if untraced:
        survey.gaps.append(f"Some steps cannot be traced, in {', '.join(some(untraced, 3))}.")


CHECK = Check("protected", _run, on_request=True, for_drafts=True)
