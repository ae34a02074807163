"""What Home Assistant itself knows to be wrong."""

from homeassistant.config_entries import ConfigEntryState
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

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
