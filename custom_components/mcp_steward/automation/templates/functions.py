"""The functions, filters, tests and methods that tell which entities a template means.

Any other is opaque: it gives an unknown value, and reads all of each state object that it is given.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import product
import math
import operator
import re
from typing import Any

from homeassistant.util import slugify

from ...model.effects import ANY
from ..scopes import EVERYTHING, IDENTITY, PLACES, READS_ALL, Scope, place_key
from .narrowing import narrowed, regex_globs, tests_for
from .objects import Reader, part_of
from .values import (
    BOOLEAN,
    EMPTY,
    MOST_CHARACTERS,
    MOST_OPTIONS,
    UNDEFINED,
    WORD,
    Entity,
    Fields,
    Items,
    Literal,
    Option,
    Pattern,
    Place,
    Serialized,
    States,
    Undefined,
    Value,
    boolean,
    concatenated,
    constant,
    mapping,
    several,
    truth,
    union,
    unknown,
    word,
)

type Arguments = Sequence[Value]
type Keywords = Mapping[str, Value]
type Function = Callable[[Reader, Arguments, Keywords], Value]

_PLACEHOLDER = re.compile(r"%[sd]|\{\}")
_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    **dict.fromkeys(("eq", "==", "equalto"), operator.eq),
    **dict.fromkeys(("ne", "!="), operator.ne),
    **dict.fromkeys(("gt", ">"), operator.gt),
    **dict.fromkeys(("lt", "<"), operator.lt),
    **dict.fromkeys(("ge", "gteq", ">="), operator.ge),
    **dict.fromkeys(("le", "lteq", "<="), operator.le),
}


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


def _computed(
    work: Callable[..., Any], reader: Reader, arguments: Arguments, keywords: Keywords
) -> Value:
    """Run a harmless function of Python's on each combination of literals."""
    choices = [it.literals for it in arguments]
    if keywords or None in choices or math.prod(len(it or ()) for it in choices) > MOST_OPTIONS:
        return reader.opaque(*arguments, *keywords.values())
    source = max(it.source for it in arguments)
    try:
        return union(constant(work(*it), source) for it in product(*(it or () for it in choices)))
    except TypeError, ValueError, ArithmeticError:
        return unknown(*arguments)


def _replace(text: Any, old: Any, new: Any) -> str:
    if len(str(text)) * len(str(new)) > MOST_CHARACTERS * 8:
        raise OverflowError
    return str(text).replace(str(old), str(new))


def _keeps_ids(
    work: Callable[[str], str], reader: Reader, arguments: Arguments, keywords: Keywords
) -> Value:
    """For `lower`, `trim` and `string`, after which an entity id is the same."""
    if len(arguments) > 1 or keywords:
        return reader.opaque(*arguments, *keywords.values())
    found: list[Option] = []
    for it in arguments[0]:
        if isinstance(it, Literal):
            found.append(Literal(work(str(it.value)), it.source))
        elif isinstance(it, Pattern):
            found.append(Pattern(tuple(work("\0".join(it.parts)).split("\0")), it.source))
        elif isinstance(it, Undefined):
            found += EMPTY
        else:
            found += (
                [it] if isinstance(it, Entity) and not it.is_state else reader.opaque(Value(it))
            )
    return Value(*found)


def _slugify(reader: Reader, arguments: Arguments, keywords: Keywords) -> Value:
    found = _computed(slugify, reader, arguments[:1], keywords)
    if len(arguments) > 1 or keywords:
        return reader.opaque(*arguments)
    return found if found.literals else word(found)


def _number(
    work: Callable[[Any], Any], reader: Reader, arguments: Arguments, keywords: Keywords
) -> Value:
    found = _computed(work, reader, arguments[:1], {})
    if found.literals and len(arguments) + len(keywords) <= 2:
        return found
    return union([word(found), *arguments[1:2], *keywords.values()])


def _format(reader: Reader, arguments: Arguments, keywords: Keywords) -> Value:
    """For `'light.%s' | format(name)` and `'light.{}'.format(name)`."""
    result = reader.opaque(*arguments, *keywords.values())
    texts = arguments[0].texts or []
    pieces = _PLACEHOLDER.split(texts[0]) if len(texts) == 1 else []
    if len(pieces) != len(arguments) or re.search("[%{}]", "".join(pieces)):
        return result
    # `%d` cuts a fraction off.
    fills = [unknown(it) if "%d" in texts[0] else it for it in arguments[1:]]
    chain = [it for pair in zip(fills, map(constant, pieces[1:]), strict=True) for it in pair]
    return built(reader, reduce(concatenated, chain, constant(pieces[0], arguments[0].source)))


