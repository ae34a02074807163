"""The ways of reaching a tool."""

from dataclasses import dataclass, field
from itertools import count
import json
import time
from typing import Any, NamedTuple, Self

from scripts.house.process import HouseProcess

from .wire import Connection, Response

MODERN, HANDSHAKE = "2026-07-28", "2025-11-25"
_CLIENT = {"name": "benchmark", "version": "1"}


class WrongAnswerError(Exception):
    """A reply was not the right one, so its time means nothing."""


class Reply(NamedTuple):
    """A tool's parsed answer, its size on the wire and its time."""

    data: Any
    size: int
    seconds: float


@dataclass
class HttpRoute:
    """An MCP client of one protocol era."""

    name: str
    url: str
    version: str
    headers: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._connection = Connection(self.url)
        self._ids = count(1)

    async def open(self) -> Self:
        """Shake hands, if the era has that."""
        if self.version == HANDSHAKE:
            hello = {"protocolVersion": self.version, "capabilities": {}, "clientInfo": _CLIENT}
            await self.request("initialize", hello)
            await self._post({"method": "notifications/initialized"}, {})
        return self

    async def twin(self) -> HttpRoute:
        """Return the same route on a connection of its own."""
        return await HttpRoute(self.name, self.url, self.version, self.headers).open()

    def close(self) -> None:
        """Hang up."""
        self._connection.close()

    async def request(self, method: str, params: dict[str, Any]) -> Reply:
        """Make a JSON-RPC request that must succeed."""
        headers = {}
        if self.version == MODERN:
            headers["Mcp-Method"] = method
            if "name" in params:
                headers["Mcp-Name"] = params["name"]
            params = params | {
                "_meta": {
                    "io.modelcontextprotocol/protocolVersion": self.version,
                    "io.modelcontextprotocol/clientInfo": _CLIENT,
                    "io.modelcontextprotocol/clientCapabilities": {},
                }
            }
        message = {"id": next(self._ids), "method": method, "params": params}
        response = await self._post(message, headers)
        body = response.body
        if response.headers.get("content-type", "").startswith("text/event-stream"):
            body = body.rpartition(b"\ndata:")[2]
        answer = json.loads(body) if response.status == 200 and body else {}
        if "result" not in answer:
            raise WrongAnswerError(f"{self.name}: HTTP {response.status} {response.body[:500]!r}")
        return Reply(answer["result"], len(response.body), response.seconds)

    async def call(self, tool: str, arguments: dict[str, Any]) -> Reply:
        """Call a tool. If it shows a picture, that is the answer."""
        reply = await self.request("tools/call", {"name": tool, "arguments": arguments})
        if pictures := [it for it in reply.data["content"] if it["type"] == "image"]:
            return reply._replace(data=pictures[0])
        text = reply.data["content"][0]["text"]
        if reply.data.get("isError"):
            raise WrongAnswerError(f"{self.name}: {tool} {arguments} failed: {text[:500]}")
        return reply._replace(data=json.loads(text))

    async def _post(self, message: dict[str, Any], headers: dict[str, str]) -> Response:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        version = {"MCP-Protocol-Version": self.version}
        return await self._connection.post(body, self.headers | version | headers)


@dataclass
class LlmRoute:
    """A conversation agent's call, timed inside Home Assistant."""

    name: str
    house: HouseProcess
    api: str

    async def call(self, tool: str, arguments: dict[str, Any]) -> Reply:
        """Call a tool."""
        result = await self.house.ws(
            "house_sim/llm_call", api=self.api, tool=tool, arguments=arguments
        )
        text = _compact(result["data"])
        if result["error"]:
            raise WrongAnswerError(f"{self.name}: {tool} {arguments} failed: {text[:500]}")
        return Reply(result["data"], len(text.encode()), result["seconds"])


@dataclass
class PanelRoute:
    """The panel's websocket commands, as an administrator sends them."""

    name: str
    house: HouseProcess

    async def call(self, tool: str, arguments: dict[str, Any]) -> Reply:
        """Send a command."""
        started = time.perf_counter()
        data = await self.house.ws(f"mcp_steward/{tool}", **arguments)
        seconds = time.perf_counter() - started
        return Reply(data, len(_compact(data).encode()), seconds)


def _compact(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


type Route = HttpRoute | LlmRoute | PanelRoute
