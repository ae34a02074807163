"""Automations that answer the same trigger by sending one entity to different states."""

from collections.abc import AsyncIterator, Iterator

from ....automation.variables import signature
from ....helpers.thread_bridge import yield_periodically
from ....model.text import Text, listed
from ....model.values import as_list, digest
from ..context import TOGGLE, AuditContext, Check, LoadedAutomation
from ..finding import Finding, Severity

_UNCONDITIONAL = digest([])


def _trigger_signatures(automation: LoadedAutomation) -> Iterator[str]:
    for trigger in automation.behavior.triggers:
        rest = [signature(trigger.config, "id", "entity_id", "variables", "enabled")]
        if trigger.platform == "template":
            rest.append(automation.behavior.config.get("trigger_variables"))
        for entity_id in as_list(trigger.config.get("entity_id")) or [None]:
            yield digest([entity_id, rest], 12)


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    # By trigger and entity, then by conditions and state: the first automation that does so.
    claims: dict[tuple[str, str], dict[str, dict[str, LoadedAutomation]]] = {}
    conflicts: dict[tuple[LoadedAutomation, LoadedAutomation], dict[str, tuple[str, str]]] = {}
    guarded = [
        (it, [own.config for own in it.behavior.conditions]) for it in await context.automations()
    ]
    # Those without conditions come first, since they meet all the others.
    async for automation, conditions in yield_periodically(
        sorted(guarded, key=lambda it: bool(it[1]))
    ):
        # The same words test something else where they read the trigger or variables.
        private = "trigger" in str(conditions) or (
            conditions and "variables" in automation.behavior.config
        )
        when = automation.entity_id if private else digest(conditions)
        ends = context.outcomes(automation)
        for trigger in _trigger_signatures(automation) if ends else ():
            for entity_id, state in ends.items():
                if state == TOGGLE:
                    continue
                known = claims.setdefault((trigger, entity_id), {})
                for key in {when, _UNCONDITIONAL}:
                    for other, rival in known.get(key, {}).items():
                        if other != state:
                            conflicts.setdefault((automation, rival), {})[entity_id] = state, other
                known.setdefault(when, {}).setdefault(state, automation)
    async for (one, other_one), over in yield_periodically(conflicts.items()):
        flipped = other_one.entry is context.draft
        automation, rival = (other_one, one) if flipped else (one, other_one)
        if context.draft in (None, automation.entry):
            ours, theirs = next(iter(over.values()))[:: -1 if flipped else 1]
            yield Finding(
                Severity.WARNING,
                automation.place(),
                Text(
                    "finding.fight",
                    entities=listed([*over], 3),
                    ours=ours,
                    rival=rival.entity_id,
                    theirs=theirs,
                ),
            )


CHECK = Check("fight", _run, for_drafts=True)
