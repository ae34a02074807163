"""The functions and filters that make a text or a number."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from itertools import product
import math
import re
from typing import Any

from homeassistant.util import slugify

from .objects import Reader
from .values import (
    EMPTY,
    MOST_CHARACTERS,
    MOST_OPTIONS,
    Entity,
    Literal,
    Option,
    Pattern,
    Undefined,
    Value,
    concatenated,
    constant,
    union,
    unknown,
    word,
)

type Arguments = Sequence[Value]


type Keywords = Mapping[str, Value]


type Function = Callable[[Reader, Arguments, Keywords], Value]


_PLACEHOLDER = re.compile(r"%[sd]|\{\}")


def computed(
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
    """Analyze `lower`, `trim` and `string`, which leave an entity id as it is."""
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
    found = computed(slugify, reader, arguments[:1], keywords)
    if len(arguments) > 1 or keywords:
        return reader.opaque(*arguments)
    return found if found.literals else word(found)


def _number(
    work: Callable[[Any], Any], reader: Reader, arguments: Arguments, keywords: Keywords
) -> Value:
    found = computed(work, reader, arguments[:1], {})
    if found.literals and len(arguments) + len(keywords) <= 2:
        return found
    return union([word(found), *arguments[1:2], *keywords.values()])


def _format(reader: Reader, arguments: Arguments, keywords: Keywords) -> Value:
    """Analyze `'light.%s' | format(name)` and `'light.{}'.format(name)`."""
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


TEXT_FUNCTIONS: dict[str, Function] = {
    "string": partial(_keeps_ids, str),
    "lower": partial(_keeps_ids, str.lower),
    "trim": partial(_keeps_ids, str.strip),
    "upper": partial(computed, lambda it: str(it).upper()),
    "replace": partial(computed, _replace),
    "slugify": _slugify,
    "format": _format,
    "float": partial(_number, float),
    "int": partial(_number, lambda it: int(float(it))),
}
TEXT_METHODS: dict[str, Function] = {
    "split": partial(computed, str.split),
    "endswith": partial(computed, str.endswith),
    "replace": partial(computed, _replace),
}
