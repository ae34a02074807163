"""What goes into the search index: entities, devices and places, in redacted form."""

import asyncio
from collections.abc import Iterable
from itertools import chain
from typing import Any

from ...helpers.thread_bridge import compute, yield_periodically
from ...index.entity_info import EntityInfo
from ...index.feed import CONFIG, DEVICE, ENTITY, PLACES, SECRET_VALUES
from ...index.registries import Groups, RegistryIndex, device_name, parent_of
from ...kinds.index.configs import ConfigIndex
from ...model.near import words
from ...model.trees import leaves
from ...model.values import strings
from ...policy.redaction.redactor import Redactor
from ...policy.scope import CallerScope
from ...policy.shown import redacted
from .words import WordIndex

_SENSING = ("sensor", "binary_sensor", "event", "update", "device_tracker")
_BEHAVIOUR = ("automation", "script", "scene")


class SearchIndex:
    """The search index. Entities are keyed by their id, and everything else as `kind:id`."""

    def __init__(
        self, registries: RegistryIndex, redactor: Redactor, config_index: ConfigIndex
    ) -> None:
        self.registries = registries
        self.index = WordIndex()
        self.config_index = config_index
        self.bodies = WordIndex()
        """Keyed as the config index is."""
        self.by_kind = Groups[str]()
        self._redactor = redactor
        self._places: dict[str, tuple[str, ...]] = {}
        self._stale = registries.feed.follow(ENTITY)
        """The keys of the name index. The other changes below are turned into these."""
        self._stale_devices = registries.feed.follow(DEVICE)
        self._stale_places = registries.feed.follow(PLACES)
        self._stale_bodies = registries.feed.follow(CONFIG)
        self._new_secrets = registries.feed.follow(SECRET_VALUES)
        self._turn = asyncio.Lock()

    def _places_changed(self) -> None:
        registries = self.registries
        places: dict[str, tuple[str, ...]] = {
            f"label:{key}": (it.name,) for key, it in registries.labels.items()
        }
        places |= {f"floor:{key}": (it.name, *it.aliases) for key, it in registries.floors.items()}
        places |= {f"area:{key}": (it.name, *it.aliases) for key, it in registries.areas.items()}
        floors: dict[str, tuple[str, ...]] = {
            f"floor_of:{key}": places.get(f"floor:{it.floor_id}", ())
            for key, it in registries.areas.items()
        }
        old, self._places = self._places, places | floors
        areas = set()
        for key in {key for key, _ in old.items() ^ self._places.items()}:
            kind, _, item_id = key.partition(":")
            if kind in ("area", "floor_of"):
                areas.add(item_id)
                self._stale.update([f"area:{item_id}", *registries.by_area[item_id]])
            else:
                self._stale.update(
                    [key, *(registries.by_label[item_id] if kind == "label" else ())]
                )
        for device in registries.devices.values() if areas else ():
            if device.area_id in areas:
                parts = registries.child_devices[device.id]
                self._stale.update(f"device:{it}" for it in (device.id, *parts))

    async def refresh(self) -> None:
        """Catch up with the registry index, the config index and the redactor."""
        async with self._turn:
            if self._new_secrets.take():
                self._stale.update(chain(self.registries.entities, *self.by_kind.sets.values()))
                self._stale_bodies.update(self.config_index.entries)
            if self._stale_places.take():
                self._places_changed()
            for device_id in self._stale_devices.drain():
                self._stale.update([f"device:{device_id}", *self.registries.by_device[device_id]])
            async for key in yield_periodically(self._stale.drain()):
                self._read(key)
            # An object that goes meanwhile must not be left in the index.
            while self._stale_bodies:
                async for key in yield_periodically(self._stale_bodies.drain()):
                    try:
                        await self._read_body(key)
                    except BaseException:
                        self._stale_bodies.add(key)
                        raise

    async def _read_body(self, key: str) -> None:
        if (entry := self.config_index.entries.get(key)) is None:
            self.bodies.remove(key)
            return
        text = await compute(self._words_in, entry.item.config)
        self.bodies.put(key, [self._redactor.text(entry.item.name)], [text], 0)

    def _words_in(self, config: Any) -> str:
        shown = redacted(CallerScope(registries=self.registries, redactor=self._redactor), config)
        numbers = (str(leaf) for _, leaf in leaves(shown) if isinstance(leaf, (int, float)))
        return " ".join({word for text in {*strings(shown), *numbers} for word in words(text)})

    def _read(self, key: str) -> None:
        kind, _, item_id = key.partition(":")
        if info := self.registries.entities.get(key):
            self._put_entity(info)
        elif kind == "device" and (device := self.registries.devices.get(item_id)):
            parent = self.registries.devices.get(parent_of(device) or "")
            area_id = device.area_id or (parent.area_id if parent else None)
            maker = [getattr(parent or device, name) or "" for name in ("manufacturer", "model")]
            self._put(key, [device_name(device)], [*self._where(area_id), *maker], 40)
        elif key in self._places:
            self._put(
                key,
                self._places[key],
                self._places.get(f"floor_of:{item_id}", ()) if kind == "area" else (),
                0,
            )
        else:
            self.index.remove(key)
            self.by_kind.move(key, [kind], ())
            return
        if item_id:
            self.by_kind.move(key, (), [kind])

    def _put_entity(self, info: EntityInfo) -> None:
        device = self.registries.devices.get(info.device_id or "")
        around = [
            *self._where(info.area_id),
            info.device_class or "",
            device_name(device) if device else "",
        ]
        around += [name for label in info.labels for name in self._places.get(f"label:{label}", ())]
        lesser = info.entity_category or info.hidden or info.disabled
        weight = (
            50
            if lesser
            else 20
            if info.domain in _BEHAVIOUR
            else 10
            if info.domain in _SENSING
            else 5
        )
        self._put(info.entity_id, [info.name, info.entity_id, *info.aliases], around, weight)

    def _where(self, area_id: str | None) -> tuple[str, ...]:
        return (
            *self._places.get(f"area:{area_id}", ()),
            *self._places.get(f"floor_of:{area_id}", ()),
        )

    def _put(self, key: str, names: Iterable[str], around: Iterable[str], weight: int) -> None:
        shown = [self._redactor.text(name) for name in names]
        # The fewer words a name has beside those asked for, the likelier it is the one meant.
        self.index.put(
            key, shown, map(self._redactor.text, around), len(words(shown[0])) * 10 + weight
        )
