"""Stateless Streamable HTTP, with or without MCP's handshake: one JSON-RPC message in, one out.

The SDK's own transport needs ASGI and, for handshake-era clients, builds a session for each
request. This hands the message straight to its `serve_one`, and keeps its checks.
"""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.connection import Connection
from mcp.server.runner import modern_error_data, serve_one
from mcp.shared import inbound
from mcp.shared.exceptions import MCPError, NoBackChannelError
from mcp.shared.jsonrpc_dispatcher import progress_token_from_params
from mcp.shared.transport_context import TransportContext
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
import orjson
from pydantic import ValidationError

from ..helpers.queues import queue
from ..model import limits
from ..model.caller import Caller
from ..model.errors import Code, StewardError

type Notify = Callable[[bytes], Awaitable[None]]

_TRANSPORT = TransportContext(kind="streamable-http", can_send_request=False)
_CANCELLED = -32800
_running: dict[asyncio.Timeout, tuple[Caller, types.RequestId]] = {}
_bytes_in_flight = Counter[str]()


@dataclass(slots=True)
class _Exchange:
    """The SDK's `DispatchContext` for one request, which cannot ask the client anything."""

    request_id: types.RequestId
    progress_token: types.ProgressToken | None
    sink: Notify | None
    transport: TransportContext = _TRANSPORT
    can_send_request: bool = False
    message_metadata: None = None
    cancel_requested: anyio.Event = field(default_factory=anyio.Event)

    async def send_raw_request(self, method: str, *_: Any, **__: Any) -> dict[str, Any]:
        raise NoBackChannelError(method)

    async def notify(self, method: str, params: Mapping[str, Any] | None, opts: Any = None) -> None:  # noqa: ARG002
        if self.sink:
            await self.sink(orjson.dumps({"jsonrpc": "2.0", "method": method, "params": params}))

    async def progress(
        self, progress: float, total: float | None = None, message: str | None = None
    ) -> None:
        if self.progress_token is not None:
            params = {
                "progressToken": self.progress_token,
                "progress": progress,
                "total": total,
                "message": message,
            }
            await self.notify(
                "notifications/progress", {key: it for key, it in params.items() if it is not None}
            )


async def exchange(
    server: Server[Any],
    caller: Caller,
    header_lines: Sequence[tuple[str, str]],
    body: bytes,
    sink: Notify | None,
) -> tuple[int, bytes]:
    """Return the HTTP status and body for one POST."""
    # Parsed, a request takes many times its size.
    if _bytes_in_flight[caller.id] + len(body) > limits.BYTES_IN_FLIGHT:
        message = f"A client's requests have at most {limits.BYTES_IN_FLIGHT:,} bytes at once."
        raise StewardError(Code.LIMIT, message)
    _bytes_in_flight[caller.id] += len(body)
    try:
        # One request of a client begins in each round of the loop, so a burst does not hold up
        # other clients.
        async with queue(exchange, caller.id):
            await asyncio.sleep(0)
        return await _answer(server, caller, header_lines, body, sink)
    finally:
        _bytes_in_flight[caller.id] -= len(body)


async def _answer(
    server: Server[Any],
    caller: Caller,
    header_lines: Sequence[tuple[str, str]],
    body: bytes,
    sink: Notify | None,
) -> tuple[int, bytes]:
    headers = {name.lower(): value for name, value in header_lines}
    version = headers.get(inbound.MCP_PROTOCOL_VERSION_HEADER, types.DEFAULT_NEGOTIATED_VERSION)
    modern = version not in HANDSHAKE_PROTOCOL_VERSIONS
    request_id = None
    try:
        message = _parse(body)
        if "id" not in message or ("method" not in message and not modern):
            _reject(inbound.unsupported_protocol_version_rejection(version) if modern else None)
            if message.get("method") == "notifications/cancelled":
                _cancel(caller, message.get("params"))
            return 202, b""
        request = _request(message)
        request_id = request.id
        connection = (
            _connect(message, header_lines, headers)
            if modern
            else Connection.from_envelope(version, None, None)
        )
        context = _Exchange(request.id, progress_token_from_params(request.params), sink)
        async with _cancellable(caller, request.id):
            result = await serve_one(
                server,
                context,
                request.method,
                request.params,
                connection=connection,
                lifespan_state=caller,
            )
    except Exception as err:  # noqa: BLE001
        error = modern_error_data(err)
        # Handshake-era clients read an error only from a 200, unless the message itself is bad.
        status = (
            inbound.ERROR_CODE_HTTP_STATUS.get(error.code, 200)
            if modern or request_id is None
            else 200
        )
        return status, orjson.dumps(
            {
                "jsonrpc": "2.0",
                "id": request_id,
                "error": error.model_dump(mode="json", exclude_none=True),
            }
        )
    return 200, orjson.dumps({"jsonrpc": "2.0", "id": request_id, "result": result})


@asynccontextmanager
async def _cancellable(caller: Caller, request_id: types.RequestId) -> AsyncIterator[None]:
    """Let a cancel notification end this request.

    A client of an older protocol version sends one, where a newer client hangs up.
    """
    scope = asyncio.timeout(None)
    _running[scope] = caller, request_id
    try:
        async with scope:
            yield
    except TimeoutError:
        if not scope.expired():
            raise
        raise MCPError(_CANCELLED, "Cancelled. If this was a write, check its outcome.") from None
    finally:
        del _running[scope]


def _cancel(caller: Caller, params: Any) -> None:
    request_id = params.get("requestId") if isinstance(params, dict) else None
    found = [scope for scope, it in _running.items() if it == (caller, request_id)]
    # Two programs that share a URL can use the same id, and neither may cancel for the other.
    if len(found) == 1 and not found[0].expired():
        found[0].reschedule(0)


def _parse(body: bytes) -> dict[str, Any]:
    try:
        message = orjson.loads(body)
    except orjson.JSONDecodeError as err:
        raise MCPError(types.PARSE_ERROR, f"The body is not JSON: {err.msg}") from None
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
        raise MCPError(types.INVALID_REQUEST, "The body must be one JSON-RPC 2.0 message")
    return message


def _request(message: dict[str, Any]) -> types.JSONRPCRequest:
    try:
        return types.JSONRPCRequest.model_validate(message)
    except ValidationError:
        raise MCPError(
            types.INVALID_REQUEST, "A request needs an id, a method and an object of params"
        ) from None


def _connect(
    message: dict[str, Any], header_lines: Sequence[tuple[str, str]], headers: Mapping[str, str]
) -> Connection:
    if twice := inbound.find_duplicated_routing_header(header_lines):
        raise MCPError(types.HEADER_MISMATCH, f"The {twice} header is given twice")
    route = inbound.classify_inbound_request(message, headers=headers)
    if isinstance(route, inbound.InboundLadderRejection):
        raise MCPError(route.code, route.message, route.data)
    return Connection.from_envelope(
        route.protocol_version, route.client_info, route.client_capabilities
    )


def _reject(rejection: inbound.InboundLadderRejection | None) -> None:
    if rejection:
        raise MCPError(rejection.code, rejection.message, rejection.data)
