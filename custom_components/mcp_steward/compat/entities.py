"""The objects behind entities, and what they hold of their configuration.

All of it only looks up keys and attributes, so it is safe on any thread. The readers raise
`AttributeError` for an entity that is not as expected, which the policy takes as unreadable.
"""

from collections.abc import Mapping
from typing import Any

from homeassistant.core import HomeAssistant, State
from homeassistant.helpers.entity import entity_sources

from .probes import Feature, Private

_PLATFORMS = Private(Feature.POLICY, "helpers.entity_platform", "DATA_DOMAIN_ENTITIES")
_COMPONENTS = Private(Feature.POLICY, "helpers.entity_component", "DATA_INSTANCES")
_TEMPLATES = Private(Feature.POLICY, "helpers.template", "_get_hass_loader", "HassLoader.sources")
_CUSTOMIZE = Private(Feature.POLICY, "core_config", "DATA_CUSTOMIZE")
Private(Feature.POLICY, "helpers.entity", "Entity._attr_name")


def _declare(module: str, owner: str, *names: str, loaded: str | None = None) -> None:
    paths = (f"{owner}.{it}" for it in names)
    Private(Feature.POLICY, f"components.{module}", *paths, loaded=loaded)


_declare("automation.entity", "AutomationEntity", "raw_config", "action_script")
_declare("script.entity", "ScriptEntity", "raw_config")
_declare("homeassistant.scene", "HomeAssistantScene", "scene_config", loaded="scene")
_declare("template.entity", "AbstractTemplateEntity", "_config")
_declare("template.coordinator", "TriggerUpdateCoordinator", "config")
_declare("group.entity", "GroupEntity", "_entity_ids")
_declare("group.entity", "Group", "tracking")
_declare("group.media_player", "MediaPlayerGroup", "_entities", loaded="group.media_player")
_declare("alert.entity", "AlertEntity", "_watched_entity_id")
_declare("bayesian.binary_sensor", "BayesianBinarySensor", "_observations")
_declare("history_stats.coordinator", "HistoryStatsUpdateCoordinator", "_history_stats")
_declare("history_stats.data", "HistoryStats", "entity_id", "_start", "_end")
_declare(
    "universal.media_player",
    "UniversalMediaPlayer",
    *("_children", "_cmds", "_attrs", "_state_template", "_active_child_template"),
)

WRAPPERS = {
    "switch_as_x": ("_switch_entity_id",),
    "switch": ("_switch_entity_id",),
    "generic_thermostat": ("heater_entity_id", "sensor_entity_id"),
    "generic_hygrostat": ("_switch_entity_id", "_sensor_entity_id"),
}
"""The integrations whose entities drive a switch: where they keep its id, and that of a sensor."""
_declare("switch_as_x.entity", "BaseEntity", *WRAPPERS["switch_as_x"])
_declare("switch.light", "LightSwitch", *WRAPPERS["switch"], loaded="switch.light")
_declare("generic_thermostat.climate", "GenericThermostat", *WRAPPERS["generic_thermostat"])
_declare("generic_hygrostat.humidifier", "GenericHygrostat", *WRAPPERS["generic_hygrostat"])


def live_entity(hass: HomeAssistant, entity_id: str) -> Any:
    """Return the entity object, or None if it is not loaded or such objects cannot be found."""
    return loaded_entity(hass, entity_id) if _PLATFORMS.works else None


def loaded_entity(hass: HomeAssistant, entity_id: str) -> Any:
    """Do what `live_entity` does, but raise if entity objects cannot be found at all."""
    by_domain = hass.data.get(_PLATFORMS.DATA_DOMAIN_ENTITIES, {})
    return by_domain.get(entity_id.partition(".")[0], {}).get(entity_id)


def live_platform(hass: HomeAssistant, entity_id: str) -> str | None:
    """Return the integration behind an entity, which need not be in the registry."""
    if entity := live_entity(hass, entity_id):
        return entity.platform.platform_name if entity.platform else None
    source = entity_sources(hass).get(entity_id)
    return source["domain"] if source else None


def entity_component(hass: HomeAssistant, domain: str) -> Any:
    """Return what holds the entities of a domain, or None if the domain has none."""
    return hass.data.get(_COMPONENTS.DATA_INSTANCES, {}).get(domain)


