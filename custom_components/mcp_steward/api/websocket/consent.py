"""Commands for an OAuth sign-in."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import probatio
from yarl import URL

from ...model.caller import Profile
from ...model.errors import Code, StewardError
from ...model.text import Text
from ...policy.settings import CLIENT_OPTIONS, Client
from ...policy.store import PolicyStore
from ..editing import check_expiry
from ..oauth.apps import OAuthApp, OAuthError, clients_of
from ..oauth.sign_ins import Consent, SignIn, async_get_sign_ins
from ..runtime import Runtime
from .base import command
from .repeats import answered_once

_REQUEST_ID = {probatio.Required("request_id"): str}
_OPTIONS = ("name", "profile", "expires")


@contextmanager
def _for_the_panel() -> Iterator[None]:
    try:
        yield
    except OAuthError as err:
        raise StewardError(Code.INVALID, err.message) from err


def _shown(store: PolicyStore, client: Client) -> dict[str, Any]:
    return {
        "client_id": client.id,
        "name": client.name,
        "profile": client.profile,
        "expires": client.expires,
        "expired": client.expired,
        "hides": client.visibility.hides,
        "sign_ins": sum(it.client_id == client.id for it in store.grants.values()),
    }


@command("oauth/request", _REQUEST_ID)
async def _request(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    with _for_the_panel():
        sign_in, app = await async_get_sign_ins(runtime.store.hass).async_get(fields["request_id"])
    known, url = clients_of(runtime.store, sign_in.app_id, app), URL(sign_in.redirect_uri)
    return {
        "client_name": app.name,
        # The raw host, so that look-alike letters show as what they are.
        "redirect_host": url.raw_host
        if url.scheme.startswith("http")
        else f"{url.scheme}://{url.raw_host or ''}",
        "identified_by": app.identified_by,
        "profile": known[0].profile if known else Profile.CONTROL,
        "clients": [_shown(runtime.store, it) for it in known],
    }


@command(
    "oauth/decide",
    {
        **_REQUEST_ID,
        probatio.Required("approve"): bool,
        **{key: CLIENT_OPTIONS[key] for key in _OPTIONS},
        "client_id": str,
        "as_new": bool,
    },
)
@answered_once("request_id")
async def _decide(runtime: Runtime, fields: dict[str, Any], user_id: str) -> Any:
    sign_ins = async_get_sign_ins(runtime.store.hass)
    with _for_the_panel():
        sign_in, app = await sign_ins.async_get(fields["request_id"])
        consent = (
            _consent(runtime.store, sign_in, app, fields, user_id) if fields["approve"] else None
        )
        return {"redirect": sign_ins.decide(fields["request_id"], consent)}


def _consent(
    store: PolicyStore, sign_in: SignIn, app: OAuthApp, fields: dict[str, Any], user_id: str
) -> Consent:
    """Build the consent from the admin's answers.

    An app that has signed in before stays the same client, unless the admin wants a new one.
    """
    is_separate = fields.get("as_new", False) and app.identified_by != "preset"
    known = [] if is_separate else clients_of(store, sign_in.app_id, app)
    client = next((it for it in known if fields.get("client_id", it.id) == it.id), None)
    options = {key: fields[key] for key in _OPTIONS if key in fields}
    if client:
        options = {key: it for key, it in options.items() if it != getattr(client, key)}
        if client.expired and "expires" not in options:
            message = Text("error.client_expired", name=client.name)
            raise StewardError(Code.DENIED, message, field="expires")
    elif app.identified_by == "preset" or ("client_id" in fields and not is_separate):
        raise StewardError(Code.NOT_FOUND, Text("error.no_client"))
    else:
        options = {"name": app.name, "profile": Profile.CONTROL} | options
    check_expiry(options.get("expires"), "expires")
    return Consent(
        sign_in=sign_in,
        client_id=client.id if client else None,
        is_separate=is_separate,
        options=options,
        approver_id=user_id,
    )
