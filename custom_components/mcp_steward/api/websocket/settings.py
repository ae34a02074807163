"""Commands for the settings page: the settings, the connection check and other integrations' tools."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import probatio

from ...policy.merging import with_changes
from ...policy.names import Sort
from ...policy.settings import SETTINGS_FIELDS
from ..connection import addresses, obstacles
from ..directory import Directory, names_used
from ..editing import async_edit_settings, with_unique_ids
from ..runtime import Runtime
from .base import command, server_command

if TYPE_CHECKING:
    from ...server.app import App


@command("settings/get", {})
async def _get_settings(runtime: Runtime, _fields: dict[str, Any], _: str) -> Any:
    return asdict(runtime.store.settings)


@command(
    "settings/update", {probatio.Required("settings"): SETTINGS_FIELDS, "seen": SETTINGS_FIELDS}
)
async def _update_settings(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    wanted, seen = fields["settings"], fields.get("seen", {})
    if "rules" in wanted:
        wanted["rules"] = with_unique_ids(wanted["rules"])
    await async_edit_settings(
        runtime, lambda it: with_changes(it, wanted, seen), from_form="seen" in fields
    )
    return asdict(runtime.store.settings)


@server_command(
    "names/resolve",
    {
        probatio.Required("sort"): probatio.Coerce(Sort),
        probatio.Required("text"): probatio.All(str, probatio.Length(max=500)),
        probatio.Optional("limit", default=20): probatio.All(int, probatio.Range(1, 200)),
    },
)
async def _resolve_name(app: App, fields: dict[str, Any]) -> Any:
    directory = await Directory.of(app, [fields["sort"]])
    return directory.search(fields["sort"], fields["text"], fields["limit"])


@server_command("names/used", {})
async def _names_used(app: App, _: dict[str, Any]) -> Any:
    return await names_used(app)


@command("connection/check", {})
async def _check(runtime: Runtime, _fields: dict[str, Any], _: str) -> Any:
    hass, settings = runtime.hass, runtime.store.settings
    found = obstacles(hass, settings, runtime.proxy_refusals)
    return {
        "addresses": addresses(hass, settings),
        "obstacles": [{"cause": cause, "value": value} for cause, value in found],
    }


@server_command("tool_sources/list", {})
async def _list_sources(app: App, _: dict[str, Any]) -> Any:
    await app.external_tools.refresh()
    return {"sources": app.external_tools.describe()}
