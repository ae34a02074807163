"""How people say names: small words, endings, synonyms, and the words for sorts of things.

All words here are as `model.near.words` returns them, without case or accents.
"""

from collections.abc import Iterable, Set as AbstractSet
from functools import cached_property, lru_cache
from itertools import pairwise

from ...compat import lookups
from ...index.registries import RegistryIndex
from ...model.near import slug, words


def _set(text: str) -> frozenset[str]:
    return frozenset(words(text))


EVERY = _set("all every both alle alla tous toutes todos todas tutti tutte wszystkie все")
FILLERS = EVERY | _set(
    "a an the my our in on at of for s please "
    "der die das dem den des ein eine im am vom von auf mein meine meinem unser unsere "
    "de het een van op mijn onze  le la les l un une du d dans au aux mon ma mes "
    "el los las una del en al mi mis  il lo gli i di della dello nel nella mio mia "
    "o os as do da dos no na meu minha  på min mit mitt  w we z v ve  в во на у мой моя  的 の"  # noqa: RUF001
)
_ENDINGS = _set(
    "s es e a i o u y ie ia ej а я ы и е у ю о ь ой ая ую ом ах ые ый ий ей α η ο ου ες"  # noqa: RUF001
)
# These are only taken off what was said. Put on, they would make a "heater" of "heat".
_SAID_ENDINGS = _ENDINGS | _set("n r en er ern et ar or na ne ene ach ami")
_SHORTEST_STEM = 4
# Short words that end the names of rooms and things. Other short ends are mostly no words.
_SHORT_PARTS = _set("way tub top box bar pad bad hof tor tür uhr weg bel hal rum")

# The words of one text mean the same, and those of the other texts in its row the opposite.
_OPPOSITES = [
    [_set(it) for it in row]
    for row in (
        (
            "front vorder vorne vorn voor avant delantera anteriore przednie передняя",
            "rear back hinter hinten achter arrière trasera posteriore tylne задняя",
            "side seiten zijdeur latérale lateral",
        ),
        ("left links linke gauche izquierda sinistra", "right rechts rechte droite derecha destra"),
        ("upstairs upper oben boven arriba", "downstairs lower unten beneden abajo"),
        (
            "inside indoor interior innen drinnen binnen intérieur interno",
            "outside outdoor exterior außen draußen buiten extérieur esterno",
        ),
        ("north nord", "east ost", "south süd", "west ouest"),
        ("1 one", "2 two", "3 three", "4 four", "5 five", "6 six", "7 seven", "8 eight", "9 nine"),
    )
]
_TEMPERATURE = "temperature temp temperatur temperatuur temperatura температура"
_SYNONYMS = [
    *(side for row in _OPPOSITES for side in row),
    *map(_set, (_TEMPERATURE, "tv television telly", "fridge refrigerator", "sofa couch")),
]

# What people call a domain or a device class, beside Home Assistant's own name for it.
_CALLED = {
    "light": "lighting licht lumière luz luces luce światło свет lys ljus 灯",
    "climate": "thermostat",
    "vacuum": "hoover cleaner",
    "todo": "list liste lijst lista",
}
# Words that point to a domain or a device class without being its name.
_SUGGESTED_BY = {
    "light": "lamp lampe lámpara lampada лампа bulb brightness",
    "climate": f"heating heater {_TEMPERATURE}",
    "weather": f"outside forecast rain wind humidity {_TEMPERATURE}",
    "media_player": "speaker music volume",
    "lock": "door",
    "cover": "position",
    "blind": "shade",
    "shade": "blind",
    "garage": "door",
    "outlet": "plug socket",
}


@lru_cache(maxsize=512)
def forms(word: str) -> frozenset[str]:
    """Return a word with the endings that it may have in a name, and its synonyms."""
    found = {word}
    if not word.isdigit():
        stems = {word, *(word.removesuffix(it) for it in _SAID_ENDINGS)}
        found |= {
            stem + ending
            for stem in stems
            if len(stem) >= _SHORTEST_STEM
            for ending in ("", *_ENDINGS)
        }
        # A short word takes only a plural, or too much would look like it.
        found |= {f"{word}s", f"{word}es", word.removesuffix("s") if len(word) > 2 else word}
        found |= {f"{word[:-3]}y"} if word.endswith("ies") else {f"{word.removesuffix('y')}ies"}
    return frozenset(found.union(*(it for it in _SYNONYMS if not it.isdisjoint(found))))


