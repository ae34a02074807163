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
    """The text and the severity of one Repair."""

    translation_key: str
    placeholders: dict[str, str]
    severity: str = "warning"
    is_ignored: bool = False


@callback
def async_open_repairs(hass: HomeAssistant, *, inactive: bool = False) -> set[str]:
    """Return the keys of the findings that have a Repair.

    A restart leaves them inactive, only to remember which were ignored.
    """
    return {
        key.removeprefix(_PREFIX)
        for (domain, key), issue in ir.async_get(hass).issues.items()
        if domain == DOMAIN and key.startswith(_PREFIX) and (issue.active or inactive)
    }


@callback
def async_ignored_repairs(hass: HomeAssistant) -> dict[str, bool]:
    """Tell for each finding that has a Repair whether that is ignored."""
    registry = ir.async_get(hass)
    return {
        key: registry.issues[DOMAIN, _PREFIX + key].dismissed_version is not None
        for key in async_open_repairs(hass, inactive=True) - {MORE}
    }


@callback
def async_ignore_repair(hass: HomeAssistant, key: str, ignore: bool) -> None:  # noqa: FBT001
    """Ignore a finding's Repair, or stop ignoring it, if it has one."""
    if ir.async_get(hass).async_get_issue(DOMAIN, _PREFIX + key):
        ir.async_ignore_issue(hass, DOMAIN, _PREFIX + key, ignore)


@callback
def async_is_about_a_finding(data: ir.EventIssueRegistryUpdatedData) -> bool:
    """Filter the events of the issue registry."""
    return data["domain"] == DOMAIN and data["issue_id"].startswith(_PREFIX)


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
        if repair.is_ignored:
            async_ignore_repair(hass, key, ignore=True)
