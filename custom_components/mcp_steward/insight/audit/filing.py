"""Things filed under keys, so that a check need look only at those that may have a fault."""

from collections.abc import Callable, Iterable, KeysView
from dataclasses import dataclass

from ...graph.library import Entry
from ...home.cards import Card
from ...home.mirror import Device, Groups
from .routine import Routine
from .walk import Walked

ALWAYS = ""
"""The key of what is on every shortlist."""


@dataclass(frozen=True, slots=True)
class Filer:
    """The functions that give things their keys. Each has a filing of its own.

    Keys decide only what is looked at, so too many cost time and too few lose a finding. They must
    not depend on a state or a caller, nor on more of the home than the thing and what it reaches.
    """

    entry: Callable[[Entry], Iterable[str]] | None = None
    routine: Callable[[Routine], Iterable[str]] | None = None
    walked: Callable[[Walked], Iterable[str]] | None = None
    """An automation that reaches too much, or gets too many keys, is filed under `ALWAYS` alone."""
    card: Callable[[Card], Iterable[str]] | None = None
    device: Callable[[Device], Iterable[str]] | None = None


class Filing:
    """Ids by key. Most keys have one id, which is kept without a set around it."""

    def __init__(self) -> None:
        self._keys: dict[str, tuple[str, ...]] = {}
        self._first: dict[str, str] = {}
        self._others = Groups[str]()

    @property
    def used(self) -> KeysView[str]:
        """The keys that anything is filed under."""
        return self._first.keys()

    @property
    def shared(self) -> KeysView[str]:
        """The keys that several are filed under."""
        return self._others.sets.keys()

    def first(self, key: str) -> str:
        """Return one of the ids under a key that is used."""
        return self._first[key]

    def under(self, keys: Iterable[str] = ()) -> set[str]:
        """Return the ids under any of the keys, or under `ALWAYS`."""
        used = self._first.keys() & {*keys, ALWAYS}
        return self._others.union(used).union(self._first[it] for it in used)

    def put(self, thing: str, keys: Iterable[str]) -> None:
        """File an id under these keys, and no others."""
        new = tuple({*keys})
        for key in self._keys.pop(thing, ()):
            heir = thing
            if self._first[key] == thing:
                if not self._others[key]:
                    del self._first[key]
                    continue
                heir = self._first[key] = self._others.sets[key].pop()
            self._others.move(heir, [key], ())
        if new:
            self._keys[thing] = new
        for key in new:
            if self._first.setdefault(key, thing) != thing:
                self._others.move(thing, (), [key])
