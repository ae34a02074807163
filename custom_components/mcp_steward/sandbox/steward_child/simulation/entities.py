"""Running Home Assistant's own timers, schedules, groups, template entities and other helpers."""

from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
import logging
from types import MappingProxyType, SimpleNamespace
from typing import TYPE_CHECKING, Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import Context, ServiceCall, State
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.entity_component import DATA_INSTANCES, EntityComponent
from homeassistant.helpers.storage import Store
from homeassistant.util import dt as dt_util

if TYPE_CHECKING:
    from .home import Home

# ruff: noqa: SLF001

_LOGGER = logging.getLogger(__name__)
_WITHOUT_SERVICES = ("binary_sensor", "event", "group", "image", "schedule", "sensor", "weather")
_BLOCK = "block_"


def _module(*names: str) -> Any:
    return import_module(".".join(("homeassistant.components", *names)))


def import_platforms() -> None:
    """Import what most homes need, while the process still waits for its request."""
    for name in ("template.config", "group.light", "timer", "sun.trigger", "device_automation"):
        with suppress(ImportError):
            _module(name)


async def _nothing(*_: Any) -> None:
    """Stand in for reading and writing a store."""


class Entities:
    """The live entities of a simulation.

    Each is added under its real id, bypassing the entity registry, which here is read-only.
    """

    def __init__(self, home: Home) -> None:
        self._home, self._hass = home, home.hass
        self._coordinators: dict[str, Any] = {}
        store: Any = Store
        store.async_load = store.async_save = _nothing
        # The domains that serve pictures register views. Nothing listens here.
        self._hass.http = SimpleNamespace(register_view=lambda _: None)  # type: ignore[assignment]

    async def load(self, definition: Any) -> None:
        """Make an entity live, or raise. Until it has run, it keeps the state that it has."""
        entity_id, history = definition["entity_id"], self._home.history
        domain = entity_id.partition(".")[0]
        platform = (await self._component(domain))._platforms[domain]
        before = history.peek(entity_id)
        entity = await getattr(self, f"_{definition['type']}")(domain, definition)
        entity.entity_id = entity_id
        entity.add_to_platform_start(self._hass, platform, None)
        platform.entities[entity_id] = platform.domain_entities[entity_id] = entity
        with history.quietly(entity_id, keep=hasattr(entity, "coordinator")):
            await entity.add_to_platform_finish()
            if domain == "timer" and before and (left := _time_left(before)):
                entity.async_start(left)
        if domain == "timer":
            history.on_row[entity_id] = lambda state: (
                (left := _time_left(state)) and entity.async_start(left)
            )

    async def call(self, domain: str, service: str, data: dict[str, Any], context: Context) -> None:
        """Call a live entity's real service."""
        registry = self._hass.services
        handler = registry.async_services_for_domain(domain)[service]
        valid = handler.schema(data) if handler.schema else data
        await registry._execute_service(
            handler, ServiceCall(self._hass, domain, service, valid, context)
        )

    async def _component(self, domain: str) -> Any:
        hass = self._hass
        if domain not in hass.data.get(DATA_INSTANCES, ()):
            if domain in _WITHOUT_SERVICES:
                EntityComponent(_LOGGER, domain, hass)
            else:
                await _module(domain).async_setup(hass, {})
        return hass.data[DATA_INSTANCES][domain]

    async def _timer(self, _domain: str, definition: Any) -> Any:
        return _module("timer").Timer.from_yaml(definition["config"] | {"id": "timer"})

    async def _schedule(self, _domain: str, definition: Any) -> Any:
        return _module("schedule").Schedule.from_yaml(definition["config"] | {"id": "schedule"})

    async def _old_group(self, _domain: str, definition: Any) -> Any:
        if "group_registry" not in self._hass.data:
            await _module("group", "registry").async_setup(self._hass)
        config = definition["config"]
        return _module("group").Group.async_create_group_entity(
            self._hass, config["name"], created_by_service=False, entity_ids=config["entities"],
            icon=None, mode=config["all"], object_id="group", order=0,
        )  # fmt: skip

    async def _template(self, domain: str, definition: Any) -> Any:
        hass, config = self._hass, definition["config"]
        own = {key: it for key, it in config.items() if not key.startswith(_BLOCK)}
        block = {key.removeprefix(_BLOCK): it for key, it in config.items() if key not in own}
        key = repr((definition["block"], block))
        triggers = cv.TRIGGER_SCHEMA(block.pop("triggers", None) or block.pop("trigger", []))
        # Triggers are validated apart, since that would import their integrations.
        stand_in = {"triggers": [{"trigger": "event", "event_type": "none"}]} if triggers else {}
        section = await _module("template", "config").async_validate_config_section(
            hass, {**block, **stand_in, domain: [own]}
        )
        found = {"entities": section[domain], "unique_id": None}
        if triggers:
            place = definition["entity_id"], "/block/triggers"
            section["triggers"] = await self._home.triggers.prepare(place, triggers)
            found["coordinator"] = await self._coordinator(key, section)
        added = _Added()
        await _module("template", domain).async_setup_platform(hass, {}, added, found)
        return added.entities[0]

    async def _coordinator(self, block: str, section: Any) -> Any:
        """Return what runs a block's triggers and actions, once for all of its entities."""
        if block not in self._coordinators:
            self._home.events.replay(section["triggers"])
            made = _module("template", "coordinator").TriggerUpdateCoordinator(self._hass, section)
            await made._attach_triggers()
            self._coordinators[block] = made
        return self._coordinators[block]

    async def _platform(self, domain: str, definition: Any) -> Any:
        module, added = _module(definition["integration"], domain), _Added()
        config = module.PLATFORM_SCHEMA(
            definition["config"] | {"platform": definition["integration"]}
        )
        await module.async_setup_platform(self._hass, config, added)
        return added.entities[0]

    async def _entry(self, domain: str, definition: Any) -> Any:
        entry: Any = ConfigEntry(
            domain=definition["integration"], title=definition["name"], options=definition["config"],
            data={}, discovery_keys=MappingProxyType({}), minor_version=1, source="user",
            subentries_data=None, unique_id=None, version=1,
        )  # fmt: skip
        added = _Added()
        await _module(definition["integration"], domain).async_setup_entry(self._hass, entry, added)
        return added.entities[0]


class _Added:
    """Takes the entities that a platform adds."""

    def __init__(self) -> None:
        self.entities: list[Any] = []

    def __call__(self, entities: Iterable[Any], *_: Any, **__: Any) -> None:
        self.entities += entities


def _time_left(timer: State) -> Any:
    end = dt_util.parse_datetime(str(timer.attributes.get("finishes_at")))
    return (
        end - dt_util.utcnow()
        if timer.state == "active" and end and end > dt_util.utcnow()
        else None
    )
