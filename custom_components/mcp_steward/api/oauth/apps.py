"""OAuth apps, which are identified by a preset id, by registration or by a metadata document."""

import base64
from collections.abc import Hashable
from dataclasses import dataclass
from ipaddress import ip_address
import socket
from typing import Any, override

from aiohttp import ClientError, ClientSession, ClientTimeout, TCPConnector, ThreadedResolver
from aiohttp.abc import ResolveResult
import orjson
from yarl import URL

from homeassistant.util.network import is_ip_address
from homeassistant.util.ssl import client_context

from ...model.text import Text
from ...policy.settings import Client
from ...policy.store import PolicyStore

_REGISTERED = "app_"
_MOST_ID = 1500
_MOST_DOCUMENT = 10 * 1024
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_UNSAFE_SCHEMES = (
    "",
    "about",
    "blob",
    "data",
    "file",
    "filesystem",
    "http",
    "intent",
    "javascript",
    "vbscript",
)


class OAuthError(Exception):
    """A refusal, with its code from RFC 6749."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code, self.message = code, message


@dataclass(frozen=True, slots=True)
class OAuthApp:
    """An OAuth client. The owner names a preset one; any other names itself, which proves nothing."""

    name: str
    redirect_uris: tuple[str, ...]
    identified_by: str

    def check_redirect(self, uri: str) -> None:
        """Refuse an address that is not the app's. A program on loopback picks its port as it runs."""
        if not is_safe_redirect(uri) or _portless(uri) not in map(_portless, self.redirect_uris):
            raise OAuthError("invalid_request", Text("error.wrong_redirect", uri=uri[:200]))


def is_safe_redirect(uri: object) -> bool:
    """Tell whether the panel may navigate to a redirect URI: HTTPS, loopback or an app's own scheme."""
    if not isinstance(uri, str) or not uri.isprintable() or set(uri) & set("\\# "):
        return False
    try:
        url = URL(uri)
    except ValueError:
        return False
    if url.scheme == "http":
        return url.host in _LOOPBACK
    return (
        url.scheme not in _UNSAFE_SCHEMES
        and url.user is None
        and (url.scheme != "https" or bool(url.host))
    )


def _portless(uri: str) -> str:
    url = URL(uri)
    return str(url.with_port(None)) if url.scheme == "http" else uri


def _described(metadata: Any, identified_by: str) -> OAuthApp:
    uris = metadata.get("redirect_uris") if isinstance(metadata, dict) else None
    if not isinstance(uris, list) or not uris or not all(map(is_safe_redirect, uris)):
        raise OAuthError(
            "invalid_redirect_uri", "redirect_uris must list HTTPS, loopback or app addresses."
        )
    return OAuthApp(
        str(metadata.get("client_name") or "MCP client").strip()[:64], tuple(uris), identified_by
    )


def register(metadata: Any) -> tuple[str, OAuthApp]:
    """Register an app.

    The registration is encoded in its id, so strangers cannot make us store anything.
    """
    app = _described(metadata, "registration")
    packed = orjson.dumps({"client_name": app.name, "redirect_uris": app.redirect_uris})
    if len(packed) > _MOST_ID:
        raise OAuthError("invalid_client_metadata", "The redirect_uris are too long.")
    return _REGISTERED + base64.b32encode(packed).decode().rstrip("=").lower(), app


def known_app(store: PolicyStore, app_id: str) -> OAuthApp | None:
    """Return a preset or registered app, or None for one whose document has to be fetched."""
    client = store.clients.get(app_id)
    if client and client.auth == "oauth" and app_id in store.credentials:
        return OAuthApp(client.name, store.credentials[app_id].redirect_uris, "preset")
    if app_id.startswith("https://"):
        return None
    return _registered(app_id)


def _registered(app_id: str) -> OAuthApp:
    packed = app_id.removeprefix(_REGISTERED)
    try:
        metadata = orjson.loads(base64.b32decode(packed + "=" * (-len(packed) % 8), casefold=True))
    except ValueError:
        raise OAuthError("invalid_client", Text("error.unknown_app")) from None
    return _described(metadata, "registration")


def _identity(app_id: str) -> Hashable:
    """Return what stays the same when an app registers again, as many do for each sign-in."""
    if not app_id.startswith(_REGISTERED):
        return app_id
    app = _registered(app_id)
    return app.name, frozenset(map(_portless, app.redirect_uris))


def clients_of(store: PolicyStore, app_id: str, app: OAuthApp | None = None) -> list[Client]:
    """Return the clients that an app has signed in as, oldest first."""
    if app_id in store.credentials:
        return [it for it in store.clients.values() if it.id == app_id]
    identity = _identity(app_id)
    return [
        it
        for it in store.clients.values()
        if it.auth == "oauth" and it.id not in store.credentials
        # Of a client whose sign-ins had ended, release 1.0.0 has left only the name.
        if (_identity(it.oauth_app) == identity if it.oauth_app else app and it.name == app.name)
    ]


class _PublicResolver(ThreadedResolver):
    """A DNS resolver that refuses local addresses, so that an app's URL cannot lead into the LAN."""

    @override
    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await super().resolve(host, port, family)
        if not all(ip_address(it["host"]).is_global for it in found):
            raise OSError(0, "not a public address")
        return found


async def _async_download(url: URL) -> bytes:
    connector = TCPConnector(resolver=_PublicResolver(), ssl=client_context())
    async with (
        ClientSession(
            connector=connector, timeout=ClientTimeout(total=5), auto_decompress=False
        ) as session,
        session.get(
            url, allow_redirects=False, headers={"Accept-Encoding": "identity"}
        ) as response,
    ):
        body = b""
        while len(body) <= _MOST_DOCUMENT and (
            chunk := await response.content.read(_MOST_DOCUMENT)
        ):
            body += chunk
        if response.status != 200 or len(body) > _MOST_DOCUMENT:
            raise ValueError(f"status {response.status}, or over {_MOST_DOCUMENT} bytes")
        return body


async def async_fetch_app(app_id: str) -> OAuthApp:
    """Read the metadata document that an app uses as its id."""
    try:
        url = URL(app_id)
        if not url.host or is_ip_address(url.host) or url.host[-1].isdigit() or url.path == "/":
            raise ValueError("it needs a host name and a path")  # noqa: TRY301
        metadata = orjson.loads(await _async_download(url))
    except (ClientError, TimeoutError, ValueError) as err:
        raise OAuthError("invalid_client", Text("error.app_document", cause=str(err))) from err
    if not isinstance(metadata, dict) or metadata.get("client_id") != app_id:
        raise OAuthError("invalid_client", Text("error.app_document_id"))
    return _described(metadata, "document")
