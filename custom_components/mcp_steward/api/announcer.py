"""Announcing changes in Home Assistant: events, notifications and the count of waiting requests."""

import logging
from typing import TYPE_CHECKING, Any

from homeassistant.components import persistent_notification
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.dispatcher import async_dispatcher_send, dispatcher_send
from homeassistant.helpers.translation import async_get_cached_translations
from homeassistant.util.signal_type import SignalType

from ..const import DOMAIN, NAME, PANEL_PATH
from ..model.plan import Status
from ..policy.store import PolicyStore

if TYPE_CHECKING:
    from ..changes.journal import Change
    from ..server.app import App

_LOGGER = logging.getLogger(__name__)

EVENT_CHANGE = f"{DOMAIN}_change"
SIGNAL_UPDATE: SignalType[str] = SignalType(f"{DOMAIN}_update")
"""Names what is new: `changes`, `findings` or `settings`."""
_AT_ONCE = {"priority": "high", "ttl": 0}
"""Options for an urgent push.

Without them, Android may hold it back until the screen is on, by when the request has expired.
"""


class Announcer:
    """Listens to the journal on the server's loop, and announces its changes on Home Assistant's loop."""

    def __init__(self, hass: HomeAssistant, store: PolicyStore) -> None:
        self._hass = hass
        self._store = store
        self._unsettled: set[str] = set()
        self._newest = 0.0
        self.waiting: set[str] = set()
        self.is_following = False

    async def follow(self, app: App) -> None:
        """Start listening to the journal. Call it on the server's loop."""
        journal = app.engine.journal
        self._newest = next((it.at for it in journal.newest()), 0.0)
        journal.on_save.append(self._hear)
        app.suggestions.on_change.append(
            lambda: dispatcher_send(self._hass, SIGNAL_UPDATE, "findings")
        )
        self._unsettled = {it.id for it in journal.with_status(Status.PENDING)}
        self._hass.loop.call_soon_threadsafe(self._async_resume, set(self._unsettled))
        self._unsettled |= {it.id for it in app.engine.scheduler.calls()}

    def _hear(self, change: Change) -> None:
        was_unsettled = change.id in self._unsettled
        if change.status in (Status.PENDING, Status.SCHEDULED, Status.RUNNING):
            self._unsettled.add(change.id)
            is_news = change.status is not Status.RUNNING or was_unsettled
        else:
            # A settled change is saved again when it is undone.
            self._unsettled.discard(change.id)
            is_news = was_unsettled or change.at > self._newest
        self._newest = max(self._newest, change.at)
        if is_news:
            # No free text: whoever can listen to the bus may not be meant to read the timeline.
            data = {
                "change_id": change.id,
                "status": change.status.value,
                "client": change.caller.name,
                "tool": change.tool,
                "is_edit": change.is_edit,
            }
            self._hass.loop.call_soon_threadsafe(self._async_announce, data)

    @callback
    def _async_resume(self, waiting: set[str]) -> None:
        """Restore the notifications of waiting changes after a restart, without notifying phones again."""
        self.waiting = waiting
        self.is_following = True
        for change_id in waiting:
            self._async_notify(change_id)
        async_dispatcher_send(self._hass, SIGNAL_UPDATE, "changes")

    @callback
    def _async_announce(self, data: dict[str, Any]) -> None:
        change_id = data["change_id"]
        if data["status"] == Status.PENDING:
            self.waiting.add(change_id)
            self._async_notify(change_id)
            # iOS opens `url`, and Android `clickAction`.
            link = dict.fromkeys(("url", "clickAction"), _link(change_id))
            self._async_push(change_id, self._text("waiting"), **link, **_AT_ONCE)
        elif change_id in self.waiting:
            self.waiting.remove(change_id)
            persistent_notification.async_dismiss(self._hass, _tag(change_id))
            self._async_push(change_id, "clear_notification")
        if data["status"] != Status.RUNNING:
            self._hass.bus.async_fire(EVENT_CHANGE, data)
        async_dispatcher_send(self._hass, SIGNAL_UPDATE, "changes")

    @callback
    def async_withdraw(self) -> None:
        """Dismiss the notifications, whose links lead nowhere once we are unloaded."""
        for change_id in self.waiting:
            persistent_notification.async_dismiss(self._hass, _tag(change_id))

    @callback
    def _async_notify(self, change_id: str) -> None:
        # Every user sees these, so they say nothing of the change.
        message = f"{self._text('waiting')}\n\n[{self._text('review')}]({_link(change_id)})"
        persistent_notification.async_create(self._hass, message, NAME, _tag(change_id))

    @callback
    def _async_push(self, change_id: str, message: str, **more: Any) -> None:
        data = {"title": NAME, "message": message, "data": {"tag": _tag(change_id), **more}}
        for phone in self._store.settings.phones:
            self._hass.async_create_task(self._async_send(phone, data))

    async def _async_send(self, phone: str, data: dict[str, Any]) -> None:
        try:
            await self._hass.services.async_call("notify", phone, data, blocking=True)
        except HomeAssistantError as err:
            _LOGGER.warning("Could not notify %s: %s", phone, err)

    def _text(self, key: str) -> str:
        texts = async_get_cached_translations(
            self._hass, self._hass.config.language, "common", DOMAIN
        )
        return texts.get(f"component.{DOMAIN}.common.{key}", key)


def _link(change_id: str) -> str:
    return f"{PANEL_PATH}/approvals/{change_id}"


def _tag(change_id: str) -> str:
    return f"{DOMAIN}_{change_id}"