def built(reader: Reader, value: Value) -> Value:
    """Note the ids that a text which was put together may be, and return it."""
    for it in value:
        if isinstance(it, (Literal, Pattern)):
            reader.built.add(it.glob if isinstance(it, Pattern) else str(it.value).strip())
    return value


def _compare(name: str, reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    reader.opaque(*arguments)
    outcomes: set[bool] = set()
    for left, right in product(arguments[0], arguments[1]):
        outcomes |= _compared(name, left, right)
    return boolean(outcomes)


def _compared(name: str, left: Option, right: Option) -> set[bool]:
    work = _COMPARISONS[name]
    if isinstance(left, Literal) and isinstance(right, Literal):
        try:
            return {bool(work(left.value, right.value))}
        except TypeError:
            return {True, False}
    kinds = {type(left), type(right)}
    if work in (operator.eq, operator.ne) and kinds in ({Literal, Undefined}, {Literal, Items}):
        return {work is operator.ne}
    return {True, False}


def _is_in(reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    reader.opaque(arguments[0])
    reader.counted(arguments[1])
    outcomes: set[bool] = set()
    known = reader.context.assumption
    for item, holder in product(arguments[0], arguments[1]):
        if isinstance(holder, Items):
            options = [
                it
                for it in union(holder.items)
                if not (
                    known
                    and isinstance(it, Entity)
                    and Value(item).literals == [known.entity_id]
                    and not it.scope.covers(known.entity_id, known.keys)
                )
            ]
            outcomes |= {True} & {same for it in options for same in _compared("eq", item, it)}
            own = Value(item).literals
            if not (holder.exact and own and any(it.literals == own for it in holder.items)):
                outcomes |= {False}
        else:
            outcomes |= truth(
                _computed(operator.contains, reader, [Value(holder), Value(item)], {})
            )
    return boolean(outcomes)


def _matches(name: str, reader: Reader, arguments: Arguments, keywords: Keywords) -> Value:
    """Note the ids that a test on a text looks for."""
    for text in arguments[1].texts or ():
        globs = [f"{text}{ANY}"] if name == "startswith" else regex_globs(text, anchored=True)
        # One that picks a whole domain names no entity.
        reader.built.update(
            own
            for it in globs or ()
            if not (own := it.replace("?", ".", "." not in it)).endswith(".*")
        )
    if name == "startswith":
        return _computed(str.startswith, reader, arguments, keywords)
    reader.opaque(*arguments)
    return BOOLEAN


def _is_kind(
    test: Callable[[Option], bool], reader: Reader, arguments: Arguments, _: Keywords
) -> Value:
    reader.counted(arguments[0])
    known = (Literal, Undefined, Items, Fields)
    sure = all(isinstance(it, known) for it in arguments[0])
    return boolean(map(test, arguments[0])) if sure else BOOLEAN


def _default(reader: Reader, arguments: Arguments, keywords: Keywords) -> Value:
    value, fallback = arguments[0], [*arguments[1:2], keywords.get("default_value", EMPTY)][0]
    if len(arguments) > 2 or "boolean" in keywords:
        reader.counted(value)
        needed = False in truth(value)
    else:
        needed = any(isinstance(it, (Undefined, Pattern)) for it in value)
    return Value(
        *(it for it in value if not isinstance(it, Undefined)), *(fallback if needed else ())
    )


def _iif(reader: Reader, arguments: Arguments, keywords: Keywords) -> Value:
    reader.counted(arguments[0])
    given = {
        **dict(zip(("if_true", "if_false", "if_none"), arguments[1:], strict=False)),
        **keywords,
    }
    taken = truth(arguments[0]) if reader.context.trusted else {True, False}
    arms = [given.get(f"if_{it}".lower(), constant(it)) for it in sorted(taken, reverse=True)]
    return union([*arms, *([given["if_none"]] if "if_none" in given else [])])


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
    """For a function that reads what another does, and makes something else of it."""
    return reader.opaque(FUNCTIONS[name](reader, arguments, {}), *arguments[2:])


def _about(part: str, reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    """For a function that takes an entity or a place, and tells its name, area or labels."""
    for it in reader.entities(arguments[0]):
        if it.scope != EVERYTHING or part == IDENTITY:
            reader.look(it, part)
    return unknown()


def _expand(reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    found: list[Entity] = []
    for it in (own for value in arguments for own in value):
        inner = reader.elements(Value(it)) if isinstance(it, (Items, States)) else Value(it)
        for entity in reader.entities(inner):
            reader.look(entity, IDENTITY)
            found.append(Entity(entity.scope.expanded(), is_state=True))
    return several(Value(*found))


def _reads_all(reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    reader.reads.add(READS_ALL)
    return reader.opaque(*arguments)


def _distance(reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    for entity in reader.entities(union(arguments)):
        reader.look(entity, "latitude", "longitude")
    return WORD


def _within(
    kind: str, make: Callable[[Scope], Option], reader: Reader, arguments: Arguments, _: Keywords
) -> Value:
    """For `area_entities`, `floor_areas` and the like."""
    reader.opaque(arguments[0])
    return several(Value(*map(make, places(kind, arguments[0]))))


def places(kind: str, value: Value) -> list[Scope]:
    """Return the entities of the areas, floors, labels or devices that a value names."""
    found: list[Scope] = []
    for it in value:
        if isinstance(it, Literal):
            # `integration_entities` also takes the title of a config entry.
            found += [Scope.of([place_key(kind, str(it.value))])] if it.value else []
        elif isinstance(it, Items):
            found += places(kind, union(it.items))
        elif not isinstance(it, Undefined):
            found.append(it.scope if isinstance(it, Place) else EVERYTHING)
    return found


def _path(reader: Reader, value: Value, path: Value) -> Value:
    """Follow a dotted path, as the `attribute` of a filter."""
    if not (texts := path.texts) or len(texts) > 1:
        return reader.opaque(value, path)
    for name in texts[0].split("."):
        value = reader.lookup(value, constant(int(name) if name.isdecimal() else name))
    return value


def _picked_by(reader: Reader, items: Value, path: Value) -> Value:
    """Note a part that decides which items are kept. State objects carry the note along."""
    states = [it for it in items if isinstance(it, Entity) and it.is_state]
    rest = Value(*(it for it in items if it not in states))
    reader.opaque(_path(reader, rest, path))
    parts = [part_of(it.split(".")) for it in path.texts] if path.texts else [ANY]
    return Value(*(replace(it, parts=tuple(sorted({*it.parts, *parts}))) for it in states), *rest)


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
        apply(reader, name, [_path(reader, items, path) if by_part else items, *rest], keywords)
    elif part == "entity_id" and name in ("match", "search"):
        apply(reader, name, [unknown(), *rest], keywords)
    reader.opaque(*rest)
    return several(_picked_by(reader, items, path) if by_part else items)


def _map(reader: Reader, arguments: Arguments, keywords: Keywords) -> Value:
    if not (items := reader.elements(arguments[0])).options:
        return several(items)
    if "attribute" in keywords:
        found = _path(reader, items, keywords["attribute"])
        return several(union([found, keywords.get("default", found)]))
    if not (names := arguments[1].texts):
        return _reads_all(reader, arguments, keywords)
    return several(union(apply(reader, it, [items, *arguments[2:]], keywords) for it in names))


def _reordered(reader: Reader, arguments: Arguments, keywords: Keywords) -> Value:
    items = reader.elements(arguments[0])
    if not all(isinstance(it, (Items, States)) for it in arguments[0]) or len(arguments) > 1:
        return reader.opaque(*arguments, *keywords.values())
    return several(
        _picked_by(reader, items, keywords["attribute"]) if "attribute" in keywords else items
    )


def _list(reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    return union(
        Value(it) if isinstance(it, Items) else several(reader.elements(Value(it)))
        for it in arguments[0]
    )


def _flatten(reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    def leaves(value: Value) -> list[Value]:
        nested = [leaves(union(it.items)) for it in value if isinstance(it, Items)]
        return [value, *(own for it in nested for own in it)]

    found = union(leaves(reader.elements(arguments[0])))
    whole = len(arguments) > 1
    return several(Value(*(it for it in found if whole or not isinstance(it, Items))))


def _one_of(reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    reader.counted(arguments[0])
    return union([reader.elements(arguments[0]), UNDEFINED])


def _count(reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    reader.counted(arguments[0])
    sizes = [
        len(it.items) for it in arguments[0] if isinstance(it, Items) and (it.exact or not it.items)
    ]
    return union(map(constant, sizes)) if len(sizes) == len(arguments[0].options) else WORD


def _join(reader: Reader, arguments: Arguments, keywords: Keywords) -> Value:
    result = reader.opaque(*arguments, *keywords.values())
    separator, whole = [*arguments[1:2], EMPTY][0], arguments[0].options[0]
    if (
        keywords
        or len(arguments) > 2
        or len(arguments[0].options) > 1
        or not isinstance(whole, Items)
    ):
        return result
    if whole.exact and 0 < len(whole.items) <= 16:
        chain = [it for item in whole.items for it in (separator, item)]
        return built(reader, reduce(concatenated, chain[1:], EMPTY))
    commas = separator.texts and all(it.strip() == "," for it in separator.texts)
    return Value(Serialized(arguments[0], "commas")) if commas else result


def _to_json(reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    reader.opaque(*arguments)
    return Value(Serialized(arguments[0], "json"))


def _from_json(reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    found = (
        it.value if isinstance(it, Serialized) and it.form == "json" else reader.opaque(Value(it))
        for it in arguments[0]
    )
    return union([*found, *arguments[1:2]])


def _dict(reader: Reader, arguments: Arguments, keywords: Keywords) -> Value:
    """For `dict` and `combine`. Each key may have any of the values that it is given, or none."""
    found: dict[Any, list[Value]] = {}
    for it in (own for value in arguments for own in value):
        pairs = (
            [
                own.items
                for own in union(it.items)
                if isinstance(own, Items) and own.exact and len(own.items) == 2
            ]
            if isinstance(it, Items)
            else []
        )
        if isinstance(it, Fields) and it.rest == UNDEFINED:
            pairs = [(constant(key), own) for key, own in it.fields]
        elif (
            not isinstance(it, Items)
            or len(pairs) < len(union(it.items).options)
            or not all(key.literals for key, _ in pairs)
        ):
            return reader.opaque(*arguments, *keywords.values())
        for key, value in pairs:
            for name in key.literals or ():
                found.setdefault(name, []).append(value)
    if "recursive" in keywords:
        return reader.opaque(*arguments, *keywords.values())
    return mapping({**{key: union([*it, UNDEFINED]) for key, it in found.items()}, **keywords})


def _union(reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    return several(union([reader.elements(arguments[0]), reader.elements(arguments[1])]))


def _sum(reader: Reader, arguments: Arguments, keywords: Keywords) -> Value:
    """`sum(start=[])` joins lists."""
    if len(arguments) == 1 and dict(keywords) == {"start": Value(Items((), exact=True))}:
        return several(reader.elements(reader.elements(arguments[0])))
    result = reader.opaque(*arguments, *keywords.values())
    return result if keywords or len(arguments) > 1 else word(result)


def _sifted(name: str, reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    """For `intersect` and `difference`."""
    return FUNCTIONS[name](reader, [arguments[0], constant("in"), arguments[1]], {})


_METHODS: dict[str, Callable[..., Any]] = {
    "split": str.split,
    "endswith": str.endswith,
    "replace": _replace,
}


def method(
    reader: Reader, value: Value, name: str, arguments: Arguments, keywords: Keywords
) -> Value:
    """Return what a method of a text or a mapping gives."""
    if name == "get" and arguments:
        return _default(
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
    work = _METHODS.get(name)
    if work is None:
        return reader.opaque(value, *arguments, *keywords.values())
    return _computed(work, reader, [value, *arguments], keywords)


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
    **{name: partial(_compare, name) for name in _COMPARISONS},
    **{name: partial(_matches, name) for name in ("match", "search", "startswith")},
    **dict.fromkeys(("default", "d"), _default),
    **dict.fromkeys(("sort", "unique", "reverse", "shuffle"), _reordered),
    **dict.fromkeys(("first", "last", "random"), _one_of),
    **dict.fromkeys(("count", "length"), _count),
    **dict.fromkeys(("to_json", "tojson"), _to_json),
    "in": _is_in,
    "iif": _iif,
    "defined": partial(_is_kind, lambda it: not isinstance(it, Undefined)),
    "undefined": partial(_is_kind, lambda it: isinstance(it, Undefined)),
    "none": partial(_is_kind, lambda it: it == Literal(None)),
    "string": partial(_keeps_ids, str),
    "lower": partial(_keeps_ids, str.lower),
    "trim": partial(_keeps_ids, str.strip),
    "upper": partial(_computed, lambda it: str(it).upper()),
    "replace": partial(_computed, _replace),
    "slugify": _slugify,
    "format": _format,
    "float": partial(_number, float),
    "int": partial(_number, lambda it: int(float(it))),
    "select": partial(_select, by_part=False, passes=True),
    "reject": partial(_select, by_part=False, passes=False),
    "selectattr": partial(_select, by_part=True, passes=True),
    "rejectattr": partial(_select, by_part=True, passes=False),
    "map": _map,
    "list": _list,
    "flatten": _flatten,
    "join": _join,
    "from_json": _from_json,
    **dict.fromkeys(("dict", "combine"), _dict),
    "union": _union,
    "sum": _sum,
    "intersect": partial(_sifted, "select"),
    "difference": partial(_sifted, "reject"),
}
_NUMBERS = frozenset({"round", "abs"})
TESTS = frozenset(
    {*READERS, *_COMPARISONS, "in", "match", "search", "defined", "undefined", "none"}
)
"""The tests that mean what the function of their name does. `string` and `lower`, say, do not."""
