"""Which entities make up the room: from the thermostat's configuration, and from the caller."""

from collections import defaultdict
from dataclasses import replace

from ....compat.thermostats import Parts, configured_parts
from ....model.errors import Code, StewardError, raise_all
from ....model.values import truncate
from ...history.redactor import HistoryRedactor

_ROLES = {
    "climate": "thermostat",
    **dict.fromkeys(("sensor", "input_number", "number"), "sensor"),
    "weather": "weather",
    **dict.fromkeys(("switch", "input_boolean", "light", "fan"), "heater"),
    "binary_sensor": "window",
}
_HOW = (
    "Give entity_ids: the thermostat, then what its configuration lacks, in this order: room "
    "sensor, outdoor sensor (or weather), heater switches, window sensors."
)


def _role(entity_id: str) -> str | None:
    return _ROLES.get(entity_id.partition(".")[0])


def find_parts(redactor: HistoryRedactor, entity_ids: list[str]) -> Parts:
    """Return the room's parts, or refuse with all that is missing. What the caller names wins."""
    scope = redactor.scope
    if not entity_ids:
        known = sorted(scope.registries.by_domain["climate"] - scope.hidden)
        raise StewardError(Code.INVALID, _HOW, thermostats=truncate(known, 20))
    named: defaultdict[str | None, list[str]] = defaultdict(list)
    for entity_id in entity_ids:
        named[_role(entity_id)].append(entity_id)
    thermostat = next(iter(named["thermostat"]), None)
    own = configured_parts(redactor.hass, thermostat) if thermostat else Parts()
    if own.unsupported:
        raise StewardError(
            Code.INVALID,
            f"{thermostat} cannot be analyzed: {own.unsupported}. Of Versatile Thermostat, only "
            "over_switch with classic TPI and no Auto-TPI can.",
        )
    room, outdoor = (it if it and scope.sees(it) else None for it in (own.room, own.outdoor))
    sensors = named["sensor"] + named["weather"]
    if len(sensors) > 1:
        room, outdoor = sensors[:2]
    elif sensors and (named["weather"] or room not in (None, sensors[0])):
        outdoor = sensors[0]
    elif sensors:
        room = sensors[0]
    heaters = tuple(named["heater"] or filter(scope.sees, own.heaters))
    pauses = {key: it for key, it in own.pauses.items() if scope.sees(key)}
    needed = {"room sensor": room, "outdoor sensor": outdoor, "heater switch": heaters}
    faults = [
        *(f"No {name} is known." for name, it in needed.items() if not it),
        *(
            f"{it} has no place in the analysis of one room."
            for it in (*named[None], *named["thermostat"][1:], *sensors[2:])
        ),
        *(f"{it} is not an on/off switch." for it in heaters if _role(it) != "heater"),
        *(f"{it} holds a secret." for it in (room, outdoor) if it and redactor.masks(it)),
    ]
    raise_all([StewardError(Code.INVALID, it) for it in faults], next=_HOW)
    return replace(
        own,
        thermostat=thermostat,
        room=room,
        outdoor=outdoor,
        heaters=heaters,
        inverted=own.inverted and set(heaters) <= set(own.heaters),
        pauses=dict.fromkeys(named["window"], "open_window") | pauses,
    )
