"""Objects that get their id from Home Assistant, or from a service behind it."""

from dataclasses import replace
from itertools import count
from typing import Any, override

from homeassistant.core import Context

from ...model.errors import Code, StewardError
from ...yamledit import same
from ..base import Edit, Item, Kind, Undo, Workspace


class UnconfirmedError(StewardError):
    """A write was accepted, but its result is not to be found, and so cannot be taken back."""

    def __init__(self, where: str) -> None:
        super().__init__(Code.FAILED, f"{where} accepted it, but does not show it yet. Look later.")


class Assigned(Kind):
    """Base class for kinds whose ids are assigned on creation.

    A new object has a stand-in id until it is made, and a restored one gets a new id.
    """

    def __init__(self) -> None:
        self._unconfirmed: Edit | None = None

    async def add(self, workspace: Workspace, edit: Edit, context: Context) -> str:
        """Make `edit.after`, and return its id."""
        raise NotImplementedError

    async def update(self, workspace: Workspace, item: Item, edit: Edit, context: Context) -> str:
        """Give the item `edit.after`, and return its id."""
        raise NotImplementedError

    async def remove(self, workspace: Workspace, item: Item, context: Context) -> None:
        """Remove the item."""
        raise NotImplementedError

    @override
    async def new_id(self, workspace: Workspace, config: Any) -> str:
        names = (f"new_{number}" for number in count(1))
        return next(it for it in names if (self.name, it) not in workspace.planned)

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        # The rollback that follows an unconfirmed write must not pass for a success.
        unconfirmed, self._unconfirmed = self._unconfirmed, None
        if unconfirmed and unconfirmed.reversed() == edit:
            raise UnconfirmedError(self.name)
        try:
            return await self._make(workspace, edit, context)
        except UnconfirmedError:
            self._unconfirmed = edit
            raise

    async def _make(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        item = await self.current(workspace, edit)
        if same(item.config if item else None, edit.after):
            return edit
        if item is None:
            if edit.before is not None:
                raise StewardError(Code.CONFLICT, f"The {self.name} '{edit.id}' is gone.")
            return replace(edit, id=await self.add(workspace, edit, context))
        if edit.after is None:
            await self.remove(workspace, item, context)
            return edit
        return replace(edit, id=await self.update(workspace, item, edit, context))


def undo_of(edit: Edit) -> Undo:
    """Say how an edit of such an object is taken back."""
    return Undo.NEW_ID if edit.after is None else Undo.EXACT
