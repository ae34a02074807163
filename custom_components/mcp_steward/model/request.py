"""One call of one tool."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .caller import Caller


@dataclass(frozen=True, slots=True)
class Request:
    """A caller, a tool and its arguments: enough to make the same plan again after an approval."""

    caller: Caller
    tool: str
    arguments: Mapping[str, Any]
