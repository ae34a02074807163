"""What the kinds share whose objects are operated, never edited."""

from typing import override

from ..model.errors import Code, StewardError
from .base import Edit, Kind, Workspace


class Operated(Kind):
    """Points `ha_set` and `ha_delete` to the operations."""

    def _not_editable(self) -> StewardError:
        return StewardError(
            Code.INVALID,
            f"The kind {self.name} takes no such edit. Use ha_operate.",
            operations=list(self.operations),
        )

    @override
    async def new_id(self, workspace: Workspace, config: object) -> str:
        """Refuse."""
        raise self._not_editable()

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        """Refuse."""
        raise self._not_editable()
