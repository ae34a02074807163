"""An inverted index of words that forgives typos, accents and word endings."""

from collections.abc import Iterable, Set as AbstractSet
from dataclasses import dataclass, field
import heapq
from sys import intern

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ...index.registries import Groups
from ...model.near import words
from .language import Meanings, forms, is_on_side, opposites, without_fillers

type _Sets = list[AbstractSet[str]]

_MOST_WORDS = 12


@dataclass(frozen=True, slots=True)
class Hits:
    """Matching keys in tiers, best first."""

    tiers: _Sets
    ignored: list[str]
    used: list[str] = field(default_factory=list)
    """The words that matched, with each compound in its two parts."""
    exact: AbstractSet[str] = frozenset()
    """The keys that have all of those in their names."""


@dataclass(frozen=True, slots=True)
class _Term:
    """The keys that one word of a query finds, by how well."""

    word: str
    exact: _Sets
    """With the word in their name."""
    clear: _Sets
    """With the word in their name or their surroundings, or of the sort that it means."""
    named: _Sets
    """With something like the word in their name."""
    literal: _Sets
    """With something like the word in their name or their surroundings."""
    sort: _Sets
    suggested: _Sets

    @property
    def anywhere(self) -> _Sets:
        return [*self.literal, *self.sort, *self.suggested]

    @property
    def size(self) -> int:
        return sum(map(len, self.anywhere))


class WordIndex:
    """A word index of documents.

    Each has a name, which ranks first, and other words such as its room.
    """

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
        meanings: Meanings | None = None,
    ) -> Hits:
        """Find the documents that match every word, or failing that all but a few."""
        said = without_fillers(words(query[:500]), meanings.rooms if meanings else frozenset())
        wanted = list(dict.fromkeys(said))[:_MOST_WORDS]
        by_word = {word: self._terms(word, without, meanings) for word in wanted}
        terms = [term for found in by_word.values() for term in found]
        if not terms or not (lenient or all(by_word.values())):
            return Hits([], [])
        contrary = self._contrary(wanted) if meanings else set()
        found = _matching(terms, within) - without - contrary
        if lenient and not found and len(terms) > 1:
            # One word may be the caller's own, such as a room that the device is not in. The word
            # that says what sort of thing is wanted goes last.
            options = [
                (keys, rest, bool(term.sort))
                for term in terms
                for rest in ([it for it in terms if it is not term],)
                if (keys := _matching(rest, within) - without - contrary)
            ]
            if options:
                found, terms, _ = min(options, key=lambda it: (it[2], len(it[0])))
        if not found or len(terms) * 2 < len(wanted):
            return Hits([], [])
        found = _without_stand_ins(found, terms)
        used = [term.word for term in terms]
        ignored = [word for word, own in by_word.items() if not any(it.word in used for it in own)]
        tiers, exact = _tiers(found, terms)
        return Hits(tiers, ignored, used, exact)

    def ranked(self, tiers: Iterable[AbstractSet[str]], count: int) -> list[str]:
        """Return the first keys of the tiers, sorting no more than needed."""
        keys: list[str] = []
        for tier in tiers:
            keys += heapq.nsmallest(count - len(keys), tier, key=self._ranks.__getitem__)
        return keys

    def _words(self) -> list[str]:
        if self._vocabulary is None:
            self._vocabulary = [
                it for it in self._named.sets.keys() | self._around.sets.keys() if not it.isdigit()
            ]
        return self._vocabulary

    def _with(self, candidates: Iterable[str]) -> _Sets:
        return [index[it] for it in candidates for index in (self._named, self._around)]

    def _visible(self, candidates: Iterable[str], without: AbstractSet[str]) -> list[str]:
        # A word that only hidden documents have must change nothing, or it would give them away.
        return [
            it
            for it in candidates
            if not (self._named[it] <= without and self._around[it] <= without)
        ]

    def _contrary(self, wanted: list[str]) -> set[str]:
        """Return the keys that contradict a word, as the rear door does "front"."""

        def on(side: frozenset[str]) -> set[str]:
            starts = tuple(side)
            longer = (it for it in self._words() if it.startswith(starts) and is_on_side(it, side))
            return set[str]().union(*self._with({*side, *longer}))

        pairs = filter(None, map(opposites, wanted))
        return set[str]().union(*(on(others) - on(own) for own, others in pairs))

    def _terms(
        self, word: str, without: AbstractSet[str], meanings: Meanings | None
    ) -> list[_Term]:
        """Read a word as it is, or else as a compound such as "Küchenlicht"."""
        whole = self._term(word, without, meanings)
        if meanings and not (whole and whole.clear):
            for cut in range(3, min(len(word), 40) - 2):
                halves = word[:cut], word[cut:]
                if self._visible(forms(halves[0]), without):
                    terms = [term for it in halves if (term := self._term(it, without, meanings))]
                    if (
                        sum(bool(it.clear) for it in terms) == 2
                        and _matching(terms, None) - without
                    ):
                        return terms
        return [whole] if whole else []

    def _term(
        self, word: str, without: AbstractSet[str], meanings: Meanings | None
    ) -> _Term | None:
        sort: _Sets = []
        suggested: _Sets = []
        if meanings:
            sort = [it for it in meanings.sort_named(word) if not it <= without]
            suggested = [it for it in meanings.sort_suggested(word) if not it <= without]
        whole = best = self._visible(forms(word), without)
        partial = []
        if not word.isdigit():
            inside = len(word) >= 4 or not word.isascii()
            partial = self._visible(
                (it for it in self._words() if word in it and (inside or it.startswith(word))),
                without,
            )
        alike = []
        if not (word in best or sort or suggested) and len(word) >= 4 and not word.isdigit():
            distances = self._misspelt(word)
            alike = self._visible(distances, without)
            if best:
                # "Studo" is "study" with another ending, or a slip for "studio".
                best = [*best, *(it for it in alike if distances[it] == 1)]
            elif partial:
                # A typo may happen to start another word: "stre" is as near "store" as "strength".
                # A first letter is seldom the wrong one, so "bath" is "bathroom" before "path".
                partial += [it for it in alike if it[0] == word[0]]
            else:
                partial, best = alike, [it for it in alike if distances[it] == distances[alike[0]]]
        if not (best or partial or alike or sort or suggested):
            return None
        return _Term(
            word,
            exact=[self._named[it] for it in best],
            clear=[*self._with(whole), *sort, *suggested],
            named=[self._named[it] for it in {*best, *partial}],
            literal=self._with({*best, *partial, *alike}),
            sort=sort,
            suggested=suggested,
        )

    def _misspelt(self, word: str) -> dict[str, int]:
        """Return the words that this may be a slip for, nearest first, with their distances."""
        near = process.extract(
            word, self._words(), scorer=OSA.distance, score_cutoff=1 + (len(word) > 5), limit=None
        )
        return {
            it: distance
            for it, distance, _ in near
            if distance < 2 or len(word) > 6 or it[:2] == word[:2]
        }


