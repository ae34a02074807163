"""The table of commands for KNX."""

from typing import Any, override

from homeassistant.core import Context, HomeAssistant

from ...compat import lookups
from ...compat.websocket_commands import Command
from ...model.effects import Hazard
from .rows import Row, Side, Table, Values, pick

# A telegram has a value only if the ETS project gives its type. Otherwise the payload is all there is.
_TELEGRAM = pick(
    "timestamp", "source", "destination", "destination_name", "telegramtype", "value", "payload"
)


def _status(result: Values) -> dict[str, Any]:
    connection = pick("connected", "current_address", "version")(result["connection_info"])
    return connection | {"project": (result["project_info"] or {}).get("name")}


def _addresses(project: Values | None) -> dict[str, Any]:
    known = project["group_addresses"] if project else {}
    return {address: pick("name", "dpt")(it) for address, it in known.items()}


class _EntitiesByAddress(Command):
    """Gives entity ids, where Home Assistant gives unique ids, which no tool takes."""

    @override
    async def __call__(
        self, hass: HomeAssistant, fields: Values | None = None, context: Context | None = None
    ) -> dict[str, list[str]]:
        found = await super().__call__(hass, fields, context)
        return {
            address: [
                name
                for it in own
                if (name := lookups.entity_id(hass, it["platform"], "knx", it["unique_id"]))
            ]
            for address, own in found.items()
        }


KNX = Table(
    notes="A bus has no pairing; ETS programs its devices. Send with the service knx.send.",
    network=Side(
        {
            "status": Row(Command("knx/get_base_data"), show=_status),
            "groups": Row(Command("knx/get_knx_project"), show=_addresses, tells_of_others=True),
            "entities": Row(
                _EntitiesByAddress("knx/get_entities_by_group"), show=dict, tells_of_others=True
            ),
            "telegrams": Row(
                Command("knx/query_telegrams"),
                {"limit": 25},
                lambda found: list(map(_TELEGRAM, found["telegrams"])),
                tells_of_others=True,
            ),
        },
        {
            # A new switch could sit on a door's address.
            "add_entity": Row(
                Command("knx/create_entity"),
                {"platform": "$platform", "data": "$config"},
                pick("entity_id", "errors"),
                hazard=Hazard.UNRESOLVED,
                accepted=lambda result, _: result["success"],
            ),
            "remove_entity": Row(
                Command("knx/delete_entity"), {"entity_id": "$entity_id"}, hazard=Hazard.FINAL
            ),
        },
    ),
    device=Side(),
)
