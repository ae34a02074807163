"""Where each value stands in a text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from .text import Text


class Form(Enum):
    """How a node is written."""

    PLAIN = auto()
    QUOTED = auto()
    TEXT = auto()
    """A literal or folded scalar."""
    ALIAS = auto()
    FLOW = auto()
    BLOCK = auto()


MERGE = object()
"""The value of a `<<` key."""


@dataclass(slots=True, eq=False)
class Node:
    """A value and its span, from its anchor or tag to its last character."""

    form: Form
    start: int
    end: int
    value: Any
    anchor: str | None = None
    """The anchor that it defines or, for an alias, uses."""
    tagged: bool = False
    column: int = 0
    """The column of a block collection's keys or dashes."""
    entries: Sequence[Entry] = ()
    inherited: dict[Any, Any] | None = None
    """What a mapping's merge keys bring in."""
    weight: int = 1
    """A measure of the value's size with aliases written out."""
    height: int = 0


@dataclass(slots=True, eq=False)
class Entry:
    """An item of a list, or a key with its value."""

    start: int
    after: int | None
    """The position after its dash or colon, if it has one."""
    key: Node | None
    node: Node


@dataclass(frozen=True, slots=True)
class Slot:
    """A node with what surrounds it. The root has neither parent nor entry."""

    node: Node
    parent: Node | None = None
    entry: Entry | None = None

    def children(self) -> Iterator[Slot]:
        """Yield the keys and values directly inside."""
        for entry in self.node.entries:
            if entry.key:
                yield Slot(entry.key, self.node, entry)
            yield Slot(entry.node, self.node, entry)

    def walk(self) -> Iterator[Slot]:
        """Yield this slot and all inside it, in the order of the text."""
        yield self
        for child in self.children():
            yield from child.walk()


@dataclass(slots=True)
class Tree:
    """A parsed text: its root node, its anchors and aliases, and its habits of style."""

    text: Text
    root: Node
    anchors: dict[str, Node] = field(default_factory=dict)
    aliases: Counter[str] = field(default_factory=Counter)
    habits: Counter[tuple[str, Any]] = field(default_factory=Counter)
    """How often each choice of style was seen."""
    directives: bool = False
    repeats: bool = False
    """Whether a mapping has a key twice."""
