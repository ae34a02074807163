"""What a template reads, from its syntax alone. Parsing evaluates nothing, unlike compiling."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from jinja2 import Environment, TemplateSyntaxError, nodes

from ..model.effects import ANY
from ..model.values import ENTITY_ID

STATE = ""
TRIGGERING = "trigger"
"""Stands for the entity that set the automation off."""

_PARSER = Environment(extensions=["jinja2.ext.loopcontrols", "jinja2.ext.do"], autoescape=False)  # noqa: S701
_STATE_READERS = frozenset({"states", "is_state", "has_value", "state_translated"})
_ATTRIBUTE_READERS = frozenset({"state_attr", "is_state_attr", "state_attr_translated"})
_OBJECT_READERS = frozenset({"expand", "closest"})
_READERS = _STATE_READERS | _ATTRIBUTE_READERS | _OBJECT_READERS
_PLAIN_PARTS = frozenset(
    {
        "state",
        "state_with_unit",
        "name",
        "entity_id",
        "object_id",
        "domain",
        "context",
        "last_changed",
        "last_updated",
        "last_reported",
    }
)
_PLACE_READERS = {
    f"{place}_{what}": place
    for place in ("area", "floor", "label", "device")
    for what in ("entities", "devices", "areas")
}
_SIEVES = frozenset({"selectattr", "rejectattr", "sort", "unique", "reverse", "list"})
_ENDINGS = frozenset({"count", "length", "map"})
_HEAVY = (nodes.Pow, nodes.For, nodes.Macro)
_FOLDED = (nodes.Mul, nodes.Mod, nodes.Filter, nodes.Test)


@dataclass(frozen=True, slots=True)
class Reading:
    """The facts about one template."""

    reads: frozenset[tuple[str, str]] = frozenset()
    """An entity, `light.*`, `*` or `TRIGGERING`, with `STATE`, an attribute's name or `*`."""
    names: frozenset[tuple[str, str]] = frozenset()
    """What it names outright, such as `("entity", "light.hall")` or `("area", "hall")`."""
    heavy: bool = False
    """Whether compiling or rendering it could take long."""


@lru_cache(maxsize=2048)
def read_template(text: str) -> Reading:
    """Analyse a template. One that does not parse reads nothing: Home Assistant refuses it."""
    try:
        tree = _PARSER.parse(text)
        reads = frozenset(_reads(tree))
        names = {("entity", entity) for entity, _ in reads if ENTITY_ID.fullmatch(entity)}
        heavy = any(True for _ in tree.find_all(_HEAVY)) or any(
            map(_is_folded, tree.find_all(_FOLDED))
        )
        return Reading(reads, frozenset({*names, *_names(tree)}), heavy)
    except TemplateSyntaxError:
        return Reading()
    except RecursionError:
        return Reading(frozenset({(ANY, ANY)}), heavy=True)


def _is_folded(node: nodes.Node) -> bool:
    """Jinja works out what has only constants when it compiles."""
    return node.find(nodes.Name) is None and getattr(node, "name", None) not in _READERS


def _text(node: nodes.Node | None) -> str | None:
    return node.value if isinstance(node, nodes.Const) and isinstance(node.value, str) else None


def _invocation(node: nodes.Node) -> tuple[str, list[nodes.Expr]] | None:
    """Read a function, a filter or a test as a name and its arguments."""
    if isinstance(node, nodes.Call) and isinstance(node.node, nodes.Name):
        return node.node.name, [*node.args, *(it.value for it in node.kwargs)]
    if isinstance(node, (nodes.Filter, nodes.Test)) and node.node is not None:
        return node.name, [node.node, *node.args, *(it.value for it in node.kwargs)]
    return None


def _chain(node: nodes.Node) -> list[str] | None:
    """Read `a.b['c']` as its parts, with `*` for one that is computed."""
    if isinstance(node, nodes.Name):
        return [node.name]
    if isinstance(node, (nodes.Getattr, nodes.Getitem)) and (start := _chain(node.node)):
        return [*start, node.attr if isinstance(node, nodes.Getattr) else _text(node.arg) or ANY]
    return None


