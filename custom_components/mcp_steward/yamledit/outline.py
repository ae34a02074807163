"""The extent of each entry in a file's big collections, so that an edit reads only its own.

The lines from one entry of a block collection up to a later one are a YAML document by
themselves, and nothing in them can run on into the next entry, which is indented no deeper. So
if they read as intended alone, at the same column, they read the same in the file.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

from .nodes import Form, Node
from .text import Text
from .values import Path, has

WORTHWHILE = 2000
"""The length from which a nested collection gets an outline of its own."""


@dataclass(frozen=True)
class Outline:
    """The entries of a collection, each up to the line on which the next one begins."""

    column: int
    lead: int
    """The length of the comments before the first entry."""
    sizes: list[int]
    rows: list[int]
    inner: list[Outline | None]

    @classmethod
    def of(cls, text: Text, node: Node, start: int, end: int) -> Outline | None:
        """Outline the collection in a span of whole lines, if its entries stand alone."""
        entries = node.entries
        if node.form is not Form.BLOCK or node.anchor or node.tagged or not entries:
            return None
        if node.inherited is not None or len(entries) != len(node.value):
            return None
        lines = [entry.start - node.column for entry in entries]
        if lines[0] < start or not all(text.begins_line(entry.start) for entry in entries):
            return None
        spans = list(pairwise([*lines, end]))
        inner = [
            cls.of(text, entry.node, text.next_line(entry.after), stop)
            if entry.after and entry.node.end - entry.node.start >= WORTHWHILE
            else None
            for entry, (_, stop) in zip(entries, spans, strict=True)
        ]
        sizes = [stop - line for line, stop in spans]
        rows = [text.breaks(*span) for span in spans]
        return cls(node.column, lines[0] - start, sizes, rows, inner)

    @cached_property
    def size_from(self) -> list[int]:
        """The length of the entries from each index on."""
        return _sums_from(self.sizes)

    @cached_property
    def rows_from(self) -> list[int]:
        """The line breaks in the entries from each index on."""
        return _sums_from(self.rows)

    def spliced(self, first: int, stop: int, new: Outline) -> Outline:
        """Return this outline with some entries replaced."""
        return Outline(
            self.column,
            self.lead if first else new.lead,
            self.sizes[:first] + new.sizes + self.sizes[stop:],
            self.rows[:first] + new.rows + self.rows[stop:],
            self.inner[:first] + new.inner + self.inner[stop:],
        )

    def grown(self, index: int, size: int, rows: int, inner: Outline) -> Outline:
        """Return this outline after an edit inside one entry."""
        entry = replace(
            self, sizes=[self.sizes[index] + size], rows=[self.rows[index] + rows], inner=[inner]
        )
        return self.spliced(index, index + 1, entry)


def _sums_from(numbers: list[int]) -> list[int]:
    return list(accumulate(reversed(numbers), initial=0))[::-1]


@dataclass(frozen=True, slots=True)
class Level:
    """An outlined collection on a path."""

    outline: Outline
    data: Any
    index: int
    """The entry that the path leads into; their count if it names a new one."""
    end: int
    end_row: int

    def offset(self, index: int) -> int:
        """Return where an entry's first line begins."""
        return self.end - self.outline.size_from[index]

    def row(self, index: int) -> int:
        """Return the number of line breaks before an entry."""
        return self.end_row - self.outline.rows_from[index]


def descend(outline: Outline | None, data: Any, path: Path, end: int, rows: int) -> list[Level]:
    """Return the outlined collections along a path, the outermost first."""
    levels = []
    for step in path:
        if outline is None:
            break
        if not has(data, step):
            levels.append(Level(outline, data, len(data), end, rows))
            break
        index = step if isinstance(data, list) else list(data).index(step)
        levels.append(level := Level(outline, data, index, end, rows))
        outline, data = outline.inner[index], data[step]
        end, rows = level.offset(index + 1), level.row(index + 1)
    return levels
