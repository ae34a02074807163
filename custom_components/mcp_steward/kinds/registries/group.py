"""Old-style groups."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, override

from ...home.targets import entity_ids
from .. import operations
from ..base import Edit, Impact, Workspace
from ..collection import Collection


class Group(Collection):
    """The `group.*` entities, which only YAML defines."""

    name = "group"
    description = (
        "An old-style group.* entity, edited in whichever YAML file it lives in. For a group of "
        "lights, covers, sensors and the like, create a helper of the type group instead."
    )
    fields = {
        "name": "",
        "entities": "Entity ids",
        "all": "On only while all members are; by default while any is",
        "icon": "",
    }
    example = {"name": "Outside", "entities": ["light.porch_light"]}
    has_body = True
    has_storage = False
    operations = {"reload": operations.reload("group")}

    @override
    def written(self, data: Any) -> dict[str, Any]:
        return data if isinstance(data, dict) else {"entities": data}

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        impact = await super().impact(workspace, edit)
        return replace(impact, entities=[*impact.entities, *regrouped(workspace, edit)])

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        """The file is all that there is."""


def regrouped(workspace: Workspace, edit: Edit) -> list[str]:
    """Return the entities that join or leave a group."""
    sides = (workspace.files.resolve(edit.file or "", it or {}) for it in (edit.before, edit.after))
    old, new = (set(entity_ids(workspace.mirror, it.get("entities"))) for it in sides)
    return _with_members(workspace, old ^ new)


def _with_members(workspace: Workspace, ids: Iterable[str]) -> list[str]:
    """A group that takes in another takes in what that one holds."""
    found: set[str] = set()
    pending = list(ids)
    while pending:
        if (entity_id := pending.pop()) not in found:
            found.add(entity_id)
            if state := workspace.hass.states.get(entity_id):
                for key in ("entity_id", "group_entities"):
                    pending += entity_ids(workspace.mirror, state.attributes.get(key))
    return sorted(found)
