"""What the kinds share whose objects are operated rather than edited."""

from collections.abc import Mapping
from typing import Any, override

from ...compat import lookups
from ...model.arguments import Arg
from ...model.errors import Code, StewardError
from ..base import Edit, EditRequest, Item, Kind, Operation, ServiceCall, Workspace
from .yaml_object import YamlObject


class Operated(Kind):
    """Base class for kinds that cannot be edited.

    It points `ha_set` and `ha_delete` to the operations.
    """

    def _not_editable(self) -> StewardError:
        return StewardError(
            Code.INVALID,
            f"The kind {self.name} takes no such edit. Use ha_operate.",
            operations=list(self.operations),
        )

    @override
    async def new_id(self, workspace: Workspace, config: object) -> str:
        """Refuse to create an object."""
        raise self._not_editable()

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        """Refuse the edit."""
        raise self._not_editable()


def entity_of(item: Item) -> str:
    """Return the entity of an object that has to be loaded for an operation."""
    if item.entity_id is None:
        why = "another has its id" if "shared_id" in item.facts else "reload first"
        raise StewardError(
            Code.UNAVAILABLE, f"'{item.id}' is in {item.file} but not loaded; {why}."
        )
    return item.entity_id


def service(description: str, name: str, *, variables: bool = False) -> Operation:
    """Declare an operation that calls a service on the object's entity."""

    async def plan(_: Workspace, item: Item, data: Mapping[str, Any]) -> ServiceCall:
        wrap = variables and data and "variables" not in data and "skip_condition" not in data
        return ServiceCall(name, entity_of(item), {"variables": data} if wrap else data)

    return Operation(description, plan, fields=None)


def reload(domain: str) -> Operation:
    """Declare the operation that reads a domain's files again."""

    async def plan(*_: Any) -> ServiceCall:
        return ServiceCall(f"{domain}.reload")

    return Operation("Load what was edited by hand; ha_set loads by itself", plan, needs_id=False)


def category(scope: str) -> Operation:
    """Declare the operation that files the object under a category."""

    async def plan(workspace: Workspace, item: Item, data: Mapping[str, Any]) -> list[EditRequest]:
        entry = lookups.entity(workspace.hass, entity_of(item))
        categories = (entry.categories if entry else {}) | {scope: data.get("category")}
        return [EditRequest(kind="entity", id=item.entity_id, config={"categories": categories})]

    return Operation(
        "File it under a category, or under none if that is left out",
        plan,
        fields={"category": Arg("string", "Its id or name", aliases=("category_id", "name"))},
        edits=True,
    )


def switch(*, on: bool) -> Operation:
    """Declare the operation that enables or disables the object's entity."""

    async def plan(_: Workspace, item: Item, __: Mapping[str, Any]) -> list[EditRequest]:
        return [EditRequest(kind="entity", id=entity_of(item), config={"disabled": not on})]

    return Operation("Enable its entity" if on else "Disable its entity", plan, edits=True)


def take_control(kind: type[YamlObject]) -> Operation:
    """Declare the operation that replaces a blueprint by what it makes."""

    async def plan(workspace: Workspace, item: Item, _: Mapping[str, Any]) -> list[EditRequest]:
        if "use_blueprint" not in item.config:
            raise StewardError(Code.INVALID, f"'{item.id}' does not use a blueprint.")
        filled = await kind().filled_in(workspace, item.config)
        own = {key: it for key, it in item.config.items() if key != "use_blueprint"}
        edit = Edit(
            kind=kind.name, id=item.id, before=item.config, after=own | filled, file=item.file
        )
        return [EditRequest(kind=kind.name, exact=edit)]

    return Operation("Replace its blueprint by a plain, editable body", plan, edits=True)
