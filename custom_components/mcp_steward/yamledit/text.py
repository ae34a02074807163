"""Finding lines, blanks and comments in YAML text."""

from dataclasses import dataclass
import re

_BREAK = re.compile(r"\r\n?|\n")
_REST = re.compile(r"[^\r\n]*")
_GAP = re.compile(r"(?:[ \t\r\n\x85\u2028\u2029]+|#[^\r\n\x85\u2028\u2029]*)*+")
_BLANKS = re.compile(r"(?:[ \t]*(?:\r\n?|\n))*+")
_PROPERTY = re.compile(r"&[\w-]+|![^\s]*")


def newline_of(text: str) -> str:
    """Return the line end that a text uses."""
    found = _BREAK.search(text)
    return found[0] if found else "\n"


@dataclass(frozen=True, slots=True)
class Text:
    """A YAML text, with helpers for finding lines and comments by position."""

    chars: str
    newline: str

    def line_start(self, at: int) -> int:
        """Return where the line around a position begins."""
        return self.chars.rfind(self.newline[-1], 0, at) + 1

    def line_end(self, at: int) -> int:
        """Return where the line around a position ends, before its line break."""
        return _end(_REST, self.chars, at)

    def next_line(self, at: int) -> int:
        """Return where the line after a position begins."""
        found = _BREAK.search(self.chars, at)
        return found.end() if found else len(self.chars)

    def breaks(self, start: int, end: int) -> int:
        """Count the line breaks in a span."""
        return self.chars.count(self.newline[-1], start, end)

    def before(self, at: int) -> str:
        """Return what precedes a position on its line."""
        return self.chars[self.line_start(at) : at]

    def rest(self, at: int) -> str:
        """Return what follows a position on its line."""
        return self.chars[at : self.line_end(at)]

    def begins_line(self, at: int) -> bool:
        """Tell whether only indentation precedes a position."""
        while at and self.chars[at - 1] == " ":
            at -= 1
        return not at or self.chars[at - 1] in "\r\n"

    def next_token(self, at: int) -> int:
        """Skip white space and comments."""
        return _end(_GAP, self.chars, at)

    def properties(self, at: int) -> list[re.Match[str]]:
        """Return the anchor and tag that begin at a position."""
        first = _PROPERTY.match(self.chars, at)
        if not first:
            return []
        second = _PROPERTY.match(self.chars, self.next_token(first.end()))
        return [first, second] if second and second[0][0] != first[0][0] else [first]

    def blanks_below(self, line: int) -> int:
        """Skip the blank lines that begin at a line's start."""
        return _end(_BLANKS, self.chars, line)

    def blanks_above(self, line: int, floor: int = 0) -> int:
        """Go up from a line's start over blank lines, not past `floor`."""
        while line > floor and not self.rest(above := self.line_start(line - 1)).strip():
            line = above
        return line

    def comment_column(self, line: int) -> int:
        """Return the column of a comment that has the line to itself, else -1."""
        content = self.rest(line)
        comment = content.lstrip(" \t")
        return len(content) - len(comment) if comment.startswith("#") else -1

    def lines(self, start: int, end: int) -> list[str]:
        """Return the lines of a span."""
        return _BREAK.split(self.chars[start:end])


def _end(pattern: re.Pattern[str], chars: str, at: int) -> int:
    found = pattern.match(chars, at)
    return found.end() if found else at
