"""Which entities are exposed to voice assistants."""

from collections.abc import Callable

from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback

from .probes import Feature, Private, PrivateData

_MODULE = Private(
    Feature.EXPOSURE,
    "components.homeassistant.exposed_entities",
    *("KNOWN_ASSISTANTS", "async_expose_entity", "async_listen_entity_updates"),
)
EXPOSURE_SETTINGS = PrivateData(
    Feature.EXPOSURE,
    "homeassistant",
    "homeassistant.exposed_entities",
    *("async_get_should_expose", "_store"),
)
"""What keeps the exposure of entities that are not in the registry."""
ASSISTANTS: tuple[str, ...] = _MODULE.KNOWN_ASSISTANTS if _MODULE.works else ()


@callback
def async_expose(hass: HomeAssistant, assistant: str, entity_id: str, *, exposed: bool) -> None:
    """Expose an entity to an assistant, or take that back."""
    _MODULE.async_expose_entity(hass, assistant, entity_id, exposed)


@callback
def async_listen_exposure(hass: HomeAssistant, listener: Callable[[], None]) -> CALLBACK_TYPE:
    """Follow what is exposed to Assist, and return how to stop."""
    if not _MODULE.works:
        return lambda: None
    stop: CALLBACK_TYPE = _MODULE.async_listen_entity_updates(hass, "conversation", listener)
    return stop
