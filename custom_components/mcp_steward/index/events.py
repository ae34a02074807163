"""The one place that listens to Home Assistant's events for the indexes.

It only marks them in the feed.
"""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from homeassistant.config_entries import SIGNAL_CONFIG_ENTRY_CHANGED, ConfigEntry
from homeassistant.const import (
    EVENT_CALL_SERVICE,
    EVENT_COMPONENT_LOADED,
    EVENT_CORE_CONFIG_UPDATE,
    EVENT_HOMEASSISTANT_STARTED,
    EVENT_SERVICE_REGISTERED,
    EVENT_SERVICE_REMOVED,
    EVENT_STATE_CHANGED,
)
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, State, callback
from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
    floor_registry as fr,
    label_registry as lr,
)
from homeassistant.helpers.dispatcher import async_dispatcher_connect

from ..compat.exposure import async_listen_exposure
from ..model.effects import ANY
from ..model.secret_names import is_password_entity
from .feed import (
    DEVICE_EVENT,
    ENTITY_EVENT,
    EXPOSURE,
    FILES,
    INTEGRATION,
    KIND,
    PASSWORD,
    PLACE_EVENT,
    RENAMED,
    SERVICES,
    ChangeFeed,
)

_TEXT_DOMAINS = ("input_text", "text")
_ASSIST = "conversation"


@callback
def async_listen(
    hass: HomeAssistant, feed: ChangeFeed, kind_events: Mapping[str, Iterable[str]]
) -> list[CALLBACK_TYPE]:
    """Mark everything that exists, then each change as it happens.

    `kind_events` has each kind's events.
    """
    _mark_everything(hass, feed)

    @callback
    def entry_changed(_: object, entry: ConfigEntry) -> None:
        feed.mark(INTEGRATION, entry.domain)
        feed.mark(KIND, "helper")
        feed.mark(KIND, "integration")

    listeners = [(event, partial(hear, feed)) for event, hear in _HEARD.items()]
    listeners += [
        (event, partial(_kind_changed, feed, name))
        for name, events in kind_events.items()
        for event in events
    ]
    return [
        *(hass.bus.async_listen(event, it) for event, it in listeners),
        async_dispatcher_connect(hass, SIGNAL_CONFIG_ENTRY_CHANGED, entry_changed),
        async_listen_exposure(hass, partial(feed.mark, EXPOSURE, _ASSIST)),
    ]


@callback
def _mark_everything(hass: HomeAssistant, feed: ChangeFeed) -> None:
    devices = dr.async_get(hass)
    feed.mark(PLACE_EVENT, ANY)
    for device in (*devices.devices, *devices.child_devices):
        feed.mark(DEVICE_EVENT, device.id)
    for entity_id in (*hass.states.async_entity_ids(), *er.async_get(hass).entities):
        feed.mark(ENTITY_EVENT, entity_id)
    for state in hass.states.async_all(_TEXT_DOMAINS):
        _mark_password(feed, state)


@callback
def _mark_password(feed: ChangeFeed, state: State) -> None:
    """Mark a password helper's value as a secret.

    Each value counts, since even a brief one is in the history.
    """
    if state.domain in _TEXT_DOMAINS and is_password_entity(state.entity_id, state.attributes):
        feed.mark(PASSWORD, (state.entity_id, state.state))


@callback
def _state_changed(feed: ChangeFeed, event: Event[Any]) -> None:
    feed.mark(ENTITY_EVENT, event.data["entity_id"])
    if isinstance(state := event.data.get("new_state"), State):
        _mark_password(feed, state)
    if state is None or event.data.get("old_state") is None:
        feed.mark(KIND, "entity")


@callback
def _entity_updated(feed: ChangeFeed, event: Event[Any]) -> None:
    feed.mark(ENTITY_EVENT, event.data["entity_id"])
    if old := event.data.get("old_entity_id"):
        feed.mark(ENTITY_EVENT, old)
        feed.mark(RENAMED, (old, event.data["entity_id"]))


@callback
def _device_updated(feed: ChangeFeed, event: Event[Any]) -> None:
    feed.mark(DEVICE_EVENT, event.data["device_id"])


@callback
def _place_updated(feed: ChangeFeed, event: Event[Any]) -> None:
    feed.mark(PLACE_EVENT, str(event.event_type))


@callback
def _services_changed(feed: ChangeFeed, event: Event[Any]) -> None:
    feed.mark(SERVICES, str(event.data.get("domain")))


@callback
def _loaded(feed: ChangeFeed, event: Event[Any]) -> None:
    feed.mark(INTEGRATION, str(event.data.get("component", "homeassistant")))


@callback
def _files_read(feed: ChangeFeed, event: Event[Any]) -> None:
    if str(event.data.get("service", "reload")).startswith("reload"):
        feed.mark(FILES, ANY)


@callback
def _kind_changed(feed: ChangeFeed, name: str, _: Event[Any]) -> None:
    feed.mark(KIND, name)


_HEARD: dict[Any, Any] = {
    EVENT_STATE_CHANGED: _state_changed,
    er.EVENT_ENTITY_REGISTRY_UPDATED: _entity_updated,
    dr.EVENT_DEVICE_REGISTRY_UPDATED: _device_updated,
    ar.EVENT_AREA_REGISTRY_UPDATED: _place_updated,
    fr.EVENT_FLOOR_REGISTRY_UPDATED: _place_updated,
    lr.EVENT_LABEL_REGISTRY_UPDATED: _place_updated,
    EVENT_SERVICE_REGISTERED: _services_changed,
    EVENT_SERVICE_REMOVED: _services_changed,
    EVENT_COMPONENT_LOADED: _loaded,
    EVENT_HOMEASSISTANT_STARTED: _loaded,
    EVENT_CALL_SERVICE: _files_read,
    EVENT_CORE_CONFIG_UPDATE: _files_read,
}
