"""The command that lists the tools of other integrations."""

from typing import TYPE_CHECKING, Any

from .base import server_command

if TYPE_CHECKING:
    from ...server.app import App


@server_command("tool_sources/list", {})
async def _list_sources(app: App, _: dict[str, Any]) -> Any:
    await app.borrowing.refresh()
    return {"sources": app.borrowing.describe()}
