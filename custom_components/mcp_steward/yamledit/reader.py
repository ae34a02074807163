"""Read YAML into data and positions, one parser event at a time.

Composing in C would be quicker, but holds the interpreter lock for the whole file and recurses
without a limit.
"""

from collections.abc import Mapping
from dataclasses import replace
import re
from typing import Any

import yaml

from .nodes import MERGE, Entry, Form, Node, Tree
from .scalars import CORE, construct, resolve
from .text import Text
from .values import MAX_DEPTH, Tagged, YamlEditError

type Parser = type[yaml.CSafeLoader | yaml.SafeLoader]

_ALIAS_ALLOWANCE = 250_000
_FALSE_SPACE = re.compile(r"(?:^ *-?|:)([\t\xa0])")
_FORMS = {"'": Form.QUOTED, '"': Form.QUOTED, "|": Form.TEXT, ">": Form.TEXT}


class YamlSyntaxError(YamlEditError):
    """The parser itself refused the text."""


def read(
    text: Text,
    parser: Parser,
    *,
    outer: Mapping[str, Node] | None = None,
    depth: int = 0,
    prune: int = 0,
) -> Tree:
    """Read a text, or a part that lies `depth` levels down and may use the `outer` anchors.

    Collections shorter than `prune` characters forget their entries, which saves memory.
    """
    try:
        return _Reader(text, parser, outer or {}, prune).read(depth)
    except yaml.MarkedYAMLError as err:
        cause = err.problem or "invalid YAML"
        if err.context and err.context_mark:
            cause += f" ({err.context} from line {err.context_mark.line + 1})"
        line = None
        if err.problem_mark:
            line = err.problem_mark.line + 1
            cause += _unseen_cause(text, err.problem_mark.line)
        raise YamlSyntaxError(cause, line) from None
    except (yaml.YAMLError, UnicodeError) as err:
        found = yaml.reader.Reader.NON_PRINTABLE.search(text.chars)
        if not found:
            raise YamlEditError(str(err)) from None
        cause = f"the character U+{ord(found[0]):04X} is not allowed"
        raise YamlEditError(cause, text.breaks(0, found.start()) + 1) from None


def _unseen_cause(text: Text, row: int) -> str:
    """Name a character that looks like a space, on the line of an error or the one above."""
    first = max(row - 1, 0)
    for number, line in enumerate(text.lines(0, len(text.chars))[first : row + 1], first + 1):
        if found := _FALSE_SPACE.search(line):
            name = "a tab" if found[1] == "\t" else "a no-break space"
            return f"; line {number} has {name} where YAML needs plain spaces"
    return ""


