"""Reading Home Assistant's failed integrations and open Repairs, and raising Repairs of our own."""

from homeassistant.config_entries import ConfigEntryState
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

from ..const import DOMAIN

_FAILED = (
    ConfigEntryState.SETUP_ERROR,
    ConfigEntryState.SETUP_RETRY,
    ConfigEntryState.MIGRATION_ERROR,
)


@callback
def async_health(hass: HomeAssistant) -> dict[str, list[str]]:
    """List failed integrations and open repairs, on Home Assistant's loop."""
    issues = ir.async_get(hass).issues.values()
    return {
        "failed_integrations": sorted(
            {it.domain for it in hass.config_entries.async_entries() if it.state in _FAILED}
        ),
        "repairs": sorted(
            {
                f"{it.domain}: {it.translation_key}"
                for it in issues
                if it.active and not it.dismissed_version
            }
        ),
    }


@callback
def async_report(hass: HomeAssistant, problem: str, cause: Exception | str | None) -> None:
    """Raise a Repair that names the cause, or clear it."""
    if cause is None:
        ir.async_delete_issue(hass, DOMAIN, problem)
        return
    text = cause if isinstance(cause, str) else f"{type(cause).__name__}: {cause}"
    ir.async_create_issue(
        hass,
        DOMAIN,
        problem,
        is_fixable=False,
        severity=ir.IssueSeverity.ERROR,
        translation_key=problem,
        translation_placeholders={"cause": text},
    )
