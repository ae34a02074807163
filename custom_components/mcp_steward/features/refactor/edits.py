"""Turning each use of some ids into an edit, and reporting the uses that cannot be rewritten."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
import re
from typing import Any

from ...automation.mentions import Sense, key_of
from ...automation.references import Reference
from ...automation.swap import Swap
from ...changes.edits.missing import is_open
from ...compat import lookups
from ...config_files.access import SOURCE_ROOT, candidates, is_under, is_yaml
from ...helpers.thread_bridge import compute, yield_periodically
from ...kinds import KINDS
from ...kinds.base import Edit, EditRequest, Item, Workspace
from ...kinds.files.texts import Configuration, data_of, read
from ...kinds.index.configs import ConfigIndex, IndexedConfig, index_key
from ...kinds.index.other_sources import AREA, FILE, INTEGRATION, PIPELINE
from ...kinds.integrations.flow_helpers import TYPE, entry_of
from ...kinds.yaml_helpers.writing import changes_options_only
from ...model.errors import Code, StewardError
from ...model.trees import Path, at
from ..references.uses import Use, Uses

LISTED = 20
NOT_OPEN = "The owner has not opened all that would change to this client."


async def unloaded_uses(
    config_index: ConfigIndex, workspace: Workspace, ids: Collection[str]
) -> list[Use]:
    """Return where such files name some entities. Only files open to the caller are read."""
    workspace = workspace.fresh()
    files, sources, configuration = workspace.files, workspace.sources, Configuration(workspace)
    searched = files.loaded()
    for entry in config_index.entries.values():
        if entry.item.file and entry.kind in ("dashboard", "blueprint"):
            searched = searched | files.overlay.reached_from(entry.item.file)
    present = await asyncio.to_thread(set, candidates(sources.root, sources.access.roots()))
    uses: list[Use] = []
    names = {it.partition(".")[2] for it in ids}
    async for file in yield_periodically(
        sorted(filter(is_yaml, (present | configuration.files) - searched))
    ):
        if is_under(file, SOURCE_ROOT) or not configuration.is_open(file):
            continue
        try:
            text = read(workspace, file) or ""
        except StewardError:
            continue
        # `states.light['hall']` spells only the second half in one piece.
        if not names.isdisjoint(re.findall(r"\w+", text.lower())):
            # One that does not parse is searched as a text.
            item = Item(id=file, name="", config=data_of(files, file) or text, file=file)
            entry = await compute(IndexedConfig.of, FILE, item, data=item.config)
            places = {it.path: it for it in (*entry.mentions, *entry.references) if it.id in ids}
            uses += (Use(entry, it) for it in places.values())
    return uses


_ELSEWHERE = {
    INTEGRATION: "an integration's setting; unless it follows by itself, use ha_run_flow",
    PIPELINE: "a pipeline's engine; change it with ha_set afterwards",
}


class Rewriting:
    """Works out the edits that replace some ids wherever they are used, for one refactoring."""

    def __init__(
        self, uses: Uses, workspace: Workspace, swap: Swap, vacated: Collection[str] = ()
    ) -> None:
        """Start a rewrite.

        `vacated` are ids whose entities make way for others, and whose users stay as they are.
        """
        self._vacated = vacated
        self._uses = uses
        self._workspace = workspace
        self._swap = swap
        self.ids = {**swap.entities, **swap.opaque}
        self._renaming = swap.renaming
        self._targets = {*swap.entities.values()}
        self.left: list[tuple[Use, str]] = []
        """What stays as it is, and why."""

    async def requests(
        self, things: Iterable[tuple[str, str]], held: list[tuple[Path, str]]
    ) -> Sequence[EditRequest]:
        """Return the edits of all that names the things. `held` is filled by the swap."""
        config_index = self._uses.config_index
        keys = {key for it in things for key in config_index.keys_of(*it)}
        keys |= {index_key(Sense.OWN, it) for it in self._swap.entities if self._renaming}
        edits = []
        async for entry, found in yield_periodically(config_index.naming_any(keys)):
            places = [it for it in found if self._concerns(entry, it)]
            is_stale = any(self._goes_stale(entry, it) for it in found)
            if not (places or is_stale or self._is_device_step(entry, found)):
                continue
            if not is_open(self._uses.scope, entry):
                raise StewardError(Code.DENIED, NOT_OPEN)
            held.clear()
            edit = await self._edit(entry)
            if isinstance(edit, str):
                places = places or found
            elif edit.before != edit.after:
                edits.append(edit)
            elif is_stale:
                edits.append(replace(edit, restoring=True))
            for it in places:
                if reason := self._reason(entry, edit, it, held):
                    self.left.append((Use(entry, it), reason))
        unloaded = await unloaded_uses(config_index, self._workspace, self._swap.entities)
        self.left += [(it, "Home Assistant does not load this file") for it in unloaded]
        listed = {it.place for it, _ in self.left}
        doubts = {
            it.place: it
            async for old in yield_periodically(self._swap.entities)
            for it in self._uses.doubtful(old)
        }
        self.left += [(it, it.doubt or "") for place, it in doubts.items() if place not in listed]
        return [
            EditRequest(kind=it.kind, exact=it, allow_missing=True, origin=f"{it.kind} {it.id}")
            for it in edits
        ]

    def _goes_stale(self, entry: IndexedConfig, reference: Reference) -> bool:
        """Tell whether an object must be loaded again, even if its config stays as it is."""
        if not self._renaming or (reference.kind != "entity" and reference.id not in self._vacated):
            return False
        if entry.kind in ("automation", "script"):
            # A registry id is turned into an entity id once, as the object is loaded.
            own = lookups.entity(self._workspace.hass, reference.id)
            return bool(own and own.id == reference.id and own.entity_id in self._swap.entities)
        # These may follow a rename by themselves, and would go with the entity that makes way.
        is_stored_helper = (
            entry.kind == "helper" and TYPE in entry.item.facts and not entry.item.file
        )
        return reference.id in self._vacated and (is_stored_helper or entry.kind == INTEGRATION)

    def _is_device_step(self, entry: IndexedConfig, found: Iterable[Reference]) -> bool:
        """Tell whether a use is in a device's trigger, condition or action.

        One that has an entity id in place of a registry id needs only its device changed.
        """
        steps = (at(entry.item.config, it.path[:-1]) for it in found)
        return self._swap.adapt is not None and any(
            isinstance(it, dict) and it.keys() >= {"device_id", "domain"} for it in steps
        )

    def _concerns(self, entry: IndexedConfig, reference: Reference) -> bool:
        if not self._renaming:
            return True
        # An area follows by itself, and a registry id and a script's service stay what they are.
        return entry.kind != AREA and reference.kind != "service" and reference.id in self.ids

    def _reason(
        self,
        entry: IndexedConfig,
        edit: Edit | str,
        reference: Reference,
        held: list[tuple[Path, str]],
    ) -> str | None:
        if isinstance(edit, str):
            return edit
        path = reference.path
        if reason := next((why for part, why in held if path[: len(part)] == part), None):
            return reason
        if reference.kind == "service":
            return "it is called as a service"
        if "." in reference.id and reference.id not in self._swap.entities:
            return "this entity has no counterpart on the new device"
        old = at(entry.item.config, path)
        if key_of(path).lower() == reference.id or self._swap(old, path) != old:
            return None
        return "it is not written out in a way that can be changed safely"

    async def _edit(self, entry: IndexedConfig) -> Edit | str:
        """Return the edit, or the reason why there can be none."""
        workspace, kind, item = self._workspace, entry.kind, entry.item
        if kind in _ELSEWHERE:
            return _ELSEWHERE[kind]
        if kind == FILE and not Configuration(workspace).is_open(item.id):
            return "the file is outside what can be written"
        is_target = item.entity_id in self._targets and kind != "energy"
        if is_target and not self._renaming:
            return "it defines the replacement, which would use itself"
        before: Any = item.config
        if kind == AREA and (area := await KINDS[AREA].get(workspace, item.id)):
            before = area.config
        edit = Edit(kind=kind, id=item.id, before=before, after=self._swap(before), file=item.file)
        if kind == "helper" and TYPE in item.facts:
            return await (self._yaml_helper if item.file else self._flow_helper)(edit)
        if self._renaming and (item.id in self._swap.entities or item.id in self._vacated):
            return "it gets a new id itself; change it with ha_set afterwards"
        # Its checks would look for the new id, which is not there yet.
        return replace(edit, restoring=self._renaming and kind == "energy")

    async def _yaml_helper(self, edit: Edit) -> Edit | str:
        try:
            if not changes_options_only(edit):
                await KINDS[edit.kind].stage(self._workspace.fresh(), edit)
        except StewardError as err:
            # After a rename it would read an entity that is gone, so it follows, with a warning.
            return replace(edit, restoring=True) if self._renaming else str(err)
        return edit

    async def _flow_helper(self, edit: Edit) -> Edit | str:
        if not self._renaming:
            issues = await KINDS[edit.kind].check(self._workspace, edit)
            return issues[0].message if issues else edit
        is_renamed = edit.id in self._swap.entities or edit.id in self._vacated
        if is_renamed and (own := entry_of(self._workspace, edit.id)):
            edit = replace(edit, id=own.entry_id)
        # Its forms would refuse an id that is not there yet, and any change to a fixed source.
        return replace(edit, restoring=True)


@dataclass(frozen=True, slots=True)
class Refactoring:
    """The result of one mode of `ha_refactor`: what it has staged, and its notes for the reply."""

    summary: str
    rewriting: Rewriting
    notes: dict[str, Any]
