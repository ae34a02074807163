"""The filings of all checks, kept current between audits."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from ...graph.library import Entry, Library
from ...graph.outskirts import FILE
from ...graph.wiring import Wiring
from ...home.hop import paced
from ...home.services import registered
from ...model.effects import ANY, ANY_SERVICE, Effect, Hazard
from .filing import ALWAYS, Filer, Filing
from .routine import Routine
from .walk import PLACES, Walk

_UNTRACED = Effect(action=ANY_SERVICE, hazard=Hazard.UNRESOLVED)


class Shortlists:
    """Objects go by their keys in the library. Only what a change can affect is filed again."""

    def __init__(self, wiring: Wiring, library: Library, filers: Sequence[Filer]) -> None:
        self.filings: Mapping[object, Filing] = defaultdict(Filing)
        """By the function that gives the keys."""
        self._wiring, self._mirror, self._library = wiring, wiring.mirror, library
        self._by_entry = {it.entry for it in filers if it.entry}
        self._by_routine = {it.routine for it in filers if it.routine}
        self._by_effects = {it.effects for it in filers if it.effects}
        self._by_card = {it.card for it in filers if it.card}
        self._by_device = {it.device for it in filers if it.device}
        self._tied = Filing()
        self._services: object = None
        self._stale_entries = {*library.entries, *library.outskirts}
        self._stale_cards = {*self._mirror.cards}
        self._stale_devices = {*self._mirror.devices}
        self._changed: set[str] = set()
        self._turn = asyncio.Lock()
        library.on_entry.append(self._stale_entries.add)
        wiring.on_body.append(self._body_changed)
        wiring.mirror.on_card.append(self._stale_cards.add)
        wiring.mirror.on_device.append(self._stale_devices.add)
        wiring.mirror.on_places.append(lambda: self._changed.update((PLACES, ANY)))

    def _body_changed(self, entity_id: str) -> None:
        domain = entity_id.partition(".")[0]
        # A group's members take its place in any target.
        self._changed.update((entity_id, ANY if domain == "group" else f"{domain}.{ANY}"))

    def entry(self, key: str) -> Entry | None:
        """Return an object with a body, or what a file holds besides those."""
        library = self._library
        return (library.outskirts if key.startswith(f"{FILE}:") else library.entries).get(key)

    async def refresh(self) -> None:
        """Catch up with the mirror and the library."""
        async with self._turn:
            await self._read_registries()
            self._note_affected()
            async for key in paced(self._stale_entries.copy()):
                self._stale_entries.discard(key)
                try:
                    await self._read(key)
                except asyncio.CancelledError:
                    self._stale_entries.add(key)
                    raise

    async def _read_registries(self) -> None:
        mirror = self._mirror
        async for key in paced(self._stale_devices.copy()):
            self._stale_devices.discard(key)
            self._file(key, self._by_device, mirror.devices.get(key))
            self._changed.update((f"device_id:{key}", ANY))
            # Its labels and its parent are on no card, yet a target reaches entities through them.
            self._stale_cards |= mirror.by_device[key]
        async for key in paced(self._stale_cards.copy()):
            self._stale_cards.discard(key)
            self._file(key, self._by_card, card := mirror.cards.get(key))
            if self._tied.used:
                self._changed.update(self._wiring.keys_of(card) if card else (key, ANY))

    def _note_affected(self) -> None:
        # A script's service comes and goes with its entity, and at each edit.
        services = registered(self._mirror.hass, but="script")
        if services != self._services:
            self._services = services
            self._stale_entries |= self._library.by_kind["automation"]
        self._stale_entries |= self._tied.under(self._changed)
        self._changed.clear()

    async def _read(self, key: str) -> None:
        entry = self.entry(key)
        routine = Routine.of(entry, self._wiring) if entry else None
        self._file(key, self._by_entry, entry)
        self._file(key, self._by_routine, routine, self._wiring)
        ties = {entry.item.entity_id} if entry and entry.item.entity_id else set()
        effects = None
        try:
            if routine and routine.entry.kind == "automation":
                walk = Walk(self._wiring, routine)
                effects = await walk.effects()
                ties |= walk.ties
        except Exception:  # noqa: BLE001
            effects, ties = [_UNTRACED], {ALWAYS}
        self._file(key, self._by_effects, effects, self._wiring)
        self._tied.put(key, ties)

    def _file[T, *More](
        self,
        key: str,
        filers: Iterable[Callable[[T, *More], Iterable[str]]],
        thing: T | None,
        *more: *More,
    ) -> None:
        for keys_of in filers:
            try:
                keys = () if thing is None else [*keys_of(thing, *more)]
            except Exception:  # noqa: BLE001
                # What did not validate may hold anything. A check skips it, or fails and says so.
                keys = [ALWAYS]
            self.filings[keys_of].put(key, keys)
