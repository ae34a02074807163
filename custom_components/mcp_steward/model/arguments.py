"""A tool's arguments, declared once for MCP, the LLM API and coercion."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from . import limits
from .errors import Code, StewardError
from .trees import count_values
from .values import encode

_USUAL_LIMITS = {
    "string": limits.TEXT_CHARACTERS,
    "array": limits.LIST_ITEMS,
    "object": limits.BODY_BYTES,
}


@dataclass(frozen=True, slots=True)
class Arg:
    """One argument. It has one type and no unions, which some model providers reject."""

    type: Literal["string", "integer", "number", "boolean", "object", "array"]
    description: str = ""
    required: bool = False
    default: Any = None
    example: Any = None
    """Shown when the arguments have the wrong shape."""
    choices: tuple[str, ...] = ()
    bounds: tuple[float, float] | None = None
    items: Arg | None = None
    fields: Mapping[str, Arg] | None = None
    """The keys of an object. Without them it is a body, which is passed on untouched."""
    aliases: tuple[str, ...] = ()
    """Other names that models use for it. Accepted, but not advertised."""
    listed: bool = True
    """False keeps a tolerated argument out of the catalog."""
    shorthand: str | None = None
    """The field of an object that a bare value stands for."""
    max_size: int | None = None
    """Characters of a text, items of a list or bytes of a body, if not the usual for its type."""
    max_values: int | None = None
    """Values in a body, if fewer than its size would allow."""
    splits_ids: bool = False
    """An item of this list may hold several entity ids, with commas between them."""

    @property
    def size_limit(self) -> int:
        """The largest size that is accepted.

        It applies to numbers and flags too, which may come as text.
        """
        return self.max_size or _USUAL_LIMITS.get(self.type, limits.TEXT_CHARACTERS)

    @property
    def value_limit(self) -> int:
        """How many values a body may hold, at all depths together."""
        usual = min(self.size_limit // limits.BYTES_PER_VALUE, limits.REQUEST_VALUES)
        return self.max_values or usual

    def limit_in_words(self) -> str:
        """State the limit, as refusals and the reference do."""
        if self.type == "object":
            return f"{self.size_limit:,} bytes of JSON and {self.value_limit:,} values"
        return f"{self.size_limit:,} {'items' if self.type == 'array' else 'characters'}"

    def check_size(self, name: str, size: int) -> None:
        """Refuse a text of too many characters, or a list of too many items."""
        if size > self.size_limit:
            raise self._too_large(name)

    def check_body(self, name: str, body: Any) -> None:
        """Refuse a free-form object that is too large."""
        values = count_values(body, self.value_limit)
        if values > self.value_limit or len(encode(body)) > self.size_limit:
            raise self._too_large(name)

    def _too_large(self, name: str) -> StewardError:
        return StewardError(Code.LIMIT, f"{name} takes at most {self.limit_in_words()}.")

    def json_schema(self) -> dict[str, Any]:
        """Return the JSON Schema that clients see."""
        schema: dict[str, Any] = {"type": self.type}
        if self.description:
            schema["description"] = self.description
        if self.choices:
            schema["enum"] = list(self.choices)
        if self.items:
            schema["items"] = self.items.json_schema()
        if self.fields is not None:
            listed = {name: arg for name, arg in self.fields.items() if arg.listed}
            schema["properties"] = {name: arg.json_schema() for name, arg in listed.items()}
            if required := [name for name, arg in listed.items() if arg.required]:
                schema["required"] = required
        return schema


def texts(description: str = "", **options: Any) -> Arg:
    """Declare a list of strings."""
    return Arg("array", description, items=Arg("string"), **options)


def entities(description: str = "", **options: Any) -> Arg:
    """Declare a list of entities, by id or name."""
    return texts(description, **{"max_size": limits.SERVICE_VALUES, "splits_ids": True} | options)


def limit(default: int, most: int = 1000) -> Arg:
    """Declare the size of a page."""
    return Arg("integer", default=default, bounds=(1, most))
