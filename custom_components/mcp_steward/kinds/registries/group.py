"""Old-style groups."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, override

from homeassistant.util import slugify

from ...automation.layout import GROUP, Moves
from ...config_files import Located
from ...index.targets import entity_ids
from ..base import Edit, Impact, Workspace
from ..common import operations
from ..common.collection import Collection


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

    def __init__(self) -> None:
        super().__init__()
        self._ids: tuple[Sequence[Located], dict[str, str], dict[str, str]] = (), {}, {}

    def _by_key_and_id(self, workspace: Workspace) -> tuple[dict[str, str], dict[str, str]]:
        """Map the groups' YAML keys to entity ids, and back.

        A key may be any text, whose slug is the id. Of several with one slug, the first loads.
        """
        objects = workspace.files.objects(self.domain)
        if self._ids[0] is not objects:
            keys: dict[str, str] = {}
            for key in dict.fromkeys(it.key or "" for it in objects):
                entity_id, number = (stem := f"group.{slugify(key)}"), 1
                while entity_id in keys:
                    entity_id = f"{stem}#{(number := number + 1)}"
                keys[entity_id] = key
            self._ids = objects, {key: it for it, key in keys.items()}, keys
        return self._ids[1:]

    @override
    def _entity_id(self, workspace: Workspace, key: str) -> str:
        return self._by_key_and_id(workspace)[0].get(key) or f"group.{slugify(key)}"

    @override
    def _key(self, workspace: Workspace, entity_id: str) -> str:
        return self._by_key_and_id(workspace)[1].get(entity_id) or entity_id.partition(".")[2]

    @override
    def written(self, data: Any) -> dict[str, Any]:
        return data if isinstance(data, dict) else {"entities": data}

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        impact = await super().impact(workspace, edit)
        return replace(impact, moved=regrouped(workspace, edit))

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        """Do nothing, since a group is stored only in its file."""


def regrouped(workspace: Workspace, edit: Edit) -> Moves:
    """Return the entities that join or leave a group."""
    sides = (workspace.files.resolve(edit.file or "", it or {}) for it in (edit.before, edit.after))
    old, new = (set(entity_ids(workspace.registries, it.get("entities"))) for it in sides)
    return {it: [(GROUP, edit.id)] for it in sorted(old ^ new)}
