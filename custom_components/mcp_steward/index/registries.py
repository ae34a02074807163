"""The home's entities, devices and places, indexed on our thread and kept current by events."""

import asyncio
from collections.abc import Callable, Iterable, Set as AbstractSet
from typing import Any

from homeassistant.components.homeassistant.exposed_entities import async_listen_entity_updates
from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback
from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
    floor_registry as fr,
    label_registry as lr,
)

from ..compat import lookups
from ..helpers.thread_bridge import call_on, yield_periodically
from .entity_info import EntityInfo, read_entity_info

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
    """Home Assistant's loop only notes which ids changed; `refresh` does the work on ours."""

    def __init__(self, hass: HomeAssistant) -> None:
        self.hass = hass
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
        self.version = 0
        """Grows when anything but a state changes."""
        self.on_entity: list[Callable[[str], None]] = []
        """Told of every change to an entity, its state included."""
        self.on_info: list[Callable[[str], None]] = []
        self.on_device: list[Callable[[str], None]] = []
        self.on_places: list[Callable[[], None]] = []
        self._states: dict[str, str] = {}
        self._stale_entities: set[str] = set()
        self._stale_devices: set[str] = set()
        self._stale_places = True
        self._turn = asyncio.Lock()

    @callback
    def async_listen(self) -> list[CALLBACK_TYPE]:
        """Start noting changes. Runs on Home Assistant's loop."""
        hass = self.hass
        devices = dr.async_get(hass)
        self._stale_entities.update(hass.states.async_entity_ids(), er.async_get(hass).entities)
        self._stale_devices.update(
            device.id for device in (*devices.devices, *devices.child_devices)
        )

        @callback
        def entity(event: Event[Any]) -> None:
            self._stale_entities.add(event.data["entity_id"])
            if "old_entity_id" in event.data:
                self._stale_entities.add(event.data["old_entity_id"])

        @callback
        def device(event: Event[Any]) -> None:
            self._stale_devices.add(event.data["device_id"])

        @callback
        def places(_: Event[Any] | None = None) -> None:
            self._stale_places = True

        return [
            hass.bus.async_listen(EVENT_STATE_CHANGED, entity),
            hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, entity),
            hass.bus.async_listen(dr.EVENT_DEVICE_REGISTRY_UPDATED, device),
            hass.bus.async_listen(ar.EVENT_AREA_REGISTRY_UPDATED, places),
            hass.bus.async_listen(fr.EVENT_FLOOR_REGISTRY_UPDATED, places),
            hass.bus.async_listen(lr.EVENT_LABEL_REGISTRY_UPDATED, places),
            async_listen_entity_updates(hass, "conversation", places),
        ]

    def entities_of_device(self, device_id: str) -> set[str]:
        """Return the entities of a device and of its parts."""
        return self.by_device.union((device_id, *self.child_devices[device_id]))

    async def refresh(self) -> None:
        """Catch up with all that happened before this call."""
        async with self._turn:
            if self._stale_places:
                await call_on(self.hass.loop, self._async_copy_places)
                self.version += 1
                for listener in self.on_places:
                    listener()
            if self._stale_devices:
                await self._drain(self._stale_devices, self._read_device)
            if self._stale_entities:
                await self._drain(self._stale_entities, self._read_entity)

    @staticmethod
    async def _drain(stale: set[str], read: Callable[[str], None]) -> None:
        async for key in yield_periodically(stale.copy()):
            # Before reading, so that a change made meanwhile marks it again.
            stale.discard(key)
            read(key)

    @callback
    def _async_copy_places(self) -> None:
        self._stale_places = False
        self.areas = {area.id: area for area in ar.async_get(self.hass).async_list_areas()}
        self.floors = {it.floor_id: it for it in fr.async_get(self.hass).async_list_floors()}
        self.labels = {it.label_id: it for it in lr.async_get(self.hass).async_list_labels()}

    def _read_device(self, device_id: str) -> None:
        old = self.devices.pop(device_id, None)
        new = lookups.device(self.hass, device_id, composite=False)
        if new:
            self.devices[device_id] = new
        self.child_devices.move(device_id, [parent_of(old)], [parent_of(new)])
        self.labelled_devices.move(device_id, old.labels if old else (), new.labels if new else ())
        self.version += 1
        # Moving a device moves its entities and children, but fires no event for them.
        for member in (device_id, *self.child_devices[device_id]):
            self._stale_entities.update(self.by_device[member])
            for listener in self.on_device:
                listener(member)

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
        for listener in self.on_entity:
            listener(entity_id)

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
        self.version += 1
        for listener in self.on_info:
            listener(entity_id)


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
