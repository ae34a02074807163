"""The whole home as one document: its rooms, their devices, and a line for each automation."""

from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from homeassistant.const import STATE_OFF, STATE_UNAVAILABLE
from homeassistant.helpers.area_registry import AreaEntry

from ..changes.wording.gist import Gist, gist_of, shortened
from ..helpers.thread_bridge import compute, yield_periodically
from ..index.entity_info import EntityInfo
from ..index.registries import device_name, parent_of
from ..model.values import drop_empty, encode, truncate
from ..policy.scope import CallerScope
from ..policy.shown import redacted_in_steps
from .base import Call

PAGE_BYTES = 15_000
_CLOSING_BYTES = 120
_LONGEST_NAME = 80
# A device counts as the first of these that it has: a lamp with a power sensor is a light.
_DOMAINS = (
    *("alarm_control_panel", "lock", "climate", "water_heater", "vacuum", "lawn_mower", "cover"),
    *("valve", "camera", "media_player", "assist_satellite", "humidifier", "fan", "light"),
    *("switch", "siren", "remote", "weather", "device_tracker", "binary_sensor", "event", "sensor"),
)
_RANKS = {domain: rank for rank, domain in enumerate(_DOMAINS)}
_SENSORS = ("binary_sensor", "sensor")
_LISTED_APART = ("automation", "person", "scene", "script", "zone")


@dataclass(frozen=True, slots=True)
class _Fold:
    """How much is said of each thing."""

    names: int
    """The most names in one list. With none, the list is counted."""
    characters: int
    """For each of an automation's triggers, conditions and actions. With none, it is only named."""
    note: str | None = None
    trusts_names: bool = False
    """Whether an automation is only named if that name says what it commands."""
    only_actions: bool = False


_WHOLE = _Fold(40, 160)
_SHORTENED = "Long lists and lines are shortened."
_NAMED = "Long lists are shortened, and automations are only named."
_ACTIONS = "An automation has only its actions, unless its name says them."
_PAGED = _Fold(4, 0, _NAMED)
_FOLDS = (
    _WHOLE,
    _Fold(12, 90, _SHORTENED),
    _Fold(4, 60, _SHORTENED),
    _Fold(0, 60, "Devices are counted, and long lines are shortened."),
    _Fold(
        0,
        60,
        "Devices are counted, and an automation is only named if its name says what it commands.",
        trusts_names=True,
    ),
    _Fold(4, 50, f"Long lists are shortened. {_ACTIONS}", trusts_names=True, only_actions=True),
    _Fold(0, 50, f"Devices are counted. {_ACTIONS}", trusts_names=True, only_actions=True),
    _Fold(12, 0, _NAMED),
    _PAGED,
    _Fold(0, 0, "Devices are counted, and automations are only named."),
)
_UNFOLDED = 100_000
"""The cursor at which the unfolded document begins."""


@dataclass(frozen=True, slots=True)
class _Room:
    name: str
    floor: str | None
    devices: Mapping[str, list[str]]
    """Their names, by what they are."""


async def home_document(call: Call, head: dict[str, Any]) -> dict[str, Any]:
    """Describe the home in less and less detail until it fits on one page.

    If it never does, it is paged.
    """
    left_out = {*call.scope.hidden, *call.context.policy.unlisted()}
    document = _Document(call, await _rooms(call.scope, left_out), left_out, head)
    if call.offset >= _UNFOLDED:
        return await document.page(_WHOLE, call.offset)
    for fold in () if call.offset else _FOLDS:
        if "cursor" not in (page := await document.page(fold, 0)):
            return page
    return await document.page(_PAGED, call.offset)


