"""What a body listens to: its triggers, its guards and the sources of its state."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
import re
from typing import Any

from homeassistant.const import Platform
from homeassistant.helpers.template import is_template_string

from ..home.bodies import RUN, Body
from ..home.cards import Card
from ..home.targets import TARGET_KEYS
from ..model.effects import ANY
from ..model.near import slug
from ..model.values import ENTITY_ID, as_list, strings
from .predict import ON_THE_WAY
from .references import REGISTRY_ID
from .steps import each_action, is_dynamic

_DOTTED = re.compile(r"\bstates\.(\w+)(?:\.(\w+))?")
_ANY_ENTITY = re.compile(
    r"\bstates\s*(?:[|\[)]|-?%\}|\bif\b)|_entities\b(?!\(['\"][^'\"]*['\"]\))|integration_entities|\{%-?\s*(?:from|import|include)\b|['\"]\w+\.\w*['\"]\s*[~+]"
)
_PLACE = re.compile(r"\b(area|floor|label|device)_entities\(['\"]([^'\"]*)['\"]\)")
_HELPERS = (
    "input_",
    "counter.",
    "timer.",
    "schedule.",
    "zone.",
    "group.",
    "binary_sensor.",
    "sensor.",
)
_ENDS_IN = {
    "turned_on": "on",
    "turned_off": "off",
    "opened": "open",
    "closed": "closed",
    "locked": "locked",
    "unlocked": "unlocked",
    "disarmed": "disarmed",
}
_ALSO_FELT = {
    "switch": ("input_boolean",),
    "button": ("input_button",),
    "select": ("input_select",),
    "text": ("input_text",),
    "temperature": ("climate", "water_heater"),
    "humidity": ("climate", "humidifier"),
    "zone": ("person", "device_tracker"),
}
_ENTITY_DOMAINS = {*Platform, "counter", "schedule", "timer"}


class Role(Enum):
    """Why an entity matters to the one that watches it."""

    TRIGGER = auto()
    WAIT = auto()
    GUARD = auto()
    SOURCE = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Watch:
    """One entity's interest in others, or in events."""

    owner: str
    role: Role
    keys: frozenset[str]
    """Entity ids, registry ids, `light.*`, `*`, or such as `area_id:hall` and `event:ring`."""
    trigger: Mapping[str, Any] | None = None

    def feels(self, card: Card, before: str | None, after: str | None) -> bool:
        """Tell whether a change of the entity could set this off. None is any state."""
        if (trigger := self.trigger) is None:
            return True
        platform = _platform(trigger)
        if platform == "state":
            return "attribute" in trigger or _transition(trigger, before, after)
        domain, dotted, name = platform.partition(".")
        if dotted and card.entity_id not in self.keys and not _in_scope(domain, card):
            return False
        ends_in = _ENDS_IN.get(str(trigger.get("type")) if platform == "device" else name)
        return (
            after not in _ENDS_IN.values()
            or ends_in in (None, after)
            or card.domain == "binary_sensor"
        )

    def hears(self, data: Mapping[str, Any]) -> bool:
        """Tell whether an event with this data, as far as it is known, could set this off."""
        wanted = (self.trigger or {}).get("event_data")
        return not isinstance(wanted, Mapping) or all(
            data[key] == value
            for key, value in wanted.items()
            if isinstance(value, str)
            and isinstance(data.get(key), str)
            and not is_dynamic([value, data[key]])
        )


def _transition(trigger: Mapping[str, Any], before: str | None, after: str | None) -> bool:
    to, not_to, since, not_since = (
        {str(state) for state in as_list(trigger.get(key))} - {ANY}
        for key in ("to", "not_to", "from", "not_from")
    )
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


def _in_scope(domain: str, card: Card) -> bool:
    """Tell whether a trigger such as `motion.detected` covers this entity of its target."""
    if card.domain == domain or card.domain in _ALSO_FELT.get(domain, ()):
        return True
    if domain in _ENTITY_DOMAINS:
        return False
    if card.domain == "cover":
        return card.device_class == domain.removesuffix("_door")
    return card.domain in ("sensor", "binary_sensor", "number", "event") or card.platform == domain


def _platform(trigger: Mapping[str, Any]) -> str:
    return str(trigger.get("trigger") or trigger.get("platform"))


def mentions(value: Any) -> set[str]:
    """Return the keys of the entities that a piece of configuration may read."""
    keys: set[str] = set()
    for text in strings(value):
        keys.update(ENTITY_ID.findall(text.lower()), REGISTRY_ID.findall(text))
        if is_template_string(text):
            keys.update(f"{domain}.{name or ANY}" for domain, name in _DOTTED.findall(text))
            keys.update(
                f"{kind}_id:{it}"
                for kind, name in _PLACE.findall(text)
                for it in (name, slug(name))
            )
            if _ANY_ENTITY.search(text):
                keys.add(ANY)
    return keys


def watches(owner: str, body: Body) -> Iterator[Watch]:
    """Yield all that the body listens to."""
    yield from _triggers(owner, Role.TRIGGER, body.triggers, body)
    guards = [body.reads]
    for action in each_action(list(body.actions.values())):
        yield from _triggers(owner, Role.WAIT, action.get("wait_for_trigger"), body)
        if "wait_template" in action:
            yield Watch(owner, Role.WAIT, frozenset(mentions(action["wait_template"])))
        guards.extend(action.get(key) for key in ("if", "conditions", "while", "until"))
        if "condition" in action:
            guards.append(action)
    if RUN in body.actions and (
        keys := {key for key in mentions(guards) if key.startswith(_HELPERS)}
    ):
        yield Watch(owner, Role.GUARD, frozenset(keys))
    if keys := mentions(body.follows):
        yield Watch(owner, Role.SOURCE, frozenset(keys))


def _triggers(owner: str, role: Role, triggers: Any, body: Body) -> Iterator[Watch]:
    for trigger in as_list(triggers):
        if isinstance(trigger, list):
            yield from _triggers(owner, role, trigger, body)
        elif isinstance(trigger, Mapping) and trigger.get("enabled") is not False:
            yield from _triggers(owner, role, trigger.get("triggers"), body)
            if "triggers" not in trigger:
                yield Watch(owner, role, frozenset(_trigger_keys(trigger, body)), trigger)


def _trigger_keys(trigger: Mapping[str, Any], body: Body) -> Iterator[str]:
    platform = _platform(trigger)
    if platform == "event":
        for event_type in strings(trigger.get("event_type")):
            yield f"event:{ANY if is_template_string(event_type) else event_type}"
        return
    yield from mentions([value for key, value in trigger.items() if key != "variables"])
    if platform == "template":
        # A blueprint hands its inputs to a template through variables.
        yield from mentions((body.raw or {}).get("trigger_variables"))
    elif platform in ("tag", "persistent_notification"):
        yield f"event:{platform}"
    elif platform == "device" and "entity_id" not in trigger:
        yield f"event:{trigger.get('domain')}"
    if isinstance(target := trigger.get("target"), Mapping):
        for key in TARGET_KEYS[1:]:
            yield from (f"{key}:{item}" for item in as_list(target.get(key)))
