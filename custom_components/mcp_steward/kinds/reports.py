"""Kinds whose objects can report more than their config."""

from collections.abc import Sequence
from typing import Any, ClassVar

from .base import Item, Kind, Workspace


class Reporting(Kind):
    """`ha_get` reads a report by a path that begins with its name. It is made only when asked for."""

    reports: ClassVar[Sequence[str]]

    async def report(self, workspace: Workspace, item: Item, name: str) -> Any:
        """Return JSON data, or raise if it would tell of the hidden entities."""
        raise NotImplementedError
