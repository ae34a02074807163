"""Matter, and the Thread networks under it.

No row takes or gives a dataset, a password or a sharing code. Those are left to the user.
"""

from ...compat.websocket_commands import Command
from ...model.effects import Hazard
from ..base import Handover
from .rows import DEVICE, Row, Side, Table, pick

_NODE = Row(
    Command("matter/node_diagnostics"),
    DEVICE,
    pick(
        *("node_id", "available", "network_type", "node_type", "network_name"),
        *("ip_adresses", "active_fabrics", "active_fabric_index"),
    ),
)

MATTER = Table(
    notes="Pairing finds a device that is on the network already, by its setup code. A new Thread "
    "or Wi-Fi device needs the phone app. A fabric is another controller that shares a device.",
    network=Side(
        operations={
            "pair": Row(
                Command("matter/commission"), {"code": "$code"}, hazard=Hazard.PAIRING, devices=1
            )
        },
        handovers={
            "set_wifi_credentials": Handover(
                "the Wi-Fi password, under 'Set Wi-Fi credentials'", "matter/options"
            ),
            "set_thread_credentials": Handover(
                "the Thread dataset, under 'Set Thread credentials'", "matter/options"
            ),
        },
    ),
    device=Side(
        {"status": _NODE, "ping": Row(Command("matter/ping_node"), DEVICE, dict)},
        {
            "remove": Row(
                Command("config/device_registry/remove"), DEVICE, hazard=Hazard.FINAL, devices=-1
            ),
            "interview": Row(Command("matter/interview_node"), DEVICE),
            "remove_fabric": Row(
                Command("matter/remove_matter_fabric"),
                {**DEVICE, "fabric_index": "$fabric_index"},
                hazard=Hazard.FINAL,
                check=(
                    _NODE,
                    lambda node, values: all(
                        it["fabric_index"] != values["fabric_index"]
                        for it in node["active_fabrics"]
                    ),
                ),
                unconfirmed="Sent, but the device still lists that fabric.",
            ),
        },
        {"share": Handover("a sharing code, from 'Share device'", "devices/device/{id}")},
    ),
)

_DATASET = pick("dataset_id", "network_name", "preferred", "channel", "pan_id", "source")
_ROUTER = pick("extended_address", "channel", "extended_pan_id")
_NETWORKS = Row(
    Command("thread/list_datasets"), show=lambda it: list(map(_DATASET, it["datasets"]))
)
_CHOSEN = {"dataset_id": "$dataset_id"}

THREAD = Table(
    notes="Its devices are under Matter. routers and set_channel need an OpenThread border router.",
    network=Side(
        {
            "status": _NETWORKS,
            "routers": Row(Command("otbr/info"), show=lambda it: list(map(_ROUTER, it.values()))),
        },
        {
            "prefer": Row(
                Command("thread/set_preferred_dataset"),
                _CHOSEN,
                hazard=Hazard.DISRUPTIVE,
                check=(
                    _NETWORKS,
                    lambda found, values: any(
                        it["preferred"] and it["dataset_id"] == values["dataset_id"]
                        for it in found["datasets"]
                    ),
                ),
                unconfirmed="Sent, but that network is not the preferred one.",
            ),
            "forget": Row(Command("thread/delete_dataset"), _CHOSEN, hazard=Hazard.FINAL),
            "set_channel": Row(
                Command("otbr/set_channel"),
                {"extended_address": "$router", "channel": "$channel"},
                pick("delay"),
                hazard=Hazard.DISRUPTIVE,
                unconfirmed="The network moves after the delay, in seconds; then read routers.",
            ),
        },
        {
            "import_dataset": Handover(
                "the Thread dataset, under 'Add dataset from TLV' in the menu", "thread"
            )
        },
    ),
    device=Side(),
)
