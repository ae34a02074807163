"""Triggers and conditions that wait for a state that their entity cannot have."""

from collections.abc import AsyncIterator, Iterator, Mapping
from functools import partial
from typing import Any

from homeassistant.core import State

from ....home.hop import paced
from ....home.targets import entity_ids
from ....model.trees import Path
from ....model.values import ENTITY_ID, as_list
from ..finding import Finding, Severity
from ..fixes import replacing
from ..parts import listed, platform_of
from ..survey import Check, Routine, Survey

_TWO_STATES = ("automation", "binary_sensor", "fan", "input_boolean", "light", "schedule", "switch")
_STATES = {
    **dict.fromkeys((*_TWO_STATES, "script", "siren", "update", "calendar"), ("on", "off")),
    **dict.fromkeys(("cover", "valve"), ("open", "closed", "opening", "closing")),
    "lock": ("locked", "unlocked", "locking", "unlocking", "open", "opening", "jammed"),
    "sun": ("above_horizon", "below_horizon"),
    "timer": ("idle", "active", "paused"),
}
_ALWAYS = ("unavailable", "unknown")


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    async for routine in paced(survey.automations if not survey.draft else survey.routines):
        raw = routine.body.raw
        triggers = list(listed(raw, "trigger"))
        if (
            routine.entry.kind == "automation"
            and not triggers
            and not any(
                (
                    survey.is_used(routine.entity_id),
                    *(isinstance(it, list) for it in routine.body.triggers),
                )
            )
        ):
            message = "It has no enabled trigger, and nothing else runs it."
            yield Finding(Severity.INFO, routine.place(), message)
        for path, part in (*triggers, *listed(raw, "condition")):
            for finding in _faults(survey, routine, path, part):
                yield finding


def _possible(survey: Survey, state: State) -> tuple[str, ...] | None:
    if state.domain == "input_select":
        # Its options may be others by the time that it matters.
        if survey.services.library.naming["input_select.set_options"]:
            return None
        return tuple(state.attributes.get("options", ())) or None
    return _STATES.get(state.domain)


def _faults(
    survey: Survey, routine: Routine, path: Path, part: Mapping[str, Any]
) -> Iterator[Finding]:
    sort = part.get("condition") or platform_of(part)
    keys = ("state",) if "condition" in part else ("to", "from")
    if sort not in ("state", "numeric_state") or part.keys() & {"attribute", "value_template"}:
        return
    states = [survey.state(it) for it in entity_ids(survey.mirror, part.get("entity_id"))]
    ranges = [state and _possible(survey, state) for state in states]
    if not ranges or not all(ranges):
        return
    possible = list(dict.fromkeys(it for each in ranges for it in each or ()))
    names = ", ".join(it.entity_id for it in states[:3] if it)
    ending = "this trigger never fires" if "to" in keys else "this condition never passes"
    if sort == "numeric_state":
        if not any(char.isdecimal() for it in possible for char in it):
            message = f"{names} is never a number, so {ending}."
            yield Finding(Severity.ERROR, routine.place(path), message)
        return
    for key in keys:
        wanted = as_list(part.get(key))
        if wanted and not any(
            it in (*possible, *_ALWAYS, "*") or ENTITY_ID.fullmatch(str(it)) for it in wanted
        ):
            place = routine.place((*path, key))
            written = ("off", "on")[wanted[0]] if isinstance(wanted[0], bool) else str(wanted[0])
            meant = [it for it in possible if it.casefold() == written.casefold()]
            yield Finding(
                Severity.ERROR,
                place,
                f"{names} is never {wanted[0]!r}, so {ending}. "
                f"Its states are: {', '.join(possible[:12])}.",
                advise=partial(replacing, survey, place, wanted[0], meant[0])
                if len(meant) == 1
                else None,
            )


CHECK = Check("never_fires", _run, for_drafts=True)