class _Document:
    """The rooms and then the automations, as one list that a cursor counts through."""

    def __init__(
        self, call: Call, rooms: list[_Room], left_out: set[str], head: dict[str, Any]
    ) -> None:
        self._scope, self._behaviors = call.scope, call.context.behaviors
        self._rooms, self._left_out, self._head = rooms, left_out, head
        self._automations = [] if call.caller.guest else self._visible("automation")
        self._gists: dict[str, Gist | None] = {}

    def _visible(self, domain: str) -> list[EntityInfo]:
        registries = self._scope.registries
        infos = (registries.entities[it] for it in registries.by_domain[domain] - self._left_out)
        return sorted(
            (it for it in infos if not it.disabled), key=lambda it: (it.name, it.entity_id)
        )

    async def page(self, fold: _Fold, cursor: int) -> dict[str, Any]:
        offset, page = cursor % _UNFOLDED, dict[str, Any]()
        if not offset:
            unfold = f'For more of each, in pages, add cursor: "{_UNFOLDED}".'
            page = self._head | drop_empty(folded=fold.note and f"{fold.note} {unfold}")
            for key, domain in (("people", "person"), ("scenes", "scene"), ("scripts", "script")):
                if names := [_name(self._scope, it.name) for it in self._visible(domain)]:
                    page[key] = _listed(names, fold)
        free, end = PAGE_BYTES - _CLOSING_BYTES - len(encode(page)), offset
        async for key, item in self._items(fold, offset):
            if (free := free - len(encode(item)) - 1) < 0 and end > offset:
                break
            page.setdefault(key, []).append(item)
            end += 1
        if (remaining := len(self._rooms) + len(self._automations) - end) > 0:
            page |= {"remaining": remaining, "cursor": str(cursor + end - offset)}
        return page

    async def _items(self, fold: _Fold, offset: int) -> AsyncIterator[tuple[str, Any]]:
        for room in self._rooms[offset:]:
            devices = {sort: _listed(names, fold) for sort, names in sorted(room.devices.items())}
            yield "rooms", drop_empty(name=room.name, floor=room.floor, devices=devices)
        async for info in yield_periodically(
            self._automations[max(0, offset - len(self._rooms)) :]
        ):
            yield "automations", await self._line(info, fold)

    async def _line(self, info: EntityInfo, fold: _Fold) -> str:
        scope, name = self._scope, _name(self._scope, info.name)
        state = scope.registries.hass.states.get(info.entity_id)
        if state is None or state.state == STATE_UNAVAILABLE:
            return f"{name} (not loaded)"
        name += " (off)" * (state.state == STATE_OFF)
        if not fold.characters:
            return name
        if info.entity_id not in self._gists:
            self._gists[info.entity_id] = await self._gist(info.entity_id)
        if (gist := self._gists[info.entity_id]) is None:
            return f"{name} (cannot be read)"
        if fold.trusts_names and gist.is_told_by(name):
            return name
        if fold.only_actions:
            return f"{name} {gist.effect(fold.characters)}"
        return f"{name}: {gist.line(fold.characters)}"

    async def _gist(self, entity_id: str) -> Gist | None:
        behavior = self._behaviors.loaded.get(entity_id)
        if behavior is None or behavior.unreadable:
            return None
        config = self._scope.redactor.mask_loaded(entity_id, behavior.config)
        config = await redacted_in_steps(self._scope, config)
        # A mask can stand where the wording expects some structure.
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            return await compute(gist_of, self._scope, config)
        return None


async def _rooms(scope: CallerScope, left_out: set[str]) -> list[_Room]:
    """Group the devices by area, from the lowest floor up. An entity without a device counts as one."""
    registries = scope.registries

    def place(area: AreaEntry) -> tuple[Any, ...]:
        floor = registries.floors.get(area.floor_id or "")
        return (0, floor.level or 0, floor.name, area.name) if floor else (1, area.name)

    main: dict[tuple[str | None, str], EntityInfo] = {}
    async for info in yield_periodically(list(registries.entities.values())):
        if info.entity_id in left_out or info.disabled or info.domain in _LISTED_APART:
            continue
        device = registries.devices.get(info.device_id or "")
        # Home Assistant hides an entity that another stands for, such as a switch shown as a light.
        if device or not info.hidden:
            key = info.area_id, (parent_of(device) or device.id) if device else info.entity_id
            main[key] = min(main.get(key, info), info, key=_rank)
    areas: dict[str | None, dict[str, list[str]]] = {}
    async for (area_id, own_id), info in yield_periodically(main.items()):
        area, device = registries.areas.get(area_id or ""), registries.devices.get(own_id)
        name = _name(scope, device_name(device) if device else info.name)
        name = name.removeprefix(f"{area.name} ") if area else name
        areas.setdefault(area.id if area else None, {}).setdefault(_sort(info), []).append(name)
    rooms = []
    async for area in yield_periodically(sorted(registries.areas.values(), key=place)):
        if area.id in areas or not scope.hidden:
            floor = registries.floors.get(area.floor_id or "")
            floor_name = _name(scope, floor.name) if floor else None
            rooms.append(_Room(_name(scope, area.name), floor_name, areas.get(area.id, {})))
    return [*rooms, _Room("(no area)", None, areas[None])] if None in areas else rooms


def _rank(info: EntityInfo) -> tuple[Any, ...]:
    """Order a device's entities by how well they say what it is."""
    rank = _RANKS.get(info.domain, len(_RANKS))
    # Thermometers and air quality monitors usually report the humidity as well.
    vagueness = not info.device_class, info.device_class == "humidity"
    return bool(info.entity_category), info.hidden, rank, vagueness, info.entity_id


def _sort(info: EntityInfo) -> str:
    if info.domain in _SENSORS and info.device_class:
        return f"{shortened(info.device_class, 30)} sensor"
    return info.domain


def _name(scope: CallerScope, name: str) -> str:
    return shortened(" ".join(scope.scrub(name).split()), _LONGEST_NAME)


def _listed(names: list[str], fold: _Fold) -> list[str] | int:
    return truncate(sorted(names), fold.names) if fold.names else len(names)
