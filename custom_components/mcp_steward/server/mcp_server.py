"""Our tools behind the MCP SDK's request handling."""

from base64 import b64encode
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext

from ..model.const import DOMAIN, NAME
from ..tools.base import PROGRESS
from . import resources
from .offer import Offer
from .pipeline import Pipeline
from .prompts import Prompts


def create_server(pipeline: Pipeline, offer: Offer, version: str) -> Server[Any]:
    """Build the SDK's server. Each request's caller arrives as its lifespan context."""

    class Instructed(Server[Any]):
        # The SDK reads this for each client that connects, so the owner's edits apply at once.
        instructions = property(lambda _: offer.instructions, lambda *_: None)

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
        content: list[types.ContentBlock] = [types.TextContent(text=reply.text)]
        if reply.image:
            data = b64encode(reply.image).decode()
            content.append(types.ImageContent(data=data, mime_type="image/jpeg"))
        return types.CallToolResult(content=content, is_error=reply.is_error)

    prompts = Prompts(pipeline, offer)
    server = Instructed(
        DOMAIN,
        title=NAME,
        version=version,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=resources.list_resources,
        on_list_resource_templates=resources.list_resource_templates,
        on_read_resource=resources.read_resource,
        on_list_prompts=prompts.listing,
        on_get_prompt=prompts.get,
        on_completion=prompts.complete,
    )
    # The default traces each request for OpenTelemetry, which nothing in Home Assistant reads.
    server.middleware.clear()
    return server
