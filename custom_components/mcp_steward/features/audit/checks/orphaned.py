"""Entities that are registered, but that nothing provides any more."""

from collections.abc import AsyncIterator
from datetime import timedelta
from functools import partial

from homeassistant.core import CoreState
from homeassistant.util import dt as dt_util

from ....compat import lookups
from ....model.text import Text, from_core
from ..context import AuditContext, Check
from ..finding import SEVERAL, Finding, Place, Severity
from ..fixes import changing
from .unavailable import failed_entry

# One that was just enabled returns when its integration reloads.
_GRACE = timedelta(minutes=2)


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    if context.hass.state is not CoreState.running:
        context.gaps.append(Text("gap.starting"))
        return
    down = context.registries.by_state["unavailable"]
    objects = context.entries()
    written = {it.item.entity_id async for it in objects if it.item.file}
    async for info in context.entities(down - written):
        state, known = context.state(info.entity_id), lookups.entity(context.hass, info.entity_id)
        if not (state and known and state.attributes.get("restored")):
            continue
        if failed_entry(context, info.entity_id) or dt_util.utcnow() - known.modified_at < _GRACE:
            continue
        used = context.is_used(info.entity_id) or context.is_used(known.id)
        # An integration may bring back an entity of a device that sleeps, or of a file that is mended.
        gone = (
            not used
            and not context.unread
            and known.config_entry_id is None
            and known.platform in context.hass.config.components
        )
        place, key = Place("entity", info.entity_id), "orphan_in_use" if used else "orphan"
        source = from_core(f"{known.platform}.title", known.platform)
        yield Finding(
            Severity.WARNING if used else Severity.INFO,
            place,
            Text(f"finding.{key}", entity=info.entity_id, integration=source),
            Text(f"findings.{key}", count=SEVERAL, integration=source),
            partial(changing, context, place, None) if gone else None,
        )


CHECK = Check("orphaned", _run)
