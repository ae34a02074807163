"""Editing the entries that a later duplicate key hides, by giving them temporary keys of their own."""

import re

from .comments import Remarks
from .document import Document
from .nodes import Form, Node
from .values import Path

_MARK = re.compile("\ue010\\d+\ue011")


def with_repeats_marked(document: Document, path: Path | None = None) -> Document:
    """Mark the hidden keys of one mapping, or of all. `without_marks` takes the marks out again."""
    if not document.has_repeats:
        return document
    tree = document.tree()
    nodes = [((), tree.root), *((at, entry.node) for at, entry, _ in Remarks(tree).entries)]
    ends = [end for at, node in nodes if path in (None, at) for end in _hidden(node)]
    text = document.text
    bom = len(text) - len(tree.text.chars)
    for number, end in reversed(list(enumerate(sorted(ends)))):
        text = f"{text[: bom + end]}\ue010{number}\ue011{text[bom + end :]}"
    return Document.parse(text) if ends else document


def _hidden(node: Node) -> list[int]:
    """Return where the text of each hidden key ends."""
    keys = [it.key for it in node.entries if it.key and isinstance(it.key.value, str)]
    last = {key.value: key for key in keys}
    return [
        key.end - (key.form is Form.QUOTED)
        for key in keys
        if last[key.value] is not key and key.form in (Form.PLAIN, Form.QUOTED)
    ]


def unmarked(text: str) -> str:
    """Return a key as it is really written."""
    return _MARK.sub("", text)


def without_marks(document: Document) -> Document:
    """Return a document as it is to be written."""
    return Document.parse(unmarked(document.text)) if "\ue010" in document.text else document
