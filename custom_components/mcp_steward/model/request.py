"""One call of one tool."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .caller import Caller


@dataclass(frozen=True, slots=True)
class Request:
    """All that is needed to make the same plan again, after a person has approved it."""

    caller: Caller
    tool: str
    arguments: Mapping[str, Any]
