"""What a trigger or a condition looks at, and which changes can fire a trigger."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from homeassistant.const import Platform
from homeassistant.helpers.template import is_template_string

from ..index.targets import TARGET_KEYS
from ..model.effects import ANY
from ..model.values import ENTITY_ID, REGISTRY_ID, as_list, strings
from .behavior import Trigger, is_dynamic
from .entity_sets import EVERYTHING, IDENTITY, MEMBER, STATE, EntitySet, Read, place_key
from .states import ON_THE_WAY
from .templates.values import (
    NONE,
    UNDEFINED,
    UNKNOWN,
    Entity,
    Items,
    Literal,
    Source,
    Value,
    as_text,
    constant,
    field_of,
    from_client,
    mapping,
    union,
    unknown,
)

UNCHANGED = "\0"
"""Stands for the state of an entity of which only attributes change."""
LABELS = frozenset({"alias", "note", "description", "metadata"})
"""Keys that only describe a trigger, a condition or a step."""

_NO_ENTITIES = LABELS | {"trigger", "platform", "condition", "conditions", "id", "variables"}
_NO_ENTITIES |= {"event_type", "event_data", "topic", "payload", "to", "from", "not_to", "not_from"}
_ENDS_IN = {
    "turned_on": "on",
    "turned_off": "off",
    "opened": "open",
    "closed": "closed",
    "locked": "locked",
    "unlocked": "unlocked",
    "disarmed": "disarmed",
}
_ALSO_FOR = {
    "switch": ("input_boolean",),
    "button": ("input_button",),
    "select": ("input_select",),
    "text": ("input_text",),
    "temperature": ("climate", "water_heater", "weather"),
    "humidity": ("climate", "humidifier", "weather"),
    "zone": ("person", "device_tracker"),
}
_WITHOUT_ENTITY = (
    "conversation",
    "event",
    "homeassistant",
    "mqtt",
    "sun",
    "tag",
    "time_pattern",
    "webhook",
)
_ENTITY_DOMAINS = {*Platform, "counter", "schedule", "timer"}
_MEASURING = ("sensor", "binary_sensor", "number", "input_number", "event")
_COVERS = ("door", "garage_door", "gate", "window")


@dataclass(frozen=True, slots=True)
class Change:
    """An entity going from one state to another. None is any state."""

    entity_id: str
    before: str | None = None
    after: str | None = None
    from_client: bool = False
    """Whether the new state is a text that a client has chosen."""


def looked_at(kind: str, config: Mapping[str, Any]) -> Iterator[Read]:
    """Yield what a trigger or a condition names outside its templates."""
    options = config.get("options")
    fields = {**config, **(options if isinstance(options, Mapping) else {})}
    for key, value in fields.items():
        if key in _NO_ENTITIES or key in ("target", "options", "device_id"):
            continue
        if ids := _ids(value):
            # Who is in a zone does not change where it is.
            placed = key == "zone" and not kind.startswith("zone.occupancy")
            yield Read(EntitySet.of(ids), IDENTITY if placed else STATE)
            if key == "entity_id" and fields.keys() & {"attribute", "value_template"}:
                yield Read(EntitySet.of(ids), str(fields.get("attribute", ANY)))
    if isinstance(target := config.get("target"), Mapping):
        ids = _ids(target.get("entity_id"))
        keys = [*ids, *(f"{MEMBER}{it}" for it in ids if it.startswith("group."))]
        for key in TARGET_KEYS[1:]:
            keys += (place_key(key[:-3], str(it)) for it in as_list(target.get(key)))
        entity_set = EVERYTHING if "all" in strings(target.get("entity_id")) else EntitySet.of(keys)
        yield Read(entity_set.narrowed([*ids, *_kinds_for(kind.partition(".")[0])]))
    elif kind == "device" and "entity_id" not in config and "condition" in config:
        yield Read(EntitySet.of([place_key("device", str(config.get("device_id")))]))


def _ids(value: Any) -> list[str]:
    texts = (it for it in strings(value) if not is_dynamic(it))
    parts = (part.strip().lower() for it in texts for part in it.split(","))
    return [it for it in parts if ENTITY_ID.fullmatch(it) or REGISTRY_ID.fullmatch(it)]


def _kinds_for(domain: str) -> list[str]:
    """Return the keys of the entities that a trigger such as `motion.detected` picks from its target."""
    keys = [f"{it}.{ANY}" for it in (domain, *_ALSO_FOR.get(domain, ()))]
    if domain not in _ENTITY_DOMAINS:
        keys += [*(f"{it}.{ANY}" for it in _MEASURING), place_key("integration", domain)]
    if domain in _COVERS:
        keys.append(place_key("device_class", domain.removesuffix("_door")))
    return keys


def event_types(trigger: Trigger) -> list[str]:
    """Return the events that a trigger listens to. `zha` stands for those of that integration."""
    config, domain = trigger.config, trigger.platform.partition(".")[0]
    if trigger.platform == "event":
        return [ANY if is_dynamic(it) else it for it in strings(config.get("event_type"))]
    if domain in ("tag", "persistent_notification", "mqtt"):
        return [domain]
    return [str(config.get("domain"))] if domain == "device" and "entity_id" not in config else []


def can_fire(trigger: Trigger, change: Change) -> bool:
    """Tell whether a change of an entity that the trigger looks at can fire it."""
    config, after = trigger.config, change.after
    if "attribute" in config or "value_template" in config:
        return True
    if trigger.platform == "state":
        return _transition(config, change.before, after)
    if trigger.platform == "numeric_state":
        named = change.entity_id in _ids(config.get("entity_id"))
        return after != UNCHANGED and (not named or in_range(config, after) is not False)
    name = (
        config.get("type") if trigger.platform == "device" else trigger.platform.partition(".")[2]
    )
    ends_in = _ENDS_IN.get(str(name))
    return (
        after not in _ENDS_IN.values()
        or ends_in in (None, after)
        or change.entity_id.startswith("binary_sensor.")
    )


def states_allowed(config: Mapping[str, Any], key: str) -> tuple[set[str], set[str]]:
    """Return the states that a state trigger asks for under `to` or `from`, and those it rules out."""
    only, never = ({str(it) for it in as_list(config.get(own))} for own in (key, f"not_{key}"))
    return set() if ANY in only else only, never


def _transition(config: Mapping[str, Any], before: str | None, after: str | None) -> bool:
    if after == UNCHANGED:
        return config.keys().isdisjoint({"to", "from", "not_to", "not_from"})
    (to, not_to), (since, not_since) = states_allowed(config, "to"), states_allowed(config, "from")
    passing = {ON_THE_WAY[after]} if after in ON_THE_WAY else set()
    if after is not None:
        reached = ({after} | passing) - not_to
        if not (reached & to if to else reached):
            return False
    if before is not None:
        left = ({before} | passing) - not_since
        return bool(left & since if since else left)
    # No command makes an entity available, and none leaves a state by entering it.
    return not since or bool(since - {"unavailable", after})


def in_range(config: Mapping[str, Any], state: str | None) -> bool | None:
    """Tell whether a state is between `above` and `below`, or None if that cannot be told."""
    try:
        low, high = float(config.get("above", "-inf")), float(config.get("below", "inf"))
        return low < float(state or "") < high
    except TypeError, ValueError:
        return None


def can_hear(trigger: Trigger, data: Value) -> bool:
    """Tell whether an event with this data can fire a trigger that listens to its type."""
    # MQTT triggers are indexed like events, but only a message fires them.
    is_mqtt = trigger.platform != "event" and "mqtt" in event_types(trigger)
    return not is_mqtt and _matches(trigger.config.get("event_data"), data)


def _matches(wanted: Any, data: Value) -> bool:
    if isinstance(wanted, Mapping):
        return all(_matches(it, field_of(data, key)) for key, it in wanted.items())
    if not isinstance(wanted, (str, list)):
        return True
    names = [wanted] if isinstance(wanted, str) else list(strings(wanted))
    # Whether a service gets one id or a list of them depends on who calls it.
    listed = [own for it in data for own in (union(it.items) if isinstance(it, Items) else [it])]
    for it in listed:
        if not (isinstance(it, Literal) and isinstance(it.value, str)) or it.value in names:
            return True
    return not listed or any(map(is_template_string, names))


def new_state(change: Change) -> Value | None:
    """Return the states that an entity can have during a change, if they are known."""
    if change.after in (None, UNCHANGED):
        return _typed(UNKNOWN, change) if change.from_client else None
    states = filter(None, (change.after, ON_THE_WAY.get(change.after or "")))
    return _typed(union(map(constant, states)) if change.after else constant(""), change)


def _typed(value: Value, change: Change) -> Value:
    return from_client(value) if change.from_client else value


def state_objects(change: Change) -> dict[str, Value]:
    """Return the data of the event that tells of a change."""
    entity_set = EntitySet.of([change.entity_id])
    old, new = (
        Value(Entity(entity_set, is_state=True, snapshot=it), Literal(None))
        for it in (UNKNOWN, new_state(change) or UNKNOWN)
    )
    return {
        "entity_id": constant(change.entity_id),
        "old_state": old,
        "new_state": Value(new.options[0]),
    }


def trigger_variable(trigger: Trigger, cause: Change | Value | None = None) -> Value:
    """Return `trigger` as a run gets it, after a change, after an event with this data, or any time."""
    config = trigger.config
    fields = {"id": constant(trigger.id), "idx": constant(str(trigger.index))}
    fields["alias"] = constant(config.get("alias"))
    if trigger.platform in ("state", "numeric_state", "event", "time", "template"):
        fields["platform"] = constant(trigger.platform)
    if trigger.platform in _WITHOUT_ENTITY:
        fields |= dict.fromkeys(("entity_id", "from_state", "to_state"), UNDEFINED)
    if isinstance(cause, Value):
        fields["event"] = mapping({"data": cause}, UNKNOWN)
        if trigger.platform == "mqtt":
            fields["topic"] = Value(*map(as_text, field_of(cause, "topic")))
        if trigger.platform in _WITHOUT_ENTITY or cause.source is Source.CLIENT:
            return mapping(fields, unknown(cause))
        cause = None
    # A change of a threshold or of a zone fires the trigger for the entity that it is about.
    subjects = _ids(config.get("entity_id"))
    if cause and (cause.entity_id in subjects or not subjects):
        data = state_objects(cause)
        fields |= {"entity_id": data["entity_id"], "from_state": data["old_state"]}
        return mapping(fields | {"to_state": data["new_state"]}, UNKNOWN)
    entity_sets = (
        [EntitySet.of(subjects)]
        if subjects
        else [it.entity_set for it in looked_at(trigger.platform, config)]
    )
    if entity_sets and (subjects or "target" in config):
        to = states_allowed(config, "to")[0] if "attribute" not in config else None
        state = union(map(constant, sorted(to))) if to else UNKNOWN
        plain = subjects and all("." in it for it in subjects)
        fields["entity_id"] = (
            union(map(constant, subjects)) if plain else Value(*map(Entity, entity_sets))
        )
        for key, snapshot in (("from_state", UNKNOWN), ("to_state", state)):
            own = (Entity(it, is_state=True, snapshot=snapshot) for it in entity_sets)
            fields[key] = union([Value(*own), NONE]) if snapshot is UNKNOWN else Value(*own)
    return mapping(fields, UNKNOWN)
