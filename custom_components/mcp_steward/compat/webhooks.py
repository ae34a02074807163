"""The ids of webhooks, which are secrets, and those that Nabu Casa offers as cloudhooks."""

from collections.abc import Awaitable, Callable
from typing import Any

from homeassistant.core import HomeAssistant, callback

from .probes import Feature, Private, PrivateData

_WEBHOOK = Private(Feature.MASKING, "components.webhook", "_HANDLERS")
_CLOUD = PrivateData(
    Feature.CLOUDHOOKS, "cloud", "cloud", "client.cloudhooks", "client.prefs.async_listen_updates"
)


@callback
def async_webhook_ids(hass: HomeAssistant) -> list[str]:
    """Return the ids of all registered webhooks."""
    return list(hass.data.get(_WEBHOOK._HANDLERS, ())) if _WEBHOOK.works else []


def _cloud_client(hass: HomeAssistant) -> Any:
    if "cloud" not in hass.config.components:
        return None
    # The cloud may have been set up a moment ago, and not been probed yet.
    _CLOUD.run(hass)
    return _CLOUD(hass).client if _CLOUD.works else None


@callback
def async_cloudhook_ids(hass: HomeAssistant) -> set[str] | None:
    """Return the ids of the webhooks that are cloudhooks, or None without a cloud to ask."""
    client = _cloud_client(hass)
    return None if client is None else set(client.cloudhooks)


@callback
def async_listen_cloud(hass: HomeAssistant, listener: Callable[[Any], Awaitable[None]]) -> None:
    """Follow the cloud's preferences, which hold its cloudhooks."""
    if client := _cloud_client(hass):
        client.prefs.async_listen_updates(listener)
