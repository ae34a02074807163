"""Walking a template's syntax tree with every value that each variable can have."""

from ast import literal_eval
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, reduce
import re
from typing import Any

from jinja2 import TemplateSyntaxError, nodes

from homeassistant.helpers.template import TemplateEnvironment

from ..scopes import READS_ALL
from . import functions
from .context import Context, Reading
from .narrowing import demands, narrowed, tests_for
from .objects import Active, Reader
from .syntax import TooLargeError, parse
from .values import (
    BOOLEAN,
    EMPTY,
    UNDEFINED,
    WORD,
    Entity,
    Fields,
    Items,
    Literal,
    Opaque,
    Option,
    Pattern,
    Place,
    Serialized,
    Source,
    States,
    Undefined,
    Value,
    boolean,
    concatenated,
    constant,
    inside,
    mapping,
    several,
    truth,
    union,
    unknown,
    without_long_lists,
    word,
)

_MOST_NODES = 60_000
_MOST_SIZE = 4000
_ROUNDS = 3
_BUILT_ID = re.compile(r"[a-z_]+\.[\w*?]+")
_NUMBER = re.compile(r"[+-]?(?!0\d)\d{1,18}(\.\d*)?")

type Variables = dict[str, Value]


class _UnfollowedError(Exception):
    """The template has a statement that we do not follow."""


@cache
def _globals() -> frozenset[str]:
    return frozenset({*TemplateEnvironment(None).globals, *functions.READERS, "now", "utcnow"})


def read_template(
    text: str, context: Context | None = None, *, macros_too: bool = False
) -> Reading:
    """Return what a template can give, as Home Assistant parses its result, and what it can read.

    `macros_too` also reads the macros that it defines, as if others called them with anything.
    """
    context = context or Context()
    walk = _Walk(Reader(context))
    try:
        if context.budget.left <= 0:
            raise TooLargeError  # noqa: TRY301
        defined: Variables = {}
        result = walk.result(walk.block(parse(text).body, defined, EMPTY, strip=True))
        walk.reader.opaque(*(defined.values() if macros_too else ()))
    except TemplateSyntaxError:
        # Home Assistant refuses it.
        return Reading(UNDEFINED, version=hash(text))
    except (RecursionError, TooLargeError, _UnfollowedError) as err:
        given = [context.others, *(it.value for it in context.variables.values())]
        return Reading(
            unknown(*given, Value(Pattern(source=Source.HELPER))),
            frozenset({READS_ALL}),
            hash((text, *(it.version for it in context.variables.values()))),
            too_large=not isinstance(err, _UnfollowedError),
        )
    finally:
        context.budget.left -= walk.visited
    used = walk.used.values()
    return Reading(
        result,
        frozenset(walk.reader.reads).union(*(it.reads for it in used)),
        hash((text, *(it.version for it in used))),
        frozenset(filter(_BUILT_ID.fullmatch, walk.reader.built)),
        any(it.too_large for it in used),
    )


@dataclass(frozen=True)
class _Function(Active):
    name: str

    def escape(self, reader: Reader) -> None:
        if self.name in functions.READERS:
            super().escape(reader)


@dataclass(eq=False)
class _Macro(Active):
    node: nodes.Macro
    variables: Variables
    walk: _Walk
    sees_context: bool

    def escape(self, reader: Reader) -> None:
        anything = unknown(reader.context.others)
        reader.opaque(self.walk.call_macro(self, [anything] * len(self.node.args), {}))


@dataclass(eq=False)
class _Namespace(Active):
    """A namespace or an imported file. An assignment adds to what an attribute can be."""

    attributes: Variables
    others: Value = UNDEFINED

    def escape(self, reader: Reader) -> None:
        reader.opaque(*self.attributes.values())