class _Reader:
    def __init__(self, text: Text, parser: Parser, outer: Mapping[str, Node], prune: int) -> None:
        self._text = text
        self._chars = text.chars
        self._next: Any = parser(text.chars).get_event
        self._outer = outer
        self._prune = prune
        self._tree = Tree(text, Node(Form.PLAIN, len(text.chars), len(text.chars), None))
        self._allowance = _ALIAS_ALLOWANCE + len(text.chars)
        self._seen: dict[str, Any] = {}

    def read(self, depth: int) -> Tree:
        self._next()
        if isinstance(start := self._next(), yaml.StreamEndEvent):
            return self._tree
        self._tree.directives = bool(start.tags)
        self._tree.root = self._value(self._next(), depth)
        self._next()
        if not isinstance(event := self._next(), yaml.StreamEndEvent):
            raise self._error("a second document begins; a file holds one", event.start_mark.index)
        return self._tree

    def _error(self, cause: str, at: int) -> YamlEditError:
        return YamlEditError(cause, self._text.breaks(0, at) + 1)

    def _value(self, event: Any, depth: int) -> Node:
        node = self._node(event, depth)
        if node.value is MERGE:
            raise self._error("<< needs quotes unless it is a merge key", node.start)
        return node

    def _node(self, event: Any, depth: int, *, key: bool = False) -> Node:
        if type(event) is yaml.AliasEvent:
            return self._alias(event, depth)
        is_scalar = type(event) is yaml.ScalarEvent
        node = self._scalar(event, key=key) if is_scalar else self._collection(event, depth)
        if event.anchor:
            if event.anchor in self._tree.anchors:
                raise self._error(f"the anchor &{event.anchor} is defined twice", node.start)
            node.anchor = event.anchor
            self._tree.anchors[event.anchor] = replace(node, entries=())
        return node

    def _alias(self, event: Any, depth: int) -> Node:
        name, start = event.anchor, event.start_mark.index
        target = self._tree.anchors.get(name) or self._outer.get(name)
        if target is None:
            raise self._error(f"no complete anchor &{name} comes before its alias", start)
        self._allowance -= target.weight
        if self._allowance < 0:
            raise self._error("aliases expand to too much data", start)
        if depth + target.height > MAX_DEPTH:
            raise self._error(f"nested more than {MAX_DEPTH} levels deep", start)
        self._tree.aliases[name] += 1
        node = Node(Form.ALIAS, start, event.end_mark.index, target.value, name)
        node.weight, node.height = target.weight, target.height
        return node

    def _scalar(self, event: Any, *, key: bool) -> Node:
        raw = event.value
        node = Node(Form.PLAIN, event.start_mark.index, event.end_mark.index, raw)
        node.weight += len(raw) >> 5
        try:
            if event.tag:
                node.tagged = True
                implied = resolve(raw) if event.implicit[0] else CORE + "str"
                node.value = construct(implied if event.tag == "!" else event.tag, raw)
            elif not event.style and not (key and raw == "="):
                # Besides the time, this saves memory: repeated words share one string.
                if raw not in self._seen:
                    self._seen[raw] = construct(resolve(raw), raw)
                node.value = self._seen[raw]
        except YamlEditError as err:
            raise self._error(err.cause, node.start) from None
        if event.style:
            node.form = _FORMS[event.style]
            if node.form is Form.TEXT:
                node.end = self._text_end(node, raw)
            else:
                self._tree.habits["quote", event.style] += 1
        return node

    def _text_end(self, node: Node, raw: str) -> int:
        """Leave out the blank lines after a block scalar, unless they are part of its value."""
        source = self._chars[node.start : node.end]
        last = raw.removesuffix("\n").rpartition("\n")[2]
        if raw and not last.strip(" \t"):
            return node.start + len(source.removesuffix("\n").removesuffix("\r"))
        return self._text.line_end(node.start + len(source.rstrip(" \t\r\n")))

    def _collection(self, event: Any, depth: int) -> Node:
        start, first = event.start_mark.index, event.end_mark.index
        if depth >= MAX_DEPTH:
            raise self._error(f"nested more than {MAX_DEPTH} levels deep", start)
        is_list = type(event) is yaml.SequenceStartEvent
        node = Node(Form.FLOW if event.flow_style else Form.BLOCK, start, first, None)
        node.column = event.end_mark.column
        if is_list and not event.flow_style and not self._chars.startswith("-", first):
            # The event of an indentless list ends after its first dash, not before it.
            node.end -= 1
            node.column -= 1
        entries = []
        while not isinstance(inner := self._next(), yaml.CollectionEndEvent):
            entry = self._entry(node, inner, depth + 1, is_list=is_list)
            entries.append(entry)
            node.end = entry.node.end
            node.weight += entry.node.weight
            node.height = max(node.height, entry.node.height)
        node.height += 1
        if event.flow_style and self._chars[first - 1] in "[{" and first > start:
            node.end = inner.end_mark.index  # type: ignore[union-attr]
        node.entries = entries
        node.value = [entry.node.value for entry in entries] if is_list else self._mapping(node)
        if event.tag:
            self._tag(node, event.tag, "seq" if is_list else "map")
        if depth and node.end - start < self._prune:
            node.entries = ()
        return node

    def _entry(self, parent: Node, event: Any, depth: int, *, is_list: bool) -> Entry:
        chars, skip = self._chars, self._text.next_token
        start = skip(parent.end)
        if parent.form is Form.FLOW and chars[start] == ",":
            start = skip(start + 1)
        key = None
        if is_list:
            after = start + 1 if parent.form is Form.BLOCK else None
        else:
            key = self._node(event, depth, key=True)
            colon = key.end if chars.startswith(":", key.end) else skip(key.end)
            after = colon + 1 if chars.startswith(":", colon) else None
            event = self._next()
        node = self._value(event, depth)
        if node.start == node.end:
            # The parser may place an absent value at the token that follows it.
            node.start = node.end = after or (key.end if key else start)
        elif node.form is Form.BLOCK and (key or node.column > parent.column + 1):
            habit = "dash" if is_list else "list_indent" if type(node.value) is list else "indent"
            self._tree.habits[habit, node.column - parent.column] += 1
        return Entry(start, after, key, node)

    def _mapping(self, node: Node) -> dict[Any, Any]:
        own: dict[Any, Any] = {}
        for entry in node.entries:
            key, value = entry.key.value if entry.key else None, entry.node.value
            if key is MERGE:
                node.inherited = node.inherited or {}
                for source in reversed(value) if isinstance(value, list) else [value]:
                    if not isinstance(source, dict):
                        raise self._error("<< takes a mapping or a list of them", entry.start)
                    node.inherited |= source
                continue
            try:
                self._tree.repeats |= key in own
                own[key] = value
            except TypeError:
                cause = "a list or a mapping cannot be a key; a template needs quotes around it"
                raise self._error(cause, entry.start) from None
        return node.inherited | own if node.inherited else own

    def _tag(self, node: Node, tag: str, kind: str) -> None:
        node.tagged = True
        if tag in ("!", CORE + kind):
            return
        if not tag.startswith("!"):
            raise self._error(f"the tag {tag} is not supported here", node.start)
        node.value = Tagged(tag, node.value)
