"""What makes an automation, a script or a derived entity react to a change or an event."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from ..model.effects import ANY
from .behavior import Trigger
from .entity_sets import EVERYTHING, Read
from .starts import Start
from .triggers import event_types

EVENT = "event:"


def event_keys(event_type: str) -> tuple[str, ...]:
    """Return the keys under which the listeners to an event are indexed."""
    # Device triggers listen to such as `zha_event`, and tag triggers to `tag_scanned`.
    names = (event_type, ANY, event_type.rpartition("_")[0], event_type.partition(".")[0])
    return tuple(EVENT + it for it in names)


class Role(Enum):
    """The way in which a listener depends on what it reads."""

    TRIGGER = auto()
    WAIT = auto()
    CONDITION = auto()
    """It bears on whether a step runs, or on what the step does."""
    SOURCE = auto()


@dataclass(frozen=True, kw_only=True, eq=False)
class Listener:
    """A trigger, a condition or a template of one entity, which depends on other entities or on events."""

    owner: str
    role: Role
    reads: frozenset[Read] = frozenset()
    trigger: Trigger | None = None
    start: Start | None = None
    """For a condition: the run in which it is one."""
    _narrowed: dict[frozenset[Read], Listener] = field(default_factory=dict, init=False, repr=False)

    def narrowed(self, reads: frozenset[Read]) -> Listener:
        """Return it with only some of its reads. The same reads give the same object."""
        if reads not in self._narrowed:
            self._narrowed[reads] = replace(self, reads=reads)
        return self._narrowed[reads]

    @cached_property
    def named(self) -> frozenset[str]:
        """The entities that it names, as opposed to finding them by a place or a pattern."""
        return frozenset(name for it in self.reads for name in it.entity_set.named or ())

    @cached_property
    def is_vague(self) -> bool:
        """Whether all that is known of its reads is that they could be of any entity."""
        return bool(self.reads) and all(it.entity_set == EVERYTHING for it in self.reads)

    @property
    def keys(self) -> set[str]:
        """What it is indexed under."""
        events = event_types(self.trigger) if self.trigger else ()
        return {key for it in self.reads for key in it.entity_set.index_keys} | {
            f"{EVENT}{it}" for it in events
        }
