"""The table of commands for Zigbee, through ZHA."""

from typing import Any

from homeassistant.core import HomeAssistant

from ...compat.websocket_commands import Command
from ...model.effects import Hazard
from ...model.errors import Code, StewardError, raise_all
from ...model.near import unknown, words
from ...model.values import drop_empty
from .rows import Row, Side, Table, Values, pick

_IEEE = {"ieee": "$ieee"}
_CLUSTER = {**_IEEE, "endpoint_id": "$endpoint", "cluster_id": "$cluster", "cluster_type": "in"}
_ATTRIBUTE = {**_CLUSTER, "attribute": "$parameter", "manufacturer": "$manufacturer?"}
_PAIR = {"source_ieee": "$ieee", "target_ieee": "$target"}
_MEMBER = {"group_id": "$group_id", "members": [{**_IEEE, "endpoint_id": "$endpoint"}]}
_GROUP_BINDING = {
    "source_ieee": "$ieee",
    "group_id": "$group_id",
    "bindings": [{"name": "cluster", "type": "out", "id": "$cluster", "endpoint_id": "$endpoint"}],
}
_PERMIT = Command("zha/devices/permit")
_CLUSTERS = Command("zha/devices/clusters")
_ATTRIBUTES = Command("zha/devices/clusters/attributes")
_COMMANDS = Command("zha/devices/clusters/commands")
_READ = Command("zha/devices/clusters/attributes/value")
_GROUP = Row(Command("zha/group"), {"group_id": "$group_id"})
_NO_RECEIPT = "Sent, but ZHA does not say whether the device took it. Try the device."
_TAKEN = "The device reported no error. ZHA keeps its answer, so read its entities for the effect."
_KEPT = (
    "ZHA keeps it in zigbee.db, in place of the one before. It holds the network's keys, so only "
    "the user can download it, at /config/zha/dashboard."
)
_BRIEF = pick("device_reg_id", "name", "user_given_name")


def _identity(settings: Values) -> dict[str, Any]:
    return pick("channel", "pan_id", "extended_pan_id")(settings["network_info"])


def _network(result: Values) -> dict[str, Any]:
    return {"radio_type": result["radio_type"], **_identity(result["settings"])}


def _backup(backup: Values) -> dict[str, Any]:
    return {"backup_time": backup["backup_time"], **_identity(backup)}


def _new_backup(result: Values) -> dict[str, Any]:
    if result["is_complete"]:
        return {**_backup(result["backup"]), "next": _KEPT}
    return {"reason": "The coordinator did not give all that a backup needs, so ZHA kept none."}


def _members(group: Values) -> list[str]:
    return [it["device"]["device_reg_id"] for it in group["members"]]


def _has_member(group: Values, values: Values) -> bool:
    return any(
        (it["device"]["ieee"], it["endpoint_id"]) == (values["ieee"], values["endpoint"])
        for it in group["members"]
    )


def _reads_as_set(text: str, values: Values) -> bool:
    """Tell whether an attribute reads back as it was set.

    ZHA gives a value as Python prints it: a number, or a name such as `StartUpOnOff.On`.
    """
    wanted = values["value"]
    if isinstance(wanted, str):
        return words(text.rpartition(".")[2]) == words(wanted.rpartition(".")[2])
    return {"Bool.false": "0", "Bool.true": "1"}.get(text, text) == str(wanted)


def _value(text: str) -> str:
    if text == "None":
        raise StewardError(Code.NOT_FOUND, "The device gives no value for this attribute.")
    return text


def _param(field: Values) -> dict[str, Any]:
    options = [it if isinstance(it, str) else it[0] for it in field.get("options", ())]
    return drop_empty(
        type=field.get("type"),
        min=field.get("valueMin"),
        max=field.get("valueMax"),
        options=options,
        optional=not field.get("required") or None,
    )


def _served(commands: list[Values]) -> dict[str, Values]:
    """Return by name the commands that a device takes. The others are those that it sends."""
    return {it["name"]: it for it in commands if it["type"] == "server"}


def _commands(commands: list[Values]) -> dict[str, Any]:
    return {
        name: {field["name"]: _param(field) for field in it["schema"]}
        for name, it in _served(commands).items()
    }


async def _find_cluster(hass: HomeAssistant, values: Values) -> Values:
    """Refuse a cluster that the device lacks, for which ZHA has only "Unknown error"."""
    clusters = await _CLUSTERS(hass, {"ieee": values["ieee"]})
    served = {
        f"{it['endpoint_id']}/{it['id']}": it["name"] for it in clusters if it["type"] == "in"
    }
    if (wanted := f"{values['endpoint']}/{values['cluster']}") not in served:
        raise StewardError(
            Code.NOT_FOUND, f"The device has no endpoint and cluster {wanted}.", clusters=served
        )
    return values


async def _list_in_cluster(hass: HomeAssistant, command: Command, values: Values) -> Any:
    return await command(hass, Row(command, _CLUSTER).filled(await _find_cluster(hass, values)))


async def _find_attribute(hass: HomeAssistant, values: Values) -> Values:
    wanted = values.get("parameter", values.get("attribute"))
    if all(it["id"] != wanted for it in await _list_in_cluster(hass, _ATTRIBUTES, values)):
        raise StewardError(
            Code.NOT_FOUND, f"ZHA knows no attribute {wanted} there; the path attributes has all."
        )
    return values


