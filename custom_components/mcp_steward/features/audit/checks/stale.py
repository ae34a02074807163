"""Sensors that show a value, but have stopped reporting."""

from collections.abc import AsyncIterator
from datetime import timedelta

from homeassistant.util import dt as dt_util

from ....helpers.thread_bridge import yield_periodically
from ....model.text import Text, from_core
from ....model.values import VALUELESS
from ..context import AuditContext, Check
from ..finding import SEVERAL, Finding, Place, Severity

_SILENCE = timedelta(days=2)
# These never hold still for days, as a door, a battery or the power of an idle plug may.
_RESTLESS = ("atmospheric_pressure", "carbon_dioxide", "humidity", "temperature")


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    registries, now, states = context.registries, dt_util.utcnow(), context.hass.states
    since = now - _SILENCE

    def is_silent(entity_id: str) -> bool:
        state = states.get(entity_id)
        return state is None or state.last_reported < since

    seen = set()
    async for info in context.entities(
        sorted(it for name in _RESTLESS for it in registries.by_class[name] if is_silent(it))
    ):
        state, owner = context.state(info.entity_id), info.device_id or info.entity_id
        if (
            state
            and info.domain == "sensor"
            and not info.entity_category
            and state.state not in VALUELESS
            and info.entity_id not in context.deps.behaviors.loaded
            and owner not in seen
            and all(is_silent(it.entity_id) for it in context.family(info))
        ):
            seen.add(owner)
            yield Finding(
                Severity.WARNING,
                Place("entity", info.entity_id),
                Text("finding.stale", name=info.name, days=(now - state.last_reported).days),
                Text(
                    "findings.stale",
                    count=SEVERAL,
                    integration=from_core(
                        f"{info.platform}.title", info.platform or Text("name.no_integration")
                    ),
                ),
            )
    # Any other entity that has been quiet for that long shows that the clock has run.
    async for domain in yield_periodically(registries.by_domain.sets.keys() - {"sensor"}):
        if any(map(context.state, filter(is_silent, registries.by_domain[domain]))):
            return
    context.gaps.append(Text("gap.recent_restart", days=_SILENCE.days))


CHECK = Check("stale", _run)
