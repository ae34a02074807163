"""The states of a simulation: those of the past, fetched when first read, and what it makes of them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import Any, NoReturn, cast

from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.core import Context, HomeAssistant, State, StateMachine, valid_entity_id
from homeassistant.helpers.event import _TRACK_STATE_CHANGE_DATA
from homeassistant.util import dt as dt_util
from homeassistant.util.read_only_dict import ReadOnlyDict

from ..link import Link, decompressed
from ..replica import Replica
from .clock import CLOCK, LAG
from .tally import Tally

SUN = "sun.sun"


class Recorded(Context):
    """The context of what is replayed from the record."""

    __slots__ = ()


def is_simulated(context: Context | None) -> bool:
    """Tell whether a change comes from an invented input or a run, not the record or the clock."""
    return context is not None and not isinstance(context, Recorded)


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

_ENTITIES = 3000

type Row = tuple[float, str | None, dict[str, Any]]


class _Attributes(ReadOnlyDict[str, Any]):  # type: ignore[misc]
    """A state's attributes, which report when one is read whose value is not known."""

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

    halt: Callable[[str], NoReturn]

    def __init__(
        self, hass: HomeAssistant, link: Link, replica: Replica, tally: Tally, request: Any
    ) -> None:
        self._hass, self._link, self._replica, self._tally = hass, link, replica, tally
        self._since, self._start, self._mask = CLOCK.now, request["start"], request["masks"][0]
        self._machine = StateMachine(hass.bus, hass.loop)
        self._loaded: set[str] = set()
        self._followed: set[str] = set()
        self._unrecorded: dict[str, set[str]] = {}
        self._unknown: dict[str, tuple[str, float | None]] = {}
        self.misses = 0
        """How often something was read that is not known."""
        self.missed_at = 0.0
        self.firsts: set[str] = set()
        """The contexts of the states with which a record begins, and which are no change."""
        self.live: set[str] = set()
        """The entities that run here, and so do not take their recorded states."""
        self.on_row: dict[str, Callable[[State], object]] = {}
        """For a live entity: what to do with a recorded state that no simulated run has caused."""
        self.watched: list[tuple[float, str, Any]] = []
        self._inputs: dict[str, Row] = {}
        """What each entity would be if nothing ran."""
        self._diverged: set[str] = set()
        self._quiet: dict[str, bool] = {}
        self._made_up = {row[0] for row in request["invented"]}
        hass.states = cast("Any", self)
        self._loaded.update(self._made_up)
        self._play((*row, False) for row in request["invented"])

    def get(self, entity_id: str) -> State | None:
        """Return a state as of now."""
        entity_id = entity_id.lower()
        self._load(entity_id)
        if entity_id in self._unknown:
            self._miss(entity_id, *self._unknown[entity_id])
        if (state := self._machine.get(entity_id)) and state.state == self._mask:
            self._miss(entity_id, "secret", None)
        return state

    def peek(self, entity_id: str) -> State | None:
        """Return a state where nothing depends on its being known."""
        self._load(entity_id)
        return self._machine.get(entity_id)

    def change(self, entity_id: str, value: str, changed: dict[str, Any], context: Context) -> None:
        """Give a stand-in the state that a command leads to."""
        old = self.peek(entity_id)
        self._diverged.add(entity_id)
        self.async_set(
            entity_id, value, {**(old.attributes if old else {}), **changed}, context=context
        )
        if new := self._machine.get(entity_id):
            self._watch_attributes(new)

    @contextmanager
    def quietly(self, entity_id: str, *, keep: bool = False) -> Iterator[None]:
        """Make an entity live.

        What it writes within the block does not count as a change, or with `keep` is dropped.
        """
        if not entity_id.startswith(("automation.", "script.")):
            self._load(entity_id)
        self._loaded.add(entity_id)
        self.live.add(entity_id)
        self._quiet[entity_id] = keep
        try:
            yield
        finally:
            del self._quiet[entity_id]

    def async_set(self, entity_id: str, value: str, attributes: Any, **options: Any) -> None:
        """Write the state of a stand-in, an automation or a script."""
        context = options.get("context")
        self.async_set_internal(entity_id, value, attributes, False, context, None, CLOCK.now)  # noqa: FBT003

    def async_set_internal(self, entity_id: str, value: str, attributes: Any, *more: Any) -> None:
        """Write a state, as Home Assistant's entities do."""
        if entity_id not in self._quiet:
            self._unknown.pop(entity_id, None)
            self._machine.async_set_internal(entity_id, value, attributes, *more)
        elif not self._quiet[entity_id]:
            old = self._machine.get(entity_id)
            # Since when it has been so is not known, unless the record agrees.
            since = old.last_changed_timestamp if old and old.state == value else 0
            self._unknown.pop(entity_id, None)
            History.put(self, entity_id, (since, value, attributes), quietly=True)

    def watch(self, at: float, entity_id: str) -> None:
        """Note an entity's state once all that happens at a moment has happened."""

        def note() -> None:
            state = self.get(entity_id)
            self.watched.append((at, entity_id, state and [state.state, dict(state.attributes)]))

        self._hass.loop.call_at(at, note)

    def differences(self) -> dict[str, str]:
        """Return the states that are not what they would be if nothing had run."""
        return {
            entity_id: state.state
            for entity_id in sorted(self._diverged | self.live)
            if (state := self._machine.get(entity_id))
            and entity_id in self._inputs
            and state.state != self._inputs[entity_id][1]
        } | {
            entity_id: state.state
            for entity_id in sorted(self._diverged - self._inputs.keys())
            if (state := self._machine.get(entity_id))
        }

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
            for entity_id in sorted(listeners.callbacks.keys() - self._followed):
                self._followed.add(entity_id)
                self.get(entity_id)

    def put(
        self, entity_id: str, row: Row, *, quietly: bool = False, invented: bool = False
    ) -> None:
        """Set a state. Each row was an update, even if only of something that went unrecorded."""
        time, value, attributes = row
        self._loaded.add(entity_id)
        states = self._machine._states
        old, new, context = states.get(entity_id), None, Context() if invented else Recorded()
        if old:
            # Through its context, each state would keep all those before it.
            old.expire()
        if value is None:
            states.pop(entity_id, None)
        else:
            when = dt_util.utc_from_timestamp(time)
            changed = old.last_changed if old and old.state == value else when
            new = State(
                entity_id, value, attributes, changed, when, when, context, validate_entity_id=False
            )
            self._watch_attributes(new)
            states[entity_id] = new
            if self._unknown.pop(entity_id, None):
                self.firsts.add(new.context.id)
        if not quietly:
            change: Any = {"entity_id": entity_id, "old_state": old, "new_state": new}
            self._hass.bus.async_fire_internal(EVENT_STATE_CHANGED, change, context=context)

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
            self.halt(f"A simulation follows at most {_ENTITIES:,} entities.")

    def _load(self, entity_id: str) -> None:
        if entity_id in self._loaded or not valid_entity_id(entity_id):
            return
        self._check_room([entity_id])
        self._loaded.add(entity_id)
        facts = self._link.ask(past=entity_id, since=self._since)
        pieces = list(iter(self._link.receive, None))
        rows: Iterator[Any] = ((entity_id, *row) for piece in pieces for row in decompressed(piece))
        if entity_id == SUN and facts["gap"] != "missing":
            follow_sun(self._hass, partial(self.put, SUN))
            return
        first = next(rows, None)
        self._tally.recorded |= first is not None
        self._unrecorded[entity_id] = facts.get("unrecorded", set())
        if first is None or first[1] > self._since:
            self._unknown[entity_id] = facts["gap"], first[1] if first else None
        elif facts["changed"]:
            self.put(entity_id, (facts["changed"], *first[2:4]), quietly=True)
        self._play(chain([first] if first else [], rows))

    def _play(self, rows: Iterator[Any]) -> None:
        """Catch up with the rows that are past, and schedule the others."""
        while (row := next(rows, None)) and row[1] <= CLOCK.now:
            self._take(row, quietly=True)
        self._schedule(row, rows)

    def _schedule(self, row: Any, later: Iterator[Any]) -> None:
        # Never at this very instant, so that all that one row sets off is done before the next.
        if row:
            self._hass.loop.call_at(max(row[1], CLOCK.now + LAG), self._step, row, later)

    def _step(self, row: Any, later: Iterator[Any]) -> None:
        self._schedule(next(later, None), later)
        self._take(row, quietly=False)

    def _take(self, row: Any, *, quietly: bool) -> None:
        """Apply an input. What a simulated automation did in the record, it does again itself."""
        entity_id, time, value, attributes, is_redone = row
        last, self._inputs[entity_id] = self._inputs.get(entity_id), (time, value, attributes)
        is_invented = entity_id in self._made_up
        if is_redone:
            self._diverged.add(entity_id)
        elif entity_id in self.live:
            if value and entity_id in self.on_row:
                self.on_row[entity_id](State(entity_id, value, attributes))
        else:
            now = self._machine.get(entity_id)
            if entity_id in self._diverged and last and now and value and not is_invented:
                # The rest of the row is what the real automations had made of the entity.
                news = {key: it for key, it in attributes.items() if last[2].get(key) != it}
                value, attributes = (
                    now.state if value == last[1] else value,
                    {**now.attributes, **news},
                )
            self.put(entity_id, (time, value, attributes), quietly=quietly, invented=is_invented)
