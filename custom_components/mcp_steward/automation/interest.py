"""Finding out which listeners can lead to an effect that a walk is looking for.

A template that reads every light would make each walk cover the whole home. So a listener that does
not name what has changed is followed only if some route from it, with any values and in any state
of the home, ends in an effect of interest. The exception is a wait, which counts only while its
script runs. Those routes are kept as a graph. Each node notes the behaviors, listeners and services
that it has read and what it has asked the layout. After a change, only the nodes that would read
something else are worked out again.
"""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Concatenate, override

from ..helpers.thread_bridge import yield_if_busy, yield_periodically
from ..index.feed import BEHAVIOR, LISTENERS, SERVICES, TOPICS, Topic
from ..index.registries import Groups
from ..model.effects import ANY, Cause, Effect
from .actions import Action
from .calls import snapshots_of
from .index import BehaviorIndex
from .layout import Layout
from .listeners import Listener, Role
from .reach import Arrival, Reach
from .routes import Route
from .starts import any_start
from .templates import Assumption
from .templates.values import UNDEFINED, UNKNOWN, Value, from_client

_ALL_KEYS = ""


@dataclass(eq=False, slots=True)
class _Node:
    """One piece of a walk. It is worked out once, whichever routes pass through it."""

    work: Callable[[], Awaitable[None] | None]
    following: dict[_Node, None] | None = None
    """The pieces that it leads to, or None until it is worked out."""
    counts: bool = False
    """Whether it has an effect of interest itself."""
    wait: Listener | None = None
    """The wait that it goes into, if it does."""


@dataclass(slots=True)
class _Question:
    """A question to the layout, with the answer on which some nodes rest."""

    ask: Callable[[Layout], object]
    answer: object
    askers: set[_Node]


