"""Commands for an OAuth sign-in."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import probatio
from yarl import URL

from ...model.caller import Profile
from ...model.errors import Code, StewardError
from ...policy.settings import CLIENT_OPTIONS
from ..oauth.apps import OAuthError
from ..oauth.sign_ins import Consent, async_get_sign_ins
from ..runtime import Runtime
from .base import command

_REQUEST_ID = {probatio.Required("request_id"): str}


@contextmanager
def _for_the_panel() -> Iterator[None]:
    try:
        yield
    except OAuthError as err:
        raise StewardError(Code.INVALID, str(err)) from err


@command("oauth/request", _REQUEST_ID)
async def _request(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    with _for_the_panel():
        sign_in, app = await async_get_sign_ins(runtime.store.hass).async_get(fields["request_id"])
    preset, url = runtime.store.clients.get(sign_in.app_id), URL(sign_in.redirect_uri)
    return {
        "client_name": app.name,
        # The raw host, so that look-alike letters show as what they are.
        "redirect_host": url.raw_host
        if url.scheme.startswith("http")
        else f"{url.scheme}://{url.raw_host or ''}",
        "identified_by": app.identified_by,
        "profile": preset.profile if preset else Profile.CONTROL,
    }


@command(
    "oauth/decide",
    {
        **_REQUEST_ID,
        probatio.Required("approve"): bool,
        **{key: CLIENT_OPTIONS[key] for key in ("name", "profile")},
    },
)
async def _decide(runtime: Runtime, fields: dict[str, Any], user_id: str) -> Any:
    sign_ins = async_get_sign_ins(runtime.store.hass)
    with _for_the_panel():
        sign_in, app = await sign_ins.async_get(fields["request_id"])
        preset = runtime.store.clients.get(sign_in.app_id)
        profile = fields.get("profile", preset.profile if preset else Profile.CONTROL)
        consent = Consent(
            sign_in=sign_in, name=fields.get("name", app.name), profile=profile, approver_id=user_id
        )
        return {
            "redirect": sign_ins.decide(
                fields["request_id"], consent if fields["approve"] else None
            )
        }
