"""The functions, filters, tests and methods that tell which entities a template means.

Any other is opaque: it gives an unknown value, and reads all of each state object that it is given.
"""

from collections.abc import Callable, Sequence
from functools import partial

from ...model.effects import ANY
from ..entity_sets import EVERYTHING, IDENTITY, PLACES, READS_ALL, EntitySet, place_key
from .conditions import COMPARISONS, CONDITION_FUNCTIONS, default
from .lists import LIST_FUNCTIONS, at_path, picked_by
from .narrowing import narrowed, tests_for
from .objects import Reader
from .texts import TEXT_FUNCTIONS, TEXT_METHODS, Arguments, Function, Keywords
from .values import (
    EMPTY,
    UNDEFINED,
    WORD,
    Entity,
    Fields,
    Items,
    Literal,
    Option,
    Place,
    States,
    Undefined,
    Value,
    constant,
    several,
    union,
    unknown,
    word,
)


def apply(reader: Reader, name: str, arguments: Arguments, keywords: Keywords) -> Value:
    """Return what a function, a filter or a test gives. The filtered value is its first argument."""
    if name in FUNCTIONS:
        try:
            return FUNCTIONS[name](reader, arguments, keywords)
        except IndexError:
            # Its arguments are given by keyword, or are missing.
            if name in READERS:
                reader.reads.add(READS_ALL)
    result = reader.opaque(*arguments, *keywords.values())
    return word(result) if name in _NUMBERS and len(arguments) + len(keywords) <= 1 else result


def _states(reader: Reader, arguments: Arguments, keywords: Keywords) -> Value:
    found = union(map(reader.state, reader.entities(arguments[0])))
    plain = found.options and len(arguments) == 1 and not keywords
    return found if plain else unknown(found)


