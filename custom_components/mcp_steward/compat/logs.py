"""Reading logs: from memory, from the log file and from the Supervisor."""

import asyncio
import os
from pathlib import Path
import re
from typing import Any

from homeassistant.core import HomeAssistant

from ..helpers.thread_bridge import call_on, run_on
from ..model.errors import Code, StewardError
from .probes import Feature, Private, PrivateData
from .supervisor import HANDLER, has_supervisor

_MEMORY = PrivateData(Feature.LOGS, "system_log", "system_log", "records.to_list")
_FILE = Private(Feature.LOGS, "const", "KEY_DATA_LOGGING")

TAIL_BYTES = 2 * 1024 * 1024
JOURNAL_LINES = 2000
JOURNALS = ("core", "supervisor", "host", "dns", "audio", "multicast")
_SLUG = re.compile(r"[\w-]{1,100}", re.ASCII)


async def memory_log(hass: HomeAssistant) -> list[dict[str, Any]]:
    """Return the latest distinct warnings and errors."""
    if (handler := _MEMORY(hass)) is None:
        raise StewardError(Code.UNAVAILABLE, "No log is kept in memory: system_log is not loaded.")
    return list(await call_on(hass.loop, handler.records.to_list))


async def file_log(hass: HomeAssistant) -> tuple[str, bool] | None:
    """Return the end of the log file, and whether there is more. None if none is being written."""

    def read(path: str) -> tuple[str, bool] | None:
        try:
            with Path(path).open("rb") as file:
                skipped = file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL_BYTES))
                return file.read(TAIL_BYTES).decode(errors="replace"), skipped > 0
        except FileNotFoundError:
            return None

    path = hass.data.get(_FILE.KEY_DATA_LOGGING)
    return await asyncio.to_thread(read, path) if path else None


async def journal(hass: HomeAssistant, name: str) -> tuple[str, bool]:
    """Return the end of a Supervisor's log, or of an app's by its slug, and whether it was cut."""
    if not has_supervisor(hass) or not _SLUG.fullmatch(name):
        raise StewardError(
            Code.UNAVAILABLE if name in JOURNALS else Code.NOT_FOUND,
            f"No log '{name[:100]}'. Those of the system and of apps need a Supervisor.",
            sources=["memory", "file", *(JOURNALS if has_supervisor(hass) else ())],
        )

    async def read() -> str:
        text: str = await HANDLER.get_supervisor_passthrough_client(hass).send_command(
            f"/{name}/logs" if name in JOURNALS else f"/addons/{name}/logs",
            method="get",
            return_text=True,
            params={"lines": JOURNAL_LINES},
        )
        return text

    try:
        text = await run_on(hass.loop, read())
    except HANDLER.HassioAPIError as err:
        raise StewardError(
            Code.FAILED, f"The Supervisor did not give the log '{name}'. {err}".strip()
        ) from err
    return text[-TAIL_BYTES:], len(text) > TAIL_BYTES or text.count("\n") >= JOURNAL_LINES
