"""Updates of Home Assistant, apps, integrations and firmware: the update entities."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, override

from homeassistant.components.update import UpdateEntityFeature
from homeassistant.core import State

from ...compat.components import require_loaded
from ...compat.websocket_commands import Command
from ...model.arguments import Arg
from ...model.errors import Code, StewardError, raise_all
from ...model.values import drop_empty
from ..base import Item, Operation, Reporting, ServiceCall, Workspace
from ..common.operations import Operated

_NOTES = Command("update/release_notes")
_NEEDS = {
    "version": (UpdateEntityFeature.SPECIFIC_VERSION, "install a chosen version"),
    "backup": (UpdateEntityFeature.BACKUP, "make a backup first"),
}


def _status(state: State) -> str:
    if state.attributes.get("in_progress"):
        return "installing"
    if state.attributes.get("skipped_version"):
        return "skipped"
    return {"on": "available", "off": "current"}.get(state.state, state.state)


def _item(state: State) -> Item:
    get, status = state.attributes.get, _status(state)
    return Item(
        id=state.entity_id,
        name=state.name,
        entity_id=state.entity_id,
        config=drop_empty(
            summary=get("release_summary"), url=get("release_url"), automatic=get("auto_update")
        ),
        facts=drop_empty(
            status=status,
            installed=get("installed_version"),
            latest=None if status == "current" else get("latest_version"),
            percent=get("update_percentage"),
        ),
    )


def _supports(workspace: Workspace, item: Item, feature: UpdateEntityFeature) -> bool:
    state = workspace.hass.states.get(item.id)
    return bool(state and state.attributes.get("supported_features", 0) & feature)


async def _install(workspace: Workspace, item: Item, data: Mapping[str, Any]) -> ServiceCall:
    status = item.facts["status"]
    faults = [
        f"{item.id} cannot {what}."
        for field, (feature, what) in _NEEDS.items()
        if data.get(field) and not _supports(workspace, item, feature)
    ]
    if status == "installing" or (status == "current" and "version" not in data):
        faults.append(f"{item.id} is already {status}.")
    raise_all([StewardError(Code.INVALID, it) for it in faults])
    return ServiceCall("update.install", item.id, data)


def _simple(description: str, service: str) -> Operation:
    async def plan(_: Workspace, item: Item, __: Mapping[str, Any]) -> ServiceCall:
        return ServiceCall(service, item.id)

    return Operation(description, plan)


class Update(Operated, Reporting):
    """The kind `update`. Its operations are service calls, and are judged as such."""

    name = "update"
    description = (
        "What can be updated, pending ones first; the id is the update entity. ha_get with path "
        "release_notes reads them. Core, OS and Supervisor updates always wait for a person."
    )
    reports = ("release_notes",)
    operations: ClassVar[Mapping[str, Operation]] = {
        "install": Operation(
            "Install it; ha_get_changes follows it",
            _install,
            {
                "version": Arg("string", "default: the latest"),
                "backup": Arg("boolean", "make a backup first"),
            },
        ),
        "skip": _simple("Pass over this version", "update.skip"),
        "unskip": _simple("Offer the skipped version again", "update.clear_skipped"),
    }

    async def items(self, workspace: Workspace) -> Sequence[Item]:
        """Return every update."""
        require_loaded(workspace.hass, "update")
        states = map(workspace.hass.states.get, sorted(workspace.registries.by_domain["update"]))
        items = [_item(it) for it in states if it]
        return sorted(items, key=lambda it: it.facts["status"] not in ("available", "installing"))

    @override
    async def report(self, workspace: Workspace, item: Item, name: str) -> Any:
        """Return the release notes, or the summary of an entity that has none."""
        found = {}
        if _supports(workspace, item, UpdateEntityFeature.RELEASE_NOTES):
            found = await _NOTES(workspace.hass, {"entity_id": item.id})
        notes = drop_empty(
            untrusted_text=found.get("release_notes") or item.config.get("summary"),
            notices=[it["message"] for it in found.get("messages", ())],
            url=item.config.get("url"),
        )
        return notes or "It has none."
