"""Sensors that show a value, but have stopped reporting."""

from collections.abc import AsyncIterator
from datetime import timedelta

from homeassistant.util import dt as dt_util

from ....home.hop import paced
from ....model.values import VALUELESS
from ..finding import Finding, Place, Severity
from ..survey import Check, Survey

_SILENCE = timedelta(days=2)
# These never hold still for days, as a door, a battery or the power of an idle plug may.
_RESTLESS = ("atmospheric_pressure", "carbon_dioxide", "humidity", "temperature")


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    mirror, now, states = survey.mirror, dt_util.utcnow(), survey.hass.states
    since = now - _SILENCE

    def is_silent(entity_id: str) -> bool:
        state = states.get(entity_id)
        return state is None or state.last_reported < since

    seen = set()
    async for card in survey.cards(
        sorted(it for name in _RESTLESS for it in mirror.by_class[name] if is_silent(it))
    ):
        state, owner = survey.state(card.entity_id), card.device_id or card.entity_id
        if (
            state
            and card.domain == "sensor"
            and not card.secondary
            and state.state not in VALUELESS
            and card.entity_id not in survey.services.behaviors.loaded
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
    async for domain in paced(mirror.by_domain.sets.keys() - {"sensor"}):
        if any(map(survey.state, filter(is_silent, mirror.by_domain[domain]))):
            return
    survey.gaps.append(
        f"A restart resets report times, and the last one seems under {_SILENCE.days} days ago."
    )


CHECK = Check("stale", _run)
