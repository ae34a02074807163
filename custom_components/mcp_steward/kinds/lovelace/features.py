"""Checking that a card and its features suit its entity. The frontend hides what does not."""

from collections.abc import Callable, Iterator
import re
from typing import Any

from homeassistant.components.light import (
    brightness_supported,
    color_supported,
    color_temp_supported,
)
from homeassistant.core import HomeAssistant, State

from ...compat.services import ServiceInfo
from ...model.near import nearest
from ...model.trees import Path
from ...model.validation import ValidationIssue
from ...model.values import as_list
from ..base import Workspace

type Test = Callable[[HomeAssistant, State], bool]


def _of(*domains: str) -> Test:
    return lambda _, state: state.domain in domains


def _takes(*services: str) -> Test:
    """Build a test of whether an entity supports these services, which know the features that they need."""

    def test(hass: HomeAssistant, state: State) -> bool:
        found = (ServiceInfo.find(hass, it) for it in services if it.startswith(f"{state.domain}."))
        return any(it is None or it.accepts(state.entity_id, None) for it in found)

    return test


def _player(service: str) -> Test:
    """Build such a test for a media player.

    One that is off passes, since many report fewer features then.
    """
    takes = _takes(f"media_player.{service}")
    return lambda hass, state: (
        takes(hass, state) or (state.domain == "media_player" and state.state in ("off", "standby"))
    )


def _light(*tests: Callable[[Any], bool]) -> Test:
    return lambda _, state: any(it(state.attributes.get("supported_color_modes")) for it in tests)


def _anything(_hass: HomeAssistant, _state: State) -> bool:
    return True


FEATURES: dict[str, Test] = {
    "alarm-modes": _of("alarm_control_panel"),
    "area-controls": _of(),
    "bar-gauge": _anything,
    "button": _of("button", "input_button", "scene", "script"),
    "climate-fan-modes": _takes("climate.set_fan_mode"),
    "climate-hvac-modes": _of("climate"),
    "climate-preset-modes": _takes("climate.set_preset_mode"),
    "climate-swing-horizontal-modes": _takes("climate.set_swing_horizontal_mode"),
    "climate-swing-modes": _takes("climate.set_swing_mode"),
    "counter-actions": _of("counter"),
    "cover-open-close": _takes("cover.open_cover", "cover.close_cover"),
    "cover-position": _takes("cover.set_cover_position"),
    "cover-position-favorite": _takes("cover.set_cover_position"),
    "cover-tilt": _takes("cover.open_cover_tilt", "cover.close_cover_tilt"),
    "cover-tilt-favorite": _takes("cover.set_cover_tilt_position"),
    "cover-tilt-position": _takes("cover.set_cover_tilt_position"),
    "date-set": _of("date", "datetime", "input_datetime"),
    "fan-direction": _takes("fan.set_direction"),
    "fan-oscillate": _takes("fan.oscillate"),
    "fan-preset-modes": lambda _, it: (
        it.domain == "fan" and bool(it.attributes.get("preset_modes"))
    ),
    "fan-speed": _takes("fan.set_percentage"),
    "humidifier-modes": _takes("humidifier.set_mode"),
    "humidifier-toggle": _of("humidifier"),
    "lawn-mower-commands": _of("lawn_mower"),
    "light-brightness": _light(brightness_supported),
    "light-color": _light(color_supported),
    "light-color-favorites": _light(color_supported, color_temp_supported),
    "light-color-temp": _light(color_temp_supported),
    "light-effect": lambda _, it: it.domain == "light" and "effect_list" in it.attributes,
    "lock-commands": _of("lock"),
    "lock-open-door": _takes("lock.open"),
    "media-player-playback": _of("media_player"),
    "media-player-sound-mode": _player("select_sound_mode"),
    "media-player-source": _player("select_source"),
    "media-player-volume-buttons": _player("volume_up"),
    "media-player-volume-slider": _player("volume_set"),
    "numeric-input": _of("input_number", "number"),
    "precipitation-forecast": _of("weather"),
    "select-options": _of("input_select", "select"),
    "target-humidity": _takes("climate.set_humidity", "humidifier.set_humidity"),
    "target-temperature": _takes("climate.set_temperature", "water_heater.set_temperature"),
    "temperature-forecast": _of("weather"),
    "timer-actions": _of("timer"),
    "timer-presets": _of("timer", "timer_list"),
    "toggle": _of("automation", "fan", "input_boolean", "light", "siren", "switch"),
    "trend-graph": _anything,
    "update-actions": _takes("update.install"),
    "vacuum-commands": _of("vacuum"),
    "vacuum-fan-speed": _takes("vacuum.set_fan_speed"),
    "valve-open-close": _takes("valve.open_valve", "valve.close_valve"),
    "valve-position": _takes("valve.set_valve_position"),
    "valve-position-favorite": _takes("valve.set_valve_position"),
    "water-heater-operation-modes": _of("water_heater"),
}
# Without the marks of an id, of a statistic, or of a template that a custom card fills in.
_NAME = re.compile(r"[^.:\[{$<]{1,200}")
_DOMAINS = {
    "alarm-panel": ("alarm_control_panel",),
    "humidifier": ("humidifier",),
    "light": ("light",),
    "media-control": ("media_player",),
    "plant-status": ("plant",),
    "sensor": ("sensor", "counter", "input_number", "number"),
    "thermostat": ("climate", "water_heater"),
    "todo-list": ("todo",),
    "weather-forecast": ("weather",),
}


def _names_for_ids(card: dict[str, Any], path: Path) -> Iterator[ValidationIssue]:
    """Yield each entity that is given by a name, for which the card would show an error."""
    given: list[tuple[Path, Any]] = [(("entity",), card.get("entity"))]
    for index, row in enumerate(rows if isinstance(rows := card.get("entities"), list) else ()):
        if not isinstance(row, dict):
            given.append((("entities", index), row))
        elif "type" not in row:
            given.append((("entities", index, "entity"), row.get("entity")))
    for place, text in given:
        if isinstance(text, str) and _NAME.fullmatch(text):
            yield ValidationIssue(f"A card takes an entity's id, not '{text}'.", (*path, *place))


def misfits(workspace: Workspace, card: dict[str, Any], path: Path) -> Iterator[ValidationIssue]:
    """Yield what a built-in card asks of its entity that the entity does not have."""
    yield from _names_for_ids(card, path)
    hass, entity_id = workspace.hass, str(card.get("entity"))
    state = None if entity_id in workspace.hidden else hass.states.get(entity_id)
    if state and state.domain not in (domains := _DOMAINS.get(card["type"], (state.domain,))):
        message = f"A {card['type']} card shows a {' or '.join(domains)} entity, not {entity_id}."
        yield ValidationIssue(message, (*path, "entity"))
    for index, feature in enumerate(as_list(card.get("features"))):
        name = feature.get("type") if isinstance(feature, dict) else None
        place = (*path, "features", index)
        if not isinstance(name, str):
            yield ValidationIssue("A feature needs a type.", place)
        elif name.startswith("custom:"):
            continue
        elif name not in FEATURES:
            yield ValidationIssue(
                f"No card feature '{name}'.", place, nearest(name, FEATURES), missing=True
            )
        elif state and not FEATURES[name](hass, state):
            fitting = [
                key for key, it in FEATURES.items() if it is not _anything and it(hass, state)
            ]
            message = f"{entity_id} does not support the feature '{name}', so it would not show."
            yield ValidationIssue(message, place, fitting, missing=True)
