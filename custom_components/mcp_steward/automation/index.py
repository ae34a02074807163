"""The behaviors of the whole home and what each listens to."""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
import time
from typing import Any
from weakref import WeakKeyDictionary

from ..compat import lookups
from ..compat.entities import live_entity, macro_sources
from ..config_files import Sources
from ..helpers.thread_bridge import in_thread, yield_periodically
from ..index.feed import BEHAVIOR, LAYOUT, LISTENERS, STATE, TOPICS
from ..index.registries import Groups, RegistryIndex
from ..index.topics import Subscribers, TopicIndex
from ..model.errors import StewardError
from .behavior import RUNNABLE, Behavior, Trigger
from .entity_sets import EVERYTHING, EntitySet, Read
from .layout import Layout
from .listeners import Listener, Role, event_keys
from .loaded import loaded_version, read_behavior
from .mqtt import subscriptions_of
from .runs import Run, run
from .starts import ANY_CALL, Start, any_start, arguments_of, start_variables, trigger_reading
from .targets import aimed_at, script_entity, services_of
from .templates import Assumption, Macros
from .variables import outcomes

_UNSETTLED_SECONDS = 60
_DEFINED = ("rest_command", "shell_command")
_RUNS_KEPT = 512
_MOST_CALLERS = 48


class BehaviorIndex:
    """The behaviors of all entities, and their listeners.

    `load` brings `loaded` up to date, which is cheap. `refresh` also reads the templates.
    """

    def __init__(self, registries: RegistryIndex, sources: Sources) -> None:
        self.registries = registries
        self.topics = TopicIndex(registries)
        self.loaded: dict[str, Behavior] = {}
        self.unreadable: set[str] = set()
        self.secrets_of: Callable[[str, Any], frozenset[str]] = lambda *_: frozenset()
        """Gives the secrets in an entity's config, as text. No verdict may depend on their values."""
        self._macros = Macros()
        self._sources = sources
        self._groups = Groups[str]()
        self._loaded: dict[str, Hashable] = {}
        self._feed = registries.feed
        self._unread = self._feed.follow(STATE)
        self._unread.update(registries.entities)
        self._unanalysed = self._feed.follow(BEHAVIOR)
        self._runs = WeakKeyDictionary[Behavior, dict[tuple[str, Start], Run]]()
        self._holding = WeakKeyDictionary[Behavior, dict[tuple[Trigger, Assumption], bool]]()
        self._listening = Groups[Listener]()
        self._listeners: dict[str, list[Listener]] = {}
        self._script_calls: dict[str, list[tuple[str, Start]]] = {}
        self._starts: dict[str, list[Start]] = {}
        self._layout: tuple[Hashable, Layout] | None = None
        self._listeners_of: dict[str, list[Listener]] = {}
        self._subscribers: tuple[Hashable, Subscribers[Listener]] | None = None
        self._definitions: tuple[object, Mapping[str, Any]] = ([{}, {}], {})
        self._unsettled: dict[str, tuple[int, float]] = {}
        self._turn = asyncio.Lock()

    async def load(self) -> None:
        """Read the behaviors of the entities that have changed."""
        async for entity_id in yield_periodically(self._unread.drain()):
            self._read(entity_id)

    def _read(self, entity_id: str) -> None:
        hass = self.registries.hass
        if self._loaded.get(entity_id) == (version := loaded_version(hass, entity_id)):
            return
        self._loaded[entity_id] = version
        if entity_id not in self.registries.entities:
            del self._loaded[entity_id]
        old, new = self.loaded.get(entity_id), read_behavior(hass, entity_id)
        if new is None and (old is None or self._is_reloading(entity_id)):
            return
        before, after = (list(it.members) if it else [] for it in (old, new))
        if before != after:
            self._groups.move(entity_id, before, after)
            self._feed.mark(LAYOUT, entity_id)
        self.unreadable.discard(entity_id)
        if new is None:
            del self.loaded[entity_id]
        else:
            self.loaded[entity_id] = new
            self.unreadable |= {entity_id} if new.unreadable else set()
        self._feed.mark(BEHAVIOR, entity_id)

    def _is_reloading(self, entity_id: str) -> bool:
        """Tell whether an entity is only unloaded for the moment.

        A wrapper in that state must not leave its relay unprotected.
        """
        info = self.registries.entities.get(entity_id)
        return (
            info is not None
            and info.domain not in (*RUNNABLE, "scene")
            and live_entity(self.registries.hass, entity_id) is None
        )

    @property
    def layout(self) -> Layout:
        """Where the entities are now."""
        key = self._feed.version(LAYOUT)
        if self._layout is None or self._layout[0] != key:
            self._layout = key, Layout(self.registries, self.loaded, self._groups)
            self._listeners_of.clear()
        return self._layout[1]

    @property
    def macros(self) -> Macros:
        """The files of `custom_templates`."""
        self._note_macros()
        return self._macros

    def _note_macros(self) -> None:
        """Start afresh if `custom_templates` was reloaded, for which no event is fired."""
        if (sources := macro_sources(self.registries.hass)) is not self._macros.sources:
            self._macros = Macros(sources)
            self._runs.clear()
            self._holding.clear()
            for owner in self.loaded:
                self._feed.mark(BEHAVIOR, owner)

    async def refresh(self) -> None:
        """Read the templates of whatever has changed."""
        async with self._turn:
            await self.load()
            await self.topics.refresh()
            self._note_macros()
            while changed := self._unanalysed.take():
                try:
                    async for owner in yield_periodically(changed):
                        if (behavior := self.loaded.get(owner)) and behavior.is_large:
                            await self.prepare(owner, behavior)
                        self._analyse(owner)
                    await self._follow_script_calls(set(changed))
                except BaseException:
                    # A refresh that is cancelled leaves its work to the next.
                    self._unanalysed.update(changed)
                    raise

    def run(self, owner: str, behavior: Behavior, start: Start | None = None) -> Run:
        """Return what a run of a behavior can do."""
        start, kept = self._kept(owner, behavior, start)
        if (owner, start) not in kept:
            kept[owner, start] = run(owner, behavior, start, self.macros)
        return kept[owner, start]

    async def prepare(self, owner: str, behavior: Behavior, start: Start | None = None) -> Run:
        """Do what `run` does, in another thread if the config is large enough to hold other calls up."""
        own, kept = self._kept(owner, behavior, start)
        if (owner, own) not in kept and behavior.is_large:
            kept[owner, own] = await in_thread(run, owner, behavior, own, self.macros)
        return self.run(owner, behavior, start)

    def _kept(
        self, owner: str, behavior: Behavior, start: Start | None
    ) -> tuple[Start, dict[tuple[str, Start], Run]]:
        start = start or any_start(owner)
        if (loaded := self.loaded.get(owner)) and (
            secrets := self.secrets_of(owner, loaded.config)
        ):
            start = replace(start, secrets=start.secrets | secrets)
        kept = self._runs.setdefault(behavior, {})
        if len(kept) >= _RUNS_KEPT and (owner, start) not in kept:
            kept.popitem()
        return start, kept

    def may_hold(self, owner: str, behavior: Behavior, trigger: Trigger, known: Assumption) -> bool:
        """Tell whether a template trigger can be true after a change."""
        kept = self._holding.setdefault(behavior, {})
        if (trigger, known) not in kept:
            if len(kept) >= _RUNS_KEPT:
                kept.clear()
            variables = start_variables(owner, behavior, Start(assumption=known), self.macros)
            kept[trigger, known] = True in outcomes(trigger_reading(trigger, variables).value)
        return kept[trigger, known]

    def _analyse(self, owner: str) -> None:
        behavior = self.loaded.get(owner)
        self._script_calls.pop(owner, None)
        if behavior is None:
            self._listen(owner, [])
        elif not owner.startswith("script."):
            self._listen(owner, list(self.listeners_in(owner, behavior, [Start()])))
        if behavior and (calls := self._scripts_called(owner, behavior, Start())):
            self._script_calls[owner] = calls

    def _listen(self, owner: str, listeners: list[Listener]) -> None:
        old = self._listeners.pop(owner, [])
        for it in old:
            self._listening.move(it, it.keys, ())
        if listeners:
            self._listeners[owner] = listeners
        for it in listeners:
            self._listening.move(it, (), it.keys)
        for key in {key for it in (*old, *listeners) for key in it.keys}:
            self._feed.mark(LISTENERS, key)
        self._listeners_of.clear()

    def _scripts_called(
        self, owner: str, behavior: Behavior, start: Start
    ) -> list[tuple[str, Start]]:
        hass, found = self.registries.hass, []
        for action in self.run(owner, behavior, start).actions:
            if action.step.call is None or not (action.fields or action.is_open_ended):
                continue
            for service in action.name.texts or services_of(hass, action):
                if script := script_entity(hass, service):
                    scripts = [script]
                elif service == "script.turn_on":
                    scripts = list(aimed_at(self.layout, service, action))
                else:
                    continue
                found += [(it, arguments_of(service, action).with_values_only()) for it in scripts]
        return found

    async def _follow_script_calls(self, changed: set[str]) -> None:
        """Work out with which fields each script is called, and what it listens to with those."""
        starts: dict[str, dict[Start, None]] = {}
        pending = [it for _, calls in sorted(self._script_calls.items()) for it in calls]
        async for script, start in yield_periodically(pending):
            known = starts.setdefault(script, {})
            if len(known) >= _MOST_CALLERS:
                start = replace(ANY_CALL, replaces_any=True)  # noqa: PLW2901
            if start not in known and (behavior := self.loaded.get(script)):
                known[start] = None
                pending += self._scripts_called(script, behavior, start)
        scripts = [it for it in self.registries.by_domain["script"] if it in self.loaded]
        async for script in yield_periodically(scripts):
            own = list(starts.get(script, ()))
            if (behavior := self.loaded.get(script)) and (
                script in changed or own != self._starts.get(script)
            ):
                self._starts[script] = own
                self._listen(
                    script, list(self.listeners_in(script, behavior, [ANY_CALL, Start(), *own]))
                )

    def starts_of(self, script: str) -> Sequence[Start]:
        """Return the ways in which the home's own configs pass fields to a script."""
        return self._starts.get(script, ())

    def listeners_in(
        self, owner: str, behavior: Behavior, starts: Iterable[Start]
    ) -> Iterator[Listener]:
        """Yield all that a behavior listens to."""
        if behavior.triggers:
            variables = start_variables(owner, behavior, Start(), self.macros)
            for trigger in behavior.triggers:
                if True in outcomes(variables.read(trigger.config.get("enabled", True)).value):
                    reads = trigger_reading(trigger, variables).reads
                    yield Listener(owner=owner, role=Role.TRIGGER, reads=reads, trigger=trigger)
        sources = {Read(EntitySet.of(behavior.sources))} if behavior.sources else set()
        for start in starts:
            found = self.run(owner, behavior, start)
            sources |= found.state.reads | found.attributes.reads
            for awaited, reads in dict.fromkeys(found.waits):
                yield Listener(
                    owner=owner, role=Role.WAIT, reads=reads, trigger=awaited, start=start
                )
            # What a caller could name is judged when one does.
            own = frozenset(
                it
                for it in found.reads
                if start is not ANY_CALL or it.entity_set != EVERYTHING or found.too_large
            )
            if own:
                yield Listener(owner=owner, role=Role.CONDITION, reads=own, start=start)
        if sources:
            yield Listener(owner=owner, role=Role.SOURCE, reads=frozenset(sources))

    def listeners_of(self, owner: str) -> Sequence[Listener]:
        """Return all that a loaded behavior listens to."""
        return self._listeners.get(owner, ())

    def listening_to(self, key: str) -> list[Listener]:
        """Return the listeners that are indexed under a key, in a fixed order."""
        return self._ordered(self._listening[key])

    def hearing(self, event_type: str) -> list[Listener]:
        """Return the listeners to an event."""
        found = self._listening.union(event_keys(event_type))
        return self._ordered(found) if found else []

    def subscribed_to(self, topic: str) -> list[Listener]:
        """Return the triggers that can get an MQTT message on a topic."""
        key = self._feed.version(LISTENERS, TOPICS)
        if self._subscribers is None or self._subscribers[0] != key:
            known = self.topics.current
            found = Subscribers(
                (it, subscriptions_of(it.trigger, it.owner, behavior, known, self.macros))
                for it in self.hearing("mqtt")
                if it.trigger and (behavior := self.loaded.get(it.owner))
            )
            self._subscribers = key, found
        return self._ordered(self._subscribers[1](topic))

    def _ordered(self, listeners: Iterable[Listener]) -> list[Listener]:
        return sorted(listeners, key=lambda it: (it.owner, self._listeners[it.owner].index(it)))

    def watching(self, entity_id: str, layout: Layout | None = None) -> list[Listener]:
        """Return the listeners that read an entity, each with only those of its reads."""
        own, layout = self.layout, layout or self.layout
        if layout is own and entity_id in self._listeners_of:
            return self._listeners_of[entity_id]
        keys = layout.keys(entity_id)
        found = [
            it.narrowed(reads)
            for it in self._ordered(self._listening.union(keys))
            if (
                reads := frozenset(
                    read for read in it.reads if read.entity_set.covers(entity_id, keys)
                )
            )
        ]
        if layout is own:
            self._listeners_of[entity_id] = found
        return found

    @property
    def definitions(self) -> Mapping[str, Any]:
        """The configs of the `rest_command`s and `shell_command`s, by service."""
        # A reload replaces their handlers.
        handlers = [lookups.services(self.registries.hass, it) for it in _DEFINED]
        if handlers != self._definitions[0]:
            self._definitions = handlers, self._read_definitions()
        return self._definitions[1]

    def _read_definitions(self) -> dict[str, Any]:
        files, found = self._sources.draft(), {}
        for (_, key), (file, block) in files.keys().items():
            if key.partition(" ")[0] in _DEFINED and isinstance(block, dict):
                for name, config in block.items():
                    with suppress(StewardError):
                        found[f"{key.partition(' ')[0]}.{name}"] = files.resolve(file, config)
        return found

    def unsettle(self, entity_ids: Iterable[str]) -> None:
        """Note that commands are on their way to these entities."""
        now = time.monotonic()
        for entity_id in entity_ids:
            count, until = self._unsettled.get(entity_id, (0, 0))
            self._unsettled[entity_id] = (count if until > now else 0) + 1, now + _UNSETTLED_SECONDS

    def settle(self, entity_ids: Iterable[str]) -> None:
        """Note that one command's result has been read back."""
        for entity_id in entity_ids:
            count, until = self._unsettled.pop(entity_id, (0, 0))
            if count > 1:
                self._unsettled[entity_id] = count - 1, until

    def steady_state(self, entity_id: str) -> str | None:
        """Return the state that a command would find, or None if another may get there first."""
        state = self.registries.hass.states.get(entity_id)
        moving = self._unsettled.get(entity_id, (0, 0))[1] > time.monotonic()
        return state.state if state and not moving else None
