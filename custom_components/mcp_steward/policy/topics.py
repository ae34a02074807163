"""Which MQTT topics work a protected device, and which entities send on those topics too."""

from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
import re

from ..helpers.thread_bridge import yield_periodically
from ..index.registries import RegistryIndex
from ..index.topics import Topics
from ..model.effects import ANY
from ..model.text import Text
from ..model.topics import can_be, with_parents


@dataclass(frozen=True, slots=True)
class ProtectedTopics:
    """Patterns of topics, each with the reason to give."""

    commands: Mapping[str, str] = field(default_factory=dict)
    """The command topics of protected entities. A topic below one counts too."""
    named: Mapping[str, str] = field(default_factory=dict)
    """Those that the owner has marked, or through which a protected template entity works."""
    addresses: Mapping[str, str] = field(default_factory=dict)
    """The Zigbee2MQTT devices that are protected, under whichever name."""
    not_for_clients: Mapping[str, str] = field(default_factory=dict)
    """Those on which a client's own message could fake a state or get round the protection."""
    by_name: Mapping[str, str] = field(default_factory=dict)
    """The addresses that are protected only under a name, which a rename would end."""
    entities: Sequence[str] = ()
    """The protected entities whose topics are known."""
    undiscovered: str | None = None
    """A protected entity whose topics are not known."""

    def concern(self, topics: Topics, topic: str, *, from_client: bool = False) -> str | None:
        """Say why a message on a topic counts as an opening, if it does."""
        addresses = sorted({*topics.zigbee.reached(topic), *topics.zigbee.unknown(topic)})
        return (
            _first(self.commands, *with_parents(topic))
            or _first(self.named, topic)
            or next((self.addresses[it] for it in addresses if it in self.addresses), None)
            or (_first(self.not_for_clients, topic) if from_client else None)
        )

    def doubt(self, topics: Topics, topic: str) -> str | None:
        """Say which entity that has not been discovered yet could have a topic."""
        if self.undiscovered is None or (ANY not in topic and topics.zigbee.reached(topic)):
            return None
        return Text("reason.undiscovered", entity=self.undiscovered)


def _first(reasons: Mapping[str, str], *topics: str) -> str | None:
    return next((why for key, why in reasons.items() for it in topics if can_be(it, key)), None)


def protected_topics(
    registries: RegistryIndex, topics: Topics, guarded: list[str], named: Mapping[str, str]
) -> ProtectedTopics:
    """Return the topics of some protected entities, given with the most telling first."""
    zigbee = topics.zigbee
    address_of = {device_id: address for address, device_id in zigbee.devices.items()}
    commands: dict[str, str] = {}
    addresses: dict[str, str] = {}
    not_for_clients = dict(_administration(topics))
    undiscovered = None
    announced = set(address_of)
    for entity_id in guarded:
        info, why = registries.entities.get(entity_id), Text("reason.topic", entity=entity_id)
        device_id = info.device_id if info else None
        if device_id in address_of:
            addresses.setdefault(address_of[device_id], why)
        if own := topics.entities.get(entity_id):
            commands |= {it: why for it in own.commands if it not in commands}
            fakes = Text("reason.state_topic", entity=entity_id)
            for topic in own.states:
                not_for_clients.setdefault(re.sub("[+#]", ANY, topic), fakes)
            announced |= {device_id} if device_id else set()
        # What is missing from a device whose lock has been discovered is a leftover.
        elif info and info.platform == "mqtt" and not info.disabled and device_id not in announced:
            undiscovered = undiscovered or entity_id
    by_name: dict[str, str] = {}
    for topic, reason in (*commands.items(), *named.items()):
        reached = sorted(zigbee.reached(topic))
        # A group that holds a lock does not make its lamps protected.
        if addresses.keys().isdisjoint(reached) or ANY in topic:
            new = [it for it in reached if it not in addresses]
            addresses |= dict.fromkeys(new, reason)
            by_name |= {it: reason for it in new if len(reached) == 1 and not _spells(topic, it)}
    unlisted = (it.unlisted for it in zigbee.bridges if any(map(it.has, addresses)))
    addresses |= dict.fromkeys(unlisted, Text("reason.unlisted"))
    known = [it for it in guarded if it in topics.entities]
    return ProtectedTopics(
        commands, named, addresses, not_for_clients, by_name, known, undiscovered
    )


def _spells(topic: str, address: str) -> bool:
    """Tell whether a topic names a device by its IEEE address, or by a wildcard."""
    return can_be(address, topic) or topic.startswith(address.removesuffix("set"))


def _administration(topics: Topics) -> Iterator[tuple[str, str]]:
    """Yield the topics that change what other topics do."""
    for base in (it.base_topic for it in topics.zigbee.bridges):
        yield f"{base}/bridge/*", Text("reason.bridge")
        # The bridge also finds a request in the middle of a topic.
        yield f"{base}/*{base}/bridge/request/*", Text("reason.bridge")
    if topics.discovery_prefix:
        yield f"{topics.discovery_prefix}/*/config", Text("reason.discovery")


async def sharing_topics(
    registries: RegistryIndex, topics: Topics, guarded: list[str], protected: ProtectedTopics
) -> AsyncIterator[tuple[str, str]]:
    """Yield the other entities that send on a protected topic, each with the reason to give."""
    commands, named = (
        {topic: why for topic, why in it.items() if ANY not in topic}
        for it in (protected.commands, protected.named)
    )
    known = set(guarded)
    infos = filter(None, map(registries.entities.get, known))
    devices = {it.device_id for it in infos} - {None}
    async for entity_id, own in yield_periodically(topics.entities.items()):
        info = registries.entities.get(entity_id)
        if info is None or entity_id in known:
            continue
        for topic in (it for it in own.commands if ANY not in it):
            reached = sorted(topics.zigbee.reached(topic))
            # A protected device's own entities are decided already, but a group's reach others too.
            if info.device_id in devices and len(reached) < 2:
                continue
            reasons = [protected.addresses.get(it) for it in reached]
            reasons.append(named.get(topic))
            if shared := [commands[it] for it in with_parents(topic) if it in commands]:
                others = [topics.entities[it] for it in topics.commanded_on(topic) & known]
                if not (others and all(map(own.has_other_codes_than, others))):
                    reasons += shared
            if why := next(filter(None, reasons), None):
                yield entity_id, Text("reason.sends_on", topic=why)
                break
