"""Home Assistant's dashboards. What is named `async_` runs on its loop."""

from dataclasses import dataclass
import posixpath
from typing import Any

from homeassistant.components import frontend
from homeassistant.components.lovelace.const import LOVELACE_DATA, ConfigNotFound
from homeassistant.components.lovelace.dashboard import LovelaceConfig, LovelaceYAML
from homeassistant.core import HomeAssistant

from .collections import stored
from .storage import async_flush

MAIN = "lovelace"
SETTINGS = ("title", "icon", "show_in_sidebar", "require_admin")
_COLLECTION = "lovelace/dashboards"


@dataclass(frozen=True, slots=True)
class Board:
    """One dashboard. Its body is shared with Home Assistant."""

    settings: dict[str, Any]
    """Empty for the main dashboard of old, which has no entry until the next start."""
    body: dict[str, Any]
    file: str | None = None
    """Where a YAML dashboard has its body, which is then not read here."""


def _find(hass: HomeAssistant, path: str) -> LovelaceConfig | None:
    known = hass.data[LOVELACE_DATA].dashboards if LOVELACE_DATA in hass.data else {}
    return known.get(path) or (known.get(None) if path == MAIN else None)


async def async_paths(hass: HomeAssistant) -> list[str]:
    """Return the URL paths at which there may be a dashboard."""
    known = hass.data[LOVELACE_DATA].dashboards if LOVELACE_DATA in hass.data else {}
    return list(dict.fromkeys(path or MAIN for path in known))


def yaml_files(hass: HomeAssistant) -> list[str]:
    """Return the main file of each YAML dashboard. Safe on any thread."""
    known = hass.data[LOVELACE_DATA].dashboards.copy() if LOVELACE_DATA in hass.data else {}
    files = [_file(hass, it) for it in known.values() if isinstance(it, LovelaceYAML)]
    # The former `mode: yaml` loaded this one, and many homes have yet to give it an entry.
    return [*files, "ui-lovelace.yaml"]


def _file(hass: HomeAssistant, dashboard: LovelaceYAML) -> str:
    return posixpath.relpath(dashboard.path, hass.config.config_dir)


async def async_read(hass: HomeAssistant, path: str) -> Board | None:
    """Read a dashboard. Only the first read of each gives way to other tasks."""
    if (found := _find(hass, path)) is None:
        return None
    settings = {key: it for key in SETTINGS if (it := (found.config or {}).get(key)) is not None}
    if isinstance(found, LovelaceYAML):
        return Board(settings, {}, _file(hass, found))
    try:
        body: Any = await found.async_load(force=False)
    except ConfigNotFound:
        return Board(settings, {}) if settings else None
    return Board(settings, body if isinstance(body, dict) else {})


async def async_swap(hass: HomeAssistant, path: str, old: Board | None, new: Board | None) -> bool:
    """Change the parts that differ, unless somebody else has. Tells whether all is now as asked.

    No other task runs between a comparison and its write, so a save in the editor is never lost.
    """
    await async_read(hass, path)
    now = await async_read(hass, path)
    if now is None or old is None or new is None:
        if now == old and new is not None:
            await _async_create(hass, path, new)
        elif now == old and now is not None:
            await stored(hass, _COLLECTION).async_delete_item(_item_id(hass, path))
        return now in (old, new)
    if now.body != old.body:
        if old.body != new.body != now.body:
            return False
    elif new.body is not old.body:
        await _async_save(hass, path, new.body)
    now = await async_read(hass, path)
    if old.settings == new.settings or (now and now.settings == new.settings):
        return True
    if now is None or now.settings != old.settings:
        return False
    await stored(hass, _COLLECTION).async_update_item(
        _item_id(hass, path), {"icon": None} | new.settings
    )
    return True


def _item_id(hass: HomeAssistant, path: str) -> str:
    return str((hass.data[LOVELACE_DATA].dashboards[path].config or {})["id"])


async def _async_create(hass: HomeAssistant, path: str, board: Board) -> None:
    if path == MAIN:
        # A placeholder holds this path for as long as no dashboard does.
        frontend.async_remove_panel(hass, path, warn_if_unknown=False)
    await stored(hass, _COLLECTION).async_create_item(
        {**board.settings, "url_path": path, "allow_single_word": True}
    )
    await _async_save(hass, path, board.body)


async def _async_save(hass: HomeAssistant, path: str, body: dict[str, Any]) -> None:
    if found := _find(hass, path):
        # The frontend generates a dashboard that has no body, and fails on an empty one.
        await (found.async_save(body) if body else found.async_delete())


async def async_reload(hass: HomeAssistant, path: str) -> None:
    """Load a YAML dashboard anew: Home Assistant does not notice a change in an included file."""
    if found := _find(hass, path):
        await found.async_load(force=True)


async def async_save_settings(hass: HomeAssistant) -> None:
    """Write the list of dashboards now."""
    await async_flush(stored(hass, _COLLECTION).store)
