"""Combining the undos of several changes into one net edit for each object.

Changes are gone through from the newest to the oldest. An object is followed through the renames of
its entity, and one that has no id of its own through its config.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from ...kinds import KINDS
from ...kinds.automation import AutomationSwitch
from ...kinds.base import Edit, Workspace
from ...kinds.registries import membership
from ...kinds.registries.entity_ids import CYCLE, TAKE_OVER, passed_on
from ...kinds.registries.fields import ids_in
from ...model.errors import Code, StewardError
from ...model.text import Text
from ...yamledit import fingerprint, same
from .planner import one_edit

_ENTITY = "entity"
OF_ENTITIES = (_ENTITY, AutomationSwitch.name)
"""The kinds whose objects come and go with the entity of another object."""


@dataclass(slots=True)
class Net:
    """The net edit of one object, from how it is now to how it was."""

    edit: Edit
    change_id: str
    """The oldest of the changes that it takes back."""
    position: int = 0
    """Where it stands among the others. That of a rename is where its oldest rename stood."""
    reloads: bool = False
    """Whether it is there to load its object again, even if that stays the same."""


class BlockedError(Exception):
    """A change cannot be taken back together with the later ones."""

    def __init__(self, net: Net, reason: StewardError | None = None) -> None:
        super().__init__(net.change_id)
        self.net = net
        self.reason = reason
        """Without one, it is only the order of the steps that stands in the way."""


@dataclass(frozen=True, slots=True)
class Identity:
    """Identifies an entity across renames and deletion."""

    entity_id: str
    """Its id now, or its last one."""
    lost_in: str = ""
    """The change that gave that id to another."""


@dataclass(slots=True)
class NetEdits:
    """The undos that have been gathered so far, combined by object."""

    nets: list[Net] = field(default_factory=list)
    _by_key: dict[Hashable, Net] = field(default_factory=dict)
    _identities: dict[str, Identity] = field(default_factory=dict)
    _positions: Iterator[int] = field(default_factory=count)
    _owners: dict[str, Net] = field(default_factory=dict)

    def _identity(self, entity_id: str) -> Identity:
        return self._identities.get(entity_id) or Identity(entity_id)

    def present_id(self, entity_id: str) -> str:
        """Return the current id of the entity that had this id at the point in time that has been reached."""
        return self._identity(entity_id).entity_id

    def step_back(self, change_id: str, edits: Sequence[Edit]) -> list[Identity]:
        """Move back to the time before a change, and return the identity of each entity that it edited."""
        renames = [KINDS[it.kind].renamed(it) for it in edits]
        # An object is recorded under the id that it has afterwards, if it still has one.
        later = [
            self._identity(ids[1] if ids else it.id)
            if ids or (it.after is not None and it.kind != _ENTITY)
            else None
            for it, ids in zip(edits, renames, strict=True)
        ]
        earlier = {old: self._identity(new) for old, new in filter(None, renames)}
        self._identities |= {new: Identity(new, change_id) for _, new in filter(None, renames)}
        self._identities |= earlier
        return [found or self._identity(it.id) for it, found in zip(edits, later, strict=True)]

    def members(self, deletion: Edit) -> Iterator[tuple[str, Identity]]:
        """Yield the kind and the identity of each member that a deleted place had."""
        for kind, ids in membership.kept_members(deletion).items():
            yield from ((kind, self._identity(it)) for it in ids)

    def find(self, kind: str, identity: Identity) -> Edit | None:
        """Return the net edit of an object so far."""
        return net.edit if (net := self._by_key.get((kind, identity))) else None

    def add(
        self, workspace: Workspace, change_id: str, reversals: Iterable[tuple[Identity, Edit]]
    ) -> None:
        """Join the reversals of one change to those of the later ones."""
        found = [
            (identity, it, self._by_key.pop(_key(identity, it, it.before), None))
            for identity, it in reversals
        ]
        for identity, edit, earlier in found:
            net = earlier or Net(edit, change_id)
            if earlier:
                net.edit, net.change_id = _then(net, edit, change_id), change_id
            else:
                self.nets.append(net)
            if not earlier or KINDS[edit.kind].renamed(edit):
                net.position = next(self._positions)
            net.reloads |= edit.kind != _ENTITY and edit.before == edit.after
            self._by_key[_key(identity, edit, edit.after)] = net
            if edit.kind != _ENTITY and (edit.before is None) != (edit.after is None):
                made = KINDS[edit.kind].provides(workspace, edit)
                self._owners |= {name: net for what, name in made if what == _ENTITY}

    def is_deleted(self, identity: Identity) -> bool:
        """Tell whether an entity went with an object that one of the changes deleted."""
        owner = self._owners.get(identity.entity_id)
        return owner is not None and owner.edit.before is None

    def will_go(self, entity_id: str) -> bool:
        """Tell whether an entity goes with an object that the undo removes."""
        return (owner := self._owners.get(entity_id)) is not None and owner.edit.after is None

    def settled(self) -> list[Net]:
        """Return the net edits, without those of entities that go with their object anyway."""
        for net in self.nets:
            self._bring_back_renamed(net)
        kept = [it for it in self.nets if not self._is_absorbed(it)]
        return [it for it in kept if it.edit.before is not None or it.edit.after is not None]

    def _bring_back_renamed(self, net: Net) -> None:
        """Renames are made first, so a deleted object has to come back under its earlier id."""
        old, new = KINDS[net.edit.kind].renamed(net.edit) or ("", "")
        owner, holder = self._owners.get(old), self._owners.get(new)
        if owner is None or owner.edit.before is not None or owner.edit.after is None:
            return
        if owner.edit.id != old or owner.edit.file:
            raise BlockedError(net)
        owner.edit, net.edit = replace(owner.edit, id=new), _without_rename(net.edit, new)
        if holder and holder.edit.before is not None and holder.edit.after is None:
            # A newer one has that id. It stays, and becomes what the deleted one was.
            owner.edit = _then(holder, owner.edit, owner.change_id)
            holder.edit = replace(holder.edit, before=None)
        self._owners[new] = owner

    def _is_absorbed(self, net: Net) -> bool:
        edit = net.edit
        owner = self._owners.get((KINDS[edit.kind].renamed(edit) or (edit.id,))[0])
        if edit.kind not in OF_ENTITIES or owner is None or None in (edit.before, edit.after):
            return False
        if owner.edit.after is None:
            return True
        if owner.edit.before is not None:
            return False
        if edit.kind == AutomationSwitch.name:
            off = {"off": not edit.after["enabled"]}
            owner.edit = replace(owner.edit, kept=(owner.edit.kept or {}) | off)
            return True
        return False


def is_placed(edit: Edit) -> bool:
    """Tell whether an object has no id of its own, so that one is made from its line, name or position."""
    marks = ":#." if KINDS[edit.kind].is_yaml_domain else ":"
    return bool(edit.file) and not KINDS[edit.kind].is_text and any(it in edit.id for it in marks)


def _key(identity: Identity, edit: Edit, config: Any) -> Hashable:
    if config is not None and is_placed(edit):
        return edit.kind, fingerprint(config)
    return edit.kind, identity


def _then(net: Net, later: Edit, change_id: str) -> Edit:
    """Join the reversal of an older change to a net edit."""
    first = net.edit
    if (first.file is None) != (later.file is None) and first.before is not None:
        raise BlockedError(Net(later, change_id))
    edit = replace(one_edit(first, later), kept=_kept(first, later))
    if first.before is None or later.before is None or later.after is None or edit.file:
        return edit
    # Only the edits that rename an entity have its id in their configs.
    before = {key: it for key, it in later.before.items() if key not in first.after} | first.before
    edit = replace(edit, before=before)
    if not (ids := KINDS[edit.kind].renamed(edit)):
        return edit
    if ids[0] == ids[1]:
        return _without_rename(edit, ids[0])
    # History passes back only by the very rename that passed it on.
    if passed_on(edit.kept) not in (None, *ids):
        raise BlockedError(Net(later, change_id))
    return replace(edit, id=ids[1])


def _without_rename(edit: Edit, entity_id: str) -> Edit:
    before, after = (
        {key: it for key, it in side.items() if key != "entity_id"}
        for side in (edit.before, edit.after)
    )
    kept = {key: it for key, it in (edit.kept or {}).items() if key not in (CYCLE, TAKE_OVER)}
    return replace(edit, id=entity_id, before=before, after=after, kept=kept)


def _kept(first: Edit, later: Edit) -> Any:
    """Combine the `kept` data of two reversals.

    An object that comes back needs what its oldest deletion set aside.
    """
    if first.before is None:
        return later.kept if later.before is None else first.kept
    if later.before is None or not later.kept:
        return first.kept
    if not (isinstance(first.kept, Mapping) and isinstance(later.kept, Mapping)):
        return later.kept
    lists = {
        key: sorted({*it, *later.kept[key]})
        for key, it in first.kept.items()
        if isinstance(it, list) and key in later.kept
    }
    return {**first.kept, **later.kept, **lists}


def merged(now: Any, reversal: Edit) -> Any:
    """Return a config with the fields of a reversal put back. Raises if one has changed since."""
    if not all(isinstance(it, dict) for it in (now, reversal.before, reversal.after)):
        if same(now, reversal.before) or same(now, reversal.after):
            return reversal.after
        raise LookupError
    result = dict(now)
    for key in reversal.before | reversal.after:
        written, old = reversal.before.get(key), reversal.after.get(key)
        if same(written, old) or same(now.get(key), old):
            continue
        if not same(now.get(key), written):
            raise LookupError(key)
        result[key] = old
        if key not in reversal.after:
            del result[key]
    return result


def free_the_ids(workspace: Workspace, nets: Sequence[Net]) -> None:
    """Have renames exchange ids with a holder that is renamed later. Raises if a holder stays."""
    renames = [(it, ids) for it in nets if (ids := KINDS[it.edit.kind].renamed(it.edit))]
    leaving, gone = {old for _, (old, _) in renames}, set[str]()
    exchanges = False
    for net, (old, new) in renames:
        if new in workspace.registries.entities and new not in leaving:
            error = StewardError(Code.CONFLICT, Text("since.id_taken", entity_id=new))
            raise BlockedError(net, error)
        exchanges |= new in leaving and new not in gone
        gone.add(old)
    for net, _ in renames if exchanges else ():
        if not passed_on(net.edit.kept):
            net.edit = replace(net.edit, kept=(net.edit.kept or {}) | {CYCLE: True})


def is_member(config: Mapping[str, Any], place: Edit) -> bool:
    """Tell whether the config of an entity, a device or an area names the place of an edit."""
    return place.id in ids_in(config.get(membership.FIELDS[place.kind]))


def as_member(config: Mapping[str, Any], place: Edit) -> dict[str, Any]:
    """Return a member's config once its place is restored.

    One that has another place by now stays there.
    """
    field = membership.FIELDS[place.kind]
    if field == "labels":
        return {**config, field: sorted({*config.get(field, ()), place.id})}
    if field == "categories":
        return {**config, field: {place.after["scope"]: place.id} | config.get(field, {})}
    return {field: place.id, **config}


def in_order(nets: Iterable[Net]) -> list[Net]:
    """Put what others refer to before them, and remove it after them. A redo goes the other way."""

    def rank(net: Net) -> int:
        is_place = net.edit.kind in membership.FIELDS
        if net.edit.after is None:
            return 3 if is_place else 4
        return 1 if is_place else 0 if net.edit.before is None else 2

    return sorted(nets, key=lambda it: (rank(it), it.position))
