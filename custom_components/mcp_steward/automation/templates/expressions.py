"""Working out every value that an expression of a template can give."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, reduce

from jinja2 import nodes

from homeassistant.helpers.template import TemplateEnvironment

from ..entity_sets import READS_ALL
from . import functions
from .context import Reading
from .narrowing import demands, narrowed, tests_for
from .objects import Active, Reader
from .syntax import TooLargeError
from .texts import built
from .values import (
    BOOLEAN,
    EMPTY,
    UNDEFINED,
    WORD,
    Entity,
    Items,
    Literal,
    Opaque,
    Option,
    Pattern,
    Place,
    States,
    Value,
    boolean,
    concatenated,
    constant,
    mapping,
    several,
    truth,
    union,
    without_long_lists,
    word,
)

_MOST_NODES = 60_000


_MOST_SIZE = 4000


type Variables = dict[str, Value]


@cache
def _globals() -> frozenset[str]:
    return frozenset({*TemplateEnvironment(None).globals, *functions.READERS, "now", "utcnow"})


@dataclass(frozen=True)
class _Function(Active):
    name: str

    def escape(self, reader: Reader) -> None:
        if self.name in functions.READERS:
            super().escape(reader)


@dataclass(eq=False)
class Namespace(Active):
    """A namespace or an imported file. An assignment adds to what an attribute can be."""

    attributes: Variables

    def escape(self, reader: Reader) -> None:
        """Count all that it holds as read."""
        reader.opaque(*self.attributes.values())


class Macro(Active):
    """A macro that a template defines."""

    def call(self, arguments: Sequence[Value], keywords: Variables) -> Value:
        """Return the text that the macro can output."""
        raise NotImplementedError


@dataclass
class Expressions:
    """Evaluates the expressions of one template."""

    reader: Reader
    visited: int = 0
    used: dict[str, Reading] = field(default_factory=dict)
    """The variables from outside that were looked up."""
    sees_context: bool = True
    _namespaces: dict[int, Namespace] = field(default_factory=dict)
    _assignments: int = 0
    _widening: bool = False

    def _taken(self, test: nodes.Node, variables: Variables) -> tuple[set[bool], Variables]:
        """Return the ways that a condition can go, and the variables where it holds."""
        inner = variables
        for name, part, check, argument in demands(test):
            if any(isinstance(it, Entity) for it in inner.get(name, ())):
                given = self.value(argument, variables)
                tests = tests_for(part or "entity_id", check, given, passes=True)
                kept = narrowed(inner[name], part, tests)
                inner = {**inner, name: kept if kept.options else inner[name]}
        value = self.value(test, inner)
        self.reader.counted(value)
        sure = self.reader.context.trusted and inner is variables
        return (truth(value) if sure else set()) or {True, False}, inner

    def _add(self, namespace: Namespace, name: str, value: Value) -> None:
        old = namespace.attributes.get(name, Value())
        if (new := self._bounded(_merged([old, value]))) != old and self._widening:
            anything = self.reader.opaque(new)
            new = old if old == anything else anything
        if new != old:
            namespace.attributes[name] = new
            self._assignments += 1

    def _bounded(self, value: Value) -> Value:
        value = without_long_lists(value)
        return self.reader.opaque(value) if value.size > _MOST_SIZE else value

    def _name(self, name: str, variables: Variables) -> Value:
        context = self.reader.context
        if name in variables:
            return variables[name]
        if self.sees_context and name in context.variables:
            self.used[name] = context.variables[name]
            return self.used[name].value
        others = context.others if self.sees_context else UNDEFINED
        if name == "states":
            return Value(States())
        if name in _globals():
            return Value(_Function(name), *(() if others == UNDEFINED else others))
        return others

    def value(self, node: nodes.Node, variables: Variables) -> Value:
        """Return what an expression can give."""
        self.visited += 1
        if self.visited > _MOST_NODES:
            raise TooLargeError
        if isinstance(node, (nodes.Const, nodes.TemplateData)):
            return constant(node.value if isinstance(node, nodes.Const) else node.data)
        if isinstance(node, nodes.Name):
            return self._name(node.name, variables)
        if isinstance(node, (nodes.Call, nodes.Filter, nodes.Test)):
            return self._bounded(self._invoked(node, variables))
        if isinstance(node, (nodes.CondExpr, nodes.And, nodes.Or, nodes.Not, nodes.Compare)):
            return self._bounded(self._decided(node, variables))
        return self._bounded(self._composed(node, variables))

    def _composed(self, node: nodes.Node, variables: Variables) -> Value:  # noqa: PLR0911
        reader = self.reader
        if isinstance(node, nodes.Getattr):
            return self._lookup(self.value(node.node, variables), constant(node.attr))
        if isinstance(node, nodes.Dict):
            pairs = [
                (self.value(it.key, variables), self.value(it.value, variables))
                for it in node.items
            ]
            if all(len(key.literals or ()) == 1 for key, _ in pairs):
                return mapping({(key.literals or [])[0]: it for key, it in pairs})
            return reader.opaque(*(it for pair in pairs for it in pair))
        if isinstance(node, (nodes.Add, nodes.Concat)):
            terms = [self.value(it, variables) for it in _terms(node)]
            if isinstance(node, nodes.Add):
                return built(reader, reduce(self._sum, terms))
            reader.opaque(*terms)
            return built(reader, reduce(concatenated, terms, EMPTY))
        parts = [self.value(it, variables) for it in node.iter_child_nodes()]
        if isinstance(node, nodes.Getitem) and not isinstance(node.arg, nodes.Slice):
            return self._lookup(*parts)
        if isinstance(node, (nodes.List, nodes.Tuple)):
            return Value(Items(tuple(parts), exact=isinstance(node, nodes.List)))
        if (
            isinstance(node, nodes.Mod)
            and parts[0].texts
            and not isinstance(node.right, nodes.Tuple)
        ):
            return functions.apply(reader, "format", parts, {})
        result = reader.opaque(*parts)
        return (
            word(result)
            if isinstance(node, (nodes.Div, nodes.FloorDiv, nodes.Pow, nodes.Neg))
            else result
        )

    def _lookup(self, value: Value, key: Value) -> Value:
        found = [
            self.reader.lookup(Value(*(it for it in value if not isinstance(it, Namespace))), key)
        ]
        for it in value:
            if isinstance(it, Namespace):
                found += (it.attributes.get(name, UNDEFINED) for name in key.texts or it.attributes)
        return union(found)

    def _sum(self, left: Value, right: Value) -> Value:
        if all(isinstance(it, Items) for it in (*left, *right)):
            return _merged([several(Value()), left, right])
        result = self.reader.opaque(left, right)
        if _is_text(left) or _is_text(right):
            return concatenated(left, right)
        numbers = all(it == WORD.options[0] or isinstance(it, Literal) for it in (*left, *right))
        return (
            word(result)
            if numbers and not any(map(_is_text, map(Value, (*left, *right))))
            else result
        )

    def _decided(self, node: nodes.Node, variables: Variables) -> Value:
        if isinstance(node, nodes.CondExpr):
            taken, inner = self._taken(node.test, variables)
            arms = [self.value(node.expr1, inner)] if True in taken else []
            if False in taken:
                arms.append(self.value(node.expr2, variables) if node.expr2 else UNDEFINED)
            return union(arms)
        if isinstance(node, nodes.Compare):
            left, outcomes = self.value(node.expr, variables), BOOLEAN
            for operand in node.ops:
                right = self.value(operand.expr, variables)
                outcomes = functions.apply(
                    self.reader, operand.op.removeprefix("not"), [left, right], {}
                )
                if operand.op == "notin":
                    outcomes = boolean(not it for it in truth(outcomes))
                left = right
            return outcomes if len(node.ops) == 1 else BOOLEAN
        first = self.value(next(node.iter_child_nodes()), variables)
        self.reader.counted(first)
        if not isinstance(node, (nodes.And, nodes.Or)):
            return boolean(not it for it in truth(first))
        # The left side is the result where it decides.
        deciding = isinstance(node, nodes.Or)
        if self.reader.context.trusted and truth(first) == {deciding}:
            return first
        kept = [it for it in first if deciding in truth(Value(it))]
        if not deciding:
            kept = [it if isinstance(it, Literal) else Literal(value=False) for it in kept]
        return Value(*kept, *self.value(node.right, variables))

    def _invoked(self, node: nodes.Call | nodes.Filter | nodes.Test, variables: Variables) -> Value:
        reader = self.reader
        arguments = [self.value(it, variables) for it in node.args]
        keywords = {str(it.key): self.value(it.value, variables) for it in node.kwargs}
        spread = [self.value(it, variables) for it in (node.dyn_args, node.dyn_kwargs) if it]
        if isinstance(node, nodes.Call) and isinstance(node.node, nodes.Getattr):
            subject = self.value(node.node.node, variables)
            if not (spread or any(isinstance(it, (Opaque, States)) for it in subject)):
                return functions.method(reader, subject, node.node.attr, arguments, keywords)
            subject = self._lookup(subject, constant(node.node.attr))
        else:
            subject = self.value(node.node, variables) if node.node else UNDEFINED
        if spread:
            if not isinstance(node, nodes.Call):
                reader.reads.add(READS_ALL)
            return reader.opaque(subject, *arguments, *keywords.values(), *spread)
        if isinstance(node, nodes.Call):
            # A variable that hides a function holds data, which cannot be called.
            callees = [it for it in subject if isinstance(it, (Opaque, States))] or subject
            return union(self._called(node, it, arguments, keywords) for it in callees)
        if isinstance(node, nodes.Test) and node.name not in functions.TESTS:
            reader.opaque(subject, *arguments, *keywords.values())
            return BOOLEAN
        return functions.apply(reader, node.name, [subject, *arguments], keywords)

    def _called(
        self, node: nodes.Call, callee: Option, arguments: list[Value], keywords: Variables
    ) -> Value:
        if isinstance(callee, Macro):
            return callee.call(arguments, keywords)
        if callee == _Function("namespace") and not arguments:
            # One for each place in the source, so that a loop around it comes to rest.
            namespace = self._namespaces.setdefault(id(node), Namespace({}))
            for name, value in keywords.items():
                self._add(namespace, name, value)
            return Value(namespace)
        if isinstance(callee, (_Function, States)):
            name = callee.name if isinstance(callee, _Function) else "states"
            return functions.apply(self.reader, name, arguments, keywords)
        # An undefined name may be a function that only a running Home Assistant adds.
        return self.reader.opaque(Value(callee), *arguments, *keywords.values())


def _terms(node: nodes.Node) -> list[nodes.Node]:
    """Flatten `a + b + c`, so that only the whole counts as an id that was put together."""
    if isinstance(node, nodes.Concat):
        return list(node.nodes)
    terms: list[nodes.Node] = []
    while isinstance(node, nodes.Add):
        terms.append(node.right)
        node = node.left
    return [node, *reversed(terms)]


def _merged(values: Iterable[Value]) -> Value:
    """Return a union in which all lists are one, so that a list that grows stays one option."""
    options = union(values).options
    lists = [it for it in options if isinstance(it, Items)]
    if len(lists) < 2:
        return Value(*options)
    items = without_long_lists(union(own for it in lists for own in it.items))
    return Value(*several(items), *(it for it in options if not isinstance(it, Items)))


def is_id(option: Option) -> bool:
    """Tell whether an option is the id of some entity or place."""
    return isinstance(option, Place) or (isinstance(option, Entity) and not option.is_state)


def _is_text(value: Value) -> bool:
    return all(
        is_id(it)
        or (isinstance(it, Literal) and isinstance(it.value, str))
        or (isinstance(it, Pattern) and any(it.parts))
        for it in value
    )
