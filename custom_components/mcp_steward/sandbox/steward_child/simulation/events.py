"""Firing invented and recorded events at their times."""

from collections.abc import Iterable
from typing import Any

from homeassistant.core import Context, HomeAssistant

from ..link import Link
from .clock import CLOCK, LAG
from .history import History, Recorded
from .tally import Tally


class Events:
    """Schedules a simulation's events.

    An invented type of event takes the place of all its recorded ones.
    """

    def __init__(self, hass: HomeAssistant, link: Link, history: History, tally: Tally) -> None:
        self._hass, self._link, self._history, self._tally = hass, link, history, tally
        self._scheduled: set[str] = set()

    def invent(self, events: Iterable[tuple[float, str, dict[str, Any]]]) -> None:
        """Schedule a caller's events, which are in order."""
        for place, (at, event_type, data) in enumerate(events):
            self._scheduled.add(event_type)
            # After the states of the same moment.
            self._hass.loop.call_at(at + (100 + place) * LAG, self._fire_invented, event_type, data)

    def replay(self, triggers: Iterable[dict[str, Any]]) -> None:
        """Schedule the recorded events that some validated triggers wait for."""
        named = (it.get("event_type", ()) for it in triggers if it["platform"] == "event")
        types = {getattr(it, "template", it) for own in named for it in own} - self._scheduled
        self._scheduled |= types
        for event_type in sorted(types):
            for at, data in self._link.ask(events=event_type):
                if at > CLOCK.now:
                    self._hass.loop.call_at(at, self._fire_recorded, event_type, data)

    def _fire_invented(self, event_type: str, data: dict[str, Any]) -> None:
        if event_type not in self._hass.bus.async_listeners():
            self._tally.unread.add(f"the event {event_type}")
        self._hass.bus.async_fire(event_type, data, context=Context())

    def _fire_recorded(self, event_type: str, data: dict[str, Any]) -> None:
        # A timer or an automation that runs here fires its own.
        is_own = event_type.startswith(("timer.", "automation_triggered", "script_started"))
        if not (is_own and data.get("entity_id") in self._history.live):
            self._hass.bus.async_fire(event_type, data, context=Recorded())