@dataclass
class _Walk:
    reader: Reader
    visited: int = 0
    used: dict[str, Reading] = field(default_factory=dict)
    """The variables from outside that were looked up."""
    sees_context: bool = True
    _calls: list[nodes.Macro] = field(default_factory=list)
    _results: dict[Any, Value] = field(default_factory=dict)
    _modules: dict[tuple[str, bool], _Namespace] = field(default_factory=dict)
    _namespaces: dict[int, _Namespace] = field(default_factory=dict)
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

    def result(self, output: Value) -> Value:
        """Return what Home Assistant makes of the text that a template has written."""
        self.reader.opaque(output)
        found: list[Option] = []
        for it in output:
            if isinstance(it, Literal):
                found += _parsed(str(it.value).strip(), it.source)
            elif isinstance(it, Serialized) and it.form == "repr":
                found += it.value
                # With a time or a state object in it, it stays a text.
                if not (self.reader.context.trusted or _is_plain(it.value)):
                    found += unknown(it.value)
            elif isinstance(it, Pattern):
                parts = "\0".join(it.parts).strip().split("\0")
                found.append(replace(it, parts=tuple(parts)))
            else:
                found.append(it)
        return Value(*found)

    def block(
        self, body: Iterable[nodes.Node], variables: Variables, output: Value, *, strip: bool
    ) -> Value:
        """Run statements, and return the output so far. With `strip`, outer blanks do not count."""
        for node in body:
            if isinstance(node, nodes.Output):
                for part in node.nodes:
                    output = self._written(output, self.value(part, variables), strip=strip)
                if len(node.nodes) > 1:
                    functions.built(self.reader, output)
            elif isinstance(node, nodes.If):
                output = self._if([node, *node.elif_], node.else_, variables, output, strip=strip)
            elif isinstance(node, nodes.For):
                output = self._written(output, self._for(node, variables), strip=strip)
            else:
                self._statement(node, variables)
        return output

    def _written(self, output: Value, value: Value, *, strip: bool) -> Value:
        self.reader.opaque(value)
        found: list[Option] = []
        for before in output:
            is_blank = before == Literal("") or (strip and _is_blank(before))
            for it in value:
                if is_blank and not isinstance(it, (Literal, Undefined)):
                    whole = isinstance(it, (Items, Fields))
                    keeps = isinstance(it, (Pattern, Serialized)) or _is_id(it)
                    found += (
                        [Serialized(Value(it), "repr") if whole else it]
                        if whole or keeps
                        else unknown(Value(it))
                    )
                elif strip and _is_blank(it) and not isinstance(before, (Literal, Pattern)):
                    found.append(before)
                else:
                    found += concatenated(
                        EMPTY if is_blank and not self._calls else Value(before), Value(it)
                    )
        return self._bounded(Value(*found))

    def _if(
        self,
        arms: Sequence[nodes.If],
        otherwise: Sequence[nodes.Node],
        variables: Variables,
        output: Value,
        *,
        strip: bool,
    ) -> Value:
        ends: list[tuple[Variables, Value]] = []
        start = dict(variables)
        for arm in (*arms, None):
            taken, inner = self._taken(arm.test, start) if arm else ({True}, start)
            if True in taken:
                # Macros hold on to this very dictionary.
                variables.clear()
                variables.update(inner)
                written = self.block(arm.body if arm else otherwise, variables, output, strip=strip)
                ends.append((dict(variables), written))
            if False not in taken:
                break
        for name in dict.fromkeys(name for own, _ in ends for name in own):
            values = [own[name] if name in own else self._name(name, {}) for own, _ in ends]
            same = all(it is values[0] for it in values)
            variables[name] = values[0] if same else self._bounded(union(values))
        return self._bounded(union(it for _, it in ends))

    def _for(self, node: nodes.For, variables: Variables) -> Value:
        """Run the body until no namespace learns anything new, and return what the loop writes."""
        if node.recursive:
            raise _UnfollowedError
        items = self._bounded(self.reader.elements(self.value(node.iter, variables)))
        outputs = [self.block(node.else_, dict(variables), EMPTY, strip=False)]
        widening = self._widening
        for number in range(_ROUNDS * 4 if items.options else 0):
            inner, before = (
                {**variables, "loop": mapping({"index": WORD}, unknown(items))},
                self._assignments,
            )
            self._assign(node.target, items, inner)
            taken, inner = self._taken(node.test, inner) if node.test else ({True}, inner)
            self.reader.counted(inner.get(getattr(node.target, "name", ""), items))
            self._widening = widening or number >= _ROUNDS - 1
            if True in taken:
                outputs.append(self.block(node.body, inner, EMPTY, strip=False))
            if self._assignments == before:
                break
        else:
            if items.options:
                raise TooLargeError
        self._widening = widening
        written = union(outputs)
        if any(it.attr in ("previtem", "nextitem") for it in node.find_all(nodes.Getattr)):
            self.reader.opaque(items)
        return (
            EMPTY
            if all(map(_is_blank, written)) and self.reader.context.trusted
            else unknown(written)
        )

    def _statement(self, node: nodes.Node, variables: Variables) -> None:
        if isinstance(node, nodes.Assign):
            self._assign(node.target, self.value(node.node, variables), variables)
        elif isinstance(node, nodes.AssignBlock) and node.filter is None:
            text = self.block(node.body, dict(variables), EMPTY, strip=False)
            self._assign(node.target, text, variables)
        elif isinstance(node, nodes.Macro):
            variables[node.name] = Value(_Macro(node, variables, self, self.sees_context))
        elif isinstance(node, nodes.Import):
            variables[node.target] = Value(self._module(node, variables))
        elif isinstance(node, nodes.FromImport):
            module = self._module(node, variables)
            for it in node.names:
                name, alias = it if isinstance(it, tuple) else (it, it)
                variables[alias] = module.attributes.get(name, UNDEFINED)
        elif isinstance(node, nodes.ExprStmt):
            self.reader.opaque(self.value(node.node, variables))
        elif not isinstance(node, (nodes.Break, nodes.Continue)):
            raise _UnfollowedError

    def _module(self, node: nodes.Import | nodes.FromImport, variables: Variables) -> _Namespace:
        names = self.value(node.template, variables).texts
        if not names or len(names) > 1:
            raise _UnfollowedError
        if (source := self.reader.context.macros.sources.get(names[0])) is None:
            if self.reader.context.trusted:
                # The template fails here.
                return _Namespace({})
            raise _UnfollowedError
        if (key := (names[0], node.with_context)) not in self._modules or node.with_context:
            module = self._modules[key] = _Namespace(dict(variables) if node.with_context else {})
            outer, self.sees_context = self.sees_context, self.sees_context and node.with_context
            self.block(parse(source).body, module.attributes, EMPTY, strip=True)
            self.sees_context = outer
        return self._modules[key]

    def _assign(self, target: nodes.Node, value: Value, variables: Variables) -> None:
        if isinstance(target, nodes.Name):
            variables[target.name] = value
        elif isinstance(target, nodes.Tuple):
            for index, part in enumerate(target.items):
                self._assign(part, self.reader.lookup(value, constant(index)), variables)
        elif isinstance(target, nodes.NSRef):
            for it in self._name(target.name, variables):
                if isinstance(it, _Namespace):
                    self._add(it, target.attr, value)
                else:
                    self.reader.opaque(value)

    def _add(self, namespace: _Namespace, name: str, value: Value) -> None:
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
                return functions.built(reader, reduce(self._sum, terms))
            reader.opaque(*terms)
            return functions.built(reader, reduce(concatenated, terms, EMPTY))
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
            self.reader.lookup(Value(*(it for it in value if not isinstance(it, _Namespace))), key)
        ]
        for it in value:
            if isinstance(it, _Namespace):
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
        if isinstance(callee, _Macro):
            return self.call_macro(callee, arguments, keywords)
        if callee == _Function("namespace") and not arguments:
            # One for each place in the source, so that a loop around it comes to rest.
            namespace = self._namespaces.setdefault(id(node), _Namespace({}))
            for name, value in keywords.items():
                self._add(namespace, name, value)
            return Value(namespace)
        if isinstance(callee, (_Function, States)):
            name = callee.name if isinstance(callee, _Function) else "states"
            return functions.apply(self.reader, name, arguments, keywords)
        # An undefined name may be a function that only a running Home Assistant adds.
        return self.reader.opaque(Value(callee), *arguments, *keywords.values())

    def call_macro(self, macro: _Macro, arguments: Sequence[Value], keywords: Variables) -> Value:
        """Return what a macro writes."""
        node, names = macro.node, [it.name for it in macro.node.args]
        if depth := self._calls.count(node):
            # One call with unknown arguments stands for all deeper ones.
            anything = self.reader.opaque(*arguments, *keywords.values())
            if depth > 1:
                return anything
            arguments, keywords = [anything] * len(names), {}
        key = (macro, tuple(arguments), tuple(keywords.items()), *macro.variables.values())
        if (key := (*key, self._assignments)) in self._results:
            return self._results[key]
        extra = self.reader.opaque(
            *arguments[len(names) :], *(keywords[it] for it in keywords if it not in names)
        )
        given = dict(zip(names, arguments, strict=False)) | keywords
        inner = {
            **macro.variables,
            "varargs": extra,
            "kwargs": extra,
            **dict.fromkeys(names, UNDEFINED),
            **given,
        }
        outer, self.sees_context = self.sees_context, macro.sees_context
        self._calls.append(node)
        for name, default in zip(names[::-1], node.defaults[::-1], strict=False):
            if name not in given or any(isinstance(it, (Pattern, Undefined)) for it in given[name]):
                inner[name] = union([given.get(name, Value()), self.value(default, inner)])
        self._results[key] = self.block(node.body, inner, EMPTY, strip=self.reader.context.trusted)
        self._calls.pop()
        self.sees_context = outer
        return self._results[key]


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