async def _prepare_write(hass: HomeAssistant, values: Values) -> Values:
    if ("value" in values) == ("option" in values):
        raise StewardError(Code.INVALID, "Give either value or option.")
    return {"value": values.get("option"), **await _find_attribute(hass, values)}


async def _prepare_command(hass: HomeAssistant, values: Values) -> Values:
    """Check a command and its params. It is given by name, so that the owner can judge it."""
    served = _served(await _list_in_cluster(hass, _COMMANDS, values))
    name, params = values["command"], values.get("params", {})
    if name not in served:
        raise unknown("command in this cluster called", name, served)
    takes = {it["name"]: it.get("required") for it in served[name]["schema"]}
    faults = [f"params.{it} is required." for it in takes if takes[it] and it not in params]
    faults += [f"{name} takes no params.{it}." for it in params if it not in takes]
    raise_all([StewardError(Code.INVALID, it) for it in faults])
    return {**values, "command": served[name]["id"], "params": params}


def _groups(groups: list[Values]) -> list[dict[str, Any]]:
    return [
        {
            **pick("group_id", "name")(group),
            "members": [
                {**_BRIEF(it["device"]), "endpoint": it["endpoint_id"]} for it in group["members"]
            ],
        }
        for group in groups
    ]


ZHA = Table(
    notes="Read a cluster's attributes and commands with the id <device>/<endpoint>/<cluster>, and "
    "an attribute's value with /<attribute> added. A value that reads as a name, such as "
    "StartUpOnOff.Off, is set with option. A battery device must be awake to bind. code is a QR code's text.",
    address_steps=("endpoint", "cluster", "attribute"),
    members=(_GROUP, _members),
    network=Side(
        {
            "status": Row(Command("zha/network/settings"), show=_network),
            "groups": Row(Command("zha/groups"), show=_groups, tells_of_others=True),
            "backups": Row(
                Command("zha/network/backups/list"), show=lambda found: list(map(_backup, found))
            ),
        },
        {
            "backup": Row(
                Command("zha/network/backups/create"),
                show=_new_backup,
                hazard=Hazard.KEYS,
                accepted=lambda result, _: result["is_complete"],
            ),
            "pair": Row(
                _PERMIT,
                {"duration": "$seconds", "qr_code": "$code?"},
                hazard=Hazard.PAIRING,
                devices=1,
                close=Row(_PERMIT, {"duration": 0}),
            ),
            "add_group": Row(
                Command("zha/group/add"), {"group_name": "$name"}, pick("group_id", "name")
            ),
            "remove_group": Row(
                Command("zha/group/remove"),
                {"group_ids": ["$group_id"]},
                hazard=Hazard.FINAL,
                accepted=lambda left, it: all(
                    it["group_id"] != group["group_id"] for group in left
                ),
            ),
        },
    ),
    device=Side(
        {
            "status": Row(
                Command("zha/device"),
                _IEEE,
                pick(
                    *("ieee", "nwk", "available", "last_seen", "lqi", "rssi"),
                    *("device_type", "power_source", "quirk_class"),
                ),
            ),
            "clusters": Row(_CLUSTERS, _IEEE, list),
            "attributes": Row(
                _ATTRIBUTES,
                _CLUSTER,
                lambda found: {it["name"]: it["id"] for it in found},
                prepare=_find_cluster,
            ),
            "commands": Row(_COMMANDS, _CLUSTER, _commands, prepare=_find_cluster),
            "value": Row(
                _READ,
                {**_CLUSTER, "attribute": "$attribute"},
                _value,
                prepare=_find_attribute,
                tells_states=True,
            ),
            "bindable": Row(
                Command("zha/devices/bindable"),
                _IEEE,
                lambda found: list(map(_BRIEF, found)),
                tells_of_others=True,
            ),
        },
        {
            "remove": Row("zha.remove", _IEEE, hazard=Hazard.FINAL, devices=-1),
            "interview": Row(
                Command("zha/devices/reconfigure"),
                _IEEE,
                unconfirmed="The interview has begun; ZHA's log tells how it ends.",
            ),
            "set_parameter": Row(
                "zha.set_zigbee_cluster_attribute",
                {**_ATTRIBUTE, "value": "$value"},
                prepare=_prepare_write,
                optional=("value", "option"),
                hazard=Hazard.UNRESOLVED,
                # The service only logs a device's refusal.
                check=(Row(_READ, _ATTRIBUTE), _reads_as_set),
                unconfirmed="Sent, but not read back with that value. Read the path value.",
            ),
            "send_command": Row(
                "zha.issue_zigbee_cluster_command",
                {**_CLUSTER, "command": "$command", "command_type": "server", "params": "$params?"},
                lambda _: {"next": _TAKEN},
                prepare=_prepare_command,
                hazard=Hazard.UNRESOLVED,
            ),
            "bind": Row(Command("zha/devices/bind"), _PAIR, unconfirmed=_NO_RECEIPT),
            "unbind": Row(Command("zha/devices/unbind"), _PAIR, unconfirmed=_NO_RECEIPT),
            "join_group": Row(Command("zha/group/members/add"), _MEMBER, accepted=_has_member),
            "leave_group": Row(
                Command("zha/group/members/remove"),
                _MEMBER,
                accepted=lambda group, values: not _has_member(group, values),
            ),
            "bind_group": Row(Command("zha/groups/bind"), _GROUP_BINDING, unconfirmed=_NO_RECEIPT),
            "unbind_group": Row(
                Command("zha/groups/unbind"), _GROUP_BINDING, unconfirmed=_NO_RECEIPT
            ),
        },
    ),
)
