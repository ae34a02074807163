"""The networks and devices of the radios, as the registries know them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from homeassistant.const import STATE_ON
from homeassistant.helpers import device_registry as dr

from ...helpers.thread_bridge import call_on, yield_periodically
from ...index.registries import device_name, parent_of
from ...index.zigbee2mqtt import bridges, ieee_of
from ...model.errors import Code, StewardError
from ...model.values import drop_empty
from ..base import Item, Workspace
from .knx import KNX
from .matter import MATTER, THREAD
from .rows import Side
from .zigbee import ZHA
from .zigbee2mqtt import ZIGBEE2MQTT
from .zwave import ZWAVE

TABLES = {
    "zha": ZHA,
    "zwave_js": ZWAVE,
    "matter": MATTER,
    "thread": THREAD,
    "knx": KNX,
    "zigbee2mqtt": ZIGBEE2MQTT,
}


async def networks(workspace: Workspace) -> dict[str, Item]:
    """Return each network by its config entry's id, or for Zigbee2MQTT by its bridge's device."""
    hass, found = workspace.hass, {}

    def entries() -> list[Any]:
        return [hass.config_entries.async_entries(it, include_ignore=False) for it in TABLES]

    for own in await call_on(hass.loop, entries):
        for entry in own:
            found[entry.entry_id] = Item(
                id=entry.domain if len(own) == 1 else f"{entry.domain}:{entry.entry_id}",
                name=entry.title,
                config={},
                facts={"radio": entry.domain, "network": entry.state.value},
            )
    found |= _zigbee2mqtt_networks(workspace)
    if not found:
        raise StewardError(
            Code.UNAVAILABLE,
            "No radio is set up: no ZHA, Zigbee2MQTT, Z-Wave JS, Matter, Thread or KNX.",
        )
    return found


def _zigbee2mqtt_networks(workspace: Workspace) -> dict[str, Item]:
    # After a change of its base topic, a bridge uses the newest.
    newest, found = {it.device_id: it for it in bridges(workspace.registries)}, {}
    for device_id, bridge in newest.items():
        # The bridge's own sensor may be disabled. A request then finds out.
        sensor = workspace.hass.states.get(bridge.connection)
        state = "loaded" if sensor is None or sensor.state == STATE_ON else "offline"
        suffix = "" if len(newest) == 1 else f":{bridge.base_topic}"
        found[device_id] = Item(
            id=f"zigbee2mqtt{suffix}",
            name=f"Zigbee2MQTT ({bridge.base_topic})",
            config={},
            facts={"radio": "zigbee2mqtt", "network": state, "base_topic": bridge.base_topic},
        )
    return found


def network_key(device: Any) -> str:
    """Return the key under which `networks` has a device's network, if it is on one."""
    return str(device.via_device_id if ieee_of(device) else device.config_entry_id)


def _device(known: dict[str, Item], device: Any) -> Item | None:
    network = known.get(network_key(device))
    if network is None or parent_of(device) or device.entry_type is dr.DeviceEntryType.SERVICE:
        return None
    return Item(
        id=device.id,
        name=device_name(device),
        config={},
        device_id=device.id,
        facts=drop_empty(radio=network.facts["radio"], model=device.model, area=device.area_id),
    )


async def everything(workspace: Workspace) -> list[Item]:
    """Return the networks, then their devices."""
    known = await networks(workspace)
    devices = [
        _device(known, it)
        async for it in yield_periodically(list(workspace.registries.devices.values()))
    ]
    return [*known.values(), *sorted(filter(None, devices), key=lambda it: (it.name, it.id))]


async def one(workspace: Workspace, text: str) -> Item | None:
    """Find a network, a device by its id or an entity's, or an address inside a device."""
    known, registries = await networks(workspace), workspace.registries
    if network := next((it for it in known.values() if it.id == text), None):
        return network
    name, *steps = text.split("/")
    info = None if name in workspace.hidden else registries.entities.get(name)
    device = registries.devices.get((info and info.device_id) or name)
    device = registries.devices.get(parent_of(device) or "", device)
    if device is None or (item := _device(known, device)) is None:
        return None
    names = TABLES[item.facts["radio"]].address_steps[: len(steps)]
    try:
        address = {key: int(it, 0) for key, it in zip(names, steps, strict=True)}
    except ValueError:
        return None
    return replace(item, facts={**item.facts, **address})


def side_of(item: Item) -> Side:
    """Return the part of the table that applies to a network or to a device."""
    table = TABLES[item.facts["radio"]]
    return table.device if item.device_id else table.network


def entities_of(workspace: Workspace, device_id: str) -> list[str]:
    """Return the entities of a device and of its parts."""
    return sorted(workspace.registries.entities_of_device(device_id))


def firmware_of(workspace: Workspace, item: Item) -> Iterator[str]:
    """Yield the update entities that the caller can see."""
    own = entities_of(workspace, item.id)
    return (it for it in own if it.startswith("update.") and it not in workspace.hidden)


async def address_of(workspace: Workspace, item: Item) -> dict[str, Any]:
    """Return the values by which commands name it. Its integration must be running."""
    known, device = await networks(workspace), workspace.registries.devices.get(item.id)
    entry_id = next(
        key
        for key, it in known.items()
        if (key == network_key(device) if device else it.id == item.id)
    )
    if (state := known[entry_id].facts["network"]) != "loaded":
        raise StewardError(Code.UNAVAILABLE, f"{known[entry_id].name} is not running ({state}).")
    ieee = device and next((it[1] for it in device.identifiers if it[0] == "zha"), ieee_of(device))
    steps = {it: item.facts.get(it) for it in TABLES[item.facts["radio"]].address_steps}
    return drop_empty(
        entry_id=entry_id,
        device_id=item.device_id,
        ieee=ieee,
        base_topic=known[entry_id].facts.get("base_topic"),
        **steps,
    )
