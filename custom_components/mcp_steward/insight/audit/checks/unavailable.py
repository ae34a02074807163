"""Devices and entities that are unavailable, by integration."""

from collections.abc import AsyncIterator

from homeassistant.config_entries import ConfigEntry, ConfigEntryState
from homeassistant.helpers import entity_registry as er

from ....home.cards import Card
from ....model.values import some
from ..finding import Finding, Place, Severity
from ..survey import Check, Survey


def failed_entry(survey: Survey, entity_id: str) -> ConfigEntry | None:
    """Return the config entry behind an entity, if it is not running."""
    known = er.async_get(survey.hass).async_get(entity_id)
    entry = known and survey.hass.config_entries.async_get_entry(known.config_entry_id or "")
    return entry if entry and entry.state is not ConfigEntryState.LOADED else None


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    down: dict[str, list[Card]] = {}
    async for card in survey.cards(survey.mirror.by_state["unavailable"]):
        state = survey.state(card.entity_id)
        orphan = (
            state and state.attributes.get("restored") and not failed_entry(survey, card.entity_id)
        )
        if card.domain not in ("automation", "script") and not orphan:
            down.setdefault(card.device_id or card.entity_id, []).append(card)
    async for card in survey.cards(min(it.entity_id for it in cards) for cards in down.values()):
        cards = down[card.device_id or card.entity_id]
        ids = sorted(it.entity_id for it in cards)
        family = survey.family(card)
        whole = len(cards) >= len(family)
        # An idle washing machine has no programme, and a television that is off does not answer.
        usual = not whole or any(it.domain == "media_player" for it in family)
        entry = failed_entry(survey, card.entity_id)
        if usual and not entry and not any(map(survey.is_used, ids)):
            continue
        source = card.platform or card.domain
        why = f" Its integration is not running ({entry.state.value})." if entry else ""
        name = survey.owner_name(card)
        yield Finding(
            Severity.ERROR if entry else Severity.INFO if usual else Severity.WARNING,
            Place("entity", card.entity_id),
            f"{name} is {'' if whole else 'partly '}unavailable: {', '.join(some(ids, 3))}.{why}",
            f"# devices or entities of {source} are unavailable{', perhaps only idle' if usual and not entry else ''}.",
        )


CHECK = Check("unavailable", _run)
