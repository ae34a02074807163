"""Sets of entities that are described rather than listed, such as "the lights in the kitchen".

An entity has keys: its id, `light.*`, `area:kitchen`, `label:night` and so on (see `Layout.keys`).
An `EntitySet` is a list of tests on those keys, so it stays valid when entities come, go or move.
"""

from collections.abc import Iterable, Set as AbstractSet
from dataclasses import dataclass
from fnmatch import fnmatchcase
import re

from ..model.effects import ANY
from ..model.near import slug

MEMBER = "member:"
"""A prefix that turns a group's key into the key of its members."""
_WHOLE_DOMAIN = re.compile(r"\w+\.\*")
_DOMAIN = re.compile(r"(\w+)\.")


def place_key(kind: str, name: str) -> str:
    """Return the key of an area, a floor, a label or the like, given by its id or its name."""
    return f"{kind}:{name if kind == 'device' else slug(name)}"


def is_glob(key: str) -> bool:
    """Tell whether a key is a pattern of entity ids, other than a whole domain."""
    return (ANY in key or "?" in key) and ":" not in key and not _WHOLE_DOMAIN.fullmatch(key)


def _indexed(key: str) -> str:
    if not is_glob(key):
        return key
    return f"{found[1]}.{ANY}" if (found := _DOMAIN.match(key)) else ANY


@dataclass(frozen=True, slots=True)
class Test:
    """A test on an entity's keys: it must have one of them, or none if the test is negated."""

    keys: tuple[str, ...]
    negated: bool = False

    def passes(self, entity_id: str, keys: AbstractSet[str]) -> bool:
        """Try the test on an entity and its keys."""
        has = not keys.isdisjoint(self.keys) or any(
            fnmatchcase(entity_id, it) for it in self.keys if is_glob(it)
        )
        return has != self.negated


@dataclass(frozen=True, slots=True)
class EntitySet:
    """The entities that pass every test. Without tests, that is all of them."""

    tests: tuple[Test, ...] = ()

    @classmethod
    def of(cls, keys: Iterable[str]) -> EntitySet:
        """Return the entities that have any of the keys."""
        return EVERYTHING.narrowed(keys)

    def narrowed(self, keys: Iterable[str], *, negated: bool = False) -> EntitySet:
        """Return the set with one more test."""
        test = Test(tuple(sorted({*keys})), negated)
        if test in self.tests or (ANY in test.keys and not negated):
            return self
        return EntitySet((*self.tests, test))

    def covers(self, entity_id: str, keys: AbstractSet[str]) -> bool:
        """Tell whether an entity with these keys is in the set."""
        return all(it.passes(entity_id, keys) for it in self.tests)

    @property
    def index_keys(self) -> tuple[str, ...]:
        """The keys to index the set under: each of its entities has one, and as few others as possible do."""
        options = [tuple(map(_indexed, it.keys)) for it in self.tests if not it.negated]
        return min(
            options,
            key=lambda keys: (ANY in keys, any(it.endswith(ANY) for it in keys)),
            default=(ANY,),
        )

    @property
    def named(self) -> tuple[str, ...] | None:
        """The entity ids that it is limited to, if it lists them."""
        keys = self.index_keys
        return None if any(ANY in it or ":" in it for it in keys) else keys

    @property
    def names_zones(self) -> bool:
        """Whether it names a zone, or the domain of zones."""
        return any(it.startswith("zone.") for it in self.index_keys)

    def expanded(self) -> EntitySet:
        """Add the members of groups and the people in zones, as the template function `expand` does."""
        keys = self.index_keys
        people = [f"person.{ANY}"] if self.names_zones else []
        return EntitySet.of([*keys, *(f"{MEMBER}{it}" for it in keys), *people])

    def __str__(self) -> str:
        if not self.tests:
            return "any entity"
        return " and ".join(f"{'not ' * it.negated}{' or '.join(it.keys[:3])}" for it in self.tests)


EVERYTHING = EntitySet()

STATE = ""
IDENTITY = "entity_id"
"""The part of an entity that says that it exists, and what it is called. No command changes it."""
PLACES = "places"
"""The area, floor and labels of an entity."""


@dataclass(frozen=True, slots=True)
class Read:
    """Something that a template, a trigger or a condition looks at."""

    entity_set: EntitySet
    part: str = STATE
    """`STATE`, `IDENTITY`, `PLACES`, the name of an attribute, or `*` for all of these."""

    @property
    def is_live(self) -> bool:
        """Whether a command to the entity can change it."""
        return self.part not in (IDENTITY, PLACES)


READS_ALL = Read(EVERYTHING, ANY)
