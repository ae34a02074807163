"""Analyses of the recorded past, one a file."""

from collections.abc import Awaitable, Callable
from typing import Any

from ....model.times import Span
from ..sight import Sight
from . import database, habits, heating, presence

type Analysis = Callable[[Sight, list[str], Span], Awaitable[dict[str, Any]]]
"""Gets the entities that the caller chose, if any."""

ANALYSES: dict[str, Analysis] = {
    "habits": habits.analyze,
    "presence": presence.analyze,
    "heating": heating.analyze,
    "database": database.analyze,
}