def _is_state(reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    state = _states(reader, arguments[:1], {})
    several_states = any(isinstance(it, Items) for it in arguments[1])
    return apply(reader, "in" if several_states else "eq", [state, arguments[1]], {})


def _state_attr(reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    names: Sequence[str | None] = arguments[1].texts or [None]
    found = [reader.attribute(it, name) for it in reader.entities(arguments[0]) for name in names]
    return union(found) if found else unknown()


def _through(name: str, reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    """Analyze a function that reads what another one does, but gives an unknown result."""
    return reader.opaque(FUNCTIONS[name](reader, arguments, {}), *arguments[2:])


def _about(part: str, reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    """Analyze a function that takes an entity or a place, and tells its name, area or labels."""
    for it in reader.entities(arguments[0]):
        if it.entity_set != EVERYTHING or part == IDENTITY:
            reader.look(it, part)
    return unknown()


def _expand(reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    found: list[Entity] = []
    for it in (own for value in arguments for own in value):
        inner = reader.elements(Value(it)) if isinstance(it, (Items, States)) else Value(it)
        for entity in reader.entities(inner):
            # A group keeps its members, but people come to a zone and leave it.
            reader.look(entity, "persons" if entity.entity_set.names_zones else IDENTITY)
            found.append(Entity(entity.entity_set.expanded(), is_state=True))
    return several(Value(*found))


def _reads_all(reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    reader.reads.add(READS_ALL)
    return reader.opaque(*arguments)


def _distance(reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    for entity in reader.entities(union(arguments)):
        reader.look(entity, "latitude", "longitude")
    return WORD


def _within(
    kind: str,
    make: Callable[[EntitySet], Option],
    reader: Reader,
    arguments: Arguments,
    _: Keywords,
) -> Value:
    """Analyze `area_entities`, `floor_areas` and the like."""
    reader.opaque(arguments[0])
    return several(Value(*map(make, places(kind, arguments[0]))))


def places(kind: str, value: Value) -> list[EntitySet]:
    """Return the entities of the areas, floors, labels or devices that a value names."""
    found: list[EntitySet] = []
    for it in value:
        if isinstance(it, Literal):
            # `integration_entities` also takes the title of a config entry.
            found += [EntitySet.of([place_key(kind, str(it.value))])] if it.value else []
        elif isinstance(it, Items):
            found += places(kind, union(it.items))
        elif not isinstance(it, Undefined):
            found.append(it.entity_set if isinstance(it, Place) else EVERYTHING)
    return found


def _select(
    reader: Reader, arguments: Arguments, keywords: Keywords, *, by_part: bool, passes: bool
) -> Value:
    items, rest = reader.elements(arguments[0]), list(arguments[1:])
    path = rest.pop(0) if by_part else EMPTY
    names = rest.pop(0).texts if rest else ["bool"]
    if not names or len(names) > 1:
        return _reads_all(reader, arguments, keywords)
    name, part = names[0], path.texts[0] if path.texts and len(path.texts) == 1 else ANY
    if len(rest) == 1 and not keywords:
        tests = tests_for(part or "entity_id", name, rest[0], passes=passes)
        items = narrowed(items, part, tests)
    if name in READERS or not by_part:
        # The test itself may read, as `is_state` does.
        apply(reader, name, [at_path(reader, items, path) if by_part else items, *rest], keywords)
    elif part == "entity_id" and name in ("match", "search"):
        apply(reader, name, [unknown(), *rest], keywords)
    reader.opaque(*rest)
    return several(picked_by(reader, items, path) if by_part else items)


def _map(reader: Reader, arguments: Arguments, keywords: Keywords) -> Value:
    if not (items := reader.elements(arguments[0])).options:
        return several(items)
    if "attribute" in keywords:
        found = at_path(reader, items, keywords["attribute"])
        return several(union([found, keywords.get("default", found)]))
    if not (names := arguments[1].texts):
        return _reads_all(reader, arguments, keywords)
    return several(union(apply(reader, it, [items, *arguments[2:]], keywords) for it in names))


def _sifted(name: str, reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    """Analyze `intersect` and `difference`."""
    return FUNCTIONS[name](reader, [arguments[0], constant("in"), arguments[1]], {})


def method(
    reader: Reader, value: Value, name: str, arguments: Arguments, keywords: Keywords
) -> Value:
    """Return what a method of a text or a mapping gives."""
    if name == "get" and arguments:
        return default(
            reader, [reader.lookup(value, arguments[0]), *arguments[1:2], constant(None)][:2], {}
        )
    closed = [it for it in value if isinstance(it, Fields) and it.rest == UNDEFINED]
    if name in ("keys", "values", "items") and len(closed) == len(value.options):
        pairs = [(constant(key), own) for it in closed for key, own in it.fields]
        index = {"keys": 0, "values": 1}.get(name)
        return several(
            union(Value(Items(it, exact=True)) if index is None else it[index] for it in pairs)
        )
    if name in ("lower", "strip", "format", "startswith"):
        return apply(reader, {"strip": "trim"}.get(name, name), [value, *arguments], keywords)
    if name in TEXT_METHODS:
        return TEXT_METHODS[name](reader, [value, *arguments], keywords)
    return reader.opaque(value, *arguments, *keywords.values())


READERS: dict[str, Function] = {
    "states": _states,
    "is_state": _is_state,
    "state_attr": _state_attr,
    **dict.fromkeys(("has_value", "state_translated"), partial(_through, "states")),
    **dict.fromkeys(("is_state_attr", "state_attr_translated"), partial(_through, "state_attr")),
    "expand": _expand,
    "closest": _reads_all,
    "distance": _distance,
    "entity_name": partial(_about, IDENTITY),
    **dict.fromkeys(
        ("area_id", "area_name", "floor_id", "floor_name", "labels"), partial(_about, PLACES)
    ),
    **{
        f"{kind}_entities": partial(_within, kind, Entity)
        for kind in ("area", "floor", "label", "device", "integration")
    },
    "floor_areas": partial(_within, "floor", Place),
    **dict.fromkeys(("label_areas", "label_devices"), partial(_within, "label", Place)),
}
"""The functions that look at the home."""

FUNCTIONS: dict[str, Function] = {
    **READERS,
    **TEXT_FUNCTIONS,
    **CONDITION_FUNCTIONS,
    **LIST_FUNCTIONS,
    "select": partial(_select, by_part=False, passes=True),
    "reject": partial(_select, by_part=False, passes=False),
    "selectattr": partial(_select, by_part=True, passes=True),
    "rejectattr": partial(_select, by_part=True, passes=False),
    "map": _map,
    "intersect": partial(_sifted, "select"),
    "difference": partial(_sifted, "reject"),
}
_NUMBERS = frozenset({"round", "abs"})
TESTS = frozenset({*READERS, *COMPARISONS, "in", "match", "search", "defined", "undefined", "none"})
"""The tests that mean what the function of their name does. `string` and `lower`, say, do not."""
