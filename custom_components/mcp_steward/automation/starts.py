"""How a run begins, and which variables it then has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from .actions import Action
from .behavior import Behavior, Trigger, is_dynamic
from .entity_sets import EntitySet
from .outside import FOR_DISPLAY
from .templates import Assumption, Context, Macros, Reading
from .templates.values import (
    BOOLEAN,
    UNDEFINED,
    UNKNOWN,
    Entity,
    Fields,
    Source,
    Undefined,
    Value,
    field_of,
    from_client,
    union,
    unknown,
)
from .triggers import LABELS, looked_at, trigger_variable
from .variables import Variables, combined, either, signature


@dataclass(frozen=True, kw_only=True, slots=True)
class Start:
    """How a run begins. By default, nothing is known about that."""

    trigger: Trigger | None = None
    given: tuple[tuple[str, Reading], ...] = ()
    """Variables that take the place of the behavior's own, `trigger` among them."""
    others: Value = UNDEFINED
    """What a variable is that neither the caller nor the behavior defines."""
    replaces_any: bool = False
    """Whether the caller may pass `others` under any name, those that the behavior defines too."""
    unsure: frozenset[str] = frozenset()
    """Variables of the behavior for which a caller may pass `others`."""
    commands: tuple[str, ...] | None = None
    """The actions of a template entity to run, in place of its steps."""
    skips_conditions: bool = False
    assumption: Assumption | None = None
    heard: Value = UNKNOWN
    """What `wait_for_trigger` gets."""
    secrets: frozenset[str] = frozenset()
    """A variable that holds one of these counts as unknown. With `*`, every variable does."""
    trusted: bool = True
    """Whether a template may rule a branch out. A client's templates are not believed."""

    def with_values_only(self) -> Start:
        """Forget what the given variables were read from, so that more calls share one run."""
        return replace(self, given=tuple((key, Reading(it.value)) for key, it in self.given))


def by_trigger(start: Start, behavior: Behavior) -> list[Start]:
    """Split a start into one for each trigger, so that a step is tied only to those that lead to it."""
    return [replace(start, trigger=it) for it in behavior.triggers]


def start_variables(owner: str, behavior: Behavior, start: Start, macros: Macros) -> Variables:
    """Return the variables that a behavior's triggers, conditions and first step have."""
    this = Value(Entity(EntitySet.of([owner]), is_state=True, snapshot=UNKNOWN))
    known = {"this": Reading(this), "context": Reading(UNKNOWN)}
    triggers = [start.trigger] if start.trigger else behavior.triggers
    if triggers:
        versions = hash(tuple((signature(it.config), it.id) for it in triggers))
        known["trigger"] = Reading(union(map(trigger_variable, triggers)), version=versions)
    if start.replaces_any:
        known["this"] = Reading(union([this, start.others]))
    context = Context(
        variables=known | dict(start.given),
        others=start.others,
        macros=macros,
        assumption=start.assumption,
        trusted=start.trusted,
        secrets=start.secrets,
    )
    return _with_own(Variables(context), behavior, start)


def trigger_reading(trigger: Trigger, variables: Variables) -> Reading:
    """Return what a trigger looks at. For a template trigger, the value is its template's."""
    config = {key: it for key, it in trigger.config.items() if key not in (*LABELS, "variables")}
    options = config.get("options")
    text = (options if isinstance(options, Mapping) else config).get("value_template")
    if trigger.platform != "template":
        # These are the fields of the entity or the message that the trigger is about.
        variables = variables.with_(
            dict.fromkeys(("state", "value", "value_json"), Reading(UNKNOWN))
        )
    template = variables.read(text)
    named = Reading(BOOLEAN, frozenset(looked_at(trigger.platform, config)))
    keys = ("enabled", "event_type", "event_data", "topic", "at", "for")
    others = variables.read([it for key in keys if is_dynamic(it := config.get(key))])
    value = template.value if trigger.platform == "template" else BOOLEAN
    return combined(value, [template, named, replace(others, reads=frozenset())])


def _with_own(variables: Variables, behavior: Behavior, start: Start) -> Variables:
    given = dict(start.given)
    triggers = [start.trigger] if start.trigger else behavior.triggers
    outer, inner = behavior.variables[:-1], behavior.variables[-1:]
    for layer in outer:
        variables = _assigned(variables, layer, given, start)
    by_trigger: dict[str, list[Reading]] = {}
    for trigger in triggers:
        if isinstance(own := trigger.config.get("variables"), Mapping):
            after = _assigned(variables, own, {}, start)
            for name in own:
                by_trigger.setdefault(name, []).append(after.get(name))
    # Whichever of the two is rendered first, either value may hold.
    defaults = variables
    for layer in inner:
        variables = variables.with_({name: either(it) for name, it in by_trigger.items()})
        variables = _assigned(variables, layer, given, start, by_trigger)
    for name, readings in by_trigger.items():
        if not any(name in layer for layer in inner):
            unset = [defaults.get(name)] * (len(readings) < len(triggers))
            variables = variables.with_({name: either([*readings, *unset])})
    return variables


def _assigned(
    variables: Variables,
    layer: Mapping[str, object],
    given: Mapping[str, Reading],
    start: Start,
    also: Mapping[str, Sequence[Reading]] | None = None,
) -> Variables:
    known = dict(variables.context.variables)
    variables = Variables(replace(variables.context, variables=known), variables.built)
    for name, config in layer.items():
        options = [*(also or {}).get(name, ())]
        if name in given:
            passed = given[name]
            if not any(isinstance(it, Undefined) for it in passed.value):
                continue
            options.append(passed)
        elif start.replaces_any or name in start.unsure:
            options.append(Reading(start.others))
        known[name] = either([variables.read_variable(name, config), *options])
    return variables


ANY_CALL = Start(others=UNKNOWN)
"""The start of a script whose fields could be anything."""


def any_start(owner: str) -> Start:
    """Return the start of a run about which nothing is known."""
    return ANY_CALL if owner.startswith("script.") else Start()


def arguments_of(service: str, action: Action, *, written: bool = False) -> Start:
    """Return how a call starts a script or an automation."""
    given, rest = dict(action.fields), action.rest
    if service.startswith(("script.turn_on", "script.toggle", "automation.", "homeassistant.")):
        passed = given.get("variables", rest)
        names = [key for it in passed.value if isinstance(it, Fields) for key, _ in it.fields]
        given = {str(it): replace(passed, value=field_of(passed.value, it)) for it in names}
        rest = replace(passed, value=field_of(passed.value, object()))
    for name, it in given.items():
        if written:
            given[name] = replace(it, value=from_client(it.value))
        elif name in FOR_DISPLAY and it.value.source < Source.CLIENT and it.value != UNDEFINED:
            # Nearly every call has its own message, and would need a run of its own.
            given[name] = Reading(unknown(it.value), it.reads)
    is_open = rest.value != UNDEFINED
    return Start(
        given=tuple((key, Reading(it.value, it.reads)) for key, it in sorted(given.items())),
        others=from_client(rest.value) if written else rest.value,
        replaces_any=is_open,
    )
