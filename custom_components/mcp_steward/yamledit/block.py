"""Add and remove the entries of a block collection, line by line."""

from itertools import pairwise
from typing import Any

from .nodes import Form, Node, Slot
from .plans import Addition, Hunk
from .splices import Splices
from .text import Text
from .writer import indented


def verbatim(text: Text, node: Node, first: int, stop: int) -> list[str]:
    """Return the lines of some entries of a block collection, without their indentation."""
    end = _tail(text, node.entries[stop - 1].node, node.column - isinstance(node.value, dict))
    head, *rest = text.lines(node.entries[first].start, end)[:-1]
    return [head, *(line[min(node.column, len(line) - len(line.lstrip(" "))) :] for line in rest)]


def _tail(text: Text, node: Node, column: int) -> int:
    """Return where an entry's lines end. Deeper comments directly below it are its own."""
    line = text.next_line(node.end)
    while text.comment_column(line) > column:
        line = text.next_line(line)
    return line


class Block:
    """One block collection under edit."""

    def __init__(self, out: Splices, slot: Slot, *, is_file: bool, cautious: bool) -> None:
        self._out = out
        self._text = out.text
        self._slot = slot
        self._node = slot.node
        self._entries = slot.node.entries
        self._is_file = is_file
        self._cautious = cautious
        self._spaced: bool | None = None

    def change(self, hunk: Hunk) -> None:
        """Apply one hunk to the collection."""
        lines: list[str] = []
        for addition in hunk.additions:
            lines += [*(self._spacer() if lines else []), *self._lines(addition)]
        if hunk.first == hunk.stop:
            self._insert(hunk.first, lines)
            return
        if not lines and hunk.stop - hunk.first == len(self._entries):
            lines = self._leave_empty()
        if not lines and hunk.stop < len(self._entries):
            self._cut_downwards(hunk)
            return
        for index in range(hunk.first, hunk.stop):
            if lines and index == hunk.first:
                lines[0] = lines[0].lstrip(" ")
                self._out.put_lines(self._entries[index].start, self._tail(index), lines)
            else:
                start = self._text.blanks_above(self._line(index), self._floor(index))
                self._out.put(start, self._tail(index))

    def _lines(self, addition: Addition) -> list[str]:
        index, column = addition.moved_from, self._node.column
        if index is not None and not self._cautious:
            inside = Slot(self._entries[index].node).walk()
            if not any(slot.node.anchor for slot in inside):
                return indented(verbatim(self._text, self._node, index, index + 1), column)
        return self._out.writer.entry(addition.key, addition.value, column)

    def _line(self, index: int) -> int:
        return self._text.line_start(self._entries[index].start)

    def _tail(self, index: int) -> int:
        return _tail(self._text, self._entries[index].node, self._node.column)

    def _floor(self, index: int) -> int:
        """Return where the lines between an entry and what precedes it begin."""
        if index:
            return self._tail(index - 1)
        entry = self._slot.entry
        return self._text.next_line(entry.start) if entry else 0

    def _spacer(self) -> list[str]:
        """Return a blank line if most entries are set apart by one."""
        if self._spaced is None:
            gaps = [
                self._text.lines(above.node.end, below.start)[1:-1]
                for above, below in pairwise(self._entries)
            ]
            blank = sum(any(not line.strip() for line in gap) for gap in gaps)
            self._spaced = blank * 2 > len(gaps) and not self._cautious
        return [""] if self._spaced else []

    def _insert(self, index: int, lines: list[str]) -> None:
        text, start = self._text, self._entries[0].start
        if index:
            at = self._tail(index - 1)
            if self._is_file and text.next_token(at) == len(text.chars):
                at = text.blanks_above(len(text.chars), at)
            self._out.put_lines(at, at, [*self._spacer(), *lines])
        elif text.begins_line(start):
            at = self._heading()
            self._out.put_lines(at, at, [*lines, *self._spacer()])
        else:
            joined = text.newline.join([*lines, " " * self._node.column])
            self._out.put(start, start, joined.lstrip(" "))

    def _heading(self) -> int:
        """Return where the comments on the first entry begin. Those that open a file stay first."""
        text, line, floor = self._text, self._line(0), self._floor(0)
        while line > floor and text.comment_column(above := text.line_start(line - 1)) >= 0:
            line = above
        return self._line(0) if self._is_file and not line else line

    def _leave_empty(self) -> list[str]:
        """Write `[]` or `{}` beside the key, or else return it as the line to leave."""
        empty = "[]" if isinstance(self._node.value, list) else "{}"
        entry, first = self._slot.entry, self._entries[0].start
        if not (entry and entry.key and entry.after and self._text.begins_line(first)):
            return [empty]
        ends = [found.end() for found in self._text.properties(self._node.start)]
        at = max([entry.after, *(end for end in ends if end <= first)])
        self._out.put(at, at, f" {empty}")
        return []

    def _cut_downwards(self, hunk: Hunk) -> None:
        """Remove entries that others follow, and the blank lines that would be doubled."""
        text = self._text
        shares_line = not text.begins_line(self._entries[hunk.first].start)
        on_top = not hunk.first
        for index in range(hunk.first, hunk.stop):
            line, end = self._line(index), self._tail(index)
            below = text.blanks_below(end)
            if shares_line:
                # What follows moves up beside the parent's dash.
                rest = text.rest(below)
                below += len(rest) - len(rest.lstrip(" \t"))
                self._out.put(self._entries[index].start, below)
                shares_line = below == self._entries[index + 1].start
                continue
            headed = line > 0 and text.comment_column(text.line_start(line - 1)) >= 0
            on_top = on_top and not headed
            self._out.put(line, below if on_top or text.blanks_above(line) < line else end)


def wrap(out: Splices, slot: Slot, new: list[Any]) -> bool:
    """Indent a lone mapping under a dash, if the list that takes its place has it or its like."""
    text, node, style = out.text, slot.node, out.writer.style
    if node.form is not Form.BLOCK or not isinstance(node.value, dict) or node.anchor:
        return False
    start = node.entries[0].start
    if not text.begins_line(start) or not any(isinstance(item, dict) for item in new):
        return False
    dash = slot.parent.column + style.list_indent if slot.parent else node.column
    shift = max(dash + style.dash - node.column, 0)
    line, end = text.line_start(start), _tail(text, node, node.column - 1)
    out.put(line, start, "-".ljust(style.dash).rjust(node.column + shift))
    while (line := text.next_line(line)) < end:
        if text.rest(line) and not 0 <= text.comment_column(line) < node.column:
            out.put(line, line, " " * shift)
    return True
