"""The Marketplace's catalog. Its own list command describes thousands of packages in one step."""

from itertools import batched
from typing import Any

from homeassistant.core import Context, HomeAssistant

from ..helpers.thread_bridge import call_on
from ..model.errors import Code, StewardError
from .probes import Feature, Private

_MANAGER = Private(
    Feature.PACKAGES,
    "components.marketplace.base",
    *("MarketplaceManager.repositories", "MarketplaceManager.warning_acceptances"),
    *("MarketplaceManager.common", "MarketplaceCommon.categories"),
    *("Repositories.list_all", "Repositories.get_by_full_name"),
)
_COMMANDS = Private(
    Feature.PACKAGES, "components.marketplace.websocket.repositories", "repository_summary"
)
_BATCH = 100


async def _manager(hass: HomeAssistant) -> Any:
    entries = await call_on(hass.loop, hass.config_entries.async_loaded_entries, "marketplace")
    if not entries:
        raise StewardError(Code.UNAVAILABLE, "Packages need the Marketplace, which is not loaded.")
    _MANAGER.require()
    return entries[0].runtime_data


def _async_summaries(manager: Any, repositories: Any) -> list[dict[str, Any]]:
    return [_COMMANDS.repository_summary(manager, it) for it in repositories]


async def packages(hass: HomeAssistant) -> list[dict[str, Any]]:
    """Return all that the Marketplace's panel lists."""
    manager = await _manager(hass)
    known = await call_on(hass.loop, lambda: list(manager.repositories.list_all))
    listed = [
        it for it in known if it.data.category in manager.common.categories and it.data.last_fetched
    ]
    found = []
    for batch in batched(listed, _BATCH, strict=False):
        found += await call_on(hass.loop, _async_summaries, manager, batch)
    return found


async def package(hass: HomeAssistant, name: str) -> dict[str, Any] | None:
    """Return one, by `owner/repository`."""
    manager = await _manager(hass)
    found = await call_on(hass.loop, manager.repositories.get_by_full_name, name)
    return (await call_on(hass.loop, _async_summaries, manager, [found]))[0] if found else None


async def warned_person(hass: HomeAssistant) -> Context:
    """Return the context of someone who accepted the Marketplace's warning, as installing needs.

    A client's user cannot sign in to accept it, and we accept it for nobody.
    """
    manager = await _manager(hass)
    if users := await call_on(hass.loop, lambda: sorted(manager.warning_acceptances)):
        return Context(users[0])
    raise StewardError(
        Code.UNAVAILABLE, "An admin must first open the Marketplace and accept its warning."
    )
