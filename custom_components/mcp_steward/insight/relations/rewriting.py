"""Turning the users of some ids into edits, and saying what is left."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from ...automation.mentions import Sense, key_of
from ...automation.references import Reference
from ...automation.swap import Swap
from ...changes.edits.missing import is_open
from ...graph.library import Entry, index_key
from ...graph.outskirts import AREA, FILE, INTEGRATION, PIPELINE
from ...home.hop import paced
from ...kinds import KINDS
from ...kinds.base import Edit, Intent, Workspace
from ...kinds.files.texts import Configuration
from ...kinds.integrations.flow_helpers import TYPE, entry_of
from ...kinds.yaml_helpers.writing import changes_options_only
from ...model.errors import Code, StewardError
from ...model.trees import Path, at
from .unloaded import unloaded_uses
from .uses import Use, Uses

_ELSEWHERE = {
    INTEGRATION: "an integration's setting; unless it follows by itself, use ha_run_flow",
    PIPELINE: "a pipeline's engine; change it with ha_set afterwards",
}


class Rewriting:
    """One refactoring."""

    def __init__(self, uses: Uses, workspace: Workspace, swap: Swap) -> None:
        self._uses = uses
        self._workspace = workspace
        self._swap = swap
        self.ids = {**swap.entities, **swap.opaque}
        self._renaming = swap.renaming
        self.left: list[tuple[Use, str]] = []
        """What stays as it is, and why."""

    async def intents(
        self, things: Iterable[tuple[str, str]], held: list[tuple[Path, str]]
    ) -> Sequence[Intent]:
        """Return the edits of all that names the things. `held` is filled by the swap."""
        library = self._uses.library
        keys = {key for it in things for key in library.keys_of(*it)}
        keys |= {index_key(Sense.OWN, it) for it in self._swap.entities if self._renaming}
        edits = []
        async for entry, found in paced(library.naming_any(keys)):
            if not (places := [it for it in found if self._concerns(entry, it)]):
                continue
            if not is_open(self._uses.view, entry):
                raise StewardError(
                    Code.DENIED, "The owner has not opened all that would change to this client."
                )
            held.clear()
            edit = await self._edit(entry)
            if isinstance(edit, Edit) and edit.before != edit.after:
                edits.append(edit)
            for it in places:
                if reason := self._reason(entry, edit, it, held):
                    self.left.append((Use(entry, it), reason))
        unloaded = await unloaded_uses(library, self._workspace, self._swap.entities)
        self.left += [(it, "Home Assistant does not load this file") for it in unloaded]
        listed = {it.place for it, _ in self.left}
        doubts = (it for old in self._swap.entities for it in self._uses.doubtful(old))
        self.left += [(it, it.doubt or "") for it in doubts if it.place not in listed]
        return [Intent(kind=it.kind, exact=it, allow_missing=True) for it in edits]

    def _concerns(self, entry: Entry, reference: Reference) -> bool:
        if not self._renaming:
            return True
        # An area follows by itself, and a registry id and a script's service stay what they are.
        return entry.kind != AREA and reference.kind != "service" and "." in reference.id

    def _reason(
        self, entry: Entry, edit: Edit | str, reference: Reference, held: list[tuple[Path, str]]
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

    async def _edit(self, entry: Entry) -> Edit | str:
        """Return the edit, or the reason why there can be none."""
        workspace, kind, item = self._workspace, entry.kind, entry.item
        if kind in _ELSEWHERE:
            return _ELSEWHERE[kind]
        if kind == FILE and not Configuration(workspace).is_open(item.id):
            return "the file is outside what can be written"
        if item.entity_id in self._swap.entities.values() and kind != "energy":
            return "it defines the replacement, which would use itself"
        before: Any = item.config
        if kind == AREA and (area := await KINDS[AREA].get(workspace, item.id)):
            before = area.config
        edit = Edit(kind=kind, id=item.id, before=before, after=self._swap(before), file=item.file)
        if kind == "helper" and TYPE in item.facts:
            return await (self._yaml_helper if item.file else self._flow_helper)(edit)
        if self._renaming and item.id in self._swap.entities:
            return "it names itself; change it with ha_set afterwards"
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
            faults = await KINDS[edit.kind].check(self._workspace, edit)
            return faults[0].message if faults else edit
        if edit.id in self._swap.entities and (own := entry_of(self._workspace, edit.id)):
            edit = replace(edit, id=own.entry_id)
        # Its forms would refuse an id that is not there yet, and any change to a fixed source.
        return replace(edit, restoring=True)
