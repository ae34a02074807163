"""The objects of every kind that has a body, with what each of them names."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...automation.index import BehaviorIndex
from ...automation.mentions import Sense, mentions
from ...automation.references import Reference, references
from ...compat import collections, lookups
from ...compat.probes import SwitchedOffError
from ...helpers.thread_bridge import compute, yield_periodically
from ...index.feed import BEHAVIOR, CONFIG, ENTITY, KIND, PLACES
from ...index.registries import Groups
from ...model.values import encode
from .. import KINDS
from ..base import Item, Workspace
from .other_sources import FILE, PIPELINE, READERS, Files

BODY_KINDS = tuple(name for name, kind in KINDS.items() if kind.has_body)
# No event tells of a change to these, and they are small.
_SILENT = ("energy", "person", "snapshot", "scenario", PIPELINE)
_IN_FILES = {*BODY_KINDS}.difference(_SILENT)
_WITH_TEXTS = ("input_select", "input_text")


@dataclass(frozen=True, slots=True)
class IndexedConfig:
    """One object, with the references in its config."""

    kind: str
    item: Item
    references: tuple[Reference, ...]
    mentions: tuple[Reference, ...] = ()
    """The other ids in its keys and texts, which need not exist."""

    @classmethod
    def of(cls, kind: str, item: Item) -> IndexedConfig:
        """Read an object."""
        strict = tuple(references(item.config))
        known = {(it.id, it.path) for it in strict}
        # One text can both use an id and merely spell it, which a rename leaves behind.
        loose = dict.fromkeys(
            it
            for it in mentions(item.config)
            if it.kind != Sense.ENTITY or (it.id, it.path) not in known
        )
        return cls(kind, item, strict, tuple(loose))

    @property
    def all_keys(self) -> set[str]:
        """What it names or mentions."""
        return self.keys | {index_key(it.kind, it.id) for it in self.mentions}

    @property
    def keys(self) -> set[str]:
        """What it names, as the reverse index has it."""
        return {index_key(it.kind, it.id) for it in self.references}


def index_key(kind: str, name: str) -> str:
    """Return the index key of a reference.

    Entities and services share a namespace, since a text may be either.
    """
    if kind == Sense.BUILT:
        return f"{kind}:{name.partition('.')[0]}"
    return name if kind in ("entity", "service", "maybe") else f"{kind}:{name}"


def _is_same(old: Any, new: Any) -> bool:
    """Compare configs strictly. Python's `==` ignores the order of keys, and takes `1` for `true`."""
    return old is new or (old == new and encode(old) == encode(new))


