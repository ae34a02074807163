"""Automations and scripts whose runs have failed, or whose next run will."""

from collections.abc import AsyncIterator, Iterator
import re

from ....changes.edits.service_data import DataCheck, FixedCall, fixed_calls
from ....graph.library import Entry
from ....graph.watches import mentions
from ....home import traces
from ....home.bodies import RUN
from ....home.hop import paced
from ....model.trees import Path, leaves
from ....model.values import VALUELESS, strings
from ....policy.redaction.text import mask_quotes
from ...past.sight import Sight
from ..filing import ALWAYS, Filer
from ..finding import Finding, Severity
from ..parts import conditions_of, is_switched_off
from ..routine import Routine
from ..survey import Check, Survey

_STATE = r"""states\(\s*['"](\w+\.\w+)['"]\s*\)"""
_NO_DEFAULT = re.compile(
    rf"{_STATE}\s*\|\s*(?:float|int)\b(?!\s*\(\s*[^\s)])|\b(?:float|int)\(\s*{_STATE}\s*\)"
)
_GUARDED = re.compile(r"has_value|is_number|unavailable|unknown")
_CALL = "call:"


def _calls(entry: Entry) -> Iterator[FixedCall]:
    return fixed_calls(entry.item.config, entry.references)


def _risks(routine: Routine) -> Iterator[str]:
    """File a routine under the entities that it makes numbers of, and its calls with fixed data."""
    yield from (entity_id for _, entity_id in _converted(routine))
    yield from (f"{_CALL}{it.key}" for it in _calls(routine.entry))
    if routine.entry.kind == "automation" and not routine.body.raw.get("id"):
        yield ALWAYS


async def _suspects(survey: Survey, data: DataCheck) -> set[str]:
    filing = survey.filed(_risks)
    keys = [*survey.mirror.by_state.union(VALUELESS)]
    # One routine that makes a call answers for all.
    callers = {filing.first(key) for key in filing.used if key.startswith(_CALL)}
    entries = filter(None, map(survey.shortlists.entry, callers))
    await data.ask([call async for entry in paced(entries) for call in _calls(entry)])
    keys += [f"{_CALL}{key}" for key, faults in data.answers.items() if faults]
    failed = {it.replace(".", ":", 1) for it in await traces.with_errors(survey.hass)}
    return filing.under(keys) | failed


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    data = DataCheck(survey.hass)
    async for routine in survey.routines(() if survey.draft else await _suspects(survey, data)):
        raw, is_open = routine.body.raw, survey.draft or survey.is_open(routine.body.raw)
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
        if ran and not foreseen and (failed := await _from_traces(survey, routine)):
            yield failed


def _converted(routine: Routine) -> Iterator[tuple[Path, str]]:
    """Yield the entities whose state a template turns into a number, with no default."""
    for path, leaf in leaves(routine.body.raw):
        if isinstance(leaf, str) and "states(" in leaf and "description" not in path:
            for entity_id in sorted({"".join(it) for it in _NO_DEFAULT.findall(leaf)}):
                yield path, entity_id


def _conversions(survey: Survey, routine: Routine) -> Iterator[Finding]:
    for path, entity_id in _converted(routine):
        state = survey.state(entity_id)
        if (
            state
            and state.state in VALUELESS
            and not is_switched_off(routine.body.raw, path)
            and not _is_guarded(routine, entity_id)
        ):
            yield Finding(
                Severity.ERROR,
                routine.place(path),
                f"It fails if it runs now: a template makes a number of {entity_id}, which is "
                f"{state.state}. Give float or int a default, or test has_value first.",
            )


def _is_guarded(routine: Routine, entity_id: str) -> bool:
    """A trigger or a condition on the entity keeps the run from meeting it without a value."""
    body = routine.body
    tests = [
        leaf
        for path, leaf in leaves([body.triggers, conditions_of(routine), body.actions.get(RUN)])
        if "entity_id" in path[-2:] and "target" not in path
    ]
    return entity_id in mentions(tests) or any(map(_GUARDED.search, strings(body.raw)))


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
    if config != traces.plain(routine.body.raw):
        return None
    which = f"{len(failed)} of its last {len(runs)} runs" if len(failed) > 1 else "Its last run"
    cause = failed[0].error if survey.is_open([config, failed[0].error]) else "see its trace"
    if cause and Sight(survey.view, survey.services.wiring).taint([routine.entity_id]):
        cause = mask_quotes(cause)
    return Finding(
        Severity.ERROR if failed[0] is runs[0] else Severity.WARNING,
        routine.place(),
        f"{which} failed (run_id {failed[0].id}): {cause}",
    )


CHECK = Check("failing", _run, Filer(routine=_risks), for_drafts=True)
