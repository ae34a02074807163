"""Find the comments in a text, and keep each with what it is about when that is written anew."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
import re

from .align import equal_runs
from .nodes import Entry, Form, Node, Slot, Tree
from .rewrite import body
from .values import Path, fingerprint

# Looking behind only after a match makes the search many times quicker.
_COMMENT = re.compile(r"#(?<![\w!&-]#)[^\r\n]*")


@dataclass(frozen=True, slots=True)
class Comment:
    """A comment, and the entry that it stands beside or above."""

    start: int
    text: str
    path: Path = ()
    beside: bool = False


class Remarks:
    """The comments and the entries of one text."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._text = tree.text

    @cached_property
    def _scalars(self) -> list[tuple[int, int]]:
        """The spans in which a `#` is part of a value."""
        spans = []
        for slot in Slot(self._tree.root).walk():
            node = slot.node
            if node.form not in (Form.BLOCK, Form.FLOW):
                start = body(self._text, node)
                if node.form is Form.TEXT:
                    start = min(self._text.next_line(start), node.end)
                spans.append((start, node.end))
        return spans

    @cached_property
    def entries(self) -> list[tuple[Path, Entry, Node]]:
        """Each entry with its path and its parent, in the order of the text."""
        return list(_entries(self._tree.root, ()))

    @cached_property
    def _starts(self) -> list[int]:
        return [entry.start for _, entry, _ in self.entries]

    @cached_property
    def comments(self) -> list[Comment]:
        """All comments, in the order of the text."""
        found: list[Comment] = []
        chars, at = self._text.chars, 0
        for start, end in (*self._scalars, (len(chars), len(chars))):
            matches = _COMMENT.finditer(chars, at, max(at, start))
            found += (self._comment(it.start(), it[0].rstrip()) for it in matches)
            at = max(at, end)
        return found

    def _comment(self, start: int, words: str) -> Comment:
        before = self._text.before(start)
        first, stop = (bisect_left(self._starts, it) for it in (start - len(before), start))
        if on_line := self.entries[first:stop]:
            in_block = [it for it in on_line if it[2].form is Form.BLOCK]
            return Comment(start, words, (in_block or on_line[:1])[-1][0], beside=True)
        below = self.entries[stop] if stop < len(self.entries) else None
        heads_next = below and len(before) <= len(self._text.before(below[1].start))
        if below and not before.strip() and (heads_next or not stop):
            return Comment(start, words, below[0])
        if below and stop and below[0][:-1] == self.entries[stop - 1][0]:
            return Comment(start, words, below[0])
        return Comment(start, words, self.entries[stop - 1][0] if stop else ())

    def with_comments(self, comments: Iterable[Comment]) -> str:
        """Return the text with comments added at their paths, or as near as those exist."""
        text = self._text
        starts = {path: entry.start for path, entry, _ in self.entries}
        taken = {text.line_end(it.start) for it in self.comments}
        additions = []
        for comment in comments:
            paths = (comment.path[:size] for size in range(len(comment.path), 0, -1))
            start = next((starts[it] for it in paths if it in starts), self._tree.root.start)
            end, line = text.line_end(start), text.line_start(start)
            if comment.beside and end not in taken and not self._is_in_scalar(end):
                taken.add(end)
                additions.append((end, f"  {comment.text}"))
            else:
                indent = len(row := text.rest(line)) - len(row.lstrip(" "))
                additions.append((line, " " * indent + comment.text + text.newline))
        parts, done = [], 0
        for at, addition in sorted(additions, key=lambda it: it[0]):
            parts += [text.chars[done:at], addition]
            done = at
        return "".join((*parts, text.chars[done:]))

    def _is_in_scalar(self, at: int) -> bool:
        index = bisect_right(self._scalars, (at, at)) - 1
        return index >= 0 and at < self._scalars[index][1]


def _entries(node: Node, path: Path) -> Iterator[tuple[Path, Entry, Node]]:
    for index, entry in enumerate(node.entries):
        inner = (*path, entry.key.value if entry.key else index)
        yield inner, entry, node
        yield from _entries(entry.node, inner)


def changed_spans(old: str, new: str) -> Iterator[tuple[range, range]]:
    """Yield the characters of each run of lines that differs, in the old text and in the new."""
    lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    old_at, new_at = (list(accumulate(map(len, it), initial=0)) for it in lines)
    i = j = 0
    for next_i, next_j, size in [*equal_runs(*lines), (len(lines[0]), len(lines[1]), 0)]:
        if (i, j) != (next_i, next_j):
            yield range(old_at[i], old_at[next_i]), range(new_at[j], new_at[next_j])
        i, j = next_i + size, next_j + size


def missing(old: Sequence[Comment], new: Iterable[Comment]) -> list[Comment]:
    """Return the old comments that no new one stands for."""
    there, lost = Counter(it.text for it in new), []
    for comment in old:
        there[comment.text] -= 1
        if there[comment.text] < 0:
            lost.append(comment)
    return lost


def may_lose_comments(old: str, new: str) -> bool:
    """Tell, without parsing, whether some text after a `#` is gone."""
    return bool(Counter(_COMMENT.findall(old)) - Counter(_COMMENT.findall(new)))


def rescued(old_tree: Tree, new_tree: Tree, spans: Sequence[tuple[range, range]]) -> str | None:
    """Put back the comments of entries that an edit wrote anew. None if there are none.

    `spans` are the characters that the edit replaced, each with those that it wrote.
    """
    if not may_lose_comments(old_tree.text.chars, new_tree.text.chars):
        return None
    old, new = Remarks(old_tree), Remarks(new_tree)
    gone, come = ({at for it in spans for at in it[side]} for side in (0, 1))
    lost = missing(
        [it for it in old.comments if it.start in gone],
        (it for it in new.comments if it.start in come),
    )
    written: dict[Hashable, list[Path]] = {}
    heirs: dict[Path, Path] = {}
    for path, entry, _ in new.entries:
        if entry.node.start in come:
            heirs |= {path: path} if entry.key else {}
            for mark in _marks(path, entry):
                written.setdefault(mark, []).append(path)
    heirs |= _heirs([it for it in old.entries if it[1].node.start in gone], written)
    kept = [replace(it, path=heirs[it.path]) for it in lost if it.path in heirs]
    return new.with_comments(kept) if kept else None


def _marks(path: Path, entry: Entry) -> Iterator[Hashable]:
    """Yield what an entry can be recognised by, the surest first."""
    value = fingerprint(entry.node.value)
    if entry.key:
        yield "entry", path[-1], value
    if not isinstance(entry.node.value, bool | None):
        yield "value", value


def _heirs(
    entries: Sequence[tuple[Path, Entry, Node]], written: dict[Hashable, list[Path]]
) -> dict[Path, Path]:
    """Map old paths to new ones. An entry that lives on only in part follows that part."""
    heirs: dict[Path, Path] = {}
    for path, entry, _ in entries:
        if path[:-1] in heirs:
            heirs[path] = (*heirs[path[:-1]], path[-1])
        elif paths := next(filter(None, map(written.get, _marks(path, entry))), None):
            heirs[path] = paths.pop(0) if len(paths) > 1 else paths[0]
    for path, heir in list(heirs.items()):
        for size in range(1, len(path)):
            heirs.setdefault(path[:-size], heir[:-size] or heir)
    return heirs
