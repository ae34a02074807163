"""The HTTP side of an MCP request, shared by the webhook and the LAN port."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from ipaddress import ip_address

from aiohttp import hdrs, web
import orjson
from yarl import URL

from homeassistant.core import HomeAssistant
from homeassistant.helpers.network import is_cloud_connection
from homeassistant.util.network import is_local

from ..helpers.thread_bridge import run_on
from ..helpers.urls import base_urls
from ..model import limits
from ..model.caller import Caller
from ..model.errors import StewardError
from ..model.text import Text
from ..policy.settings import Client
from .oauth.metadata import challenge
from .requests import get_requests

type Sink = Callable[[bytes], Awaitable[None]]
type Exchange = Callable[
    [Caller, list[tuple[str, str]], bytes, Sink | None], Awaitable[tuple[int, bytes]]
]

RETRY = {"Retry-After": "2"}
_JSON = "application/json"
_EVENTS = "text/event-stream"
# Hosted clients that send their own origin, though they call from a server.
_CLIENT_ORIGINS = ("claude.ai", "chatgpt.com")


class Refusal(Exception):  # noqa: N818
    """An HTTP error. It is returned and not raised to core, which counts a 401 toward a ban."""

    def __init__(self, status: int, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.message, self.headers = status, message, headers

    def response(self) -> web.Response:
        """Return the error as an HTTP response with a JSON-RPC body."""
        body = {"jsonrpc": "2.0", "id": None, "error": {"code": -32000, "message": str(self)}}
        return web.Response(
            status=self.status, body=orjson.dumps(body), content_type=_JSON, headers=self.headers
        )


def bearer_token(request: web.Request) -> str:
    """Return the request's bearer token, or an empty text."""
    scheme, _, token = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


async def serve(  # noqa: PLR0913
    hass: HomeAssistant,
    client: Client | None,
    request: web.Request,
    exchange: Exchange,
    *,
    route: str,
    local_only: bool,
    former: Client | None,
) -> web.StreamResponse:
    """Answer one request. `former` only names the client whose credential no longer works."""
    stream, reason = _Stream(request), ""
    try:
        caller = _admit(hass, client, request, local_only=local_only)
        body = await _read(request)
        can_stream = _EVENTS in request.headers.get(hdrs.ACCEPT, "")
        status, reply = await exchange(
            caller, list(request.headers.items()), body, stream.send if can_stream else None
        )
    except (Refusal, StewardError) as err:
        refusal = err if isinstance(err, Refusal) else Refusal(503, str(err), RETRY)
        response = refusal.response()
        reason = err.message if isinstance(err, Refusal) else err.for_owner
    else:
        if stream.response is not None:
            await stream.send(reply)
        response = web.Response(
            status=status, body=reply or None, content_type=_JSON if reply else None
        )
        if status >= 400:
            reason = Text("request.protocol", error=orjson.loads(reply)["error"]["message"][:300])
    get_requests(hass).add(request, route, client or former, response.status, reason)
    return response if stream.response is None else stream.response


def _admit(
    hass: HomeAssistant, client: Client | None, request: web.Request, *, local_only: bool
) -> Caller:
    if local_only and not is_local_request(hass, request):
        raise Refusal(403, Text("request.not_local"))
    if client is None or client.expired:
        message = Text("request.credential")
        raise Refusal(401, message, {"WWW-Authenticate": challenge(request)})
    if (origin := request.headers.get(hdrs.ORIGIN)) and not _is_trusted(hass, origin):
        raise Refusal(403, Text("request.origin"))
    if request.method != hdrs.METH_POST:
        raise Refusal(
            405,
            Text("request.method"),
            {"Allow": "POST"},
        )
    return client.as_caller()


def is_local_request(hass: HomeAssistant, request: web.Request) -> bool:
    """Tell whether a request comes from the local network."""
    if is_cloud_connection(hass):
        return False
    with suppress(ValueError):
        return is_local(ip_address(request.remote or ""))
    return False


def _is_trusted(hass: HomeAssistant, origin: str) -> bool:
    """Tell whether a browser's origin may call us.

    This stops DNS rebinding: a page that points its own name at this address still sends that name
    as its origin.
    """
    own = (URL(url).host for url in base_urls(hass).values())
    with suppress(ValueError):
        return URL(origin).host in ("localhost", "127.0.0.1", "::1", *_CLIENT_ORIGINS, *own)
    return False


async def _read(request: web.Request) -> bytes:
    content, body = request.content, bytearray()
    try:
        while len(body) <= limits.REQUEST_BYTES and (chunk := await content.read(1 << 18)):
            body += chunk
    except (web.RequestPayloadError, ConnectionError) as err:
        raise Refusal(400, Text("request.body")) from err
    if len(body) > limits.REQUEST_BYTES:
        raise Refusal(413, Text("request.bytes", limit=limits.REQUEST_BYTES))
    # Parsing holds the interpreter, for a time that follows the number of values.
    if body.count(b",") > limits.REQUEST_VALUES:
        raise Refusal(413, Text("request.values", limit=limits.REQUEST_VALUES))
    return bytes(body)


class _Stream:
    """Turns the reply into an event stream when the first notification comes."""

    def __init__(self, request: web.Request) -> None:
        self._request = request
        self._loop = asyncio.get_running_loop()
        self.response: web.StreamResponse | None = None

    async def send(self, message: bytes) -> None:
        """Send a message, from any loop."""
        await run_on(self._loop, self._write(message))

    async def _write(self, message: bytes) -> None:
        if self.response is None:
            self.response = web.StreamResponse(
                headers={
                    "Content-Type": _EVENTS,
                    "Cache-Control": "no-cache",
                    "X-Accel-Buffering": "no",
                }
            )
        with suppress(ConnectionError):
            await self.response.prepare(self._request)
            await self.response.write(b"event: message\r\ndata: " + message + b"\r\n\r\n")
