"""What a thermostat is wired to, read from the object that its integration loaded."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from homeassistant.core import HomeAssistant

from ..model.values import as_list
from . import lookups
from .entities import live_entity, live_platform

_VERSATILE = "versatile_thermostat"
# It keeps these attributes out of the recorder, so only its binary sensors have their past.
_PAUSES = {"window": "open_window", "overpowering": "load_shedding", "safety": "safety"}


@dataclass(frozen=True, kw_only=True, slots=True)
class Parts:
    """The entities around one room's thermostat."""

    thermostat: str | None = None
    room: str | None = None
    outdoor: str | None = None
    heaters: tuple[str, ...] = ()
    inverted: bool = False
    """The heaters heat while their switches are off."""
    pauses: Mapping[str, str] = field(default_factory=dict)
    """Binary sensors, with what it means that one is on."""
    cycle_minutes: int | None = None
    unsupported: str | None = None
    """Why its switches say nothing about classic TPI."""


def _generic(entity: Any) -> Parts:
    return Parts(room=entity.sensor_entity_id, heaters=(entity.heater_entity_id,))


def _versatile(entity: Any) -> Parts:
    # Its own entry, merged with the central one.
    config = entity.entry_infos
    if (kind := config.get("thermostat_type")) != "thermostat_over_switch":
        return Parts(unsupported=f"it is a {kind}")
    if (function := config.get("proportional_function")) != "tpi":
        return Parts(unsupported=f"it uses the algorithm {function}")
    if config.get("auto_tpi_mode"):
        return Parts(unsupported="Auto-TPI tunes it")
    find = partial(lookups.entity_id, entity.hass)
    pauses = {
        find("binary_sensor", _VERSATILE, f"{config.get('name')}_{key}_state"): meaning
        for key, meaning in _PAUSES.items()
    }
    return Parts(
        room=config.get("temperature_sensor_entity_id"),
        outdoor=config.get("external_temperature_sensor_entity_id"),
        heaters=tuple(as_list(config.get("underlying_entity_ids"))),
        inverted=bool(config.get("inverse_switch_command")),
        pauses={key: it for key, it in pauses.items() if key},
        cycle_minutes=round(entity.cycle_min),
    )


_READERS: dict[str | None, Callable[[Any], Parts]] = {
    "generic_thermostat": _generic,
    _VERSATILE: _versatile,
}


def configured_parts(hass: HomeAssistant, entity_id: str) -> Parts:
    """Return what the thermostat's configuration tells, which for most integrations is nothing."""
    read = _READERS.get(live_platform(hass, entity_id))
    try:
        return read(live_entity(hass, entity_id)) if read else Parts()
    except AttributeError:
        return Parts(unsupported="this version of its integration is not understood")
