"""A YAML text with its data, and edits that change nothing else."""

from bisect import bisect_left, bisect_right
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import yaml

from . import outline
from .comments import Comment, Remarks, rescued
from .editor import Caution, Editor
from .edits import Edit, Verb
from .nodes import MERGE, Form, Node, Tree
from .outline import Level, Outline, descend
from .reader import Parser, YamlSyntaxError, read
from .text import Text, newline_of
from .values import Path, YamlEditError, has, plain, plain_key, same, spell
from .writer import Style

_BOM = "\ufeff"


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Document:
    """An immutable document. Versions share their data, so never change it in place."""

    text: str
    data: Any
    has_repeats: bool
    """Whether a mapping may have a key twice."""
    _newline: str
    _rows: int
    _parser: Parser
    _style: Style
    _outline: Outline | None
    _anchors: dict[str, Node]
    _aliases: Counter[str]
    _lines: dict[Path, dict[Any, int]] = field(default_factory=dict, init=False)

    @classmethod
    def parse(cls, text: str) -> Document:
        """Read a text, or raise YamlEditError."""
        body = Text(text.removeprefix(_BOM), newline_of(text))
        parser: Parser = yaml.CSafeLoader
        try:
            tree = read(body, parser, prune=outline.WORTHWHILE)
        except YamlSyntaxError:
            # PyYAML's own parser accepts a little more than libyaml, and words errors better.
            parser = yaml.SafeLoader
            tree = read(body, parser, prune=outline.WORTHWHILE)
        return cls._of(text, tree, parser)

    @classmethod
    def _of(cls, text: str, tree: Tree, parser: Parser) -> Document:
        body, size = tree.text, len(tree.text.chars)
        return cls(
            text,
            tree.root.value,
            tree.repeats,
            body.newline,
            body.breaks(0, size),
            parser,
            Style().following(tree.habits),
            None if tree.directives else Outline.of(body, tree.root, 0, size),
            tree.anchors,
            tree.aliases,
        )

    def get(self, path: Path) -> Any:
        """Return the value at a path."""
        value = self.data
        for depth, step in enumerate(path):
            if not has(value, step):
                raise YamlEditError(f"there is nothing at {spell(path[: depth + 1])}")
            value = value[step]
        return value

    def line(self, path: Path) -> int:
        """Return the line of a key or an item; within an alias or a merge, the line of that."""
        self.get(path := tuple(path))
        levels = self._levels(path)
        if self._outline and len(levels) == len(path):
            return 1 + (levels[-1].row(levels[-1].index) if path else self._first_row())
        parent = path[:-1]
        if parent not in self._lines:
            self._lines[parent] = self._lines_under(parent, levels)
        lines = self._lines[parent]
        return lines.get(path[-1], lines[MERGE]) if path else lines[MERGE]

    def set(self, path: Path, value: Any) -> Document:
        """Give a path a value, adding missing keys. What is the same in it keeps its text."""
        if not path and same(self.data, value):
            # Spares the copy of a whole file.
            return self
        return self._edit(Edit(Verb.SET, _keys(path), plain(value, len(path))))

    def insert(self, path: Path, value: Any) -> Document:
        """Insert before a list's index, or append at its length. A missing list is made."""
        return self._edit(Edit(Verb.INSERT, _keys(path), plain(value, len(path))))

    def delete(self, path: Path) -> Document:
        """Remove a key or an item. Comments above it stay: they may be about something else."""
        return self._edit(Edit(Verb.DELETE, _keys(path)))

    def rename(self, path: Path, new_key: Any) -> Document:
        """Change a key and leave its value."""
        return self._edit(Edit(Verb.RENAME, _keys(path), plain_key(new_key)))

    def tree(self) -> Tree:
        """Read the whole text again, with the position of everything. It leaves out a BOM."""
        return read(self.body(), self._parser)

    def body(self) -> Text:
        """Return the text after a BOM."""
        return Text(self.text.removeprefix(_BOM), self._newline)

    def with_body(self, chars: str) -> Document | None:
        """Return a document with another text after the BOM, if that holds the same data."""
        try:
            other = Document.parse(self._bom() + chars)
        except YamlEditError:
            return None
        return other if same(other.data, self.data) else None

    def comments(self, span: range) -> list[Comment]:
        """Return the comments that begin in a span of the text, reading only the entries there."""
        start, stop, depth = len(self._bom()), len(self.text), 0
        shape, level = self._outline, 0
        while shape and span.start >= stop - shape.size_from[0]:
            offsets = [stop - size for size in shape.size_from]
            first, last = bisect_right(offsets, span.start) - 1, bisect_left(offsets, span.stop)
            start, stop, depth = offsets[first], offsets[last], level
            shape, level = shape.inner[first] if last == first + 1 else None, level + 1
        found = Remarks(self._read(self.text[start:stop], depth)).comments
        return [Comment(at, it.text) for it in found if (at := start + it.start) in span]

    def _bom(self) -> str:
        return _BOM if self.text.startswith(_BOM) else ""

    def _levels(self, path: Path) -> list[Level]:
        return descend(self._outline, self.data, path, len(self.text), self._rows)

    def _first_row(self) -> int:
        return self._rows - sum(self._outline.rows if self._outline else ())

    def _read(self, chars: str, depth: int) -> Tree:
        return read(Text(chars, self._newline), self._parser, outer=self._anchors, depth=depth)

    def _lines_under(self, path: Path, levels: list[Level]) -> dict[Any, int]:
        """Return the lines of a collection's entries, and under MERGE the line for all others."""
        row = 1
        if levels:
            level = levels[-1]
            chars = self.text[level.offset(level.index) : level.offset(level.index + 1)]
            tree = self._read(chars, len(levels) - 1)
            row += level.row(level.index)
            node, path = tree.root.entries[0].node, path[len(levels) :]
        else:
            tree = self.tree()
            node = tree.root
        for step in path:
            entries = _entries(node)
            if step not in entries:
                at = entries[MERGE][0] if MERGE in entries else node.start
                return {MERGE: row + tree.text.breaks(0, at)}
            node = entries[step][1]
        at = node.start if node.start < node.end else 0
        row += tree.text.breaks(0, at)
        lines = {MERGE: row}
        for step, (start, _) in sorted(_entries(node).items(), key=lambda item: item[1][0]):
            row += tree.text.breaks(at, start)
            lines[step], at = row, start
        return lines

    def _edit(self, edit: Edit) -> Document:
        if same(edit.applied(self.data), self.data):
            return self
        levels = self._levels(edit.path)
        while levels:
            if document := self._edit_part(edit, levels):
                return document
            levels.pop()
        tree = self._verified(self.tree(), edit, depth=0, is_file=True)
        if tree is None:
            path = edit.path
            while path and not self._exists(path):
                path = path[:-1]
            cause = f"{spell(edit.path)} cannot be edited in place without changing other data"
            raise YamlEditError(cause, self.line(path))
        return self._of(self._bom() + tree.text.chars, tree, self._parser)

    def _exists(self, path: Path) -> bool:
        try:
            self.get(path)
        except YamlEditError:
            return False
        return True

    def _verified(self, tree: Tree, edit: Edit, *, depth: int, is_file: bool) -> Tree | None:
        """Edit a tree's text, and return the first result that reads back as intended."""
        intended = edit.applied(tree.root.value)
        style = self._style.following(tree.habits)
        outer = {name: node for name, node in self._anchors.items() if name not in tree.anchors}

        def parsed(chars: str | None) -> Tree | None:
            with suppress(YamlEditError):
                if chars is not None:
                    return read(Text(chars, self._newline), self._parser, outer=outer, depth=depth)
            return None

        def attempt(start: Tree, caution: Caution) -> Tree | None:
            editor = Editor(start, style, caution, is_file=is_file)
            for result in filter(None, map(parsed, editor.texts(intended, edit))):
                is_done = same(result.root.value, intended)
                if not (is_done or editor.has_more_to_do):
                    continue
                mended = parsed(rescued(start, result, editor.changed()))
                best = mended if mended and same(mended.root.value, result.root.value) else result
                return best if is_done else first_good(best)
            return None

        def first_good(start: Tree) -> Tree | None:
            return next(filter(None, (attempt(start, it) for it in Caution)), None)

        return first_good(tree)

    def _edit_part(self, edit: Edit, levels: list[Level]) -> Document | None:
        """Edit within the innermost level, reading only the entries concerned, if that is safe."""
        level, depth = levels[-1], len(levels) - 1
        first, stop, count = level.index, level.index + 1, len(level.data)
        if first == count or (depth == len(edit.path) - 1 and edit.verb is not Verb.SET):
            # The neighbours show how entries are spaced, and may be affected.
            first, stop = max(first - 2, 0), min(stop + 1, count)
        start = level.offset(first) - (0 if first else level.outline.lead)
        end = level.offset(stop)
        old = self._read(self.text[start:end], depth)
        if any(old.aliases[name] != self._aliases[name] for name in old.anchors):
            return None
        step, *rest = edit.path[depth:]
        local = replace(edit, path=(step - first if isinstance(level.data, list) else step, *rest))
        new = self._verified(old, local, depth=depth, is_file=not depth)
        if new is None or new.root.form is not Form.BLOCK:
            return None
        chars = new.text.chars
        part = Outline.of(new.text, new.root, 0, len(chars))
        if part is None or part.column != level.outline.column or (first and part.lead):
            return None
        rows = new.text.breaks(0, len(chars)) - old.text.breaks(0, end - start)
        shape = level.outline.spliced(first, stop, part)
        data = _spliced(level.data, first, stop, new.root.value)
        for above in reversed(levels[:-1]):
            shape = above.outline.grown(above.index, len(chars) - (end - start), rows, shape)
        anchors = {name: node for name, node in self._anchors.items() if name not in old.anchors}
        return replace(
            self,
            text=f"{self.text[:start]}{chars}{self.text[end:]}",
            data=Edit(Verb.SET, edit.path[:depth], data).applied(self.data),
            _rows=self._rows + rows,
            _outline=shape,
            _anchors=anchors | new.anchors,
            _aliases=self._aliases - old.aliases + new.aliases,
        )


def _keys(path: Path) -> Path:
    return tuple(map(plain_key, path))


def _entries(node: Node) -> dict[Any, tuple[int, Node]]:
    return {
        entry.key.value if entry.key else index: (entry.start, entry.node)
        for index, entry in enumerate(node.entries)
    }


def _spliced(data: Any, first: int, stop: int, new: Any) -> Any:
    if isinstance(data, list):
        return [*data[:first], *new, *data[stop:]]
    items = list(data.items())
    return dict([*items[:first], *new.items(), *items[stop:]])
