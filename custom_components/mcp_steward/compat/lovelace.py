"""Home Assistant's dashboards, their resources and themes. What is named `async_` runs on its loop."""

from collections.abc import Container
from dataclasses import dataclass
import posixpath
from typing import Any

from homeassistant.core import HomeAssistant

from .collections import stored
from .probes import Feature, Private, PrivateData
from .storage import async_flush, flush_store

_DATA = PrivateData(Feature.DASHBOARDS, "lovelace", "lovelace", "dashboards", "resources")
_CONST = Private(
    Feature.DASHBOARDS,
    "components.lovelace.const",
    *("ConfigNotFound", "DASHBOARD_BASE_CREATE_FIELDS", "RESOURCE_TYPES"),
)
_DASHBOARDS = Private(
    Feature.DASHBOARDS,
    "components.lovelace.dashboard",
    *("LovelaceYAML.path", "LovelaceConfig.config", "LovelaceConfig.async_load"),
    *("LovelaceStorage.async_save", "LovelaceStorage.async_delete"),
)
_PANELS = Private(Feature.DASHBOARDS, "components.frontend", "DATA_PANELS", "async_remove_panel")
_SYSTEM = Private(
    Feature.DASHBOARDS,
    "components.frontend.storage",
    *("async_system_store", "SystemStore.data", "SystemStore.async_set_item", "SystemStore._store"),
)
THEMES = Private(
    Feature.DASHBOARDS,
    "components.frontend.helpers",
    *("DATA_THEMES", "DATA_THEMES_STORE", "DATA_DEFAULT_THEME", "DATA_DEFAULT_DARK_THEME"),
    *("DEFAULT_THEME", "VALUE_NO_THEME", "THEME_SCHEMA"),
)

RESOURCE_TYPES: list[str] = list(_CONST.RESOURCE_TYPES) if _CONST.works else []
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


def _known(hass: HomeAssistant) -> dict[str | None, Any]:
    if (data := _DATA(hass)) is None:
        return {}
    _DASHBOARDS.require()
    return dict(data.dashboards.copy())


def _find(hass: HomeAssistant, path: str) -> Any:
    known = _known(hass)
    return known.get(path) or (known.get(None) if path == MAIN else None)


async def async_paths(hass: HomeAssistant) -> list[str]:
    """Return the URL paths at which there may be a dashboard."""
    known = _known(hass)
    return list(dict.fromkeys(path or MAIN for path in known))


def yaml_files(hass: HomeAssistant) -> list[str]:
    """Return the main file of each YAML dashboard. Safe on any thread."""
    known = _known(hass)
    files = [_file(hass, it) for it in known.values() if isinstance(it, _DASHBOARDS.LovelaceYAML)]
    # The former `mode: yaml` loaded this one, and many homes have yet to give it an entry.
    return [*files, "ui-lovelace.yaml"]


def _file(hass: HomeAssistant, dashboard: Any) -> str:
    return posixpath.relpath(str(dashboard.path), hass.config.config_dir)


async def async_read(hass: HomeAssistant, path: str) -> Board | None:
    """Read a dashboard. Only the first read of each gives way to other tasks."""
    if (found := _find(hass, path)) is None:
        return None
    settings = {key: it for key in SETTINGS if (it := (found.config or {}).get(key)) is not None}
    if isinstance(found, _DASHBOARDS.LovelaceYAML):
        return Board(settings, {}, _file(hass, found))
    try:
        body: Any = await found.async_load(force=False)
    except _CONST.ConfigNotFound:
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
    return str((_known(hass)[path].config or {})["id"])


async def _async_create(hass: HomeAssistant, path: str, board: Board) -> None:
    if path == MAIN:
        # A placeholder holds this path for as long as no dashboard does.
        _PANELS.async_remove_panel(hass, path, warn_if_unknown=False)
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


def settings_fields() -> dict[Any, Any]:
    """Return the schema of a dashboard's settings."""
    return dict(_CONST.DASHBOARD_BASE_CREATE_FIELDS)


def panel_paths(hass: HomeAssistant) -> set[str]:
    """Return the URL paths of the frontend's pages. Safe on any thread."""
    return set(hass.data.get(_PANELS.DATA_PANELS, {}).copy())


async def async_system_settings(hass: HomeAssistant) -> Any:
    """Return the frontend's settings for all users, which name the default dashboard."""
    return await _SYSTEM.async_system_store(hass)


def resources(hass: HomeAssistant) -> Any:
    """Return the collection of resources. It has a `store` unless it comes from YAML."""
    return _DATA(hass).resources


def loaded_themes(hass: HomeAssistant) -> Container[str]:
    """Return the names of the themes that the frontend has. Safe on any thread."""
    names: Container[str] = hass.data.get(THEMES.DATA_THEMES, ())
    return names


def default_themes(hass: HomeAssistant) -> dict[str, str]:
    """Return the theme for each mode. Safe on any thread."""
    return {
        "light": hass.data.get(THEMES.DATA_DEFAULT_THEME) or THEMES.DEFAULT_THEME,
        "dark": hass.data.get(THEMES.DATA_DEFAULT_DARK_THEME) or THEMES.VALUE_NO_THEME,
    }


async def save_default_themes(hass: HomeAssistant) -> None:
    """Write the choice of themes now."""
    await flush_store(hass, hass.data[THEMES.DATA_THEMES_STORE])
