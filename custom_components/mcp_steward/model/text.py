"""Text that reads as English, and that the owner can also be shown in their own language.

Each text is written once, under `config_panel` in `translations/en.json`. Keys are stored in the
journal, so a key keeps its meaning and its placeholders for good.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
import re
from typing import Any, Self

from homeassistant.helpers.translation import recursive_flatten
from homeassistant.util.json import load_json_object

from ..const import DOMAIN

CATEGORY = "config_panel"
PREFIX = f"component.{DOMAIN}.{CATEGORY}."

_ENGLISH: Any = load_json_object(Path(__file__).parents[1] / "translations/en.json")[CATEGORY]
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Text(str):
    """A string in English that remembers its key and the values of its placeholders.

    A value can be a string, a number, another text, or a list of these. With `count=1`, a key
    that ends in `_one` is preferred. Joining or formatting a text gives a plain string, which
    stays English: nest it in another text instead.
    """

    __slots__ = ("key", "values")
    key: str
    values: Mapping[str, Any]

    def __new__(cls, key: str, /, **values: Any) -> Self:
        """Look the key up, and fill in its placeholders."""
        text = super().__new__(cls, ENGLISH.fill(key, values))
        text.key, text.values = key, values
        return text

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        """Let a text be copied."""
        return (self.key,), dict(self.values)


@dataclass(frozen=True, slots=True)
class Translator:
    """Puts texts into one language."""

    strings: Mapping[str, str]
    """By Home Assistant's flat translation keys."""
    name_of: Callable[[str], str | None] = lambda _: None
    """Finds the name of an entity or a device by its id."""

    def knows(self, key: str) -> bool:
        """Tell whether there is a text with this key."""
        return PREFIX + key in self.strings

    def fill(self, key: str, values: Mapping[str, Any]) -> str:
        """Return a text with its placeholders filled in. An unknown key gives just the values."""
        if values.get("count") == 1 and self.knows(f"{key}_one"):
            key = f"{key}_one"
        if (template := self.strings.get(PREFIX + key)) is None:
            return " ".join(self._value(name, value) for name, value in values.items()) or key
        return _PLACEHOLDER.sub(lambda it: self._value(it[1], values.get(it[1], "")), template)

    def _value(self, placeholder: str, value: Any) -> str:
        """Show an id as its name, unless the placeholder's own name ends in `id`."""
        if isinstance(value, Text):
            return self.fill(value.key, value.values)
        if isinstance(value, list | tuple):
            *first, last = [self._value(placeholder, it) for it in value] or [""]
            pair = self.strings[PREFIX + "list.and"]
            return pair.format(first=", ".join(first), last=last) if first else last
        if isinstance(value, float):
            return f"{value:g}"
        shown = str(value)
        return shown if placeholder.endswith("id") else self.name_of(shown) or shown

    def translate(self, data: Any) -> Any:
        """Return a copy of the data, with each text in it put into this language."""
        if isinstance(data, Text):
            return self.fill(data.key, data.values)
        if isinstance(data, Mapping):
            return {key: self.translate(value) for key, value in data.items()}
        if isinstance(data, list | tuple):
            return [self.translate(it) for it in data]
        return data


ENGLISH = Translator(recursive_flatten(PREFIX, _ENGLISH))
"""What a model reads, with ids left as they are."""
