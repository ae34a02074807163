"""Automations, scripts and scenes that are written down, but that Home Assistant does not run."""

from collections.abc import AsyncIterator

from ....compat.loading import PLATFORMS
from ....compat.traces import load_error
from ....kinds.index.configs import IndexedConfig
from ....model.text import Text, listed
from ..context import AuditContext, Check
from ..finding import SEVERAL, Finding, Place, Severity


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    async for entry in context.entries(*PLATFORMS):
        if finding := _fault(context, entry):
            yield finding
    for problem in context.files.problems:
        if problem.fatal:
            message = f"Home Assistant could not start with this: {problem.message}"
            yield Finding(
                Severity.ERROR,
                Place("file", problem.file),
                message,
                for_owner=Text("finding.broken_file", line=problem.line)
                if problem.line
                else Text("finding.unreadable_file"),
            )


def _fault(context: AuditContext, entry: IndexedConfig) -> Finding | None:
    item, place = entry.item, Place.of(entry)
    twins = context.files.find(entry.kind, item.facts.get("shared_id", item.id))
    if len(twins) > 1 and item.entity_id is None:
        places = listed([f"{it.file}:{it.line}" for it in twins], 5)
        return Finding(Severity.ERROR, place, Text("finding.shared_id", places=places))
    info, state = (
        context.registries.entities.get(item.entity_id or ""),
        context.state(item.entity_id or ""),
    )
    if info and info.disabled:
        return None
    if state is None or state.attributes.get("restored"):
        # Without an id, an object that is loaded cannot always be matched to its entity.
        if not twins:
            return None
        return Finding(
            Severity.WARNING,
            place,
            Text("finding.not_loaded"),
            Text(f"findings.{entry.kind}s_not_loaded", count=SEVERAL),
        )
    if state.state != "unavailable":
        return None
    cause = load_error(context.hass, state.entity_id) if context.is_open(item.config) else None
    message = f"It failed to load: {cause or 'the log has the cause.'}"
    return Finding(Severity.ERROR, place, message, for_owner=Text("finding.load_failed"))


CHECK = Check("not_loaded", _run)
