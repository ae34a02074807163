"""Reading what an entity does beyond itself, from the objects that Home Assistant loaded.

All of this is private to Home Assistant's components. An entity whose insides are not as
expected is marked opaque, and the policy then treats it as untraceable.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_platform import DATA_DOMAIN_ENTITIES
from homeassistant.helpers.template import is_template_string

from ..model.values import as_list

RUN = "run"
RUNNABLE = ("automation", "script")
ACTION_KEYS = ("actions", "action", "sequence")


@dataclass(frozen=True, kw_only=True, slots=True)
class Body:
    """The parts of an automation, script, scene, group or wrapper that reach other entities."""

    actions: Mapping[str, Any] = field(default_factory=dict)
    """Action sequences, by the command that runs them. `RUN` is for being started or triggered."""
    triggers: Sequence[Any] = ()
    reads: Any = None
    """Conditions and variables."""
    states: Mapping[str, str | None] = field(default_factory=dict)
    members: Sequence[str] = ()
    """Get the same command."""
    wrapped: Sequence[str] = ()
    """Get some command of their own."""
    follows: Any = None
    """Configuration that names the entities from which this one's state is derived."""
    raw: Any = None
    """An automation's or a script's configuration, with its blueprint filled in."""
    opaque: bool = False


def automation_body(config: Mapping[str, Any]) -> Body:
    """Read an automation's configuration, in old or new syntax."""
    return Body(
        actions={RUN: config.get("actions", config.get("action"))},
        triggers=as_list(config.get("triggers", config.get("trigger"))),
        reads=[
            config.get(key) for key in ("conditions", "condition", "variables", "trigger_variables")
        ],
        raw=config,
    )


def script_body(config: Mapping[str, Any]) -> Body:
    """Read a script's configuration."""
    return Body(actions={RUN: config.get("sequence")}, reads=config.get("variables"), raw=config)


def scene_body(entities: Mapping[str, Any]) -> Body:
    """Read the `entities` of a scene, where YAML turns a bare `on` into a boolean."""
    states: dict[str, str | None] = {}
    for entity_id, value in entities.items():
        state = value.get("state") if isinstance(value, Mapping) else value
        text = ("off", "on")[state] if isinstance(state, bool) else str(state)
        states[str(entity_id).lower()] = None if is_template_string(text) else text
    return Body(states=states)


def live_entity(hass: HomeAssistant, entity_id: str) -> Any:
    """Return the entity object. Only looks up keys, so it is safe on any thread."""
    return (
        hass.data.get(DATA_DOMAIN_ENTITIES, {}).get(entity_id.partition(".")[0], {}).get(entity_id)
    )


def live_platform(hass: HomeAssistant, entity_id: str) -> str | None:
    """Return the integration behind an entity, which need not be in the registry."""
    entity = live_entity(hass, entity_id)
    return entity.platform.platform_name if entity and entity.platform else None


def read_body(hass: HomeAssistant, entity_id: str) -> Body | None:
    """Return the entity's body, or None if it is just itself."""
    entity = live_entity(hass, entity_id)
    platform = live_platform(hass, entity_id)
    try:
        if platform in _READERS:
            return _READERS[platform](entity)
        if platform == "homeassistant" and entity_id.startswith("scene."):
            return Body(states={key: it.state for key, it in entity.scene_config.states.items()})
        return _group(hass, entity_id, entity) or _helper(hass, entity)
    except AttributeError:
        return Body(opaque=True)


def _group(hass: HomeAssistant, entity_id: str, entity: Any) -> Body | None:
    if entity and entity.platform and entity.platform.platform_name == "group":
        # The attribute that lists them is absent while the group is unavailable.
        name = {"group": "tracking", "media_player": "_entities"}.get(entity.platform.domain)
        members = getattr(entity, name or "_entity_ids")
    elif state := hass.states.get(entity_id):
        members = state.attributes.get("group_entities") or state.attributes.get("entity_id")
    else:
        return None
    members = [member for member in as_list(members) if isinstance(member, str)]
    if not members:
        return None
    if entity_id.startswith("scene."):
        return Body(wrapped=members)
    return Body(members=members, follows=members)


def _helper(hass: HomeAssistant, entity: Any) -> Body | None:
    """Find the sources of a threshold, a utility meter and the like."""
    if entity is None or entity.platform is None:
        return None
    sources = [value for name in _SOURCE_ATTRIBUTES if (value := entity.__dict__.get(name))]
    entry = entity.platform.config_entry
    if entry and entry.options:
        sources.append(entry.options)
    registry = er.async_get(hass)
    named = [
        found
        for source in sources
        for value in (source.values() if isinstance(source, Mapping) else [source])
        for item in as_list(value)
        if isinstance(item, str) and (found := er.async_resolve_entity_id(registry, item))
    ]
    return Body(follows=named) if named else None


def _template(entity: Any) -> Body:
    actions = {name: it.sequence for name, it in entity._action_scripts.items()}  # noqa: SLF001
    # The raw keys hold the whole block, with this entity's neighbours.
    others = {*actions, "raw_configs", "raw_blueprint_inputs"}
    follows = {key: it for key, it in entity._config.items() if key not in others}  # noqa: SLF001
    if (coordinator := getattr(entity, "coordinator", None)) is None:
        return Body(actions=actions, follows=follows)
    config = coordinator.config
    actions[RUN] = config.get("actions")
    return Body(
        actions=actions, triggers=as_list(config.get("triggers")), reads=config.get("conditions")
    )


def _wrapper(attribute: str) -> Callable[[Any], Body]:
    def read(entity: Any) -> Body:
        wrapped = [getattr(entity, attribute)]
        return Body(wrapped=wrapped, follows=wrapped)

    return read


def _bayesian(entity: Any) -> Body:
    observations = entity._observations  # noqa: SLF001
    return Body(follows=[[it.entity_id, it.value_template] for it in observations])


def _universal(entity: Any) -> Body:
    actions = {name: [command] for name, command in entity._cmds.items()}  # noqa: SLF001
    return Body(actions=actions, members=entity._children, follows=entity._children)  # noqa: SLF001


_SOURCE_ATTRIBUTES = (
    "_entity_id",
    "_entity_ids",
    "_source_entity_id",
    "_sensor_source_id",
    "_source_entity",
)
_READERS: dict[str | None, Callable[[Any], Body]] = {
    "automation": lambda entity: automation_body(entity.raw_config or {}),
    "script": lambda entity: script_body(entity.raw_config or {}),
    "template": _template,
    "universal": _universal,
    "bayesian": _bayesian,
    "switch_as_x": _wrapper("_switch_entity_id"),
    "switch": _wrapper("_switch_entity_id"),
    "generic_thermostat": _wrapper("heater_entity_id"),
    "generic_hygrostat": _wrapper("_switch_entity_id"),
}
