"""Batteries that someone has to replace."""

from collections.abc import AsyncIterator

from homeassistant.core import State

from ....home.cards import Card
from ..finding import Finding, Place, Severity
from ..survey import Check, Survey

_LOW, _NEARLY_EMPTY = 20, 10
_CHARGED_DOMAINS = ("device_tracker", "lawn_mower", "vacuum")
_CHARGED_CLASSES = ("battery_charging", "energy_storage", "power")


def _level(state: State | None) -> float | None:
    if state is None or state.domain not in ("sensor", "binary_sensor"):
        return None
    if state.domain == "binary_sensor":
        return _NEARLY_EMPTY if state.state == "on" else None
    percent = state.attributes.get("unit_of_measurement") == "%"
    return float(state.state) if percent and state.state.replace(".", "", 1).isdecimal() else None


def _is_recharged(card: Card) -> bool:
    """Phones, cars, robots and home batteries run low every day."""
    return (
        card.platform == "mobile_app"
        or card.domain in _CHARGED_DOMAINS
        or card.device_class in _CHARGED_CLASSES
    )


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    seen, states = set(), survey.hass.states
    low = {
        it: level
        for it in survey.mirror.by_class["battery"]
        if (level := _level(states.get(it))) is not None and level <= _LOW
    }
    # A device's percentage sorts after its flag, and tells more.
    async for card in survey.cards(sorted(low, reverse=True)):
        level, owner = low[card.entity_id], card.device_id or card.entity_id
        if owner in seen:
            continue
        seen.add(owner)
        if not any(map(_is_recharged, survey.family(card))):
            urgent = level <= _NEARLY_EMPTY
            reading = f"at {level:g}%" if card.domain == "sensor" else "low"
            yield Finding(
                Severity.WARNING if urgent else Severity.INFO,
                Place("entity", card.entity_id),
                f"The battery of {survey.owner_name(card)} is {reading}.",
                f"# batteries are {'nearly empty' if urgent else 'getting low'}.",
            )


CHECK = Check("low_battery", _run)
