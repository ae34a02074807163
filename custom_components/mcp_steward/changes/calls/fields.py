"""Service fields that an entity constrains beforehand and reports afterwards."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from homeassistant.core import State

from ...graph.tuning import TPI, current
from ...model.errors import Code, StewardError

_STATE = "state"


@dataclass(frozen=True, slots=True)
class Field:
    """Names of the attributes that belong to one service field."""

    reported: str
    options: str | None = None
    bounds: tuple[str, str] | None = None
    tolerance: float = 0
    scale: float = 1
    clamps: bool = False
    """Among several entities, each takes the nearest value that it can."""
    nested: bool = False
    """Reported deep in the attributes, and not at all while the entity reloads to take it."""


_TEMPERATURE = ("min_temp", "max_temp")
_FIELDS: dict[str, dict[str, Field]] = {
    "climate": {
        "temperature": Field("temperature", bounds=_TEMPERATURE, tolerance=0.5),
        "target_temp_low": Field("target_temp_low", bounds=_TEMPERATURE, tolerance=0.5),
        "target_temp_high": Field("target_temp_high", bounds=_TEMPERATURE, tolerance=0.5),
        "humidity": Field("humidity", bounds=("min_humidity", "max_humidity"), tolerance=1),
        "hvac_mode": Field(_STATE, "hvac_modes"),
        **{name: Field(name, f"{name}s") for name in ("fan_mode", "preset_mode", "swing_mode")},
        **{name: Field(name, tolerance=1e-6, nested=True) for name in TPI},
    },
    "cover": {
        "position": Field("current_position", tolerance=3),
        "tilt_position": Field("current_tilt_position", tolerance=3),
    },
    "fan": {
        "percentage": Field("percentage", tolerance=1),
        "preset_mode": Field("preset_mode", "preset_modes"),
        "oscillating": Field("oscillating"),
        "direction": Field("direction"),
    },
    "humidifier": {
        "humidity": Field("humidity", bounds=("min_humidity", "max_humidity"), tolerance=1),
        "mode": Field("mode", "available_modes"),
    },
    "light": {
        "brightness": Field("brightness", tolerance=3),
        "brightness_pct": Field("brightness", tolerance=3, scale=2.55),
        "color_temp_kelvin": Field(
            "color_temp_kelvin",
            bounds=("min_color_temp_kelvin", "max_color_temp_kelvin"),
            tolerance=100,
            clamps=True,
        ),
        "effect": Field("effect", "effect_list"),
    },
    "media_player": {
        "volume_level": Field("volume_level", tolerance=0.035),
        "is_volume_muted": Field("is_volume_muted"),
        "source": Field("source", "source_list"),
        "sound_mode": Field("sound_mode", "sound_mode_list"),
    },
    "vacuum": {"fan_speed": Field("fan_speed", "fan_speed_list")},
    "valve": {"position": Field("current_position", tolerance=3)},
    "water_heater": {
        "temperature": Field("temperature", bounds=_TEMPERATURE, tolerance=0.5),
        "operation_mode": Field("operation_mode", "operation_list"),
    },
    **{
        domain: {"value": Field(_STATE, bounds=("min", "max"), tolerance=1e-6)}
        for domain in ("number", "input_number")
    },
    **{domain: {"option": Field(_STATE, "options")} for domain in ("select", "input_select")},
    **{domain: {"value": Field(_STATE)} for domain in ("text", "input_text")},
    "counter": {"value": Field(_STATE, bounds=("minimum", "maximum"), tolerance=1e-6)},
}


def _given(state: State, data: Mapping[str, Any]) -> Iterator[tuple[str, Field, Any]]:
    for name, field in _FIELDS.get(state.domain, {}).items():
        if name in data:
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


def readings(state: State, data: Mapping[str, Any]) -> Iterator[tuple[str, Any, bool]]:
    """Yield each attribute that the data set, its value now, and whether that is what was asked."""
    for _, field, wanted in _given(state, data):
        value = state.state if field.reported == _STATE else state.attributes.get(field.reported)
        if field.nested and (value := current(state, field.reported)) is None:
            yield field.reported, "not reported", False
        if value is None:
            # A plain on/off light among dimmers has no brightness to report.
            continue
        if not field.tolerance:
            yield field.reported, value, value == wanted
            continue
        # A fan with three speeds rounds up to the next one.
        tolerance = max(field.tolerance, state.attributes.get("percentage_step") or 0)
        low, high = (state.attributes.get(key, wanted) for key in field.bounds or ("", ""))
        nearest = min(max(wanted, low), high) if field.clamps else wanted
        try:
            yield field.reported, value, abs(float(value) - nearest * field.scale) <= tolerance
        except ValueError:
            yield field.reported, value, False
