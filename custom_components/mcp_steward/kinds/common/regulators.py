"""Thermostats and hygrostats, which work a switch by themselves."""

from dataclasses import replace

from ...automation.behavior import Behavior, Revision
from ...automation.parser import parse_actions

SWITCH_KEYS = {"generic_hygrostat": "humidifier", "generic_thermostat": "heater"}
"""The option that names the switch, by integration."""


def regulating(owner: str, behavior: Behavior) -> Revision:
    """Describe that a regulator can turn its switch on or off as soon as it is loaded."""
    target = {"entity_id": list(behavior.wrapped)}
    calls = [{"action": f"homeassistant.turn_{it}", "target": target} for it in ("on", "off")]
    return Revision(owner, None, replace(behavior, steps=parse_actions(calls).steps), by_owner=True)
