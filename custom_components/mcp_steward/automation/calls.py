"""Following a call into the groups, scenes, scripts and wrappers that carry it out."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import product
from typing import Any

from homeassistant.const import EVENT_CALL_SERVICE, STATE_UNAVAILABLE

from ..helpers.thread_bridge import yield_periodically
from ..index.feed import SERVICES
from ..model.effects import ANY, ANY_SERVICE, PUBLISH, Cause, Fate, Hazard, OutsideCall
from ..model.values import digest
from . import mqtt, outside, services
from .actions import Action
from .behavior import RUNNABLE, SCENE_STATE, Behavior
from .index import BehaviorIndex
from .layout import Layout
from .routes import DIRECT, Route, Walk
from .runs import Run
from .starts import Start, any_start, arguments_of
from .states import service_for
from .targets import (
    Command,
    aimed_at,
    commands_of,
    data_of,
    is_wide_open,
    restoring,
    services_of,
    takes_entities,
)
from .templates import Reading
from .templates.values import (
    UNDEFINED,
    UNKNOWN,
    Literal,
    Source,
    Value,
    as_text,
    constant,
    from_client,
    mapping,
    texts_in,
    unknown,
)
from .triggers import UNCHANGED, Change
from .tuning import hazard_in_step

# Home Assistant's own listeners trust these, so firing one can pass for anything.
_CORE_EVENTS = ("state_", "call_service", "homeassistant_", "core_config_", "user_")
_RUNS_APART = 400
_LARGE_RUN = 8
"""How many runs a single run of a large behavior counts as."""
_STOPS = {
    **dict.fromkeys(RUNNABLE, ("turn_off", "toggle", ANY)),
    "timer": ("cancel", "pause", ANY),
}
_ANY_DATA = mapping({}, UNKNOWN)


class Calls(Walk):
    """A walk that follows calls.

    It leaves out what the resulting changes and events set off, which `Reach` adds.
    """

    def __init__(self, index: BehaviorIndex, **home: Any) -> None:
        super().__init__(index, **home)
        self._forget_runs()

    def _forget_runs(self) -> None:
        self._starts = Counter[str]()
        self._counted: set[Hashable] = set()
        self._snapshots: dict[tuple[str, Value], None] = {}
        self._scenes_used: dict[str, Route] = {}

    def changed(self, change: Change, route: Route = DIRECT, *, redefined: bool = False) -> None:
        """Do nothing when an entity changes. `Reach` overrides this to follow the change."""

    def event(self, event_type: str, data: Value, route: Route) -> None:
        """Do nothing when an event fires. `Reach` overrides this to follow the event."""

    def published(self, message: mqtt.Message, route: Route) -> None:
        """Do nothing when an MQTT message is sent. `Reach` overrides this to follow the message."""

    def reported(self, entity_id: str, route: Route) -> None:
        """Do nothing when a device answers a command by MQTT. `Reach` overrides this."""

    def held_back(self, timer: str, route: Route) -> None:
        """Do nothing when a timer will finish at another time, or not at all.

        `Reach` overrides this.
        """

    def run(self, owner: str, start: Start, route: Route) -> None:
        """Add all that an automation, a script, a scene or a template entity does when it runs."""
        self._once(("run", owner, start, route.key), self._run, owner, start, route)

    async def _run(self, owner: str, start: Start, route: Route) -> None:
        if (behavior := self._behavior(owner)) is None:
            return
        # A walk that is kept comes here again after a change, which is no further run.
        is_new = (key := (owner, start, route.key)) not in self._counted
        if is_new and self._starts[owner] >= _RUNS_APART and start != (wide := _widened(start)):
            self.run(owner, wide, route)
            return
        inner = route.through(owner, wrapper=start.commands is not None)
        if behavior.unreadable:
            self._note(inner, f"run {owner}", hazard=Hazard.UNREADABLE)
        found = self._index.run(owner, behavior, start)
        self.remark_on(owner, found)
        if is_new:
            self._counted.add(key)
            # A small run that its conditions stop costs next to nothing.
            self._starts[owner] += _LARGE_RUN if behavior.is_large else found.begins
        async for action in yield_periodically(found.actions):
            self.action(action, inner, found)
        domain = owner.partition(".")[0]
        if domain in RUNNABLE and found.begins:
            event = "script_started" if domain == "script" else "automation_triggered"
            self.event(event, mapping({"entity_id": constant(owner)}, UNKNOWN), inner)
            self.changed(Change(owner, after=UNCHANGED if domain == "automation" else None), route)

    def action(self, action: Action, route: Route, within: Run | None = None) -> None:
        """Add a service call or an event."""
        if route.vague and is_wide_open(action):
            # With no word on either end, everything would lead to everything.
            return
        if action.step.call is None:
            event_type = str(action.step.config["event"])
            forged = Hazard.UNRESOLVED if event_type.startswith(_CORE_EVENTS) else None
            self._note(route, f"event {event_type}", kind="event", hazard=forged)
            data = action.data
            self.event(event_type, from_client(data) if route.cause.is_own else data, route)
            return
        self._depends_on(SERVICES, _domains_called(action))
        for service, guessed in services_of(
            self._hass, action, written=route.cause is Cause.WRITTEN
        ).items():
            self._call(service, action, replace(route, guessed=True) if guessed else route, within)

    def _call(self, service: str, action: Action, route: Route, within: Run | None) -> None:
        written = route.cause is Cause.WRITTEN
        if action.step.kind != SCENE_STATE:
            self._announce(service, action.data, route)
        if script := self._script_entity(service):
            self.command(
                Command(service, script, data=self._data(action)),
                route,
                arguments_of(service, action, written=written),
            )
            return
        if services.is_harmless(service):
            self._harmless(service, action, route)
            return
        is_direct = route.cause is Cause.CALLED and not route.via
        current = self._index.steady_state if is_direct else None
        commands = self._ask(
            commands_of, service, action, written=written, current=current, with_data=self.with_data
        )
        if action.step.kind != SCENE_STATE:
            self._service(service, action, route, commands, within)
        if service == "scene.create":
            self._snapshot(action, route)
        start = None
        for command in commands:
            if start is None and command.entity_id.startswith(("script.", "automation.")):
                start = arguments_of(command.service, action, written=written)
                skips = action.get("skip_condition") != constant(data=False)
                start = replace(start, skips_conditions=skips)
            self.command(command, route, start)
        if service == "scene.turn_on":
            self._use_scenes(action, route)

    def _announce(self, service: str, data: Value, route: Route) -> None:
        """Add the event that Home Assistant fires for each call of a service."""
        if self._hearing(EVENT_CALL_SERVICE):
            domain, _, name = service.partition(".")
            known = {"domain": domain, "service": name or ANY}
            called = {key: UNKNOWN if ANY in it else constant(it) for key, it in known.items()}
            self.event(EVENT_CALL_SERVICE, mapping({**called, "service_data": data}), route)

    def _service(
        self,
        service: str,
        action: Action,
        route: Route,
        commands: list[Command],
        within: Run | None,
    ) -> None:
        """Note what a service does in itself, whichever entities it acts on."""
        call = action.step.call
        hazard = services.hazard_of(service) or services.hazard_in_data(service, action.data)
        if not (hazard or takes_entities(self._hass, service) or services.acts_by_data(service)):
            hazard = Hazard.UNRESOLVED
        elif not hazard and route.cause.is_own:
            hazard = hazard_in_step(self._hass, service, action, [it.entity_id for it in commands])
        fields: dict[str, Any] = {"kind": "file" if services.writes_files(service, None) else None}
        if hazard in (Hazard.UNRESOLVED, Hazard.CODE):
            definition = self._index.definitions.get(service)
            described, supplied = outside.describe(service, action, definition, self._index.macros)
            fields |= {
                "outside": described,
                "supplied": supplied or action.name.source is Source.CLIENT,
            }
        elif hazard is Hazard.CAMERA:
            fields["supplied"] = within is not None and _hands_out_picture(within, route)
        if hazard and call and service != ANY:
            fields["digest"] = digest(call.data)
        if hazard or service in services.GENERIC or not self._ask(aimed_at, service, action):
            fields["data"] = self._data(action)
            self._note(route, ANY_SERVICE if service == ANY else service, hazard=hazard, **fields)
        self._side_effects(service, action, route)

    def _data(self, action: Action) -> Value | None:
        return data_of(action) if self.with_data else None

    def _harmless(self, service: str, action: Action, route: Route) -> None:
        targets = [it for it in self._ask(aimed_at, service, action) if not it.endswith(ANY)]
        entities = [info for it in targets if (info := self._ask(Layout.entity, it))]
        kind = (
            "file" if any(services.writes_files(service, it.platform) for it in entities) else None
        )
        if (
            service == "homeassistant.reload_config_entry"
            and route.cause.is_own
            and action.step.call
        ):
            sent = [action.step.call.target, action.step.call.data]
            self._note(route, service, hazard=Hazard.DISRUPTIVE, digest=digest(sent))
        subjects: list[str | None] = [*targets] or [None]
        for subject in subjects:
            self._note(route, service, kind=kind, subject=subject, data=self._data(action))
        if service.endswith((".reload", ".reload_all")):
            self._reload(service.partition(".")[0], route)
        self._side_effects(service, action, route)

    def _side_effects(self, service: str, action: Action, route: Route) -> None:
        """Add the events that a service fires, and the tracker that `device_tracker.see` moves."""
        data = action.data
        data = from_client(data) if route.cause.is_own else data
        for event_type in services.events_of(service):
            self.event(event_type, mapping({}, unknown(data)), route)
        if service == PUBLISH:
            for message in mqtt.published_by(data):
                self.published(message, route)
        elif service == "notify.send_message":
            self._notify_by_mqtt(service, action, data, route)
        if service == "device_tracker.see":
            named = [f"device_tracker.{it}" for it in action.get("dev_id").texts or ()]
            for entity_id in named or self._ask(Layout.in_domain, "device_tracker"):
                self.changed(Change(entity_id), route)

    def _notify_by_mqtt(self, service: str, action: Action, data: Value, route: Route) -> None:
        """Add what MQTT notifiers publish, since the text can be a command on their topic."""
        known = self._topics().entities
        aimed = [*self._ask(aimed_at, service, action, written=route.cause is Cause.WRITTEN)]
        if f"notify.{ANY}" in aimed:
            aimed = self._ask(Layout.in_domain, "notify")
        notifiers = self._ask(Layout.flattened, tuple(aimed), every_group=True)
        for entity_id in sorted(notifiers & known.keys()):
            call = OutsideCall(service=PUBLISH, topics=known[entity_id].commands)
            self._note(route, service, entity_id=entity_id, outside=call)
            self._send_by_mqtt(entity_id, data, route)

    def _send_by_mqtt(self, entity_id: str, values: Value, route: Route) -> None:
        """Add the command that an entity publishes, if it does, and its device's answer."""
        for message in mqtt.commands_of(self._topics(), entity_id, values):
            self.published(message, route.through(entity_id))
        self.reported(entity_id, route)

    def _reload(self, domain: str, route: Route) -> None:
        """Add what a reload sets off: it fires an event, and takes entities through `unavailable`."""
        for name in ("automation", "scene", "template") if domain == "homeassistant" else (domain,):
            for event in (f"{name}_reloaded", f"event_{name}_reloaded"):
                self.event(event, _ANY_DATA, route)
        loaded, onward = self._all_loaded(), route.onward(direct=False)
        self._depends_on(SERVICES)
        for entity_id, platform in self._ask(Layout.platforms).items():
            if domain not in ("homeassistant", platform):
                continue
            if (behavior := loaded.get(entity_id)) and behavior.is_derived:
                self.changed(Change(entity_id), onward)
            elif services.adds_anew(self._hass, platform, entity_id):
                self.changed(Change(entity_id, after=STATE_UNAVAILABLE), onward)
            else:
                continue
            self.changed(Change(entity_id, STATE_UNAVAILABLE), onward)

    def _snapshot(self, action: Action, route: Route) -> None:
        """Add the commands that would restore a scene snapshot.

        The owner's snapshot acts once its scene is turned on, but a client's may be turned on at
        any time.
        """
        named = action.get("snapshot_entities")
        if route.cause.is_own:
            for command in self._ask(restoring, named, written=route.cause is Cause.WRITTEN):
                self.command(command, route)
        else:
            self._snapshots |= snapshots_of(action)
            self._restore_snapshots()

    def _use_scenes(self, action: Action, route: Route) -> None:
        for it in texts_in(action.get("entity_id")):
            self._scenes_used.setdefault(_glob(it), route)
        self._restore_snapshots()

    def _restore_snapshots(self) -> None:
        for (scene, named), (used, route) in product(self._snapshots, self._scenes_used.items()):
            if fnmatchcase(scene, used) or fnmatchcase(used, scene):
                self._once(
                    ("snapshot", named, route.key),
                    self._restore,
                    named,
                    route.into_owners().through(scene),
                )

    def _restore(self, named: Value, route: Route) -> None:
        for command in self._ask(restoring, named):
            self.command(command, route)

    def command(self, command: Command, route: Route = DIRECT, start: Start | None = None) -> None:
        """Add a command to one entity. `start` has the fields for a script or an automation."""
        if command.guessed:
            route = replace(
                route, guessed=True, behind=() if command.entity_id.endswith(ANY) else route.behind
            )
        start = (
            start.with_values_only()
            if start and command.entity_id.startswith(("script.", "automation."))
            else None
        )
        self._once((command, start, route.key), self._act, command, route, start)

    def _act(self, command: Command, route: Route, start: Start | None) -> None:
        entity_id, behavior = command.entity_id, self._behavior(command.entity_id)
        if _follows_from_securing(entity_id, route):
            return
        is_pairing = route.cause.is_own and mqtt.permits_join(self._topics(), command)
        pairing = Hazard.PAIRING if is_pairing else None
        self._note(
            route,
            command.service,
            entity_id=entity_id,
            state=command.state,
            data=command.data,
            hazard=Hazard.UNREADABLE if behavior and behavior.unreadable else pairing,
            digest=behavior.digest if behavior else "",
        )
        if not entity_id.endswith(ANY):
            self._spread(command, route, start)
            return
        for each in self._ask(Layout.in_domain, entity_id.partition(".")[0]):
            own = replace(command, entity_id=each)
            self._once(("any", own, start, route.key), self._spread, own, route, start)

    def _spread(self, command: Command, route: Route, start: Start | None) -> None:
        entity_id, state = command.entity_id, command.state
        domain, name = entity_id.partition(".")[0], command.service.partition(".")[2]
        before = (
            self._index.steady_state(entity_id)
            if route.cause is Cause.CALLED and not route.via
            else None
        )
        self.changed(Change(entity_id, before, state, command.from_client), route)
        others = from_client(UNKNOWN) if command.from_client else UNKNOWN
        self._send_by_mqtt(entity_id, others, route)
        # Groups, scenes and `homeassistant.turn_on` pass a command on in a call of its own.
        self._announce(command.service, mapping({"entity_id": constant(entity_id)}, UNKNOWN), route)
        if name in _STOPS.get(domain, ()) and route.cause.is_own:
            self._stop(entity_id, route)
        elif command.service == "timer.start" and route.fate:
            self.held_back(entity_id, route)
        if (behavior := self._behavior(entity_id)) is None:
            return
        if domain == "automation":
            self._switch_automation(entity_id, name, route, start or Start())
        elif domain in ("script", "scene") and name not in ("turn_off", "delete"):
            self.run(
                entity_id, replace(start or Start(), skips_conditions=False), route.into_owners()
            )
        if names := _commands_for(behavior, name, state):
            self.run(entity_id, Start(commands=names, others=others), route.into_owners())
        for member in self._ask(Layout.members, entity_id):
            own = member.partition(".")[0]
            service = command.service if own == domain else service_for(own, state)
            self.command(
                replace(command, service=service, entity_id=member), route.through(entity_id)
            )
        self._work_wrapped(
            entity_id,
            behavior,
            state if domain in ("light", "fan", "siren") else None,
            route,
            command.data,
        )

    def _work_wrapped(
        self,
        entity_id: str,
        behavior: Behavior,
        state: str | None,
        route: Route,
        data: Value | None = None,
    ) -> None:
        for wrapped in behavior.wrapped:
            service = service_for(wrapped.partition(".")[0], state)
            self.command(
                Command(service, wrapped, state, data=data), route.through(entity_id, wrapper=True)
            )

    def _switch_automation(self, entity_id: str, name: str, route: Route, start: Start) -> None:
        if name in ("trigger", ANY):
            unset = ("trigger", Reading(mapping({"platform": constant(None)})))
            given = (*(it for it in start.given if it[0] != "trigger"), unset)
            self.run(entity_id, replace(start, given=given), route.into_owners())
        if name in ("turn_on", "toggle", ANY) and route.goes_on:
            self.run(entity_id, Start(), route.onward(direct=False))

    def _stop(self, entity_id: str, route: Route) -> None:
        """Add what no longer happens once an automation is off, or a script or a timer is stopped."""
        is_idle = self._index.steady_state(entity_id) in ("off", "idle")
        if is_idle and route.cause is Cause.CALLED and not entity_id.startswith("automation."):
            return
        removed = replace(route, cause=Cause.FOLLOWING, fate=Fate.REMOVED)
        if entity_id.startswith("timer."):
            self.held_back(entity_id, removed)
        else:
            self.run(entity_id, any_start(entity_id), removed)


