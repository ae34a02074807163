"""The OAuth endpoints, and the MCP endpoint that their tokens and bearer keys open."""

import base64
from collections.abc import Mapping
from contextlib import suppress
from html import escape
from typing import Any
from urllib.parse import unquote_plus

from aiohttp import hdrs, web
from aiohttp.http import HttpProcessingError
import orjson

from homeassistant.components.http import KEY_HASS

from ...compat.storage import NotSavedError
from ...const import DOMAIN, NAME, PANEL_PATH
from ...helpers.translation import async_get_translator
from ...model.text import Text
from ...policy.settings import Client
from ...policy.store import PolicyStore
from ..http import is_local_request
from ..requests import get_requests
from ..webhook import async_get_webhooks
from . import apps, tokens
from .apps import OAuthError
from .metadata import ISSUER_PATH, MCP_PATH, OpenView, origin_of
from .sign_ins import SignIns

_APP_ID = web.RequestKey("mcp_steward_app_id", str)
_PAGE = """<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<body style="font: 1rem/1.5 system-ui; max-width: 36rem; margin: 3rem auto; padding: 0 1rem">
<h1 style="font-size: 1.5rem">{title}</h1>
<p style="overflow-wrap: anywhere">{cause}</p>
<p>{advice}</p>
<p><a href="{link}">{name}</a></p>
"""
_STATUS = {"invalid_client": 401, "temporarily_unavailable": 503, "access_denied": 403}
_UNREADABLE = (ValueError, LookupError, HttpProcessingError, web.RequestPayloadError)


class McpView(OpenView):
    """The MCP endpoint for a bearer key or an access token."""

    name = f"{DOMAIN}:mcp"
    url = MCP_PATH
    cors_allowed = False

    async def post(self, request: web.Request) -> web.StreamResponse:
        """Answer a request."""
        return await async_get_webhooks(request.app[KEY_HASS]).async_answer(request, None)

    get = delete = post


class _OAuthView(OpenView):
    def __init__(self, sign_ins: SignIns) -> None:
        self.sign_ins = sign_ins

    async def answer(self, request: web.Request, store: PolicyStore) -> web.Response:
        raise NotImplementedError

    async def _answer(self, request: web.Request) -> web.Response:
        try:
            return await self.answer(request, _store(request))
        except NotSavedError as err:
            raise OAuthError("temporarily_unavailable", "This could not be saved.") from err

    async def handle(self, request: web.Request) -> web.Response:
        hass, reason = request.app[KEY_HASS], ""
        try:
            response = await self._answer(request)
        except OAuthError as err:
            # Never sent to the redirect_uri: anyone can register any, which would make us a redirector.
            reason = str(err)[:300]
            status = _STATUS.get(err.code, 400)
            response = (
                await _async_page(request, err, status)
                if "text/html" in request.headers.get(hdrs.ACCEPT, "")
                and request.method == hdrs.METH_GET
                else self.json({"error": err.code, "error_description": reason}, status)
            )
        get_requests(hass).add(request, "oauth", _known_client(request), response.status, reason)
        response.headers[hdrs.CACHE_CONTROL] = "no-store"
        return response


async def _async_page(request: web.Request, err: OAuthError, status: int) -> web.Response:
    """Tell a person in a browser why the sign-in cannot begin."""
    translator = await async_get_translator(request.app[KEY_HASS])
    texts = {
        "title": Text("sign_in.failed"),
        "cause": err.message,
        "advice": Text("sign_in.advice"),
    }
    shown = {key: escape(it) for key, it in translator.translate(texts).items()}
    page = _PAGE.format(**shown, link=PANEL_PATH, name=NAME)
    return web.Response(status=status, text=page, content_type="text/html")


def _known_client(request: web.Request) -> Client | None:
    """Return the client that a request says it is for, to name it among the recent requests."""
    app_id = request.get(_APP_ID) or request.query.get("client_id")
    if app_id and (backend := async_get_webhooks(request.app[KEY_HASS]).backend):
        with suppress(OAuthError):
            return next(iter(apps.clients_of(backend[0], app_id)), None)
    return None


def _store(request: web.Request) -> PolicyStore:
    hass = request.app[KEY_HASS]
    if (backend := async_get_webhooks(hass).backend) is None:
        raise OAuthError("temporarily_unavailable", "The integration is reloading or turned off.")
    if backend[0].settings.local_only and not is_local_request(hass, request):
        raise OAuthError("access_denied", "This server takes requests from the local network only.")
    return backend[0]


async def _form(request: web.Request, store: PolicyStore) -> tuple[str, Mapping[str, str]]:
    """Return the id of the app that posts, once it has proved itself, and its form."""
    try:
        posted = await request.post()
    except _UNREADABLE as err:
        raise OAuthError("invalid_request", "The body is not a form.") from err
    form = {key: value for key, value in posted.items() if isinstance(value, str)}
    app_id, secret = form.get("client_id", ""), form.get("client_secret", "")
    scheme, _, basic = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            app_id, secret = map(unquote_plus, base64.b64decode(basic).decode().split(":", 1))
    request[_APP_ID] = app_id
    tokens.authenticate(store, app_id, secret)
    return app_id, form


class RegisterView(_OAuthView):
    """The endpoint for dynamic client registration (RFC 7591)."""

    name = f"{DOMAIN}:register"
    url = f"{ISSUER_PATH}/register"
    post = _OAuthView.handle

    async def answer(self, request: web.Request, _: PolicyStore) -> web.Response:
        """Give an app its id."""
        metadata: Any = None
        with suppress(*_UNREADABLE):
            metadata = orjson.loads(await request.read())
        app_id, app = apps.register(metadata)
        registration = {
            "client_id": app_id,
            "client_name": app.name,
            "redirect_uris": app.redirect_uris,
            "token_endpoint_auth_method": "none",
            "grant_types": ["authorization_code", "refresh_token"],
            "response_types": ["code"],
        }
        return self.json(registration, 201)


class AuthorizeView(_OAuthView):
    """The authorization endpoint.

    It sends the browser to the panel, where Home Assistant asks the admin to sign in.
    """

    name = f"{DOMAIN}:authorize"
    url = f"{ISSUER_PATH}/authorize"
    get = _OAuthView.handle

    async def answer(self, request: web.Request, store: PolicyStore) -> web.Response:
        """Keep the request for an admin's decision, and redirect to the panel."""
        request_id = self.sign_ins.begin(store, request.query, origin_of(request) + ISSUER_PATH)
        return web.Response(
            status=302, headers={hdrs.LOCATION: f"{PANEL_PATH}/authorize/{request_id}"}
        )


class TokenView(_OAuthView):
    """The token endpoint (RFC 6749). Refresh tokens rotate."""

    name = f"{DOMAIN}:token"
    url = f"{ISSUER_PATH}/token"
    post = _OAuthView.handle

    async def answer(self, request: web.Request, store: PolicyStore) -> web.Response:
        """Give tokens for a code or a refresh token."""
        app_id, form = await _form(request, store)
        return self.json(
            await tokens.async_exchange(request.app[KEY_HASS], store, self.sign_ins, app_id, form)
        )


class RevokeView(_OAuthView):
    """The endpoint that revokes tokens (RFC 7009)."""

    name = f"{DOMAIN}:revoke"
    url = f"{ISSUER_PATH}/revoke"
    post = _OAuthView.handle

    async def answer(self, request: web.Request, store: PolicyStore) -> web.Response:
        """End a sign-in. An unknown token gets the same answer."""
        app_id, form = await _form(request, store)
        await tokens.async_revoke(store, app_id, form.get("token", ""))
        return self.json({})
