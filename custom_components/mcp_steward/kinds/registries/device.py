"""The settings of devices."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, override

from homeassistant.core import Context
from homeassistant.helpers import config_validation as cv, device_registry as dr

from ...compat import lookups, registries
from ...compat.storage import save
from ...compat.websocket_commands import Command
from ...const import DOMAIN
from ...helpers.thread_bridge import call_on, yield_periodically
from ...index.registries import device_name, parent_of
from ...model.errors import Code, StewardError
from ...model.values import drop_empty
from ..base import Edit, Impact, Item, Undo, Workspace
from . import membership
from .fields import AREA, LABELS, TEXT, Field, Registered, changed

_REMOVE = Command("config/device_registry/remove")
_OWN_CHOICE = (dr.DeviceEntryDisabler.USER, dr.DeviceEntryDisabler.INTEGRATION)


class Device(Registered):
    """The kind `device`: what the device registry holds."""

    name = "device"
    events = ("device_registry_updated",)
    description = (
        "A device's settings. Its entities follow its area, unless they have their own. Deleting "
        "one needs its integration's support, and cannot be undone."
    )
    settings = {
        "name": Field(TEXT, "In place of the one that its integration gives"),
        "area_id": AREA,
        "labels": LABELS,
        "disabled": Field(cv.boolean, "With all of its entities"),
    }
    synonyms = (("area_id", "area"), ("name", "name_by_user"))
    example = {"name": "Reading lamp", "area_id": "living_room"}

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        devices = sorted(
            workspace.registries.devices.values(), key=lambda it: (device_name(it), it.id)
        )
        return [
            item
            async for it in yield_periodically(devices)
            if (item := await self.get(workspace, it.id))
        ]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        if (device := registries.entry(workspace.hass, self.name, item_id)) is None:
            return None
        entry = lookups.config_entry(workspace.hass, device.config_entry_id)
        parent = parent_of(device)
        values = {
            "name": device.name_by_user,
            "area_id": device.area_id,
            "labels": sorted(device.labels),
            "disabled": device.disabled_by in _OWN_CHOICE,
        }
        return Item(
            id=item_id,
            name=device_name(device),
            config=self.shown(values),
            device_id=item_id,
            facts=drop_empty(
                integration=entry and entry.domain,
                area=lookups.device_area_id(workspace.hass, device),
                manufacturer=None if parent else device.manufacturer,
                model=None if parent else device.model,
                part_of=parent,
                disabled_by=device.disabled_by,
            ),
        )

    @override
    async def new_id(self, workspace: Workspace, config: Any) -> str:
        raise _not_made_here()

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        if edit.before is None:
            raise _not_made_here()
        device = registries.entry(workspace.hass, self.name, edit.id)
        entry = lookups.config_entry(workspace.hass, device.config_entry_id)
        if entry and entry.domain == DOMAIN:
            raise StewardError(Code.DENIED, "This integration's own device cannot be changed.")
        if edit.after is None:
            if not (entry and entry.supports_remove_device):
                raise StewardError(
                    Code.INVALID,
                    "Its integration does not remove single devices.",
                    next="Set disabled, or delete the integration.",
                )
        elif device.disabled_by not in (None, *_OWN_CHOICE) and edit.after.get("disabled") is False:
            raise StewardError(
                Code.INVALID, "It is disabled with its integration or its parent; enable that."
            )
        elif device.disabled_by is dr.DeviceEntryDisabler.INTEGRATION:
            edit = replace(edit, kept="integration")
        return await super().stage(workspace, edit)

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        own, fields = (self.name, edit.id), changed(edit)
        if edit.after is None:
            return Impact(undo=Undo.NONE, entities=membership.entities_in(workspace, *own))
        return Impact(
            entities=membership.entities_in(workspace, *own) if "disabled" in fields else (),
            moved=await membership.moves(
                workspace, [own] if fields & {"area_id", "labels"} else []
            ),
        )

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        hass, config = workspace.hass, edit.after
        if config is None:
            await _REMOVE(hass, {"device_id": edit.id}, context)
            return edit
        if registries.entry(hass, self.name, edit.id) is None:
            raise _not_made_here()
        disabler = dr.DeviceEntryDisabler(edit.kept or "user") if config.get("disabled") else None
        values = {
            "name": ("name_by_user", config.get("name")),
            "area_id": ("area_id", config.get("area_id")),
            "labels": ("labels", set(config.get("labels", ()))),
            "disabled": ("disabled_by", disabler),
        }
        fields = dict(values[it] for it in changed(edit))
        try:
            await call_on(hass.loop, registries.async_update, hass, self.name, edit.id, fields)
        except ValueError as err:
            raise StewardError(Code.INVALID, str(err)) from err
        return edit

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        hass = workspace.hass
        await save(hass, *(lookups.registry(hass, it) for it in ("device", "entity")))

    @override
    def customized(self, workspace: Workspace, edit: Edit) -> Sequence[str]:
        index = workspace.registries
        return sorted(it for it in index.by_device[edit.id] if not index.entities[it].disabled)


def _not_made_here() -> StewardError:
    return StewardError(Code.INVALID, "Only its integration can add a device, or bring one back.")
