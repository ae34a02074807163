"""The MQTT topics on which the home's entities take commands, and those that they listen to."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
import re
from typing import Any

from homeassistant.config_entries import SOURCE_IGNORE, ConfigEntryState
from homeassistant.core import CALLBACK_TYPE, callback

from ..compat import lookups, mqtt
from ..compat.entities import live_entity
from ..helpers.thread_bridge import run_on, yield_periodically
from ..model.effects import ANY
from ..model.topics import is_filter, is_heard
from .feed import DEVICE, ENTITY, INTEGRATION, STATE, TOPICS
from .registries import Groups, RegistryIndex
from .zigbee2mqtt import (
    LISTS,
    Addresses,
    Bridge,
    Names,
    addresses,
    bridges,
    bridges_behind,
    listed_names,
)

# A radio code, such as a 433 MHz bridge sends for each of many devices on its one topic.
_CODE = re.compile(r"(?:\d\D*+){3}")
_COMMANDS = ("command_topic", "set_position_topic", "set_fan_speed_topic")


@dataclass(frozen=True, slots=True)
class EntityTopics:
    """The topics in one entity's config."""

    commands: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    """The topics from which it takes its state or its attributes."""
    availability: tuple[str, ...] = ()
    payloads: frozenset[str] = frozenset()
    """What it sends, in lower case. It is empty if a template decides that."""

    def has_other_codes_than(self, other: EntityTopics) -> bool:
        """Tell whether it sends only fixed radio codes that another entity does not."""
        return (
            bool(self.payloads and other.payloads)
            and all(map(_CODE.search, self.payloads))
            and self.payloads.isdisjoint(other.payloads)
        )


def _topics_in(config: Any) -> EntityTopics:
    if not isinstance(config, Mapping):
        return EntityTopics(commands=(ANY,))
    given = {str(key): it for key, it in config.items() if it}
    topics = {key: str(it) for key, it in given.items() if key.endswith("topic")}
    availability = [topics.pop("availability_topic")] if "availability_topic" in topics else []
    # A config that was never loaded has not been through its schema.
    listed = given.get("availability")
    for it in listed if isinstance(listed, list) else [listed]:
        availability += [str(it.get("topic"))] if isinstance(it, Mapping) else []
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


def _identity(domain: str, own: EntityTopics) -> Hashable:
    """Return what tells an entity without a unique id from others in the YAML."""
    return domain, own.commands or own.states


class Subscribers[V]:
    """Finds the entities or the triggers that have a topic."""

    def __init__(self, topics: Iterable[tuple[V, Sequence[str]]]) -> None:
        self._by_topic = Groups[V]()
        for subscriber, own in topics:
            self._by_topic.move(subscriber, (), own)
        self._filters = [it for it in self._by_topic.sets if is_filter(it)]

    def __call__(self, topic: str) -> set[V]:
        """Return those for which a message on a topic can be meant."""
        candidates = self._by_topic.sets if ANY in topic else [topic, *self._filters]
        return self._by_topic.union(it for it in candidates if is_heard(it, topic))


@dataclass(frozen=True)
class Topics:
    """What the broker connects in a home, at one moment."""

    entities: Mapping[str, EntityTopics] = field(default_factory=dict)
    """Disabled and unloaded entities too, since their devices are still on the broker."""
    zigbee: Addresses = field(default_factory=lambda: Addresses({}, {}))
    device_triggers: Mapping[tuple[str, ...], str | None] = field(default_factory=dict)
    discovery_prefix: str | None = None
    scans_tags: bool = False

    @cached_property
    def commanded_on(self) -> Subscribers[str]:
        """Finds the entities for which a topic is a command topic."""
        return Subscribers((key, it.commands) for key, it in self.entities.items())

    @cached_property
    def commanding(self) -> Groups[str]:
        """The entities whose commands reach a Zigbee2MQTT device, by that device's address."""
        found = Groups[str]()
        for entity_id, own in self.entities.items():
            for topic in own.commands:
                found.move(entity_id, (), self.zigbee.reached(topic))
        return found

    @cached_property
    def reporting_on(self) -> Subscribers[str]:
        """Finds the entities that take their state or attributes from a topic."""
        return Subscribers((key, it.states) for key, it in self.entities.items())

    @cached_property
    def available_on(self) -> Subscribers[str]:
        """Finds the entities that a topic makes available or unavailable."""
        return Subscribers((key, it.availability) for key, it in self.entities.items())


