"""Filtering entities by whether a voice assistant may use them."""

from collections.abc import Iterable, Mapping
from typing import Any

from homeassistant.core import HomeAssistant

from ..compat.lookups import is_exposed
from ..helpers.thread_bridge import yield_periodically
from ..model.arguments import Arg

_ASSISTANTS = {"assist": "conversation", "alexa": "cloud.alexa", "google": "cloud.google_assistant"}
EXPOSURE_ARGUMENTS = {
    "exposed": Arg("boolean", "To Assist, or to `assistant`: alexa, google"),
    "assistant": Arg("string", choices=tuple(_ASSISTANTS), listed=False),
}


async def by_exposure(
    hass: HomeAssistant, entity_ids: Iterable[str], arguments: Mapping[str, Any]
) -> set[str] | None:
    """Return the entities that pass the filter, or None if the arguments have none."""
    if EXPOSURE_ARGUMENTS.keys().isdisjoint(arguments):
        return None
    assistant = _ASSISTANTS[arguments.get("assistant", "assist")]
    wanted = arguments.get("exposed", True)
    return {
        it
        async for it in yield_periodically(list(entity_ids))
        if is_exposed(hass, it, assistant) == wanted
    }
