"""The simulated home: its parts, put together as the parent describes them."""

from collections.abc import Iterable
import os
from typing import Any, NoReturn

import probatio

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError

from ..guard import Refusal
from ..link import Link, jsonable
from ..replica import Replica
from .automation import Automation
from .clock import CLOCK
from .entities import Entities
from .events import Events
from .runs import Engine, cause_of
from .scripts import Scene, Script
from .services import Services
from .tally import Tally
from .triggers import MASKED, Triggers
from .zones import HistoryWithZones

_OBJECTS: dict[str, Any] = {"automation": Automation, "script": Script, "scene": Scene}


class Home:
    """The simulated home, with what the inputs can reach.

    The parent adds to it when a call reaches more.
    """

    def __init__(self, hass: HomeAssistant, link: Link, request: dict[str, Any]) -> None:
        self.hass, self.link, self._request = hass, link, request
        self.tally = Tally(request)
        self.replica = Replica(hass, link)
        self.replica.begin(0, fresh=True)
        self.history = HistoryWithZones(hass, link, self.replica, self.tally, request)
        self.history.halt = self.halt
        self.events = Events(hass, link, self.history, self.tally)
        self.triggers = Triggers(hass, self.tally, self.is_masked)
        self.engine = Engine(self)
        self.entities = Entities(self)
        self.objects: dict[str, Any] = {}
        """The automations, scripts and scenes, by entity id."""
        self._loaded: set[str] = set()
        hass.services = Services(self, request["services"])

    def is_masked(self, config: Any) -> bool:
        """Tell whether something in a config is kept from the caller."""
        text = str(config)
        return any(mask in text for mask in self._request["masks"])

    async def begin(self) -> None:
        """Set up all that the request names."""
        self.events.invent(self._request["events"])
        await self.load(self._request["load"])
        for entity_id in self._request["followed"]:
            self.history.peek(entity_id)
        for at, entity_id in self._request["watched"]:
            self.history.watch(at, entity_id)

    async def load(self, definitions: Iterable[Any]) -> None:
        """Set things up. One that cannot be is named, and keeps its recorded states."""
        new = [it for it in definitions if it["entity_id"] not in self._loaded]
        self._loaded.update(it["entity_id"] for it in new)
        for definition in new:
            entity_id = definition["entity_id"]
            try:
                await self._load(definition)
            except (Exception, Refusal) as err:
                is_faulty = isinstance(err, (probatio.Invalid, HomeAssistantError, Refusal))
                if entity_id == self._request["subject"] and is_faulty:
                    message = f"The automation would not load: {str(err)[:2000]}"
                    raise Refusal("invalid", message) from err
                self.history.live.discard(entity_id)
                why = MASKED if self.is_masked(definition) else f"cannot be set up: {cause_of(err)}"
                self.tally.skipped[entity_id, ""] = why
        if new:
            self.history.follow_listeners()

    async def _load(self, definition: Any) -> None:
        if kind := _OBJECTS.get(definition["type"]):
            made = kind(self, definition)
            await made.load()
            self.objects[made.entity_id] = made
        elif self.is_masked(definition):
            raise HomeAssistantError(MASKED)
        else:
            await self.entities.load(definition)

    def findings(self) -> Any:
        """Return what has happened so far."""
        more = {"final": self.history.differences(), "watched": self.history.watched}
        return jsonable(self.tally.findings() | more)

    def halt(self, why: str, loop: Iterable[str] = ()) -> NoReturn:
        """End here and now. An exception would be lost in the timer or the task that raises it."""
        halted = {"at": CLOCK.now, "why": why, "loop": sorted(loop)}
        self.link.send({"value": self.findings() | {"halted": halted}})
        os._exit(0)
