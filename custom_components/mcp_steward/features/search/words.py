"""An inverted index of words that forgives typos, accents and word endings."""

from collections.abc import Iterable, Set as AbstractSet
from dataclasses import dataclass
import heapq
from sys import intern

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ...index.registries import Groups
from ...model.near import words

_FILLERS = frozenset({"a", "all", "an", "in", "my", "of", "the"})
_MOST_WORDS = 12


@dataclass(frozen=True, slots=True)
class Hits:
    """Matching keys in tiers, best first."""

    tiers: list[AbstractSet[str]]
    ignored: list[str]


@dataclass(frozen=True, slots=True)
class _Term:
    """The keys that one word of a query finds, by how well."""

    word: str
    exact: list[AbstractSet[str]]
    named: list[AbstractSet[str]]
    anywhere: list[AbstractSet[str]]

    @property
    def size(self) -> int:
        return sum(map(len, self.anywhere))


class WordIndex:
    """Documents have a name, which ranks first, and surroundings such as their room."""

    def __init__(self) -> None:
        self._named = Groups[str]()
        self._around = Groups[str]()
        self._documents: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {}
        self._ranks: dict[str, tuple[int, str]] = {}
        self._vocabulary: list[str] | None = None

    def put(self, key: str, names: Iterable[str], around: Iterable[str], weight: int) -> None:
        """Add or replace a document. Among equal matches, the lowest weight comes first."""
        new = tuple(
            tuple({intern(word) for text in texts for word in words(text)})
            for texts in (names, around)
        )
        self._move(key, new[0], new[1])
        self._documents[key] = new[0], new[1]
        self._ranks[key] = weight, key

    def remove(self, key: str) -> None:
        """Drop a document."""
        if key in self._documents:
            self._move(key, (), ())
            del self._documents[key], self._ranks[key]

    def _move(self, key: str, named: tuple[str, ...], around: tuple[str, ...]) -> None:
        old = self._documents.get(key, ((), ()))
        if any(
            not (self._named[word] or self._around[word] or word.isdigit())
            for word in (*named, *around)
        ):
            self._vocabulary = None
        self._named.move(key, old[0], named)
        self._around.move(key, old[1], around)

    def find(
        self,
        query: str,
        within: AbstractSet[str] | None,
        without: AbstractSet[str],
        *,
        lenient: bool = True,
    ) -> Hits:
        """Find the documents that match every word, or failing that all but a few."""
        wanted = list(dict.fromkeys(words(query[:500])))
        wanted = ([word for word in wanted if word not in _FILLERS] or wanted)[:_MOST_WORDS]
        terms = [term for word in wanted if (term := self._term(word, without))]
        if not lenient and len(terms) < len(wanted):
            return Hits([], [])
        found = _matching(terms, within) - without if terms else set()
        if lenient and not found and len(terms) > 1:
            # One word may be the caller's own, such as "please" or a room that the device is not in.
            options = [
                (_matching(rest, within) - without, rest)
                for rest in ([it for it in terms if it is not term] for term in terms)
            ]
            found, terms = min(options, key=lambda option: len(option[0]) or float("inf"))
        if not found or len(terms) * 2 < len(wanted):
            return Hits([], [])
        named = exact = found
        for term in terms:
            named = _among(named, term.named)
            exact = _among(exact, term.exact)
        used = {term.word for term in terms}
        return Hits(
            [exact, named - exact, found - named], [word for word in wanted if word not in used]
        )

    def ranked(self, tiers: Iterable[AbstractSet[str]], count: int) -> list[str]:
        """Return the first keys of the tiers, sorting no more than needed."""
        keys: list[str] = []
        for tier in tiers:
            keys += heapq.nsmallest(count - len(keys), tier, key=self._ranks.__getitem__)
        return keys

    def _term(self, word: str, without: AbstractSet[str]) -> _Term | None:
        if self._vocabulary is None:
            self._vocabulary = [
                it for it in self._named.sets.keys() | self._around.sets.keys() if not it.isdigit()
            ]

        def drop_empty(candidates: Iterable[str]) -> list[str]:
            # A word that only hidden documents have must change nothing, or it would give them away.
            return [
                it
                for it in candidates
                if not (self._named[it] <= without and self._around[it] <= without)
            ]

        best = drop_empty(dict.fromkeys((word, word.removesuffix("s"), f"{word}s")))
        partial = []
        if not word.isdigit():
            inside = len(word) >= 4 or not word.isascii()
            partial = drop_empty(
                it for it in self._vocabulary if word in it and (inside or it.startswith(word))
            )
        alike = []
        if not best and len(word) >= 4 and not word.isdigit():
            near = process.extract(
                word,
                self._vocabulary,
                scorer=OSA.distance,
                score_cutoff=1 if len(word) < 7 else 2,
                limit=None,
            )
            distances = {it: distance for it, distance, _ in near}
            alike = drop_empty(distances)
            if partial:
                # A typo may happen to start another word: "stre" is as near "store" as "strength".
                # A first letter is seldom the wrong one, so "bath" is "bathroom" before "path".
                partial += [it for it in alike if it[0] == word[0]]
            else:
                partial, best = alike, [it for it in alike if distances[it] == distances[alike[0]]]
        if not (matched := {*best, *partial, *alike}):
            return None
        anywhere = [index[it] for it in matched for index in (self._named, self._around)]
        return _Term(
            word,
            [self._named[it] for it in best],
            [self._named[it] for it in {*best, *partial}],
            anywhere,
        )


def _among(keys: AbstractSet[str], sets: list[AbstractSet[str]]) -> set[str]:
    return set[str]().union(*(keys & each for each in sets))


def _matching(terms: list[_Term], within: AbstractSet[str] | None) -> set[str]:
    """Intersect from the rarest word up, so that the cost follows the answer and not the home."""
    first, *rest = sorted(terms, key=lambda term: term.size)
    found = set[str]().union(*first.anywhere) if within is None else _among(within, first.anywhere)
    for term in rest:
        found = _among(found, term.anywhere)
    return found
