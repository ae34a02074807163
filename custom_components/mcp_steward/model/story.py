"""The description of a change that the owner is shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum


class How(StrEnum):
    """What a change does to the thing that a line is about."""

    ADDED = "added"
    CHANGED = "changed"
    REMOVED = "removed"
    DOES = "does"
    """It does it now, or goes on doing it."""


@dataclass(frozen=True, slots=True)
class Line:
    """One sentence about a change."""

    how: How
    text: str
    about: str = ""
    """The name of the object that is edited."""


@dataclass(frozen=True, slots=True)
class Story:
    """A change described for the owner. Its strings are `Text`s, with names in the place of ids."""

    title: str
    lines: Sequence[Line] = ()
    diff: str = ""
    """With context, which the diff that a model reads leaves out."""
    acts: Mapping[str, str] = field(default_factory=dict)
    """Words for the effects that are no service calls, by their `Effect.action`."""
    names: Mapping[str, str] = field(default_factory=dict)
    """The names of the edited objects, by their ids and slugs. New ones are not in the home yet."""
