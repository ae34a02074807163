"""Which meter measures what: from the Energy settings, or by their names where there are none."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
import re
from typing import Any

from homeassistant.util.unit_conversion import EnergyConverter

from ....compat.statistics import Metadata, metadata
from ....compat.websocket_commands import Command
from ....model.errors import Code, StewardError
from ....model.near import words
from ...history.readings import number
from ...history.redactor import HistoryRedactor

KWH = "kWh"
_PREFERENCES = Command("energy/get_prefs")
_INFO = Command("energy/info")


class Role(StrEnum):
    """What a meter counts. The values are the keys of the reply."""

    FROM_GRID = "from_grid_kwh"
    TO_GRID = "to_grid_kwh"
    SOLAR = "solar_kwh"
    FROM_BATTERY = "from_battery_kwh"
    TO_BATTERY = "to_battery_kwh"
    HOME = "home"
    DEVICE = "device"
    GAS = "gas"
    GAS_DEVICE = "gas_device"
    WATER = "water"
    WATER_DEVICE = "water_device"

    @property
    def is_electric(self) -> bool:
        """Whether it is counted in kWh."""
        return not self.startswith(("gas", "water"))


# By type of source: the key that names each meter, its role, and the key that names its money.
_SOURCES: Mapping[str, list[tuple[str, Role, str]]] = {
    "grid": [
        ("stat_energy_from", Role.FROM_GRID, "stat_cost"),
        ("stat_energy_to", Role.TO_GRID, "stat_compensation"),
    ],
    "solar": [("stat_energy_from", Role.SOLAR, "")],
    "home": [("stat_energy_to", Role.HOME, "")],
    "battery": [
        ("stat_energy_from", Role.FROM_BATTERY, ""),
        ("stat_energy_to_home", Role.FROM_BATTERY, ""),
        ("stat_energy_to_grid", Role.FROM_BATTERY, ""),
        ("stat_energy_to", Role.TO_BATTERY, ""),
        ("stat_energy_from_grid", Role.TO_BATTERY, ""),
        ("stat_energy_from_solar", Role.TO_BATTERY, ""),
    ],
    "gas": [("stat_energy_from", Role.GAS, "stat_cost")],
    "water": [("stat_energy_from", Role.WATER, "stat_cost")],
}
_DEVICES = {
    "device_consumption": Role.DEVICE,
    "device_consumption_gas": Role.GAS_DEVICE,
    "device_consumption_water": Role.WATER_DEVICE,
}
# The first that matches the words of a meter's id and name holds.
_GUESSES = [
    (Role.TO_GRID, r"export\w*|return\w*|feed in|to grid|einspeis\w*|teruglever\w*|inje\w*"),
    (Role.TO_BATTERY, r"batter\w* (\w+ )?(charged?|in)"),
    (Role.FROM_BATTERY, r"batter\w* (\w+ )?(discharged?|out)"),
    (Role.SOLAR, r"solar\w*|pv|produc\w*|yield|inverter|zonne\w*|solaire"),
    (Role.FROM_GRID, r"grid|mains|import\w*|p1|linky|netzbezug|(smart|main|electricity) meter"),
    (Role.HOME, r"(whole |total )?(house|home)(hold)? (total |energy|consumption|usage)\w*"),
]
_OF_A_PERIOD = r"today|yesterday|daily|day|(week|month|year)(ly)?"
_OF_A_PART = r"tarif\w*|t[1-4]|(off ?)?peak|phase|l[1-3]"


@dataclass(frozen=True, kw_only=True)
class Meter:
    """A statistic with a sum."""

    id: str
    name: str
    role: Role
    meta: Metadata = field(compare=False)
    money: Metadata | None = field(default=None, compare=False)
    """The statistic of its cost, or of what is paid for what it exports."""
    parent: str | None = None
    """The device whose count includes this one's."""

    @property
    def unit(self) -> str | None:
        """The unit in which it is stored."""
        return self.meta["unit_of_measurement"]


@dataclass
class Meters:
    """The meters that a caller may see, and what the reply must say of them."""

    all: list[Meter] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    price: float | None = None
    """For a kWh, where no statistic has the cost."""
    is_whole: bool = True
    """False if a meter of the home's supply is kept from the caller, which would falsify the totals."""


async def find_meters(redactor: HistoryRedactor, extra_devices: list[str]) -> Meters:
    """Return the home's meters, and those of the `extra_devices` that are not among them."""
    finder = _Finder(redactor, await metadata(redactor.hass))
    try:
        preferences = await _PREFERENCES(redactor.hass)
    except StewardError as err:
        if err.code not in (Code.NOT_FOUND, Code.UNAVAILABLE):
            raise
        preferences = {}
    if any(preferences.get(it) for it in ("energy_sources", *_DEVICES)):
        finder.read(preferences, (await _INFO(redactor.hass))["cost_sensors"])
    else:
        finder.guess()
        if not finder.meters.all:
            finder.note_new_meters()
    known = {it.id for it in finder.meters.all}
    for statistic_id in (it for it in extra_devices if it not in known):
        # Nothing says what else counts it, so it stays out of every sum.
        finder.add(statistic_id, Role.DEVICE, parent="")
    return finder.meters