def _is_blank(option: Option) -> bool:
    return isinstance(option, Undefined) or (
        isinstance(option, Literal) and isinstance(option.value, str) and not option.value.strip()
    )


def _is_id(option: Option) -> bool:
    return isinstance(option, Place) or (isinstance(option, Entity) and not option.is_state)


def _is_text(value: Value) -> bool:
    return all(
        _is_id(it)
        or (isinstance(it, Literal) and isinstance(it.value, str))
        or (isinstance(it, Pattern) and any(it.parts))
        for it in value
    )


def _is_plain(value: Value) -> bool:
    """Tell whether Python can read the value back from its text."""
    return all(
        isinstance(it, Literal)
        or _is_id(it)
        or (isinstance(it, Pattern) and it.source is Source.FIXED)
        or (isinstance(it, Items) and all(map(_is_plain, it.items)))
        or (isinstance(it, Fields) and all(map(_is_plain, [*inside(it)][:-1])))
        for it in value
    )


def _parsed(text: str, source: Source) -> Value:
    if (
        text in ("True", "False", "None")
        or _NUMBER.fullmatch(text)
        or text.startswith(("[", "{", "("))
    ):
        try:
            return constant(literal_eval(text), source)
        except ValueError, TypeError, SyntaxError, MemoryError:
            pass
    return constant(text, source)