def _reads(node: nodes.Node) -> Iterator[tuple[str, str]]:
    children = list(node.iter_child_nodes())
    name, arguments = _invocation(node) or ("", [])
    if sifted := _sifted(node):
        yield from sifted[0]
        children = sifted[1]
    elif name in _READERS:
        entity = (_text(arguments[0]) or ANY).lower() if arguments else ANY
        if name in _OBJECT_READERS:
            # They hand out whole states, of members that only a run would tell.
            yield ANY, ANY
        else:
            attribute = (_text(arguments[1]) or ANY) if len(arguments) > 1 else ANY
            first = _chain(arguments[0]) if arguments else None
            yield (
                TRIGGERING if first == ["trigger", "entity_id"] else entity,
                STATE if name in _STATE_READERS else attribute,
            )
        children = list(arguments)
    elif (parts := _chain(node)) is not None:
        yield from _chain_reads(parts)
        children = [
            it.arg for it in (node, *node.find_all(nodes.Getitem)) if isinstance(it, nodes.Getitem)
        ]
    elif (text := _text(node)) in _READERS:
        # Named as text, for `map` or `select` to call.
        yield ANY, STATE if text in _STATE_READERS else ANY
    for child in children:
        yield from _reads(child)


def _sifted(node: nodes.Node) -> tuple[list[tuple[str, str]], list[nodes.Node]] | None:
    """Read states that are filtered and then counted or mapped, which shows only the parts named."""
    if not (isinstance(node, nodes.Filter) and node.name in _ENDINGS):
        return None
    parts, others = {STATE}, list[nodes.Node]()
    source: nodes.Node | None = node
    while isinstance(source, nodes.Filter) and source.name in (
        _ENDINGS if source is node else _SIEVES
    ):
        named = [it.value for it in source.kwargs if it.key == "attribute"]
        named += source.args[:1] if source.name.endswith("attr") else []
        texts = [_text(it) for it in named]
        by_position = source.args and not source.name.endswith("attr")
        if (
            None in texts
            or by_position
            or source.dyn_args
            or source.dyn_kwargs
            or (source.name == "map" and not named)
        ):
            return None
        parts.update(_part(str(text).split(".")) for text in texts)
        others += [*source.args, *source.kwargs]
        source = source.node
    name, arguments = (_invocation(source) if source else None) or ("", [])
    chain = _chain(source) if source else None
    if name == "expand":
        return [(ANY, part) for part in parts], [*others, *arguments]
    if chain and chain[0] == "states" and len(chain) <= 2 and ANY not in chain:
        return [(entity, part) for entity, _ in _chain_reads(chain) for part in parts], others
    return None


def _chain_reads(parts: list[str]) -> Iterator[tuple[str, str]]:
    root, *rest = parts
    if root == "states":
        rest = ".".join(rest).split(".") if rest else []
        domain, object_id = (*rest, ANY, ANY)[:2]
        yield ANY if domain == ANY else f"{domain}.{object_id}", _part(rest[2:])
    elif root in _READERS:
        yield ANY, ANY
    elif root in ("trigger", "wait"):
        rest = rest[1:] if root == "wait" and rest[:1] == ["trigger"] else rest
        if not rest or rest[0] in ("to_state", "from_state", "event", ANY):
            yield TRIGGERING, _part(rest[1:])


def _part(rest: list[str]) -> str:
    if rest and rest[0] in _PLAIN_PARTS:
        return STATE
    named = len(rest) > 1 and rest[0] == "attributes" and not hasattr(dict, rest[1])
    return rest[1] if named else ANY


def _names(tree: nodes.Template) -> Iterator[tuple[str, str]]:
    for node in tree.find_all((nodes.Call, nodes.Filter)):
        name, arguments = _invocation(node) or ("", [])
        if name in _PLACE_READERS and arguments and (text := _text(arguments[0])):
            yield _PLACE_READERS[name], text
    pieces = {
        id(part)
        for node in tree.find_all((nodes.Concat, nodes.Add))
        for part in node.iter_child_nodes()
    }
    for constant in tree.find_all(nodes.Const):
        whole = "" if id(constant) in pieces else _text(constant) or ""
        if ENTITY_ID.fullmatch(whole) and not whole.endswith("_"):
            yield "maybe", whole
