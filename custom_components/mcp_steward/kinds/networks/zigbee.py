"""The table of commands for Zigbee, through ZHA."""

from typing import Any

from ...compat.websocket_commands import Command
from ...model.effects import Hazard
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
_READ = Command("zha/devices/clusters/attributes/value")
_GROUP = Row(Command("zha/group"), {"group_id": "$group_id"})
_NO_RECEIPT = "Sent, but ZHA does not say whether the device took it. Try the device."
_BRIEF = pick("device_reg_id", "name", "user_given_name")


def _network(result: Values) -> dict[str, Any]:
    info = pick("channel", "pan_id", "extended_pan_id")(result["settings"]["network_info"])
    return {"radio_type": result["radio_type"], **info}


def _members(group: Values) -> list[str]:
    return [it["device"]["device_reg_id"] for it in group["members"]]


def _has_member(group: Values, values: Values) -> bool:
    return any(
        (it["device"]["ieee"], it["endpoint_id"]) == (values["ieee"], values["endpoint"])
        for it in group["members"]
    )


def _reads_as_set(text: str, values: Values) -> bool:
    """Tell whether an attribute reads back as it was set. ZHA gives a value as Python prints it."""
    return text == str(values["value"]) or text.endswith(f": {values['value']}>")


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
    notes="Read a cluster's attributes with the id <device>/<endpoint>/<cluster>, and one's value "
    "with /<attribute> added. A battery device must be awake to bind. code is a QR code's text.",
    address_steps=("endpoint", "cluster", "attribute"),
    members=(_GROUP, _members),
    network=Side(
        {
            "status": Row(Command("zha/network/settings"), show=_network),
            "groups": Row(Command("zha/groups"), show=_groups, tells_of_others=True),
        },
        {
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
            "clusters": Row(Command("zha/devices/clusters"), _IEEE, list),
            "attributes": Row(
                Command("zha/devices/clusters/attributes"),
                _CLUSTER,
                lambda found: {it["name"]: it["id"] for it in found},
            ),
            "value": Row(_READ, {**_CLUSTER, "attribute": "$attribute"}, str, tells_states=True),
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
                hazard=Hazard.UNRESOLVED,
                # The service only logs a device's refusal.
                check=(Row(_READ, _ATTRIBUTE), _reads_as_set),
                unconfirmed="Sent, but not read back with that value. Read the path value.",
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
