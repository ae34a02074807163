"""The kind `radio`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, override

from ...model.errors import Code, StewardError
from ...model.values import drop_empty
from ..base import Item, Workspace
from ..common.extensions import Operated
from . import network
from .network import TABLES, side_of
from .operations import OPERATIONS, data_of
from .rows import Side, pick, send

_FIRMWARE = "firmware"
_VERSIONS = pick("installed_version", "latest_version", "in_progress")


def _paths(item: Item) -> list[str]:
    return [*side_of(item).reads, *([_FIRMWARE] if item.device_id else ())]


def _capabilities(side: Side) -> dict[str, Any]:
    return drop_empty(
        paths=list(side.reads),
        operations={
            name: ", ".join(it if needed else f"{it}?" for it, needed in data_of(row).items())
            for name, row in side.operations.items()
        }
        | dict.fromkeys(side.handovers, ""),
    )


class Radio(Operated):
    """Radio networks and their devices.

    Nothing can be edited, since a radio's settings live in its devices.
    """

    name = "radio"
    description = (
        f"A network (id: {', '.join(TABLES)}) or a device on one (its id, name or any of its "
        "entities). ha_get names the paths that it can read, such as status or parameters. "
        "Describe 'radio:zha' and so on for what each can do. Keys are never shown or taken."
    )
    operations = OPERATIONS
    reports = (
        *{
            name
            for it in TABLES.values()
            for side in (it.network, it.device)
            for name in side.reads
        },
        _FIRMWARE,
    )

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        return await network.everything(workspace)

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        item = await network.one(workspace, item_id)
        return item and replace(item, facts={**item.facts, "paths": _paths(item)})

    @override
    async def describe(self, workspace: Workspace, topic: str) -> Any:
        sort, _, radio = topic.partition(":")
        if sort != self.name or (table := TABLES.get(radio)) is None:
            return None
        return drop_empty(
            network=_capabilities(table.network),
            device=_capabilities(table.device),
            notes=table.notes,
        )

    @override
    async def report(self, workspace: Workspace, item: Item, name: str) -> Any:
        hass, radio = workspace.hass, item.facts["radio"]
        if name not in _paths(item):
            raise StewardError(Code.NOT_FOUND, f"{item.name} has no {name}.", paths=_paths(item))
        if name == _FIRMWARE:
            states = map(hass.states.get, network.firmware_of(workspace, item))
            return {it.entity_id: _VERSIONS(it.attributes) for it in states if it}
        row, values = side_of(item).reads[name], await network.address_of(workspace, item)
        told = network.entities_of(workspace, item.id) if row.tells_states else ()
        if not workspace.hidden.isdisjoint(
            workspace.registries.by_platform[radio] if row.tells_of_others else told
        ):
            raise StewardError(Code.DENIED, "The owner has not opened this to this client.")
        if not data_of(row).keys() <= values.keys():
            address = "/".join(f"<{it}>" for it in data_of(row))
            raise StewardError(Code.INVALID, f"For {name}, the id is {item.id}/{address}.")
        return row.show(await send(hass, row, await row.prepare(hass, values)))
