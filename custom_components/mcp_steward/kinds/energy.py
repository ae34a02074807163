"""The energy settings, one source or device at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, override

import probatio

from homeassistant.core import Context, callback, valid_entity_id

from ..compat.components import require_loaded
from ..compat.settings import ENERGY
from ..compat.storage import save
from ..compat.websocket_commands import Command
from ..helpers.thread_bridge import call_on, run_on
from ..model.errors import Code, StewardError
from ..model.validation import ValidationIssue
from ..model.values import drop_empty
from .base import Edit, Item, Kind, Workspace
from .common.shapes import filled, normalised, schema_issues

_VALIDATE = Command("energy/validate")
_SOURCES = "energy_sources"
_DEVICES = {
    "device": "device_consumption",
    "device_gas": "device_consumption_gas",
    "device_water": "device_consumption_water",
}
_TYPES = ("grid", "solar", "battery", "home", "gas", "water", *_DEVICES)
_MAIN = ("stat_consumption", "stat_energy_from", "stat_energy_to")
# What waiting will not mend, unlike a sensor that is unavailable or has no statistics yet.
_LASTING = ("entity_unexpected_", "entity_state_class_")


@callback
def _async_schema(config: dict[str, Any]) -> dict[str, Any]:
    if (sort := config.get("type")) not in _TYPES:
        raise probatio.Invalid(f"type must be one of {', '.join(_TYPES)}", ["type"])
    return _config(sort, _async_stored(config))


@callback
def _async_stored(config: dict[str, Any]) -> Any:
    if config["type"] in _DEVICES:
        return ENERGY.DEVICE_CONSUMPTION_SCHEMA(filled(config | {"type": None}))
    return ENERGY.ENERGY_SOURCE_SCHEMA([config])[0]


def _config(sort: str, entry: Any) -> dict[str, Any]:
    # Home Assistant works out stat_rate from a power_config.
    derived = {"stat_rate": None} if "power_config" in entry else {}
    return filled({"type": sort, **entry, **derived})


def _statistic(config: dict[str, Any]) -> str:
    named = (*_MAIN, *sorted(key for key in config if key.startswith("stat_")))
    power = config.get("power_config")
    values = [*map(config.get, named), *(power.values() if isinstance(power, dict) else ())]
    return next((it for it in values if isinstance(it, str)), "")


def _id(config: dict[str, Any]) -> str:
    return f"{config.get('type')}:{_statistic(config)}"


def _entries(data: Any) -> Iterator[tuple[str, int, dict[str, Any]]]:
    """Yield each config, after its list and its place in that."""
    for sort, key in {"": _SOURCES, **_DEVICES}.items():
        for index, entry in enumerate((data or {}).get(key, ())):
            yield key, index, _config(sort or entry["type"], entry)


async def _manager(workspace: Workspace) -> Any:
    require_loaded(workspace.hass, "energy")

    async def get() -> Any:
        return await ENERGY.async_get_manager(workspace.hass)

    return await run_on(workspace.hass.loop, get())


async def _issues(workspace: Workspace, item_id: str) -> list[str]:
    """Return what Home Assistant's own check says of an entry."""
    found = await _VALIDATE(workspace.hass)
    return [
        f"{issue['type']}: {name}{f' has {value}' if value else ''}"
        for key, index, config in _entries((await _manager(workspace)).data)
        if _id(config) == item_id and index < len(found[key])
        for issue in found[key][index]
        for name, value in issue["affected_entities"]
    ]


def _ids(edit: Edit) -> set[str]:
    return {_id(it) for it in (edit.before, edit.after) if it}


class Energy(Kind):
    """The kind `energy`. An edit changes one entry, and leaves the others as they are."""

    name = "energy"
    description = (
        "One source or device of the energy dashboard; the id is <type>:<its meter>. A stat_ "
        "field takes a sensor or an external statistic. ha_get shows Home Assistant's objections."
    )
    fields = {
        "type": ", ".join(_TYPES),
        "stat_energy_from": "The meter of grid import, solar, battery discharge, gas or water",
        "stat_energy_to": "The meter of grid export, battery charge, or the whole home",
        "stat_consumption": "The meter of a device",
        "included_in_stat": "The device meter that counts this device too",
        "stat_rate": "The sensor of power or flow",
        "number_energy_price": "Or entity_energy_price, or stat_cost; for grid, gas and water",
        "number_energy_price_export": "Or entity_energy_price_export, or stat_compensation",
        "name": "",
    }
    example = {"type": "grid", "stat_energy_from": "sensor.meter", "number_energy_price": 0.3}
    has_body = True

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        if "energy" not in workspace.hass.config.components:
            return []
        return [
            Item(
                id=_id(config),
                name=config.get("name", config["type"]),
                config=config,
                entity_id=meter if valid_entity_id(meter := _statistic(config)) else None,
            )
            for _, _, config in _entries((await _manager(workspace)).data)
        ]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        item = await super().get(workspace, item_id)
        return item and replace(item, facts=drop_empty(issues=await _issues(workspace, item.id)))

    @override
    async def current(self, workspace: Workspace, edit: Edit) -> Item | None:
        return next((it for it in await self.items(workspace) if it.id in _ids(edit)), None)

    @override
    async def new_id(self, workspace: Workspace, config: Any) -> str:
        return _id(config)

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        entries = _entries((await _manager(workspace)).data)
        places = {_id(config): index for _, index, config in entries}
        if edit.after is None:
            return replace(edit, kept={"index": places.get(edit.id)})
        if (new := _id(edit.after)) in places and (not edit.before or new != _id(edit.before)):
            raise StewardError(Code.CONFLICT, f"The energy '{new}' exists already.")
        return await call_on(workspace.hass.loop, normalised, _async_schema, edit)

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        if issues := await call_on(workspace.hass.loop, schema_issues, _async_schema, edit.after):
            # A source is validated as the only item of a list.
            return [replace(it, path=it.path[it.path[:1] == (0,) :]) for it in issues]
        configs = {it.id: it.config for it in await self.items(workspace)}
        configs |= {it.id: it.after for it in workspace.planned.values() if it.kind == self.name}
        sources = [
            it for it in configs.values() if it and it.get("type") in _TYPES[: -len(_DEVICES)]
        ]
        together = await call_on(
            workspace.hass.loop, schema_issues, ENERGY.ENERGY_SOURCE_SCHEMA, sources
        )
        return [it for it in together if not it.path]

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        manager = await _manager(workspace)
        known = await _issues(workspace, edit.id) if edit.before and edit.after else []
        await run_on(workspace.hass.loop, _async_put(manager, edit))
        if edit.after is None:
            return edit
        edit = replace(edit, id=_id(edit.after))
        issues = [] if edit.restoring else await _issues(workspace, edit.id)
        if new := [it for it in issues if it.startswith(_LASTING) and it not in known]:
            raise StewardError(Code.INVALID, f"Home Assistant cannot use this: {'; '.join(new)}")
        return edit

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        await save(workspace.hass, await _manager(workspace))


async def _async_put(manager: Any, edit: Edit) -> None:
    """Read and write in one step of Home Assistant's loop, so that no other edit is lost."""
    data: Any = manager.data or {}
    lists: Any = {key: list(data.get(key, ())) for key in (_SOURCES, *_DEVICES.values())}
    place = (edit.kept or {}).get("index")
    for key, index, config in _entries(data):
        if _id(config) in _ids(edit):
            del lists[key][place := index]
            break
    if edit.after is not None:
        own = lists[_DEVICES.get(edit.after["type"], _SOURCES)]
        own.insert(len(own) if place is None else place, _async_stored(edit.after))
    await manager.async_update(lists)
