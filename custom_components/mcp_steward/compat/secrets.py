"""Finding the values that must not leave the house."""

from collections.abc import Iterator, Mapping
from datetime import date
import logging
import os
from pathlib import Path
from typing import Any

from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.util.yaml import SECRET_YAML, load_yaml

from ..model.values import SEQUENCES
from .entities import live_entity, live_platform

_LOGGER = logging.getLogger(__name__)
_LARGE_FOLDERS = {"backups", "custom_components", "deps", "media", "node_modules", "tts", "www"}


def named_values(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Yield each string and number in the data, with the key that it stands under."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from named_values(item, str(key))
    elif isinstance(value, SEQUENCES):
        for item in value:
            yield from named_values(item, name)
    elif isinstance(value, (str, int, float, date)) and not isinstance(value, bool):
        yield name, str(value).strip()


class SecretFiles:
    """Every secrets.yaml under the configuration folder. Blocks, so never on HA's loop."""

    def __init__(self, config_dir: str) -> None:
        self._root = Path(config_dir)
        self._stamps: dict[Path, tuple[int, int] | None] = {self._root / SECRET_YAML: None}

    def discover(self) -> list[Path]:
        """Look for files in subfolders."""
        found = []
        for folder, folders, files in self._root.walk():
            folders[:] = [it for it in folders if it[0] != "." and it not in _LARGE_FOLDERS]
            if SECRET_YAML in files:
                found.append(folder / SECRET_YAML)
        return found

    def watch(self, paths: list[Path]) -> None:
        """Add files to those that `changed` reads."""
        self._stamps = dict.fromkeys(paths) | self._stamps

    def changed(self) -> Iterator[tuple[str, str]]:
        """Yield the names and values in the files that changed since the last call."""
        for path, known in self._stamps.items():
            try:
                stat = os.stat(path)  # noqa: PTH116
                if (stamp := (stat.st_mtime_ns, stat.st_size)) != known:
                    self._stamps[path] = stamp
                    yield from named_values(load_yaml(path))
            except FileNotFoundError:
                continue
            except HomeAssistantError:
                _LOGGER.warning("%s cannot be read; its earlier values stay redacted", path)


@callback
def async_stored_values(hass: HomeAssistant) -> list[Mapping[str, Any]]:
    """Return what integrations have stored and the registered webhook ids, on HA's loop."""
    entries = hass.config_entries.async_entries()
    webhooks = {"webhook_id": list(hass.data.get("webhook", ()))}
    return [webhooks, *(part for entry in entries for part in (entry.data, entry.options))]


def written_identity(hass: HomeAssistant, entity_id: str) -> tuple[str | None, str | None]:
    """Return an entity's integration, and the name that its YAML gives it."""
    entity, platform = live_entity(hass, entity_id), live_platform(hass, entity_id)
    if platform == "template":
        name = getattr(getattr(entity, "_config", {}).get("name"), "template", None)
    else:
        name = getattr(entity, "_attr_name", None)
    if not isinstance(name, str) and (state := hass.states.get(entity_id)):
        name = state.name
    return platform, name if isinstance(name, str) else None
