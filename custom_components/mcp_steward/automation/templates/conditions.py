"""The tests, comparisons and filters that decide between values."""

from collections.abc import Callable
from functools import partial
from itertools import product
import operator
from typing import Any

from ...model.effects import ANY
from .narrowing import regex_globs
from .objects import Reader
from .texts import Arguments, Function, Keywords, computed
from .values import (
    BOOLEAN,
    EMPTY,
    Entity,
    Fields,
    Items,
    Literal,
    Option,
    Pattern,
    Undefined,
    Value,
    boolean,
    constant,
    truth,
    union,
)

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    **dict.fromkeys(("eq", "==", "equalto"), operator.eq),
    **dict.fromkeys(("ne", "!="), operator.ne),
    **dict.fromkeys(("gt", ">"), operator.gt),
    **dict.fromkeys(("lt", "<"), operator.lt),
    **dict.fromkeys(("ge", "gteq", ">="), operator.ge),
    **dict.fromkeys(("le", "lteq", "<="), operator.le),
}


def _compare(name: str, reader: Reader, arguments: Arguments, _: Keywords) -> Value:
    reader.opaque(*arguments)
    outcomes: set[bool] = set()
    for left, right in product(arguments[0], arguments[1]):
        outcomes |= _compared(name, left, right)
    return boolean(outcomes)


def _compared(name: str, left: Option, right: Option) -> set[bool]:
    work = COMPARISONS[name]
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
                    and not it.entity_set.covers(known.entity_id, known.keys)
                )
            ]
            outcomes |= {True} & {same for it in options for same in _compared("eq", item, it)}
            own = Value(item).literals
            if not (holder.exact and own and any(it.literals == own for it in holder.items)):
                outcomes |= {False}
        else:
            outcomes |= truth(computed(operator.contains, reader, [Value(holder), Value(item)], {}))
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
        return computed(str.startswith, reader, arguments, keywords)
    reader.opaque(*arguments)
    return BOOLEAN


def _is_kind(
    test: Callable[[Option], bool], reader: Reader, arguments: Arguments, _: Keywords
) -> Value:
    reader.counted(arguments[0])
    known = (Literal, Undefined, Items, Fields)
    sure = all(isinstance(it, known) for it in arguments[0])
    return boolean(map(test, arguments[0])) if sure else BOOLEAN


def default(reader: Reader, arguments: Arguments, keywords: Keywords) -> Value:
    """Return what the filter `default` gives."""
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


CONDITION_FUNCTIONS: dict[str, Function] = {
    **{name: partial(_compare, name) for name in COMPARISONS},
    **{name: partial(_matches, name) for name in ("match", "search", "startswith")},
    **dict.fromkeys(("default", "d"), default),
    "in": _is_in,
    "iif": _iif,
    "defined": partial(_is_kind, lambda it: not isinstance(it, Undefined)),
    "undefined": partial(_is_kind, lambda it: isinstance(it, Undefined)),
    "none": partial(_is_kind, lambda it: it == Literal(None)),
}
