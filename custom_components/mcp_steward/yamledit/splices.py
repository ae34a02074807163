"""Replacements collected against one text and made all at once."""

from dataclasses import dataclass, field

from .text import Text
from .writer import Writer


@dataclass(slots=True)
class Splices:
    """A text that ends with a line break, the writer for it, and the replacements so far."""

    text: Text
    writer: Writer
    spans: list[tuple[int, int, str]] = field(default_factory=list)

    def put(self, start: int, end: int, new: str = "") -> None:
        """Replace a span. Insertions at one position appear in the order they were put."""
        self.spans.append((start, end, new))

    def put_lines(self, start: int, end: int, lines: list[str]) -> None:
        """Replace a span that ends at the start of a line."""
        self.put(start, end, "".join(line + self.text.newline for line in lines))

    def changed(self) -> list[tuple[range, range]]:
        """Return each replaced span, with the span of what takes its place in the result."""
        found = []
        at = length = 0
        for start, end, new in sorted(self.spans, key=lambda span: span[:2]):
            length += max(start - at, 0)
            found.append((range(start, end), range(length, length + len(new))))
            at, length = max(at, end), length + len(new)
        return found

    def result(self) -> str:
        """Return the text with every replacement made."""
        parts = []
        at = 0
        for start, end, new in sorted(self.spans, key=lambda span: span[:2]):
            parts += [self.text.chars[at:start], new]
            at = max(at, end)
        return "".join([*parts, self.text.chars[at:]])
