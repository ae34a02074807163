"""What a light reports after `light.turn_on`, whichever way its level and colour were given."""

import cmath
from collections.abc import Iterator, Mapping
import math
from typing import Any

from homeassistant.components.light import (
    DEFAULT_MAX_KELVIN,
    DEFAULT_MIN_KELVIN,
    brightness_supported,
    color_supported,
)
from homeassistant.core import State
from homeassistant.util import color as color_util

from .readings import STATE, Finding, Lacking, NoReceipt, Reading, equals, near, steps

type Data = Mapping[str, Any]

# The saturation up to which a lamp that has only shades of white can show a colour.
_WHITISH = 25


def turned_on(data: Data, before: State) -> Iterator[Finding]:
    """Yield what the light reports once it has taken the data of `light.turn_on`."""
    level = _level(data, before)
    if level == 0:
        yield equals(STATE, "off")
        return
    if "flash" in data:
        yield NoReceipt()
        return
    yield from _unknown_names(data)
    yield equals(STATE, "on")
    modes = before.attributes.get("supported_color_modes") or ()
    if level is not None:
        if not brightness_supported(modes):
            yield from [Lacking("brightness")] * (level < 255)
        elif before.state == "on" and (step := _step(data)):
            yield steps(before, "brightness", step, 0, 255)
        else:
            # Many lamps keep their level as a percentage.
            yield near(before, "brightness", level, rounding=1.3, tolerance=8)
    yield from _color(data, before, modes)
    if (effect := data.get("effect")) == "off":
        yield equals("effect", "off", None)
    elif effect:
        yield equals("effect", effect) if "effect" in before.attributes else Lacking("effects")


def _unknown_names(data: Data) -> Iterator[Lacking]:
    """Yield a colour or profile name that Home Assistant does not know.

    It would take an unknown colour for white, and skip an unknown profile.
    """
    if "color_name" in data and _named_color(data) is None:
        yield Lacking(f"colour named '{data['color_name']}'")
    if "profile" in data and not data.keys() & {"brightness", "hs_color"}:
        yield Lacking(f"profile '{data['profile']}'")


def _step(data: Data) -> int:
    return round(float(data.get("brightness_step", data.get("brightness_step_pct", 0) * 2.55)))


def _level(data: Data, before: State) -> int | None:
    if "brightness_step" in data or "brightness_step_pct" in data:
        start = before.attributes.get("brightness") or 0
        return max(0, min(255, start + _step(data)))
    if "brightness" in data:
        return int(data["brightness"])
    if "brightness_pct" in data:
        return round(255 * float(data["brightness_pct"]) / 100)
    white = data.get("white")
    return None if white is None or white is True else int(white)


def _color(data: Data, before: State, modes: Any) -> Iterator[Finding]:
    warmest = before.attributes.get("min_color_temp_kelvin", DEFAULT_MIN_KELVIN)
    coldest = before.attributes.get("max_color_temp_kelvin", DEFAULT_MAX_KELVIN)
    kelvin = data.get("color_temp_kelvin", 0)
    color = _hue_and_saturation(data, warmest, coldest)
    if "white" in data:
        yield equals("color_mode", "white") if "white" in modes else Lacking("white mode")
    elif color and color_supported(modes):
        yield _shows(before, color)
    elif color and (color[1] > _WHITISH or "color_temp" not in modes):
        yield Lacking("colours")
    elif (color or kelvin) and "color_temp" in modes:
        if color:
            kelvin = color_util.color_xy_to_temperature(*color_util.color_hs_to_xy(*color))
        nearest = min(max(kelvin, warmest), coldest)
        # Lamps count in whole mireds, which at 6,500 K are 42 K apart.
        yield near(before, "color_temp_kelvin", nearest, rounding=nearest**2 / 1e6, tolerance=150)
    elif kelvin and "rgbww" in modes:
        mixed = color_util.color_temperature_to_rgbww(kelvin, 255, warmest, coldest)
        yield from _color({"rgbww_color": mixed}, before, modes)
    elif kelvin and color_supported(modes):
        yield _shows(before, color_util.color_temperature_to_hs(kelvin))
    elif kelvin:
        yield Lacking("colour temperature")


def _hue_and_saturation(data: Data, warmest: int, coldest: int) -> tuple[float, float] | None:
    """Convert the requested colour to `hs_color`, which every lamp with colours reports."""
    if color := data.get("hs_color"):
        return float(color[0]), float(color[1])
    if color := data.get("xy_color"):
        return color_util.color_xy_to_hs(*color)
    if color := data.get("rgbww_color"):
        red, green, blue, cold, warm = color
        rgb = color_util.color_rgbww_to_rgb(red, green, blue, cold, warm, warmest, coldest)
    elif color := data.get("rgbw_color"):
        rgb = color_util.color_rgbw_to_rgb(*color)
    else:
        rgb = data.get("rgb_color") or _named_color(data)
    return color_util.color_RGB_to_hs(*rgb) if rgb else None


def _named_color(data: Data) -> Any:
    try:
        return color_util.color_name_to_rgb(data.get("color_name", ""))
    except ValueError:
        return None


def _shows(before: State, color: tuple[float, float]) -> Reading:
    """Expect a colour, loosely: a lamp replaces one that it cannot mix with the nearest that it can."""
    return near(before, "hs_color", color, rounding=0.04, tolerance=0.4, distance=_apart)


def _apart(*colors: tuple[float, float]) -> float:
    """Return the distance between two colours on the colour wheel, whose radius is 1."""
    one, other = (cmath.rect(saturation / 100, math.radians(hue)) for hue, saturation in colors)
    return abs(one - other)
