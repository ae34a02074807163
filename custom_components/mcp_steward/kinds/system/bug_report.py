"""A bug report to be posted in public. It is made of versions and places in our code, no free text."""

from importlib.metadata import version
import re
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers.system_info import async_get_system_info
from homeassistant.loader import async_get_loaded_integration

from ...compat.logs import memory_log
from ...const import DOMAIN, NAME
from ...helpers.thread_bridge import run_on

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
    ours = async_get_loaded_integration(hass, DOMAIN)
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
