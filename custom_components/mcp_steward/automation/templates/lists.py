"""The filters that rearrange lists and mappings."""

from dataclasses import replace
from functools import reduce
from typing import Any

from ...model.effects import ANY
from .objects import Reader, part_of
from .texts import Arguments, Function, Keywords, built
from .values import (
    EMPTY,
    UNDEFINED,
    WORD,
    Entity,
    Fields,
    Items,
    Serialized,
    States,
    Value,
    concatenated,
    constant,
    mapping,
    several,
    union,
    word,
)


def at_path(reader: Reader, value: Value, path: Value) -> Value:
    """Follow a dotted path, as the `attribute` of a filter."""
    if not (texts := path.texts) or len(texts) > 1:
        return reader.opaque(value, path)
    for name in texts[0].split("."):
        value = reader.lookup(value, constant(int(name) if name.isdecimal() else name))
    return value


def picked_by(reader: Reader, items: Value, path: Value) -> Value:
    """Note a part that decides which items are kept. State objects carry the note along."""
    states = [it for it in items if isinstance(it, Entity) and it.is_state]
    rest = Value(*(it for it in items if it not in states))
    reader.opaque(at_path(reader, rest, path))
    parts = [part_of(it.split(".")) for it in path.texts] if path.texts else [ANY]
    return Value(*(replace(it, parts=tuple(sorted({*it.parts, *parts}))) for it in states), *rest)


def _reordered(reader: Reader, arguments: Arguments, keywords: Keywords) -> Value:
    items = reader.elements(arguments[0])
    if not all(isinstance(it, (Items, States)) for it in arguments[0]) or len(arguments) > 1:
        return reader.opaque(*arguments, *keywords.values())
    return several(
        picked_by(reader, items, keywords["attribute"]) if "attribute" in keywords else items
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
    """Analyze `dict` and `combine`. Each key may have any of the values that it is given, or none."""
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
    """Analyze `sum`, which joins lists when it is given `start=[]`."""
    if len(arguments) == 1 and dict(keywords) == {"start": Value(Items((), exact=True))}:
        return several(reader.elements(reader.elements(arguments[0])))
    result = reader.opaque(*arguments, *keywords.values())
    return result if keywords or len(arguments) > 1 else word(result)


LIST_FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys(("sort", "unique", "reverse", "shuffle"), _reordered),
    **dict.fromkeys(("first", "last", "random"), _one_of),
    **dict.fromkeys(("count", "length"), _count),
    **dict.fromkeys(("to_json", "tojson"), _to_json),
    **dict.fromkeys(("dict", "combine"), _dict),
    "list": _list,
    "flatten": _flatten,
    "join": _join,
    "from_json": _from_json,
    "union": _union,
    "sum": _sum,
}
