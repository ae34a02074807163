"""The Repairs of the scheduled audit. Runs on Home Assistant's loop."""

from collections.abc import Mapping
from dataclasses import dataclass

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

from ...const import DOMAIN

MORE = "more"
_PREFIX = "audit_"


@dataclass(frozen=True, slots=True)
class Repair:
    """What one says."""

    translation_key: str
    placeholders: dict[str, str]
    severity: str = "warning"


@callback
def async_open_repairs(hass: HomeAssistant, *, inactive: bool = False) -> set[str]:
    """Return their keys. A restart leaves them inactive, only to remember which were ignored."""
    return {
        key.removeprefix(_PREFIX)
        for (domain, key), issue in ir.async_get(hass).issues.items()
        if domain == DOMAIN and key.startswith(_PREFIX) and (issue.active or inactive)
    }


@callback
def async_set_repairs(hass: HomeAssistant, repairs: Mapping[str, Repair]) -> None:
    """Raise these, and clear all others."""
    for key in async_open_repairs(hass, inactive=True) - repairs.keys():
        ir.async_delete_issue(hass, DOMAIN, _PREFIX + key)
    for key, repair in repairs.items():
        ir.async_create_issue(
            hass,
            DOMAIN,
            _PREFIX + key,
            is_fixable=False,
            severity=ir.IssueSeverity(repair.severity),
            translation_key=_PREFIX + repair.translation_key,
            translation_placeholders=repair.placeholders,
        )
