"""Finding what lies between a scenario's inputs and what it expects, by the model in `automation`."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any
from weakref import WeakKeyDictionary

from homeassistant.util import dt as dt_util

from ...automation.behavior import RUNNABLE, Behavior, Trigger
from ...automation.index import BehaviorIndex
from ...automation.layout import Layout
from ...automation.listeners import EVENT, Listener, Role, event_keys
from ...automation.references import references
from ...automation.starts import Start
from ...automation.targets import aimed_at, script_entity, services_of
from ...automation.triggers import event_types
from ...helpers.thread_bridge import yield_periodically
from ...model.effects import ANY
from ...model.times import Span
from ...model.values import as_list
from .reach import OWN_EVENTS, TELLS_TIME

SERVICE = "service:"
_KEPT = 100
_REACTING = (Role.TRIGGER, Role.SOURCE)

_outputs = WeakKeyDictionary[Layout, WeakKeyDictionary[Behavior, frozenset[str]]]()
_causes = WeakKeyDictionary[Layout, dict[Any, Any]]()
_tells_time = WeakKeyDictionary[Behavior, bool]()

type Writers = Mapping[str, Sequence[str]]
"""By entity, event or service: the automations, scripts and the like that can command it."""


@dataclass(slots=True)
class Causes:
    """All that can make a difference to some entities and calls."""

    span: Span
    active: frozenset[str]
    """All that can run or change at all."""
    keys: dict[str, None] = field(default_factory=dict)
    """Entity ids, events and services, the nearest first."""
    owners: set[str] = field(default_factory=set)
    """The automations, scripts, scenes and derived entities among them, and the scripts they call."""
    event_types: set[str] = field(default_factory=set)
    """Those that event triggers name."""

    def __contains__(self, key: str) -> bool:
        """Tell whether an entity, an event or a service is among them."""
        return key in self.keys or key in self.owners

    @property
    def entity_ids(self) -> list[str]:
        """The entities whose states count."""
        return [it for it in self.keys if ":" not in it]

    @property
    def automations(self) -> frozenset[str]:
        """The automations that count."""
        return frozenset(it for it in self.owners if it.startswith("automation."))


class Wiring:
    """What sets off and commands what, in the home as it is or with some drafts laid over it."""

    def __init__(
        self,
        behaviors: BehaviorIndex,
        hidden: Container[str] = frozenset(),
        drafts: Mapping[str, Behavior | None] | None = None,
    ) -> None:
        """`behaviors` must have been refreshed. What is hidden is left out."""
        self._behaviors, self._drafts, self._hidden = behaviors, drafts or {}, hidden
        self._layout = behaviors.layout
        self._home = {
            owner: it
            for owner, it in {**behaviors.loaded, **self._drafts}.items()
            if it and owner not in hidden
        }
        self._drafted = {
            owner: list(behaviors.listeners_in(owner, it, [Start(), *behaviors.starts_of(owner)]))
            for owner, it in self._drafts.items()
            if it
        }
        self._by_clock: dict[Span, frozenset[str]] = {}

    async def _outputs(self, owner: str, behavior: Behavior) -> frozenset[str]:
        known = _outputs.setdefault(self._layout, WeakKeyDictionary())
        if behavior not in known:
            await self._behaviors.prepare(owner, behavior)
            known[behavior] = frozenset(self._commanded(owner, behavior))
        return known[behavior]

    def _commanded(self, owner: str, behavior: Behavior) -> Iterator[str]:
        """Yield the entities, the events and the services that a run can reach, guesses included."""
        hass, layout = self._behaviors.registries.hass, self._layout
        aimed = {*behavior.states, *behavior.wrapped}
        has_steps = behavior.steps or behavior.commands
        for action in self._behaviors.run(owner, behavior).actions if has_steps else ():
            if action.step.call is None:
                yield from event_keys(str(action.step.config["event"]))
                continue
            if isinstance(scene := action.step.call.data.get("entities"), Mapping):
                aimed.update(map(str, scene))
            for service in services_of(hass, action):
                yield SERVICE + service
                aimed.update(aimed_at(layout, service, action))
                aimed.update(filter(None, [script_entity(hass, service)]))
        yield from aimed | layout.flattened(aimed, every_group=True)

    async def _writers(self, owners: Iterable[str]) -> Writers:
        writers: dict[str, list[str]] = {}
        async for owner in yield_periodically(sorted(it for it in owners if it in self._home)):
            for key in await self._outputs(owner, self._home[owner]):
                writers.setdefault(key, []).append(owner)
        return writers

    def _woken(self, key: str) -> Iterator[str]:
        """Yield what starts, or is worked out anew, on an event or when an entity changes."""
        is_event, behaviors = key.startswith(EVENT), self._behaviors
        loaded = behaviors.listening_to(key) if is_event else behaviors.watching(key)
        drafted = (
            it
            for own in self._drafted.values()
            for it in own
            if key in it.keys
            or (not is_event and any(self._layout.covers(r.entity_set, key) for r in it.reads))
        )
        for it in (*(it for it in loaded if it.owner not in self._drafts), *drafted):
            if it.role in _REACTING:
                yield it.owner
        for event_type in () if is_event else OWN_EVENTS.get(key.partition(".")[0], ()):
            own = [it for each in self._drafted.values() for it in each]
            for it in (*behaviors.hearing(event_type), *own):
                if it.trigger and key in self._firing(it.trigger):
                    yield it.owner

    def _firing(self, trigger: Trigger) -> list[str]:
        """Return the timers, automations and scripts whose own events a trigger waits for."""
        types = set(event_types(trigger))
        domains = [domain for domain, own in OWN_EVENTS.items() if not types.isdisjoint(own)]
        if not domains:
            return []
        named = [it.id for it in references(dict(trigger.config)) if it.kind == "entity"]
        return named or sorted(self._behaviors.registries.by_domain.union(domains))

    async def _reached(self, keys: Iterable[str], known: frozenset[str]) -> frozenset[str]:
        """Add all that some changes and events can lead to, to what is known to happen."""
        found, pending = set(known), list(keys)
        by_domain = self._behaviors.registries.by_domain
        async for key in yield_periodically(pending):
            if key in found or key in self._hidden or key.startswith(SERVICE):
                continue
            found.add(key)
            if key.endswith(f".{ANY}") and not key.startswith(EVENT):
                pending += by_domain[key.partition(".")[0]]
                continue
            pending += self._woken(key)
            if key in self._home:
                pending += await self._outputs(key, self._home[key])
        return frozenset(found)

    async def _clocked(self, span: Span) -> frozenset[str]:
        """Return all that can happen in a period without any input."""
        if span not in self._by_clock:
            registries = self._behaviors.registries
            own = [
                owner
                async for owner, it in yield_periodically(self._home.items())
                if _follows_clock(owner, it, span)
            ]
            own += ["sun.sun", *registries.by_domain["schedule"], *registries.by_platform["tod"]]
            self._by_clock[span] = await self._reached(own, frozenset())
        return self._by_clock[span]

    def _can_start(self, owner: str, causes: Causes) -> bool:
        """Tell whether the clock, or anything that is active, can set a behavior off."""
        if owner in causes.active or _follows_clock(owner, self._home[owner], causes.span):
            return True
        for it in self._listeners(owner):
            awaited = {*it.keys, *it.named, *(self._firing(it.trigger) if it.trigger else ())}
            awaited.update(*(self._layout.select(read.entity_set) for read in it.reads))
            if it.role in _REACTING and not awaited.isdisjoint(causes.active):
                return True
        return False

    async def _with(self, owners: Iterable[str], causes: Causes) -> frozenset[str] | None:
        """Return what is active once some behaviors have changed, or None if that adds a cause."""
        active = causes.active
        started = [it for it in owners if it in self._home and self._can_start(it, causes)]
        for owner in started:
            active = await self._reached(await self._outputs(owner, self._home[owner]), active)
            active = await self._reached([owner], active)
        writers = await self._writers({*started, *(active - causes.active)})
        is_cause = writers and any(it in writers for key in causes.keys for it in _spellings(key))
        return None if is_cause else active

    async def adds_to(self, causes: Causes) -> bool:
        """Tell whether the drafts can lead to one of the causes that something has today."""
        return await self._with(self._drafts, causes) is None

    async def causes(
        self, subjects: Iterable[str], span: Span, inputs: Iterable[str] | None
    ) -> Causes:
        """Return what can bear on some entities and `service:` keys in a period.

        Only what the clock or the inputs can set off counts as running. Without `inputs`, all does.
        """
        if self._drafts or inputs is None:
            return await self._causes(subjects, span, inputs)
        # Each edit asks again, and most leave the answer as it was.
        known, key = _causes.setdefault(self._layout, {}), (tuple(subjects), span, tuple(inputs))
        found = await self._carried_over(*known[key]) if key in known else None
        found = found or await self._causes(*key)
        if len(known) >= _KEPT:
            known.clear()
        known[key] = self._home, self._hidden, found
        return found

    async def _carried_over(
        self, home: Mapping[str, Behavior], hidden: Container[str], causes: Causes
    ) -> Causes | None:
        """Return the causes that were found in an earlier home, if they are still the same."""
        changed = {it for it, _ in home.items() ^ self._home.items()}
        if hidden != self._hidden or any(it in causes for it in changed):
            return None
        active = await self._with(changed, causes)
        return None if active is None else replace(causes, active=active)

    async def _causes(
        self, subjects: Iterable[str], span: Span, inputs: Iterable[str] | None
    ) -> Causes:
        active = frozenset(self._home)
        if inputs is not None:
            active = await self._reached(inputs, await self._clocked(span))
        writers, found, pending = await self._writers(active), Causes(span, active), list(subjects)
        async for key in yield_periodically(pending):
            if key in found.keys or key in self._hidden:
                continue
            found.keys[key] = None
            pending += (it for own in _spellings(key) for it in writers.get(own, ()))
            # A script bears on its caller's timing and response, but its other callers do not.
            running = [key] if key in active or not key.startswith(RUNNABLE) else []
            for owner in running:
                if owner in self._home and owner not in found.owners:
                    found.owners.add(owner)
                    pending += self._inputs(owner, found)
                    outputs = await self._outputs(owner, self._home[owner])
                    running += sorted(it for it in outputs if it.startswith("script."))
        return found

    def _listeners(self, owner: str) -> Sequence[Listener]:
        return self._drafted.get(owner, self._behaviors.listeners_of(owner))

    def _inputs(self, owner: str, found: Causes) -> Iterator[str]:
        for listener in self._listeners(owner):
            yield from sorted(listener.named)
            for read in listener.reads:
                yield from sorted(self._layout.select(read.entity_set))
            if trigger := listener.trigger:
                yield from self._firing(trigger)
                yield from (EVENT + it for it in event_types(trigger))
                if trigger.platform == "event":
                    found.event_types.update(it for it in event_types(trigger) if it != ANY)

    async def users(self, entity_ids: Iterable[str]) -> frozenset[str]:
        """Return the automations among some entities, and those that call or read the others."""
        writers, pending = await self._writers(self._home), list(dict.fromkeys(entity_ids))
        seen = set(pending)
        async for key in yield_periodically(pending):
            if not key.startswith("automation."):
                callers = (it for own in _spellings(key) for it in writers.get(own, ()))
                readers = (it.owner for it in self._behaviors.watching(key))
                pending += (new := {*callers, *readers} - seen)
                seen |= new
        return frozenset(it for it in seen if it.startswith("automation."))


def _follows_clock(owner: str, behavior: Behavior, span: Span) -> bool:
    """Tell whether time alone can start an automation, or change a derived entity, in a period."""
    if behavior not in _tells_time:
        read = [it.config for it in behavior.triggers], behavior.templates
        _tells_time[behavior] = not owner.startswith("script.") and bool(
            TELLS_TIME.search(str(read))
        )
    return _tells_time[behavior] or any(_is_due(it, span) for it in behavior.triggers)


def _is_due(trigger: Trigger, span: Span) -> bool:
    if trigger.platform != "time":
        return trigger.platform.partition(".")[0] in ("time_pattern", "sun")
    first = dt_util.as_local(span.start)
    for given in as_list(trigger.config.get("at")):
        at = dt_util.parse_time(given) if isinstance(given, str) else None
        if at is None or span.seconds >= 86400:
            return True
        today = datetime.combine(first.date(), at, first.tzinfo)
        if any(span.start <= it <= span.end for it in (today, today + timedelta(days=1))):
            return True
    return False


def _spellings(key: str) -> tuple[str, ...]:
    """Return the outputs that can mean an entity, an event or a service."""
    if key.startswith(EVENT):
        return (key,)
    wide = f"{key.partition('.')[0]}.{ANY}"
    return (key, wide, SERVICE + ANY) if key.startswith(SERVICE) else (key, wide)