def is_part(word: str, compound: str) -> bool:
    """Tell whether a word starts or ends another, as "hall" does "hallway"."""
    if len(word) < _SHORTEST_STEM or word.isdigit():
        return False
    # A "clock" is no lock, but a "nightlight" is a light.
    is_end = compound.endswith(word) and len(compound) - len(word) >= _SHORTEST_STEM
    return is_end or compound.startswith(word)


def is_word_in(word: str, compound: str) -> bool:
    """Tell whether a word is part of another, and the rest could be a word too.

    A "hall" is a "hallway", but "heat" is no "heater" and "free" no "freezer".
    """
    is_long = len(compound) - len(word) >= _SHORTEST_STEM
    return is_part(word, compound) and (is_long or compound.removeprefix(word) in _SHORT_PARTS)


def is_on_side(word: str, side: Iterable[str]) -> bool:
    """Tell whether a word is one of these, or a compound that starts with one."""
    return any(word == it or (len(it) >= _SHORTEST_STEM and word.startswith(it)) for it in side)


def opposites(word: str) -> tuple[frozenset[str], frozenset[str]] | None:
    """Return the words that agree with one such as "front", and those that contradict it."""
    for row in _OPPOSITES:
        for side in row:
            if is_on_side(word, side):
                return side, frozenset[str]().union(*row) - side
    return None


def without_fillers(said: list[str], keep: AbstractSet[str] = frozenset()) -> list[str]:
    """Leave out articles and the like. A last word is none, as in "Bedroom A".

    Nor is a word that `keep` has, alone or joined to a neighbour by an underscore.
    """
    around = zip(["", *said], said, said[1:], strict=False)
    return [
        it
        for before, it, after in around
        if it not in FILLERS or not keep.isdisjoint((it, f"{before}_{it}", f"{it}_{after}"))
    ] + said[-1:]


class Meanings:
    """What words stand for in one home, in English and in the home's language."""

    def __init__(self, registries: RegistryIndex) -> None:
        self._registries = registries

    @cached_property
    def rooms(self) -> set[str]:
        """The names of areas and their pairs of words. One may look like an article: "Coach House Den"."""
        names = [name for it in self._registries.areas.values() for name in (it.name, *it.aliases)]
        pairs = ("_".join(it) for name in names for it in pairwise(words(name)))
        return {*map(slug, names), *pairs}

    def sort_named(self, word: str) -> list[AbstractSet[str]]:
        """Return the entities of each domain and device class that has this word as its name."""
        return self._entities(sort for it in forms(word) for sort in self._sorts.get(it, ()))

    def sort_suggested(self, word: str) -> list[AbstractSet[str]]:
        """Return the entities that a word points to, as "lamp" does to lights."""
        return self._entities(
            sort for sort, text in _SUGGESTED_BY.items() if not forms(word).isdisjoint(_split(text))
        )

    def _entities(self, sorts: Iterable[str]) -> list[AbstractSet[str]]:
        groups = self._registries.by_domain, self._registries.by_class
        return [found for sort in set(sorts) for group in groups if (found := group[sort])]

    @cached_property
    def _sorts(self) -> dict[str, list[str]]:
        hass, classes = self._registries.hass, list(self._registries.by_class.sets)
        names = [*_CALLED.items(), *((it, it) for it in classes)]
        for domain in self._registries.by_domain.sets:
            names += [(domain, domain), *lookups.translated_names(hass, domain, classes).items()]
        sorts: dict[str, list[str]] = {}
        for sort, name in names:
            for word in _split(name):
                sorts.setdefault(word, []).append(sort)
        return sorts


def _split(text: str) -> list[str]:
    return slug(text).split("_")
