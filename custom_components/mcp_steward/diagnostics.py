"""Diagnostics, which people post in public: no credential, no argument, no entity."""

from __future__ import annotations

from dataclasses import asdict
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from homeassistant.core import HomeAssistant

from .ha_version import IS_SUPPORTED

if IS_SUPPORTED:
    from .api.runtime import StewardEntry
    from .model.errors import StewardError

if TYPE_CHECKING:
    from .server.app import App


async def async_get_config_entry_diagnostics(
    _: HomeAssistant, entry: StewardEntry
) -> dict[str, Any]:
    """Describe the settings, the clients and the recent calls."""
    store = entry.runtime_data.store
    settings = store.settings
    try:
        server = await entry.runtime_data.thread.run(_server)
    except StewardError as err:
        server = {"error": str(err)}
    return {
        "settings": {key: it for key, it in asdict(settings).items() if isinstance(it, int)},
        "rules": len(settings.rules),
        "clients": [
            {"profile": it.profile, "compact": it.compact, "expired": it.expired}
            for it in store.clients.values()
        ],
        "server": server,
    }


async def _server(app: App) -> dict[str, Any]:
    return {
        "mcp_sdk": version("mcp"),
        "entities": len(app.registries.entities),
        "protected": len(await app.policy.guards()),
        "changes": app.engine.journal.count(),
        "waiting": len(app.engine.approvals.waiting()),
        "recent_calls": [
            {key: call[key] for key in ("tool", "outcome", "ms", "size")}
            for call in app.log.recent(50)
        ],
    }
