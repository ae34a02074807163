"""The states of the past, fetched when something first reads or follows them, and the sun's position."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any, cast

from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.core import HomeAssistant, State, StateMachine, valid_entity_id
from homeassistant.helpers.event import _TRACK_STATE_CHANGE_DATA
from homeassistant.util import dt as dt_util
from homeassistant.util.read_only_dict import ReadOnlyDict

from ..boot import PLACE
from ..guard import Refusal
from ..link import Link, decompressed
from ..replica import Replica
from .clock import CLOCK, LAG
from .tally import Tally

SUN = "sun.sun"


def is_placed(hass: HomeAssistant) -> bool:
    """Tell whether the parent has said where the home is."""
    return vars(hass.config).keys() >= set(PLACE)


def follow_sun(hass: HomeAssistant, put: Callable[..., None]) -> None:
    """Run Home Assistant's own entity from now on, and hand each of its states to `put`."""
    from homeassistant.components.sun.entity import Sun  # noqa: PLC0415

    sun: Any = Sun(hass)

    def write(*, quietly: bool = False) -> None:
        put((CLOCK.now, sun.state, sun.extra_state_attributes), quietly=quietly)

    sun.async_write_ha_state = lambda: None
    sun.update_location(initial=True)
    write(quietly=True)
    sun.async_write_ha_state = write


# ruff: noqa: SLF001

_ENTITIES = 1000

type Row = tuple[float, str | None, dict[str, Any]]


class _Attributes(ReadOnlyDict[str, Any]):  # type: ignore[misc]
    """Tells when one is asked for whose value is not known."""

    unknown: dict[str, str]
    miss: Callable[[str, str], None]

    def _note(self, name: Any) -> None:
        if name in self.unknown:
            self.miss(name, self.unknown[name])

    def __contains__(self, name: Any) -> bool:
        self._note(name)
        return super().__contains__(name)

    def __getitem__(self, name: Any) -> Any:
        self._note(name)
        return super().__getitem__(name)

    def get(self, name: Any, default: Any = None) -> Any:
        self._note(name)
        return super().get(name, default)


