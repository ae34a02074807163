"""The MCP SDK's server, with the handlers that offer our tools, guides and prompts."""

from base64 import b64encode
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.apps import EXTENSION_ID
from mcp.shared.exceptions import MCPError
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS

from ..const import DOMAIN, NAME
from ..features.base import PROGRESS
from ..features.describe.guides import GUIDES, guide
from ..model import limits
from . import view
from .pipeline import Pipeline
from .prompts import Prompts
from .tool_registry import ToolRegistry

_NAMES = {f"steward://guides/{name}": name for name in GUIDES}
_MARKDOWN = "text/markdown"
_HANDSHAKE_NOT_FOUND = -32002
# Gemini CLI adds this to the schema of every tool, to order its own calls, and then sends it on.
_CLIENTS_ARGUMENT = "wait_for_previous"


def _guides() -> list[types.Resource]:
    return [
        types.Resource(
            uri=uri,
            name=name,
            title=f"Guide: {guide(name).title}",
            description=guide(name).summary,
            mime_type=_MARKDOWN,
        )
        for uri, name in _NAMES.items()
    ]


async def list_resource_templates(*_: object) -> types.ListResourceTemplatesResult:
    """Return an empty list. Clients ask this of every server that has resources."""
    return types.ListResourceTemplatesResult(resource_templates=[])


async def read_resource(
    ctx: ServerRequestContext[Any], params: types.ReadResourceRequestParams
) -> types.ReadResourceResult:
    """Return one guide, or the page of the MCP Apps view."""
    if len(params.uri) > limits.TEXT_CHARACTERS:
        message = f"uri takes at most {limits.TEXT_CHARACTERS:,} characters"
        raise MCPError(types.INVALID_PARAMS, message)
    if params.uri == view.URI:
        return await view.read_view()
    if params.uri not in _NAMES:
        handshake = ctx.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS
        raise MCPError(
            _HANDSHAKE_NOT_FOUND if handshake else types.INVALID_PARAMS,
            f"No such resource. There are: {', '.join(_NAMES)}",
            {"uri": params.uri},
        )
    text = guide(_NAMES[params.uri]).text
    return types.ReadResourceResult(
        contents=[types.TextResourceContents(uri=params.uri, mime_type=_MARKDOWN, text=text)]
    )


def create_server(pipeline: Pipeline, tool_registry: ToolRegistry, version: str) -> Server[Any]:
    """Build the SDK's server. Each request's caller arrives as its lifespan context."""

    class Instructed(Server[Any]):
        # The SDK reads this for each client that connects, so the owner's edits apply at once.
        instructions = property(lambda _: tool_registry.instructions, lambda *_: None)

    viewers = view.Viewers()

    async def list_resources(
        ctx: ServerRequestContext[Any], _: types.PaginatedRequestParams | None
    ) -> types.ListResourcesResult:
        # Any other client might offer the view's code to its model as something to read.
        shown = [view.RESOURCE] if viewers.includes(ctx) else []
        return types.ListResourcesResult(resources=_guides() + shown)

    async def list_tools(
        ctx: ServerRequestContext[Any], _: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool.model_validate(it.listing() | (view.LINK if it.has_chart else {}))
                for it in tool_registry.listed(ctx.lifespan_context)
            ]
        )

    async def call_tool(
        ctx: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        arguments = params.arguments or {}
        arguments.pop(_CLIENTS_ARGUMENT, None)
        with PROGRESS.set(ctx.session.report_progress):
            reply = await pipeline.call(
                ctx.lifespan_context, params.name, arguments, shows_charts=viewers.includes(ctx)
            )
        content: list[types.ContentBlock] = [types.TextContent(text=reply.text)]
        if reply.image:
            data = b64encode(reply.image).decode()
            content.append(types.ImageContent(data=data, mime_type="image/jpeg"))
        meta = {view.CHART_KEY: reply.chart} if reply.chart else None
        return types.CallToolResult(content=content, is_error=reply.is_error, _meta=meta)

    prompts = Prompts(pipeline, tool_registry)
    server = Instructed(
        DOMAIN,
        title=NAME,
        version=version,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_list_resource_templates=list_resource_templates,
        on_read_resource=read_resource,
        on_list_prompts=prompts.listing,
        on_get_prompt=prompts.get,
        on_completion=prompts.complete,
    )
    # This replaces the default, which traces each request for OpenTelemetry, which nothing in Home Assistant reads.
    server.middleware[:] = [viewers]
    server.extensions[EXTENSION_ID] = {}
    return server
