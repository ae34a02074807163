"""MCP Steward: an MCP server inside Home Assistant."""

from __future__ import annotations

from pathlib import Path

from homeassistant.const import CONF_NAME, Platform
from homeassistant.core import HassJob, HomeAssistant
from homeassistant.exceptions import ConfigEntryError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.storage import STORAGE_DIR
from homeassistant.helpers.typing import ConfigType
from homeassistant.loader import async_get_loaded_integration

from .const import DATABASE_COMPANIONS, DATABASE_FILE, DOMAIN
from .ha_version import IS_SUPPORTED, VERSIONS

if IS_SUPPORTED:
    from . import services
    from .api import cloudhooks, oauth, panel, websocket
    from .api.runtime import Runtime, StewardEntry
    from .api.webhook import async_get_webhooks
    from .features.audit.repairs import async_set_repairs
    from .helpers.damaged_files import remove_with_copies
    from .helpers.json_store import async_remove_stores
    from .helpers.repairs import async_report
    from .model.caller import Profile
    from .policy.store import PolicyStore

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)
_PLATFORMS = (Platform.SENSOR, Platform.SWITCH)


async def async_setup(hass: HomeAssistant, _: ConfigType) -> bool:
    """Register what Home Assistant cannot unregister."""
    if IS_SUPPORTED:
        services.async_register(hass)
        websocket.async_register(hass)
        cloudhooks.async_register(hass)
        oauth.async_register(hass)
        await panel.async_serve(hass)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: StewardEntry) -> bool:
    """Load the settings, and start the server in the background."""
    if not IS_SUPPORTED:
        raise ConfigEntryError(
            translation_domain=DOMAIN, translation_key="too_old", translation_placeholders=VERSIONS
        )
    store = await _async_open_store(hass, entry)
    version = str(async_get_loaded_integration(hass, DOMAIN).version)
    runtime = entry.runtime_data = Runtime(hass, store, version)
    await panel.async_show(hass, version)
    await hass.config_entries.async_forward_entry_setups(entry, _PLATFORMS)
    entry.async_on_unload(hass.async_add_shutdown_job(HassJob(runtime.async_stop)))
    entry.async_create_background_task(hass, runtime.async_start(entry), f"{DOMAIN} start")
    return True


async def _async_open_store(hass: HomeAssistant, entry: StewardEntry) -> PolicyStore:
    store = PolicyStore(hass)
    try:
        await store.async_load(is_new=bool(entry.data))
    except OSError as err:
        async_report(hass, "cannot_start", err)
        raise ConfigEntryError(
            translation_domain=DOMAIN, translation_key="unreadable_settings"
        ) from err
    # At once, since Home Assistant answers a webhook that is not registered with an empty 200.
    async_get_webhooks(hass).async_sync(store)
    store.async_follow_renames(entry)
    if entry.data:
        # The config flow's answers are used once.
        if not store.clients:
            await store.async_create_client(entry.data[CONF_NAME], Profile(entry.data["profile"]))
        # Only now, so that a blueprint which the owner deletes stays deleted.
        await hass.async_add_executor_job(services.install_blueprint, hass)
        hass.config_entries.async_update_entry(entry, data={})
    await store.async_mend_users()
    return store


async def async_unload_entry(hass: HomeAssistant, entry: StewardEntry) -> bool:
    """Stop the server."""
    await entry.runtime_data.async_stop()
    if entry.disabled_by:
        panel.async_hide(hass)
    return await hass.config_entries.async_unload_platforms(entry, _PLATFORMS)


async def async_remove_entry(hass: HomeAssistant, _: StewardEntry) -> None:
    """Remove the clients, their users, the settings and the journal."""
    if not IS_SUPPORTED:
        return
    panel.async_hide(hass)
    async_get_webhooks(hass).async_sync(None)
    async_set_repairs(hass, {})
    await PolicyStore(hass).async_remove()
    await async_remove_stores(hass)
    journal = Path(hass.config.path(STORAGE_DIR, DATABASE_FILE))
    await hass.async_add_executor_job(remove_with_copies, journal, DATABASE_COMPANIONS)
