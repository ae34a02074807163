"""How a step is reached, and a walk that collects the effects along such routes."""

from collections import deque
from collections.abc import Awaitable, Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Concatenate

from ..helpers.thread_bridge import yield_periodically
from ..index.feed import BEHAVIOR, LISTENERS, TOPICS, Topic
from ..index.topics import Topics
from ..model.effects import NOT_RUN, Cause, Effect, Fate, Hazard
from .behavior import Behavior
from .index import BehaviorIndex
from .layout import Layout
from .listeners import Listener, event_keys
from .runs import Run
from .targets import script_entity

_MOST_WORK = 200_000


@dataclass(frozen=True, slots=True)
class Route:
    """How a step is reached."""

    via: tuple[str, ...] = ()
    behind: tuple[str, ...] = ()
    cause: Cause = Cause.CALLED
    fate: Fate | None = None
    guessed: bool = False
    """Whether a template could have picked something else on the way."""
    vague: bool = False
    """Whether it rests on a template that could read any entity at all."""
    condition_on: frozenset[str] = frozenset()
    """Behind a condition: the changed entities whose state it tests."""

    def through(self, name: str, *, wrapper: bool = False) -> Route:
        """Extend the route."""
        # Wrappers that may each command any other would make every subset of themselves.
        outer = () if self.guessed else self.behind
        behind = tuple(sorted({*outer, name})) if wrapper else self.behind
        via = self.via if self.via[-1:] == (name,) else (*self.via, name)
        return replace(self, via=via, behind=behind)

    def into_owners(self) -> Route:
        """Return the route as it continues into steps that the owner wrote."""
        return replace(self, cause=Cause.STARTED) if self.cause.is_own else self

    def onward(self, *, direct: bool) -> Route:
        """Return the route as it continues to whatever a change or an event sets off."""
        return Route(self.via, (), self.cause_onward(direct=direct), None, self.guessed, self.vague)

    def cause_onward(self, *, direct: bool) -> Cause:
        """Return how the client leads to whatever a change or an event sets off."""
        return Cause.STARTED if direct and self.cause.is_own else Cause.FOLLOWING

    @property
    def goes_on(self) -> bool:
        """Whether what its steps set off counts too. It does not behind a condition or a removal."""
        return self.cause is not Cause.PERMITTED and self.fate not in NOT_RUN

    @property
    def key(self) -> Hashable:
        """Equal for routes on which a step is judged alike."""
        return self.behind, self.cause, self.fate, self.vague, self.condition_on


DIRECT = Route()


def _script_entity(layout: Layout, service: str) -> str | None:
    return script_entity(layout.registries.hass, service)


class Walk:
    """Collects the effects that can be reached, breadth first, so that each comes with its shortest route.

    The index must be refreshed. `planned` and `layout` stand for the home after a change.
    """

    with_data = False
    """Whether effects carry their service data. That makes more of them differ, so it costs time."""

    def __init__(
        self,
        index: BehaviorIndex,
        *,
        planned: Mapping[str, Behavior | None] | None = None,
        layout: Layout | None = None,
    ) -> None:
        self._index = index
        self._registries, self._hass = index.registries, index.registries.hass
        self._planned = planned or {}
        self.layout = layout or index.layout
        self._effects: dict[Effect, Effect] = {}
        self._seen: set[Hashable] = set()
        self._queue: deque[Callable[[], Awaitable[None] | None]] = deque()

    async def effects(self) -> list[Effect]:
        """Run the walk to its end, and return the effects that it found."""
        async for work in yield_periodically(self._pending()):
            if (more := work()) is not None:
                await more
        if len(self._seen) > _MOST_WORK:
            self._note(DIRECT, "what this sets off", hazard=Hazard.UNRESOLVED)
            self._note(
                DIRECT,
                "It sets off too much to follow, so it counts as reaching anything.",
                remark=True,
            )
        return list(self._effects.values())

    def _pending(self) -> Iterator[Callable[[], Awaitable[None] | None]]:
        while self._queue and len(self._seen) <= _MOST_WORK:
            yield self._queue.popleft()

    def _once(self, key: Hashable, work: Callable[..., Awaitable[None] | None], *args: Any) -> None:
        if key not in self._seen:
            self._seen.add(key)
            self._queue.append(partial(work, *args))

    def _note(self, route: Route, action: str, **fields: Any) -> None:
        effect = Effect(
            action=action, behind=route.behind, cause=route.cause, fate=route.fate, **fields
        )
        if effect not in self._effects or (self._effects[effect].guessed and not route.guessed):
            self._effects[effect] = replace(effect, via=route.via, guessed=route.guessed)

    def _depends_on(self, topic: Topic[str], keys: Iterable[str] | None = None) -> None:
        """Note which keys of a topic the current step of the walk reads. None means all of them.

        A walk that is kept must know, so behaviors and listeners are read through the methods below.
        """

    def _ask[**P, T](
        self, question: Callable[Concatenate[Layout, P], T], *args: P.args, **options: P.kwargs
    ) -> T:
        """Put a question to the layout. Whatever depends on the registries is read this way.

        A walk that is kept asks again after a change. So the arguments must be hashable, and the
        answer must compare by value and stay unchanged.
        """
        return question(self.layout, *args, **options)

    def _script_entity(self, service: str) -> str | None:
        return self._ask(_script_entity, service)

    def _hearing(self, event_type: str) -> list[Listener]:
        self._depends_on(LISTENERS, event_keys(event_type))
        return self._index.hearing(event_type)

    def _subscribed_to(self, topic: str) -> list[Listener]:
        self._depends_on(LISTENERS, event_keys("mqtt"))
        self._depends_on(TOPICS)
        return self._index.subscribed_to(topic)

    def _topics(self) -> Topics:
        self._depends_on(TOPICS)
        return self._index.topics.current

    def _watching(self, entity_id: str, layout: Layout) -> list[Listener]:
        self._depends_on(LISTENERS, self._ask(Layout.keys, entity_id))
        return self._index.watching(entity_id, layout)

    def _listening_to(self, key: str) -> list[Listener]:
        self._depends_on(LISTENERS, [key])
        return self._index.listening_to(key)

    def _all_loaded(self) -> Mapping[str, Behavior]:
        self._depends_on(BEHAVIOR)
        return self._index.loaded

    def _loaded(self, entity_id: str) -> Behavior | None:
        self._depends_on(BEHAVIOR, [entity_id])
        return self._index.loaded.get(entity_id)

    def _behavior(self, entity_id: str) -> Behavior | None:
        return self._planned.get(entity_id) or self._loaded(entity_id)

    def remark_on(self, owner: str, found: Run) -> None:
        """Have the reply say so if a behavior was too large to read."""
        if found.too_large:
            text = f"{owner} is too large or too deep to analyse, so it counts as reading and picking anything."
            self._note(DIRECT, text, remark=True)
