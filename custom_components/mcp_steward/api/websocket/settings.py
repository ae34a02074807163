"""Commands for the settings page: the settings, the connection check and other integrations' tools."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import probatio

from ...policy.settings import SETTINGS_FIELDS
from ..connection import addresses, obstacles
from ..runtime import Runtime
from .base import command, server_command


@command("settings/get", {})
async def _get_settings(runtime: Runtime, _fields: dict[str, Any], _: str) -> Any:
    return asdict(runtime.store.settings)


@command("settings/update", {probatio.Required("settings"): SETTINGS_FIELDS})
async def _update_settings(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    await runtime.store.async_update_settings(**fields["settings"])
    return asdict(runtime.store.settings)


@command("connection/check", {})
async def _check(runtime: Runtime, _fields: dict[str, Any], _: str) -> Any:
    hass, settings = runtime.hass, runtime.store.settings
    found = obstacles(hass, settings, runtime.proxy_refusals)
    return {
        "addresses": addresses(hass, settings),
        "obstacles": [{"cause": cause, "value": value} for cause, value in found],
    }


if TYPE_CHECKING:
    from ...server.app import App


@server_command("tool_sources/list", {})
async def _list_sources(app: App, _: dict[str, Any]) -> Any:
    await app.external_tools.refresh()
    return {"sources": app.external_tools.describe()}
