"""Turn the difference between a tree and the data it should hold into splices."""

from dataclasses import replace
from enum import IntEnum
from typing import Any

from .block import Block, wrap
from .edits import Edit
from .flow import Flow
from .nodes import Form, Node, Slot, Tree
from .plans import Hunk, plan_list, plan_mapping
from .rewrite import body, reword, rewrite
from .splices import Splices
from .text import Text
from .values import same
from .writer import Style, Writer


class Caution(IntEnum):
    """How much of the original style an attempt gives up, to be safer.

    A block scalar has no closing mark, so it can swallow comments and blank lines that an edit
    puts below it. Quoted text cannot.
    """

    NONE = 0
    QUOTE_NEW_TEXT = 1
    QUOTE_TEXT_ABOVE = 2


class Editor:
    """One attempt at one edit. Its result still has to be verified."""

    def __init__(self, tree: Tree, style: Style, caution: Caution, *, is_file: bool) -> None:
        text = tree.text
        self._unended = bool(text.chars) and text.chars[-1] not in "\r\n"
        if self._unended:
            text = Text(text.chars + text.newline, text.newline)
        self._tree = tree
        self._caution = caution
        self._is_file = is_file
        self._out = Splices(text, Writer(style, block_text=not caution))
        self._gone: set[Node] = set()
        self._changed: dict[str, tuple[Node, Any]] = {}
        self._following: set[Node] = set()
        self.has_more_to_do = False
        """Whether a mapping was only made an item of a list, and another pass has to edit that."""

    def texts(self, intended: Any, edit: Edit) -> list[str]:
        """Return the texts that may hold the intended data, the best first."""
        root = self._tree.root
        if self._unended and root.start == root.end == len(self._tree.text.chars):
            root = replace(root, start=len(self._out.text.chars), end=len(self._out.text.chars))
        self._reconcile(Slot(root), intended, edit)
        if self._tree.anchors:
            self._detach_aliases()
        if self._caution is Caution.QUOTE_TEXT_ABOVE:
            self._quote_text_above()
        if not self._unended or not root.value:
            return [self._out.result()]
        self._strip_last_text()
        result = self._out.result()
        return [result.removesuffix(self._out.text.newline), result]

    def changed(self) -> list[tuple[range, range]]:
        """Return the spans that `texts` replaced, each with the span that it wrote."""
        return self._out.changed()

    def _reconcile(self, slot: Slot, new: Any, edit: Edit | None) -> None:
        node = slot.node
        if same(node.value, new):
            return
        if node.form is Form.ALIAS:
            target = self._changed.get(node.anchor or "")
            if target and same(target[1], new):
                self._following.add(node)
            else:
                self._replace(slot, new)
            return
        if node.anchor:
            self._changed[node.anchor] = (node, new)
        if self._has_editable_entries(node) and type(new) is type(node.value):
            self._edit_entries(slot, new, edit)
        elif self._caution or not reword(self._out, slot, new):
            self._replace(slot, new)

    def _has_editable_entries(self, node: Node) -> bool:
        # The pair in `[a: 1]` is a mapping without braces, which has no room for another.
        text = self._out.text
        bare = node.form is Form.FLOW and text.chars[body(text, node)] not in "[{"
        return bool(node.entries) and isinstance(node.value, dict | list) and not bare

    def _replace(self, slot: Slot, new: Any) -> None:
        if isinstance(new, list) and not self._caution and wrap(self._out, slot, new):
            self.has_more_to_do = True
            return
        self._forget(slot)
        rewrite(self._out, slot, new, self._kept_anchor(slot))

    def _kept_anchor(self, slot: Slot) -> str | None:
        return slot.node.anchor if slot.node.form is not Form.ALIAS and slot.parent else None

    def _forget(self, slot: Slot) -> None:
        self._gone.update(inner.node for inner in slot.walk())

    def _edit_entries(self, slot: Slot, new: Any, edit: Edit | None) -> None:
        node = slot.node
        plan = (
            plan_list(node, new, edit) if isinstance(new, list) else plan_mapping(node, new, edit)
        )
        is_file = self._is_file and slot.parent is None
        layout = (
            Flow(self._out, node)
            if node.form is Form.FLOW
            else Block(self._out, slot, is_file=is_file, cautious=bool(self._caution))
        )
        for step in plan.steps(len(node.entries)):
            if isinstance(step, Hunk):
                for entry in node.entries[step.first : step.stop]:
                    self._forget(Slot(entry.node))
                    self._gone.update([entry.key] if entry.key else [])
                layout.change(step)
                continue
            entry = node.entries[step]
            if entry.key and step in plan.renamed:
                self._gone.add(entry.key)
                rewrite(self._out, Slot(entry.key, node, entry), plan.renamed[step])
            below = edit.below() if edit and step == plan.followed else None
            self._reconcile(Slot(entry.node, node, entry), plan.kept[step], below)

    def _detach_aliases(self) -> None:
        """Let each alias keep its old value when its anchor was changed or removed."""
        lost = {node.anchor for node in self._gone if node.form is not Form.ALIAS}
        stale: dict[str, list[Slot]] = {}
        for slot in Slot(self._tree.root).walk():
            node, name = slot.node, slot.node.anchor
            if node.form is not Form.ALIAS or node in self._gone or node in self._following:
                continue
            if name and (name in lost or name in self._changed):
                stale.setdefault(name, []).append(slot)
        followed = {node.anchor for node in self._following}
        for name, slots in stale.items():
            if len(slots) > 1 and name not in followed and self._free(name):
                # The first alias takes the anchor over, so the others need not change.
                rewrite(self._out, slots[0], slots[0].node.value, name)
                continue
            for slot in slots:
                rewrite(self._out, slot, slot.node.value)

    def _free(self, name: str) -> bool:
        """Take an anchor off its node, unless the node has been written anew with it."""
        if name not in self._changed:
            return True
        node = self._changed[name][0]
        if node in self._gone:
            return False
        text = self._out.text
        start, end = next(m.span() for m in text.properties(node.start) if m[0] == f"&{name}")
        if text.chars[start - 1] == " " and not text.begins_line(start):
            start -= 1
        elif text.chars[end] == " ":
            end += 1
        self._out.put(start, end)
        return True

    def _quote_text_above(self) -> None:
        text = self._out.text
        starts = [start for start, _, _ in self._out.spans]
        for slot in Slot(self._tree.root).walk():
            node = slot.node
            if node.form is Form.TEXT and node not in self._gone:
                below = text.next_token(node.end)
                if any(node.end < start <= below for start in starts):
                    self._gone.add(node)
                    rewrite(self._out, slot, node.value, self._kept_anchor(slot))

    def _strip_last_text(self) -> None:
        """Keep a block scalar that ends the file from gaining the line break that now follows."""
        text, node = self._out.text, self._tree.root
        while node.form is Form.BLOCK:
            node = node.entries[-1].node
        if node.form is not Form.TEXT or node in self._gone:
            return
        if node.end == len(self._tree.text.chars) and any(s[0] > node.end for s in self._out.spans):
            start = body(text, node)
            header = text.rest(start).split()[0]
            self._out.put(
                start, start + len(header), header.replace("+", "").replace("-", "") + "-"
            )
