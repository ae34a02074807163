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

from ..home.hop import run_on
from ..home.urls import base_urls
from ..model import limits
from ..model.caller import Caller
from ..model.errors import StewardError
from ..policy.settings import Client

type Sink = Callable[[bytes], Awaitable[None]]
type Exchange = Callable[
    [Caller, list[tuple[str, str]], bytes, Sink | None], Awaitable[tuple[int, bytes]]
]

_JSON = "application/json"
_EVENTS = "text/event-stream"
# Hosted clients that send their own origin, though they call from a server.
_CLIENT_ORIGINS = ("claude.ai", "chatgpt.com")


def refuse(status: int, message: str, **headers: str) -> web.Response:
    """Build an error. It is returned, since a raised 401 counts toward banning the address."""
    body = {"jsonrpc": "2.0", "id": None, "error": {"code": -32000, "message": message}}
    return web.Response(status=status, body=orjson.dumps(body), content_type=_JSON, headers=headers)


async def serve(
    hass: HomeAssistant,
    client: Client | None,
    request: web.Request,
    exchange: Exchange,
    *,
    local_only: bool,
) -> web.StreamResponse:
    """Answer one request. It may be a cloudhook's stand-in, which has few of a request's parts."""
    if client is None or client.expired:
        return refuse(
            401,
            "This URL has expired or was revoked. Get a new one from Home Assistant.",
            **{"WWW-Authenticate": 'Bearer error="invalid_token"'},
        )
    if refusal := _check(hass, request, local_only=local_only):
        return refusal
    if (body := await _read(request)) is None:
        return refuse(413, f"A request is at most {limits.REQUEST_BYTES} bytes.")
    stream = _Stream(request)
    # The stand-in for a cloudhook cannot stream.
    can_stream = isinstance(request, web.Request) and _EVENTS in request.headers.get(
        hdrs.ACCEPT, ""
    )
    try:
        status, reply = await exchange(
            client.as_caller(),
            list(request.headers.items()),
            body,
            stream.send if can_stream else None,
        )
    except StewardError as err:
        return stream.response or refuse(503, str(err), **{"Retry-After": "2"})
    if stream.response is None:
        return web.Response(
            status=status, body=reply or None, content_type=_JSON if reply else None
        )
    await stream.send(reply)
    return stream.response


def _check(hass: HomeAssistant, request: web.Request, *, local_only: bool) -> web.Response | None:
    if local_only and not _is_local(hass, request):
        return refuse(403, "This server takes requests from the local network only.")
    if (origin := request.headers.get(hdrs.ORIGIN)) and not _is_trusted(hass, origin):
        return refuse(403, "Requests from this web origin are not accepted.")
    if request.method != hdrs.METH_POST:
        return refuse(
            405,
            "This is an MCP server. Give its URL to an MCP client, which will POST to it.",
            Allow="POST",
        )
    return None


def _is_local(hass: HomeAssistant, request: web.Request) -> bool:
    if not isinstance(request, web.Request) or is_cloud_connection(hass):
        return False
    with suppress(ValueError):
        return is_local(ip_address(request.remote or ""))
    return False


def _is_trusted(hass: HomeAssistant, origin: str) -> bool:
    """A page that rebinds its name to this address still sends that name as its origin."""
    own = (URL(url).host for url in base_urls(hass).values())
    with suppress(ValueError):
        return URL(origin).host in ("localhost", "127.0.0.1", "::1", *_CLIENT_ORIGINS, *own)
    return False


async def _read(request: web.Request) -> bytes | None:
    content, body = request.content, bytearray()
    while chunk := await content.read(1 << 18):
        body += chunk
        if len(body) > limits.REQUEST_BYTES:
            return None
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
            await self.response.prepare(self._request)
        with suppress(ConnectionError):
            await self.response.write(b"event: message\r\ndata: " + message + b"\r\n\r\n")
