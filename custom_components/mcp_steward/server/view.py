"""The MCP Apps view, which draws some tools' answers in the chat, and who can show it."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import Any

from mcp import types
from mcp.server import ServerRequestContext
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID, client_supports_apps
from mcp.server.context import CallNext, HandlerResult
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS

from ..const import DOMAIN

URI = f"ui://{DOMAIN}/chart"
LINK = {"_meta": {"ui": {"resourceUri": URI}}}
"""What a tool's listing holds to name the view."""
CHART_KEY = f"{DOMAIN}/chart"
"""Its place in a result's `_meta`. Some clients would hand `structuredContent` to the model."""

_PAGE = Path(__file__).with_name("view.html")
# Without a `csp`, a host lets it load nothing. It draws its own border, or nothing at all.
_META = {"ui": {"prefersBorder": False}}

RESOURCE = types.Resource(uri=URI, name="chart", mime_type=APP_MIME_TYPE, _meta=_META)


async def read_view() -> types.ReadResourceResult:
    """Return the page, which holds all of its code."""
    text = await asyncio.to_thread(_PAGE.read_text, "utf-8")
    return types.ReadResourceResult(
        contents=[
            types.TextResourceContents(uri=URI, mime_type=APP_MIME_TYPE, text=text, _meta=_META)
        ]
    )


class Viewers:
    """Tells which requests come from a client that can show the view.

    A modern client says so in each request. A handshake-era one says so once, and there are no
    sessions, so that is remembered for its URL or token until the server stops.
    """

    def __init__(self) -> None:
        self._known: set[str] = set()

    async def __call__(
        self, ctx: ServerRequestContext[Any, Any], call_next: CallNext
    ) -> HandlerResult:
        """Note a client that offers the extension in its handshake, or fetches the view."""
        result = await call_next(ctx)
        params: Any = ctx.params
        with suppress(KeyError, TypeError):
            if (ctx.method == "resources/read" and params["uri"] == URI) or (
                ctx.method == "initialize"
                and APP_MIME_TYPE in params["capabilities"]["extensions"][EXTENSION_ID]["mimeTypes"]
            ):
                self._known.add(ctx.lifespan_context.id)
        return result

    def includes(self, ctx: ServerRequestContext[Any]) -> bool:
        """Tell whether the client of this request can show the view."""
        if ctx.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS:
            return ctx.lifespan_context.id in self._known
        return client_supports_apps(ctx)
