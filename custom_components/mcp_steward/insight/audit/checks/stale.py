"""Sensors that show a value, but have stopped reporting."""

from collections.abc import AsyncIterator
from datetime import timedelta

from homeassistant.util import dt as dt_util

from ....home.hop import paced
from ..finding import Finding, Place, Severity
from ..survey import Check, Survey

_SILENCE = timedelta(days=2)
# These never hold still for days, as a door, a battery or the power of an idle plug may.
_RESTLESS = ("atmospheric_pressure", "carbon_dioxide", "humidity", "temperature")


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    mirror, now = survey.mirror, dt_util.utcnow()

    def is_silent(entity_id: str) -> bool:
        state = survey.state(entity_id)
        return state is None or now - state.last_reported > _SILENCE

    seen = set()
    async for card in survey.cards(sorted(mirror.by_class.union(_RESTLESS))):
        state, owner = survey.state(card.entity_id), card.device_id or card.entity_id
        if (
            state
            and is_silent(card.entity_id)
            and card.domain == "sensor"
            and not card.secondary
            and state.state not in ("unavailable", "unknown")
            and card.entity_id not in survey.services.wiring.bodies
            and owner not in seen
            and all(is_silent(it.entity_id) for it in survey.family(card))
        ):
            seen.add(owner)
            yield Finding(
                Severity.WARNING,
                Place("entity", card.entity_id),
                f"{card.name} last reported {(now - state.last_reported).days} days ago.",
                f"# sensors of {card.platform or 'no integration'} have stopped reporting.",
            )
    # Any other entity that has been quiet for that long shows that the clock has run.
    async for entity_id in paced(mirror.by_domain.union(mirror.by_domain.sets.keys() - {"sensor"})):
        if survey.state(entity_id) and is_silent(entity_id):
            return
    survey.gaps.append(
        f"A restart resets report times, and the last one seems under {_SILENCE.days} days ago."
    )


CHECK = Check("stale", _run)
