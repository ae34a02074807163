"""A choice among objects, such as the default theme."""

from collections.abc import Sequence
from typing import Any, override

from ..base import EditRequest, Item, Kind, Workspace


class Preference(Kind):
    """Base class for a choice, which is a kind with one object, so that choosing can be undone."""

    description = ""
    listed = False

    async def read(self, workspace: Workspace) -> dict[str, Any]:
        """Return what is chosen."""
        raise NotImplementedError

    @classmethod
    def choose(cls, **config: Any) -> list[EditRequest]:
        """Return the edit requests of an operation that makes a choice."""
        return [EditRequest(kind=cls.name, id="choice", config=config)]

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        return [Item(id="choice", name=self.name, config=await self.read(workspace))]
