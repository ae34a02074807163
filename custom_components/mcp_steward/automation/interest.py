"""Finding out which listeners can lead to anything that a walk is looking for.

A template that reads every light would make each walk cover the whole home. So a listener that does
not name what has changed is followed only if some route from it, with any values and in any state
of the home, ends in an effect of interest.
"""

from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, override

from ..helpers.thread_bridge import yield_periodically
from ..model.effects import ANY, Effect
from .index import BehaviorIndex
from .listeners import Listener
from .reach import Arrival, Reach
from .routes import Route
from .templates import Assumption
from .templates.values import UNKNOWN, Value, from_client
from .triggers import Change


@dataclass(eq=False, slots=True)
class _Node:
    """One piece of a walk. It is worked out once, whichever routes pass through it."""

    work: Callable[[], object] | None
    following: list[_Node] = field(default_factory=list)
    leads_there: bool | None = None


class Interest(Reach):
    """A walk that keeps its pieces as a graph. It is replaced whenever the home changes."""

    def __init__(
        self, index: BehaviorIndex, holds_for: Callable[[Effect], bool], **home: Any
    ) -> None:
        super().__init__(index, self, **home)
        self.holds_for = holds_for
        self._nodes: dict[Hashable, _Node] = {}
        self._current = _Node(None)

    def is_ruled_out(self, arrival: Arrival) -> bool:
        """Tell whether a listener is already known to lead nowhere."""
        return (node := self._nodes.get(arrival)) is not None and node.leads_there is False

    async def can_lead_there(self, arrival: Arrival) -> bool:
        """Tell whether a listener can lead to an effect of interest."""
        first = self._node(arrival, self._enter_with_anything, arrival)
        came_from: dict[_Node, _Node | None] = {first: None}
        pending = [first]
        async for node in yield_periodically(pending):
            if work := node.work:
                self._current, node.work = node, None
                work()
            if node.leads_there:
                while before := came_from[node]:
                    before.leads_there, node = True, before  # noqa: PLW2901
                return True
            for it in node.following if node.leads_there is None else ():
                if it not in came_from:
                    came_from[it] = node
                    pending.append(it)
        for node in pending:
            node.leads_there = False
        return False

    def _node(self, key: Hashable, work: Callable[..., object], *args: Any) -> _Node:
        if (node := self._nodes.get(key)) is None:
            node = self._nodes[key] = _Node(partial(work, *args))
        return node

    def _enter_with_anything(self, arrival: Arrival) -> None:
        known = Assumption(ANY, frozenset(), from_client(UNKNOWN)) if arrival.is_typed else None
        cause = from_client(UNKNOWN) if arrival.is_typed else None
        self._enter(
            arrival, cause, known, Route(cause=arrival.cause, guessed=True, vague=arrival.vague)
        )

    @override
    def _once(self, key: Hashable, work: Callable[..., Awaitable[None] | None], *args: Any) -> None:
        self._current.following.append(self._node(key, work, *args))

    @override
    def _is_listening(self, listener: Listener) -> bool:
        return True

    @override
    def _follow(
        self,
        arrival: Arrival,
        cause: Change | Value,
        known: Assumption | None,
        route: Route,
        *,
        is_sure: bool = False,
    ) -> None:
        self._once(arrival, self._enter_with_anything, arrival)

    @override
    def _note(self, route: Route, action: str, **fields: Any) -> None:
        if self.holds_for(Effect(action=action, behind=route.behind, cause=route.cause, **fields)):
            self._current.leads_there = True
