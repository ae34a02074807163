"""Choosing the part of the home that a simulation's inputs can reach, by the model in `automation`."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
import re
from typing import Any

from homeassistant.util import dt as dt_util

from ...automation.behavior import RUNNABLE, Behavior, Trigger
from ...automation.index import BehaviorIndex
from ...automation.listeners import Listener, Role
from ...automation.parser import parse_automation, parse_scene, parse_script
from ...automation.starts import Start
from ...automation.targets import aimed_at, script_entity, services_of
from ...compat.entities import live_entity, live_platform, template_block
from ...compat.services import ServiceInfo
from ...helpers.thread_bridge import call_on, compute, yield_periodically
from ...kinds import KINDS
from ...kinds.base import Item, Workspace
from ...model.times import Span
from ...policy.scope import CallerScope
from . import definitions
from .definitions import Definition
from .subject import Variant, shown, without_secrets

_PARSERS = {"automation": parse_automation, "script": parse_script, "scene": parse_scene}
OWN_EVENTS = {
    "automation": ("automation_triggered", "call_service"),
    "script": ("script_started",),
    "timer": tuple(f"timer.{it}" for it in ("started", "finished", "cancelled", "paused")),
}
_SUN = "sun.sun"
_REACTING = (Role.TRIGGER, Role.SOURCE)
TELLS_TIME = re.compile(r"\b(utcnow|now|today_at)\(")
# Triggers attach last, so that they see each helper as it is once it runs.
_ORDER = {"automation": 2, "script": 1, "scene": 1}


class Slice:
    """The part of the home that a simulation runs, which grows from its inputs.

    It follows literal targets, and the child process asks again for templated ones.
    """

    def __init__(
        self,
        behaviors: BehaviorIndex,
        workspace: Workspace,
        scope: CallerScope,
        span: Span,
        variant: Variant,
    ) -> None:
        self._behaviors, self._workspace, self._scope = behaviors, workspace, scope
        self._span, self._variant, self._hass = span, variant, workspace.hass
        self._is_ahead = span.end > dt_util.utcnow()
        self._changing: set[str] = set()
        self._made_up = {*variant.helpers}
        self._taken: set[str] = set()
        self._clocked: dict[str, bool] = {}
        self._helpers: dict[str, Item] | None = None
        self.left_out: dict[str, str] = {}
        """The derived entities that keep their recorded states, and why."""

    def leads(self, entity_id: str) -> bool:
        """Tell whether all runs of an automation are simulated, so that its recorded ones do not count."""
        leading = self._variant.leading
        if leading is None:
            return entity_id.startswith("automation.") and self._scope.has(entity_id)
        return entity_id in leading

    async def begin(self, invented: Sequence[str], event_types: Iterable[str]) -> list[Definition]:
        """Return what has to run from the start."""
        variant, is_past = self._variant, self._span.start < dt_util.utcnow()
        self._made_up.update(invented)
        first = [*variant.configs, *variant.helpers, *(variant.leading or ())]
        if variant.leading is None:
            first += [
                entity_id
                for entity_id, behavior in self._behaviors.loaded.items()
                if self.leads(entity_id)
                and (is_past or any(map(_is_by_the_clock, behavior.triggers)))
            ]
        if variant.leading is None and self._is_ahead:
            first += [
                it async for it in yield_periodically(self._awaited()) if self._follows_clock(it)
            ]
        first += [it for event_type in event_types for it in self._hearing(event_type)]
        return await self._grow([*first, *(it for each in invented for it in self._woken(each))])

    def _awaited(self) -> list[str]:
        """Return the entities that the trigger of an automation names."""
        listeners = (
            it
            for owner in filter(self.leads, self._behaviors.loaded)
            for it in self._behaviors.listeners_of(owner)
        )
        return sorted({name for it in listeners if it.role is Role.TRIGGER for name in it.named})

    def is_command(self, service: str) -> bool:
        """Tell whether a call acts on its targets. One that only asks, as for a forecast, ends its run."""
        info = ServiceInfo.find(self._hass, service)
        return not (info and info.only_responds)

    async def commanded(self, entity_ids: Iterable[str]) -> list[Definition]:
        """Return what has to be added before these entities get a call."""
        return await self._grow([it for each in entity_ids for it in (each, *self._woken(each))])

    async def _grow(self, pending: list[str]) -> list[Definition]:
        found = []
        async for entity_id in yield_periodically(pending):
            if entity_id in self._taken or not self._is_open(entity_id):
                continue
            self._taken.add(entity_id)
            behavior = await self._behavior(entity_id)
            definition = await self._define(entity_id, behavior)
            if isinstance(definition, str):
                self.left_out[entity_id] = definition
                continue
            if definition and definition["type"] == "template":
                # Two blocks that are written alike still run apart.
                definition["block"] = id(template_block(live_entity(self._hass, entity_id)) or None)
            found += [definition] if definition else []
            pending += self._woken(entity_id)
            for event_type in OWN_EVENTS.get(entity_id.partition(".")[0], ()):
                pending += self._hearing(event_type)
            if behavior and (definition or behavior.members):
                await self._behaviors.prepare(entity_id, behavior)
                pending += [*self._reached(entity_id, behavior), *self._clocks(entity_id, behavior)]
        # Automations with one trigger run in the order in which Home Assistant has added them.
        added = await call_on(self._hass.loop, self._hass.states.async_entity_ids) if found else []
        order = {it: place for place, it in enumerate(added)}
        return sorted(
            found,
            key=lambda it: (_ORDER.get(it["type"], 0), order.get(it["entity_id"], len(order))),
        )

    def _is_open(self, entity_id: str) -> bool:
        drafted = {**self._variant.configs, **self._variant.helpers}
        return (
            drafted[entity_id] is not None if entity_id in drafted else self._scope.has(entity_id)
        )

    def _woken(self, entity_id: str) -> list[str]:
        """Return what reacts when an entity changes, unless that has been returned before."""
        if entity_id in self._changing or entity_id in self._scope.hidden:
            return []
        self._changing.add(entity_id)
        listeners = self._behaviors.watching(entity_id)
        if entity_id not in self._made_up and self._hass.states.get(entity_id):
            # No run changes that an entity exists, what it is called, or where it is.
            listeners = [it for it in listeners if any(read.is_live for read in it.reads)]
        return _owners(listeners)

    def _hearing(self, event_type: str) -> list[str]:
        return _owners(self._behaviors.hearing(event_type))

    async def _behavior(self, entity_id: str) -> Behavior | None:
        if config := self._variant.configs.get(entity_id):
            return await compute(_PARSERS[entity_id.partition(".")[0]], config)
        return self._behaviors.loaded.get(entity_id)

    def _reached(self, owner: str, behavior: Behavior) -> Iterator[str]:
        """Yield what a behavior surely can command, and what hears its events."""
        yield from (*behavior.states, *behavior.wrapped)
        for action in self._behaviors.run(owner, behavior).actions:
            if action.step.call is None:
                yield from self._hearing(str(action.step.config["event"]))
                continue
            for service, is_guess in services_of(self._hass, action).items():
                if is_guess or not self.is_command(service):
                    continue
                aimed = aimed_at(self._behaviors.layout, service, action)
                yield from filter(None, [script_entity(self._hass, service)])
                sure = [it for it, guessed in aimed.items() if not guessed]
                yield from (*sure, *self._behaviors.layout.flattened(sure, every_group=True))

    def _clocks(self, owner: str, behavior: Behavior) -> Iterator[str]:
        """Yield the entities that a behavior reads and that follow the clock, since the future has no record."""
        listeners = self._behaviors.listeners_of(owner) if self._is_ahead else ()
        if self._is_ahead and owner in self._variant.configs:
            listeners = list(self._behaviors.listeners_in(owner, behavior, [Start()]))
        yield from filter(
            self._follows_clock, sorted({it for own in listeners for it in own.named})
        )

    def _follows_clock(self, entity_id: str) -> bool:
        """Tell whether an entity changes with time alone, by itself or through its sources."""
        if entity_id not in self._clocked:
            # Set first, since two entities may read each other.
            self._clocked[entity_id] = False
            behavior = self._behaviors.loaded.get(entity_id)
            listeners = (
                self._behaviors.listeners_of(entity_id) if behavior and behavior.is_derived else ()
            )
            self._clocked[entity_id] = (
                entity_id == _SUN
                or live_platform(self._hass, entity_id) in ("schedule", "tod")
                or (
                    entity_id.startswith("timer.")
                    and self._hass.states.is_state(entity_id, "active")
                )
                or bool(behavior and TELLS_TIME.search(str(behavior.templates)))
                or any(it.trigger and _is_by_the_clock(it.trigger) for it in listeners)
                or any(self._follows_clock(name) for it in listeners for name in it.named)
            )
        return self._clocked[entity_id]

    async def _define(self, entity_id: str, behavior: Behavior | None) -> Definition | str | None:
        """Return None for a device or a plain helper, for which a stand-in will do."""
        domain = entity_id.partition(".")[0]
        if behavior and behavior.unreadable:
            return "cannot be read in this version of Home Assistant"
        if (state := self._hass.states.get(entity_id)) and self._scope.redactor.masks_state(state):
            # Worked out from masks, it would get a value that means nothing.
            return None
        if entity_id in self._variant.helpers:
            return self._drafted_helper(self._variant.helpers[entity_id])
        if behavior and domain in RUNNABLE:
            return await self._runnable(entity_id, behavior)
        if behavior and domain == "scene" and behavior.config:
            entities = (await self._config(entity_id, behavior)).get("entities", {})
            return {"entity_id": entity_id, "type": "scene", "entities": entities}
        return await self._define_helper(entity_id, behavior, live_platform(self._hass, entity_id))

    async def _define_helper(
        self, entity_id: str, behavior: Behavior | None, platform: str | None
    ) -> Definition | str | None:
        domain = entity_id.partition(".")[0]
        if behavior and platform == "template":
            return definitions.template(
                entity_id, behavior, await self._config(entity_id, behavior)
            )
        if domain == "group" and behavior:
            return await self._old_group(entity_id, behavior)
        is_derived = behavior and behavior.is_derived and domain not in ("person", "zone")
        if not (is_derived or domain in ("schedule", "timer") or platform == "tod"):
            return None
        if item := await self._helper(entity_id):
            return definitions.helper(item, self._helper_config(item))
        return None if behavior and behavior.members else "is worked out by its integration"

    async def _config(self, entity_id: str, behavior: Behavior) -> Any:
        if entity_id in self._variant.configs:
            return behavior.config
        masked = self._scope.redactor.mask_loaded(entity_id, behavior.config)
        return await compute(shown, self._scope, masked)

    async def _runnable(self, entity_id: str, behavior: Behavior) -> Definition | str:
        state = self._hass.states.get(entity_id)
        if state and state.state == "unavailable" and entity_id not in self._variant.configs:
            return "is not loaded"
        last = state.attributes.get("last_triggered") if state else None
        is_known = isinstance(last, datetime) and last < self._span.start
        config = await self._config(entity_id, behavior)
        is_chosen = entity_id in (self._variant.leading or ())
        return definitions.runnable(entity_id, config, last if is_known else None) | {
            "is_on": is_chosen or state is None or state.state != "off",
            "follows": not self.leads(entity_id)
            and not (self._variant.leading is None and state is None),
        }

    async def _old_group(self, entity_id: str, behavior: Behavior) -> Definition:
        item = await KINDS["group"].get(self._workspace, entity_id)
        members = [it for it in behavior.members if self._scope.has(it)]
        config = {
            "name": entity_id,
            "entities": members,
            "all": bool(item and item.config.get("all")),
        }
        return {"entity_id": entity_id, "type": "old_group", "config": config}

    async def _helper(self, entity_id: str) -> Item | None:
        if self._helpers is None:
            items = await KINDS["helper"].items(self._workspace)
            self._helpers = {it.entity_id: it for it in items if it.entity_id}
        return self._helpers.get(entity_id)

    def _helper_config(self, item: Item) -> Any:
        return shown(
            self._scope, without_secrets(self._workspace, self._scope, item.file, item.config)
        )

    def _drafted_helper(self, item: Item | None) -> Definition | str | None:
        assert item  # noqa: S101  # One that is deleted is not open.
        return definitions.drafted_helper(item, self._helper_config(item))


def _owners(listeners: Iterable[Listener]) -> list[str]:
    return [it.owner for it in listeners if it.role in _REACTING]


def _is_by_the_clock(trigger: Trigger) -> bool:
    if trigger.platform == "template":
        return bool(TELLS_TIME.search(str(trigger.config)))
    return trigger.platform.partition(".")[0] in ("sun", "time", "time_pattern")