def _domains_called(action: Action) -> list[str] | None:
    """Return the domains whose services decide what a step does, or None if it could be any."""
    names = [it.strip().lower() for it in action.name.texts or ()]
    if not names or any(it in services.GENERIC for it in names):
        return None
    return [it.partition(".")[0] for it in names]


def _follows_from_securing(entity_id: str, route: Route) -> bool:
    """Tell whether a step only asks for the state of what it opens, as "if locked, unlock" does.

    Locking makes such a step possible, and leaves the home no less secure. Nor does arming, which
    lets a siren sound.
    """
    is_armed = any(it.startswith("alarm_control_panel.") for it in route.condition_on)
    return entity_id in route.condition_on or (is_armed and entity_id.startswith("siren."))


def _widened(start: Start) -> Start:
    """Return a start that could have any values, and so stands for many."""
    values = unknown(start.others, start.heard, *(it.value for _, it in start.given))
    given: tuple[tuple[str, Reading], ...] = ()
    if start.trigger and values.source is Source.CLIENT:
        given = (("trigger", Reading(mapping({}, values))),)
    is_passed = start.replaces_any or (bool(start.given) and not start.trigger)
    return Start(
        trigger=start.trigger,
        given=given,
        others=values if is_passed or start.others != UNDEFINED else UNDEFINED,
        replaces_any=is_passed,
        commands=start.commands,
        skips_conditions=start.skips_conditions,
        heard=values,
    )


def snapshots_of(action: Action) -> dict[tuple[str, Value], None]:
    """Return the scenes that a step makes if it is `scene.create`, each with whose states it takes."""
    named = action.get("snapshot_entities")
    return {(f"scene.{_glob(it)}", named): None for it in action.get("scene_id")}


def _glob(option: Any) -> str:
    text = as_text(option)
    return str(text.value).lower() if isinstance(text, Literal) else text.glob


def _hands_out_picture(found: Run, route: Route) -> bool:
    """Tell whether a run can return a picture to a client, or lets the client pick a file or a recipient."""
    if found.responds and route.cause is Cause.STARTED:
        return True
    return any(
        it.source is Source.CLIENT
        for action in found.actions
        for it in (*texts_in(action.name), *texts_in(action.data, outside.FOR_DISPLAY))
    )


def _commands_for(behavior: Behavior, command: str, state: str | None) -> tuple[str, ...]:
    """Pick the actions of a template entity that a command can run."""
    name = command.removeprefix("alarm_")
    if name not in behavior.commands:
        return tuple(behavior.commands)
    if name == "turn_on":
        # A light turns on through its brightness or colour action, and off at brightness 0.
        return tuple(it for it in behavior.commands if it != "turn_off" or state != "on")
    return (name,)
