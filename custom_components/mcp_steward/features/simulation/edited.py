"""Any staged change, as far as a simulation can follow it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...automation.behavior import RUNNABLE, Behavior
from ...automation.index import BehaviorIndex
from ...automation.swap import Swap
from ...changes.edits.renames import carried_along, renames_of
from ...config_files.access import is_yaml
from ...helpers.thread_bridge import compute
from ...kinds import KINDS
from ...kinds.base import Edit, Workspace
from ...kinds.blueprint import users_of
from ...kinds.files.judging import OBJECTS
from ...policy.scope import CallerScope
from ...yamledit import same
from ..base import Call
from .causes import Causes, Wiring
from .subject import Variant, can_draft, variant_of

_MACROS = "custom_templates/"
_LOOKS = {"icon", "picture"}
_DEFINING = ("group", "person", "zone")


@dataclass(kw_only=True)
class Edited:
    """The home after a change."""

    behaviors: BehaviorIndex
    scope: CallerScope
    edits: Sequence[Edit]
    swap: Swap
    """Puts the ids of today into a config."""
    variant: Variant
    drafts: dict[str, Behavior | None]
    beyond: set[str]
    """The entities that it alters in a way that the variant lacks, such as by moving them."""

    @classmethod
    async def of(cls, call: Call, workspace: Workspace, edits: Sequence[Edit]) -> Edited:
        """Read checked edits. Renamed entities keep the ids that they have today."""
        await call.context.behaviors.refresh()
        scope, carried = call.scope, await carried_along(edits)
        swap = Swap({new: old for old, new in renames_of(edits).items()})
        # What only follows a rename does what it did.
        edits = [it for it in edits if (it.kind, it.id) not in carried]
        objects = [it for it in edits if can_draft(it)]
        own = {(it.kind, it.id) for it in objects}
        for edit in (it for it in edits if it.kind == "blueprint" and it.after):
            objects += (it for it in users_of(workspace, edit.id) if (it.kind, it.id) not in own)
        if any(it.kind == "file" and is_yaml(it.id) for it in edits):
            objects += (
                it for it in await _helpers_in_files(workspace) if (it.kind, it.id) not in own
            )
        variant = await variant_of(workspace, scope, objects)
        configs = {key: swap(it) for key, it in variant.configs.items()}
        helpers, switched, beyond = dict(variant.helpers), {}, set[str]()
        for edit in edits:
            after = edit.after or {}
            if edit.kind == "automation_switch":
                switched[edit.id] = after["enabled"]
            elif edit.kind == "entity" and (edit.after is None or after.get("disabled")):
                is_object = edit.id.partition(".")[0] in (*RUNNABLE, "scene")
                (configs if is_object else helpers)[edit.id] = None
            elif edit.kind in _DEFINING and _differs(edit):
                provided = KINDS[edit.kind].provides(workspace, edit)
                beyond.update(name for sort, name in provided if sort == "entity")
            elif edit.kind == "file" and edit.id.startswith(_MACROS):
                name, loaded = edit.id.removeprefix(_MACROS), call.context.behaviors.loaded
                beyond.update(key for key, it in loaded.items() if name in str(it.config))
            elif edit.kind in ("entity", "device"):
                beyond.update(_moved(call, edit))
        drafts = {}
        for owner, config in configs.items():
            parse = type(KINDS[owner.partition(".")[0]]).parse
            drafts[owner] = await compute(parse, config) if config and parse else None
        return cls(
            behaviors=call.context.behaviors,
            edits=edits,
            swap=swap,
            scope=scope,
            variant=replace(variant, configs=configs, helpers=helpers, switched=switched),
            drafts=drafts,
            beyond=beyond,
        )

    @property
    def simulated(self) -> set[str]:
        """The entities that differ in the variant."""
        return {*self.variant.configs, *self.variant.helpers, *self.variant.switched}

    @property
    def entity_ids(self) -> set[str]:
        """All the entities that it alters."""
        return self.simulated | self.beyond

    @cached_property
    def wiring(self) -> Wiring:
        """What commands what, once it is made."""
        return Wiring(self.behaviors, self.scope.hidden, self.drafts)

    async def touches(self, causes: Causes, *, with_hidden: bool = False) -> bool:
        """Tell whether it alters one of today's causes of something, or can add to them."""
        if any(it in causes for it in self.entity_ids):
            return True
        wiring = Wiring(self.behaviors, drafts=self.drafts) if with_hidden else self.wiring
        return await wiring.adds_to(causes)


async def _helpers_in_files(workspace: Workspace) -> list[Edit]:
    """Return the edits of helpers to which edits of whole files amount."""
    if all(it.domain in OBJECTS for it in workspace.files.key_changes()):
        return []
    old, new = [
        {it.id: it for it in await KINDS["helper"].items(side) if it.file}
        for side in (workspace.fresh(), workspace)
    ]
    edits = []
    for key, item in (old | new).items():
        before, after = (side[key].config if key in side else None for side in (old, new))
        if not same(before, after):
            edits.append(Edit(kind="helper", id=key, before=before, after=after, file=item.file))
    return edits


def _differs(edit: Edit) -> bool:
    before, after = edit.before or {}, edit.after or {}
    return any(before.get(it) != after.get(it) for it in {*before, *after} - _LOOKS)


def _moved(call: Call, edit: Edit) -> set[str]:
    """Return the entities that join or leave an area or a label by which something finds them."""
    before, after, registries = edit.before or {}, edit.after or {}, call.scope.registries
    own = {edit.id} if edit.kind == "entity" else set(registries.entities_of_device(edit.id))
    places = {("label", it) for it in {*before.get("labels", ())} ^ {*after.get("labels", ())}}
    if before.get("area_id") != after.get("area_id"):
        now = (registries.entities[it].area_id for it in own if it in registries.entities)
        for area in filter(
            None, (registries.areas.get(it or "") for it in (after.get("area_id"), *now))
        ):
            places |= {("area", area.id), ("floor", area.floor_id or "")}
    users = (entry.kind for it in places for entry, _ in call.context.config_index.users(*it))
    return own if any(it in (*RUNNABLE, "helper", "blueprint") for it in users) else set()
