"""A Repair for as long as a name in the owner's settings matches nothing."""

from contextlib import suppress
import logging
from typing import Any

from homeassistant.const import (
    EVENT_HOMEASSISTANT_STARTED,
    EVENT_SERVICE_REGISTERED,
    EVENT_SERVICE_REMOVED,
)
from homeassistant.core import CALLBACK_TYPE, CoreState, HomeAssistant, callback
from homeassistant.helpers import (
    area_registry as ar,
    category_registry as cr,
    entity_registry as er,
    label_registry as lr,
)
from homeassistant.helpers.debounce import Debouncer
from homeassistant.helpers.dispatcher import async_dispatcher_connect

from ..helpers.repairs import async_report
from ..model.errors import StewardError
from ..server.thread import ServerThread
from .announcer import SIGNAL_UPDATE
from .directory import names_used

SETTLE_SECONDS = 30.0
"""Long enough for a reload to bring its entities and services back."""
_EVENTS: tuple[Any, ...] = (
    EVENT_HOMEASSISTANT_STARTED,
    EVENT_SERVICE_REGISTERED,
    EVENT_SERVICE_REMOVED,
    ar.EVENT_AREA_REGISTRY_UPDATED,
    cr.EVENT_CATEGORY_REGISTRY_UPDATED,
    er.EVENT_ENTITY_REGISTRY_UPDATED,
    lr.EVENT_LABEL_REGISTRY_UPDATED,
)
_LOGGER = logging.getLogger(__name__)


@callback
def async_watch_names(hass: HomeAssistant, thread: ServerThread) -> list[CALLBACK_TYPE]:
    """Check the names whenever the home or the settings change. Returns the unsubscribe callbacks."""

    async def check() -> None:
        if hass.state is CoreState.running:
            with suppress(StewardError):
                unmatched = (await thread.run(names_used))["unmatched"]
                # Clients can read Repairs, so it gives no names: they may be of hidden things.
                async_report(hass, "unmatched_names", str(len(unmatched)) if unmatched else None)

    debouncer = Debouncer(
        hass, _LOGGER, cooldown=SETTLE_SECONDS, immediate=False, function=check, background=True
    )

    @callback
    def changed(_: Any) -> None:
        debouncer.async_schedule_call()

    @callback
    def updated(topic: str) -> None:
        if topic == "settings":
            changed(topic)

    changed(None)
    return [
        *(hass.bus.async_listen(it, changed) for it in _EVENTS),
        async_dispatcher_connect(hass, SIGNAL_UPDATE, updated),
        debouncer.async_shutdown,
    ]
