"""Issuing, refreshing, revoking and checking tokens."""

from collections.abc import Mapping
from dataclasses import replace
import secrets
import time
from typing import Any, NoReturn

from homeassistant.core import HomeAssistant

from ...policy.credentials import (
    ACCESS_SECONDS,
    REFRESH_SECONDS,
    REUSE_SECONDS,
    Grant,
    has_mark,
    hashed,
    new_secret,
)
from ...policy.settings import Client, is_past
from ...policy.store import PolicyStore
from .apps import OAuthError, clients_of
from .sign_ins import Consent, Refreshes, SignIns, check_resource


async def _async_client_of(hass: HomeAssistant, store: PolicyStore, grant: Grant) -> Client | None:
    """Return a grant's client, as long as the user who approved it is still an active admin."""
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
    match form.get("grant_type"):
        case "authorization_code":
            spent = hashed(form.get("code", ""))
            if used := next((it for it in store.grants.values() if it.spent_hash == spent), None):
                await _async_end_for_reuse(store, used)
            grant = await _async_first_grant(store, sign_ins, app_id, form)
            await _async_require_client(hass, store, grant)
            grant, reply = _with_new_tokens(grant, spent, time.time())
            await store.async_put_grant(grant)
            return reply
        case "refresh_token":
            token = form.get("refresh_token", "")
            return await _async_refresh(hass, store, sign_ins.refreshes, app_id, token)
    raise OAuthError("unsupported_grant_type", "Use authorization_code or refresh_token.")


async def _async_refresh(
    hass: HomeAssistant, store: PolicyStore, refreshes: Refreshes, app_id: str, token: str
) -> dict[str, Any]:
    presented, now = hashed(token), time.time()
    grant_id, repeated = refreshes.reply_to(presented) or (None, None)
    found = (
        it
        for it in store.grants.values()
        if it.id == grant_id
        or presented in (it.refresh_hash, it.spent_hash)
        or has_mark(token, it.id)
    )
    grant = next(found, None)
    if grant is None or grant.app_id != app_id or now > grant.issued + REFRESH_SECONDS:
        raise OAuthError("invalid_grant", "The refresh token is unknown or expired.")
    # Looking up a user does not yield, so no second request can spend the same token meanwhile.
    await _async_require_client(hass, store, grant)
    if repeated:
        return repeated | {"expires_in": round(grant.issued + ACCESS_SECONDS - now)}
    if presented != grant.refresh_hash:
        # The mark tells a spent refresh token from a spent code, which is never taken again.
        was_last = presented == grant.spent_hash and has_mark(token, grant.id)
        if not was_last or now > grant.issued + REUSE_SECONDS:
            await _async_end_for_reuse(store, grant)
        # A restart has lost the first reply. New tokens replace it, and the two minutes run on.
        now = grant.issued
    grant, reply = _with_new_tokens(grant, presented, now)
    refreshes.add(presented, grant.id, reply, now)
    await store.async_put_grant(grant)
    return reply


async def _async_end_for_reuse(store: PolicyStore, grant: Grant) -> NoReturn:
    """End a sign-in whose code or token was used twice.

    Either the app or a thief holds the newer tokens, and we cannot tell which.
    """
    await store.async_drop_grants([grant.id])
    raise OAuthError("invalid_grant", "This was used before, so the sign-in has been ended.")


async def _async_require_client(hass: HomeAssistant, store: PolicyStore, grant: Grant) -> None:
    client = await _async_client_of(hass, store, grant)
    if client is None or client.expired:
        raise OAuthError("invalid_grant", "The client has expired or was revoked.")


def _with_new_tokens(grant: Grant, spent_hash: str, issued: float) -> tuple[Grant, dict[str, Any]]:
    """Return the grant to keep, and the reply for the app."""
    (access, access_hash), (refresh, refresh_hash) = (
        new_secret(grant.client_id),
        new_secret(grant.id),
    )
    grant = replace(
        grant,
        access_hash=access_hash,
        refresh_hash=refresh_hash,
        spent_hash=spent_hash,
        issued=issued,
    )
    return grant, {
        "access_token": access,
        "token_type": "Bearer",
        "expires_in": ACCESS_SECONDS,
        "refresh_token": refresh,
    }


async def _async_first_grant(
    store: PolicyStore, sign_ins: SignIns, app_id: str, form: Mapping[str, str]
) -> Grant:
    consent = sign_ins.redeem(app_id, form)
    async with sign_ins.turn:
        client = await _async_client_for(store, consent)
    return Grant(
        id=secrets.token_hex(8), client_id=client.id, app_id=app_id, approver_id=consent.approver_id
    )


async def _async_client_for(store: PolicyStore, consent: Consent) -> Client:
    """Return the client that the app signs in as, with the options that the admin has chosen."""
    app_id, options = consent.sign_in.app_id, {**consent.options}
    client_id = consent.client_id
    if client_id is None and not consent.is_separate:
        # Another sign-in of the same app may have made one since the consent.
        client_id = next((it.id for it in clients_of(store, app_id)), None)
    if client_id is None:
        return await store.async_create_client(**options, auth="oauth", oauth_app=app_id)
    client = store.clients.get(client_id)
    if client is None or is_past(options.get("expires", client.expires)):
        raise OAuthError("invalid_grant", "The client has expired or was revoked.")
    options.pop("name", None)
    if client.expired or not client.profile.includes(options.get("profile", client.profile)):
        # This consent is for one sign-in. It must not raise or revive the earlier ones.
        await store.async_drop_grants(
            [it.id for it in store.grants.values() if it.client_id == client_id]
        )
    return await store.async_update_client(client_id, **options, oauth_app=app_id)


async def async_revoke(store: PolicyStore, app_id: str, token: str) -> None:
    """End the sign-in that an app's token belongs to."""
    wanted = hashed(token)
    if ended := [
        it.id
        for it in store.grants.values()
        if it.app_id == app_id and wanted in (it.access_hash, it.refresh_hash)
    ]:
        await store.async_drop_grants(ended)