def _without_stand_ins(found: set[str], terms: list[_Term]) -> set[str]:
    """Drop looser matches where there is an exact one: any light does for "lamp" only if none is called that."""
    for term in terms:
        for keys in term.suggested:
            if _among(found & keys, term.exact):
                found = (found - keys) | _among(found, term.literal + term.sort)
    return found


def _tiers(found: set[str], terms: list[_Term]) -> tuple[_Sets, set[str]]:
    """Rank what is of the sort that was asked for above what only has its word in the name."""
    named = clear = exact = found
    for term in terms:
        named = _among(named, term.named)
        clear = _among(clear, [*term.clear, *term.exact])
        exact = _among(exact, term.exact)
    sort = [keys for term in terms for keys in term.sort]
    suggested = [keys for term in terms for keys in term.suggested]
    by_sort = _among(exact, sort), _among(exact, suggested), _among(clear, sort)
    tiers: _Sets = []
    seen: set[str] = set()
    for keys in (*by_sort, exact, named, clear, found):
        tiers.append(keys - seen)
        seen |= keys
    return tiers, exact


def _among(keys: AbstractSet[str], sets: _Sets) -> set[str]:
    return set[str]().union(*(keys & each for each in sets))


def _matching(terms: list[_Term], within: AbstractSet[str] | None) -> set[str]:
    """Intersect from the rarest word up, so that the cost follows the answer and not the home."""
    first, *rest = sorted(terms, key=lambda term: term.size)
    found = set[str]().union(*first.anywhere) if within is None else _among(within, first.anywhere)
    for term in rest:
        found = _among(found, term.anywhere)
    return found
