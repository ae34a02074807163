"""The bodies of the home's entities and who watches whom, kept current from the mirror."""

from collections.abc import Callable, Iterable, Iterator, Sequence
import time

from homeassistant.helpers import entity_registry as er

from ..home.bodies import RUNNABLE, Body, live_entity, read_body
from ..home.cards import Card
from ..home.mirror import Groups, Mirror, parent_of
from ..model.effects import ANY
from ..model.near import slug
from ..model.values import digest
from .steps import Call, Fire, steps
from .watches import Watch, watches

_UNSETTLED_SECONDS = 60
_STARTERS = (*RUNNABLE, "homeassistant", ANY)


def _hands_over(step: Call | Fire) -> bool:
    if isinstance(step, Fire):
        return bool(step.data)
    return bool(step.data or step.open_ended) and step.service.partition(".")[0] in _STARTERS


class Wiring:
    """Which entities lead to which."""

    def __init__(self, mirror: Mirror) -> None:
        self.mirror = mirror
        self.bodies: dict[str, Body] = {}
        self.watching = Groups[Watch]()
        self.version = 0
        self.on_body: list[Callable[[str], None]] = []
        self._watches: dict[str, list[Watch]] = {}
        self._digests: dict[str, str] = {}
        self._handovers: dict[str, Sequence[Call | Fire]] = {}
        self._unsettled: dict[str, tuple[int, float]] = {}
        mirror.on_entity.append(self._read)

    def _read(self, entity_id: str) -> None:
        old, new = self.bodies.get(entity_id), read_body(self.mirror.hass, entity_id)
        if new is None and old and self._reloading(entity_id):
            return
        if old == new:
            return
        self.version += 1
        self._digests.pop(entity_id, None)
        self._handovers.pop(entity_id, None)
        for watch in self._watches.pop(entity_id, ()):
            self.watching.move(watch, watch.keys, ())
        if new is None:
            del self.bodies[entity_id]
        else:
            self.bodies[entity_id] = new
            self._watches[entity_id] = list(watches(entity_id, new))
            for watch in self._watches[entity_id]:
                self.watching.move(watch, (), watch.keys)
        for listener in self.on_body:
            listener(entity_id)

    def _reloading(self, entity_id: str) -> bool:
        """A wrapper that is unloaded for a moment must not leave its relay unprotected."""
        card = self.mirror.cards.get(entity_id)
        return (
            card is not None
            and card.domain not in ("automation", "script", "scene")
            and live_entity(self.mirror.hass, entity_id) is None
        )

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
        state = self.mirror.hass.states.get(entity_id)
        moving = self._unsettled.get(entity_id, (0, 0))[1] > time.monotonic()
        return state.state if state and not moving else None

    def digest(self, entity_id: str) -> str:
        """Identify what the entity's body does."""
        if (body := self.bodies.get(entity_id)) is None:
            return ""
        if entity_id not in self._digests:
            self._digests[entity_id] = digest([body.actions, body.reads, body.states])
        return self._digests[entity_id]

    def handovers(self, entity_id: str) -> Sequence[Call | Fire]:
        """Return the steps of a body that may give values to another run."""
        if entity_id not in self._handovers:
            own = steps([*self.bodies[entity_id].actions.values()])
            self._handovers[entity_id] = tuple(filter(_hands_over, own))
        return self._handovers[entity_id]

    def watches_of(self, entity_id: str) -> Sequence[Watch]:
        """Return all that a body listens to."""
        return self._watches.get(entity_id, ())

    def watchers(self, card: Card) -> set[Watch]:
        """Return the watches that cover the entity, by its id or by where it is."""
        return self.watching.union(self.keys_of(card))

    def keys_of(self, card: Card) -> Iterator[str]:
        """Yield all that a target or a trigger can say to mean this entity."""
        yield from (card.entity_id, f"{card.domain}.{ANY}", ANY)
        if entry := er.async_get(self.mirror.hass).entities.get(card.entity_id):
            yield entry.id
        labels = set(card.labels)
        device = self.mirror.devices.get(card.device_id or "")
        for holder in (device, self.mirror.devices.get(parent_of(device) or "")):
            if holder:
                yield f"device_id:{holder.id}"
                labels |= holder.labels
        if area := self.mirror.areas.get(card.area_id or ""):
            yield from (
                f"area_id:{area.id}",
                f"area_id:{slug(area.name)}",
                f"floor_id:{area.floor_id}",
            )
            if floor := self.mirror.floors.get(area.floor_id or ""):
                yield f"floor_id:{slug(floor.name)}"
            labels |= area.labels
        # A template may name a place by its name.
        names = (slug(self.mirror.labels[it].name) for it in labels if it in self.mirror.labels)
        yield from (f"label_id:{label}" for label in (*labels, *names))
