"""What a test on an entity's id, domain or device class says about which entity it is."""

from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
import re

from jinja2 import nodes

from ...model.effects import ANY
from ...model.values import ENTITY_ID
from ..entity_sets import EntitySet, Test, place_key
from .values import Entity, Items, Literal, Value, entities, union

_SIMPLE_REGEX = re.compile(r"(\^?)((?:\w|\\\.|\.[*+]?|\\[dw][*+]?)*)(\$?)")
_REGEX_PART = re.compile(r"\\\.|(?:\.|\\[dw])[*+]?")
_ONE_GROUP = re.compile(r"([^()|]*)\((?:\?:)?([^()]*)\)([^()|]*)")
_PLAIN = re.compile(r"[\w.]*")
_EQUAL = frozenset({"eq", "==", "equalto"})
_UNEQUAL = frozenset({"ne", "!="})
_TEXT_GLOBS = {"startswith": "{}*", "endswith": "*{}", "contains": "*{}*"}
_ID_PARTS = {"entity_id": "{}", "object_id": "*.{}", "domain": "{}.*"}


def regex_globs(pattern: str, *, anchored: bool) -> list[str] | None:
    """Rewrite a simple regular expression as globs that match no less.

    Running the expression itself could take without end.
    """
    if group := _ONE_GROUP.fullmatch(pattern):
        arms = [f"{group[1]}{it}{group[3]}" for it in group[2].split("|")]
        if group[3].startswith(("*", "+", "?", "{")):
            return None
    else:
        arms = pattern.split("|")
    globs = []
    for arm in arms:
        if not (found := _SIMPLE_REGEX.fullmatch(arm)):
            return None
        body = _REGEX_PART.sub(
            lambda it: "." if it[0] == r"\." else ANY if it[0][-1] in "*+" else "?", found[2]
        )
        start = "" if anchored or found[1] else ANY
        globs.append(f"{start}{body}{'' if found[3] else ANY}".lower())
    return globs


def _listed(value: Value) -> list[str] | None:
    if not all(isinstance(it, Items) for it in value):
        return None
    return union(own for it in value if isinstance(it, Items) for own in it.items).texts


def tests_for(part: str, name: str, argument: Value, *, passes: bool) -> tuple[Test, ...]:
    """Return what holds for an entity whose part passes or fails a Jinja test."""
    if name in _UNEQUAL:
        name, passes = "eq", not passes
    texts = _listed(argument) if name == "in" else argument.texts
    if name == "in" and texts is None and part == "entity_id" and passes:
        entity_sets = entities(argument) if all(isinstance(it, Items) for it in argument) else []
        return entity_sets[0].tests if len(entity_sets) == 1 else ()
    if texts is None:
        return ()
    # Failing a test rules out only what the argument is sure to hold.
    first = argument.options[0]
    sure = len(argument.options) == 1 and (
        not isinstance(first, Items)
        or (first.exact and all(len(it.options) == 1 for it in first.items))
    )
    keys = _keys(part, name, texts, exact=not passes)
    if keys is None or not (passes or sure):
        return ()
    return EntitySet().narrowed(keys, negated=not passes).tests


def _keys(part: str, name: str, texts: list[str], *, exact: bool) -> list[str] | None:
    """Return keys that every passing entity has. If `exact`, no other entity has them."""
    if part == "attributes.device_class" and name in (*_EQUAL, "in"):
        return [place_key("device_class", it) for it in texts]
    if part not in _ID_PARTS:
        return None
    if name in ("match", "search") and not exact:
        found = [regex_globs(it, anchored=name == "match") for it in texts]
        globs = None if None in found else [it for own in found for it in own or ()]
    elif name in (*_EQUAL, "in", *_TEXT_GLOBS) and all(map(_PLAIN.fullmatch, texts)):
        globs = [_TEXT_GLOBS.get(name, "{}").format(it) for it in texts]
    else:
        globs = None
    return None if globs is None else [_ID_PARTS[part].format(it) for it in globs]


def narrowed(value: Value, part: str, tests: tuple[Test, ...]) -> Value:
    """Keep the entities of a value that can pass the tests. An empty part is the value itself."""
    if not tests:
        return value
    kept = []
    for it in value:
        if isinstance(it, Entity) and it.is_state == bool(part):
            kept.append(
                replace(
                    it, entity_set=EntitySet(tuple(dict.fromkeys((*it.entity_set.tests, *tests))))
                )
            )
        elif part or not isinstance(it, Literal) or _may_pass(str(it.value), tests):
            kept.append(it)  # type: ignore[arg-type]
    return Value(*kept)


def _may_pass(text: str, tests: tuple[Test, ...]) -> bool:
    """Try the tests that need nothing but the id."""
    return not ENTITY_ID.fullmatch(text) or all(
        any(fnmatchcase(text, key) for key in it.keys) != it.negated
        for it in tests
        if not any(":" in key for key in it.keys)
    )


def _chain(node: nodes.Node) -> tuple[str, str] | None:
    """Read `state.attributes.device_class` as its variable and the rest."""
    if isinstance(node, nodes.Name):
        return node.name, ""
    if isinstance(node, nodes.Getattr) and (start := _chain(node.node)):
        return start[0], f"{start[1]}.{node.attr}".lstrip(".")
    return None


def demands(test: nodes.Node) -> Iterator[tuple[str, str, str, nodes.Expr]]:
    """Yield what a condition demands of variables: the name, the part, a test and its argument."""
    subject: nodes.Node | None = None
    if isinstance(test, nodes.And):
        yield from demands(test.left)
        yield from demands(test.right)
    elif isinstance(test, nodes.Compare) and len(test.ops) == 1:
        subject, name, argument = test.expr, test.ops[0].op, test.ops[0].expr
        if name == "in" and isinstance(test.expr, nodes.Const):
            subject, name, argument = argument, "contains", test.expr
    elif isinstance(test, nodes.Test) and len(test.args) == 1 and not test.kwargs:
        subject, name, argument = test.node, test.name, test.args[0]
    elif (
        isinstance(test, nodes.Call)
        and isinstance(test.node, nodes.Getattr)
        and len(test.args) == 1
    ):
        subject, name, argument = test.node.node, test.node.attr, test.args[0]
    if subject and (chain := _chain(subject)):
        yield *chain, name, argument
