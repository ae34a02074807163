"""A copy of the home that a request brings up to date only as far as it reads it."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
import os
import traceback
from typing import Any, cast

from homeassistant.core import HomeAssistant, State, valid_entity_id
from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
    floor_registry as fr,
    issue_registry as ir,
    label_registry as lr,
)
from homeassistant.helpers.entity import DATA_ENTITY_SOURCE
from homeassistant.helpers.template import _get_hass_loader
from homeassistant.helpers.translation import TRANSLATION_FLATTEN_CACHE

from . import parts
from .guard import deadline
from .link import Link

# Past this many single states, one pass over all of them is cheaper.
_SINGLE_STATES = 50
_DATA_KEYS: dict[str, Any] = {
    "entities": er.DATA_REGISTRY,
    "devices": dr.DATA_REGISTRY,
    "areas": ar.DATA_REGISTRY,
    "floors": fr.DATA_REGISTRY,
    "labels": lr.DATA_REGISTRY,
    "issues": ir.DATA_REGISTRY,
    "sources": DATA_ENTITY_SOURCE,
    "translations": TRANSLATION_FLATTEN_CACHE,
}


@contextmanager
def _exchange() -> Iterator[None]:
    """Talk to the parent, with the template's deadline paused.

    A failure ends the process, as the two would be out of step.
    """
    try:
        with deadline(0):
            yield
    except Exception:  # noqa: BLE001
        try:
            traceback.print_exc()
        finally:
            os._exit(1)


@dataclass
class _ScopedHome:
    tables: dict[str, dict[int, Any]] = field(default_factory=lambda: defaultdict(dict))
    parts: dict[str, Any] = field(default_factory=dict)


class Replica:
    """Stands in for the states and registries of a bare Home Assistant."""

    def __init__(self, hass: HomeAssistant, link: Link) -> None:
        self._hass = hass
        self._link = link
        self._homes: dict[int, _ScopedHome] = {}
        self._home = _ScopedHome()
        self._current: set[str] = set()
        self.read: dict[str, State | None] = {}
        """The states that this request asked for by id."""
        for name, key in _DATA_KEYS.items():
            hass.data[key] = _Lazy(self, name)
        hass.config_entries = cast("Any", _Lazy(self, "config_entries"))
        hass.states = cast("Any", _LazyStates(self, "states"))

    def begin(self, number: int, *, fresh: bool) -> None:
        """Start a request in one caller's scope, with everything taken to be out of date."""
        if fresh:
            self._homes[number] = _ScopedHome()
        self._home = self._homes[number]
        self._current.clear()
        self.read.clear()
        # This also drops imported modules, whose variables hold the last caller's data.
        _get_hass_loader(self._hass).sources = cast("Any", _Lazy(self, "custom_templates"))

    def part(self, name: str) -> Any:
        """Return a part of the home, as it was when this request first read it."""
        view = self._home
        if name not in self._current:
            build, *tables = parts.PARTS[name]
            with _exchange():
                changed = [self._update(table) for table in tables]
                if any(changed) or name not in view.parts:
                    rows = (list(view.tables[table].values()) for table in tables)
                    view.parts[name] = build(self._hass, *rows)
            self._current.add(name)
        return view.parts[name]

    def state(self, entity_id: str) -> State | None:
        """Return one state."""
        entity_id = entity_id.lower()
        if entity_id not in self.read:
            if not valid_entity_id(entity_id):
                return None
            if "states" in self._current or len(self.read) >= _SINGLE_STATES:
                self.read[entity_id] = self.part("states").get(entity_id)
            else:
                with _exchange():
                    row = self._link.ask(state=entity_id)
                self.read[entity_id] = row and parts.state(row)
        return self.read[entity_id]

    def _update(self, name: str) -> bool:
        table = self._home.tables[name]
        record = parts.RECORDS.get(name, lambda row: row)
        order: list[int] | None = None
        message = self._link.ask(table=name)
        changed = message is not None
        while message:
            kind, items = message
            if kind == "rows":
                table.update((slot, record(row)) for slot, row in items.items())
            else:
                order = [*(order or ()), *items]
            message = self._link.receive()
        if order is not None:
            self._home.tables[name] = {slot: table[slot] for slot in order}
        return changed


class _Lazy:
    """Forwards to a part. Home Assistant caches its registries, so they cannot be swapped."""

    def __init__(self, replica: Replica, name: str) -> None:
        self._replica = replica
        self._name = name

    def __getattr__(self, name: str) -> Any:
        return getattr(self._replica.part(self._name), name)

    def __contains__(self, key: str) -> bool:
        return key in self._replica.part(self._name)

    def __getitem__(self, key: str) -> Any:
        return self._replica.part(self._name)[key]

    def __setitem__(self, key: str, value: Any) -> None:
        """Ignore the write. A live entity of a simulation notes its source, which the copy has."""


class _LazyStates(_Lazy):
    def get(self, entity_id: str) -> State | None:
        return self._replica.state(entity_id)
