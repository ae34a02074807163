"""Automations that answer the same trigger by sending one entity to different states."""

from collections.abc import AsyncIterator, Collection, Iterator

from ....home.hop import paced
from ....model.values import as_list, digest, some
from ..filing import Filer
from ..finding import Finding, Severity
from ..parts import TOGGLE, conditions_of, listed, outcomes, platform_of
from ..routine import Routine
from ..survey import Check, Survey
from ..walk import Walked

_LABELS = ("id", "alias", "note", "trigger", "platform", "entity_id", "variables", "enabled")
_UNCONDITIONAL = digest([])


def _occasions(routine: Routine) -> Iterator[str]:
    for _, trigger in listed(routine.body.raw, "trigger"):
        rest = sorted((str(key), it) for key, it in trigger.items() if key not in _LABELS)
        if platform_of(trigger) == "template":
            rest.append(("", routine.body.raw.get("trigger_variables")))
        for entity_id in as_list(trigger.get("entity_id")) or [None]:
            yield digest([platform_of(trigger), entity_id, rest], 12)


def _stakes(routine: Routine, ends: Collection[str]) -> Iterator[str]:
    for occasion in _occasions(routine) if ends else ():
        yield from (f"{occasion} {entity_id}" for entity_id in ends)


def _filed_stakes(walked: Walked) -> Iterator[str]:
    return _stakes(walked.routine, outcomes(walked.routine, walked.wiring))


async def _suspects(survey: Survey) -> list[Routine]:
    """Those that share a stake with another. The draft and the very wide are not filed by theirs."""
    filing = survey.filed(_filed_stakes)
    keys = {*filing.shared}
    async for routine in paced(await survey.automations(filing.under())):
        keys |= filing.used & _stakes(routine, survey.outcomes(routine))
    return await survey.automations(filing.under(keys))


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    # By occasion and entity, then by conditions and state: the first automation that does so.
    claims: dict[tuple[str, str], dict[str, dict[str, Routine]]] = {}
    fights: dict[tuple[Routine, Routine], dict[str, tuple[str, str]]] = {}
    guarded = [(it, conditions_of(it)) async for it in paced(await _suspects(survey))]
    # Those without conditions come first, since they meet all the others.
    async for routine, conditions in paced(sorted(guarded, key=lambda it: bool(it[1]))):
        # The same words test something else where they read the trigger or variables.
        private = "trigger" in str(conditions) or (conditions and "variables" in routine.body.raw)
        when = routine.entity_id if private else digest(conditions)
        ends = survey.outcomes(routine)
        for occasion in _occasions(routine) if ends else ():
            async for entity_id, state in paced(ends.items()):
                if state == TOGGLE:
                    continue
                known = claims.setdefault((occasion, entity_id), {})
                for key in {when, _UNCONDITIONAL}:
                    for other, rival in known.get(key, {}).items():
                        if other != state:
                            fights.setdefault((routine, rival), {})[entity_id] = state, other
                known.setdefault(when, {}).setdefault(state, routine)
    async for (one, other_one), over in paced(fights.items()):
        flipped = other_one.entry is survey.draft
        routine, rival = (other_one, one) if flipped else (one, other_one)
        if survey.draft in (None, routine.entry):
            ours, theirs = next(iter(over.values()))[:: -1 if flipped else 1]
            yield Finding(
                Severity.WARNING,
                routine.place(),
                f"On the same trigger, it sets {', '.join(some([*over], 3))} to {ours} and "
                f"{rival.entity_id} to {theirs}. Whichever comes last wins.",
            )


CHECK = Check("fight", _run, Filer(walked=_filed_stakes), for_drafts=True)
