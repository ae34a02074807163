"""Testing the value that an effect sets, whichever field, unit or service it is set through."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import Any

import probatio

from homeassistant.core import State
from homeassistant.helpers import config_validation as cv

from ..automation.templates.values import UNDEFINED, Fields, Items, Literal, Undefined, Value, union
from ..model.effects import ANY, Effect
from ..model.values import VALUELESS


class Match(IntEnum):
    """Whether a rule is about an effect."""

    NO = 0
    MAYBE = 1
    YES = 2


class _Vague(Enum):
    """What is known of a value that only a run would tell."""

    ANYTHING = auto()
    HIGHER = auto()
    LOWER = auto()
    UNTOUCHED = auto()


type _Options = list[Any]
"""The values of which one comes about. Each is plain data or `_Vague`."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Quantity:
    """One setting of an entity, with all the ways to set it."""

    domains: tuple[str, ...]
    fields: Mapping[str, float]
    """The fields that a rule can name it by, each with its unit as a multiple of the attribute's."""
    also: tuple[str, ...] = ()
    """Further fields that set it, as a scene's attributes do."""
    steps: Mapping[str, float] = field(default_factory=dict)
    """The fields that add to it, with their units."""
    presets: tuple[str, ...] = ()
    """The fields that set it to a value which only the device knows."""
    services: Mapping[str, Any] = field(default_factory=dict)
    """The services that set it without a field, with the value that each gives."""
    attribute: str | None = None
    """Where the entity reports it. None for its state."""


_ANYTHING, _HIGHER, _LOWER = _Vague.ANYTHING, _Vague.HIGHER, _Vague.LOWER
_PERCENT = 255 / 100
_NEXT_OPTION = ("select_first", "select_last", "select_next", "select_previous", "set_options")
_QUANTITIES = (
    Quantity(
        domains=("climate", "water_heater"),
        fields={"temperature": 1},
        also=("target_temp_low", "target_temp_high"),
        presets=("preset_mode",),
    ),
    Quantity(
        domains=("climate",),
        fields={"hvac_mode": 1},
        also=("state",),
        services={"turn_off": "off", "turn_on": _ANYTHING, "toggle": _ANYTHING},
    ),
    Quantity(domains=("water_heater",), fields={"operation_mode": 1}, also=("state",)),
    Quantity(domains=("climate", "humidifier"), fields={"humidity": 1}, presets=("mode",)),
    Quantity(
        domains=("light",),
        fields={"brightness": 1, "brightness_pct": _PERCENT},
        also=("white",),
        steps={"brightness_step": 1, "brightness_step_pct": _PERCENT},
        presets=("profile",),
        attribute="brightness",
    ),
    Quantity(
        domains=("media_player",),
        fields={"volume_level": 1},
        services={"volume_up": _HIGHER, "volume_down": _LOWER},
    ),
    Quantity(
        domains=("cover", "valve"),
        fields={"position": 1},
        also=("current_position",),
        services={
            **dict.fromkeys(("open_cover", "open_valve"), 100),
            **dict.fromkeys(("close_cover", "close_valve"), 0),
            "toggle": _ANYTHING,
        },
    ),
    Quantity(
        domains=("cover",),
        fields={"tilt_position": 1},
        also=("current_tilt_position",),
        services={"open_cover_tilt": 100, "close_cover_tilt": 0, "toggle_cover_tilt": _ANYTHING},
    ),
    Quantity(
        domains=("fan",),
        fields={"percentage": 1},
        presets=("preset_mode",),
        services={"increase_speed": _HIGHER, "decrease_speed": _LOWER},
    ),
    Quantity(
        domains=("counter", "input_number", "number", "input_text", "text"),
        fields={"value": 1},
        also=("state",),
        services={"increment": _HIGHER, "decrement": _LOWER, "reset": _ANYTHING},
    ),
    Quantity(
        domains=("input_select", "select"),
        fields={"option": 1},
        also=("state",),
        services=dict.fromkeys(_NEXT_OPTION, _ANYTHING),
    ),
)


def quantity_of(name: str, effect: Effect) -> Quantity | None:
    """Return what a field of service data stands for on the effect's entity, if it is well known."""
    domain = (effect.entity_id or "").partition(".")[0]
    return next((it for it in _QUANTITIES if name in it.fields and domain in it.domains), None)


def value_matches(test: Mapping[str, Any], value: Any) -> bool:
    """Tell whether a known value passes all parts of a rule's test."""
    if "equals" in test and not _is_equal(test["equals"], value):
        return False
    if "contains" in test and test["contains"].lower() not in str(value).lower():
        return False
    if "above" not in test and "below" not in test:
        return True
    if (number := _number(value)) is None:
        return False
    return ("above" not in test or number > test["above"]) and (
        "below" not in test or number < test["below"]
    )


