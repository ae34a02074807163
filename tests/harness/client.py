"""The official MCP client, with shorthands for tool calls."""

import asyncio
import json

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

MODERN_VERSION = "2026-07-28"


class McpClient:
    """A connection to one client's URL. `session` is the SDK's `Client`."""

    def __init__(self, client_id, url, extensions=()):
        self._extensions = extensions
        self.id = client_id
        self.url = url
        self.session = None
        self._closing = asyncio.Event()
        self._holder = None

    async def connect(self, era):
        mode = {"modern": "auto", "handshake": "legacy"}[era]
        connected = asyncio.get_running_loop().create_future()
        self._holder = asyncio.create_task(self._hold(mode, connected))
        await asyncio.wait((connected, self._holder), return_when=asyncio.FIRST_COMPLETED)
        if not connected.done():
            await self._holder
        version = self.session.protocol_version
        assert (version == MODERN_VERSION) == (era == "modern"), f"Negotiated {version}"

    async def _hold(self, mode, connected):
        # anyio wants its cancel scopes left by the task that entered them; fixtures change tasks.
        async with (
            # Plain HTTP on loopback: loading certificates would only cost time.
            httpx2.AsyncClient(verify=False, trust_env=False, timeout=60) as http,
            Client(
                streamable_http_client(self.url, http_client=http),
                mode=mode,
                cache=None,
                extensions=self._extensions,
            ) as self.session,
        ):
            connected.set_result(None)
            await self._closing.wait()

    async def close(self):
        self._closing.set()
        # A broken connection has already failed the call that met it.
        await asyncio.gather(self._holder, return_exceptions=True)

    async def raw(self, tool, /, **arguments):
        """Return the SDK's `CallToolResult`."""
        return await self.session.call_tool(tool, arguments)

    async def call(self, tool, /, **arguments):
        """Return the parsed reply of a call that must succeed."""
        result = await self.raw(tool, **arguments)
        assert not result.is_error, f"{tool} failed: {result.content[0].text}"
        return json.loads(result.content[0].text)

    async def fail(self, tool, /, **arguments):
        """Return the parsed reply of a call that must fail."""
        result = await self.raw(tool, **arguments)
        assert result.is_error, f"{tool} succeeded: {result.content[0].text}"
        return json.loads(result.content[0].text)
