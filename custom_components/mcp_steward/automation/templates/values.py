"""The values that an expression can have, before it is run.

A `Value` is a set of options. Each operation on one may add options that cannot really occur, but
never drops one that can. What nothing is known about is `UNKNOWN`.
"""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import product
from os.path import commonprefix
import re
from typing import Any

from ...model.effects import ANY
from ...model.values import ENTITY_ID, SEQUENCES
from ..entity_sets import EVERYTHING, EntitySet

MOST_OPTIONS = 64
MOST_CHARACTERS = 8000
_SPECIAL = re.compile(r"[*?\[:]")
_IN_IDS = re.compile(r"[\w.,\s]*")


class Source(IntEnum):
    """Who can choose a text, from the most predictable to the least."""

    FIXED = 0
    """It is written in the config, or is a number or a single word."""
    HOME = 1
    HELPER = 2
    """The text can be chosen by anybody who can set a text helper."""
    CLIENT = 3


@dataclass(frozen=True, slots=True)
class Literal:
    """A text, a number, a boolean or None."""

    value: Any
    source: Source = Source.FIXED
    kind: type = field(init=False)
    """Keeps 1 and true apart."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", type(self.value))


@dataclass(frozen=True, slots=True)
class Pattern:
    """Known pieces of text with unknown ones between them."""

    parts: tuple[str, ...] = ("", "")
    source: Source = Source.HOME

    @property
    def glob(self) -> str:
        """The pattern with `*` for each unknown piece, in lower case as ids are."""
        parts = (_SPECIAL.sub("?", it) for it in self.parts)
        return ANY.join(parts).strip().lower()


@dataclass(frozen=True, slots=True)
class Undefined:
    """A variable or a key that is not there."""


@dataclass(frozen=True, slots=True)
class Entity:
    """The id or the state object of some entity in an `EntitySet`."""

    entity_set: EntitySet
    is_state: bool = False
    parts: tuple[str, ...] = ()
    """What was looked at to pick it. It counts as read once the set can be narrowed no further."""
    snapshot: Value | None = None
    """Set for the state object that a trigger hands over: its state, which no longer changes."""


@dataclass(frozen=True, slots=True)
class Attributes:
    """The attributes of a state object."""

    entity: Entity


@dataclass(frozen=True, slots=True)
class States:
    """The variable `states`, or one domain of it."""

    domain: str | None = None


@dataclass(frozen=True, slots=True)
class Place:
    """The id of some area or device whose entities are all in an `EntitySet`."""

    entity_set: EntitySet


@dataclass(frozen=True, slots=True)
class Items:
    """A list. Unless it is exact, it has any number of its items, in any order."""

    items: tuple[Value, ...]
    exact: bool = False


@dataclass(frozen=True, slots=True)
class Fields:
    """A mapping. `rest` is what any other key gives."""

    fields: tuple[tuple[Any, Value], ...]
    rest: Value


@dataclass(frozen=True, slots=True)
class Serialized:
    """A list or a mapping as text."""

    value: Value
    form: str
    """`repr`, `json` or `commas`."""


class Opaque:
    """A function, a macro, a module or a namespace, which only the interpreter looks into."""


type Option = (
    Literal
    | Pattern
    | Undefined
    | Entity
    | Attributes
    | States
    | Place
    | Items
    | Fields
    | Serialized
    | Opaque
)


class Value:
    """The options for one value, in the order in which they were met."""

    __slots__ = ("_hash", "options", "size", "source")

    def __init__(self, *options: Option) -> None:
        self.options = tuple(dict.fromkeys(options)) if len(options) > 1 else options
        self._hash = hash(self.options)
        self.size: int = len(self.options)
        """How many options there are at any depth, counting a shared part each time."""
        self.source: Source = Source.FIXED
        for option in self.options:
            if isinstance(option, (Literal, Pattern)):
                self.source = max(self.source, option.source)
            for inner in inside(option):
                self.size += inner.size
                self.source = max(self.source, inner.source)

    def __iter__(self) -> Iterator[Option]:
        return iter(self.options)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Value) and self.options == other.options

    def __repr__(self) -> str:
        return f"Value{self.options}"

    @property
    def literals(self) -> list[Any] | None:
        """All that it can be, if each is a literal."""
        found = [it.value for it in self.options if isinstance(it, Literal)]
        return found if len(found) == len(self.options) else None

    @property
    def texts(self) -> list[str] | None:
        """All that it can be, if each is a literal text."""
        found = self.literals
        return found if found and all(isinstance(it, str) for it in found) else None


def inside(option: Option) -> Iterable[Value]:
    """Return the values that an option holds."""
    if isinstance(option, Items):
        return option.items
    if isinstance(option, Fields):
        return (*(it for _, it in option.fields), option.rest)
    return (option.value,) if isinstance(option, Serialized) else ()


UNKNOWN = Value(Pattern())
WORD = Value(Pattern(source=Source.FIXED))
"""A number, or a text without commas or spaces."""
UNDEFINED = Value(Undefined())
NONE = Value(Literal(None))
EMPTY = Value(Literal(""))
TRUE, FALSE = Value(Literal(value=True)), Value(Literal(value=False))
BOOLEAN = Value(*TRUE, *FALSE)


def unknown(*values: Value) -> Value:
    """Return any value that may have been made from these."""
    return Value(Pattern(source=max((Source.HOME, *(it.source for it in values)))))


def word(*values: Value) -> Value:
    """Return a number or a single word that may have been made from these."""
    chosen = any(it.source is Source.CLIENT for it in values)
    return unknown(*values) if chosen else WORD


def union(values: Iterable[Value]) -> Value:
    """Return what any of the values can be."""
    values = list(values)
    return values[0] if len(values) == 1 else Value(*(it for value in values for it in value))


def mapping(fields: Mapping[Any, Value], rest: Value = UNDEFINED) -> Value:
    """Return a mapping. The order of its keys is not kept."""
    return Value(Fields(tuple(sorted(fields.items(), key=lambda it: str(it[0]))), rest))


def several(value: Value) -> Value:
    """Return a list of any length, each of whose items is the value."""
    return Value(Items((value,) if value.options else ()))


def constant(data: Any, source: Source = Source.FIXED) -> Value:
    """Return plain data as a value."""
    if isinstance(data, Mapping):
        return mapping({key: constant(it, source) for key, it in data.items()})
    if isinstance(data, SEQUENCES):
        return Value(Items(tuple(constant(it, source) for it in data), isinstance(data, list)))
    if isinstance(data, str):
        # Enums and the strings of Home Assistant's YAML loader are subclasses.
        return Value(Literal(str(data), source))
    if data is None or isinstance(data, bool):
        return Value(Literal(data))
    return Value(Literal(data, source)) if isinstance(data, (int, float)) else UNKNOWN


def as_data(value: Value) -> Any:
    """Return a value as plain data, with a template for each part that has several options."""
    only = value.options[0] if len(value.options) == 1 else None
    if isinstance(only, Literal):
        return only.value
    if isinstance(only, Items) and only.exact:
        return [as_data(it) for it in only.items]
    if isinstance(only, Fields) and only.rest == UNDEFINED:
        return {key: as_data(it) for key, it in only.fields}
    return "{{ unknown }}"


def from_client(value: Value) -> Value:
    """Mark every text and number in a value as chosen by a client."""

    def marked(it: Option) -> Option:
        if isinstance(it, Items):
            return replace(it, items=tuple(map(from_client, it.items)))
        if isinstance(it, Fields):
            fields = tuple((key, from_client(own)) for key, own in it.fields)
            return Fields(fields, from_client(it.rest))
        if isinstance(it, Serialized):
            return replace(it, value=from_client(it.value))
        if isinstance(it, Literal):
            return constant(it.value, Source.CLIENT).options[0]
        free = isinstance(it, Pattern) and it.source > Source.FIXED
        return Pattern(it.parts, Source.CLIENT) if free and isinstance(it, Pattern) else it

    return Value(*map(marked, value))


def field_of(value: Value, key: Any) -> Value:
    """Return what a mapping has under a key."""
    return union(
        dict(it.fields).get(key, it.rest)
        if isinstance(it, Fields)
        else UNDEFINED
        if isinstance(it, (Literal, Undefined))
        else unknown(Value(it))
        for it in value
    )


def truth(value: Value) -> set[bool]:
    """Return whether the value can count as true, and as false."""
    found: set[bool] = set()
    for it in value:
        if isinstance(it, Literal):
            found.add(bool(it.value))
        elif isinstance(it, Undefined):
            found |= {False}
        elif isinstance(it, Items) and (it.exact or not it.items):
            found.add(bool(it.items))
        elif isinstance(it, Fields) and it.rest == UNDEFINED:
            found.add(bool(it.fields))
        else:
            return {True, False}
    return found


def boolean(outcomes: Iterable[bool]) -> Value:
    """Return the booleans as a value."""
    found = {*outcomes}
    return TRUE if found == {True} else FALSE if found == {False} else BOOLEAN


def as_text(option: Option) -> Literal | Pattern:
    """Return what an option looks like inside a longer text."""
    if isinstance(option, Pattern):
        return option
    if isinstance(option, Literal):
        return Literal(str(option.value), option.source)
    if isinstance(option, Undefined):
        return Literal("")
    if isinstance(option, Place) or (isinstance(option, Entity) and not option.is_state):
        return Pattern(source=Source.FIXED)
    return Pattern(source=unknown(Value(option)).source)


def _joined(left: Option, right: Option) -> Literal | Pattern:
    sides = as_text(left), as_text(right)
    first, second = (it.parts if isinstance(it, Pattern) else (it.value,) for it in sides)
    parts = (*first[:-1], first[-1] + second[0], *second[1:])
    source = max(it.source for it in sides)
    if sum(map(len, parts)) + len(parts) > MOST_CHARACTERS:
        return Pattern(source=max(source, Source.HOME))
    if len(parts) == 1:
        return Literal(parts[0], source)
    return Pattern((parts[0], *filter(None, parts[1:-1]), parts[-1]), source)


def concatenated(left: Value, right: Value) -> Value:
    """Return two values written one after the other."""
    if len(left.options) * len(right.options) > MOST_OPTIONS:
        left = Value(one_pattern(left)) if len(left.options) > len(right.options) else left
        right = Value(one_pattern(right)) if len(left.options) > 1 else right
    return Value(*(_joined(*it) for it in product(left, right)))


def _shared_start(texts: list[str]) -> str:
    return commonprefix(texts)  # noqa: RUF071  # These are no paths.


def one_pattern(value: Value) -> Pattern:
    """Return a pattern that every option matches as text."""
    texts = [it.parts if isinstance(it, Pattern) else (it.value,) for it in map(as_text, value)]
    start = _shared_start([it[0] for it in texts])
    ends = [it[-1] if len(it) > 1 else it[0][len(start) :] for it in texts]
    return Pattern((start, _shared_start([it[::-1] for it in ends])[::-1]), unknown(value).source)


def without_long_lists(value: Value) -> Value:
    """Fold many literal options into one, so that later operations stay cheap."""
    if len(value.options) <= MOST_OPTIONS:
        return value
    ids = [it for it in value if isinstance(it, Literal) and ENTITY_ID.fullmatch(str(it.value))]
    texts = Value(*(it for it in value if isinstance(it, (Literal, Pattern)) and it not in ids))
    kept = [it for it in value if not isinstance(it, (Literal, Pattern))]
    if ids:
        kept.append(Entity(EntitySet.of(it.value for it in ids)))
    return Value(*kept, *([one_pattern(texts)] if len(texts.options) > 8 else texts))


def entities(value: Value, trusted: Source = Source.HOME) -> list[EntitySet]:
    """Return the entities that a value can name, as an `entity_id` or an argument of `states`.

    The unknown part of `light.{{ name }}` could hold a comma and a second id. That is taken to be
    so where its source is less predictable than `trusted`.
    """
    found: list[EntitySet] = []
    for it in value:
        if isinstance(it, Literal):
            names = [own.strip() for own in str(it.value).lower().split(",")]
            ids = [own for own in names if ENTITY_ID.fullmatch(own) or len(own) == 32]
            found += [EVERYTHING] if "all" in names else [EntitySet.of(ids)] if ids else []
        elif isinstance(it, Pattern):
            plain = it.source <= trusted and all(map(_IN_IDS.fullmatch, it.parts))
            globs = (own.strip() for own in it.glob.split(","))
            found.append(EntitySet.of(filter(None, globs)) if plain else EVERYTHING)
        elif isinstance(it, Entity):
            found.append(it.entity_set)
        elif isinstance(it, (Items, Serialized)):
            found += (entity_set for inner in inside(it) for entity_set in entities(inner, trusted))
        elif isinstance(it, States):
            found.append(EntitySet.of([f"{it.domain}.{ANY}" if it.domain else ANY]))
        elif isinstance(it, Fields):
            found += entities(union(constant(key) for key, _ in it.fields))
            found += [EVERYTHING] * (it.rest != UNDEFINED)
        elif not isinstance(it, Undefined):
            found.append(EVERYTHING)
    return list(dict.fromkeys(found))


def texts_in(value: Value, skipped: Container[str | None] = ()) -> Iterator[Literal | Pattern]:
    """Yield the leaves of a value as texts, except under the skipped keys."""
    for it in value:
        if isinstance(it, (Literal, Pattern)):
            yield as_text(it)
        elif isinstance(it, Fields):
            for key, inner in (*it.fields, (None, it.rest)):
                yield from () if key in skipped else texts_in(inner, skipped)
        else:
            for inner in inside(it):
                yield from texts_in(inner, skipped)
