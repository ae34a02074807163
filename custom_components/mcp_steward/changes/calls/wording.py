"""Results and values in words that can be read aloud."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant, State
from homeassistant.util import color as color_util

from .expectation import Expectation
from .readings import STATE, number

_PERCENTAGES = {
    "brightness": ("brightness", 255),
    "volume_level": ("volume", 1),
    "current_position": ("position", 100),
    "current_tilt_position": ("tilt", 100),
    "percentage": ("speed", 100),
    "humidity": ("humidity", 100),
    "current_humidity": ("measured humidity", 100),
}
_TEMPERATURES = {
    "temperature": "set to",
    "current_temperature": "measured",
    "target_temp_low": "heating to",
    "target_temp_high": "cooling to",
}
_FLAGS = {"is_volume_muted": ("not muted", "muted"), "is_on": ("switched off", "switched on")}
_NAMES = {"media_title": "title", "media_artist": "artist", "hvac_action": "now"}
_COLORS = (
    *("red", "orange", "yellow", "green", "turquoise", "blue", "purple", "magenta"),
    *("pink", "white"),
)
TIMESTAMPED = ("scene", "button", "input_button", "notify", "tts")
"""The domains whose state is only the time of their last use."""
_COUNTED = ("calendar", "timer_list", "todo")
_NUMBERS = ("counter", "input_number", "number")


def sentence(hass: HomeAssistant, groups: Mapping[str, Sequence[str]]) -> str:
    """Word a call's result. Entities that report the same are counted, and one alone is named."""

    def part(words: str, ids: Sequence[str]) -> str:
        if len(ids) > 1:
            return f"{len(ids)} {words}" if words.isalpha() else f"{len(ids)} devices: {words}"
        state = hass.states.get(ids[0])
        return f"{state.name if state else ids[0]}: {words}"

    return "; ".join(part(words, ids) for words, ids in groups.items())


def label(
    hass: HomeAssistant,
    entity_id: str,
    expectation: Expectation,
    show: Callable[[State], str],
    *,
    obeyed: bool,
) -> str:
    """Say what an entity reports of all that a command was to change."""
    state, readings = hass.states.get(entity_id), expectation.readings
    if state is None or state.state == STATE_UNAVAILABLE:
        return STATE_UNAVAILABLE
    if state.domain in TIMESTAMPED or not (expectation.confirmable or readings):
        return "done" if expectation.confirmable else "sent"
    if state.domain in _COUNTED and readings:
        return ", ".join(it.done or "done" for it in readings) if obeyed else "sent"
    values = {it.name: it.shown(state) for it in readings if it.name != STATE}
    if values.pop("media_content_id", None) or (state.state == "playing" and not values):
        values["media_title"] = state.attributes.get("media_title")
    said = [phrase(hass, state, name, value) for name, value in values.items()]
    if not any(said) or any(it.name == STATE for it in readings):
        unit = state.attributes.get("unit_of_measurement")
        is_number = state.domain in _NUMBERS
        said.insert(0, f"at {quantity(show(state), unit)}" if is_number else show(state))
    text = ", ".join(filter(None, said)) + " (assumed)" * (not expectation.confirmable)
    return ", ".join([text, *(f"has no {feature}" for feature in expectation.lacking)])


def quantity(value: object, unit: object = None) -> str:
    """Write a number without needless decimals, with its unit. Any other value stays as it is."""
    text = str(value)
    if "." in text and (amount := number(value)) is not None:
        text = (
            f"{amount:.3f}".rstrip("0").removesuffix(".") if abs(amount) >= 1 else f"{amount:.4g}"
        )
    return f"{text}{'' if str(unit)[0] in '%°' else ' '}{unit}" if unit else text


def phrase(hass: HomeAssistant, state: State, name: str, value: Any) -> str | None:
    """Word one attribute, as "volume 30%". None if it cannot be said in a few words."""
    amount, attributes = number(value), state.attributes
    if name in _PERCENTAGES and amount is not None:
        word, whole = _PERCENTAGES[name]
        return f"{word} {amount * 100 / whole:.0f}%"
    if name in _TEMPERATURES and amount is not None:
        own = attributes.get("temperature_unit")
        degrees = quantity(value, own or hass.config.units.temperature_unit)
        return degrees if state.domain == "weather" else f"{_TEMPERATURES[name]} {degrees}"
    if name == "hs_color" and value:
        return _color_name(value)
    word = _NAMES.get(name) or name.removesuffix("_kelvin").replace("_", " ")
    if isinstance(value, bool):
        return _FLAGS.get(name, (f"{word} off", f"{word} on"))[value]
    if isinstance(value, (int, float)):
        unit = "K" if name.endswith("_kelvin") else attributes.get(f"{name}_unit")
        return f"{word} {quantity(value, unit)}"
    return f"{word} {value}" if value and isinstance(value, str) else None


def _color_name(hue_and_saturation: tuple[float, float]) -> str:
    def distance(name: str) -> float:
        hue, saturation = color_util.color_RGB_to_hs(*color_util.color_name_to_rgb(name))
        turn = abs((hue - hue_and_saturation[0] + 180) % 360 - 180)
        return turn * saturation / 100 + abs(saturation - hue_and_saturation[1]) / 2

    return min(_COLORS, key=distance)
