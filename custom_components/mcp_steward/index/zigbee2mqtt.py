"""Zigbee2MQTT's bridges, and the devices that a topic reaches through one.

A bridge takes a device's commands under its name, its IEEE address and each group that holds it,
with an endpoint before `set` or an attribute after it.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
import re
from typing import Any

import orjson

from ..compat import lookups
from ..model.effects import ANY
from ..model.topics import can_be
from .registries import RegistryIndex

LISTS = ("devices", "groups")
"""What a bridge keeps on the broker, under `bridge/`, that says which names it knows."""

type Names = dict[str, list[str]]
"""The IEEE addresses behind each name of a device or a group."""

_STATE = "/bridge/state"
_DEVICE = re.compile(r"zigbee2mqtt_(0x[0-9a-f]{16})")
_CONNECTION = re.compile(r"bridge_0x[0-9a-f]{16}_connection_state_(.+)")
_COMMAND = re.compile(r"(.+?)/set(?:/.+)?", re.DOTALL)


def command_topic(base_topic: str, name: str) -> str:
    """Return the command topic for a device's name or IEEE address."""
    return f"{base_topic}/{name}/set"


@dataclass(frozen=True, slots=True)
class Bridge:
    """One Zigbee2MQTT, as it has announced itself to Home Assistant."""

    base_topic: str
    device_id: str
    connection: str = field(default="", compare=False)
    """The entity that is on while the bridge is online, once that is announced."""

    def topic_of(self, name: str) -> str:
        """Return a command topic on this bridge."""
        return command_topic(self.base_topic, name)

    def has(self, topic: str) -> bool:
        """Tell whether a topic is below its base topic."""
        return topic.startswith(f"{self.base_topic}/")

    @property
    def unlisted(self) -> str:
        """The address that stands for any unknown name until the bridge's lists have arrived."""
        return self.topic_of("+")


def bridges(registries: RegistryIndex) -> list[Bridge]:
    """Return the bridges, oldest first. One whose base topic was changed is there with each."""
    sensors = registries.by_platform["mqtt"] & registries.by_domain["binary_sensor"]
    entries = filter(None, (lookups.entity(registries.hass, it) for it in sensors))
    return [
        Bridge(found[1], it.device_id, it.entity_id)
        for it in sorted(entries, key=lambda it: it.created_at)
        if it.device_id and (found := _CONNECTION.fullmatch(it.unique_id))
    ]


def bridges_behind(
    registries: RegistryIndex, availability: Iterable[tuple[str, str]]
) -> Iterator[Bridge]:
    """Yield the bridges that entities name as their availability topic.

    A bridge announces itself some seconds after it has started, and its devices may come first.
    """
    for entity_id, topic in availability:
        info = registries.entities.get(entity_id)
        device = registries.devices.get(info.device_id or "") if info else None
        bridge_id = getattr(device, "via_device_id", None)
        if bridge_id and topic.endswith(_STATE) and ieee_of(device):
            yield Bridge(topic.removesuffix(_STATE), bridge_id)


def ieee_of(device: Any) -> str | None:
    """Return the address of a device that Zigbee2MQTT has announced. A group has none."""
    found = (_DEVICE.fullmatch(it[1]) for it in device.identifiers if it[0] == "mqtt")
    return next((it[1] for it in found if it), None)


def listed_names(devices: Any, groups: Any) -> Names | None:
    """Return the addresses behind each name in a bridge's lists, or None if they cannot be read."""
    try:
        names = {
            str(name): [it["ieee_address"] for it in group["members"]]
            for group in orjson.loads(groups)
            for name in (group["id"], group["friendly_name"])
        }
        for it in orjson.loads(devices):
            names[it["friendly_name"]] = names[it["ieee_address"]] = [it["ieee_address"]]
    except orjson.JSONDecodeError, KeyError, TypeError:
        return None
    return names


@dataclass(frozen=True, slots=True)
class Addresses:
    """The names under which the bridges take commands.

    A device is given as its address, which here is the command topic with its IEEE address.
    """

    by_name: Mapping[str, frozenset[str]]
    """By a base topic with a name."""
    devices: Mapping[str, str]
    """The id of each address's device in Home Assistant."""
    bridges: tuple[Bridge, ...] = ()
    without_lists: tuple[Bridge, ...] = ()

    def reached(self, topic: str) -> set[str]:
        """Return the devices for which a message on a topic can be a command."""
        command = _COMMAND.fullmatch(topic)
        if not (command or topic.endswith(f"/{ANY}")):
            return set()
        name = command[1] if command else topic[:-2]
        before_endpoint = name.rpartition("/")[0]
        if ANY in name:
            names = (name, before_endpoint) if command else (name,)
            return {
                it
                for known, own in self.by_name.items()
                if any(can_be(known, wanted) for wanted in names)
                for it in own
            }
        return set(self.by_name.get(name, self.by_name.get(before_endpoint, ())))

    def unknown(self, topic: str) -> Iterator[str]:
        """Yield `Bridge.unlisted` if a topic could be that of a group which is not known yet."""
        if (command := _COMMAND.fullmatch(topic)) and command[1] not in self.by_name:
            yield from (it.unlisted for it in self.without_lists if it.has(topic))


def addresses(registries: RegistryIndex, lists: Mapping[Bridge, Names | None]) -> Addresses:
    """Collect the names from the device registry, and from each bridge's lists if it has any."""
    by_name: dict[str, frozenset[str]] = {}
    devices: dict[str, str] = {}
    for bridge, listed in lists.items():
        names: Names = {}
        for device in registries.devices.values():
            is_behind = getattr(device, "via_device_id", None) == bridge.device_id
            if is_behind and (ieee := ieee_of(device)):
                devices[bridge.topic_of(ieee)] = device.id
                names[ieee] = names[device.name or ieee] = [ieee]
        for name, own in (names | (listed or {})).items():
            by_name[f"{bridge.base_topic}/{name}"] = frozenset(map(bridge.topic_of, own))
    without_lists = tuple(bridge for bridge, listed in lists.items() if listed is None)
    return Addresses(by_name, devices, tuple(lists), without_lists)
