"""The table of commands for Z-Wave JS."""

from typing import Any

from ...compat.websocket_commands import Command
from ...const import MASK
from ...model.effects import Hazard
from ...model.near import words
from ...model.values import drop_empty
from .rows import DEVICE, ENTRY, Row, Side, Table, Values, pick

_STATES = {0: "unknown", 1: "asleep", 2: "awake", 3: "dead", 4: "alive"}
_CODES = frozenset({"code", "pin", "password", "passcode"})
_PAIRING = "Sent. The change that began the pairing tells whether the device joined."


def _network(result: Values) -> dict[str, Any]:
    controller = pick("firmware_version", "rf_region", "inclusion_state", "is_rebuilding_routes")
    client = pick("state", "driver_version", "server_version")
    return client(result["client"]) | controller(result["controller"])


def _node(result: Values) -> dict[str, Any]:
    shown = pick("node_id", "ready", "is_secure", "highest_security_class", "is_routing")(result)
    return shown | {"status": _STATES.get(result["status"], result["status"])}


def _parameter(it: Values) -> dict[str, Any]:
    about = pick("label", "min", "max", "unit", "default", "states")(it["metadata"])
    label = words(about.get("label", ""))
    # Some keypads keep their codes in parameters.
    secret = not _CODES.isdisjoint(label) and "length" not in label
    return drop_empty(
        parameter=it["property"],
        bitmask=it["property_key"],
        endpoint=it["endpoint"] or None,
        value=MASK if secret else it["value"],
        read_only=not it["metadata"]["writeable"] or None,
        **about,
    )


def _is_set(parameters: Values, values: Values) -> bool:
    wanted = (
        values["parameter"],
        values.get("bitmask"),
        values.get("endpoint", 0),
        values["value"],
    )
    return any(
        (it["property"], it["property_key"], it["endpoint"] or 0, it["value"]) == wanted
        for it in parameters.values()
    )


def _agreed(result: Any, _: Values) -> bool:
    return bool(result)


_PARAMETERS = Row(
    Command("zwave_js/get_config_parameters"),
    DEVICE,
    lambda found: list(map(_parameter, found.values())),
    tells_states=True,
)

ZWAVE = Table(
    notes="Pair a secure device with its QR code's text as code; without that, grant_security and "
    "confirm_dsk must follow while pair runs. exclude lets a working device leave; remove drops a "
    "dead one.",
    network=Side(
        {"status": Row(Command("zwave_js/network_status"), ENTRY, _network)},
        {
            "pair": Row(
                Command("zwave_js/add_node"),
                {**ENTRY, "qr_code_string": "$code?"},
                hazard=Hazard.PAIRING,
                accepted=_agreed,
                devices=1,
                close=Row(Command("zwave_js/stop_inclusion"), ENTRY),
            ),
            "grant_security": Row(
                Command("zwave_js/grant_security_classes"),
                {**ENTRY, "securityClasses": "$classes"},
                hazard=Hazard.PAIRING,
                unconfirmed=_PAIRING,
            ),
            "confirm_dsk": Row(
                Command("zwave_js/validate_dsk_and_enter_pin"),
                {**ENTRY, "pin": "$code"},
                hazard=Hazard.PAIRING,
                unconfirmed=_PAIRING,
            ),
            "exclude": Row(
                Command("zwave_js/remove_node"),
                ENTRY,
                hazard=Hazard.DISRUPTIVE,
                accepted=_agreed,
                devices=-1,
                close=Row(Command("zwave_js/stop_exclusion"), ENTRY),
            ),
            "rebuild_routes": Row(
                Command("zwave_js/begin_rebuilding_routes"),
                ENTRY,
                hazard=Hazard.DISRUPTIVE,
                accepted=_agreed,
                unconfirmed="Begun; the network's status shows when it ends.",
            ),
        },
    ),
    device=Side(
        {"status": Row(Command("zwave_js/node_status"), DEVICE, _node), "parameters": _PARAMETERS},
        {
            "remove": Row(
                Command("zwave_js/remove_failed_node"), DEVICE, hazard=Hazard.FINAL, devices=-1
            ),
            "interview": Row(
                Command("zwave_js/refresh_node_info"),
                DEVICE,
                unconfirmed="The interview has begun; it is over when its status says ready.",
            ),
            "rebuild_routes": Row(
                Command("zwave_js/rebuild_node_routes"), DEVICE, accepted=_agreed
            ),
            "set_parameter": Row(
                Command("zwave_js/set_config_parameter"),
                {
                    **DEVICE,
                    "property": "$parameter",
                    "property_key": "$bitmask?",
                    "endpoint": "$endpoint?",
                    "value": "$value",
                },
                check=(_PARAMETERS, _is_set),
                unconfirmed="Sent, but not read back. A sleeping device gets it when it wakes.",
            ),
        },
    ),
)
