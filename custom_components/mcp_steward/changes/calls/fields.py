"""Service fields that an entity constrains beforehand and reports afterwards."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from homeassistant.core import State
from homeassistant.helpers import config_validation as cv

from ...model.errors import Code, StewardError
from .readings import STATE, Reading, equals, near, number


@dataclass(frozen=True, slots=True)
class Field:
    """Names of the attributes that belong to one service field."""

    reported: str | None
    """Where the entity reports it. None if it takes a rule of its own to compare."""
    options: str | None = None
    bounds: tuple[str, str] | None = None
    tolerance: float | str | None = None
    """How far a device may round a number, or the attribute that holds its step."""
    is_flag: bool = False
    clamps: bool = False
    """Among several entities, each takes the nearest value that it can."""


def _temperature(name: str) -> Field:
    return Field(name, bounds=("min_temp", "max_temp"), tolerance=0.5)


_HUMIDITY = Field("humidity", bounds=("min_humidity", "max_humidity"), tolerance=2.5)
_CLIMATE_MODES = ("fan_mode", "preset_mode", "swing_mode", "swing_horizontal_mode")
FIELDS: dict[str, dict[str, Field]] = {
    "climate": {
        **{it: _temperature(it) for it in ("temperature", "target_temp_low", "target_temp_high")},
        "humidity": _HUMIDITY,
        "hvac_mode": Field(STATE, "hvac_modes"),
        **{name: Field(name, f"{name}s") for name in _CLIMATE_MODES},
    },
    "cover": {"tilt_position": Field("current_tilt_position", tolerance=3)},
    "fan": {
        "preset_mode": Field("preset_mode", "preset_modes"),
        "oscillating": Field("oscillating", is_flag=True),
        "direction": Field("direction"),
    },
    "humidifier": {"humidity": _HUMIDITY, "mode": Field("mode", "available_modes")},
    "light": {
        "color_temp_kelvin": Field(
            None, bounds=("min_color_temp_kelvin", "max_color_temp_kelvin"), clamps=True
        ),
        "effect": Field(None, "effect_list"),
    },
    "media_player": {
        "volume_level": Field("volume_level", tolerance=0.035),
        "is_volume_muted": Field("is_volume_muted", is_flag=True),
        "source": Field("source", "source_list"),
        "sound_mode": Field("sound_mode", "sound_mode_list"),
        "shuffle": Field("shuffle", is_flag=True),
        "repeat": Field("repeat"),
        "seek_position": Field("media_position", tolerance=5),
    },
    "remote": {"activity": Field("current_activity")},
    "vacuum": {"fan_speed": Field("fan_speed", "fan_speed_list")},
    "water_heater": {
        "temperature": _temperature("temperature"),
        "operation_mode": Field(STATE, "operation_list"),
    },
    **{
        domain: {"value": Field(STATE, bounds=("min", "max"), tolerance="step")}
        for domain in ("number", "input_number")
    },
    **{domain: {"option": Field(STATE, "options")} for domain in ("select", "input_select")},
    **{domain: {"value": Field(STATE)} for domain in ("text", "input_text")},
    "counter": {"value": Field(STATE, bounds=("minimum", "maximum"), tolerance=0)},
}


def _given(state: State, data: Mapping[str, Any]) -> Iterator[tuple[str, Field, Any]]:
    for name, field in FIELDS.get(state.domain, {}).items():
        if data.get(name) is not None:
            yield name, field, data[name]


def misfits(state: State, data: Mapping[str, Any], *, alone: bool) -> Iterator[StewardError]:
    """Yield an error for each validated value that the entity would not take."""
    attributes = state.attributes
    for name, field, value in _given(state, data):
        options = attributes.get(field.options or "")
        if options and value not in options and value != "off":
            yield StewardError(
                Code.INVALID,
                f"{state.entity_id} has no {name} '{value}'.",
                options=list(options)[:50],
            )
        low, high = (attributes.get(key) for key in field.bounds or ("", ""))
        if (
            low is not None
            and high is not None
            and not low <= value <= high
            and (alone or not field.clamps)
        ):
            yield StewardError(
                Code.INVALID, f"{state.entity_id} takes {name} from {low} to {high}, not {value}."
            )


def field_readings(data: Mapping[str, Any], before: State) -> Iterator[Reading]:
    """Yield a reading for each field of the data that the entity reports as it was given."""
    for _, field, value in _given(before, data):
        if field.reported is None:
            continue
        if field.tolerance is None:
            yield equals(field.reported, cv.boolean(value) if field.is_flag else value)
        elif (wanted := number(value)) is not None:
            step = field.tolerance
            tolerance = before.attributes.get(step) or 0 if isinstance(step, str) else step
            rounding = 1e-6 if isinstance(step, str) else tolerance / 8
            yield near(before, field.reported, wanted, tolerance=tolerance, rounding=rounding)
