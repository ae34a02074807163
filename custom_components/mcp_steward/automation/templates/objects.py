"""Looking into values: attributes, items and loops, and the states that doing so reads."""

from dataclasses import dataclass, field, replace
from typing import Any

from ...model.effects import ANY
from ..entity_sets import IDENTITY, MEMBER, READS_ALL, STATE, EntitySet, Read
from .context import Context
from .values import (
    NONE,
    UNDEFINED,
    UNKNOWN,
    WORD,
    Attributes,
    Entity,
    Fields,
    Items,
    Literal,
    Opaque,
    Option,
    Pattern,
    Source,
    States,
    Undefined,
    Value,
    as_data,
    constant,
    entities,
    inside,
    several,
    union,
    unknown,
)

_NAMES = frozenset({"entity_id", "object_id", "domain", "name"})
_FIXED_ATTRIBUTES = frozenset({"device_class", "friendly_name"})
_WITH_THE_STATE = frozenset(
    {"state", "state_with_unit", "context", "last_changed", "last_updated", "last_reported"}
)
TYPED_IN = ("input_select.", "input_text.", "text.")
_ONE_WORD = tuple(
    f"{it}."
    for it in ("binary_sensor", "counter", "input_boolean", "input_number", "number", "timer")
)


def part_of(path: list[str]) -> str:
    """Return what `state.attributes.brightness` and the like read, given the names after `state`."""
    if path[0] in _NAMES:
        return IDENTITY
    if path[0] in _WITH_THE_STATE:
        return STATE
    if path[0] != "attributes" or len(path) == 1 or hasattr(dict, path[1]):
        return ANY
    # A group's members are under the name that `IDENTITY` has.
    return IDENTITY if path[1] in _FIXED_ATTRIBUTES else ANY if path[1] == IDENTITY else path[1]


class Active(Opaque):
    """Something that may read states when code that we cannot follow gets hold of it."""

    def escape(self, reader: Reader) -> None:
        """Note all that it could then read."""
        reader.reads.add(READS_ALL)


