"""A tool's arguments, declared once for MCP, the LLM API and coercion."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal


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


def limit(default: int, most: int = 1000) -> Arg:
    """Declare the size of a page."""
    return Arg("integer", default=default, bounds=(1, most))
