"""Finding, unloading and loading the entities of helpers in YAML. Runs on Home Assistant's loop.

A reload service takes every entity of its integration through `unavailable`, which sets off the
automations that watch any of them. These take the same steps for one helper.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from homeassistant import config as conf_util
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_platform import async_get_platforms
from homeassistant.requirements import async_get_integration_with_requirements
from homeassistant.setup import async_setup_component

from ..model.errors import Code, StewardError
from .blueprints import async_forget
from .entities import entity_component, live_entity, validated_config
from .probes import Feature, Private

_TEMPLATE = "template"
_LOADER = Private(
    Feature.HELPERS, "components.template.helpers", "DATA_COORDINATORS", "process_config"
)
_VALIDATOR = Private(Feature.HELPERS, "components.template.config", "async_validate_config_section")
Private(
    Feature.HELPERS,
    "components.template.coordinator",
    *("TriggerUpdateCoordinator.entities", "TriggerUpdateCoordinator.unique_id"),
)

RELOADABLE = frozenset(
    {"bayesian", "derivative", "filter", "generic_thermostat", "group", "history_stats"}
    | {"min_max", "statistics", _TEMPLATE, "trend"}
)
"""The integrations with a reload service. The others read their YAML only at a start."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Running:
    """A loaded entity without a unique id, and what is left in it of its YAML."""

    entity_id: str
    integration: str
    name: str | None
    state: str | None = None


@callback
def async_unregistered(hass: HomeAssistant, integrations: Collection[str]) -> list[Running]:
    """Return the helpers' entities that the registry does not know."""
    return [
        _running(integration, entity)
        for integration in integrations
        for platform in async_get_platforms(hass, integration)
        for entity in platform.entities.values()
        if entity.unique_id is None
    ]


def _running(integration: str, entity: Any) -> Running:
    name, state = entity.name, None
    if integration == _TEMPLATE:
        config = validated_config(entity)
        name, state = (getattr(config.get(key), "template", None) for key in ("name", "state"))
    return Running(
        entity_id=entity.entity_id,
        integration=integration,
        name=name if isinstance(name, str) else None,
        state=state,
    )


async def async_unload(hass: HomeAssistant, entity_ids: Collection[str]) -> None:
    """Remove entities, and stop the triggers of each template block that is left without any."""
    coordinators = []
    if _TEMPLATE in hass.config.components:
        coordinators = hass.data.get(_LOADER.DATA_COORDINATORS, [])
    entries = filter(None, map(er.async_get(hass).async_get, entity_ids))
    unique_ids = {(it.domain, it.unique_id) for it in entries if it.platform == _TEMPLATE}
    theirs = [
        it
        for it in coordinators
        if any(entity.entity_id in entity_ids for entity in it.entities)
        # A disabled entity is not among a block's entities.
        or any(_defines(it, *unique_id) for unique_id in unique_ids)
    ]
    for entity_id in entity_ids:
        if entity := live_entity(hass, entity_id):
            await entity.async_remove()
    for coordinator in theirs:
        if not coordinator.entities:
            coordinators.remove(coordinator)
            await coordinator.async_shutdown()


def _defines(coordinator: Any, domain: str, unique_id: str) -> bool:
    prefix = f"{coordinator.unique_id}-" if coordinator.unique_id else ""
    configs = coordinator.config.get(domain, ())
    return any(f"{prefix}{it.get('unique_id')}" == unique_id for it in configs)


async def async_validated(hass: HomeAssistant, top_key: str, value: Any) -> Any:
    """Return a top-level key's value as Home Assistant's schemas make it, or raise their error."""
    integration = await async_get_integration_with_requirements(hass, top_key)
    if top_key == _TEMPLATE:
        await integration.async_get_platform("config")
        if any("use_blueprint" in it for it in value):
            await async_forget(hass, _TEMPLATE)
        # Its validator for the whole key only logs a faulty block.
        validate = _VALIDATOR.async_validate_config_section
        return [await validate(hass, it) for it in value]
    info = await conf_util.async_process_component_config(hass, {top_key: value}, integration)
    if info.exception_info_list:
        raise info.exception_info_list[0].exception
    return (info.config or {})[top_key]


async def async_load(hass: HomeAssistant, top_key: str, block: dict[str, Any]) -> None:
    """Set up one item of a top-level list. Its entities may appear a little later."""
    if not await async_setup_component(hass, top_key, {}):
        raise StewardError(Code.FAILED, f"Home Assistant could not set up {top_key}.")
    (valid,) = await async_validated(hass, top_key, [block])
    if top_key != _TEMPLATE:
        await entity_component(hass, top_key).async_setup_platform(valid["platform"], valid)
        return
    # `process_config` stops every block whose triggers it finds running.
    others = hass.data.pop(_LOADER.DATA_COORDINATORS, [])
    try:
        await _LOADER.process_config(hass, {_TEMPLATE: [valid]})
    finally:
        new = hass.data.get(_LOADER.DATA_COORDINATORS, [])
        hass.data[_LOADER.DATA_COORDINATORS] = [*others, *new]