class ConfigIndex:
    """The index of which object refers to what.

    Entries are keyed `kind:id`, and only an object whose config changed is read again.
    """

    def __init__(self, behaviors: BehaviorIndex) -> None:
        self._registries, self._hass = behaviors.registries, behaviors.registries.hass
        self.entries: dict[str, IndexedConfig] = {}
        self.by_kind = Groups[str]()
        self.naming = Groups[str]()
        self.other_sources: dict[str, IndexedConfig] = {}
        """What names things without being an object with a body. It is not searched."""
        self.files: Files | None = None
        self._unreadable: set[str] = set()
        self._switched_off: dict[str, str] = {}
        self._mentioning = Groups[str]()
        self._stored: list[dict[str, Any]] = []
        self.stale = self._registries.feed.follow(KIND, PLACES, ENTITY, BEHAVIOR)
        """Kinds to read again. An entity stands for the kind that is named like its domain."""
        self.stale.update((*BODY_KINDS, *READERS))
        self._turn = asyncio.Lock()

    async def catch_up(self, workspace: Workspace) -> Files:
        """Refresh fully, but at the cost of only a few `stat` calls if no file has changed."""
        stored = []
        with suppress(SwitchedOffError):
            stored = [collections.items(self._hass, it).copy() for it in _WITH_TEXTS]
        if stored != self._stored:
            self._stored = stored
            self.stale.add("helper")
        self.stale.update(_SILENT)
        await self.refresh(workspace, thorough=not (self.files and self.files.holds()))
        return self.files or Files(workspace)

    async def refresh(self, workspace: Workspace, *, thorough: bool = False) -> None:
        """Catch up. `thorough` also finds files that were edited without a reload."""
        async with self._turn:
            workspace = workspace.fresh()
            files = Files(workspace) if thorough else None
            stale = {it.partition(".")[0] for it in self.stale.take()}
            names = [it for it in (*BODY_KINDS, *READERS) if thorough or it in stale]
            if self.files and not thorough and not stale.isdisjoint(_IN_FILES):
                # What is read now may be of a change that is taken back before the next look.
                self.files.look()
            try:
                while names:
                    await self._read(names[0], await self._items(workspace, names[0]))
                    del names[0]
            finally:
                self.stale.update(names)
            if files:
                await self._read(FILE, await files.read())
                problems = (it for name in BODY_KINDS for it in KINDS[name].problems(workspace))
                self.files, self._unreadable = files, {*files.unreadable, *problems}

    async def _items(self, workspace: Workspace, kind: str) -> Iterable[Item]:
        self._switched_off.pop(kind, None)
        try:
            return await (READERS.get(kind) or KINDS[kind].items)(workspace)
        except SwitchedOffError as err:
            self._switched_off[kind] = f"{kind}: {err}"
            return ()

    @property
    def skipped(self) -> list[str]:
        """What the last reading could not take in."""
        return sorted({*self._unreadable, *self._switched_off.values()})

    async def _read(self, kind: str, items: Iterable[Item]) -> None:
        entries = self.entries if kind in BODY_KINDS else self.other_sources
        gone = set(self.by_kind[kind])
        async for item in yield_periodically(items):
            gone.discard(key := f"{kind}:{item.id}")
            old = entries.get(key)
            if old and old.item.config is item.config and old.item == item:
                continue
            if (
                old
                and old.item.entity_id == item.entity_id
                and _is_same(old.item.config, item.config)
            ):
                entries[key] = IndexedConfig(kind, item, old.references, old.mentions)
            else:
                self._put(key, kind, await compute(IndexedConfig.of, kind, item, data=item.config))
        for key in gone:
            self._put(key, kind, None)

    def _put(self, key: str, kind: str, entry: IndexedConfig | None) -> None:
        entries = self.entries if kind in BODY_KINDS else self.other_sources
        old = entries.pop(key, None)
        self._mentioning.move(key, old.all_keys if old else (), entry.all_keys if entry else ())
        self.by_kind.move(key, [kind], [kind] if entry else ())
        if entry:
            entries[key] = entry
        if entries is self.entries:
            self.naming.move(key, old.keys if old else (), entry.keys if entry else ())
        self._registries.feed.mark(CONFIG, key)

    def users(self, kind: str, name: str) -> list[tuple[IndexedConfig, list[Reference]]]:
        """Return the objects that name something, each with the places where it does."""
        return self.naming_any(self.keys_of(kind, name))

    def keys_of(self, kind: str, name: str) -> set[str]:
        """Return all that one thing can be written as."""
        wanted = {index_key(kind, name)}
        if kind == "entity" and (registered := lookups.entity(self._hass, name)):
            wanted.add(registered.id)
            if registered.platform == "script":
                wanted.add(f"script.{registered.unique_id}")
        elif kind in ("area", "floor", "label") and (
            place := getattr(self._registries, f"{kind}s").get(name)
        ):
            # Templates also take a place's name.
            wanted |= {index_key(kind, it) for it in (place.name, place.name.lower())}
        return wanted

    def naming_any(self, wanted: set[str]) -> list[tuple[IndexedConfig, list[Reference]]]:
        """Return the objects that have any of these keys, each with the places where it does."""
        keys = sorted(self._mentioning.union(wanted))
        entries = (self.entries.get(key) or self.other_sources[key] for key in keys)
        return [
            (
                it,
                [
                    at
                    for at in (*it.references, *it.mentions)
                    if index_key(at.kind, at.id) in wanted
                ],
            )
            for it in entries
            # A theme, and a person in YAML, are found with their file.
            if it.kind != "theme" and "editable" not in it.item.facts
        ]
