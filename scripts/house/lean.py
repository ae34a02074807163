"""Boot Home Assistant without its frontend and the defaults that a house does not use.

Run as a script, this takes the arguments of `python -m homeassistant`.
"""

import sys

from homeassistant import bootstrap
from homeassistant.__main__ import main
from homeassistant.const import BASE_PLATFORMS

_UNUSED = {
    "analytics",
    "application_credentials",
    "backup",
    "brands",
    "frontend",
    "hardware",
    "labs",
    "marketplace",
    "system_health",
    *BASE_PLATFORMS,
}
# What the frontend would have brought along, and the house's configuration does not name.
_NEEDED = {
    "api",
    "auth",
    "config",
    "device_automation",
    "diagnostics",
    "lovelace",
    "repairs",
    "search",
    "system_log",
    "webhook",
    "websocket_api",
}
INTEGRATIONS = (bootstrap.DEFAULT_INTEGRATIONS - _UNUSED) | _NEEDED

if __name__ == "__main__":
    bootstrap.DEFAULT_INTEGRATIONS = INTEGRATIONS
    bootstrap.CRITICAL_INTEGRATIONS = set()
    sys.exit(main())
