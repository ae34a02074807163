"""An object in a file, and an index over the objects of one collection."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
import re
from typing import Any

from ..yamledit import Document, Path, Tagged, unmarked

LISTED = ("automation", "scene")
"""The domains whose objects are items with an `id`. All others are keyed by slug."""
_NUMBER = re.compile(r"#\d+$")


@dataclass(frozen=True, slots=True, kw_only=True)
class Located:
    """An object where it is written. `data` is shared with the cache: never change it in place."""

    domain: str
    key: str | None
    file: str
    path: Path
    data: Any
    holder: tuple[str, Path] | None = field(repr=False)
    """The entry, or with an empty path the file, that lists it. None if it stands for a list."""
    document: Document = field(repr=False, compare=False)

    @property
    def line(self) -> int:
        """Return the line on which it begins."""
        return self.document.line(self.path)


@dataclass(frozen=True, slots=True, kw_only=True)
class Problem:
    """Something in the configuration that could not be read, or that Home Assistant skips."""

    file: str
    message: str
    line: int | None = None
    fatal: bool = False
    """Whether it keeps Home Assistant from loading its configuration at all."""


def id_of(item: dict[Any, Any]) -> str | None:
    """Return the id of a listed object."""
    key = item.get("id")
    return None if key is None or isinstance(key, Tagged | dict | list) else str(key)


def names_for(objects: Sequence[Located]) -> list[str]:
    """Name each object by its id, or else by its file and line. Equal names get `#1`, `#2`."""
    names = [f"{it.file}:{it.line}" if it.key is None else it.key for it in objects]
    totals, seen = Counter(names), Counter[str]()
    for index, name in enumerate(names):
        if totals[name] > 1:
            seen[name] += 1
            names[index] = f"{name}#{seen[name]}"
    return names


def unnumbered(name: str) -> str:
    """Return the id that a name such as `porch#2` was made from."""
    return _NUMBER.sub("", name)


class ObjectIndex:
    """The objects written out in one list or mapping. It lasts as long as its file's text."""

    def __init__(self, domain: str, file: str, path: Path, document: Document) -> None:
        self._domain = domain
        self._file = file
        self._path = path
        self._document = document
        self._items = document.get(path)
        self._steps: dict[str | None, list[Any]] = {}
        self.is_plain = self._index()
        """False if an entry is not simply an object, and each has to be looked at."""

    def _index(self) -> bool:
        steps = self._steps
        if isinstance(self._items, dict):
            for step, item in self._items.items():
                if type(item) is Tagged:
                    return False
                steps.setdefault(unmarked(str(step)), []).append(step)
            return True
        for step, item in enumerate(self._items):
            if type(item) is not dict or not item or "platform" in item:
                return False
            key = item.get("id")
            steps.setdefault(key if type(key) is str else id_of(item), []).append(step)
        return True

    @cached_property
    def objects(self) -> Sequence[Located]:
        """Return all, in the order of the file."""
        if isinstance(self._items, dict):
            return [self._located(unmarked(str(step)), step) for step in self._items]
        return [self._located(id_of(item), step) for step, item in enumerate(self._items)]

    def find(self, key: str | None) -> list[Located]:
        """Return those with a key."""
        return [self._located(key, step) for step in self._steps.get(key, ())]

    def _located(self, key: str | None, step: Any) -> Located:
        path = (*self._path, step)
        return Located(
            domain=self._domain,
            key=key,
            file=self._file,
            path=path,
            data=self._items[step],
            holder=(self._file, path),
            document=self._document,
        )