def effect_matches(test: Mapping[str, Any], name: str, effect: Effect, now: State | None) -> Match:
    """Test what an effect sets the field `name` to. `now` is the state that it finds, if known."""
    if quantity := quantity_of(name, effect):
        ways = list(_ways_to_set(quantity, quantity.fields[name], effect, now))
    else:
        options = _options(_at(effect.data, name)) if effect.data else []
        # What a template leaves open is no temperature on a lamp.
        if effect.entity_id and any(name in it.fields for it in _QUANTITIES):
            options = [it for it in options if not isinstance(it, _Vague)]
        ways = [options]
    return max((_one_of(_matches(test, it) for it in way) for way in ways), default=Match.NO)


def _ways_to_set(
    quantity: Quantity, unit: float, effect: Effect, now: State | None
) -> Iterator[_Options]:
    """Yield, in the rule's unit, the values that each of the effect's fields can lead to."""
    service = effect.action.partition(".")[2]
    if effect.data is None and service == ANY:
        yield [_ANYTHING]
    # A scene also lists the brightness of a lamp that it turns off.
    data = effect.data if service != "turn_off" or "climate" in quantity.domains else None
    given = {
        key: _options(own)
        for key in (*quantity.fields, *quantity.also, *quantity.steps, *quantity.presets)
        if data and (own := _at(data, key)) != UNDEFINED
    }
    for key, options in given.items():
        if key in quantity.presets:
            yield [_Vague.UNTOUCHED if it in (None, "none") else _ANYTHING for it in options]
        elif key in quantity.steps:
            steps = (_scaled(it, quantity.steps[key]) for it in options)
            yield [_scaled(_stepped(quantity, it, now), 1 / unit) for it in steps]
        else:
            yield [_scaled(it, quantity.fields.get(key, 1) / unit) for it in options]
    if service in quantity.services and not given.keys() & {*quantity.also}:
        value, step = quantity.services[service], _number(now and now.attributes.get("step"))
        if step and value in (_HIGHER, _LOWER):
            value = _stepped(quantity, step if value is _HIGHER else -step, now)
        yield [value]


def _stepped(quantity: Quantity, step: Any, now: State | None) -> Any:
    if (size := _number(step)) is None:
        return step
    if now is None or now.state in VALUELESS:
        return _HIGHER if size > 0 else _LOWER
    start = now.attributes.get(quantity.attribute) if quantity.attribute else now.state
    # A lamp that is off reports no brightness.
    return (_number(start) or 0) + size


def _scaled(value: Any, factor: float) -> Any:
    number = _number(value)
    return value if number is None or factor == 1 else round(number * factor, 6)


def _at(data: Value, path: str) -> Value:
    for key in path.split("."):
        data = union(_field(it, key) for it in data)
    return data


def _field(option: Any, key: str) -> Value:
    if isinstance(option, Fields):
        return dict(option.fields).get(key, option.rest)
    if isinstance(option, Items):
        return Value(Items(tuple(_at(it, key) for it in option.items), option.exact))
    return UNDEFINED if isinstance(option, (Literal, Undefined)) else Value(option)


def _options(value: Value) -> _Options:
    """Return plain options. A list stays a list, of its items' options."""
    return [
        it.value
        if isinstance(it, Literal)
        else [_options(own) for own in it.items]
        if isinstance(it, Items)
        else _Vague.UNTOUCHED
        if isinstance(it, Undefined)
        else _ANYTHING
        for it in value
    ]


def _matches(test: Mapping[str, Any], option: Any) -> Match:
    if isinstance(option, list):
        return max((_one_of(_matches(test, it) for it in own) for own in option), default=Match.NO)
    if option is None or option is _Vague.UNTOUCHED:
        return Match.NO
    if not isinstance(option, _Vague):
        return Match.YES if value_matches(test, option) else Match.NO
    # Turning something down never takes it over an upper limit, nor up under a lower one.
    away = {_LOWER: {"above"}, _HIGHER: {"below"}}.get(option)
    return Match.NO if test.keys() - {"path"} == away else Match.MAYBE


def _one_of(matches: Iterable[Match]) -> Match:
    found = set(matches) or {Match.NO}
    return found.pop() if len(found) == 1 else Match.MAYBE


def _is_equal(wanted: Any, value: Any) -> bool:
    """Compare as Home Assistant reads service data: 25 is "25.0", and true is "on"."""
    if isinstance(wanted, bool):
        with suppress(probatio.Invalid):
            return cv.boolean(value) is wanted
    if (number := _number(wanted)) is not None:
        return number == _number(value)
    return str(value).lower() == str(wanted).lower()


def _number(value: Any) -> float | None:
    with suppress(TypeError, ValueError, OverflowError):
        return float(value)
    return None
