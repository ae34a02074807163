"""Rename many keys in one pass, wherever an alias or a merge has them from."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from .document import Document
from .nodes import MERGE, Entry, Form, Node, Tree
from .rewrite import body
from .values import Path


def with_keys_renamed(
    document: Document, renames: Mapping[Path, str], fixed: Iterable[Path] = ()
) -> Document:
    """Give keys new names that need no quotes, and change no other byte.

    A key that is written once and used in several places changes in all of them, unless one of
    those is among the `fixed` paths.
    """
    tree = document.tree()
    anchors = sorted(_anchored(tree.root), key=lambda it: it.start) if tree.aliases else []
    keys = {path: {it.key for it in _entries(tree, anchors, path)} for path in (*renames, *fixed)}
    staying = {key for path in keys.keys() - renames.keys() for key in keys[path]}
    # Keys that override each other through a merge must keep the same name.
    while held := [it for it in keys.values() if it & staying and it - staying]:
        staying.update(*held)
    found = {key: new for path, new in renames.items() for key in keys[path] - staying if key}
    chars, parts, at = tree.text.chars, [], 0
    for key in sorted(found, key=lambda it: it.start):
        parts += [chars[at : body(tree.text, key)], found[key]]
        at = key.end
    bom = document.text.removesuffix(chars)
    return Document.parse("".join([bom, *parts, chars[at:]]))


def _anchored(node: Node) -> Iterator[Node]:
    if node.anchor and node.form is not Form.ALIAS:
        yield node
    for entry in node.entries:
        yield from _anchored(entry.node)


def _entries(tree: Tree, anchors: list[Node], path: Path) -> list[Entry]:
    """Return the entry at a path, followed by those that it overrides."""

    def target(node: Node) -> Node:
        if node.form is not Form.ALIAS:
            return node
        return next(
            it for it in anchors[::-1] if it.anchor == node.anchor and it.start < node.start
        )

    def under(node: Node, step: Any) -> list[Entry]:
        node = target(node)
        if isinstance(node.value, list):
            return [node.entries[step]]
        found = [it for it in node.entries[::-1] if it.key and it.key.value == step]
        for merge in (target(it.node) for it in node.entries if it.key and it.key.value is MERGE):
            is_list = isinstance(merge.value, list)
            for source in [it.node for it in merge.entries] if is_list else [merge]:
                found += under(source, step)
        return found

    entries = under(tree.root, path[0])
    for step in path[1:]:
        entries = under(entries[0].node, step)
    return entries
