"""Issuing, refreshing, revoking and checking tokens."""

from collections.abc import Mapping
from dataclasses import replace
import secrets
import time
from typing import Any

from homeassistant.core import HomeAssistant

from ...policy.credentials import ACCESS_SECONDS, REFRESH_SECONDS, Grant, hashed, new_secret
from ...policy.settings import Client
from ...policy.store import PolicyStore
from .apps import OAuthError
from .sign_ins import SignIns, check_resource


async def _async_client_of(hass: HomeAssistant, store: PolicyStore, grant: Grant) -> Client | None:
    """A grant lasts only while whoever gave it could give it again."""
    user = await hass.auth.async_get_user(grant.approver_id)
    return store.clients.get(grant.client_id) if user and user.is_active and user.is_admin else None


async def async_bearer(hass: HomeAssistant, store: PolicyStore, token: str) -> Client | None:
    """Return the client of a bearer key or an access token."""
    wanted = hashed(token)
    for grant in store.grants.values():
        if grant.access_hash == wanted and time.time() < grant.issued + ACCESS_SECONDS:
            return await _async_client_of(hass, store, grant)
    return store.by_key(token)


def authenticate(store: PolicyStore, app_id: str, secret: str) -> None:
    """Check a preset client's secret. Other apps have none, and prove themselves by PKCE."""
    credential = store.credentials.get(app_id)
    if not app_id or (credential and credential.secret_hash != hashed(secret)):
        raise OAuthError("invalid_client", "The client_id or client_secret is wrong.")


async def async_exchange(
    hass: HomeAssistant, store: PolicyStore, sign_ins: SignIns, app_id: str, form: Mapping[str, str]
) -> dict[str, Any]:
    """Answer a token request."""
    check_resource(form.get("resource"))
    field = {"authorization_code": "code", "refresh_token": "refresh_token"}.get(
        form.get("grant_type", "")
    )
    if field is None:
        raise OAuthError("unsupported_grant_type", "Use authorization_code or refresh_token.")
    presented = hashed(form.get(field, ""))
    if stolen := [it.id for it in store.grants.values() if it.spent_hash == presented]:
        await store.async_drop_grants(stolen)
        raise OAuthError("invalid_grant", "This was used before, so the sign-in has been ended.")
    if field == "code":
        grant = await _async_first_grant(store, sign_ins, app_id, form)
    else:
        found = (
            it
            for it in store.grants.values()
            if (it.refresh_hash, it.app_id) == (presented, app_id)
        )
        if (known := next(found, None)) is None or time.time() > known.issued + REFRESH_SECONDS:
            raise OAuthError("invalid_grant", "The refresh token is unknown or expired.")
        grant = known
    # Looking up a user does not yield, so no second request can spend the same token meanwhile.
    client = await _async_client_of(hass, store, grant)
    if client is None or client.expired:
        raise OAuthError("invalid_grant", "The client has expired or was revoked.")
    (access, access_hash), (refresh, refresh_hash) = new_secret(), new_secret()
    await store.async_put_grant(
        replace(
            grant,
            access_hash=access_hash,
            refresh_hash=refresh_hash,
            spent_hash=presented,
            issued=time.time(),
        )
    )
    return {
        "access_token": access,
        "token_type": "Bearer",
        "expires_in": ACCESS_SECONDS,
        "refresh_token": refresh,
    }


async def _async_first_grant(
    store: PolicyStore, sign_ins: SignIns, app_id: str, form: Mapping[str, str]
) -> Grant:
    consent = sign_ins.redeem(app_id, form)
    app = consent.sign_in.app
    if app and app.identified_by == "preset":
        if app_id not in store.clients:
            raise OAuthError("invalid_grant", "The client was revoked.")
        client = await store.async_update_client(app_id, profile=consent.profile)
    else:
        client = await store.async_create_client(consent.name, consent.profile, auth="oauth")
    return Grant(
        id=secrets.token_hex(8), client_id=client.id, app_id=app_id, approver_id=consent.approver_id
    )


async def async_revoke(store: PolicyStore, app_id: str, token: str) -> None:
    """End the sign-in that an app's token belongs to."""
    wanted = hashed(token)
    if ended := [
        it.id
        for it in store.grants.values()
        if it.app_id == app_id and wanted in (it.access_hash, it.refresh_hash)
    ]:
        await store.async_drop_grants(ended)