class _Finder:
    def __init__(self, redactor: HistoryRedactor, metas: Mapping[str, Metadata]) -> None:
        self._redactor, self._scope = redactor, redactor.scope
        self._metas = {key: it for key, it in metas.items() if it["has_sum"] and self._may_see(key)}
        self.meters = Meters()

    def _may_see(self, statistic_id: str) -> bool:
        return self._scope.sees(statistic_id) and not self._redactor.masks(statistic_id)

    def _name(self, statistic_id: str) -> str:
        info = self._scope.registries.entities.get(statistic_id)
        return info.name if info else self._metas[statistic_id]["name"] or statistic_id

    def add(self, statistic_id: str, role: Role, name: str | None = None, **more: Any) -> None:
        """Add a meter, or the reason why it cannot be counted."""
        if not self._may_see(statistic_id):
            return
        if (meta := self._metas.get(statistic_id)) is None:
            self.meters.left_out.append(f"{statistic_id} has no statistics of a meter")
        elif role.is_electric and meta["unit_of_measurement"] not in EnergyConverter.VALID_UNITS:
            self.meters.left_out.append(f"{statistic_id} counts in {meta['unit_of_measurement']}")
        else:
            name = name or self._name(statistic_id)
            self.meters.all.append(Meter(id=statistic_id, name=name, role=role, meta=meta, **more))

    def read(self, preferences: Mapping[str, Any], cost_sensors: Mapping[str, str]) -> None:
        """Take the meters from the Energy settings."""
        for source in preferences["energy_sources"]:
            for key, role, money_key in _SOURCES.get(source["type"], ()):
                if statistic_id := source.get(key):
                    money = source.get(money_key) or cost_sensors.get(statistic_id, "")
                    self.add(statistic_id, role, source.get("name"), money=self._metas.get(money))
                    named = filter(None, (statistic_id, money)) if role.is_electric else ()
                    self.meters.is_whole &= all(map(self._may_see, named))
        for key, role in _DEVICES.items():
            for device in preferences.get(key) or ():
                parent = device.get("included_in_stat")
                parent = parent if parent in self._metas else None
                self.add(device["stat_consumption"], role, device.get("name"), parent=parent)

    def guess(self) -> None:
        """Take each meter of energy for a device, unless its name says otherwise."""
        entities, assumed = self._scope.registries.entities, self.meters.assumed
        assumed.append("Energy is not set up in Home Assistant, so meters were told by name.")
        alike: dict[tuple[Role, str], dict[str, str]] = {}
        for statistic_id, meta in self._metas.items():
            info = entities.get(statistic_id)
            # A utility meter counts again what its source has counted.
            if info and info.platform == "utility_meter":
                continue
            name = " ".join(words(f"{statistic_id} {self._name(statistic_id)}"))
            if info and info.device_class in (Role.GAS, Role.WATER):
                role = Role(info.device_class)
            elif meta["unit_class"] == EnergyConverter.UNIT_CLASS:
                role = next((role for role, it in _GUESSES if _says(it, name)), Role.DEVICE)
            else:
                continue
            device = ((info and info.device_id) or statistic_id) if role is Role.DEVICE else ""
            alike.setdefault((role, device), {})[statistic_id] = name
        for (role, _), names in alike.items():
            for statistic_id in _without_repeats(names):
                self.add(statistic_id, role)
        prices = list(self._prices())
        if len(prices) == 1:
            ((entity_id, self.meters.price),) = prices
            assumed.append(f"Costs are at the present price of {entity_id}.")

    def note_new_meters(self) -> None:
        """Name the meters that are set up rightly, and for which nothing is compiled so far."""
        registries = self._scope.registries
        for entity_id in sorted(registries.by_class.union(("energy", "gas", "water"))):
            state = registries.hass.states.get(entity_id)
            counts = state and state.attributes.get("state_class") in ("total", "total_increasing")
            if counts and self._may_see(entity_id) and entity_id not in self._metas:
                self.meters.left_out.append(
                    f"{entity_id} is a meter, but is too new for statistics or is not recorded"
                )

    def _prices(self) -> Iterator[tuple[str, float]]:
        hass = self._redactor.hass
        for entity_id in self._scope.registries.by_domain.union(("sensor", "input_number")):
            state = hass.states.get(entity_id)
            unit = state and state.attributes.get("unit_of_measurement")
            is_price = unit == f"{hass.config.currency}/{KWH}" and self._may_see(entity_id)
            if state and is_price and (price := number(state.state)) is not None:
                yield entity_id, price


def _says(pattern: str, name: str) -> bool:
    return bool(re.search(rf"\b({pattern})\b", name))


def _without_repeats(names: Mapping[str, str]) -> list[str]:
    """Choose meters so that nothing counts twice: the totals, or else the parts, or else one meter of a period."""
    lasting = [key for key, name in names.items() if not _says(_OF_A_PERIOD, name)]
    wholes = [key for key in lasting if not _says(_OF_A_PART, names[key])]
    return wholes or lasting or sorted(names)[:1]