class TopicIndex:
    """Keeps `Topics` up to date."""

    def __init__(self, registries: RegistryIndex) -> None:
        self.current = Topics()
        self._registries = registries
        self._configs: dict[str, Any] = {}
        self._messages: dict[str, Any] = {}
        self._lists: dict[Bridge, tuple[list[Any], Names | None]] = {}
        self._subscriptions: dict[str, CALLBACK_TYPE] = {}
        self._changed = registries.feed.follow(STATE)
        self._seen: tuple[Hashable, object, object] | None = None

    async def refresh(self) -> None:
        """Catch up with discovery, with the YAML and with the lists of Zigbee2MQTT."""
        registries, hass = self._registries, self._registries.hass
        if any(map(self._is_replaced, self._changed.take())):
            self._seen = None
        entries = (it for it in lookups.config_entries(hass, "mqtt") if it.source != SOURCE_IGNORE)
        if (entry := next(entries, None)) is None:
            return
        home = registries.feed.version(ENTITY, DEVICE, INTEGRATION)
        if (seen := (home, mqtt.discovery_version(hass), self._messages)) == self._seen:
            return
        configs, entities = await self._read_entities()
        availability = ((key, own) for key, it in entities.items() for own in it.availability)
        found = dict.fromkeys([*bridges(registries), *bridges_behind(registries, availability)])
        wanted = {f"{it.base_topic}/bridge/{name}" for it in found for name in LISTS}
        if wanted - self._subscriptions.keys() and entry.state is ConfigEntryState.LOADED:
            await run_on(hass.loop, self._async_subscribe(wanted))
        topics = Topics(
            entities=entities,
            zigbee=addresses(registries, {it: self._names_of(it) for it in found}),
            device_triggers=mqtt.device_trigger_topics(hass),
            discovery_prefix=(entry.data | entry.options).get("discovery_prefix", "homeassistant"),
            scans_tags=mqtt.has_tag_scanner(hass),
        )
        self._configs, self._seen = configs, seen
        if topics != self.current:
            self.current = topics
            registries.feed.mark(TOPICS, ANY)

    def _is_replaced(self, entity_id: str) -> bool:
        """Tell whether an entity was loaded anew, which after a reload only its state shows."""
        if entity_id not in self._configs:
            return False
        entity = live_entity(self._registries.hass, entity_id)
        return entity is not None and mqtt.config_of(entity) is not self._configs.get(entity_id)

    async def _read_entities(self) -> tuple[dict[str, Any], dict[str, EntityTopics]]:
        """Return the configs of the entities, and their topics."""
        registries, known = self._registries, self.current.entities
        written = list(mqtt.yaml_configs(registries.hass))
        configs = await self._disabled(written) | mqtt.entity_configs(registries.hass)
        entities = {key: it for key, it in known.items() if key in registries.entities}
        async for entity_id, config in yield_periodically(configs.items()):
            if entity_id not in entities or config is not self._configs.get(entity_id):
                entities[entity_id] = _topics_in(config)
        if gone := known.keys() - entities.keys():
            # During a reload, only the YAML still has an entity that has no unique id.
            awaited = Counter(
                [_identity(key, _topics_in(it)) async for key, it in yield_periodically(written)]
            )
            awaited.subtract(_identity(key.partition(".")[0], it) for key, it in entities.items())
            for entity_id in gone:
                if awaited[_identity(entity_id.partition(".")[0], known[entity_id])] > 0:
                    entities[entity_id] = known[entity_id]
        return configs, entities

    async def _disabled(self, written: Iterable[tuple[str, Any]]) -> dict[str, Any]:
        """Return the configs of the disabled entities, as they are written or were announced."""
        registries, hass, found = self._registries, self._registries.hass, {}
        configs = {
            (domain, str(it.get("unique_id"))): it
            for domain, it in (*written, *mqtt.disabled_configs(hass))
        }
        async for entity_id in yield_periodically(list(registries.by_platform["mqtt"])):
            entry = lookups.entity(hass, entity_id)
            if entry and entry.disabled and (it := configs.get((entry.domain, entry.unique_id))):
                found[entity_id] = it
        return found

    def _names_of(self, bridge: Bridge) -> Names | None:
        """Return the names in a bridge's lists. These run to megabytes, so each is parsed once."""
        lists = [self._messages.get(f"{bridge.base_topic}/bridge/{it}") for it in LISTS]
        if bridge not in self._lists or self._lists[bridge][0] != lists:
            self._lists[bridge] = lists, listed_names(*lists)
        return self._lists[bridge][1]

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
