"""Telling who is behind a call that came through the LLM API."""

from dataclasses import replace

from homeassistant.auth.permissions.const import POLICY_CONTROL
from homeassistant.components.intent import async_device_supports_timers
from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr

from ..index.registries import device_name
from ..model.caller import Caller, Profile
from ..model.errors import Code, StewardError
from ..model.text import Text
from .store import PolicyStore


async def async_identify(
    hass: HomeAssistant, store: PolicyStore, user_id: str | None, device_id: str | None
) -> Caller:
    """Return the caller for a user, or for a device that speaks without one. On HA's loop."""
    # Otherwise a client could gain rights by talking to a conversation agent.
    if client := store.by_user(user_id):
        if client.expired:
            raise StewardError(Code.DENIED, Text("error.caller_expired"))
        return client.as_caller()
    user = await hass.auth.async_get_user(user_id) if user_id else None
    if user_id and not (user and user.is_active):
        raise StewardError(Code.DENIED, Text("error.user_gone"))
    if user:
        key, name = f"user:{user.id}", user.name or "A user"
    else:
        device = dr.async_get(hass).async_get(device_id) if device_id else None
        key, name = f"device:{device_id or 'unknown'}", device_name(device) if device else "Assist"
    caller = Caller(
        id=key,
        name=name,
        profile=Profile.CONTROL,
        user_id=user_id,
        device_id=device_id,
        timers=bool(device_id and async_device_supports_timers(hass, device_id)),
        announces=hass.states.async_entity_ids_count("assist_satellite") > 0,
    )
    if raised := store.settings.llm_profiles.get(key.partition(":")[2]):
        return replace(caller, profile=raised)
    if user and user.is_admin:
        return replace(caller, profile=Profile.BUILD)
    may_control = user is None or user.permissions.access_all_entities(POLICY_CONTROL)
    return replace(caller, guest=True, profile=Profile.CONTROL if may_control else Profile.READ)


def require_not_revoked(store: PolicyStore, caller: Caller) -> None:
    """Refuse a caller from the journal whose client is gone."""
    if not caller.in_panel and ":" not in caller.id and caller.id not in store.clients:
        raise StewardError(Code.DENIED, Text("error.client_revoked"))


async def async_identify_again(hass: HomeAssistant, store: PolicyStore, caller: Caller) -> Caller:
    """Return a caller from the journal with the rights that it has now. On HA's loop."""
    if caller.in_panel:
        return caller
    require_not_revoked(store, caller)
    if ":" in caller.id and not store.settings.llm_api:
        raise StewardError(Code.DENIED, Text("error.llm_api_off"))
    client = store.clients.get(caller.id)
    return await async_identify(
        hass, store, client.user_id if client else caller.user_id, caller.device_id
    )
