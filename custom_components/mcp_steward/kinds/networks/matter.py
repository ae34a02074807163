"""Matter, and the Thread networks under it.

No row takes or gives a dataset, a password or a sharing code. Those are left to the user.
"""

from collections.abc import Callable
from functools import partial

from homeassistant.core import HomeAssistant

from ...compat.websocket_commands import Command
from ...model.effects import Hazard
from ...model.errors import Code, StewardError
from ..base import Handover
from .rows import DEVICE, Row, Side, Table, Values, pick, send

_NODE = Row(
    Command("matter/node_diagnostics"),
    DEVICE,
    pick(
        *("node_id", "available", "network_type", "node_type", "network_name"),
        *("ip_adresses", "active_fabrics", "active_fabric_index"),
    ),
)


async def _vet(
    read: Row, test: Callable[[Values, Values], None], hass: HomeAssistant, values: Values
) -> Values:
    """Read something first, for a test that raises if the operation makes no sense then."""
    test(await send(hass, read, values), values)
    return values


def _vet_fabric(node: Values, values: Values) -> None:
    # The server reports success for a fabric that does not exist.
    index, own = values["fabric_index"], node["active_fabric_index"]
    if index == own:
        raise StewardError(
            Code.INVALID,
            f"Fabric {index} is Home Assistant's own.",
            next="To take the device out of Home Assistant, use the operation remove.",
        )
    others = [it for it in node["active_fabrics"] if it["fabric_index"] != own]
    if all(it["fabric_index"] != index for it in others):
        raise StewardError(Code.NOT_FOUND, f"The device has no fabric {index}.", fabrics=others)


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
                prepare=partial(_vet, _NODE, _vet_fabric),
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
_ROUTERS = Row(Command("otbr/info"), show=lambda it: list(map(_ROUTER, it.values())))
_CHOSEN = {"dataset_id": "$dataset_id"}


def _vet_network(found: Values, values: Values) -> None:
    if all(it["dataset_id"] != values["dataset_id"] for it in found["datasets"]):
        raise StewardError(
            Code.NOT_FOUND, "No Thread network has that dataset_id.", networks=_NETWORKS.show(found)
        )


def _is_preferred(found: Values, values: Values) -> bool:
    return any(
        it["preferred"] and it["dataset_id"] == values["dataset_id"] for it in found["datasets"]
    )


def _vet_forgetting(found: Values, values: Values) -> None:
    _vet_network(found, values)
    if _is_preferred(found, values):
        raise StewardError(
            Code.CONFLICT, "Home Assistant keeps the preferred network. Prefer another one first."
        )


def _vet_router(routers: Values, values: Values) -> None:
    if values["router"] not in routers:
        raise StewardError(
            Code.NOT_FOUND, "No border router has that address.", routers=_ROUTERS.show(routers)
        )


THREAD = Table(
    notes="Its devices are under Matter. routers and set_channel need an OpenThread border router.",
    network=Side(
        {"status": _NETWORKS, "routers": _ROUTERS},
        {
            "prefer": Row(
                Command("thread/set_preferred_dataset"),
                _CHOSEN,
                hazard=Hazard.DISRUPTIVE,
                prepare=partial(_vet, _NETWORKS, _vet_network),
                check=(_NETWORKS, _is_preferred),
                unconfirmed="Sent, but that network is not the preferred one.",
            ),
            "forget": Row(
                Command("thread/delete_dataset"),
                _CHOSEN,
                hazard=Hazard.FINAL,
                prepare=partial(_vet, _NETWORKS, _vet_forgetting),
            ),
            "set_channel": Row(
                Command("otbr/set_channel"),
                {"extended_address": "$router", "channel": "$channel"},
                pick("delay"),
                hazard=Hazard.DISRUPTIVE,
                prepare=partial(_vet, _ROUTERS, _vet_router),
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
