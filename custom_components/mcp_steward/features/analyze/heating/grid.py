"""The entities that make up a room, and their past minute by minute in the home's unit."""

from array import array
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from math import nan

import numpy as np
from numpy.typing import NDArray
import orjson

from homeassistant.util.unit_conversion import TemperatureConverter

from ....compat.recorder import outages, state_rows
from ....compat.thermostats import Parts, configured_parts
from ....helpers.thread_bridge import yield_periodically
from ....model.errors import Code, StewardError, raise_all
from ....model.times import Span
from ....model.values import truncate
from ...history.readings import number, readings
from ...history.redactor import NO_VALUE, HistoryRedactor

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


type Floats = NDArray[np.float64]
type Flags = NDArray[np.bool_]

_HOLD_SECONDS = 3600


@dataclass(frozen=True, kw_only=True, slots=True)
class Grid:
    """Temperatures are those at the start of each minute. What is not known is NaN."""

    room: Floats
    outdoor: Floats
    duty: Floats
    unknown: dict[str, Flags]
    """The minutes without a value, by cause."""
    disturbed: dict[str, Flags]
    """The minutes in which the room did not follow the model, by cause."""
    unrecorded: list[str]
    """Sensors of disturbances that have no past."""

    @property
    def calm(self) -> Flags:
        """The minutes without a disturbance."""
        return ~self._any(self.disturbed)

    @property
    def valid(self) -> Flags:
        """The minutes that a fit may use."""
        return self.calm & ~self._any(self.unknown)

    def _any(self, causes: dict[str, Flags]) -> Flags:
        return np.asarray(np.any([np.zeros(len(self.room), bool), *causes.values()], axis=0))


async def read_grid(redactor: HistoryRedactor, parts: Parts, span: Span) -> Grid:
    """Read the recorder. Only temperatures expire: a switch is recorded when it changes."""
    edges: Floats = span.start.timestamp() + 60 * np.arange(span.seconds // 60 + 1, dtype=float)
    room, outdoor = [
        await _temperatures(redactor, str(it), span, edges[:-1])
        for it in (parts.room, parts.outdoor)
    ]
    heating = "off" if parts.inverted else "on"
    duties = {it: await _share(redactor, it, span, edges, heating.__eq__) for it in parts.heaters}
    series = {str(parts.room): room, str(parts.outdoor): outdoor, **duties}
    disturbed: dict[str, Flags] = {}
    if parts.thermostat:
        other = await _share(redactor, parts.thermostat, span, edges, "heat".__ne__)
        series[parts.thermostat], disturbed["not_in_heat_mode"] = other, other > 0
    unrecorded = []
    for entity_id, meaning in parts.pauses.items():
        share = await _share(redactor, entity_id, span, edges, "on".__eq__)
        disturbed[meaning] = disturbed.get(meaning, False) | (share > 0)
        if np.isnan(share).all():
            unrecorded.append(entity_id)
        else:
            series[entity_id] = share
    down = np.zeros(len(room), bool)
    for it in await outages(redactor.hass, span):
        down |= (edges[1:] > it.start.timestamp()) & (edges[:-1] < it.end.timestamp())
    unknown = {f"no value of {key}": np.isnan(it) for key, it in series.items()}
    return Grid(
        room=room,
        outdoor=outdoor,
        duty=np.mean(list(duties.values()), axis=0),
        unknown=unknown | {"recorder_down": down},
        disturbed=disturbed,
        unrecorded=unrecorded,
    )


async def _temperatures(
    redactor: HistoryRedactor, entity_id: str, span: Span, starts: Floats
) -> Floats:
    """Each row is read in its own unit, since a sensor's unit can be changed."""
    home = redactor.hass.config.units.temperature_unit
    weather = entity_id.startswith("weather.")

    @lru_cache(maxsize=1024)
    def degrees(state: str | None, text: str | None) -> float:
        attributes = orjson.loads(text or "{}")
        value = number(str(attributes.get("temperature")) if weather else state)
        unit = attributes.get("temperature_unit" if weather else "unit_of_measurement") or home
        if value is None or unit not in TemperatureConverter.VALID_UNITS:
            return nan
        return TemperatureConverter.convert(value, unit, home)

    found = np.full(len(starts), nan)
    async for rows in state_rows(redactor.hass, entity_id, span, attributes=True):
        times, values = np.array(
            [(it[0], degrees(it[1], it[2])) async for it in yield_periodically(rows)]
        ).T
        later = starts >= times[0]
        latest = np.searchsorted(times, starts[later], side="right") - 1
        fresh = starts[later] - times[latest] <= _HOLD_SECONDS
        found[later] = np.where(fresh, values[latest], nan)
    return found


async def _share(
    redactor: HistoryRedactor,
    entity_id: str,
    span: Span,
    edges: Floats,
    counts: Callable[[str], bool],
) -> Floats:
    """Return the part of each minute for which the state counts."""
    first, last = edges[0], span.end.timestamp()
    times, values = array("d", [first]), array("d", [nan])
    async for piece in readings(redactor, entity_id, span):
        async for at, state in yield_periodically(piece):
            times.append(max(at, first))
            values.append(nan if state in NO_VALUE else counts(str(state)))
    times.append(last)

    def part(held: Flags) -> Floats:
        total = np.concatenate(([0], np.cumsum(np.diff(times) * held)))
        return np.asarray(np.round(np.diff(np.interp(edges, times, total)) / 60, 6))

    return np.where(part(np.isnan(values)) > 0, nan, part(np.equal(values, 1)))
