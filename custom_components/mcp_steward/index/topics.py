"""The MQTT topics on which the home's entities take commands, and those that they listen to."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from homeassistant.config_entries import ConfigEntryState
from homeassistant.core import CALLBACK_TYPE, callback

from ..compat import lookups, mqtt
from ..helpers.thread_bridge import run_on, yield_periodically
from ..model.effects import ANY
from ..model.topics import is_filter, is_heard
from .feed import DEVICE, ENTITY, INTEGRATION, TOPICS
from .registries import Groups, RegistryIndex
from .zigbee2mqtt import LISTS, Addresses, addresses, bridges, bridges_behind

_COMMANDS = ("command_topic", "set_position_topic", "set_fan_speed_topic")


@dataclass(frozen=True, slots=True)
class EntityTopics:
    """The topics in one entity's config."""

    commands: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    """Those of its attributes too."""
    availability: tuple[str, ...] = ()
    payloads: frozenset[str] = frozenset()
    """What it sends, in lower case. It is empty if a template decides that."""


def _topics_in(config: Any) -> EntityTopics:
    if not isinstance(config, Mapping):
        return EntityTopics(commands=(ANY,))
    given = {str(key): it for key, it in config.items() if it}
    topics = {key: str(it) for key, it in given.items() if key.endswith("topic")}
    availability = [topics.pop("availability_topic")] if "availability_topic" in topics else []
    availability += [it["topic"] for it in given.get("availability", ())]
    payloads = (
        str(it).lower()
        for key, it in given.items()
        if key.startswith("payload_") and not key.endswith(("available", "reset"))
    )
    is_templated = any(key.endswith(("command_template", "position_template")) for key in given)
    return EntityTopics(
        commands=tuple(sorted({it for key, it in topics.items() if key.endswith(_COMMANDS)})),
        states=tuple(sorted({it for key, it in topics.items() if not key.endswith(_COMMANDS)})),
        availability=tuple(availability),
        payloads=frozenset(() if is_templated else payloads),
    )


class _Subscribers:
    """Finds the entities that have a topic."""

    def __init__(self, topics: Iterable[tuple[str, Sequence[str]]]) -> None:
        self._entities = Groups[str]()
        for entity_id, own in topics:
            self._entities.move(entity_id, (), own)
        self._filters = [it for it in self._entities.sets if is_filter(it)]

    def __call__(self, topic: str) -> set[str]:
        candidates = self._entities.sets if ANY in topic else [topic, *self._filters]
        return self._entities.union(it for it in candidates if is_heard(it, topic))


@dataclass(frozen=True)
class Topics:
    """What the broker connects in a home, at one moment."""

    entities: Mapping[str, EntityTopics] = field(default_factory=dict)
    zigbee: Addresses = field(default_factory=lambda: Addresses({}, {}))
    device_triggers: Mapping[tuple[str, ...], str | None] = field(default_factory=dict)
    discovery_prefix: str | None = None
    scans_tags: bool = False

    @cached_property
    def commanded_on(self) -> _Subscribers:
        """Finds the entities for which a topic is a command topic."""
        return _Subscribers((key, it.commands) for key, it in self.entities.items())

    @cached_property
    def reporting_on(self) -> _Subscribers:
        """Finds the entities that take their state or attributes from a topic."""
        return _Subscribers((key, it.states) for key, it in self.entities.items())

    @cached_property
    def available_on(self) -> _Subscribers:
        """Finds the entities that a topic makes available or unavailable."""
        return _Subscribers((key, it.availability) for key, it in self.entities.items())


class TopicIndex:
    """Keeps `Topics` up to date."""

    def __init__(self, registries: RegistryIndex) -> None:
        self.current = Topics()
        self._registries = registries
        self._configs: dict[str, Any] = {}
        self._messages: dict[str, Any] = {}
        self._subscriptions: dict[str, CALLBACK_TYPE] = {}
        self._seen: tuple[Hashable, object, object, object] | None = None

    async def refresh(self) -> None:
        """Catch up. No event tells of a changed topic, so the configs are compared each time."""
        registries, hass = self._registries, self._registries.hass
        if (entry := next(iter(lookups.config_entries(hass, "mqtt")), None)) is None:
            return
        configs, messages = mqtt.entity_configs(hass), self._messages
        triggers, scans_tags = mqtt.device_trigger_topics(hass), mqtt.has_tag_scanner(hass)
        version = registries.feed.version(ENTITY, DEVICE, INTEGRATION), scans_tags
        if (seen := (version, configs, messages, triggers)) == self._seen:
            return
        # An entity that is only unloaded, as during a reload, is still a device on the broker.
        known = self.current.entities
        entities = {key: it for key, it in known.items() if key in registries.entities}
        async for entity_id, config in yield_periodically(configs.items()):
            if entity_id not in entities or config is not self._configs.get(entity_id):
                entities[entity_id] = _topics_in(config)
        availability = ((key, own) for key, it in entities.items() for own in it.availability)
        found = list(
            dict.fromkeys([*bridges(registries), *bridges_behind(registries, availability)])
        )
        wanted = {f"{it.base_topic}/bridge/{name}" for it in found for name in LISTS}
        if wanted - self._subscriptions.keys() and entry.state is ConfigEntryState.LOADED:
            await run_on(hass.loop, self._async_subscribe(wanted))
        topics = Topics(
            entities=entities,
            zigbee=addresses(registries, found, messages),
            device_triggers=triggers,
            discovery_prefix=(entry.data | entry.options).get("discovery_prefix", "homeassistant"),
            scans_tags=scans_tags,
        )
        self._configs, self._seen = configs, seen
        if topics != self.current:
            self.current = topics
            registries.feed.mark(TOPICS, ANY)

    async def _async_subscribe(self, topics: set[str]) -> None:
        @callback
        def keep(message: Any) -> None:
            # Replaced whole, since our thread may be reading the old one.
            self._messages = {**self._messages, message.topic: message.payload}

        for topic in topics - self._subscriptions.keys() if mqtt.CLIENT.works else ():
            self._subscriptions[topic] = await mqtt.CLIENT.async_subscribe(
                self._registries.hass, topic, keep, encoding=None
            )

    @callback
    def async_stop(self) -> None:
        """End the subscriptions."""
        while self._subscriptions:
            self._subscriptions.popitem()[1]()
