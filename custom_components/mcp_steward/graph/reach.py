"""Following a call to everything that it can set in motion."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..home.bodies import RUN, Body, live_platform, scene_body
from ..home.hop import paced
from ..home.services import ServiceInfo
from ..model.effects import ANY, ANY_SERVICE, Effect, Hazard
from ..model.values import digest
from .aim import aimed_at, known_targets, named_in, script_entity, services_named, with_known
from .hazards import GENERIC, acts_by_data, hazard_in_data, hazard_of, is_harmless, writes_files
from .predict import predict, service_for
from .steps import Call, Fire, is_dynamic, steps
from .tuning import hazard_in_step
from .watches import Role, Watch
from .wiring import Wiring

# Home Assistant's own listeners trust these, so firing one can pass for anything.
_CORE_EVENTS = ("state_", "call_service", "homeassistant_", "core_config_", "user_")


@dataclass(frozen=True, slots=True)
class Route:
    """How a step is reached."""

    via: tuple[str, ...] = ()
    behind: tuple[str, ...] = ()

    def through(self, entity_id: str, *, wrapper: bool = False) -> Route:
        """Extend the route."""
        behind = tuple(sorted({*self.behind, entity_id})) if wrapper else self.behind
        return Route((*self.via, entity_id), behind)


DIRECT = Route()


class Reach:
    """One walk, breadth first so that each effect comes with its shortest route."""

    def __init__(self, wiring: Wiring, *, follow_triggers: bool = True) -> None:
        self._wiring = wiring
        self._mirror = wiring.mirror
        self._follow_triggers = follow_triggers
        self._effects: dict[Hashable, Effect] = {}
        self._seen: set[Hashable] = set()
        self._queue: deque[Callable[[], None]] = deque()

    async def effects(self) -> list[Effect]:
        """Finish the walk."""
        async for work in paced(self._pending()):
            work()
        return list(self._effects.values())

    def _pending(self) -> Iterator[Callable[[], None]]:
        while self._queue:
            yield self._queue.popleft()

    def _once(self, key: Hashable, work: Callable[..., None], *args: Any) -> None:
        if key not in self._seen:
            self._seen.add(key)
            self._queue.append(partial(work, *args))

    def _note(self, route: Route, action: str, **fields: Any) -> None:
        effect = Effect(action=action, behind=route.behind, **fields)
        self._effects.setdefault(effect, replace(effect, via=route.via) if route.via else effect)

    def body(self, owner: str, body: Body, route: Route = DIRECT) -> None:
        """Add all that an automation, a script or a scene does when it runs."""
        route = route.through(owner)
        self._sequence(body.actions.get(RUN), route, known_targets(owner, body))
        self._states(body.states, route)

    def _sequence(self, sequence: Any, route: Route, known: Mapping[str, list[str]]) -> None:
        for step in steps(sequence):
            if isinstance(step, Fire):
                forged = Hazard.UNRESOLVED if step.event_type.startswith(_CORE_EVENTS) else None
                self._note(route, f"event {step.event_type}", kind="event", hazard=forged)
                self.event(step.event_type, step.data, route)
            else:
                self._written_call(with_known(step, known), route)

    def _written_call(self, call: Call, route: Route) -> None:
        """Add a step whose service a template may pick."""
        if call.service == ANY:
            self._note(route, ANY_SERVICE, hazard=Hazard.UNRESOLVED)
            return
        for service in services_named(self._mirror.hass, call.service):
            self.call(call if service == call.service else replace(call, service=service), route)

    def _states(self, states: Mapping[str, str | None], route: Route) -> None:
        for entity_id, state in states.items():
            self.command(service_for(entity_id.partition(".")[0], state), entity_id, state, route)

    def call(self, call: Call, route: Route = DIRECT) -> None:
        """Add a service call."""
        service, data = call.service, call.data
        domain, _, name = service.partition(".")
        self.event("call_service", {"domain": domain, "service": name}, route)
        if script := script_entity(self._mirror.hass, service):
            self.command(service, script, None, route)
            return
        targets = aimed_at(self._mirror, call)
        if is_harmless(service):
            self._harmless(call, targets, route)
            return
        info = ServiceInfo.find(self._mirror.hass, service)
        by_target = service in GENERIC or (
            info.takes_entities if info else bool(self._mirror.by_domain[domain])
        )
        hazard = (
            hazard_of(service)
            or hazard_in_data(service, data)
            or hazard_in_step(self._mirror.hass, call, targets)
            or (None if by_target or acts_by_data(service) else Hazard.UNRESOLVED)
        )
        if service in ("scene.apply", "scene.create"):
            entities = data.get("entities", {})
            hazard = Hazard.UNRESOLVED if call.open_ended or _open_scene(data) else None
            self._states(
                scene_body(entities).states if isinstance(entities, Mapping) else {}, route
            )
            data = {"snapshot": data.get("snapshot_entities")}
        kind = "file" if writes_files(service, None) else None
        if hazard or not targets or service in GENERIC:
            self._note(
                route, service, hazard=hazard, kind=kind, digest=digest(data) if hazard else ""
            )
        for entity_id in targets:
            own = f"{entity_id.partition('.')[0]}.{name}" if service in GENERIC else service
            current = None if route.via else self._wiring.steady_state(entity_id)
            self.command(
                own, entity_id, None if call.open_ended else predict(own, data, current), route
            )
        # A script's own body says what it does with its variables.
        if domain not in ("script", "automation", "input_text", "input_select", "todo"):
            for entity_id in named_in(self._mirror, data):
                self.command(service_for(entity_id.partition(".")[0], None), entity_id, None, route)

    def _harmless(self, call: Call, targets: list[str], route: Route) -> None:
        cards = [card for it in targets if (card := self._mirror.cards.get(it))]
        kind = "file" if any(writes_files(call.service, card.platform) for card in cards) else None
        if call.service == "homeassistant.reload_config_entry":
            self._note(
                route,
                call.service,
                hazard=Hazard.DISRUPTIVE,
                digest=digest([call.target, call.data]),
            )
        subjects: list[str | None] = [*targets] or [None]
        for subject in subjects:
            self._note(route, call.service, kind=kind, subject=subject)
        if call.service.endswith((".reload", ".reload_all")):
            self._reload(call.service.partition(".")[0], route)
        if "persistent_notification" in call.service:
            self.event("persistent_notification", {}, route)

    def _reload(self, domain: str, route: Route) -> None:
        """A reload fires an event, and takes derived entities through `unavailable` and back."""
        for name in ("automation", "scene", "template") if domain == "homeassistant" else (domain,):
            for event in (f"{name}_reloaded", f"event_{name}_reloaded"):
                self.event(event, {}, route)
        for entity_id, body in self._wiring.bodies.items():
            if body.follows and domain in (
                "homeassistant",
                live_platform(self._mirror.hass, entity_id),
            ):
                self._once(
                    ("derived", entity_id), self.changed, entity_id, None, route.through(entity_id)
                )

    def _state(self, entity_id: str) -> str | None:
        state = self._mirror.hass.states.get(entity_id)
        return state.state if state else None

    def command(
        self, service: str, entity_id: str, state: str | None = None, route: Route = DIRECT
    ) -> None:
        """Add a command to one entity."""
        self._once(
            (service, entity_id, state, route.behind), self._act, service, entity_id, state, route
        )

    def _act(self, service: str, entity_id: str, state: str | None, route: Route) -> None:
        domain = entity_id.partition(".")[0]
        body = self._wiring.bodies.get(entity_id)
        hazard = Hazard.UNRESOLVED if body and body.opaque else None
        version = self._wiring.digest(entity_id)
        self._note(route, service, entity_id=entity_id, state=state, hazard=hazard, digest=version)
        if entity_id.endswith(ANY):
            for each in self._mirror.by_domain[domain]:
                self._once(("any", service, each, state), self._spread, service, each, state, route)
        else:
            self._spread(service, entity_id, state, route)

    def _spread(self, service: str, entity_id: str, state: str | None, route: Route) -> None:
        self.changed(entity_id, state, route)
        if (body := self._wiring.bodies.get(entity_id)) is None:
            return
        domain, name = entity_id.partition(".")[0], service.partition(".")[2]
        if domain in ("automation", "script", "scene") and service not in (
            "script.turn_off",
            "scene.delete",
        ):
            self._run(entity_id, route)
        inner = route.through(entity_id, wrapper=True)
        self._sequence(_scripts_for(body, name, state), inner, {})
        for member in body.members:
            own = member.partition(".")[0]
            same = service if own == domain else service_for(own, state)
            self.command(same, member, state, route.through(entity_id))
        for wrapped in body.wrapped:
            kept = state if domain in ("light", "fan", "siren") else None
            self.command(service_for(wrapped.partition(".")[0], kept), wrapped, kept, inner)

    def _run(self, entity_id: str, route: Route) -> None:
        def run() -> None:
            if body := self._wiring.bodies.get(entity_id):
                self.body(entity_id, body, route)
            started = (
                "script_started" if entity_id.startswith("script.") else "automation_triggered"
            )
            if not entity_id.startswith("scene."):
                self.event(started, {"entity_id": entity_id}, route.through(entity_id))
            self.changed(
                entity_id,
                self._state(entity_id) if entity_id.startswith("automation.") else None,
                route,
            )

        self._once(("run", entity_id, route.behind), run)

    def changed(self, entity_id: str, state: str | None, route: Route = DIRECT) -> None:
        """Add what follows when the entity changes to the state."""
        card = self._mirror.cards.get(entity_id)
        if card is None or not self._follow_triggers:
            return
        before = None if route.via else self._wiring.steady_state(entity_id)
        onward = Route((*route.via, entity_id) if route.via[-1:] != (entity_id,) else route.via)
        self._wake(
            (it for it in self._wiring.watchers(card) if it.feels(card, before, state)), onward
        )
        self.event("state_changed", {"entity_id": entity_id}, onward)
        if card.domain == "timer":
            for event in ("started", "restarted", "paused", "cancelled", "finished", "changed"):
                self.event(f"timer.{event}", {"entity_id": entity_id}, onward)

    def event(self, event_type: str, data: Mapping[str, Any], route: Route) -> None:
        """Add what follows when an event fires."""
        if self._follow_triggers:
            # Device triggers listen to such as `zha_event`, and tag triggers to `tag_scanned`.
            names = (event_type, ANY, event_type.rpartition("_")[0], event_type.partition(".")[0])
            heard = self._wiring.watching.union(f"event:{name}" for name in names)
            self._wake((it for it in heard if it.hears(data)), Route(route.via))

    def _wake(self, woken: Iterable[Watch], route: Route) -> None:
        for watch in sorted(woken, key=lambda it: it.owner):
            state = self._mirror.hass.states.get(watch.owner)
            if watch.role is Role.SOURCE:
                self._once(("derived", watch.owner), self.changed, watch.owner, None, route)
            elif state is None:
                continue
            elif watch.role is Role.WAIT:
                if state.attributes.get("current"):
                    self._run(watch.owner, route)
            elif state.domain != "automation" or state.state == "on":
                self._run(watch.owner, route)


def _scripts_for(body: Body, command: str, state: str | None) -> list[Any]:
    """Pick the actions of a template entity that a command can run."""
    scripts = {name: it for name, it in body.actions.items() if name != RUN}
    name = command.removeprefix("alarm_")
    if name not in scripts:
        return list(scripts.values())
    if name == "turn_on":
        # A light turns on through its brightness or colour action, and off at brightness 0.
        return [it for key, it in scripts.items() if key != "turn_off" or state != "on"]
    return [scripts[name]]


def _open_scene(data: Mapping[str, Any]) -> bool:
    """Tell whether a template picks the entities of `scene.apply` or `scene.create`."""
    entities = data.get("entities")
    return is_dynamic(
        [
            list(entities) if isinstance(entities, Mapping) else entities,
            data.get("snapshot_entities"),
        ]
    )
