"""Home Assistant itself: its health, its restart, and a bug report that is safe to post."""

import asyncio
from collections.abc import Mapping, Sequence
from importlib.metadata import version
import re
from typing import Any, ClassVar, override

from homeassistant.components.system_health import get_info
from homeassistant.const import __version__ as ha_version
from homeassistant.core import HomeAssistant
from homeassistant.helpers.system_info import async_get_system_info

from ...compat import lookups
from ...compat.logs import memory_log
from ...const import DOMAIN, NAME
from ...helpers.queues import shared
from ...helpers.repairs import async_health
from ...helpers.thread_bridge import call_on, run_on
from ...model.arguments import Arg
from ...model.values import drop_empty
from ..base import Item, Operation, Reporting, ServiceCall, Workspace
from ..common.operations import Operated
from .backup_manager import async_last_restore
from .checking import check_config, require_valid_config

_FRAME = re.compile(rf'File "[^"\n]*/{DOMAIN}/([\w/]+\.py)", line (\d+), in (\w+)')
_ERROR = re.compile(r"^(?:\w+\.)*(\w+(?:Error|Exception))\b", re.MULTILINE)
_MOST_FAILURES, _MOST_FRAMES = 5, 6


def _failures(records: list[dict[str, Any]]) -> list[str]:
    found: dict[str, None] = {}
    for record in records:
        for text in (*record["message"], record["exception"]):
            if frames := _FRAME.findall(text)[-_MOST_FRAMES:]:
                error = (_ERROR.findall(text) or ["An error"])[-1]
                places = " > ".join(f"{file}:{line} {name}" for file, line, name in frames)
                found[f"- {error} at `{places}`"] = None
    return list(found)[:_MOST_FAILURES]


async def bug_report(hass: HomeAssistant) -> dict[str, Any]:
    """Return the draft, and where a person can post it."""
    ours = lookups.integration(hass, DOMAIN)
    info = await run_on(hass.loop, async_get_system_info(hass))
    lines = [
        "## What I asked for, what happened, and what I expected",
        "(fill in)",
        "## Versions",
        f"- {NAME} {ours.version}, MCP SDK {version('mcp')}",
        f"- Home Assistant {info['version']} ({info['installation_type']})",
        f"- Python {info['python_version']} on {info['os_name']} {info['arch']}",
        "## Unexpected failures since the last start",
        *(_failures(await memory_log(hass)) or ["None in the log."]),
    ]
    return {
        "draft": "\n".join(lines),
        "post_at": ours.issue_tracker,
        "next": "Fill in the first part without names or secrets, and let the user post it.",
    }


_HEALTH_SECONDS = 15
_RELOADS = {
    "all": "homeassistant.reload_all",
    "core": "homeassistant.reload_core_config",
    "homeassistant": "homeassistant.reload_core_config",
    "custom_templates": "homeassistant.reload_custom_templates",
    "themes": "frontend.reload_themes",
}


async def _integrations_health(hass: HomeAssistant) -> Any:
    if "system_health" not in hass.config.components:
        return "The system_health integration is not loaded."
    try:
        # Some integrations ask their servers.
        async with asyncio.timeout(_HEALTH_SECONDS):
            return await run_on(hass.loop, shared(get_info, hass))
    except TimeoutError:
        return f"They did not all answer within {_HEALTH_SECONDS} seconds."


async def _health(hass: HomeAssistant) -> dict[str, Any]:
    restore = await call_on(hass.loop, async_last_restore, hass)
    return drop_empty(
        state=hass.state.value.lower(),
        **await call_on(hass.loop, async_health, hass),
        last_restore=restore and restore.state,
        integrations=await _integrations_health(hass),
    )


async def _config_check(hass: HomeAssistant) -> dict[str, Any]:
    errors, warnings = await check_config(hass)
    return drop_empty(valid=not errors, errors=errors, warnings=warnings)


async def _reload(_: Workspace, __: None, data: Mapping[str, Any]) -> ServiceCall:
    domain = data["domain"].lower()
    return ServiceCall(_RELOADS.get(domain, f"{domain}.reload"))


async def _restart(workspace: Workspace, *_: Any) -> ServiceCall:
    await require_valid_config(workspace.hass)
    return ServiceCall("homeassistant.restart")


_REPORTS = {"health": _health, "config_check": _config_check, "bug_report": bug_report}


class System(Operated, Reporting):
    """The kind `system`. It has one object, and any id means that one."""

    name = "system"
    description = (
        "Home Assistant itself; the id is core. ha_get reads these paths: health, config_check, "
        "bug_report (a draft about this server, safe to post)."
    )
    reports = tuple(_REPORTS)
    operations: ClassVar[Mapping[str, Operation]] = {
        "reload": Operation(
            "Load the YAML again, without a restart",
            _reload,
            {
                "domain": Arg(
                    "string", "such as template, themes or core; default all", default="all"
                )
            },
            needs_id=False,
        ),
        "restart": Operation(
            "Restart if the configuration check passes; ha_get_changes tells once it is back",
            _restart,
            needs_id=False,
        ),
    }

    async def items(self, workspace: Workspace) -> Sequence[Item]:
        """Return the one system."""
        hass = workspace.hass
        facts = {"version": ha_version, "state": hass.state.value.lower(), "paths": self.reports}
        return [Item(id="core", name="Home Assistant", config={}, facts=facts)]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        """Return the one system."""
        return (await self.items(workspace))[0]

    @override
    async def report(self, workspace: Workspace, item: Item, name: str) -> Any:
        """Make a report."""
        return await _REPORTS[name](workspace.hass)
