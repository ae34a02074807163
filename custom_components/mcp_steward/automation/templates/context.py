"""The inputs and the result of analyzing a template."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ...model.effects import ANY
from ..entity_sets import EntitySet, Read
from .values import UNKNOWN, Value


@dataclass(frozen=True, slots=True)
class Reading:
    """A template's result, or the value of a variable, with all that it depends on."""

    value: Value
    reads: frozenset[Read] = frozenset()
    version: int = 0
    """A hash of the templates that went into it. It is only comparable within one process."""
    built: frozenset[str] = frozenset()
    """The entity ids that it puts together or matches, with `*` for an unknown piece."""
    too_large: bool = False
    """Whether it was past our limits, and is therefore taken to give and to read anything."""


@dataclass(frozen=True, slots=True)
class Assumption:
    """One entity that has just changed, or `*` if it could be any."""

    entity_id: str
    keys: frozenset[str]
    state: Value | None = None

    def may_be_in(self, entity_set: EntitySet) -> bool:
        """Tell whether the entity can be in a set."""
        return self.entity_id == ANY or entity_set.covers(self.entity_id, self.keys)


@dataclass(eq=False, slots=True)
class Macros:
    """The files of `custom_templates`, as Home Assistant has loaded them."""

    sources: Mapping[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Budget:
    """How many more syntax nodes may be visited. The templates of one config share one budget."""

    left: int = 400_000


@dataclass(frozen=True, kw_only=True, slots=True)
class Context:
    """The variables around a template. By default, each name could be anything."""

    variables: Mapping[str, Reading] = field(default_factory=dict)
    others: Value = UNKNOWN
    """What any other name gives."""
    macros: Macros = field(default_factory=Macros)
    assumption: Assumption | None = None
    trusted: bool = False
    """Whether the owner wrote it. Only then is an arm that cannot be taken left out."""
    secrets: frozenset[str] = frozenset()
    budget: Budget = field(default_factory=Budget)
