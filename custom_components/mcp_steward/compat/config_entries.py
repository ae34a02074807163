"""Config entries. What is named `async_` runs on Home Assistant's loop."""

import asyncio
from collections.abc import Mapping
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant

from ..model.errors import Code, StewardError
from ..model.values import drop_empty, named_values
from . import lookups
from .probes import Feature, Private
from .storage import save

_DIAGNOSTICS = Private(
    Feature.INTEGRATIONS,
    "components.diagnostics",
    *("_DIAGNOSTICS_DATA", "DiagnosticsData.platforms"),
    "DiagnosticsPlatformData.config_entry_diagnostics",
)
_DIAGNOSTICS_SECONDS = 20


async def save_entries(hass: HomeAssistant) -> None:
    """Write the entries and the registries that hang on them."""
    registries = (lookups.registry(hass, it) for it in ("device", "entity"))
    await save(hass, *registries, hass.config_entries)


def known(hass: HomeAssistant, entry_id: str) -> ConfigEntry:
    """Return the entry with this id, or raise."""
    if (entry := lookups.config_entry(hass, entry_id)) is None:
        raise StewardError(
            Code.INVALID, f"'{entry_id}' is not set up; ha_run_flow adds or continues it."
        )
    return entry


async def async_settled(entry: ConfigEntry) -> dict[str, Any]:
    """Wait for a reload that a change has set off, and say how the entry stands."""
    await asyncio.sleep(0)
    async with entry.setup_lock:
        return standing(entry)


def standing(entry: ConfigEntry) -> dict[str, Any]:
    """Return an entry's state, and the reason for a bad one."""
    return drop_empty(
        state="disabled" if entry.disabled_by else entry.state.value, reason=entry.reason
    )


async def async_diagnostics(hass: HomeAssistant, entry: ConfigEntry) -> Mapping[str, Any]:
    """Return what the integration reports about itself."""
    is_loaded = "diagnostics" in hass.config.components
    data = hass.data[_DIAGNOSTICS._DIAGNOSTICS_DATA] if is_loaded else None
    platform = data.platforms.get(entry.domain) if data else None
    if platform is None or platform.config_entry_diagnostics is None:
        raise StewardError(Code.UNAVAILABLE, f"'{entry.domain}' offers no diagnostics.")
    try:
        async with asyncio.timeout(_DIAGNOSTICS_SECONDS):
            report: Mapping[str, Any] = await platform.config_entry_diagnostics(hass, entry)
            return report
    except Exception as err:
        raise StewardError(
            Code.FAILED, f"'{entry.domain}' gave no diagnostics: {err!r}.", **standing(entry)
        ) from err


def stored_texts(entry: ConfigEntry) -> set[str]:
    """Return the values that an entry and its subentries have stored."""
    parts = [entry.data, *(it.data for it in entry.subentries.values())]
    return {value for _, value in named_values(parts)}
