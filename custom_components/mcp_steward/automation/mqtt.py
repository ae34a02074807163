"""Messages on the MQTT broker: which ones a step sends, and what they change and set off."""

from collections.abc import Iterator, Mapping, Set as AbstractSet
from typing import Any, NamedTuple

from homeassistant.const import STATE_UNAVAILABLE

from ..index.topics import Topics
from ..model.effects import ANY
from ..model.topics import is_filter
from .behavior import Behavior, Trigger, is_dynamic
from .outside import topics_in
from .starts import Start, start_variables
from .targets import Command
from .templates import Macros
from .templates.values import (
    UNDEFINED,
    UNKNOWN,
    Source,
    Value,
    constant,
    field_of,
    mapping,
    unknown,
)
from .triggers import Change

_FREE_STATES = ("event.", "number.", "sensor.", "text.")


class Message(NamedTuple):
    """One message. Its topic has `*` for what a template fills in."""

    topic: str
    data: Value
    """Its topic and its payload, as `mqtt.publish` takes them."""
    sender: str | None = None
    """The entity whose command it is."""


def published_by(data: Value) -> list[Message]:
    """Return the messages that `mqtt.publish` can send with this data."""
    return [Message(it, data) for it in topics_in(field_of(data, "topic"))]


def commands_of(known: Topics, entity_id: str, values: Value) -> list[Message]:
    """Return the messages that an entity can send, with payloads made from some values."""
    own = known.entities.get(entity_id)
    return [_message(it, unknown(values), entity_id) for it in own.commands] if own else []


def reports_of(known: Topics, entity_id: str) -> list[Message]:
    """Return the messages with which an entity's device answers a command."""
    own = known.entities.get(entity_id)
    return [_message(it, UNKNOWN) for it in own.states if not is_filter(it)] if own else []


def _message(topic: str, payload: Value, sender: str | None = None) -> Message:
    return Message(
        topic, mapping({} if ANY in topic else {"topic": constant(topic)}, payload), sender
    )


def permits_join(known: Topics, command: Command) -> bool:
    """Tell whether a command opens a Zigbee2MQTT network, as the bridge's own switch does."""
    own = known.entities.get(command.entity_id)
    topics = own.commands if own and command.state != "off" else ()
    return any(it.endswith("/bridge/request/permit_join") for it in topics)


def commanded_by(message: Message, known: Topics, senders: AbstractSet[str]) -> list[str]:
    """Return the entities that can change because their device takes a message as a command.

    `senders` are the entities of the device from which it comes. An entity's command is meant for
    that entity, and not for the rest of its device.
    """
    reached = known.zigbee.reached(message.topic)
    found = known.commanded_on(message.topic) | known.commanding.union(reached)
    sender = known.entities.get(message.sender or "")
    return sorted(
        entity_id
        for entity_id in found - senders
        if (own := known.entities.get(entity_id))
        and own.states
        and not (sender and sender.has_other_codes_than(own))
    )


def changes_by(message: Message, known: Topics) -> Iterator[Change]:
    """Yield the changes of the entities that take their state or availability from a message."""
    for entity_id in sorted(known.reporting_on(message.topic) - {message.sender}):
        is_typed = message.data.source is Source.CLIENT and entity_id.startswith(_FREE_STATES)
        yield Change(entity_id, from_client=is_typed)
    for entity_id in sorted(known.available_on(message.topic)):
        yield Change(entity_id)
        yield Change(entity_id, before=STATE_UNAVAILABLE)


def subscriptions_of(
    trigger: Trigger, owner: str, behavior: Behavior, known: Topics, macros: Macros
) -> list[str]:
    """Return the topics that an MQTT trigger, or an MQTT device's trigger, can listen to."""
    if trigger.platform == "device":
        key = tuple(str(trigger.config.get(it)) for it in ("device_id", "type", "subtype"))
        return [topic] if (topic := known.device_triggers.get(key)) else []
    if trigger.platform != "mqtt":
        return []
    if not is_dynamic(written := _options(trigger).get("topic")):
        return [str(written)]
    return list(topics_in(start_variables(owner, behavior, Start(), macros).read(written).value))


def accepts_payload(trigger: Trigger, message: Message) -> bool:
    """Tell whether a message can have the payload that a trigger waits for, if it names one."""
    options = _options(trigger)
    wanted, sent = options.get("payload"), field_of(message.data, "payload").texts
    if not (isinstance(wanted, str) and sent) or is_dynamic(wanted) or "value_template" in options:
        return True
    is_evaluated = field_of(message.data, "evaluate_payload") != UNDEFINED
    return is_evaluated or wanted.strip() in map(str.strip, sent)


def _options(trigger: Trigger) -> Mapping[str, Any]:
    options = trigger.config.get("options")
    return options if isinstance(options, Mapping) else trigger.config
