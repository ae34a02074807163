"""Text that reads as English, and that the owner can also be shown in their own language.

Each text is written once, under `config_panel` in `translations/en.json`. Keys are stored in the
journal, so a key keeps its meaning and its placeholders for good.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
import re
from typing import Any, Self
import unicodedata

from homeassistant.helpers.translation import recursive_flatten
from homeassistant.util.json import load_json_object

from ..const import DOMAIN
from .values import truncate

CATEGORY = "config_panel"
PREFIX = f"component.{DOMAIN}.{CATEGORY}."

_ENGLISH: Any = load_json_object(Path(__file__).parents[1] / "translations/en.json")[CATEGORY]
_CORE = "component."
_KEY = "$"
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
        template = self.strings.get(key if key.startswith(_CORE) else PREFIX + key)
        if template is None:
            return " ".join(self._value(name, it) for name, it in values.items() if name != _KEY)
        if key.startswith("list."):
            items = [self._value("", it) for it in values["items"]]
            if self is ENGLISH and "most" in values:
                items = truncate(items, values["most"])
            *first, last = items or [""]
            # A word joins only the last two items, and a sign stands between all of them.
            sign = ", " if key in ("list.and", "list.or") else template.format(first="", last="")
            return template.format(first=sign.join(first), last=last) if first else last
        return _PLACEHOLDER.sub(lambda it: self._value(it[1], values.get(it[1], "")), template)

    def _value(self, placeholder: str, value: Any) -> str:
        """Show an id as its name, unless the placeholder's own name ends in `id`."""
        if isinstance(value, Text):
            return value if self is ENGLISH else self.fill(value.key, value.values)
        if isinstance(value, str):
            return value if placeholder.endswith("id") else self.name_of(value) or value
        if isinstance(value, dict):
            return self.fill(value[_KEY], value)
        if isinstance(value, list | tuple):
            return self.fill("list.and", {"items": value})
        return f"{value:g}" if isinstance(value, float) else str(value)

    def sentence(self, text: Any) -> str:
        """Put a text, or its stored form, into this language, and begin it with a capital."""
        words = self._value("", text)
        # A name such as iPhone keeps its spelling.
        return words if words[1:2].isupper() else words[:1].upper() + words[1:]

    def phrase(self, text: Any) -> str:
        """Put a text, or its stored form, into this language."""
        return self._value("", text)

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


def known(key: str, fallback: str) -> str:
    """Return the text with this key if there is one, or else the fallback."""
    return Text(key) if ENGLISH.knows(key) else fallback


def listed(items: Sequence[Any], most: int) -> Text:
    """Join values with commas. The owner is shown them all, and a model only the first few."""
    return Text("list.comma", items=items, most=most)


def any_of(items: Sequence[Any]) -> Text:
    """Join values with "or"."""
    return Text("list.or", items=items)


def from_core(key: str, fallback: str) -> Text:
    """Return one of Home Assistant's own texts, such as `lock.services.unlock.name`."""
    return Text(_CORE + key, fallback=fallback)


def stored_key(text: Any) -> str | None:
    """Return the key of a text in its stored form."""
    return text.get(_KEY) if isinstance(text, dict) else None


def stored(value: Any, shown: Callable[[str, str], str], placeholder: str = "") -> Any:
    """Return a text as JSON, which a translator can word later.

    `shown` gives the form in which a string is kept, from its placeholder and itself.
    """
    if isinstance(value, Text):
        values = {name: stored(it, shown, name) for name, it in value.values.items()}
        return {_KEY: value.key, **values}
    if isinstance(value, list | tuple):
        return [stored(it, shown) for it in value]
    return shown(placeholder, value) if isinstance(value, str) else value


def folded(text: str) -> str:
    """Return a text without case and accents, for searching."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(it for it in letters if not unicodedata.combining(it))
