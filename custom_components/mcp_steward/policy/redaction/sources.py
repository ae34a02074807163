"""Collecting the home's secret values, from secrets.yaml files and from what integrations store."""

from collections.abc import Iterator, Mapping
import logging
import os
from pathlib import Path
from typing import Any

from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.util.yaml import SECRET_YAML, load_yaml

from ...compat.webhooks import async_webhook_ids
from ...model.values import named_values

_LOGGER = logging.getLogger(__name__)
_LARGE_FOLDERS = {"backups", "custom_components", "deps", "media", "node_modules", "tts", "www"}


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
    webhooks = {"webhook_id": async_webhook_ids(hass)}
    return [webhooks, *(part for entry in entries for part in (entry.data, entry.options))]
