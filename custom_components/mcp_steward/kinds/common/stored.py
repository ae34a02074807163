"""The base class of the kinds that we store ourselves, such as notes and snapshots."""

from collections.abc import Sequence
from itertools import count
import re
from typing import Any, ClassVar, override

import probatio

from homeassistant.core import Context

from ...helpers.json_store import JsonStore
from ...model.errors import Code, StewardError
from ...model.validation import ValidationIssue
from ..base import Edit, Item, Kind, Workspace
from .shapes import normalised, schema_issues


class StoredKind(Kind):
    """A kind whose objects are kept in a `JsonStore`, and saved before the reply.

    A subclass sets `store`, `schema` and `most`, which is how many objects there may be, and
    implements `item`.
    """

    store: ClassVar[JsonStore]
    most: ClassVar[int]
    schema: ClassVar[probatio.Schema]

    def item(self, key: str, config: dict[str, Any]) -> Item:
        """Build the `Item` for one stored config."""
        raise NotImplementedError

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        return [self.item(*it) for it in (await self.store.read(workspace.hass)).items()]

    async def _ids(self, workspace: Workspace) -> set[str]:
        """The ids that there are once the change so far is made."""
        planned = {it.id: it.after for it in workspace.planned.values() if it.kind == self.name}
        return {key for key, it in (await self.store.read(workspace.hass) | planned).items() if it}

    @override
    async def new_id(self, workspace: Workspace, config: Any) -> str:
        # A slug of the text could carry a secret past redaction.
        taken = await self._ids(workspace)
        return next(key for n in count(len(taken) + 1) if (key := f"{self.name}_{n}") not in taken)

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        if edit.before is None:
            if not re.fullmatch(r"[\w-]{1,40}", edit.id):
                raise StewardError(Code.INVALID, "An id is up to 40 letters, digits, _ and -.")
            if len(await self._ids(workspace)) >= self.most:
                raise StewardError(
                    Code.LIMIT, f"There is room for {self.most} {self.name}s. Delete one first."
                )
        return normalised(self.schema, edit)

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        return schema_issues(self.schema, edit.after)

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        await self.store.put(workspace.hass, edit.id, edit.after)
        return edit
