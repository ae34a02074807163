"""The guides as MCP resources."""

from typing import Any

from mcp import types
from mcp.server import ServerRequestContext
from mcp.shared.exceptions import MCPError
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS

from ..insight.guides import GUIDES, guide
from ..model import limits

_NAMES = {f"steward://guides/{name}": name for name in GUIDES}
_MARKDOWN = "text/markdown"
_HANDSHAKE_NOT_FOUND = -32002


async def list_resources(*_: object) -> types.ListResourcesResult:
    """List the guides."""
    return types.ListResourcesResult(
        resources=[
            types.Resource(
                uri=uri,
                name=name,
                title=f"Guide: {guide(name).title}",
                description=guide(name).summary,
                mime_type=_MARKDOWN,
            )
            for uri, name in _NAMES.items()
        ]
    )


async def list_resource_templates(*_: object) -> types.ListResourceTemplatesResult:
    """There are none, but clients ask every server that has resources."""
    return types.ListResourceTemplatesResult(resource_templates=[])


async def read_resource(
    ctx: ServerRequestContext[Any], params: types.ReadResourceRequestParams
) -> types.ReadResourceResult:
    """Return one guide."""
    if len(params.uri) > limits.TEXT_CHARACTERS:
        message = f"uri takes at most {limits.TEXT_CHARACTERS:,} characters"
        raise MCPError(types.INVALID_PARAMS, message)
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
