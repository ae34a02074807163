"""Commands for the Health page."""

from typing import TYPE_CHECKING, Any

import probatio

from homeassistant.helpers.dispatcher import async_dispatcher_send

from ..announcer import SIGNAL_UPDATE
from ..runtime import Runtime
from .base import command
from .changes import reading_command

if TYPE_CHECKING:
    from ...changes.wording.reader import Reader
    from ...server.app import App


@reading_command(
    "findings/list",
    {probatio.Optional(it, default=False): bool for it in ("tidiness", "refresh")},
)
async def _list_findings(app: App, fields: dict[str, Any], reader: Reader) -> Any:
    return reader.translate(await app.findings.shown(**fields))


@command(
    "findings/put_aside",
    {probatio.Required("key"): probatio.Match(r"[0-9a-f]{12}\Z"), probatio.Required("aside"): bool},
)
async def _async_put_aside(runtime: Runtime, fields: dict[str, Any], _: str) -> None:
    await runtime.thread.run(lambda app: app.findings.put_aside(**fields))
    async_dispatcher_send(runtime.hass, SIGNAL_UPDATE, "findings")
