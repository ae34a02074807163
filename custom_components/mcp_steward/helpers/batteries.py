"""Which batteries are low."""

from collections.abc import Iterable

from homeassistant.core import HomeAssistant, State

LOW, NEARLY_EMPTY = 20, 10


def low_batteries(hass: HomeAssistant, entity_ids: Iterable[str]) -> dict[str, float]:
    """Return the percentage of each battery entity that is low. A flag counts as nearly empty."""
    return {
        it: level
        for it in entity_ids
        if (level := _level(hass.states.get(it))) is not None and level <= LOW
    }


def _level(state: State | None) -> float | None:
    if state is None or state.domain not in ("sensor", "binary_sensor"):
        return None
    if state.domain == "binary_sensor":
        return NEARLY_EMPTY if state.state == "on" else None
    # Some batteries report volts.
    percent = state.attributes.get("unit_of_measurement") == "%"
    return float(state.state) if percent and state.state.replace(".", "", 1).isdecimal() else None
