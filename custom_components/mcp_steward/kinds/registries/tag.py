"""NFC tags and QR codes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, override
import uuid

from homeassistant.core import Context
from homeassistant.util import dt as dt_util, ensure_unique_string, slugify

from ...compat import collections, lookups, registries
from ...compat.components import require_loaded
from ...compat.storage import flush_store, save
from ...const import DOMAIN
from ...helpers.thread_bridge import call_on, run_on
from ...model.values import drop_empty
from ..base import Edit, Impact, Item, Workspace
from .fields import NAME, TEXT, Field, Registered


class Tag(Registered):
    """The kind `tag`. Its name is in the entity registry, and the rest in a storage collection."""

    name = "tag"
    names_entity = True
    description = (
        "An NFC tag or a QR code. Its id is what a scan sends: give it, with create, for a tag "
        "that is written already."
    )
    settings = {"name": NAME, "description": Field(TEXT)}
    example = {"name": "Washing machine"}

    def _stored(self, workspace: Workspace) -> dict[str, Any]:
        return collections.items(workspace.hass, self.name)

    def _entity_id(self, workspace: Workspace, tag_id: str) -> str | None:
        return lookups.entity_id(workspace.hass, self.name, self.name, tag_id)

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        return [
            it for key in self._stored(workspace).copy() if (it := await self.get(workspace, key))
        ]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        if (data := self._stored(workspace).get(item_id)) is None:
            return None
        entry = registries.entry(
            workspace.hass, "entity", self._entity_id(workspace, item_id) or ""
        )
        name = entry and entry.name
        return Item(
            id=item_id,
            name=name or item_id,
            config=self.shown({"name": name, "description": data.get("description")}),
            entity_id=entry and entry.entity_id,
            facts=drop_empty(last_scanned=dt_util.parse_datetime(data.get("last_scanned", ""))),
        )

    @override
    async def new_id(self, workspace: Workspace, config: Any) -> str:
        # The same for a plan made again, yet not to be guessed from the name: a scan can open doors.
        salt = lookups.config_entries(workspace.hass, DOMAIN)[0].entry_id
        ids = (str(uuid.uuid5(uuid.NAMESPACE_OID, f"{salt} {config} {it}")) for it in count())
        stored = self._stored(workspace)
        return next(
            it for it in ids if it not in stored and (self.name, it) not in workspace.planned
        )

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        require_loaded(workspace.hass, self.name)
        edit = await super().stage(workspace, edit)
        known = edit.kept or {}
        entity_id = self._entity_id(workspace, edit.id)
        if entity_id is None:
            wanted = (
                known.get("entity_id")
                or f"tag.{slugify(str((edit.after or {}).get('name', edit.id)))}"
            )
            planned = (
                it.kept["entity_id"] for it in workspace.planned.values() if it.kind == self.name
            )
            entity_id = ensure_unique_string(
                wanted, {*workspace.registries.by_domain[self.name], *planned}
            )
        scan = _last_scan(self._stored(workspace).get(edit.id, {})) if edit.after is None else {}
        return replace(edit, kept=known | scan | {"entity_id": entity_id})

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        return Impact(entities=[edit.kept["entity_id"]] if edit.after is None else ())

    @override
    def provides(self, workspace: Workspace, edit: Edit) -> Iterable[tuple[str, str]]:
        return [("entity", edit.kept["entity_id"])]

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        hass, data = workspace.hass, None
        if edit.after is not None:
            data = _last_scan(self._stored(workspace).get(edit.id, edit.kept))
            data |= drop_empty(description=edit.after.get("description"))
        put = collections.async_put(hass, self.name, edit.id, data, edit.kept["entity_id"])
        await run_on(hass.loop, put)
        if entity_id := self._entity_id(workspace, edit.id):
            name = {"name": edit.after.get("name")}
            await call_on(hass.loop, registries.async_update, hass, "entity", entity_id, name)
        return edit

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        hass = workspace.hass
        await flush_store(hass, collections.stored(hass, self.name).store)
        await save(hass, lookups.registry(hass, "entity"))


def _last_scan(data: dict[str, Any]) -> dict[str, Any]:
    return {key: data[key] for key in ("last_scanned", "device_id") if key in data}