@dataclass(slots=True)
class Reader:
    """Collects what one template reads."""

    context: Context
    reads: set[Read] = field(default_factory=set)
    built: set[str] = field(default_factory=set)
    _escaped: set[Value] = field(default_factory=set)

    def look(self, entity: Entity, *parts: str) -> None:
        """Note that parts of an entity are read."""
        if entity.snapshot is None:
            self.reads.update(Read(entity.entity_set, it) for it in (*entity.parts, *parts))

    def opaque(self, *values: Value) -> Value:
        """Return the result of an operation that we do not follow, which reads its operands whole."""
        for value in values:
            if value not in self._escaped:
                self._escaped.add(value)
                for it in value:
                    self._escape(it)
        return unknown(*values)

    def _escape(self, option: Option) -> None:
        if isinstance(option, Entity):
            self.look(option, ANY if option.is_state else IDENTITY)
        elif isinstance(option, Attributes):
            self.look(option.entity, ANY)
        elif isinstance(option, States):
            self.opaque(self.elements(Value(option)))
        elif isinstance(option, Active):
            option.escape(self)
        else:
            self.opaque(*inside(option))

    def counted(self, value: Value) -> None:
        """Note that it matters which entities a value holds, though not what else they have."""
        for it in value:
            if isinstance(it, Entity):
                self.look(it, IDENTITY)
            elif isinstance(it, (Items, States)):
                self.counted(self.elements(Value(it)))
            elif isinstance(it, Attributes):
                self.look(it.entity, ANY)

    def elements(self, value: Value) -> Value:
        """Return what a loop over the value gives. Without options, it gives nothing."""
        found: list[Option] = []
        for it in value:
            if isinstance(it, Items):
                found += union(it.items)
            elif isinstance(it, States):
                found.append(Entity(entities(Value(it))[0], is_state=True))
            elif isinstance(it, Fields) and it.rest == UNDEFINED:
                found += union(constant(key) for key, _ in it.fields)
            elif not isinstance(it, Undefined) and Value(it).literals != [""]:
                found += self.opaque(Value(it))
        return Value(*found)

    def entities(self, value: Value) -> list[Entity]:
        """Return the entities that a value names, for a function that takes an entity id."""
        own = [it for it in value if isinstance(it, Entity)]
        rest = Value(*(it for it in value if not isinstance(it, Entity)))
        self.counted(rest)
        # Such a function takes one id, so a comma in it leads nowhere.
        entity_sets = entities(rest, Source.CLIENT)
        return [*(replace(it, snapshot=None) for it in own), *map(Entity, entity_sets)]

    def state(self, entity: Entity) -> Value:
        """Read the state of an entity."""
        if entity.snapshot is not None:
            return entity.snapshot
        self.look(entity, STATE)
        known, keys = self.context.assumption, entity.entity_set.index_keys
        if known and known.state and keys == (known.entity_id,):
            return known.state
        if all(it.startswith(_ONE_WORD) for it in keys):
            found = WORD
        else:
            typed = any(it == ANY or it.startswith(TYPED_IN) for it in keys)
            found = Value(Pattern(source=Source.HELPER)) if typed else UNKNOWN
        if known and known.state and known.may_be_in(entity.entity_set):
            return union([found, known.state])
        return found

    def attribute(self, entity: Entity, name: Any) -> Value:
        """Read one attribute of an entity, or any if the name is None."""
        self.look(entity, part_of(["attributes", name]) if isinstance(name, str) else ANY)
        known, named = self.context.assumption, entity.entity_set.named
        if name == "device_class" and known and named == (known.entity_id,):
            classes = [it.partition(":")[2] for it in known.keys if it.startswith("device_class:")]
            return constant(classes[0]) if classes else union([NONE, UNDEFINED])
        # A template entity can list anything under this name.
        is_group = named and all(
            it.startswith("group.") or (self.context.trusted and "sensor." not in it)
            for it in named
        )
        if name == "entity_id" and named and is_group:
            members = Entity(EntitySet.of(f"{MEMBER}{it}" for it in named))
            return union([several(Value(members)), NONE])
        return UNKNOWN

    def lookup(self, value: Value, key: Value) -> Value:
        """Return `value[key]`, which in Jinja is `value.key` too."""
        self.opaque(key)
        return union(self._lookup(it, name) for it in value for name in key)

    def _lookup(self, option: Option, key: Option) -> Value:  # noqa: PLR0911
        name = key.value if isinstance(key, Literal) else None
        is_plain = isinstance(option, Literal) and isinstance(name, str)
        if option in (Undefined(), Literal(None)) or (
            is_plain and not hasattr(as_data(Value(option)), str(name))
        ):
            return UNDEFINED
        if isinstance(option, States):
            return self._in_states(option, key)
        if isinstance(option, Attributes) and not hasattr(dict, str(name)):
            return self.attribute(option.entity, name)
        if isinstance(option, Entity) and option.is_state and isinstance(name, str):
            return self._in_state(option, name)
        if isinstance(option, Fields):
            fields = dict(option.fields)
            if not isinstance(key, Literal):
                return union([*fields.values(), option.rest])
            if name in fields or not hasattr(dict, str(name)):
                return fields.get(name, option.rest)
        if isinstance(option, Items) and not isinstance(name, str):
            if (
                option.exact
                and type(name) is int
                and -len(option.items) <= name < len(option.items)
            ):
                return option.items[name]
            self.counted(Value(option))
            return union([*option.items, UNDEFINED])
        return self.opaque(Value(option))

    def _in_states(self, states: States, key: Option) -> Value:
        text = (
            key.value if isinstance(key, Literal) else key.glob if isinstance(key, Pattern) else ANY
        )
        text = str(text).lower()
        if states.domain is not None:
            text = f"{states.domain}.{text}"
        elif "." not in text and ANY not in text:
            return Value(States(text))
        if isinstance(key, Entity) and states.domain is None:
            return Value(replace(key, is_state=True, snapshot=None), Literal(None))
        if not isinstance(key, Literal):
            self.built.add(text)
        found = Value(Entity(EntitySet.of([text]), is_state=True), Literal(None))
        return found if "." in text else union([found, Value(States(ANY))])

    def _in_state(self, entity: Entity, name: str) -> Value:
        if name == "state":
            return self.state(entity)
        if name == "attributes":
            return Value(Attributes(entity))
        named = entity.entity_set.named if len(entity.entity_set.tests) == 1 else None
        if name == "entity_id" and not named:
            return Value(replace(entity, is_state=False))
        self.look(entity, part_of([name]))
        if (
            named
            and name in ("entity_id", "domain", "object_id")
            and all("." in it for it in named)
        ):
            index = {"domain": 0, "object_id": 2}.get(name)
            return union(
                constant(it if index is None else it.partition(".")[index]) for it in named
            )
        return WORD if name in ("domain", "object_id") else UNKNOWN
