"""Checking whether a new entity's values can continue another entity's history and statistics."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Final

from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util

from ...compat import lookups
from ...compat.recorded_ids import last_count
from ...compat.recorder import has_recorder
from ...compat.statistics import Metadata, converter_of, metadata, usual_spelling
from ...kinds.registries.entity_settings import convertible_units
from ...model.errors import Code, StewardError
from .predecessors import Predecessor

_UNIT: Final = "unit_of_measurement"
# Home Assistant takes a meter that falls below this share of its reading to have been reset.
_RESET_SHARE = 0.9


@dataclass(frozen=True, slots=True)
class Continuity:
    """What it takes for the values to go on, and what will not."""

    unit: str | None
    """What the newcomer is to be converted to, so that thresholds keep their meaning."""
    warnings: list[str]


def _trait(hass: HomeAssistant, entity_id: str, key: str) -> Any:
    """Read an attribute, also of an entity that has no state."""
    if state := hass.states.get(entity_id):
        return state.attributes.get(key)
    entry = lookups.entity(hass, entity_id)
    return entry and ({_UNIT: entry.unit_of_measurement} | dict(entry.capabilities or {})).get(key)


async def continuity(hass: HomeAssistant, old: Predecessor, new: er.RegistryEntry) -> Continuity:
    """Compare two entities of one domain, and refuse values that cannot be continued."""
    old_id, new_id = old.entity_id, new.entity_id
    meta = (await metadata(hass, old_id)).get(old_id) if has_recorder(hass) else None
    stored, unit = meta[_UNIT] if meta else None, _trait(hass, new_id, _UNIT)
    shown = _trait(hass, old_id, _UNIT) if old.item else old.settings.get("unit", stored)
    for other in (*([stored] if meta else ()), *([shown] if old.item or shown else ())):
        if not _converts(hass, unit, other):
            raise _refusal(
                f"{old_id} is in {other or 'no unit'} and {new_id} in {unit or 'no unit'}, "
                "which cannot be converted."
            )
    warnings, wanted = [], None
    if shown and unit and not _is_same(hass, shown, unit):
        if shown in convertible_units(new):
            wanted = shown
        else:
            warnings.append(f"{old_id} changes from {shown} to {unit}. Check what compares it.")
    sorts = [it.original_device_class for it in (old.entry, new) if it]
    if new.domain == "sensor" and all(sorts) and len({*sorts}) > 1:
        warnings.append(f"{old_id} measured {sorts[0]}, and {new_id} measures {sorts[1]}.")
    if meta:
        warnings += await _statistics(hass, meta, new_id)
    return Continuity(wanted, warnings)


def _refusal(message: str) -> StewardError:
    return StewardError(
        Code.INVALID, message, next="To point its users at the other one, use mode: replace."
    )


def _is_same(hass: HomeAssistant, one: str | None, other: str | None) -> bool:
    if one and other and has_recorder(hass):
        return usual_spelling(one) == usual_spelling(other)
    return (one or None) == (other or None)


def _converts(hass: HomeAssistant, one: str | None, other: str | None) -> bool:
    converter = converter_of(other) if one and other else None
    return _is_same(hass, one, other) or bool(converter and one in converter.VALID_UNITS)


async def _statistics(hass: HomeAssistant, meta: Metadata, new_id: str) -> list[str]:
    old_id, state_class = meta["statistic_id"], _trait(hass, new_id, "state_class")
    if state_class is None:
        return [f"The statistics of {old_id} end here, since {new_id} has no state class."]
    if meta["has_sum"] != str(state_class).startswith("total"):
        meter, other = (old_id, new_id) if meta["has_sum"] else (new_id, old_id)
        raise _refusal(f"{meter} is a meter and {other} is not, so their statistics do not join.")
    if not meta["has_sum"]:
        return []
    jump = await _jump(hass, meta, new_id)
    if jump is not None and round(jump, 3) == 0:
        return []
    amount = (
        "may jump" if jump is None else f"will jump by {jump:+,.3f} {meta[_UNIT] or ''}".strip()
    )
    warning = (
        f"The total of {old_id} {amount} in the hour of the take-over, and so may a utility meter "
        "that counts from it. Once that hour is over, mend it with ha_operate: kind statistic, "
        "operation correct."
    )
    return [warning]


async def _jump(hass: HomeAssistant, meta: Metadata, new_id: str) -> float | None:
    """Work out what the recorder will add to a meter's total for the newcomer's first reading."""
    key, state = meta["statistic_id"], hass.states.get(new_id)
    if (last := await last_count(hass, key, hourly=False)) is None:
        # The recorder adds up from its 5-minute rows. Once those are purged, it starts from zero.
        hour = await last_count(hass, key, hourly=True)
        return -float(hour["sum"] or 0) if hour else 0
    if state is None or last["state"] is None:
        return None
    reading = None
    with suppress(ValueError):
        reading = float(state.state)
    if reading is None:
        return None
    unit, stored = state.attributes.get(_UNIT), meta[_UNIT]
    if not _is_same(hass, unit, stored):
        reading = converter_of(stored).convert(reading, unit, stored)
    if state.attributes.get("state_class") == "total_increasing":
        is_reset = reading < _RESET_SHARE * last["state"]
    else:
        since = dt_util.parse_datetime(str(state.attributes.get("last_reset")))
        is_reset = since is not None and since.timestamp() != last["last_reset"]
    return float(reading if is_reset else reading - last["state"])
