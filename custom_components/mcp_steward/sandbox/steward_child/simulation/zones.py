"""Counting invented people into zones."""

from typing import Any, override

from homeassistant.core import HomeAssistant, State

from ..link import Link
from ..replica import Replica
from .history import History, Row
from .tally import Tally


class HistoryWithZones(History):
    """The simulation's states, with invented people counted into zones.

    It also notes which invented states are read.
    """

    def __init__(
        self, hass: HomeAssistant, link: Link, replica: Replica, tally: Tally, request: Any
    ) -> None:
        tally.unread = {row[0] for row in request["invented"]}
        self._invented = frozenset(tally.unread)
        self._people = {it for it in tally.unread if it.startswith("person.")}
        self._zones: dict[str, Row] = {}
        """The latest recorded row of each zone that has been read."""
        super().__init__(hass, link, replica, tally, request)

    @override
    def get(self, entity_id: str) -> State | None:
        entity_id = entity_id.lower()
        self._tally.unread.discard(entity_id)
        return super().get(entity_id)

    @override
    def async_all(self, domains: Any = None) -> list[State]:
        states = super().async_all(domains)
        self._tally.unread.difference_update(it.entity_id for it in states)
        return states

    @override
    def put(
        self, entity_id: str, row: Row, *, quietly: bool = False, invented: bool = False
    ) -> None:
        if self._people and entity_id.startswith("zone.") and entity_id not in self._invented:
            self._zones[entity_id] = row
            self._count(entity_id, row[0], quietly=quietly, invented=False)
            return
        super().put(entity_id, row, quietly=quietly, invented=invented)
        for zone in self._zones if entity_id in self._people else ():
            self._count(zone, row[0], quietly=quietly, invented=True)

    def _count(self, zone: str, time: float, *, quietly: bool, invented: bool) -> None:
        """Write a zone's recorded state, with the invented people in place of their real selves."""
        _, value, attributes = self._zones[zone]
        if value and value.isdecimal():
            recorded = set(attributes.get("persons", ()))
            inside = set()
            for person in filter(None, map(self._machine.get, self._people)):
                if zone in (person.attributes.get("in_zones") or ()):
                    inside.add(person.entity_id)
            self._tally.unread -= self._people
            value = str(int(value) - len(recorded & self._people) + len(inside))
            attributes = attributes | {"persons": sorted(recorded - self._people | inside)}
        old = self._machine.get(zone)
        if quietly or old is None or (old.state, dict(old.attributes)) != (value, attributes):
            super().put(zone, (time, value, attributes), quietly=quietly, invented=invented)
