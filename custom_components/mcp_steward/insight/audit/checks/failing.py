"""Automations and scripts whose runs have failed, or whose next run will."""

from collections.abc import AsyncIterator, Iterator
import re

from ....automation.references import is_switched_off
from ....changes.edits.service_data import DataCheck, FixedCall, fixed_calls
from ....graph.library import Entry
from ....home import traces
from ....home.hop import paced
from ....home.targets import entity_ids
from ....model.trees import Path, leaves
from ....model.values import VALUELESS, strings
from ....policy.redaction.text import mask_quotes
from ...past.sight import Sight
from ..finding import Finding, Severity
from ..routine import Routine
from ..survey import Check, Survey

_STATE = r"""states\(\s*['"](\w+\.\w+)['"]\s*\)"""
_NO_DEFAULT = re.compile(
    rf"{_STATE}\s*\|\s*(?:float|int)\b(?!\s*\(\s*[^\s)])|\b(?:float|int)\(\s*{_STATE}\s*\)"
)
_GUARDED = re.compile(r"has_value|is_number|unavailable|unknown")


def _calls(entry: Entry) -> Iterator[FixedCall]:
    return fixed_calls(entry.item.config, entry.references)


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    data, routines = DataCheck(survey.hass), [it async for it in survey.routines()]
    await data.ask([call async for it in paced(routines) for call in _calls(it.entry)])
    with_errors = {*await traces.with_errors(survey.hass)}
    async for routine in paced(routines):
        raw, is_open = routine.body.config, survey.draft or survey.is_open(routine.body.config)
        state = None if survey.draft else survey.state(routine.entity_id)
        if survey.is_off(routine.entry):
            continue
        foreseen = list(_conversions(survey, routine))
        # As written, since a validator may quote a secret in a form that is not recognised.
        config, named = routine.entry.item.config, routine.entry.references
        foreseen += [
            Finding(
                Severity.ERROR,
                routine.place(it.path),
                f"Its service will refuse this: {it.message}",
            )
            for it in (await data.faults(config, named) if is_open else ())
            if not is_switched_off(raw, it.path)
        ]
        for finding in foreseen:
            yield finding
        ran = state and state.attributes.get("last_triggered")
        traced = traces.trace_id(survey.hass, routine.entity_id)
        suspect = traced is None or f"{routine.entry.kind}.{routine.entry.item.id}" in with_errors
        if ran and suspect and not foreseen and (failed := await _from_traces(survey, routine)):
            yield failed


def _converted(routine: Routine) -> Iterator[tuple[Path, str]]:
    """Yield the entities whose state a template turns into a number, with no default."""
    for path, leaf in leaves(routine.body.config):
        if isinstance(leaf, str) and "states(" in leaf and "description" not in path:
            for entity_id in sorted({"".join(it) for it in _NO_DEFAULT.findall(leaf)}):
                yield path, entity_id


def _conversions(survey: Survey, routine: Routine) -> Iterator[Finding]:
    for path, entity_id in _converted(routine):
        state = survey.state(entity_id)
        if (
            state
            and state.state in VALUELESS
            and not is_switched_off(routine.body.config, path)
            and not _is_guarded(survey, routine, entity_id)
        ):
            yield Finding(
                Severity.ERROR,
                routine.place(path),
                f"It fails if it runs now: a template makes a number of {entity_id}, which is "
                f"{state.state}. Give float or int a default, or test has_value first.",
            )


def _is_guarded(survey: Survey, routine: Routine, entity_id: str) -> bool:
    """A trigger or a condition on the entity keeps the run from meeting it without a value."""
    body = routine.body
    tests = [
        leaf
        for path, leaf in leaves(body.config)
        if "entity_id" in path[-2:] and "target" not in path
    ]
    return entity_id in entity_ids(survey.mirror, tests) or any(
        map(_GUARDED.search, strings(body.config))
    )


async def _from_traces(survey: Survey, routine: Routine) -> Finding | None:
    if traces.trace_id(survey.hass, routine.entity_id) is None:
        survey.gaps.append(f"{routine.entity_id} has no id, so its runs are not kept.")
        return None
    kept = await traces.runs(survey.hass, routine.entity_id)
    runs = [it for it in kept if it.outcome in ("error", "finished")]
    failed = [it for it in runs if it.outcome == "error"]
    # One failure that later runs did not repeat is no fault of the routine.
    if not failed or (failed[0] is not runs[0] and len(failed) == 1):
        return None
    config, _ = await traces.details(survey.hass, failed[0])
    if config != traces.plain(routine.body.config):
        return None
    which = f"{len(failed)} of its last {len(runs)} runs" if len(failed) > 1 else "Its last run"
    cause = failed[0].error if survey.is_open([config, failed[0].error]) else "see its trace"
    if cause and Sight(survey.view, survey.services.behaviors).taint([routine.entity_id]):
        cause = mask_quotes(cause)
    return Finding(
        Severity.ERROR if failed[0] is runs[0] else Severity.WARNING,
        routine.place(),
        f"{which} failed (run_id {failed[0].id}): {cause}",
    )


CHECK = Check("failing", _run, for_drafts=True)
