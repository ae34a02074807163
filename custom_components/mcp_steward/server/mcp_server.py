"""Our tools behind the MCP SDK's request handling."""

from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext

from ..model.const import DOMAIN, NAME
from ..tools.base import PROGRESS
from .instructions import INSTRUCTIONS
from .offer import Offer
from .pipeline import Pipeline


def create_server(pipeline: Pipeline, offer: Offer, version: str) -> Server[Any]:
    """Build the SDK's server. Each request's caller arrives as its lifespan context."""

    async def list_tools(
        ctx: ServerRequestContext[Any], _: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool.model_validate(it.listing()) for it in offer.listed(ctx.lifespan_context)
            ]
        )

    async def call_tool(
        ctx: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        with PROGRESS.set(ctx.session.report_progress):
            reply = await pipeline.call(ctx.lifespan_context, params.name, params.arguments)
        return types.CallToolResult(
            content=[types.TextContent(text=reply.text)], is_error=reply.is_error
        )

    server = Server[Any](
        DOMAIN,
        title=NAME,
        version=version,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    # The default traces each request for OpenTelemetry, which nothing in Home Assistant reads.
    server.middleware.clear()
    return server
