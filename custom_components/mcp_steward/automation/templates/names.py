"""What a template names outright, as opposed to what it could arrive at."""

from collections.abc import Iterator
from functools import lru_cache

from jinja2 import TemplateSyntaxError, nodes

from ...model.values import ENTITY_ID
from .syntax import TooLargeError, parse

_PLACE_FUNCTIONS = {
    f"{place}_{what}": place
    for place in ("area", "floor", "label", "device")
    for what in ("entities", "devices", "areas")
}
_ENTITY_FUNCTIONS = frozenset(
    {"states", "is_state", "has_value", "state_translated"}
    | {"state_attr", "is_state_attr", "state_attr_translated"}
)
# What these are given is a piece of an id, or a pattern.
_ON_TEXT = frozenset(
    {"startswith", "endswith", "match", "search", "contains", "replace", "split", "format", "find"}
    | {"removeprefix", "lstrip", "regex_match", "regex_search", "regex_replace", "regex_findall"}
)


@lru_cache(maxsize=4096)
def names_in(text: str) -> tuple[tuple[str, str], ...]:
    """Return such as `("entity", "light.hall")` and `("area", "hall")`.

    The kind `maybe` is for a text that has the shape of an entity id, and is not read as one here.
    """
    try:
        found = {*_names(parse(text), is_piece=False)}
    except TemplateSyntaxError, RecursionError, TooLargeError:
        return ()
    return tuple(sorted(it for it in found if it[0] != "maybe" or ("entity", it[1]) not in found))


def _text(node: nodes.Node | None) -> str | None:
    return node.value if isinstance(node, nodes.Const) and isinstance(node.value, str) else None


def _invocation(node: nodes.Node) -> tuple[str, list[nodes.Expr]]:
    """Read a function, a method, a filter or a test as a name and its arguments."""
    if isinstance(node, nodes.Call):
        return getattr(node.node, "name", None) or getattr(node.node, "attr", ""), node.args
    if isinstance(node, (nodes.Filter, nodes.Test)) and node.node is not None:
        return node.name, [node.node, *node.args]
    return "", []


def _path(node: nodes.Node) -> list[str]:
    """Read `states.light['hall']` as its names, up to the first that is computed."""
    if isinstance(node, nodes.Name):
        return [node.name]
    if isinstance(node, (nodes.Getattr, nodes.Getitem)) and (start := _path(node.node)):
        name = node.attr if isinstance(node, nodes.Getattr) else _text(node.arg)
        return [*start, *name.split(".")] if name else []
    return []


def _names(node: nodes.Node, *, is_piece: bool) -> Iterator[tuple[str, str]]:
    name, arguments = _invocation(node)
    if arguments and (first := _text(arguments[0])):
        if name in _PLACE_FUNCTIONS:
            yield _PLACE_FUNCTIONS[name], first
        elif name in _ENTITY_FUNCTIONS and ENTITY_ID.fullmatch(first.lower()):
            yield "entity", first.lower()
    path = _path(node)
    if (
        len(path) == 3
        and path[0] == "states"
        and ENTITY_ID.fullmatch(dotted := ".".join(path[1:]).lower())
    ):
        yield "entity", dotted
    if not is_piece and ENTITY_ID.fullmatch(whole := _text(node) or "") and not whole.endswith("_"):
        yield "maybe", whole
    takes_pieces = (
        isinstance(node, (nodes.Concat, nodes.Add, nodes.Mod))
        or not _ON_TEXT.isdisjoint([name, *map(_text, arguments)])
        or (is_piece and isinstance(node, nodes.Tuple))
    )
    searched = isinstance(node, nodes.Compare) and node.ops[0].op in ("in", "notin") and node.expr
    for child in node.iter_child_nodes():
        yield from _names(child, is_piece=takes_pieces or child is searched)
