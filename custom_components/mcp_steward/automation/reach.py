"""Following a call to everything that it can set in motion, through triggers and conditions."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, override

from homeassistant.const import STATE_UNAVAILABLE

from ..compat import lookups
from ..index.feed import BEHAVIOR, SERVICES
from ..model.effects import ANY, Cause, Fate, Hazard
from . import mqtt
from .actions import Action
from .behavior import RUNNABLE, Behavior, Trigger
from .calls import Calls
from .entity_sets import EVERYTHING, STATE, Read
from .index import BehaviorIndex
from .layout import Layout
from .listeners import Listener, Role
from .reading import reads_of, templates_in
from .routes import DIRECT, Route
from .runs import RESULT
from .starts import ANY_CALL, Start, arguments_of, by_trigger
from .targets import is_wide_open
from .templates import Assumption, Reading
from .templates.values import (
    UNKNOWN,
    Source,
    Value,
    constant,
    entities,
    from_client,
    mapping,
    unknown,
)
from .triggers import (
    UNCHANGED,
    Change,
    can_fire,
    can_hear,
    event_types,
    new_state,
    state_objects,
    trigger_variable,
)
from .variables import outcomes

if TYPE_CHECKING:
    from .interest import Interest

_SECURED = ("alarm_control_panel.", "cover.", "lock.", "valve.")
_ON_OFF_GROUPS = ("binary_sensor.", "fan.", "group.", "light.", "switch.")
_TIMER_EVENTS = ("started", "restarted", "paused", "cancelled", "finished", "changed")


class Arrival(NamedTuple):
    """A listener, and how a walk has come to it."""

    listener: Listener
    cause: Cause
    vague: bool
    is_typed: bool
    """Whether what it hears holds a text that a client has chosen."""


class Reach(Calls):
    """A walk that also follows what changes and events set off.

    It follows triggers with their values to any depth, and a condition only within its own run.
    """

    def __init__(self, index: BehaviorIndex, interest: Interest, **home: Any) -> None:
        """Start a walk. `interest` must be for the same home: as it is, or as a change leaves it."""
        super().__init__(index, **home)
        self._interest = interest
        self.with_data = interest.with_data

    @override
    def changed(self, change: Change, route: Route = DIRECT, *, redefined: bool = False) -> None:
        """Add what follows from a change. An edit that redefines an entity changes more than its state."""
        if route.goes_on:
            key = (change, redefined, route.cause.is_own, route.guessed, route.vague)
            self._once(key, self._changed, change, route.through(change.entity_id), redefined)

    def _changed(self, change: Change, route: Route, redefined: bool) -> None:  # noqa: FBT001
        entity_id = change.entity_id
        for listener in self._watching(entity_id, self.layout):
            if redefined or _is_felt(listener, change):
                self.wake(listener, change, route)
        for listener in self._hearing("state_changed"):
            data = mapping(state_objects(change))
            if listener.trigger and can_hear(listener.trigger, data):
                arrival = Arrival(listener, Cause.FOLLOWING, route.vague, change.from_client)
                if self._arrive(arrival):
                    self._follow(
                        arrival, data, self._assumption(change), route.onward(direct=False)
                    )
        if change.from_client:
            self._fill_in_commands(entity_id, route)
        if entity_id.startswith("timer."):
            for name in _TIMER_EVENTS:
                self.event(
                    f"timer.{name}", mapping({"entity_id": constant(entity_id)}, UNKNOWN), route
                )

    @override
    def held_back(self, timer: str, route: Route) -> None:
        """Add the steps that run when a timer finishes, as taken away or re-timed."""
        data = mapping({"entity_id": constant(timer)}, UNKNOWN)
        for it in (*self._hearing("timer.finished"), *self._watching(timer, self._index.layout)):
            trigger = it.trigger if it.role is Role.TRIGGER and self._is_listening(it) else None
            if trigger is None or ANY in event_types(trigger):
                continue
            ends = timer in it.named and can_fire(trigger, Change(timer, "active", "idle"))
            if ends or (event_types(trigger) and can_hear(trigger, data)):
                self.run(it.owner, Start(trigger=trigger), route.through(timer))

    def _fill_in_commands(self, entity_id: str, route: Route) -> None:
        """Add the `rest_command`s and `shell_command`s that take a client's text from an entity."""
        self._depends_on(SERVICES)
        # New macros mark every behavior.
        self._depends_on(BEHAVIOR)
        keys = self._ask(Layout.keys, entity_id)
        for service, config in self._index.definitions.items():
            reads = (
                it for text in templates_in(config) for it in reads_of(text, self._index.macros)
            )
            if any(it.is_live and it.entity_set.covers(entity_id, keys) for it in reads):
                permitted = replace(route, cause=Cause.PERMITTED)
                self._note(permitted, service, hazard=Hazard.UNRESOLVED, supplied=True)

    def _assumption(self, change: Change) -> Assumption | None:
        keys = self._ask(Layout.keys, change.entity_id)
        return Assumption(change.entity_id, keys, new_state(change))

    @override
    def event(self, event_type: str, data: Value, route: Route) -> None:
        """Add what follows when an event fires."""
        for it in self._hearing(event_type) if route.goes_on else ():
            if it.trigger and can_hear(it.trigger, data):
                self._hear(it, it.trigger, event_type, data, route)

    def _hear(
        self, listener: Listener, trigger: Trigger, event_type: str, data: Value, route: Route
    ) -> None:
        # Whatever sets off a trigger on every call does not aim at it.
        is_aimed = event_type != "call_service" and ANY not in event_types(trigger)
        onward = route.onward(direct=is_aimed)
        is_sure = onward.cause is Cause.STARTED and not event_type.endswith("_reloaded")
        arrival = Arrival(listener, onward.cause, route.vague, data.source is Source.CLIENT)
        if self._arrive(arrival, is_sure=is_sure):
            self._follow(arrival, data, None, onward, is_sure=is_sure)

    @override
    def published(self, message: mqtt.Message, route: Route) -> None:
        """Add what a message sets off: triggers, and the entities that have its topic."""
        if not route.goes_on:
            return
        known, guessed = self._topics(), replace(route, guessed=True)
        if known.scans_tags and route.cause.is_own and not message.sender:
            self.event("tag_scanned", mapping({}, unknown(message.data)), guessed)
        route = guessed if ANY in message.topic else route
        self._trigger_on(message, route)
        for change in mqtt.changes_by(message, known):
            self.changed(change, route)
        senders = self._ask(Layout.on_device_of, message.sender or "")
        for entity_id in mqtt.commanded_by(message, known, senders):
            self.changed(Change(entity_id), route)
            self.reported(entity_id, route)

    @override
    def reported(self, entity_id: str, route: Route) -> None:
        """Add the triggers that hear a device's answer to a command."""
        for message in mqtt.reports_of(self._topics(), entity_id) if route.goes_on else ():
            self._trigger_on(message, route.through(entity_id))

    def _trigger_on(self, message: mqtt.Message, route: Route) -> None:
        for it in self._subscribed_to(message.topic):
            if it.trigger and mqtt.accepts_payload(it.trigger, message):
                self._hear(it, it.trigger, "mqtt", message.data, route)

    def wake(self, listener: Listener, change: Change, route: Route) -> None:
        """Add what follows when a change is one that a listener reads."""
        if listener.trigger and not can_fire(listener.trigger, change):
            return
        # A run for each entity is worth its time only where the entity is named.
        is_named = not route.guessed and change.entity_id in listener.named
        is_condition = listener.role is Role.CONDITION
        direct = listener.role is not Role.SOURCE
        cause = Cause.PERMITTED if is_condition else route.cause_onward(direct=direct)
        vague = route.vague or (listener.is_vague and not change.from_client)
        arrival = Arrival(listener, cause, vague, change.from_client)
        is_sure = is_named and not is_condition
        if not self._arrive(arrival, is_sure=is_sure):
            return
        known = self._assumption(change) if is_named or change.from_client else None
        tested = self._secured_among(change.entity_id) if is_condition else frozenset[str]()
        onward = Route(route.via, (), cause, None, route.guessed, vague, tested)
        self._follow(arrival, change, known, onward, is_sure=is_sure)

    def _secured_among(self, entity_id: str) -> frozenset[str]:
        members = {entity_id, *self._ask(Layout.flattened, (entity_id,), every_group=True)}
        return frozenset(it for it in members if it.startswith(_SECURED))

    def _arrive(self, arrival: Arrival, *, is_sure: bool = False) -> bool:
        """Tell whether the walk should go on into a listener that it has reached."""
        is_ruled_out = not is_sure and self._interest.is_ruled_out(arrival)
        return not is_ruled_out and self._is_listening(arrival.listener)

    def _is_listening(self, listener: Listener) -> bool:
        if (state := self._hass.states.get(listener.owner)) is None or state.domain not in RUNNABLE:
            return state is not None or listener.role is Role.SOURCE
        if listener.role is Role.WAIT:
            return bool(state.attributes.get("current"))
        # A condition still holds when the automation is turned on again.
        return (
            state.domain != "automation" or state.state == "on" or listener.role is Role.CONDITION
        )

    def _follow(
        self,
        arrival: Arrival,
        cause: Change | Value,
        known: Assumption | None,
        route: Route,
        *,
        is_sure: bool = False,
    ) -> None:
        """Go on into a listener. Unless the route is sure to matter, first see that it can."""
        # Past a guess, so many entities can change that one run has to stand for them all.
        is_one_of_many = route.guessed and isinstance(cause, Change) and not arrival.is_typed
        heard = None if is_one_of_many else cause
        known = known if heard else None
        work = self._enter if is_sure else self._enter_if_of_interest
        self._once(
            (arrival, heard if arrival.listener.trigger else None, known),
            work,
            arrival,
            heard,
            known,
            route,
        )

    async def _enter_if_of_interest(
        self, arrival: Arrival, cause: Change | Value | None, known: Assumption | None, route: Route
    ) -> None:
        if await self._interest.can_lead_there(arrival):
            self._enter(arrival, cause, known, route)

    def _enter(
        self, arrival: Arrival, cause: Change | Value | None, known: Assumption | None, route: Route
    ) -> None:
        listener = arrival.listener
        owner, trigger = listener.owner, listener.trigger
        if (behavior := self._loaded(owner)) is None:
            return
        if listener.role is Role.SOURCE:
            self._derive(owner, behavior, listener.reads, known, route)
        elif listener.role is Role.CONDITION:
            whole = listener.start or Start()
            for start in by_trigger(whole, behavior) if behavior.branches_on_trigger else [whole]:
                starts = start, replace(start, assumption=known) if known else start
                self._permit(owner, starts, listener.reads, route)
        elif listener.role is Role.WAIT or trigger is None:
            heard = from_client(UNKNOWN) if arrival.is_typed else UNKNOWN
            self.run(owner, replace(listener.start or Start(), heard=heard), route)
            self.ended(owner, route)
        elif not (known and trigger.platform == "template") or self._index.may_hold(
            owner, behavior, trigger, known
        ):
            given = (("trigger", Reading(trigger_variable(trigger, cause))),) if cause else ()
            # With a single trigger, the run that the index has already is the same.
            apart = trigger if cause or len(behavior.triggers) > 1 else None
            self.run(owner, Start(trigger=apart, given=given, assumption=known), route)
            if not owner.startswith("automation."):
                self.changed(
                    Change(owner, from_client=arrival.is_typed),
                    replace(route, cause=Cause.FOLLOWING),
                )

    def _derive(
        self,
        owner: str,
        behavior: Behavior,
        reads: frozenset[Read],
        known: Assumption | None,
        route: Route,
    ) -> None:
        """Add the change of an entity whose state or attributes follow another."""
        after = None
        found = self._index.run(owner, behavior)
        self.remark_on(owner, found)
        if behavior.regulates:
            self._work_wrapped(owner, behavior, None, route)
        if not behavior.sources and reads.isdisjoint(found.state.reads):
            after = UNCHANGED
        elif behavior.members and known and known.state and known.state.texts in (["on"], ["off"]):
            # A group can only go the way that its member has.
            after = (known.state.texts or [])[0] if owner.startswith(_ON_OFF_GROUPS) else None
        elif (
            known
            and not (behavior.triggers or behavior.sources)
            and owner.startswith(("binary_sensor.", "switch."))
        ):
            results = outcomes(
                self._index.run(owner, behavior, Start(assumption=known)).state.value
            )
            after = None if len(results) != 1 else "on" if True in results else "off"
        if after != UNCHANGED and "availability" in behavior.templates:
            self.changed(Change(owner, before=STATE_UNAVAILABLE), route)
        typed = (
            bool(known and known.state and known.state.source is Source.CLIENT) and after is None
        )
        self.changed(
            Change(
                owner, after=after, from_client=typed and not owner.startswith("binary_sensor.")
            ),
            route,
        )

    def _permit(
        self, owner: str, starts: tuple[Start, Start], reads: frozenset[Read], route: Route
    ) -> None:
        self._once(
            ("permit", owner, starts, reads, route.key, route.guessed),
            self._permitted,
            owner,
            starts,
            reads,
            route,
        )

    def _permitted(
        self, owner: str, starts: tuple[Start, Start], reads: frozenset[Read], route: Route
    ) -> None:
        """Add the steps that depend on some reads, and that can run after the change.

        The first start shows which steps depend on them. The second has the change assumed.
        """
        if (behavior := self._behavior(owner)) is None:
            return
        if route.via.count(condition := f"a condition of {owner}") > 1:
            # It calls itself, with values that may never repeat.
            self.run(owner, starts[1], route)
            return
        before, after = (self._index.run(owner, behavior, it) for it in starts)
        depending = before.depending_on(reads)
        inner = replace(route, via=(*route.via, condition))
        for action in after.actions if depending else ():
            if (old := depending.get(action.step)) is None or (
                starts[0] is ANY_CALL and _is_up_to_caller(action)
            ):
                continue
            own = replace(inner, behind=(owner,)) if behavior.commands else inner
            scripts = {it: self._script_entity(it) for it in action.name.texts or ()}
            if reads.isdisjoint(old.gate.reads) and scripts and all(scripts.values()):
                for service, script in scripts.items():
                    passed = arguments_of(service, old), arguments_of(service, action)
                    self._permit(script or "", passed, reads, own)
            else:
                self._once((action, own.key), self.action, action, own, after)
        if not reads.isdisjoint(before.result.reads):
            self.ended(owner, inner)

    def ended(self, script: str, route: Route, fate: Fate | None = None) -> None:
        """Add the steps that wait for a script to end, or that use its response."""
        for key in self._ask(_result_keys, script):
            for listener in self._listening_to(key):
                reads = frozenset(it for it in listener.reads if key in it.entity_set.index_keys)
                if listener.role is Role.SOURCE:
                    self.changed(Change(listener.owner), route.onward(direct=False))
                elif listener.role is Role.CONDITION and self._is_listening(listener):
                    start = listener.start or Start()
                    cause = (
                        Cause.FOLLOWING
                        if fate or route.cause is not Cause.PERMITTED
                        else Cause.PERMITTED
                    )
                    self._permit(
                        listener.owner,
                        (start, start),
                        reads,
                        replace(route, behind=(), cause=cause, fate=fate),
                    )


def _result_keys(layout: Layout, owner: str) -> list[str]:
    """Return the index keys of the listeners that wait for a run to end, which only a script has."""
    if not owner.startswith("script."):
        return []
    entry = lookups.entity(layout.registries.hass, owner)
    return [f"{RESULT}script.{entry.unique_id}" if entry else f"{RESULT}{owner}"]


def _is_felt(listener: Listener, change: Change) -> bool:
    """Tell whether a listener reads what changes. A state trigger can fire on any attribute."""
    hears_all = listener.trigger is not None and listener.trigger.platform != "template"
    is_whole = hears_all or change.after != UNCHANGED
    return any(it.is_live and (is_whole or it.part != STATE) for it in listener.reads)


def _is_up_to_caller(action: Action) -> bool:
    """Tell whether a script's fields pick its service or entities. Its callers' values then count."""
    return is_wide_open(action) or EVERYTHING in entities(action.get("entity_id"))
