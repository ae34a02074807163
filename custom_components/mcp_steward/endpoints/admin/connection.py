"""The connection check."""

from typing import Any

from ..connection import addresses, obstacles
from ..runtime import Runtime
from .base import command


@command("connection/check", {})
async def _check(runtime: Runtime, _fields: dict[str, Any], _: str) -> Any:
    hass, settings = runtime.hass, runtime.store.settings
    found = obstacles(hass, settings, runtime.proxy_refusals)
    return {
        "addresses": addresses(hass, settings),
        "obstacles": [{"cause": cause, "value": value} for cause, value in found],
    }
