"""Planning an operation on a radio network, carrying it out, and finding out what came of it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from homeassistant.core import Context, HomeAssistant
from homeassistant.helpers import device_registry as dr

from ...helpers.thread_bridge import call_on
from ...index.zigbee2mqtt import command_topic
from ...model.arguments import Arg
from ...model.effects import Effect
from ...model.errors import Code, StewardError, raise_all
from ...model.near import unknown, words
from ...model.plan import Outcome, Status
from ..base import Action, Handover, Impact, Item, Operation, ServiceCall, Workspace
from . import network
from .network import TABLES, address_of, entities_of, side_of
from .rows import ADDRESSES, Row, Values, send

SETTLE_SECONDS = 5.0
_POLL_SECONDS = 0.25
# Each check asks a device, over a slow network that others share.
_CHECK_SECONDS = 1.0


async def _soon[T](
    look: Callable[[], Awaitable[T]], seconds: float, pause: float = _POLL_SECONDS
) -> T | None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not (found := await look()):  # noqa: ASYNC110
                await asyncio.sleep(pause)
            return found
    return None


async def _device_ids(hass: HomeAssistant, key: str) -> set[str]:
    devices = await call_on(hass.loop, lambda: list(dr.async_get(hass).devices))
    return {it.id for it in devices if network.network_key(it) == key}


async def _await_devices(
    hass: HomeAssistant, row: Row, values: Values, before: set[str], context: Context
) -> Outcome:
    async def moved() -> set[str]:
        now = await _device_ids(hass, values["entry_id"])
        return now - before if row.devices > 0 else before - now

    verb = "joined" if row.devices > 0 else "left"
    try:
        found = await _soon(moved, values["seconds"] if row.close else SETTLE_SECONDS)
    finally:
        if row.close:
            await send(hass, row.close, values, context)
    if found:
        return Outcome(Status.APPLIED, {verb: sorted(found)})
    closed = " The network is closed again." if row.close else ""
    note = f"No device has {verb} so far.{closed} One that was midway may yet; see ha_list."
    return Outcome(Status.UNKNOWN, {"next": note})


async def carry_out(hass: HomeAssistant, row: Row, values: Values, context: Context) -> Outcome:
    """Act. Only what the radio confirms is applied."""
    before = await _device_ids(hass, values["entry_id"])
    result = await send(hass, row, values, context)
    shown = row.show(result)
    if not row.accepted(result, values):
        raise StewardError(Code.FAILED, "The radio did not do it.", **shown)
    if row.devices:
        return await _await_devices(hass, row, values, before, context)

    async def confirmed() -> bool:
        # The command went through. A device that then falls asleep does not undo that.
        with suppress(StewardError):
            return bool(row.check and row.check[1](await send(hass, row.check[0], values), values))
        return False

    if await _soon(confirmed, SETTLE_SECONDS, _CHECK_SECONDS) if row.check else not row.unconfirmed:
        return Outcome(Status.APPLIED, shown)
    return Outcome(Status.UNKNOWN, {**shown, "next": row.unconfirmed})


_PAIRING_SECONDS = 120
_FIELDS = {
    "seconds": Arg("integer", f"{_PAIRING_SECONDS} by default", bounds=(1, 254)),
    "code": Arg("string", aliases=("qr_code", "pin")),
    "classes": Arg("array", "S2: 0, 1, 2 for locks; S0: 7", items=Arg("integer", bounds=(0, 7))),
    "value": Arg("integer", bounds=(-(2**31), 2**32)),
    "option": Arg("string", "a Zigbee value by its name"),
    "command": Arg("string", "its name"),
    "params": Arg("object", max_size=4096),
    "force": Arg("boolean", "Zigbee2MQTT: forget a device that does not answer"),
    "target": Arg("string", "another device"),
    "channel": Arg("integer", bounds=(11, 26)),
    "router": Arg("string", "its extended_address"),
    "config": Arg("object", "{entity: {name}, knx: {...}}, as KNX's own editor makes it"),
    **dict.fromkeys(("name", "dataset_id", "platform", "entity_id"), Arg("string")),
    **dict.fromkeys(
        ("endpoint", "cluster", "parameter", "bitmask", "manufacturer", "group_id", "fabric_index"),
        Arg("integer"),
    ),
}
_DESCRIPTIONS = {
    "pair": "Open a network until one device has joined",
    "grant_security": "Answer a pairing's request for keys",
    "confirm_dsk": "Answer a pairing's request for the first five digits of the DSK",
    "exclude": "Wait for one device to leave a network",
    "remove": "Drop a device from its network",
    "rename": "Give a device another name, and so another topic, in Zigbee2MQTT",
    "interview": "Ask a device again what it can do",
    "rebuild_routes": "Rebuild the routes of a network or of one device",
    "set_parameter": "Set a Z-Wave parameter or a Zigbee attribute",
    "send_command": "Send a Zigbee cluster command; the path commands lists them",
    "backup": "Have ZHA store its network's settings and keys",
    "bind": "Let a device command the target directly",
    "unbind": "Remove a binding to a device",
    "add_group": "Create a group on the network",
    "remove_group": "Delete a group from the network",
    "join_group": "Put a device in a group",
    "leave_group": "Take a device out of a group",
    "bind_group": "Let a device command a group directly",
    "unbind_group": "Remove a binding to a group",
    "remove_fabric": "Shut another Matter controller out of a device",
    "prefer": "Choose the Thread network for new devices",
    "forget": "Delete a Thread network's credentials",
    "set_channel": "Move a Thread network to another channel",
    "add_entity": "Create an entity on KNX group addresses",
    "remove_entity": "Remove a KNX entity that add_entity or KNX's editor made",
}
_HANDOVERS = {
    "share": "Link to where the user gets a code that adds a Matter device to another controller",
    "set_wifi_credentials": "Link to where the user gives Matter the Wi-Fi password for new devices",
    "set_thread_credentials": "Link to where the user gives Matter the Thread dataset for new devices",
    "import_dataset": "Link to where the user adds a Thread network's dataset",
}


def data_of(row: Row) -> dict[str, bool]:
    """Return what a caller may give, and whether each is required."""
    return {key: needed for key, needed in row.takes.items() if key not in ADDRESSES}


def _require_offered(item: Item, name: str) -> None:
    side, radio = side_of(item), item.facts["radio"]
    if name not in (offered := [*side.operations, *side.handovers]):
        raise StewardError(
            Code.INVALID,
            f"A {radio} {'device' if item.device_id else 'network'} has no {name}.",
            operations=offered,
            next=f"Describe radio:{radio}.",
        )


def _row(item: Item, name: str, data: Mapping[str, Any]) -> Row:
    _require_offered(item, name)
    offered, radio = side_of(item).operations, item.facts["radio"]
    takes = data_of(offered[name])
    faults = [f"{it} is required." for it, needed in takes.items() if needed and it not in data]
    faults += [f"{radio} takes no {it}." for it in data if it not in takes]
    raise_all([StewardError(Code.INVALID, it) for it in faults])
    return offered[name]


async def _other_device(workspace: Workspace, item: Item, text: str) -> Item:
    def is_open(it: Item) -> bool:
        own = entities_of(workspace, it.id)
        return (
            it.device_id not in (None, item.id)
            and it.facts["radio"] == item.facts["radio"]
            and not (own and all(entity_id in workspace.hidden for entity_id in own))
        )

    others = list(filter(is_open, await network.everything(workspace)))
    exact = await network.one(workspace, text)
    found = [it for it in others if (it.id == exact.id if exact else words(it.name) == words(text))]
    if len(found) > 1:
        raise StewardError(Code.AMBIGUOUS, f"'{text}' names more than one device; use its id.")
    if not found:
        raise unknown("other device on this network called", text, (it.name for it in others))
    return found[0]


async def _require_protection_to_last(workspace: Workspace, item: Item, values: Values) -> None:
    """Refuse to rename a device that is protected only by a topic with its present name."""
    by_name = (await workspace.openings()).protection.topics.by_name if workspace.openings else {}
    if why := by_name.get(command_topic(values["base_topic"], values["ieee"])):
        raise StewardError(
            Code.DENIED,
            f"'{item.name}' is protected by a topic with its name ({why}), which a rename would end.",
            next=f"The owner can first put {values['ieee']} in the name's place in that topic.",
        )


async def _plan(name: str, workspace: Workspace, item: Item, data: Mapping[str, Any]) -> Action:
    hass, radio = workspace.hass, item.facts["radio"]
    values = {"seconds": _PAIRING_SECONDS, **await address_of(workspace, item), **data}
    row = _row(item, name, data)
    if name == "rename":
        await _require_protection_to_last(workspace, item, values)
    devices = [item.device_id] if item.device_id else []
    verb = "open for pairing" if name == "pair" else name.replace("_", " ")
    action = f"{verb} '{item.name}'"
    if "target" in data:
        target = await _other_device(workspace, item, data["target"])
        values["target"] = (await address_of(workspace, target))["ieee"]
        devices.append(target.id)
        action += f" and '{target.name}'"
    if "group_id" in data and (members := TABLES[radio].members):
        devices += members[1](await send(hass, members[0], values))
    entities = {it for device_id in devices for it in entities_of(workspace, device_id)}
    if "entity_id" in data:
        if data["entity_id"] not in (
            own := workspace.registries.by_platform[radio] - workspace.hidden
        ):
            raise unknown(f"{radio} entity", data["entity_id"], own)
        entities.add(data["entity_id"])
    effects = [Effect(action=action, entity_id=it, kind="radio") for it in sorted(entities)]
    if row.hazard:
        # A service goes by its own name, so that rules on it hold.
        named = row.send if isinstance(row.send, str) else action
        effects.append(Effect(action=named, hazard=row.hazard, kind="radio"))
    return Action(
        run=partial(carry_out, hass, row, await row.prepare(hass, values)),
        impact=Impact(hazards=effects, entities=sorted(entities)),
    )


async def _hand_over(name: str, workspace: Workspace, item: Item, _: Mapping[str, Any]) -> Handover:
    _require_offered(item, name)
    # The page is of no use while the integration is not running.
    await address_of(workspace, item)
    handover = side_of(item).handovers[name]
    return replace(handover, page=handover.page.format(id=item.id))


async def _update_firmware(workspace: Workspace, item: Item, _: Mapping[str, Any]) -> ServiceCall:
    states = map(workspace.hass.states.get, network.firmware_of(workspace, item))
    if offered := next((it for it in states if it and it.state == "on"), None):
        return ServiceCall("update.install", offered.entity_id)
    raise StewardError(Code.CONFLICT, f"No new firmware is on offer for {item.name}.")


def _operation(name: str) -> Operation:
    sides = (side for table in TABLES.values() for side in (table.network, table.device))
    rows = [side.operations[name] for side in sides if name in side.operations]
    fields = {key: _FIELDS[key] for row in rows for key in data_of(row)}
    return Operation(_DESCRIPTIONS[name], partial(_plan, name), fields)


OPERATIONS = {
    **{name: _operation(name) for name in _DESCRIPTIONS},
    **{
        name: Operation(description, partial(_hand_over, name), hands_over=True)
        for name, description in _HANDOVERS.items()
    },
    "update_firmware": Operation("Install what a device's update entity offers", _update_firmware),
}
