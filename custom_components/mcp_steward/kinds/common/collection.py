"""What helpers, zones and people share: a storage collection, with YAML entries beside it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, override

import probatio

from homeassistant.core import Context, valid_entity_id
from homeassistant.util import ensure_unique_string, slugify

from ...compat import collections, lookups
from ...compat.components import require_loaded
from ...compat.services import issues_of
from ...compat.storage import flush_store, save
from ...config_files import Located
from ...helpers.thread_bridge import call_on, run_on, yield_periodically
from ...model.errors import Code, StewardError
from ...model.validation import ValidationIssue
from ...yamledit import same
from ..base import Edit, Impact, Item, Kind, Workspace

_COSMETIC = frozenset({"name", "icon", "picture"})


def redefines(edit: Edit) -> bool:
    """Tell whether an edit changes more than an object's appearance."""
    before, after = (
        side and {key: it for key, it in side.items() if key not in _COSMETIC}
        for side in (edit.before, edit.after)
    )
    return bool(before != after)


class Collection(Kind):
    """The objects of one integration. Each is one entity, whose id is the object's id.

    A kind subclasses this, or hands each edit to the `Collection(domain)` that it is about.
    An edit with a `file` is made in YAML, where the integration's entries are keyed by slug.
    """

    has_storage = True
    keyed_yaml = True
    """False where the YAML is a list, which the subclass then has to show by itself."""

    def __init__(self, domain: str | None = None) -> None:
        self.domain = domain or self.name

    def _stored(self, workspace: Workspace) -> dict[str, Any]:
        return collections.items(workspace.hass, self.domain) if self.has_storage else {}

    def _written(self, workspace: Workspace, key: str) -> Located | None:
        return next(iter(workspace.files.find(self.domain, key)), None) if self.keyed_yaml else None

    def _entity_id(self, workspace: Workspace, key: str) -> str:
        return collections.entity_id_of(workspace.hass, self.domain, key)

    def _key(self, workspace: Workspace, entity_id: str) -> str:
        """Return an entity's key in storage or YAML, which stays the same when it is renamed."""
        entry = lookups.entity(workspace.hass, entity_id)
        own = entry and entry.platform == self.domain
        return entry.unique_id if entry and own else entity_id.partition(".")[2]

    def _key_of(self, workspace: Workspace, edit: Edit) -> str:
        """Return the key of an edit's object.

        It is looked up for an edit that was never staged, as when a person made it or it came with
        a file's text.
        """
        return str((edit.kept or {}).get("key") or self._key(workspace, edit.id))

    def shown(self, data: dict[str, Any]) -> dict[str, Any]:
        """Return the config of a stored item."""
        return {key: it for key, it in data.items() if key != "id" and it not in (None, [])}

    def written(self, data: Any) -> dict[str, Any]:
        """Return the config of an entry in YAML."""
        return data if isinstance(data, dict) else {}

    def _item(self, workspace: Workspace, key: str) -> Item | None:
        found = None
        if (data := self._stored(workspace).get(key)) is not None:
            config = self.shown(data)
        elif found := self._written(workspace, key):
            config = self.written(found.data)
        else:
            return None
        entity_id = self._entity_id(workspace, key)
        state = workspace.hass.states.get(entity_id)
        return Item(
            id=entity_id,
            name=str(config.get("name") or key),
            config=config,
            entity_id=entity_id,
            file=found.file if found else None,
            line=found.line if found else None,
            facts={"state": state.state if state else "not loaded"},
        )

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        keys = dict.fromkeys(self._stored(workspace).copy())
        if self.keyed_yaml:
            keys |= {it.key: None for it in workspace.files.objects(self.domain) if it.key}
        return [
            item async for key in yield_periodically(keys) if (item := self._item(workspace, key))
        ]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        entity_id = self._qualified(item_id)
        item = self._item(workspace, self._key(workspace, entity_id))
        return item if item and item.id == entity_id else None

    def _qualified(self, item_id: str) -> str:
        return item_id if "." in item_id else f"{self.domain}.{item_id}"

    def _taken(self, workspace: Workspace) -> set[str]:
        planned = (it.id for it in workspace.planned.values() if it.after is not None)
        return {*workspace.registries.by_domain[self.domain], *planned}

    @override
    async def new_id(self, workspace: Workspace, config: Any) -> str:
        stem = slugify(str(config.get("name") or self.domain))[:100]
        return ensure_unique_string(f"{self.domain}.{stem}", self._taken(workspace))

    async def validated(self, workspace: Workspace, config: Any) -> dict[str, Any]:
        """Return a config as it would be stored, or raise `probatio.Invalid`."""
        hass = workspace.hass
        return await run_on(hass.loop, collections.async_validated(hass, self.domain, config))

    def _new_key(self, workspace: Workspace, edit: Edit) -> str:
        if not valid_entity_id(edit.id) or not edit.id.startswith(f"{self.domain}."):
            raise StewardError(Code.INVALID, f"The id must look like {self.domain}.my_name.")
        if (deleted := workspace.planned.get((edit.kind, edit.id))) and deleted.after is None:
            # The two steps become one edit, which has one home.
            if self.has_storage and bool(deleted.file) != bool(edit.file):
                raise StewardError(
                    Code.INVALID,
                    f"Moving {edit.id} into or out of YAML takes two changes: delete, then create.",
                )
            return self._key_of(workspace, deleted)
        if edit.id in workspace.registries.entities:
            raise StewardError(Code.CONFLICT, f"The id {edit.id} is taken.")
        # A renamed entity still holds the key that it was made with.
        taken = {*self._stored(workspace).copy()}
        if self.keyed_yaml:
            taken.update(it.key or "" for it in workspace.files.objects(self.domain))
        wanted = (edit.kept or {}).get("key") or edit.id.partition(".")[2]
        return ensure_unique_string(wanted, taken)

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        require_loaded(workspace.hass, self.domain)
        edit = replace(edit, id=self._qualified(edit.id))
        if edit.before is None:
            key = self._new_key(workspace, edit)
        else:
            earlier = workspace.planned.get((edit.kind, edit.id))
            key = self._key_of(workspace, earlier) if earlier else self._key(workspace, edit.id)
        edit = replace(edit, kept=(edit.kept or {}) | {"key": key})
        if edit.file or not self.has_storage:
            return self._stage_yaml(workspace, edit, key)
        if edit.after is not None:
            # `check` reports the issues, together with those of the other edits.
            with suppress(probatio.Invalid):
                return replace(edit, after=self.shown(await self.validated(workspace, edit.after)))
        return edit

    def _stage_yaml(self, workspace: Workspace, edit: Edit, key: str) -> Edit:
        if not self.keyed_yaml:
            raise StewardError(Code.INVALID, f"A {self.domain} is stored; leave out `file`.")
        if edit.before is None:
            added = workspace.files.add(self.domain, key, edit.after, edit.file)
            return replace(edit, file=added.file)
        if (found := self._written(workspace, key)) is None:
            raise StewardError(Code.CONFLICT, f"{edit.id} is no longer in {edit.file}.")
        if edit.after is None:
            workspace.files.remove(found)
            return edit
        was_in = found.file
        if edit.moved_from and edit.file and workspace.files.overlay.confined(edit.file) != was_in:
            found = workspace.files.move(found, edit.file)
        # A helper without options is written as a bare key, which a move leaves so.
        if not same(self.written(found.data), edit.after):
            workspace.files.update(found, edit.after)
        return replace(edit, file=found.file, moved_from=was_in if was_in != found.file else None)

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        if edit.file:
            config = workspace.files.resolve(edit.file, edit.after)
            key = self._key(workspace, edit.id)
            return await call_on(
                workspace.hass.loop, collections.async_yaml_issues, self.domain, key, config
            )
        try:
            await self.validated(workspace, edit.after)
        except probatio.Invalid as err:
            return issues_of(err)
        return []

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        return Impact(entities=[edit.id] if redefines(edit) else ())

    @override
    def provides(self, workspace: Workspace, edit: Edit) -> Iterable[tuple[str, str]]:
        return [("entity", edit.id)]

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        hass, key = workspace.hass, self._key_of(workspace, edit)
        # One that Home Assistant passes over can still be mended, or follow a rename.
        may_be_absent = edit.restoring or bool(
            edit.file and edit.before is not None and not hass.states.get(edit.id)
        )
        if edit.file:
            await workspace.reload(f"{self.domain}.reload", context)
        else:
            data = None if edit.after is None else await self.validated(workspace, edit.after)
            await run_on(hass.loop, collections.async_put(hass, self.domain, key, data, edit.id))
        entity_id = self._entity_id(workspace, key)
        entry = lookups.entity(hass, entity_id)
        if edit.after is None:
            return edit
        if not (hass.states.get(entity_id) or (entry and entry.disabled) or may_be_absent):
            raise StewardError(
                Code.FAILED, f"Home Assistant did not load {entity_id}; its log has the cause."
            )
        return replace(edit, id=entity_id)

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        hass = workspace.hass
        await flush_store(hass, collections.stored(hass, self.domain).store)
        if any(it.before is None or it.after is None for it in edits):
            await save(hass, lookups.registry(hass, "entity"))
