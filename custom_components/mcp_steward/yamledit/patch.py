"""The difference between two texts, small enough to store, and usable in both directions."""

from collections import Counter
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import pairwise
from typing import Any

from .align import equal_runs
from .document import Document
from .values import YamlEditError

_CONTEXT = 2
_MOST_CONTEXT = 40
# These stand before the first line and after the last. No real line has text after its break.
_TOP, _BOTTOM = "\n^", "\n$"
_STORED = (
    *("old_line", "new_line", "above", "old", "new", "below"),
    *("pinned", "old_is_distinct", "new_is_distinct"),
)
"""A hunk's fields in the order in which they are stored, which never changes."""


@dataclass(frozen=True, slots=True)
class Hunk:
    """Lines that were replaced, with unchanged lines around them."""

    old_line: int
    new_line: int
    above: list[str]
    old: list[str]
    new: list[str]
    below: list[str]
    pinned: bool
    """Whether `above` has a line that occurs nowhere else, and so tells this place from twins."""
    old_is_distinct: bool
    """Whether `old` and `below` tell the place without `above`."""
    new_is_distinct: bool

    def reversed(self) -> Hunk:
        """Return the hunk that undoes this one."""
        return replace(
            self,
            old_line=self.new_line,
            new_line=self.old_line,
            old=self.new,
            new=self.old,
            old_is_distinct=self.new_is_distinct,
            new_is_distinct=self.old_is_distinct,
        )


@dataclass(frozen=True, slots=True)
class Patch:
    """Hunks, and the digests of the texts before and after them."""

    before: str
    after: str
    hunks: tuple[Hunk, ...]

    @classmethod
    def between(cls, before: str, after: str) -> Patch:
        """Compare two texts."""
        return cls(_digest(before), _digest(after), tuple(_hunks(_lines(before), _lines(after))))

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Patch:
        """Rebuild a patch from `as_json`."""
        hunks = (Hunk(**dict(zip(_STORED, it, strict=True))) for it in data["hunks"])
        return cls(data["before"], data["after"], tuple(hunks))

    def as_json(self) -> dict[str, Any]:
        """Return data that `json.dumps` takes."""
        hunks = [[getattr(hunk, name) for name in _STORED] for hunk in self.hunks]
        return {"before": self.before, "after": self.after, "hunks": hunks}

    def revert(self, current: str) -> str | None:
        """Take the patch out of a text and leave later edits. None if its place is in doubt."""
        hunks = tuple(hunk.reversed() for hunk in self.hunks)
        return Patch(self.after, self.before, hunks).apply(current)

    def apply(self, current: str) -> str | None:
        """Make the patch in a text and leave other edits. None if its place is in doubt."""
        digest = _digest(current)
        if digest == self.after:
            return current
        lines = _lines(current)
        if digest == self.before:
            return self._made(lines, [hunk.old_line for hunk in self.hunks])
        finder = _Finder(lines)
        result = self._made(lines, [finder.place(hunk) for hunk in self.hunks])
        return result if result is None or _parses(result) or not _parses(current) else None

    def _made(self, lines: list[str], places: list[int | None]) -> str | None:
        result: list[str] = []
        at = 0
        for hunk, place in zip(self.hunks, places, strict=True):
            if place is None or place < at:
                return None
            result += lines[at:place] + hunk.new
            at = place + len(hunk.old)
        result = (result + lines[at:])[1:-1]
        text = "".join(result)
        # A last line without a break must not run into one that was added below it since.
        return text if len(text.splitlines()) == len(result) else None


class _Finder:
    """Finds hunks in a text that has been edited since."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._places: dict[str, list[int]] = {}
        for index, line in enumerate(lines):
            self._places.setdefault(line, []).append(index)

    def place(self, hunk: Hunk) -> int | None:
        from_above, from_below = set(), set()
        if hunk.pinned:
            from_above = self._find(hunk.above, hunk.old)
        if hunk.old_is_distinct:
            from_below = self._find([], hunk.old + hunk.below)
        whole = self._find(hunk.above, hunk.old + hunk.below) & (from_above | from_below)
        if whole:
            return whole.pop() if len(whole) == 1 else None
        found = from_above | from_below
        if len(found) != 1:
            return None
        at = found.pop()
        if not hunk.old and self._find([], hunk.new) & {at, at - len(hunk.new)}:
            return None
        # Deeper lines that were added below belong to the hunk's object, and would be stranded.
        following = self._lines[at + len(hunk.old) :]
        return at if from_below or _depth(following) <= _depth(hunk.old + hunk.new) else None

    def _find(self, above: list[str], rest: list[str]) -> set[int]:
        wanted = above + rest
        rarest = min(range(len(wanted)), key=lambda i: len(self._places.get(wanted[i], ())))
        starts = (place - rarest for place in self._places.get(wanted[rarest], ()))
        return {at + len(above) for at in starts if self._lines[at : at + len(wanted)] == wanted}


def _hunks(old: list[str], new: list[str]) -> list[Hunk]:
    in_old, in_new = Counter(old), Counter(new)

    def unique(line: str) -> bool:
        return in_old[line] == in_new[line] == 1

    def distinct(
        lines: list[str], counts: Counter[str], other: list[str], below: list[str]
    ) -> bool:
        if lines:
            return any(counts[line] == 1 for line in lines)
        return not _depth(other) and any(map(unique, below))

    runs = _joined(old, new)
    # A short run with no line of its own could not pin the hunk below it, so it joins the two.
    runs = [
        (i, j, size)
        for i, j, size in runs
        if size > _MOST_CONTEXT or any(map(unique, old[i : i + size]))
    ]
    hunks = []
    for (i, j, size), (next_i, next_j, next_size) in pairwise(runs):
        start = i + size
        reach = range(1, min(size, _MOST_CONTEXT) + 1)
        pin = next((count for count in reach if unique(old[start - count])), None)
        above = old[start - (pin or _CONTEXT) : start]
        below = old[next_i : next_i + min(next_size, _CONTEXT)]
        gone, come = old[start:next_i], new[j + size : next_j]
        flags = distinct(gone, in_old, come, below), distinct(come, in_new, gone, below)
        hunks.append(Hunk(start, j + size, above, gone, come, below, pin is not None, *flags))
    return hunks


def _joined(old: list[str], new: list[str]) -> list[tuple[int, int, int]]:
    runs: list[tuple[int, int, int]] = []
    for i, j, size in equal_runs(old, new):
        if runs and (last := runs[-1])[0] + last[2] == i and last[1] + last[2] == j:
            runs[-1] = (last[0], last[1], last[2] + size)
        else:
            runs.append((i, j, size))
    return runs


def _lines(text: str) -> list[str]:
    return [_TOP, *text.splitlines(keepends=True), _BOTTOM]


def _depth(lines: list[str]) -> int:
    """Return the indentation of the first line that is neither blank nor a comment."""
    line = next((line for line in lines if line.strip()[:1] not in ("", "#")), "")
    return len(line) - len(line.lstrip(" "))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:32]


def _parses(text: str) -> bool:
    try:
        Document.parse(text)
    except YamlEditError:
        return False
    return True
