"""Commands for settings."""

from dataclasses import asdict
from typing import Any

import probatio

from ...policy.settings import SETTINGS_FIELDS
from ..runtime import Runtime
from .base import command


@command("settings/get", {})
async def _get_settings(runtime: Runtime, _fields: dict[str, Any], _: str) -> Any:
    return asdict(runtime.store.settings)


@command("settings/update", {probatio.Required("settings"): SETTINGS_FIELDS})
async def _update_settings(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    await runtime.store.async_update_settings(**fields["settings"])
    return asdict(runtime.store.settings)
