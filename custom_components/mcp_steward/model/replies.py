"""Wrappers that a tool can return, to tell the pipeline how to treat its answer."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Clean:
    """A value that the pipeline must not mask again, as it was made from redacted data.

    Masking it again would let a caller find a short secret by listing guesses and seeing which one
    comes back masked.
    """

    value: Any


@dataclass(frozen=True, slots=True)
class Page:
    """The part of a list that starts at the call's cursor."""

    key: str
    items: Sequence[Any]
    total: int
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Forward:
    """Asks the pipeline to answer with another tool's call."""

    tool: str
    arguments: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Picture:
    """A JPEG, with a few words about it. Only the words can be redacted."""

    jpeg: bytes
    about: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Charted:
    """An answer with a chart for the MCP Apps view.

    The chart is made only for a client that can show it.
    """

    answer: Any
    chart: Callable[[], Awaitable[dict[str, Any]]]


@dataclass(frozen=True, slots=True)
class Reply:
    """What the caller receives: compact JSON, and perhaps a JPEG or the data of a chart."""

    text: str
    is_error: bool = False
    image: bytes | None = None
    chart: Mapping[str, Any] | None = None
