"""Walking a template's syntax tree with every value that each variable can have."""

from ast import literal_eval
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
import re
from typing import Any

from jinja2 import TemplateSyntaxError, nodes

from ..entity_sets import READS_ALL
from .context import Context, Reading
from .expressions import Expressions, Macro, Namespace, Variables, is_id
from .objects import Reader
from .syntax import TooLargeError, parse
from .texts import built
from .values import (
    EMPTY,
    UNDEFINED,
    WORD,
    Fields,
    Items,
    Literal,
    Option,
    Pattern,
    Serialized,
    Source,
    Undefined,
    Value,
    concatenated,
    constant,
    inside,
    mapping,
    union,
    unknown,
)

_ROUNDS = 3
_BUILT_ID = re.compile(r"[a-z_]+\.[\w*?]+")
_NUMBER = re.compile(r"[+-]?(?!0\d)\d{1,18}(\.\d*)?")


class _UnfollowedError(Exception):
    """The template has a statement that we do not follow."""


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


@dataclass(eq=False)
class _DefinedMacro(Macro):
    node: nodes.Macro
    variables: Variables
    walk: _Walk
    sees_context: bool

    def call(self, arguments: Sequence[Value], keywords: Variables) -> Value:
        return self.walk.call_macro(self, arguments, keywords)

    def escape(self, reader: Reader) -> None:
        reader.opaque(self.call([unknown(reader.context.others)] * len(self.node.args), {}))


@dataclass
class _Walk(Expressions):
    """Analyzes a template's statements, as `Expressions` does its expressions."""

    _calls: list[nodes.Macro] = field(default_factory=list)
    _results: dict[Any, Value] = field(default_factory=dict)
    _modules: dict[tuple[str, bool], Namespace] = field(default_factory=dict)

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
                    built(self.reader, output)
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
                    keeps = isinstance(it, (Pattern, Serialized)) or is_id(it)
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
            variables[node.name] = Value(_DefinedMacro(node, variables, self, self.sees_context))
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

    def _module(self, node: nodes.Import | nodes.FromImport, variables: Variables) -> Namespace:
        names = self.value(node.template, variables).texts
        if not names or len(names) > 1:
            raise _UnfollowedError
        if (source := self.reader.context.macros.sources.get(names[0])) is None:
            if self.reader.context.trusted:
                # The template fails here.
                return Namespace({})
            raise _UnfollowedError
        if (key := (names[0], node.with_context)) not in self._modules or node.with_context:
            module = self._modules[key] = Namespace(dict(variables) if node.with_context else {})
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
                if isinstance(it, Namespace):
                    self._add(it, target.attr, value)
                else:
                    self.reader.opaque(value)

    def call_macro(
        self, macro: _DefinedMacro, arguments: Sequence[Value], keywords: Variables
    ) -> Value:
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


def _is_blank(option: Option) -> bool:
    return isinstance(option, Undefined) or (
        isinstance(option, Literal) and isinstance(option.value, str) and not option.value.strip()
    )


def _is_plain(value: Value) -> bool:
    """Tell whether Python can read the value back from its text."""
    return all(
        isinstance(it, Literal)
        or is_id(it)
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
