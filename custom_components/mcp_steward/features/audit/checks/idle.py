"""Automations that have not run for a long time. That may be fine, as for one that warns of a leak."""

from collections.abc import AsyncIterator
from datetime import datetime, timedelta

from homeassistant.util import dt as dt_util

from ....compat import lookups
from ....helpers.thread_bridge import yield_periodically
from ....model.text import Text
from ..context import AuditContext, Check
from ..finding import SEVERAL, Finding, Severity

_LONG = timedelta(days=90)


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    now = dt_util.utcnow()

    def fault(entity_id: str) -> str | None:
        state = context.hass.states.get(entity_id)
        last = state and state.attributes.get("last_triggered")
        since = last or ((known := lookups.entity(context.hass, entity_id)) and known.created_at)
        if not isinstance(since, datetime) or now - since <= _LONG:
            return None
        return Text("finding.idle", days=(now - since).days) if last else Text("finding.never_ran")

    async for automation in yield_periodically(await context.automations()):
        if message := fault(automation.entity_id):
            yield Finding(
                Severity.INFO,
                automation.place(),
                message,
                Text("findings.idle", count=SEVERAL, days=_LONG.days),
            )


CHECK = Check("idle", _run, on_request=True)
