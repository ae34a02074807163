"""The objects of every kind that has a body, with what each of them names."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from homeassistant.core import CALLBACK_TYPE, Event, callback
from homeassistant.helpers import entity_registry as er

from ..home.hop import paced
from ..home.mirror import Groups
from ..kinds import KINDS
from ..kinds.base import Item, Workspace
from .references import Reference, references
from .wiring import Wiring

BODY_KINDS = tuple(name for name, kind in KINDS.items() if kind.has_body)


@dataclass(frozen=True, slots=True)
class Entry:
    """One object."""

    kind: str
    item: Item
    references: tuple[Reference, ...]

    @property
    def keys(self) -> set[str]:
        """What it names, as the reverse index has it."""
        return {index_key(it.kind, it.id) for it in self.references}


def index_key(kind: str, name: str) -> str:
    """Entities and services share a namespace, since a text may be either."""
    return name if kind in ("entity", "service", "maybe") else f"{kind}:{name}"


class Library:
    """Entries are keyed `kind:id`. Only an object whose config changed is read again."""

    def __init__(self, wiring: Wiring) -> None:
        self._hass = wiring.mirror.hass
        self.entries: dict[str, Entry] = {}
        self.by_kind = Groups[str]()
        self.naming = Groups[str]()
        self.on_entry: list[Callable[[str], None]] = []
        self.stale: set[str] = set(BODY_KINDS)
        self._turn = asyncio.Lock()
        wiring.on_body.append(lambda entity_id: self.stale.add(entity_id.partition(".")[0]))

    @callback
    def async_listen(self) -> list[CALLBACK_TYPE]:
        """Note the events after which a kind has to be read again. Runs on Home Assistant's loop."""
        names = {
            event: [it for it in BODY_KINDS if event in KINDS[it].events]
            for name in BODY_KINDS
            for event in KINDS[name].events
        }

        @callback
        def note(event: Event[Any]) -> None:
            self.stale.update(names[str(event.event_type)])

        return [self._hass.bus.async_listen(event, note) for event in names]

    async def refresh(self, workspace: Workspace, *, thorough: bool = False) -> None:
        """Catch up. `thorough` also finds files that were edited without a reload."""
        async with self._turn:
            for name in BODY_KINDS:
                if thorough or name in self.stale:
                    self.stale.discard(name)
                    try:
                        await self._read(name, await KINDS[name].items(workspace))
                    except BaseException:
                        self.stale.add(name)
                        raise

    async def _read(self, kind: str, items: Iterable[Item]) -> None:
        gone = set(self.by_kind[kind])
        async for item in paced(items):
            gone.discard(key := f"{kind}:{item.id}")
            old = self.entries.get(key)
            if (
                old
                and old.item.entity_id == item.entity_id
                and (old.item.config is item.config or old.item.config == item.config)
            ):
                self.entries[key] = Entry(kind, item, old.references)
            else:
                self._put(key, kind, Entry(kind, item, tuple(references(item.config))))
        for key in gone:
            self._put(key, kind, None)

    def _put(self, key: str, kind: str, entry: Entry | None) -> None:
        old = self.entries.pop(key, None)
        self.naming.move(key, old.keys if old else (), entry.keys if entry else ())
        self.by_kind.move(key, [kind], [kind] if entry else ())
        if entry:
            self.entries[key] = entry
        for listener in self.on_entry:
            listener(key)

    def users(self, kind: str, name: str) -> list[tuple[Entry, list[Reference]]]:
        """Return the objects that name something, each with the places where it does."""
        wanted = {index_key(kind, name)}
        if kind == "entity" and (registered := er.async_get(self._hass).entities.get(name)):
            wanted.add(registered.id)
        entries = (self.entries[key] for key in sorted(self.naming.union(wanted)))
        return [
            (entry, [it for it in entry.references if index_key(it.kind, it.id) in wanted])
            for entry in entries
        ]