class History:
    """Stands in for the state machine, and plays each change at its time."""

    def __init__(
        self, hass: HomeAssistant, link: Link, replica: Replica, tally: Tally, request: Any
    ) -> None:
        self._hass, self._link, self._replica, self._tally = hass, link, replica, tally
        self._since, self._start, self._mask = CLOCK.now, request["start"], request["masks"][0]
        self._machine = StateMachine(hass.bus, hass.loop)
        self._loaded: set[str] = set()
        self._unrecorded: dict[str, set[str]] = {}
        self._unknown: dict[str, tuple[str, float | None]] = {}
        self.misses = 0
        """How often something was read that is not known."""
        self.missed_at = 0.0
        self.firsts: set[str] = set()
        """The contexts of the states with which a record begins, and which are no change."""
        hass.states = cast("Any", self)
        self._play(iter(request["invented"]))
        self._loaded.update(row[0] for row in request["invented"])

    def get(self, entity_id: str) -> State | None:
        """Return a state as of now."""
        entity_id = entity_id.lower()
        self._load(entity_id)
        if entity_id in self._unknown:
            self._miss(entity_id, *self._unknown[entity_id])
        if (state := self._machine.get(entity_id)) and state.state == self._mask:
            self._miss(entity_id, "secret", None)
        return state

    def is_state(self, entity_id: str, value: str) -> bool:
        """Tell whether an entity has this state."""
        return (state := self.get(entity_id)) is not None and state.state == value

    def async_all(self, domains: Any = None) -> list[State]:
        """Return the states of some domains, or all."""
        entity_ids = self._replica.part("states").async_entity_ids(domains)
        self._check_room(set(entity_ids) - self._loaded)
        for entity_id in entity_ids:
            self.get(entity_id)
        return self._machine.async_all(domains)

    def async_entity_ids(self, domains: Any = None) -> list[str]:
        """Return the ids of those states."""
        return [state.entity_id for state in self.async_all(domains)]

    def async_entity_ids_count(self, domains: Any = None) -> int:
        """Count those states."""
        return len(self.async_all(domains))

    def __getattr__(self, name: str) -> Any:
        """Take any other use to be one of all states."""
        self.async_all()
        return getattr(self._machine, name)

    def follow_listeners(self) -> None:
        """Fetch the entities that triggers wait for without having read them."""
        if listeners := self._hass.data.get(_TRACK_STATE_CHANGE_DATA):
            self._check_room(listeners.callbacks.keys() - self._loaded)
            for entity_id in list(listeners.callbacks):
                self.get(entity_id)

    def put(self, entity_id: str, row: Row, *, quietly: bool = False) -> None:
        """Set a state. Each row was an update, even if only of something that went unrecorded."""
        time, value, attributes = row
        self._loaded.add(entity_id)
        states = self._machine._states
        old, new = states.get(entity_id), None
        if value is None:
            states.pop(entity_id, None)
        else:
            when = dt_util.utc_from_timestamp(time)
            changed = old.last_changed if old and old.state == value else when
            new = State(entity_id, value, attributes, changed, when, when, validate_entity_id=False)
            self._watch_attributes(new)
            states[entity_id] = new
            if self._unknown.pop(entity_id, None):
                self.firsts.add(new.context.id)
        if not quietly:
            change: Any = {"entity_id": entity_id, "old_state": old, "new_state": new}
            self._hass.bus.async_fire_internal(EVENT_STATE_CHANGED, change)

    def _watch_attributes(self, state: State) -> None:
        unknown = dict.fromkeys(
            self._unrecorded.get(state.entity_id, set()) - state.attributes.keys(), "attribute"
        ) | {name: "secret" for name, it in state.attributes.items() if it == self._mask}
        if unknown:
            state.attributes = watched = _Attributes(state.attributes)
            watched.unknown = unknown
            watched.miss = partial(self._miss_attribute, state.entity_id)

    def _miss_attribute(self, entity_id: str, name: str, cause: str) -> None:
        self._miss(f"{name} of {entity_id}", cause, None)

    def _miss(self, what: str, cause: str, known_from: float | None) -> None:
        self.misses += 1
        self.missed_at = CLOCK.now
        if known_from is None or known_from > self._start:
            self._tally.gaps[what] = cause, known_from

    def _check_room(self, more: Iterable[str]) -> None:
        if len(self._loaded) + len(list(more)) > _ENTITIES:
            # An exception would be lost in the timer or the task that reads.
            message = f"A backtest follows at most {_ENTITIES} entities. Name those that matter."
            self._link.give_up(Refusal("limit", message))

    def _load(self, entity_id: str) -> None:
        if entity_id in self._loaded or not valid_entity_id(entity_id):
            return
        self._check_room([entity_id])
        self._loaded.add(entity_id)
        facts = self._link.ask(past=entity_id, since=self._since)
        pieces = list(iter(self._link.receive, None))
        rows: Iterator[Any] = ((entity_id, *row) for piece in pieces for row in decompressed(piece))
        if entity_id == SUN and facts["gap"] != "missing" and is_placed(self._hass):
            follow_sun(self._hass, partial(self.put, SUN))
            return
        first = next(rows, None)
        self._tally.recorded |= first is not None
        self._unrecorded[entity_id] = facts.get("unrecorded", set())
        if first is None or first[1] > self._since:
            self._unknown[entity_id] = facts["gap"], first[1] if first else None
        elif facts["changed"]:
            self.put(entity_id, (facts["changed"], *first[2:]), quietly=True)
        self._play(chain([first] if first else [], rows))

    def _play(self, rows: Iterator[Any]) -> None:
        """Catch up with the rows that are past, and schedule the others."""
        while (row := next(rows, None)) and row[1] <= CLOCK.now:
            self.put(row[0], row[1:], quietly=True)
        self._schedule(row, rows)

    def _schedule(self, row: Any, later: Iterator[Any]) -> None:
        # Never at this very instant, so that all that one row sets off is done before the next.
        if row:
            self._hass.loop.call_at(max(row[1], CLOCK.now + LAG), self._step, row, later)

    def _step(self, row: Any, later: Iterator[Any]) -> None:
        self._schedule(next(later, None), later)
        self.put(row[0], row[1:])