def is_entity_domain(hass: HomeAssistant, domain: str) -> bool:
    """Tell whether a domain is one of entities."""
    return _COMPONENTS.works and entity_component(hass, domain) is not None


def customized(hass: HomeAssistant, entity_id: str) -> Mapping[str, Any]:
    """Return the attributes that `customize` gives an entity."""
    values = hass.data.get(_CUSTOMIZE.DATA_CUSTOMIZE) if _CUSTOMIZE.works else None
    return values.get(entity_id) if values is not None else {}


_NO_MACROS: Mapping[str, str] = {}


def macro_sources(hass: HomeAssistant) -> Mapping[str, str]:
    """Return the files of `custom_templates`. A reload replaces the mapping."""
    return _TEMPLATES._get_hass_loader(hass).sources if _TEMPLATES.works else _NO_MACROS


def replaced_by_reload(entity: Any) -> list[Any]:
    """Return the entity and its configs. A reload replaces at least one of them."""
    own = vars(entity) if entity else {}
    return [entity, *(own.get(it) for it in ("raw_config", "scene_config", "tracking"))]


def raw_config(entity: Any) -> Mapping[str, Any]:
    """Return the config of an automation or a script, with its blueprint filled in."""
    # One that failed to load may have no config, and cannot run.
    if entity.raw_config is None and entity.available:
        raise AttributeError
    return entity.raw_config or {}


def action_script(entity: Any) -> Any:
    """Return the `Script` that runs an automation's actions."""
    return entity.action_script


def scene_states(entity: Any) -> Mapping[str, State]:
    """Return the states that one of Home Assistant's own scenes sets."""
    states: Mapping[str, State] = entity.scene_config.states
    return states


def validated_config(entity: Any) -> Mapping[str, Any]:
    """Return the config of a template entity, as its schema made it."""
    if not isinstance(config := entity._config, Mapping):
        raise AttributeError  # noqa: TRY004
    return config


def template_block(entity: Any) -> Mapping[str, Any]:
    """Return the block around a template entity that has triggers."""
    coordinator = getattr(entity, "coordinator", None)
    return coordinator.config if coordinator else {}


def group_members(entity: Any) -> Any:
    """Return a group's members. The attribute that lists them is absent while it is unavailable."""
    name = {"group": "tracking", "media_player": "_entities"}.get(entity.platform.domain)
    return getattr(entity, name or "_entity_ids")


def wrapped_entities(entity: Any) -> list[str]:
    """Return the switch that one of the `WRAPPERS` drives, and then its sensor if it has one."""
    return [getattr(entity, it) for it in WRAPPERS[entity.platform.platform_name]]


def alert_source(entity: Any) -> str:
    """Return the entity that an alert watches."""
    return str(entity._watched_entity_id)


def observations(entity: Any) -> list[tuple[str | None, Any]]:
    """Return the entity and the template of each observation of a Bayesian sensor."""
    return [(it.entity_id, it.value_template) for it in entity._observations]


def history_stats_source(entity: Any) -> tuple[str, list[Any]]:
    """Return the entity that a history sensor counts, and the templates of its start and end."""
    stats = entity.coordinator._history_stats
    return stats.entity_id, [stats._start, stats._end]


def universal_parts(entity: Any) -> tuple[list[str], list[str], Any, list[Any]]:
    """Return a universal player's children, its other sources, its commands and its templates."""
    sources = [it[0] for it in entity._attrs.values()]
    templates = [entity._state_template, entity._active_child_template]
    return list(entity._children), sources, entity._cmds, templates


def held_values(entity: Any) -> list[Any]:
    """Return all that an entity holds but its own id. A helper's sources are among it."""
    return [it for key, it in vars(entity).copy().items() if key != "entity_id"]


def written_identity(hass: HomeAssistant, entity_id: str) -> tuple[str | None, str | None]:
    """Return an entity's integration, and the name that its YAML gives it."""
    entity, platform = live_entity(hass, entity_id), live_platform(hass, entity_id)
    if platform == "template":
        name = getattr(getattr(entity, "_config", {}).get("name"), "template", None)
    else:
        name = getattr(entity, "_attr_name", None)
    if not isinstance(name, str) and (state := hass.states.get(entity_id)):
        name = state.name
    return platform, name if isinstance(name, str) else None
