"""Automations and scripts whose runs have failed, or whose next run will."""

from collections.abc import AsyncIterator, Iterator
import re

from ....automation.references import is_switched_off
from ....changes.edits.service_data import DataCheck, FixedCall, fixed_calls
from ....compat import traces
from ....helpers.thread_bridge import yield_periodically
from ....index.targets import entity_ids
from ....kinds.index.configs import IndexedConfig
from ....model.text import Text
from ....model.trees import Path, leaves
from ....model.values import VALUELESS, strings
from ....policy.redaction.text import mask_quotes
from ..context import AuditContext, Check, LoadedAutomation
from ..finding import Finding, Severity

_STATE = r"""states\(\s*['"](\w+\.\w+)['"]\s*\)"""
_NO_DEFAULT = re.compile(
    rf"{_STATE}\s*\|\s*(?:float|int)\b(?!\s*\(\s*[^\s)])|\b(?:float|int)\(\s*{_STATE}\s*\)"
)
_GUARDED = re.compile(r"has_value|is_number|unavailable|unknown")


def _calls(entry: IndexedConfig) -> Iterator[FixedCall]:
    return fixed_calls(entry.item.config, entry.references)


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    data, automations_and_scripts = (
        DataCheck(context.hass),
        [it async for it in context.automations_and_scripts()],
    )
    await data.ask(
        [
            call
            async for it in yield_periodically(automations_and_scripts)
            for call in _calls(it.entry)
        ]
    )
    with_errors = {*await traces.with_errors(context.hass)}
    async for automation in yield_periodically(automations_and_scripts):
        raw, is_open = (
            automation.behavior.config,
            context.draft or context.is_open(automation.behavior.config),
        )
        state = None if context.draft else context.state(automation.entity_id)
        if context.is_off(automation.entry):
            continue
        foreseen = list(_conversions(context, automation))
        # As written, since a validator may quote a secret in a form that is not recognised.
        config, named = automation.entry.item.config, automation.entry.references
        foreseen += [
            Finding(
                Severity.ERROR,
                automation.place(it.path),
                f"Its service will refuse this: {it.message}",
                for_owner=Text("finding.refused_data"),
            )
            for it in (await data.issues(config, named) if is_open else ())
            if not is_switched_off(raw, it.path)
        ]
        for finding in foreseen:
            yield finding
        ran = state and state.attributes.get("last_triggered")
        traced = traces.trace_id(context.hass, automation.entity_id)
        suspect = (
            traced is None or f"{automation.entry.kind}.{automation.entry.item.id}" in with_errors
        )
        if ran and suspect and not foreseen and (failed := await _from_traces(context, automation)):
            yield failed


def _converted(automation: LoadedAutomation) -> Iterator[tuple[Path, str]]:
    """Yield the entities whose state a template turns into a number, with no default."""
    for path, leaf in leaves(automation.behavior.config):
        if isinstance(leaf, str) and "states(" in leaf and "description" not in path:
            for entity_id in sorted({"".join(it) for it in _NO_DEFAULT.findall(leaf)}):
                yield path, entity_id


def _conversions(context: AuditContext, automation: LoadedAutomation) -> Iterator[Finding]:
    for path, entity_id in _converted(automation):
        state = context.state(entity_id)
        if (
            state
            and state.state in VALUELESS
            and not is_switched_off(automation.behavior.config, path)
            and not _is_guarded(context, automation, entity_id)
        ):
            yield Finding(
                Severity.ERROR,
                automation.place(path),
                Text("finding.no_number", entity=entity_id, state=Text(f"valueless.{state.state}")),
            )


def _is_guarded(context: AuditContext, automation: LoadedAutomation, entity_id: str) -> bool:
    """Tell whether a trigger, a condition or a template keeps a run from meeting the entity without a value."""
    behavior = automation.behavior
    tests = [
        leaf
        for path, leaf in leaves(behavior.config)
        if "entity_id" in path[-2:] and "target" not in path
    ]
    return entity_id in entity_ids(context.registries, tests) or any(
        map(_GUARDED.search, strings(behavior.config))
    )


async def _from_traces(context: AuditContext, automation: LoadedAutomation) -> Finding | None:
    if traces.trace_id(context.hass, automation.entity_id) is None:
        context.gaps.append(Text("gap.no_traces", automation=automation.entity_id))
        return None
    kept = await traces.runs(context.hass, automation.entity_id)
    runs = [it for it in kept if it.outcome in ("error", "finished")]
    failed = [it for it in runs if it.outcome == "error"]
    # One failure that later runs did not repeat is no fault of the automation.
    if not failed or (failed[0] is not runs[0] and len(failed) == 1):
        return None
    config, _ = await traces.details(context.hass, failed[0])
    if config != traces.plain(automation.behavior.config):
        return None
    which = f"{len(failed)} of its last {len(runs)} runs" if len(failed) > 1 else "Its last run"
    cause = failed[0].error if context.is_open([config, failed[0].error]) else "see its trace"
    if cause and context.history_redactor.taint([automation.entity_id]):
        cause = mask_quotes(cause)
    return Finding(
        Severity.ERROR if failed[0] is runs[0] else Severity.WARNING,
        automation.place(),
        f"{which} failed (run_id {failed[0].id}): {cause}",
        for_owner=Text("finding.runs_failed", count=len(failed), runs=len(runs))
        if len(failed) > 1
        else Text("finding.run_failed"),
    )


CHECK = Check("failing", _run, for_drafts=True)
