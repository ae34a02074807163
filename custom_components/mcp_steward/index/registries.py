"""The home's entities, devices and places, indexed on the server thread."""

import asyncio
from collections.abc import Hashable, Iterable, Set as AbstractSet
from dataclasses import replace
from typing import Any

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    floor_registry as fr,
    label_registry as lr,
)

from ..compat import lookups
from ..helpers.thread_bridge import call_on, yield_periodically
from .entity_info import EntityInfo, read_entity_info
from .feed import (
    DEVICE,
    DEVICE_EVENT,
    ENTITY,
    ENTITY_EVENT,
    INTEGRATION,
    LAYOUT,
    PLACE_EVENT,
    PLACES,
    STATE,
    ChangeFeed,
)

type Device = dr.DeviceEntry | dr.ChildDeviceEntry

_NOTHING: frozenset[Any] = frozenset()


class Groups[V]:
    """Sets of values by key. A key that is None is not kept, nor is an empty set."""

    def __init__(self) -> None:
        self.sets: dict[str, set[V]] = {}

    def __getitem__(self, key: str | None) -> AbstractSet[V]:
        return self.sets.get(key, _NOTHING) if key is not None else _NOTHING

    def union(self, keys: Iterable[str]) -> set[V]:
        """Return the values under any of the keys."""
        return set[V]().union(*(self[key] for key in keys))

    def move(self, value: V, old: Iterable[str | None], new: Iterable[str | None]) -> None:
        """Take a value from some keys and put it under others."""
        for key in old:
            if key is not None and (members := self.sets.get(key)) is not None:
                members.discard(value)
                if not members:
                    del self.sets[key]
        for key in new:
            if key is not None:
                self.sets.setdefault(key, set()).add(value)


class RegistryIndex:
    """The index of entities, devices and places, on which the other indexes build.

    `refresh` reads what events have marked, and marks what differs.
    """

    def __init__(self, hass: HomeAssistant) -> None:
        self.hass = hass
        self.feed = ChangeFeed()
        self.entities: dict[str, EntityInfo] = {}
        self.devices: dict[str, Device] = {}
        self.areas: dict[str, ar.AreaEntry] = {}
        self.floors: dict[str, fr.FloorEntry] = {}
        self.labels: dict[str, lr.LabelEntry] = {}
        self.by_domain = Groups[str]()
        self.by_area = Groups[str]()
        self.by_device = Groups[str]()
        self.by_label = Groups[str]()
        self.by_class = Groups[str]()
        self.by_platform = Groups[str]()
        self.by_state = Groups[str]()
        self.child_devices = Groups[str]()
        self.labelled_devices = Groups[str]()
        self._titles: dict[str, str] = {}
        self._states: dict[str, str] = {}
        self._stale_entities = self.feed.follow(ENTITY_EVENT)
        self._stale_devices = self.feed.follow(DEVICE_EVENT)
        self._stale_places = self.feed.follow(PLACE_EVENT, INTEGRATION)
        self._turn = asyncio.Lock()

    @property
    def version(self) -> Hashable:
        """A token that changes when anything other than a state does."""
        return self.feed.version(ENTITY, DEVICE, PLACES)

    def entities_of_device(self, device_id: str) -> set[str]:
        """Return the entities of a device and of its parts."""
        return self.by_device.union((device_id, *self.child_devices[device_id]))

    async def refresh(self) -> None:
        """Catch up with all that happened before this call."""
        async with self._turn:
            if self._stale_places:
                await call_on(self.hass.loop, self._async_copy_places)
            async for device_id in yield_periodically(self._stale_devices.drain()):
                self._read_device(device_id)
            async for entity_id in yield_periodically(self._stale_entities.drain()):
                self._read_entity(entity_id)

    @callback
    def _async_copy_places(self) -> None:
        hass, old = self.hass, self._places()
        self._stale_places.take()
        self.areas = {area.id: area for area in ar.async_get(hass).async_list_areas()}
        self.floors = {it.floor_id: it for it in fr.async_get(hass).async_list_floors()}
        self.labels = {it.label_id: it for it in lr.async_get(hass).async_list_labels()}
        for sort, places in self._places().items():
            if places != old[sort]:
                self.feed.mark(PLACES, sort)
                self.feed.mark(LAYOUT, sort)
        # A template can pick entities by the title of their integration's entry.
        titles = {it.entry_id: it.title for it in hass.config_entries.async_entries()}
        if titles != self._titles:
            self._titles = titles
            self.feed.mark(LAYOUT, "integration")

    def _places(self) -> dict[str, object]:
        return {"area": self.areas, "floor": self.floors, "label": self.labels}

    def _read_device(self, device_id: str) -> None:
        old = self.devices.pop(device_id, None)
        new = lookups.device(self.hass, device_id, composite=False)
        if new:
            self.devices[device_id] = new
        self.child_devices.move(device_id, [parent_of(old)], [parent_of(new)])
        self.labelled_devices.move(device_id, old.labels if old else (), new.labels if new else ())
        if not (old and new and old.labels == new.labels and parent_of(old) == parent_of(new)):
            self.feed.mark(LAYOUT, device_id)
        # Moving a device moves its entities and children, but fires no event for them.
        for member in (device_id, *self.child_devices[device_id]):
            self._stale_entities.update(self.by_device[member])
            self.feed.mark(DEVICE, member)

    def _read_entity(self, entity_id: str) -> None:
        state = self.hass.states.get(entity_id)
        before, after = self._states.pop(entity_id, None), None
        if state:
            after = self._states[entity_id] = state.state
        if before != after:
            self.by_state.move(entity_id, [before], [after])
        old, new = self.entities.get(entity_id), read_entity_info(self.hass, entity_id)
        if old != new:
            self._replace(entity_id, old, new)
        self.feed.mark(STATE, entity_id)

    def _replace(self, entity_id: str, old: EntityInfo | None, new: EntityInfo | None) -> None:
        if new:
            self.entities[entity_id] = new
        else:
            del self.entities[entity_id]
        indexes = (
            self.by_domain,
            self.by_area,
            self.by_device,
            self.by_class,
            self.by_platform,
            self.by_label,
        )
        for index, before, after in zip(indexes, _keys(old), _keys(new), strict=True):
            index.move(entity_id, before, after)
        self.feed.mark(ENTITY, entity_id)
        # No target covers an entity by its name.
        if not (old and new and replace(old, name=new.name, aliases=new.aliases) == new):
            self.feed.mark(LAYOUT, entity_id)


def _keys(info: EntityInfo | None) -> tuple[Iterable[str | None], ...]:
    if info is None:
        return ((),) * 6
    return (
        [info.domain],
        [info.area_id],
        [info.device_id],
        [info.device_class],
        [info.platform],
        info.labels,
    )


def parent_of(device: Device | None) -> str | None:
    """Return the id of the device that this one is a part of."""
    return device.parent_device_id if isinstance(device, dr.ChildDeviceEntry) else None


def device_name(device: Device) -> str:
    """Return the name that the owner sees."""
    return device.name_by_user or device.name or device.id
