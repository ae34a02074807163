"""Automations that answer the same trigger by sending one entity to different states."""

from collections.abc import AsyncIterator, Iterator

from ....automation.variables import signature
from ....home.hop import paced
from ....model.values import as_list, digest, some
from ..finding import Finding, Severity
from ..parts import TOGGLE
from ..routine import Routine
from ..survey import Check, Survey

_UNCONDITIONAL = digest([])


def _occasions(routine: Routine) -> Iterator[str]:
    for trigger in routine.body.triggers:
        rest = [signature(trigger.config, "id", "entity_id", "variables", "enabled")]
        if trigger.platform == "template":
            rest.append(routine.body.config.get("trigger_variables"))
        for entity_id in as_list(trigger.config.get("entity_id")) or [None]:
            yield digest([entity_id, rest], 12)


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    # By occasion and entity, then by conditions and state: the first automation that does so.
    claims: dict[tuple[str, str], dict[str, dict[str, Routine]]] = {}
    fights: dict[tuple[Routine, Routine], dict[str, tuple[str, str]]] = {}
    guarded = [
        (it, [own.config for own in it.body.conditions]) for it in await survey.automations()
    ]
    # Those without conditions come first, since they meet all the others.
    async for routine, conditions in paced(sorted(guarded, key=lambda it: bool(it[1]))):
        # The same words test something else where they read the trigger or variables.
        private = "trigger" in str(conditions) or (
            conditions and "variables" in routine.body.config
        )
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


CHECK = Check("fight", _run, for_drafts=True)
