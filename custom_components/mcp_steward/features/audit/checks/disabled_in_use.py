"""Disabled entities that something relies on."""

from collections.abc import AsyncIterator
from functools import partial

from homeassistant.helpers import entity_registry as er

from ....automation.references import is_switched_off
from ....compat import lookups
from ....helpers.thread_bridge import yield_periodically
from ....model.text import Text
from ..context import AuditContext, Check
from ..finding import SEVERAL, Finding, Place, Severity
from ..fixes import changing


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    async for entry in context.entries():
        if entry.kind == "snapshot" or context.is_off(entry):
            continue
        seen = set()
        async for it in yield_periodically(entry.references):
            known = lookups.entity(context.hass, it.id) if it.kind in ("entity", "maybe") else None
            if (
                known is None
                or known.disabled_by is None
                or known.entity_id in seen
                or not context.scope.has(known.entity_id)
                or "exclude" in it.path
                or is_switched_off(entry.item.config, it.path)
            ):
                continue
            seen.add(known.entity_id)
            # What a person disabled is not ours to enable.
            by_default = known.disabled_by is er.RegistryEntryDisabler.INTEGRATION
            enable = partial(
                changing, context, Place("entity", known.entity_id), {"disabled": False}
            )
            yield Finding(
                Severity.WARNING,
                Place.of(entry, it.path),
                Text(
                    "finding.uses_disabled",
                    entity=known.entity_id,
                    by=Text(f"disabler.{known.disabled_by}"),
                ),
                Text("findings.uses_disabled", count=SEVERAL, entity=known.entity_id),
                enable if by_default else None,
            )


CHECK = Check("disabled_in_use", _run, for_drafts=True)
