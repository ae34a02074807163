"""Automations that can unlock, open or disarm something with nobody being asked."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import replace

from ....graph.reach import Reach
from ....home.hop import paced
from ....model.caller import Caller, Profile
from ....model.effects import ANY, Hazard
from ....model.values import some
from ....policy.verdict import Judge
from ..filing import ALWAYS, Filer
from ..finding import Finding, Severity
from ..survey import Check, Survey
from ..walk import Walked


def _commanded(walked: Walked) -> Iterator[str]:
    for it in walked.effects:
        if it.entity_id:
            yield it.entity_id if it.entity_id in walked.wiring.mirror.cards else ALWAYS
        if it.hazard:
            yield ALWAYS


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    guards = await survey.services.policy.guards()
    judge = Judge(
        mirror=survey.mirror,
        caller=Caller(id="audit", name="", profile=Profile.BUILD),
        guards={key: it for key, it in guards.items() if survey.is_open([key, it.why])},
        rules=(),
        ask_always=False,
    )
    untraced = []
    async for routine in paced(await survey.armed(survey.filed(_commanded).under(guards))):
        # An automation that this one would set off has a finding of its own.
        reach = Reach(survey.services.wiring, follow_triggers=False)
        reach.body(routine.entity_id, routine.body)
        effects = [it for it in await reach.effects() if survey.is_open([it.via, it.behind])]
        if any(it.hazard is Hazard.UNRESOLVED for it in effects):
            untraced.append(routine.entity_id)
        commands = [
            replace(it, hazard=None, via=it.via[1:])
            for it in effects
            if it.entity_id and (it.entity_id.endswith(ANY) or survey.view.has(it.entity_id))
        ]
        if asks := (await judge.verdict(commands)).asks:
            yield Finding(Severity.INFO, routine.place(), f"It can do: {'; '.join(some(asks, 3))}.")
    if untraced:
        survey.gaps.append(f"Some steps cannot be traced, in {', '.join(some(untraced, 3))}.")


CHECK = Check("protected", _run, Filer(walked=_commanded), on_request=True, for_drafts=True)
