"""A sign-in from the app's request, through an admin's consent, to its one-time code."""

import asyncio
import base64
from collections.abc import Mapping
from dataclasses import dataclass, field
import hashlib
import secrets
import time
from typing import Any

from yarl import URL

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.singleton import singleton

from ...const import DOMAIN
from ...model.text import Text
from ...policy.credentials import REUSE_SECONDS, hashed, new_secret
from ...policy.store import PolicyStore
from .apps import OAuthApp, OAuthError, async_fetch_app, known_app
from .metadata import MCP_PATH, WEBHOOK_PATHS

_CONSENT_SECONDS = 600
_CODE_SECONDS = 120
_MOST_WAITING = 200


@dataclass(kw_only=True, slots=True)
class SignIn:
    """One authorization request of an app."""

    app_id: str
    app: OAuthApp | None
    redirect_uri: str
    challenge: str
    state: str | None
    issuer: str
    until: float = field(default_factory=lambda: time.time() + _CONSENT_SECONDS)

    def redirect(self, **answer: str) -> str:
        """Return the URL that takes the browser back to the app with the answer."""
        state = {} if self.state is None else {"state": self.state}
        return str(URL(self.redirect_uri).update_query(answer | state | {"iss": self.issuer}))


@dataclass(frozen=True, kw_only=True, slots=True)
class Consent:
    """What an admin granted. The client is made or changed only when the app comes for its tokens."""

    sign_in: SignIn
    client_id: str | None
    """The client that the app already is, or None for a new one."""
    is_separate: bool
    """Whether the admin wants a new client even if the app has one by then."""
    options: Mapping[str, Any]
    """A new client's options, or those that the admin has changed."""
    approver_id: str


def _host_and_path(address: str) -> tuple[str, str]:
    """Return an address without its scheme, since a proxy may have hidden that it was HTTPS."""
    host, _, path = address.partition("://")[2].partition("/")
    return host.lower().removesuffix(":443").removesuffix(":80"), f"/{path.rstrip('/')}"


def check_resource(resource: str | None, issuer: str | None = None) -> None:
    """Refuse to issue a token for anything but this server.

    Another MCP server could name us as its issuer, and the app would hand it our token.
    """
    if not resource:
        return
    host, path = _host_and_path(resource)
    if path != MCP_PATH and not path.startswith(WEBHOOK_PATHS):
        raise OAuthError("invalid_target", f"Tokens are issued for {MCP_PATH} only.")
    if issuer and host != (own := _host_and_path(issuer)[0]):
        raise OAuthError("invalid_target", f"Tokens are issued for {own} only.")


class Refreshes:
    """The refreshes of the last two minutes, so that a repeated one gets the same tokens."""

    def __init__(self) -> None:
        self._spent: dict[str, tuple[str, float]] = {}
        self._replies: dict[str, dict[str, Any]] = {}

    def add(self, spent_hash: str, grant_id: str, reply: dict[str, Any], at: float) -> None:
        """Remember what a refresh token was exchanged for."""
        self._spent[spent_hash] = grant_id, at
        self._replies[grant_id] = reply
        self._forget_old()

    def reply_to(self, spent_hash: str) -> tuple[str, dict[str, Any]] | None:
        """Return the grant's id and its newest tokens, if this refresh token was spent just now."""
        self._forget_old()
        grant_id, _ = self._spent.get(spent_hash, (None, 0))
        return (grant_id, self._replies[grant_id]) if grant_id else None

    def _forget_old(self) -> None:
        oldest = time.time() - REUSE_SECONDS
        self._spent = {key: it for key, it in self._spent.items() if it[1] >= oldest}
        self._replies = {grant_id: self._replies[grant_id] for grant_id, _ in self._spent.values()}


class SignIns:
    """The sign-ins that are under way.

    They are kept in memory, so after a restart the app must start again.
    """

    def __init__(self) -> None:
        self._waiting: dict[str, SignIn] = {}
        self._codes: dict[str, Consent] = {}
        self.refreshes = Refreshes()
        self.turn = asyncio.Lock()
        """Held while a sign-in gets its client, so that two at once do not make two."""

    def begin(self, store: PolicyStore, query: Mapping[str, str], issuer: str) -> str:
        """Check an authorization request, and return the id under which it waits."""
        if query.get("response_type") != "code":
            raise OAuthError("unsupported_response_type", "response_type must be code.")
        if (
            query.get("code_challenge_method") != "S256"
            or len(query.get("code_challenge", "")) != 43
        ):
            raise OAuthError("invalid_request", "PKCE with S256 is required.")
        check_resource(query.get("resource"), issuer)
        app_id, redirect_uri = query.get("client_id", ""), query.get("redirect_uri", "")
        if app := known_app(store, app_id):
            app.check_redirect(redirect_uri)
        if len(self._waiting) >= _MOST_WAITING:
            del self._waiting[next(iter(self._waiting))]
        request_id = secrets.token_hex(16)
        self._waiting[request_id] = SignIn(
            app_id=app_id,
            app=app,
            redirect_uri=redirect_uri,
            challenge=query["code_challenge"],
            state=query.get("state"),
            issuer=issuer,
        )
        return request_id

    async def async_get(self, request_id: str) -> tuple[SignIn, OAuthApp]:
        """Return a waiting request. A document is fetched only now, for a signed-in admin."""
        sign_in = self._waiting.get(request_id)
        if sign_in is None or sign_in.until < time.time():
            raise OAuthError("invalid_request", Text("error.sign_in_over"))
        app = sign_in.app or await async_fetch_app(sign_in.app_id)
        app.check_redirect(sign_in.redirect_uri)
        sign_in.app = app
        return sign_in, app

    def decide(self, request_id: str, consent: Consent | None) -> str:
        """Record the admin's decision, and return the URL that the browser goes to next."""
        if (sign_in := self._waiting.pop(request_id, None)) is None:
            raise OAuthError("invalid_request", Text("error.sign_in_over"))
        if consent is None:
            return sign_in.redirect(error="access_denied")
        code, code_hash = new_secret()
        sign_in.until = time.time() + _CODE_SECONDS
        self._codes = {key: it for key, it in self._codes.items() if it.sign_in.until > time.time()}
        self._codes[code_hash] = consent
        return sign_in.redirect(code=code)

    def redeem(self, app_id: str, form: Mapping[str, str]) -> Consent:
        """Exchange a one-time code for its consent. A failed attempt also uses the code up."""
        consent = self._codes.pop(hashed(form.get("code", "")), None)
        if consent is None or consent.sign_in.until < time.time():
            raise OAuthError("invalid_grant", "The code is unknown, used or expired.")
        sign_in = consent.sign_in
        digest = hashlib.sha256(form.get("code_verifier", "").encode(errors="replace")).digest()
        proof = base64.urlsafe_b64encode(digest).decode().rstrip("=")
        given = (app_id, form.get("redirect_uri", sign_in.redirect_uri), proof)
        if given != (sign_in.app_id, sign_in.redirect_uri, sign_in.challenge):
            raise OAuthError(
                "invalid_grant",
                "The client_id, redirect_uri or code_verifier is not that of the request.",
            )
        return consent


@singleton(f"{DOMAIN}_sign_ins")
@callback
def async_get_sign_ins(_: HomeAssistant) -> SignIns:
    """Return the sign-ins that are under way."""
    return SignIns()
