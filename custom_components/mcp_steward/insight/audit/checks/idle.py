"""Automations that have not run for long. For one that warns of a leak, that is good news."""

from collections.abc import AsyncIterator
from datetime import datetime, timedelta

from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util

from ....home.hop import paced
from ..finding import Finding, Severity
from ..survey import Check, Survey

_LONG = timedelta(days=90)


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    registry, now = er.async_get(survey.hass), dt_util.utcnow()
    async for routine in paced(survey.automations):
        known, last = (
            registry.async_get(routine.entity_id),
            routine.entry.item.facts.get("last_triggered"),
        )
        since = last if isinstance(last, datetime) else known and known.created_at
        if since and now - since > _LONG:
            yield Finding(
                Severity.INFO,
                routine.place(),
                f"It last ran {(now - since).days} days ago." if last else "It has never run.",
                f"# automations that are on have not run in {_LONG.days} days.",
            )


CHECK = Check("idle", _run, on_request=True)
