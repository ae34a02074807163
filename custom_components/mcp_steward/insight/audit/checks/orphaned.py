"""Entities that are registered, but that nothing provides any more."""

from collections.abc import AsyncIterator
from datetime import timedelta
from functools import partial

from homeassistant.core import CoreState
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util

from ..finding import Finding, Place, Severity
from ..fixes import changing
from ..survey import Check, Survey
from .unavailable import failed_entry

# One that was just enabled returns when its integration reloads.
_GRACE = timedelta(minutes=2)


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    if survey.hass.state is not CoreState.running:
        survey.gaps.append("Home Assistant is still starting.")
        return
    down = survey.mirror.by_state["unavailable"]
    objects = survey.entries()
    written = {it.item.entity_id async for it in objects if it.item.file}
    registry = er.async_get(survey.hass)
    async for card in survey.cards(down - written):
        state, known = survey.state(card.entity_id), registry.async_get(card.entity_id)
        if not (state and known and state.attributes.get("restored")):
            continue
        if failed_entry(survey, card.entity_id) or dt_util.utcnow() - known.modified_at < _GRACE:
            continue
        used = survey.is_used(card.entity_id) or survey.is_used(known.id)
        # An integration may bring back an entity of a device that sleeps, or of a file that is mended.
        gone = (
            not used
            and not survey.unread
            and known.config_entry_id is None
            and known.platform in survey.hass.config.components
        )
        place, ending = Place("entity", card.entity_id), ", but still in use" if used else ""
        yield Finding(
            Severity.WARNING if used else Severity.INFO,
            place,
            f"{card.entity_id} is no longer provided by {known.platform}{ending}.",
            f"# entities are no longer provided by {known.platform}{ending}.",
            partial(changing, survey, place, None) if gone else None,
        )


CHECK = Check("orphaned", _run)