class Interest(Reach):
    """A walk that remembers which listeners lead to an effect for which `holds_for` is true.

    `catch_up` makes it follow the home as it is. Of an entity, `holds_for` may read the entry in the
    registry index, and of an outside call the MQTT topics. All else that it reads must stay the same.
    """

    def __init__(
        self,
        index: BehaviorIndex,
        holds_for: Callable[[Effect], bool],
        *,
        with_data: bool,
        **home: Any,
    ) -> None:
        self.with_data = with_data
        super().__init__(index, self, **home)
        self.holds_for = holds_for
        self._stale = {
            it: self._registries.feed.follow(it) for it in (BEHAVIOR, LISTENERS, SERVICES, TOPICS)
        }
        self._current = _Node(lambda: None)
        self._following: dict[_Node, None] = {}
        self._turn = asyncio.Lock()
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._nodes: dict[Hashable, _Node] = {}
        self._readers = {it: Groups[_Node]() for it in self._stale}
        self._questions: dict[Hashable, _Question] = {}
        self._outdated = 0
        self._snapshots_at: Hashable = None
        self._forget_runs()
        self._forget_answers()

    def _forget_answers(self) -> None:
        # New ones, since a search that is under way still writes to the old.
        self._leads_there: dict[_Node, bool] = {}
        self._waits: dict[Listener, bool] = {}
        """The waits on which the answers rest, each with whether it was running."""

    async def catch_up(self) -> None:
        """Forget the pieces that have read something which has changed since."""
        if self.layout is not self._index.layout or any(self._stale.values()):
            async with self._turn:
                await self._move_to(self._index.layout)
                self._forget(self._readers_of_stale())
        if any(self._is_running(it) != was for it, was in self._waits.items()):
            self._forget_answers()

    def _is_running(self, wait: Listener) -> bool:
        return super()._is_listening(wait)

    async def _move_to(self, layout: Layout) -> None:
        """Forget the pieces whose questions a new layout answers differently."""
        if layout is self.layout:
            return
        changed = [
            key
            async for key, it in yield_periodically(self._questions.items())
            if it.ask(layout) != it.answer
        ]
        self.layout = layout
        self._forget({node for key in changed for node in self._questions.pop(key).askers})

    def _readers_of_stale(self) -> set[_Node]:
        outdated: set[_Node] = set()
        for topic, stale in self._stale.items():
            for key in [*stale.drain(), _ALL_KEYS] if stale else ():
                outdated |= self._readers[topic].sets.pop(key, set())
                if topic is BEHAVIOR:
                    del self._starts[key]
        return outdated

    def _forget(self, outdated: set[_Node]) -> None:
        if not outdated:
            return
        for node in outdated:
            node.following, node.counts = None, False
        self._forget_answers()
        self._outdated += len(outdated)
        # What only those pieces led to stays in the graph, so it must not grow for ever.
        if self._outdated > 4 * len(self._nodes):
            self._start_afresh()

    def is_ruled_out(self, arrival: Arrival) -> bool:
        """Tell whether a listener is already known to lead nowhere."""
        return (node := self._nodes.get(arrival)) is not None and self._leads_there.get(
            node
        ) is False

    async def can_lead_there(self, arrival: Arrival) -> bool:
        """Tell whether a listener can lead to an effect of interest."""
        known, waits = self._leads_there, self._waits
        first = self._arrival_node(arrival)
        came_from: dict[_Node, _Node | None] = {first: None}
        pending = [first]
        for node in pending:
            if node.wait and not waits.setdefault(node.wait, self._is_running(node.wait)):
                continue
            following = await self._work_out(node) if node.following is None else node.following
            if node.counts or known.get(node):
                on_route: _Node | None = node
                while on_route:
                    known[on_route], on_route = True, came_from[on_route]
                return True
            for it in () if node in known else following:
                if it not in came_from:
                    came_from[it] = node
                    pending.append(it)
        known.update(dict.fromkeys(pending, False))
        return False

    async def _work_out(self, node: _Node) -> dict[_Node, None]:
        await yield_if_busy()
        # One at a time, since a long piece lets other calls run before it is done.
        async with self._turn:
            if node.following is None:
                self._current, self._following = node, {}
                if (more := node.work()) is not None:
                    await more
                node.following = self._following
            return node.following

    def _node(
        self, key: Hashable, work: Callable[..., Awaitable[None] | None], *args: Any
    ) -> _Node:
        if (node := self._nodes.get(key)) is None:
            node = self._nodes[key] = _Node(partial(work, *args))
        return node

    def _arrival_node(self, arrival: Arrival) -> _Node:
        node = self._node(arrival, self._enter_with_anything, arrival)
        node.wait = arrival.listener if arrival.listener.role is Role.WAIT else None
        return node

    def _enter_with_anything(self, arrival: Arrival) -> None:
        known = Assumption(ANY, frozenset(), from_client(UNKNOWN)) if arrival.is_typed else None
        cause = from_client(UNKNOWN) if arrival.is_typed else None
        self._enter(
            arrival, cause, known, Route(cause=arrival.cause, guessed=True, vague=arrival.vague)
        )

    @override
    def _once(self, key: Hashable, work: Callable[..., Awaitable[None] | None], *args: Any) -> None:
        self._following[self._node(key, work, *args)] = None

    @override
    def _depends_on(self, topic: Topic[str], keys: Iterable[str] | None = None) -> None:
        self._readers[topic].move(self._current, (), [_ALL_KEYS] if keys is None else keys)

    @override
    def _ask[**P, T](
        self, question: Callable[Concatenate[Layout, P], T], *args: P.args, **options: P.kwargs
    ) -> T:
        answer, key = question(self.layout, *args, **options), (question, *args, *options.items())
        if (known := self._questions.get(key)) is None:
            known = _Question(lambda it: question(it, *args, **options), answer, set())
            self._questions[key] = known
        elif known.answer != answer:
            # The home has changed between two askers, so no answer will be right for both.
            known.answer = object()
        known.askers.add(self._current)
        return answer

    @override
    def _is_listening(self, listener: Listener) -> bool:
        return True

    @override
    def _arrive(self, arrival: Arrival, *, is_sure: bool = False) -> bool:
        self._following[self._arrival_node(arrival)] = None
        return False

    @override
    def _snapshot(self, action: Action, route: Route) -> None:
        """Add the commands that would restore a snapshot.

        Another route of the same call may turn its scene on.
        """
        named, later = action.get("snapshot_entities"), Route(cause=Cause.STARTED, guessed=True)
        self._once(("snapshot", named, later.key), self._restore, named, later)

    @override
    def _use_scenes(self, action: Action, route: Route) -> None:
        """Follow a use of scenes, counting all of the home's snapshots.

        Another route of the same call may have taken any of them.
        """
        self._depends_on(BEHAVIOR)
        if self._snapshots_at != (version := self._registries.feed.version(BEHAVIOR)):
            self._snapshots, self._snapshots_at = self._all_snapshots(), version
        self._scenes_used = {}
        super()._use_scenes(action, route)

    def _all_snapshots(self) -> dict[tuple[str, Value], None]:
        found: dict[tuple[str, Value], None] = {}
        for owner, behavior in (*self._index.loaded.items(), *self._planned.items()):
            if behavior and (behavior.steps or behavior.commands):
                for it in self._index.run(owner, behavior, any_start(owner)).actions:
                    may_create = "scene.create" in (it.name.texts or ["scene.create"])
                    if may_create and it.get("snapshot_entities") != UNDEFINED:
                        found |= snapshots_of(it)
        return found

    @override
    def _note(self, route: Route, action: str, **fields: Any) -> None:
        effect = Effect(action=action, behind=route.behind, cause=route.cause, **fields)
        if entity_id := effect.entity_id or effect.subject:
            self._ask(Layout.entity, entity_id)
        if effect.outside:
            self._depends_on(TOPICS)
        if self.holds_for(effect):
            self._current.counts = True
