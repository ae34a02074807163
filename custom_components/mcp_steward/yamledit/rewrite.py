"""Put another value in a node's place."""

import re
from typing import Any

from .nodes import Form, Node, Slot
from .scalars import can_be_plain, printable
from .splices import Splices
from .text import Text

_HEAD = re.compile(r"(?:[ \t]+[&!|>]\S*)*+([ \t]+#.*|[ \t]*)")
"""What may follow a dash or a colon when the value itself begins on a later line."""
_WORDS = re.compile(r"([^ \t\r\n]+)")


def body(text: Text, node: Node) -> int:
    """Return where a scalar or a flow collection begins, after its anchor and tag."""
    if node.form is Form.ALIAS or not (node.anchor or node.tagged):
        return node.start
    found = text.properties(node.start)[: bool(node.anchor) + node.tagged]
    return min(text.next_token(found[-1].end()), node.end)


def reword(out: Splices, slot: Slot, new: Any) -> bool:
    """Change words in text that spans lines and leave its folding, if that is all it takes."""
    text, node = out.text, slot.node
    old = node.value
    if not (isinstance(old, str) and isinstance(new, str) and printable(new)):
        return False
    if node.form is Form.ALIAS or not text.breaks(start := body(text, node), node.end):
        return False
    end = node.end
    if node.form is Form.TEXT:
        start = text.next_line(start)
    elif text.chars[start] == "'":
        start, end = start + 1, end - 1
        old, new = old.replace("'", "''"), new.replace("'", "''")
    elif node.form is Form.QUOTED or not can_be_plain(new, flow=_in_flow(slot)):
        return False
    source, before, after = (_WORDS.split(part) for part in (text.chars[start:end], old, new))
    if source[1::2] != before[1::2] or before[::2] != after[::2]:
        return False
    source[1::2] = after[1::2]
    out.put(start, end, "".join(source))
    return True


def rewrite(out: Splices, slot: Slot, new: Any, anchor: str | None = None) -> None:
    """Replace a node, its anchor and tag included, and keep the comment beside it."""
    text, node, entry = out.text, slot.node, slot.entry
    like = ""
    if node.form in (Form.QUOTED, Form.TEXT) and not node.tagged:
        like = text.chars[body(text, node)]
    if entry is None or slot.parent is None:
        _rewrite_lines(out, node, new)
        return
    is_key = node is entry.key
    one_line = not (isinstance(new, dict | list) and new) and not out.writer.is_block_text(new)
    in_place = one_line and node.form not in (Form.BLOCK, Form.TEXT) and node.start < node.end
    if in_place or is_key or _in_flow(slot):
        written = out.writer.inline(new, flow=_in_flow(slot), like=like)
        lead = ""
        if entry.after == node.start:
            lead = " "
        elif entry.key and entry.after is None and not is_key:
            lead = ": "
        out.put(node.start, node.end, lead + (f"&{anchor} " if anchor else "") + written)
        return
    if not one_line and not isinstance(new, str) and not anchor and _stands_below(text, node):
        # Written where the old value stood, so that comments above it stay.
        _rewrite_lines(out, node, new, text.before(node.start))
        return
    first, *rest = out.writer.value(
        new,
        slot.parent.column,
        dash=entry.key is None,
        like=like,
        properties=f" &{anchor}" if anchor else "",
    )
    end = text.line_end(node.end)
    if entry.after is None:
        lines = [text.rest(node.end), " " * slot.parent.column + ":" + first, *rest]
        out.put(node.end, end, text.newline.join(lines))
    else:
        out.put(
            entry.after, end, text.newline.join([first + _note(text, slot, entry.after), *rest])
        )


def _in_flow(slot: Slot) -> bool:
    return slot.parent is not None and slot.parent.form is Form.FLOW


def _stands_below(text: Text, node: Node) -> bool:
    inline = node.form not in (Form.BLOCK, Form.TEXT) and node.start < node.end
    return inline and text.begins_line(node.start)


def _note(text: Text, slot: Slot, after: int) -> str:
    """Return the comments beside a value's key and after its end."""
    node = slot.node
    head = _HEAD.fullmatch(text.rest(after))
    notes = [head[1]] if head else []
    if node.form not in (Form.BLOCK, Form.TEXT) and (not head or text.breaks(after, node.end)):
        notes.append(text.rest(node.end))
    return "".join(note if note[0] in " \t" else f" {note}" for note in notes if "#" in note)


def _rewrite_lines(out: Splices, node: Node, new: Any, indent: str = "") -> None:
    """Replace the root, or a node that has its lines to itself."""
    text = out.text
    first, *rest = (line and indent + line for line in out.writer.document(new))
    if node.start == node.end:
        at = node.start if text.begins_line(node.start) else text.next_line(node.start)
        out.put_lines(at, at, [first, *rest])
        return
    note = "" if node.form in (Form.BLOCK, Form.TEXT) else text.rest(node.end)
    lines = [first + (" " + note if note.startswith("#") else note.rstrip()), *rest]
    if marker := text.before(node.start).rstrip():
        lines.insert(0, marker)
    out.put_lines(text.line_start(node.start), text.next_line(node.end), lines)
