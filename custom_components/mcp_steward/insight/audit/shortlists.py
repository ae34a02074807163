"""The filings of all checks, kept current between audits."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice

from ...graph.library import Entry, Library
from ...graph.outskirts import FILE
from ...graph.wiring import Wiring
from ...home.hop import paced
from ...home.services import registered
from .filing import ALWAYS, Filer, Filing
from .routine import Routine
from .walk import PLACES, Walk

_MOST_KEYS = 64


class Shortlists:
    """Objects go by their keys in the library. Only what a change can affect is filed again."""

    def __init__(self, wiring: Wiring, library: Library, filers: Sequence[Filer]) -> None:
        self.filings: Mapping[object, Filing] = defaultdict(Filing)
        """By the function that gives the keys."""
        self._wiring, self._mirror, self._library = wiring, wiring.mirror, library
        self._by_entry = {it.entry for it in filers if it.entry}
        self._by_routine = {it.routine for it in filers if it.routine}
        self._by_walk = {it.walked for it in filers if it.walked}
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
        wiring.on_body.append(self._changed.add)
        wiring.mirror.on_card.append(self._stale_cards.add)
        wiring.mirror.on_device.append(self._stale_devices.add)
        wiring.mirror.on_places.append(lambda: self._changed.add(PLACES))

    def entry(self, key: str) -> Entry | None:
        """Return an object with a body, or what a file holds besides those."""
        library = self._library
        return (library.outskirts if key.startswith(f"{FILE}:") else library.entries).get(key)

    async def refresh(self) -> None:
        """Catch up with the mirror and the library."""
        async with self._turn:
            await self._read_registries()
            # A script's service comes and goes with its entity, and at each edit.
            if (services := registered(self._mirror.hass, but="script")) != self._services:
                self._services = services
                self._stale_entries |= self._library.by_kind["automation"]
            self._stale_entries |= self._tied.under(self._changed)
            self._changed.clear()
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
            self._changed.add(f"device_id:{key}")
            # Its labels and its parent are on no card, yet a target reaches entities through them.
            self._stale_cards |= mirror.by_device[key]
        async for key in paced(self._stale_cards.copy()):
            self._stale_cards.discard(key)
            self._file(key, self._by_card, card := mirror.cards.get(key))
            if self._tied.used:
                self._changed.update(self._wiring.keys_of(card) if card else [key])

    async def _read(self, key: str) -> None:
        entry = self.entry(key)
        routine = Routine.of(entry, self._wiring) if entry else None
        self._file(key, self._by_entry, entry)
        self._file(key, self._by_routine, routine)
        ties = {entry.item.entity_id} if entry and entry.item.entity_id else set()
        walked = None
        try:
            if routine and routine.entry.kind == "automation":
                walked = await Walk(self._wiring, ties).through(routine)
        except Exception:  # noqa: BLE001  # Too wide, or a body that did not validate.
            for keys_of in self._by_walk:
                self.filings[keys_of].put(key, [ALWAYS])
        else:
            self._file(key, self._by_walk, walked, _MOST_KEYS)
        self._tied.put(key, ties)

    def _file[T](
        self,
        key: str,
        filers: Iterable[Callable[[T], Iterable[str]]],
        thing: T | None,
        too_many: int | None = None,
    ) -> None:
        for keys_of in filers:
            try:
                keys = [] if thing is None else [*islice(keys_of(thing), too_many)]
            except Exception:  # noqa: BLE001
                # What did not validate may hold anything. A check skips it, or fails and says so.
                keys = [ALWAYS]
            self.filings[keys_of].put(key, [ALWAYS] if len(keys) == too_many else keys)
