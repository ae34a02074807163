"""Decide which entries of a collection stay, go and come."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from .align import align
from .edits import Edit, Verb
from .nodes import MERGE, Entry, Node
from .values import fingerprint, same
from .writer import NO_KEY

_MOST_PAIRS = 10_000


@dataclass(frozen=True, slots=True)
class Addition:
    """A new entry."""

    key: Any
    value: Any
    moved_from: int | None = None


@dataclass(frozen=True, slots=True)
class Hunk:
    """The entries from `first` up to `stop` give way to new ones."""

    first: int
    stop: int
    additions: list[Addition]


@dataclass(slots=True)
class Plan:
    """What happens to each of a collection's entries, by their old index.

    Those not kept are removed.
    """

    kept: dict[int, Any] = field(default_factory=dict)
    """The value that each is to have."""
    added: dict[int, list[Addition]] = field(default_factory=dict)
    """What comes before each."""
    renamed: dict[int, Any] = field(default_factory=dict)
    followed: int | None = None
    """The entry through which the edit's path leads."""

    def steps(self, count: int) -> Iterator[Hunk | int]:
        """Yield the hunks and the indexes kept, in the order of the text."""
        first = 0
        additions: list[Addition] = []
        for index in range(count + 1):
            additions += self.added.get(index, ())
            if index in self.kept or index == count:
                if additions or first < index:
                    yield Hunk(first, index, additions)
                if index < count:
                    yield index
                first, additions = index + 1, []


def plan_list(node: Node, new: list[Any], edit: Edit | None) -> Plan:
    """Plan a list. An edit's own index settles which of two equal items is meant."""
    plan = Plan()
    moved: dict[int, int] = {}
    if edit and edit.path:
        at, indexes = edit.path[0], list(range(len(node.entries)))
        if len(new) > len(indexes):
            stay = {index + (index >= at): index for index in indexes}
        elif len(new) < len(indexes):
            stay = dict(enumerate(indexes[:at] + indexes[at + 1 :]))
        else:
            stay, plan.followed = dict(enumerate(indexes)), at
    else:
        stay, moved = align(node.value, new)
    position = 0
    for index, value in enumerate(new):
        if index in stay:
            plan.kept[stay[index]] = value
            position = stay[index] + 1
        else:
            plan.added.setdefault(position, []).append(Addition(NO_KEY, value, moved.get(index)))
    return plan


def plan_mapping(node: Node, new: dict[Any, Any], edit: Edit | None) -> Plan:
    """Plan a mapping, with its merge keys and repeated keys."""
    plan = Plan()
    keys = [entry.key.value if entry.key else None for entry in node.entries]
    own = {fingerprint(key): index for index, key in enumerate(keys) if key is not MERGE}
    wanted = set(map(fingerprint, new))
    inherited = node.inherited or {}
    # A merged key cannot be taken away, so the merge gives way to the keys that remain.
    merges = all(fingerprint(key) in wanted for key in inherited)
    plan.kept = {
        index: node.entries[index].node.value
        for index, key in enumerate(keys)
        if (merges if key is MERGE else fingerprint(key) in wanted)
    }
    if edit and edit.path:
        plan.followed = own.get(fingerprint(edit.path[0]))
        if edit.verb is Verb.RENAME and len(edit.path) == 1 and plan.followed is not None:
            plan.renamed[plan.followed] = edit.value
    elif node.inherited is None:
        plan.renamed = _renamed(node, own, new)
    own |= {fingerprint(key): index for index, key in plan.renamed.items()}
    position = 0
    for key, value in new.items():
        if (found := own.get(fingerprint(key))) is not None:
            plan.kept[found] = value
            if key not in inherited:
                position = max(position, found + 1)
        elif not (merges and key in inherited and same(inherited[key], value)):
            at = position
            if node.inherited is not None:
                at = len(keys) if merges or key not in inherited else keys.index(MERGE)
            plan.added.setdefault(at, []).append(Addition(key, value))
    return plan


def _renamed(node: Node, own: dict[Hashable, int], new: dict[Any, Any]) -> dict[int, Any]:
    """Find the entries that only get another key, as when `service` becomes `action`."""
    wanted = set(map(fingerprint, new))
    leaving = [index for key, index in own.items() if key not in wanted]
    found: dict[int, Any] = {}
    if len(leaving) * len(new) > _MOST_PAIRS:
        return found
    # Variables are read in order, so a key may come out earlier than asked for, but not later.
    before = len(node.entries)
    for key, value in reversed(new.items()):
        if (index := own.get(fingerprint(key))) is not None:
            before = min(before, index)
            continue
        for index in reversed(leaving):
            if index < before and index not in found and _is_heir(node.entries[index], key, value):
                found[index] = key
                break
    return found


def _is_heir(entry: Entry, key: Any, value: Any) -> bool:
    old_key, old = entry.key.value if entry.key else None, entry.node.value
    if same(old, value):
        return not isinstance(value, bool | None)
    short, long = sorted((str(old_key), str(key)), key=len)
    return long.startswith(short) and all(isinstance(it, dict | list) for it in (old, value))
