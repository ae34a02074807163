"""Reading behaviors from the entities that Home Assistant has loaded.

An entity whose insides are not as `compat/entities.py` expects is marked unreadable, and then
counts as reading and doing anything.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any

from homeassistant.core import HomeAssistant, valid_entity_id

from ..compat import entities, lookups
from ..compat.entities import live_entity, live_platform
from ..model.effects import ANY
from ..model.values import SEQUENCES, as_list, strings
from .behavior import RUNNABLE, Behavior
from .parser import (
    as_written,
    parse_automation,
    parse_scene,
    parse_script,
    parse_template_entity,
    parse_triggers,
)

# Helpers and calculated integrations whose state follows no other entity.
_WITHOUT_SOURCES = frozenset(
    {"backup", "counter", "demo", "energy", "ffmpeg_motion", "ffmpeg_noise", "flux"}
    | {"islamic_prayer_times", "jewish_calendar", "kitchen_sink", "manual", "moon", "otp", "qrcode"}
    | {"random", "schedule", "sun", "timer", "tod", "zodiac", "collection_image"}
    | {f"input_{it}" for it in ("boolean", "button", "datetime", "number", "select", "text")}
)


def loaded_version(hass: HomeAssistant, entity_id: str) -> Hashable:
    """Return a cheap token that stays equal for as long as an entity's behavior is unchanged."""
    entity, state = live_entity(hass, entity_id), hass.states.get(entity_id)
    listed = (state.attributes.get(it) for it in _LISTS) if state else ()
    return (
        *map(_Identity, entities.replaced_by_reload(entity)),
        *(str(it) for it in listed if it),
        state is None,
    )


_LISTS = ("entity_id", "group_entities", "device_trackers")


class _Identity:
    """Compares by identity, and keeps its object alive so that the identity is not reused."""

    __slots__ = ("held",)

    def __init__(self, held: object) -> None:
        self.held = held

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and self.held is other.held

    def __hash__(self) -> int:
        return id(self.held)


def read_behavior(hass: HomeAssistant, entity_id: str) -> Behavior | None:
    """Return an entity's behavior, or None for a plain entity that neither runs steps nor follows others."""
    entity, platform = live_entity(hass, entity_id), live_platform(hass, entity_id)
    try:
        if platform in _READERS:
            return _READERS[platform](entity)
        if platform == "homeassistant" and entity_id.startswith("scene."):
            states = entities.scene_states(entity)
            return parse_scene(
                {
                    "entities": {
                        key: {**it.attributes, "state": it.state} for key, it in states.items()
                    }
                }
            )
        return _listed(hass, entity_id) or _derived(hass, entity, platform)
    except AttributeError, KeyError, TypeError, RecursionError:
        # One that can have steps may run them on any event, a service call among them.
        on_any = (
            {"trigger": "event", "event_type": ANY} if platform in (*RUNNABLE, "template") else None
        )
        return Behavior(unreadable=True, sources=[ANY], triggers=parse_triggers(on_any))


def _template(entity: Any) -> Behavior:
    own, around = entities.validated_config(entity), entities.template_block(entity)
    config = {key: it for key, it in own.items() if not key.startswith("raw_")}
    block = {key: it for key, it in around.items() if key != entity.platform.domain}
    return parse_template_entity(as_written(config), as_written(block))


def _group(entity: Any) -> Behavior:
    members = list(strings(entities.group_members(entity)))
    return Behavior(members=members, sources=members)


def _listed(hass: HomeAssistant, entity_id: str) -> Behavior | None:
    """Read a hub's group or scene, a person or a zone from its state."""
    if (state := hass.states.get(entity_id)) is None:
        return None
    if state.domain == "zone":
        return Behavior(sources=[f"person.{ANY}"])
    if state.domain == "person":
        return Behavior(sources=list(strings(state.attributes.get("device_trackers"))))
    listed = state.attributes.get("group_entities") or state.attributes.get("entity_id")
    if not (members := [it for it in as_list(listed) if isinstance(it, str)]):
        return None
    if state.domain == "scene":
        return Behavior(wrapped=members)
    return Behavior(members=members, sources=members)


def _derived(hass: HomeAssistant, entity: Any, platform: str | None) -> Behavior | None:
    """Find the sources of a threshold, a utility meter and the like."""
    if platform is None or platform in _WITHOUT_SOURCES:
        return None
    entry = entity.platform.config_entry
    integration = lookups.integration(hass, platform)
    is_helper = integration.integration_type == "helper" or integration.iot_class == "calculated"
    held = [entry.options, entry.data if is_helper else None] if entry else []
    if is_helper and integration.is_built_in:
        held += entities.held_values(entity)
    found = (lookups.resolve_entity_id(hass, it) for it in _texts(held))
    if named := [
        it for it in dict.fromkeys(found) if it and valid_entity_id(it) and it != entity.entity_id
    ]:
        return Behavior(sources=named)
    if not is_helper or (integration.is_built_in and entity.platform.domain == "select"):
        # A utility meter's tariff is set, not derived.
        return None
    return Behavior(sources=[ANY], unreadable=integration.is_built_in)


def _texts(values: Any, depth: int = 3) -> Iterator[str]:
    for it in list(values.values() if isinstance(values, Mapping) else values):
        if isinstance(it, str):
            yield it
        elif depth and isinstance(it, (Mapping, *SEQUENCES)):
            yield from _texts(it, depth - 1)


def _wrapper(entity: Any) -> Behavior:
    switch, *sensors = entities.wrapped_entities(entity)
    return Behavior(wrapped=[switch], sources=[switch, *sensors], regulates=bool(sensors))


def _bayesian(entity: Any) -> Behavior:
    observations = entities.observations(entity)
    return Behavior(
        sources=[source for source, _ in observations if source],
        templates={"observations": as_written([it for _, it in observations])},
    )


def _history_stats(entity: Any) -> Behavior:
    source, span = entities.history_stats_source(entity)
    return Behavior(sources=[source], templates={"span": as_written(span)})


def _universal(entity: Any) -> Behavior:
    children, sources, written, templates = entities.universal_parts(entity)
    commands = {name: [it] for name, it in as_written(written).items()}
    parsed = parse_template_entity({**commands, "templates": as_written(templates)}, {})
    return Behavior(
        commands=parsed.commands,
        templates=parsed.templates,
        members=children,
        sources=[*children, *sources],
        identity=parsed.identity,
    )


_READERS: dict[str | None, Callable[[Any], Behavior]] = {
    "automation": lambda it: parse_automation(entities.raw_config(it)),
    "script": lambda it: parse_script(entities.raw_config(it)),
    "template": _template,
    "group": _group,
    "universal": _universal,
    "bayesian": _bayesian,
    "history_stats": _history_stats,
    "alert": lambda entity: Behavior(sources=[entities.alert_source(entity)]),
    **dict.fromkeys(entities.WRAPPERS, _wrapper),
}
