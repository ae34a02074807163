"""Triggers and conditions that wait for a state that their entity cannot have."""

from collections.abc import AsyncIterator, Iterator
from functools import partial

from homeassistant.core import State

from ....automation.states import STATES
from ....automation.waits import can_be, waits
from ....helpers.thread_bridge import yield_periodically
from ....index.targets import entity_ids
from ....model.text import Text, listed
from ..context import AuditContext, Check, LoadedAutomation
from ..finding import Finding, Severity
from ..fixes import replacing


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    async for automation in yield_periodically(await context.armed()):
        is_untriggered = automation.entry.kind == "automation" and not automation.behavior.triggers
        if is_untriggered and not context.is_used(automation.entity_id):
            message = Text("finding.untriggered")
            yield Finding(Severity.INFO, automation.place(), message)
        for finding in _faults(context, automation):
            yield finding


def _possible(context: AuditContext, state: State) -> tuple[str, ...] | None:
    if state.domain == "input_select":
        # Its options may be others by the time that it matters.
        if context.deps.config_index.naming["input_select.set_options"]:
            return None
        return tuple(state.attributes.get("options", ())) or None
    return STATES.get(state.domain)


def _faults(context: AuditContext, automation: LoadedAutomation) -> Iterator[Finding]:
    for path, part, key, wanted in waits(automation.behavior):
        states = [context.state(it) for it in entity_ids(context.registries, part.get("entity_id"))]
        ranges = [state and _possible(context, state) for state in states]
        possible = list(dict.fromkeys(it for each in ranges for it in each or ()))
        if not ranges or not all(ranges) or can_be(possible, wanted):
            continue
        names = listed([it.entity_id for it in states if it], 3)
        ending = Text("finding.never_passes" if "condition" in part else "finding.never_fires")
        if key is None:
            message = Text("finding.never_number", entities=names, ending=ending)
            yield Finding(Severity.ERROR, automation.place(path), message)
            continue
        place = automation.place((*path, key))
        written = ("off", "on")[wanted[0]] if isinstance(wanted[0], bool) else str(wanted[0])
        meant = [it for it in possible if it.casefold() == written.casefold()]
        yield Finding(
            Severity.ERROR,
            place,
            Text(
                "finding.never_state",
                entities=names,
                state=repr(wanted[0]),
                ending=ending,
                states=listed(possible, 12),
            ),
            advise=partial(replacing, context, place, wanted[0], meant[0])
            if len(meant) == 1
            else None,
        )


CHECK = Check("never_fires", _run, for_drafts=True)
