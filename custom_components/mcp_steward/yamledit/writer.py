"""Write new YAML as a person would, in the style of the file around it."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from .scalars import can_be_plain, printable, quoted, typed
from .values import Tagged, plain

NO_KEY = object()
"""Stands for the key of a list's item."""


@dataclass(frozen=True, slots=True)
class Style:
    """A file's habits. Each distance is in columns, from the parent's key or dash."""

    indent: int = 2
    list_indent: int = 2
    dash: int = 2
    quote: str = '"'

    def following(self, habits: Counter[tuple[str, Any]]) -> Style:
        """Return this style with the commonest of the habits that were seen."""
        chosen = {name: choice for (name, choice), _ in reversed(habits.most_common())}
        if "indent" in chosen and "list_indent" not in chosen and self.list_indent == self.indent:
            chosen["list_indent"] = chosen["indent"]
        return replace(self, **chosen)


@dataclass(frozen=True, slots=True)
class Writer:
    """Turns values into lines."""

    style: Style
    block_text: bool = True
    """Whether text of several lines may be written as a block scalar."""

    def document(self, value: Any) -> list[str]:
        """Write a root value."""
        if isinstance(value, dict | list) and value:
            return self._block(value, 0)
        return [self.inline(value)]

    def entry(self, key: Any, value: Any, column: int) -> list[str]:
        """Write one entry of a block collection."""
        lead = "-" if key is NO_KEY else self.inline(key) + ":"
        first, *rest = self.value(value, column, dash=key is NO_KEY)
        return [" " * column + lead + first, *rest]

    def value(
        self, value: Any, column: int, *, dash: bool, like: str = "", properties: str = ""
    ) -> list[str]:
        """Write what follows a dash or a colon. `like` is the style mark of the value replaced."""
        if isinstance(value, Tagged) and not isinstance(value.value, str):
            properties, value = f"{properties} {value.tag}", value.value
        if isinstance(value, dict | list) and value:
            step = self.style.list_indent if isinstance(value, list) else self.style.indent
            lines = self._block(value, column + (self.style.dash if dash else step))
            if dash and not properties:
                return [lines[0][column + 1 :], *lines[1:]]
            return [properties, *lines]
        if self.is_block_text(value, like):
            header, *lines = self._text(value, like)
            return [f"{properties} {header}", *indented(lines, column + self.style.indent)]
        return [f"{properties} {self.inline(value, like=like)}"]

    def inline(self, value: Any, *, flow: bool = False, like: str = "") -> str:
        """Write a value on one line."""
        if isinstance(value, str):
            if like in ("'", '"'):
                return quoted(value, like)
            return value if can_be_plain(value, flow=flow) else quoted(value, self.style.quote)
        if isinstance(value, Tagged):
            return f"{value.tag} {self.inline(value.value, flow=flow)}"
        if isinstance(value, list):
            return "[" + ", ".join(self.flow_entry(NO_KEY, item) for item in value) + "]"
        if isinstance(value, dict):
            return "{" + ", ".join(self.flow_entry(*pair) for pair in value.items()) + "}"
        return typed(value)

    def flow_entry(self, key: Any, value: Any, like: str = "") -> str:
        """Write one entry of a flow collection."""
        written = self.inline(value, flow=True, like=like)
        return written if key is NO_KEY else f"{self.inline(key, flow=True, like=like)}: {written}"

    def is_block_text(self, value: Any, like: str = "") -> bool:
        """Tell whether a value will be written as a block scalar."""
        return (
            self.block_text
            and isinstance(value, str)
            and ("\n" in value or like in ("|", ">"))
            and bool(value.strip())
            and printable(value)
        )

    def _block(self, value: dict[Any, Any] | list[Any], column: int) -> list[str]:
        pairs = value.items() if isinstance(value, dict) else ((NO_KEY, item) for item in value)
        return [line for key, item in pairs for line in self.entry(key, item, column)]

    def _text(self, text: str, like: str) -> list[str]:
        lines = text.removesuffix("\n").split("\n")
        header = ">" if like == ">" and len(lines) == 1 else "|"
        if text[0] in " \t\n":
            header += str(self.style.indent)
        if not text.endswith("\n"):
            header += "-"
        elif text.endswith("\n\n"):
            header += "+"
        return [header, *lines]


def indented(lines: list[str], column: int) -> list[str]:
    """Move lines to the right, and leave empty ones empty."""
    return [" " * column + line if line else "" for line in lines]


def dump(value: Any) -> str:
    """Write a value as a whole file."""
    return "\n".join(Writer(Style()).document(plain(value))) + "\n"
