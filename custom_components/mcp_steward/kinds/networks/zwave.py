"""The table of commands for Z-Wave JS."""

from typing import Any

from homeassistant.core import HomeAssistant

from ...compat.websocket_commands import Command
from ...const import MASK
from ...model.effects import Hazard
from ...model.errors import Code, StewardError
from ...model.secret_names import labels_a_code
from ...model.values import drop_empty
from .rows import DEVICE, ENTRY, Row, Side, Table, Values, pick

_STATES = {0: "unknown", 1: "asleep", 2: "awake", 3: "dead", 4: "alive"}
_INCLUSION = {0: "idle", 1: "including", 2: "excluding", 3: "busy", 4: "smart start"}
_SECURITY = {
    -1: "none",
    0: "S2 Unauthenticated",
    1: "S2 Authenticated",
    2: "S2 Access Control",
    7: "S0",
}
_S2_STRATEGY = 4
_PARAMETERS = Command("zwave_js/get_config_parameters")
_PAIRING = "Sent. The change that began the pairing tells whether the device joined."


def _network(result: Values) -> dict[str, Any]:
    controller = pick("firmware_version", "rf_region", "is_rebuilding_routes")
    client = pick("state", "driver_version", "server_version")
    inclusion = drop_empty(inclusion_state=_INCLUSION.get(result["controller"]["inclusion_state"]))
    return client(result["client"]) | controller(result["controller"]) | inclusion


def _node(result: Values) -> dict[str, Any]:
    shown = pick("node_id", "ready", "is_secure", "is_routing")(result)
    return shown | drop_empty(
        highest_security_class=_SECURITY.get(result["highest_security_class"]),
        status=_STATES.get(result["status"], result["status"]),
    )


def _parameter(it: Values) -> dict[str, Any]:
    about = pick("label", "min", "max", "unit", "default", "states")(it["metadata"])
    # Some keypads keep their codes in parameters.
    secret = labels_a_code(about.get("label", ""))
    return drop_empty(
        parameter=it["property"],
        bitmask=it["property_key"],
        endpoint=it["endpoint"] or None,
        value=MASK if secret else it["value"],
        read_only=not it["metadata"]["writeable"] or None,
        **about,
    )


async def _find_parameter(hass: HomeAssistant, values: Values) -> Values:
    """Refuse what the device would ignore. Z-Wave JS sends any value."""
    wanted = (values["parameter"], values.get("bitmask"), values.get("endpoint", 0))
    listed = await _PARAMETERS(hass, {"device_id": values["device_id"]})
    known = {
        (it["property"], it["property_key"], it["endpoint"] or 0): it["metadata"]
        for it in listed.values()
    }
    if (about := known.get(wanted)) is None:
        raise StewardError(
            Code.NOT_FOUND, "The device has no such parameter; the path parameters has all."
        )
    if not about["writeable"]:
        raise StewardError(Code.INVALID, f"{about['label']} is read-only.")
    least, most = about.get("min"), about.get("max")
    is_named = str(values["value"]) in about.get("states", ())
    if not (is_named or least is None or most is None or least <= values["value"] <= most):
        raise StewardError(Code.INVALID, f"{about['label']} takes a value from {least} to {most}.")
    return values


def _is_set(result: Values, values: Values) -> bool:
    """Tell whether the device reports the value. Home Assistant can ask only its endpoint 0."""
    reported, wanted = result["value"], values["value"]
    if reported is None or values.get("endpoint"):
        return False
    if mask := values.get("bitmask"):
        lowest_bit = mask & -mask
        return bool(reported & mask == wanted * lowest_bit & mask)
    return bool(reported == wanted)


def _strategy(values: Values) -> int | None:
    """Choose S2 for a QR code, which works with nothing else. The default allows S0 for old locks."""
    return _S2_STRATEGY if "code" in values else None


def _agreed(result: Any, _: Values) -> bool:
    return bool(result)


# The list of parameters has a new value as soon as it is sent, even one that the device refuses.
_ASK_DEVICE = Row(
    Command("zwave_js/get_raw_config_parameter"), {**DEVICE, "property": "$parameter"}
)

ZWAVE = Table(
    notes="Pair a secure device with its QR code's text as code; without that, grant_security and "
    "confirm_dsk must follow while pair runs. A device can join without security, which its "
    "status shows. exclude lets a working device leave; remove drops a dead one.",
    network=Side(
        {"status": Row(Command("zwave_js/network_status"), ENTRY, _network)},
        {
            "pair": Row(
                Command("zwave_js/add_node"),
                {**ENTRY, "qr_code_string": "$code?", "inclusion_strategy": _strategy},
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
                unconfirmed="Begun. It waits for sleeping devices; the network's status shows its end.",
            ),
        },
    ),
    device=Side(
        {
            "status": Row(Command("zwave_js/node_status"), DEVICE, _node),
            "parameters": Row(
                _PARAMETERS,
                DEVICE,
                lambda found: list(map(_parameter, found.values())),
                tells_states=True,
            ),
        },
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
                prepare=_find_parameter,
                check=(_ASK_DEVICE, _is_set),
                unconfirmed="Sent, but the device has not confirmed that value. A sleeping one "
                "gets it when it wakes.",
            ),
        },
    ),
)
