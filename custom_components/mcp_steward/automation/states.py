"""The state that a command leaves an entity in."""

from collections.abc import Mapping
from typing import Any

from homeassistant.helpers.template import is_template_string

from ..model.effects import ANY

_ON_OFF = frozenset(
    {"automation", "fan", "humidifier", "input_boolean", "light", "remote", "siren", "switch"}
)
_ARM_MODES = ("away", "home", "night", "vacation", "custom_bypass")
FIXED_STATES = {
    **{f"{domain}.turn_{state}": state for domain in _ON_OFF for state in ("on", "off")},
    **{f"alarm_control_panel.alarm_arm_{mode}": f"armed_{mode}" for mode in _ARM_MODES},
    "alarm_control_panel.alarm_disarm": "disarmed",
    "alarm_control_panel.alarm_trigger": "triggered",
    "climate.turn_off": "off",
    "cover.close_cover": "closed",
    "cover.open_cover": "open",
    "lock.lock": "locked",
    "lock.unlock": "unlocked",
    "media_player.media_pause": "paused",
    "media_player.media_play": "playing",
    "timer.cancel": "idle",
    "timer.pause": "paused",
    "valve.close_valve": "closed",
    "valve.open_valve": "open",
}
"""The services that always lead to the same state."""
_SERVICES = {(service.partition(".")[0], state): service for service, state in FIXED_STATES.items()}
_FROM_DATA = {
    "climate.set_hvac_mode": "hvac_mode",
    "input_select.select_option": "option",
    "select.select_option": "option",
}
_LEVELS = ("brightness", "brightness_pct", "percentage")

_TWO_STATES = ("automation", "binary_sensor", "fan", "input_boolean", "light", "schedule", "switch")
STATES = {
    **dict.fromkeys((*_TWO_STATES, "script", "siren", "update", "calendar"), ("on", "off")),
    **dict.fromkeys(("cover", "valve"), ("open", "closed", "opening", "closing")),
    "lock": ("locked", "unlocked", "locking", "unlocking", "open", "opening", "jammed"),
    "sun": ("above_horizon", "below_horizon"),
    "timer": ("idle", "active", "paused"),
}
"""The states of the domains that have a fixed set."""

ON_THE_WAY = {
    "closed": "closing",
    "open": "opening",
    "locked": "locking",
    "unlocked": "unlocking",
    "disarmed": "disarming",
    "triggered": "pending",
    **{f"armed_{mode}": "arming" for mode in _ARM_MODES},
}
"""The state that an entity may pass through before it reaches another."""


def predict(service: str, data: Mapping[str, Any], current: str | None = None) -> str | None:
    """Return the state after the service has run, or None if that cannot be told."""
    domain, _, name = service.partition(".")
    if name == "toggle" and domain in _ON_OFF and current in ("on", "off"):
        return predict(f"{domain}.turn_{'off' if current == 'on' else 'on'}", data)
    if service in _FROM_DATA:
        value = data.get(_FROM_DATA[service])
        return (
            str(value)
            if isinstance(value, (str, int)) and not is_template_string(str(value))
            else None
        )
    if service == "alarmo.arm":
        # The most used alarm integration has a service of its own for arming.
        mode = str(data.get("mode", "away")).removeprefix("armed_")
        return next((f"armed_{it}" for it in _ARM_MODES if it.startswith(mode)), None)
    if service in ("valve.set_valve_position", "cover.set_cover_position"):
        return "closed" if _number(data.get("position")) == 0 else None
    if name == "turn_on" and domain in ("light", "fan"):
        return _after_turning_on(data)
    return FIXED_STATES.get(service)


def _after_turning_on(data: Mapping[str, Any]) -> str | None:
    levels = [_number(data[key]) for key in _LEVELS if key in data]
    if None in levels or any(str(key).startswith("brightness_step") for key in data):
        return None
    # Home Assistant rounds a level down to off.
    if any(level is not None and level < 1 for level in levels):
        return "off" if 0 in levels else None
    return "on"


def _number(value: Any) -> float | None:
    try:
        return float(value)
    except TypeError, ValueError:
        return None


def service_for(domain: str, state: str | None) -> str:
    """Return the service with which a scene would bring an entity to the state."""
    return _SERVICES.get((domain, state or ""), f"{domain}.{ANY}")
