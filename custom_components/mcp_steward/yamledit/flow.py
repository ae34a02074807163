"""Add and remove the entries of a collection in brackets."""

from .nodes import Entry, Node
from .plans import Hunk
from .splices import Splices


class Flow:
    """One flow collection under edit."""

    def __init__(self, out: Splices, node: Node) -> None:
        self._out = out
        self._text = out.text
        self._node = node
        self._entries = node.entries

    def change(self, hunk: Hunk) -> None:
        """Apply one hunk to the collection."""
        text, entries = self._text, self._entries
        model = entries[min(hunk.stop, len(entries) - 1)]
        like = text.chars[model.start]
        items = [self._out.writer.flow_entry(new.key, new.value, like) for new in hunk.additions]
        gap = text.newline + text.before(model.start) if text.begins_line(model.start) else " "
        if hunk.first and hunk.stop == len(entries):
            self._pad(entries[hunk.first - 1])
        if hunk.stop < len(entries):
            self._cut(hunk)
            self._out.put(model.start, model.start, "".join(f"{item},{gap}" for item in items))
        elif self._has_comments(max(hunk.first - 1, 0)):
            self._cut(hunk)
            self._append_below_comments(hunk, items, gap)
        elif hunk.first:
            start = entries[hunk.first - 1].node.end
            self._out.put(start, model.node.end, "".join(f",{gap}{item}" for item in items))
        elif items:
            self._out.put(entries[0].start, model.node.end, f",{gap}".join(items))
        else:
            self._cut(hunk)

    def _pad(self, entry: Entry) -> None:
        """Keep a comma or bracket from touching the colon of a key without a value."""
        if entry.node.end == entry.after:
            self._out.put(entry.node.end, entry.node.end, " ")

    def _has_comments(self, first: int) -> bool:
        entries = self._entries[first:]
        stops = [*(entry.start for entry in entries[1:]), self._node.end]
        return any(
            "#" in self._text.chars[entry.node.end : stop]
            for entry, stop in zip(entries, stops, strict=True)
        )

    def _comma(self, entry: Entry) -> int | None:
        at = self._text.next_token(entry.node.end)
        return at if self._text.chars[at] == "," else None

    def _cut(self, hunk: Hunk) -> None:
        text = self._text
        for entry in self._entries[hunk.first : hunk.stop]:
            end, comma = entry.node.end, self._comma(entry)
            if comma is not None and text.breaks(end, comma):
                self._out.put(comma, comma + 1)
            elif comma is not None:
                end = comma + 1
            rest = text.rest(end)
            following = rest.lstrip(" \t")
            if following[:1] not in ("", "#"):
                self._out.put(entry.start, end + len(rest) - len(following))
            elif text.begins_line(entry.start):
                self._out.put(text.line_start(entry.start), text.next_line(end))
            else:
                self._out.put(entry.start, end)

    def _append_below_comments(self, hunk: Hunk, items: list[str], gap: str) -> None:
        if not items:
            return
        text, bracket = self._text, self._node.end - 1
        if hunk.first and self._comma(last := self._entries[hunk.first - 1]) is None:
            self._out.put(last.node.end, last.node.end, ",")
        if text.begins_line(bracket):
            line = text.line_start(bracket)
            indent = text.before(bracket) + "  " if gap == " " else gap.lstrip("\r\n")
            self._out.put_lines(line, line, [f"{indent}{item}," for item in items])
        else:
            self._out.put(bracket, bracket, ", ".join(items))
