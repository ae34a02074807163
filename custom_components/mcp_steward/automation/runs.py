"""Working out what a run of a behavior can call, with which values, and under which conditions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.script import DEFAULT_MAX, DEFAULT_SCRIPT_MODE

from ..index.targets import TARGET_KEYS
from ..model.values import digest, strings
from .actions import Action
from .behavior import TAP, Behavior, Branch, Step, Trigger, is_dynamic
from .entity_sets import READS_ALL, EntitySet, Read
from .starts import Start, start_variables, trigger_reading
from .templates import Macros, Reading
from .templates.values import (
    BOOLEAN,
    EMPTY,
    NONE,
    UNDEFINED,
    UNKNOWN,
    WORD,
    Fields,
    Items,
    Undefined,
    Value,
    constant,
    entities,
    mapping,
    union,
    unknown,
    without_long_lists,
)
from .variables import Variables, combined, either, one_spelling, outcomes, signature

RESULT = "result:"
"""A prefix that turns a script's service into the key for its ending and its response."""
_NOT_AWAITED = ("script.turn_on", "script.turn_off", "script.toggle", "script.reload")
_SETTINGS = {"mode": DEFAULT_SCRIPT_MODE, "max": DEFAULT_MAX, "initial_state": None}
_UNROLLED = 32
_MOST_STEPS = 20_000
_NOTHING = Reading(BOOLEAN)


@dataclass(kw_only=True, eq=False)
class Run:
    """All that a run can do."""

    actions: list[Action] = field(default_factory=list)
    waits: list[tuple[Trigger | None, frozenset[Read]]] = field(default_factory=list)
    """What each `wait_for_trigger` and `wait_template` looks at."""
    result: Reading = _NOTHING
    """What decides when it ends, and with what response."""
    begins: bool = False
    """Whether its conditions can pass."""
    responds: bool = False
    state: Reading = _NOTHING
    """A derived entity's state, with all that it depends on."""
    attributes: Reading = _NOTHING
    built: Mapping[str, frozenset[str]] = field(default_factory=dict)
    too_large: bool = False

    @cached_property
    def reads(self) -> frozenset[Read]:
        """All that its actions and its result depend on."""
        parts = {id(it.reads): it.reads for action in self.actions for it in action.parts}
        return self.result.reads.union(*parts.values())

    def depending_on(self, reads: frozenset[Read]) -> dict[Step, Action]:
        """Return the steps that depend on any of the reads. One whose gate does is preferred."""
        found = {
            it.step: it
            for it in self.actions
            if any(not reads.isdisjoint(own.reads) for own in it.parts)
        }
        return found | {it.step: it for it in self.actions if not reads.isdisjoint(it.gate.reads)}


def run(owner: str, behavior: Behavior, start: Start, macros: Macros) -> Run:
    """Return what a behavior can do, by following every path through it."""
    found = Run()
    variables = start_variables(owner, behavior, start, macros)
    found.built = variables.built
    config = behavior.config if isinstance(behavior.config, Mapping) else {}
    walk = _Walk(found, start, strings(list(config.get("fields") or ())))
    triggers = [start.trigger] if start.trigger else behavior.triggers
    # A template trigger may take its entities from variables.
    fired_by = sorted(
        (signature(it.config, "id"), trigger_reading(it, variables).version) for it in triggers
    )
    settings = digest([config.get(*it) for it in _SETTINGS.items()])
    gate = Reading(BOOLEAN, version=hash((settings, *fired_by)))
    if start.commands is None:
        if not start.skips_conditions:
            gate = _both(gate, variables.check(behavior.conditions))
        found.begins = True in outcomes(gate.value)
        if found.begins:
            variables = walk.sequence(behavior.steps, variables, gate).variables
    for name in behavior.commands if start.commands is None else start.commands:
        if start.commands is not None or not start.trigger:
            own = Variables(
                replace(variables.context, others=unknown(start.others)), variables.built
            )
            walk.sequence(
                behavior.commands[name], own, replace(gate, value=BOOLEAN, version=hash(name))
            )
    if behavior.templates and start.commands is None:
        _render_entity(found, behavior, variables, gate)
    found.too_large |= any(it.too_large for it in (found.state, found.attributes, found.result))
    return found


def _render_entity(found: Run, behavior: Behavior, variables: Variables, gate: Reading) -> None:
    """Work out a derived entity's state and attributes.

    A trigger-based one also depends on its conditions, and on what its actions fetch.
    """
    rest = dict(behavior.templates)
    attributes = [rest.pop(it, None) for it in ("attributes", "icon", "picture", "name")]
    state = variables.read(rest.pop("state", None))
    others = variables.read(list(rest.values()))
    fetched = [it for action in found.actions for it in action.parts] if behavior.triggers else []
    # Another option, such as its availability, can move the state whatever the template gives.
    value = state.value if "state" in behavior.templates and not others.reads else UNKNOWN
    found.state = combined(value, [state, others, gate, found.result, *fetched])
    found.attributes = variables.read(attributes)


def _both(gate: Reading, condition: Reading, *, passes: bool = True) -> Reading:
    """Return the gate of the steps that run where a condition passes, or where it fails."""
    possible = True in outcomes(gate.value) and passes in outcomes(condition.value)
    return combined(BOOLEAN if possible else NONE, [gate, condition], passes)


@dataclass(slots=True)
class _End:
    """Where a sequence leaves a run."""

    variables: Variables
    assigned: dict[str, list[Reading]] = field(default_factory=dict)
    holdups: list[Reading] = field(default_factory=list)
    """The delays, waits and stops in it, which bear on the steps after the block too."""
    stops: bool = False
    """Whether it is sure to end the whole run."""


class _Walk:
    def __init__(self, found: Run, start: Start, declared: Iterable[str]) -> None:
        self._declared = list(declared)
        self._found = found
        self._start = start
        self._seen: set[tuple[Step, int, int]] = set()
        self._steps = 0

    def sequence(self, steps: Iterable[Step], variables: Variables, gate: Reading) -> _End:
        end, sure = _End(variables), True
        for step in steps:
            self._steps += 1
            own, is_sure = gate, step.config.get("enabled", True) is True
            if not is_sure:
                own = combined(BOOLEAN, [gate, end.variables.read(step.config["enabled"])])
            if step.kind == cv.SCRIPT_ACTION_CHECK_CONDITION:
                passes = end.variables.check(step.conditions)
                gate, sure = _both(gate, passes), sure and False not in outcomes(passes.value)
                if True not in outcomes(gate.value):
                    break
                continue
            inner = self._step(step, end.variables, own)
            end.variables = inner.variables if is_sure else _weakly(end.variables, [inner])
            for name, readings in inner.assigned.items():
                end.assigned.setdefault(name, []).extend(readings)
            if inner.holdups:
                end.holdups += inner.holdups
                gate = combined(BOOLEAN, [gate, *inner.holdups])
            if inner.stops and is_sure and self._start.trusted:
                end.stops = sure
                break
        return end

    def _step(self, step: Step, variables: Variables, gate: Reading) -> _End:
        if step.call or step.kind == cv.SCRIPT_ACTION_FIRE_EVENT:
            return self._action(step, variables, gate)
        if step.kind in (cv.SCRIPT_ACTION_VARIABLES, cv.SCRIPT_ACTION_SET_CONVERSATION_RESPONSE):
            end = _End(variables)
            config = step.config[step.kind]
            for name, it in config.items() if isinstance(config, Mapping) else ():
                reading = end.variables.read_variable(name, it)
                end.variables = end.variables.with_({name: reading})
                # After the block, it has this value only if the block has run.
                end.assigned[name] = [combined(reading.value, [reading, gate])]
            return end
        if step.kind == cv.SCRIPT_ACTION_REPEAT:
            return self._repeat(step, variables, gate)
        if step.kind == cv.SCRIPT_ACTION_PARALLEL:
            return self._until_stable(
                [(it.steps, {}) for it in step.branches], variables.later(), gate
            )
        if step.branches:
            return self._choose(step.branches, variables, gate)
        return self._holdup(step, variables, gate)

    def _holdup(self, step: Step, variables: Variables, gate: Reading) -> _End:
        """Follow a delay, a wait or a stop."""
        config, found = step.config, self._found
        later = variables.later()
        periods = [one_spelling(it, config.get(it)) for it in ("delay", "timeout")]
        parts = [variables.read(periods), gate]
        assigned: dict[str, Reading] = {}
        if step.kind == cv.SCRIPT_ACTION_WAIT_TEMPLATE:
            parts.append(later.read(config[step.kind]))
            found.waits.append((None, parts[-1].reads))
        for trigger in step.triggers:
            watched = trigger_reading(trigger, later)
            found.waits.append((trigger, watched.reads))
            # A change before the wait has begun does not end it.
            parts.append(
                Reading(BOOLEAN, version=hash((signature(trigger.config), watched.version)))
            )
            names = trigger.config.get("variables")
            for name in names if isinstance(names, Mapping) else ():
                assigned[name] = Reading(unknown(self._start.heard))
        if step.kind == cv.SCRIPT_ACTION_STOP and "response_variable" in config:
            found.responds = True
            found.result = combined(
                BOOLEAN, [found.result, variables.get(config["response_variable"])]
            )
        holdup = combined(
            BOOLEAN, parts, signature(config, cv.SCRIPT_ACTION_WAIT_FOR_TRIGGER, "stop")
        )
        if step.kind != cv.SCRIPT_ACTION_STOP or config.keys() & {"error", "response_variable"}:
            found.result = combined(BOOLEAN, [found.result, holdup])
        if step.kind in (cv.SCRIPT_ACTION_WAIT_TEMPLATE, cv.SCRIPT_ACTION_WAIT_FOR_TRIGGER):
            assigned["wait"] = replace(holdup, value=unknown(self._start.heard))
        return _End(
            later.with_(assigned),
            {name: [it] for name, it in assigned.items()},
            [holdup],
            stops=step.kind == cv.SCRIPT_ACTION_STOP,
        )

    def _action(self, step: Step, variables: Variables, gate: Reading) -> _End:
        config, call = step.config, step.call
        if call:
            name, written, wholes = (
                variables.read(call.service),
                {**call.data, **call.target},
                call.templates,
            )
        else:
            name, written = Reading(constant(str(config["event"]))), {}
            wholes = [config[it] for it in ("event_data", "event_data_template") if config.get(it)]
        fields = {str(key): variables.read(it) for key, it in written.items()}
        if call and is_dynamic([call.service, call.target]):
            name = self._never_empty(name, call.service, variables)
            fields |= {
                key: self._never_empty(fields[key], it, variables)
                for key, it in call.target.items()
            }
        rest = Reading(UNDEFINED)
        for whole in map(variables.read, wholes):
            rest = _merge(fields, rest, whole)
        shown = digest(config) if step.kind == TAP else None
        parts = [name, rest, *(fields[it] for it in sorted(fields))]
        spelt = {
            key: variables.read(one_spelling(key, it))
            for key, it in written.items()
            if key in TARGET_KEYS and not (wholes or is_dynamic(it))
        }
        alike = [name, rest, *(spelt.get(it, fields[it]) for it in sorted(fields))]
        version = hash((shown, *sorted(fields), *((it.value, it.version) for it in alike)))
        if (step, version, gate.version) not in self._seen:
            self._seen.add((step, version, gate.version))
            own = replace(
                gate, reads=gate.reads | name.reads, too_large=gate.too_large or name.too_large
            )
            action = Action(
                step=step, name=name.value, fields=fields, rest=rest, gate=own, version=version
            )
            self._found.actions.append(action)
            self._found.too_large |= any(it.too_large for it in action.parts)
        end = _End(variables.later())
        awaited = [
            it
            for it in name.value.texts or ()
            if it.startswith("script.") and it not in _NOT_AWAITED
        ]
        if call and awaited:
            ended = Read(EntitySet.of(f"{RESULT}{it}" for it in awaited))
            goes_on = bool(config.get("continue_on_error"))
            end.holdups.append(Reading(BOOLEAN, frozenset({ended}), hash((goes_on, *awaited))))
            self._found.result = combined(
                BOOLEAN, [self._found.result, Reading(BOOLEAN, frozenset({ended}))]
            )
        if isinstance(variable := config.get("response_variable"), str):
            # A response tells of the entities that were asked.
            asked = (
                frozenset(map(Read, entities(fields["entity_id"].value)))
                if "entity_id" in fields
                else frozenset()
            )
            response = combined(
                unknown(*(it.value for it in parts)),
                [*parts, *end.holdups, Reading(BOOLEAN, asked)],
            )
            end.variables, end.assigned = (
                end.variables.with_({variable: response}),
                {variable: [response]},
            )
        return end

    def _never_empty(self, found: Reading, config: Any, variables: Variables) -> Reading:
        """Read an empty service or target again, taking undeclared names as unknown.

        Their values may come from somewhere that we do not see.
        """
        if found.value != EMPTY:
            return found
        known = {**dict.fromkeys(self._declared, Reading(UNDEFINED)), **variables.context.variables}
        return Variables(replace(variables.context, variables=known, others=UNKNOWN)).read(config)

    def _choose(self, branches: Sequence[Branch], variables: Variables, gate: Reading) -> _End:
        ends = []
        for branch in branches:
            passes = variables.check(branch.conditions)
            if True not in outcomes(passes.value):
                continue
            ends.append(self.sequence(branch.steps, variables, _both(gate, passes)))
            gate = _both(gate, passes, passes=False)
            if True not in outcomes(gate.value):
                break
        end = _joined(variables, ends)
        end.stops = bool(ends) and all(it.stops for it in ends)
        return end

    def _repeat(self, step: Step, variables: Variables, gate: Reading) -> _End:
        config, (body,) = step.config[step.kind], step.branches
        config = config if isinstance(config, Mapping) else {}
        listed = variables.read_variable("repeat", config.get("for_each"))
        variables = variables.later()

        def passing(item: Value) -> dict[str, Reading]:
            fields = {"item": item, "index": WORD, "first": BOOLEAN, "last": BOOLEAN}
            return {"repeat": replace(listed, value=mapping(fields))}

        whole = listed.value.options[0]
        if "for_each" not in config:
            items: Sequence[Value] = [UNDEFINED]
        elif (
            len(listed.value.options) == 1
            and isinstance(whole, Items)
            and len(whole.items) <= _UNROLLED
        ):
            items = whole.items
        else:
            lists = (
                union(it.items) if isinstance(it, Items) else unknown(Value(it))
                for it in listed.value
            )
            items = [without_long_lists(union(lists))]
        # The variables that the body assigns may be in the conditions too, so those prove nothing.
        tests = variables.with_(passing(UNKNOWN)).check(body.conditions)
        rounds = combined(
            BOOLEAN, [variables.read(config.get("count")), tests, listed], "until" in config
        )
        bodies = [(body.steps, passing(it)) for it in items if it.options]
        end = self._until_stable(bodies, variables, combined(BOOLEAN, [gate, rounds]))
        if body.conditions:
            again = end.variables.with_(passing(UNKNOWN)).check(body.conditions)
            end.holdups.append(combined(BOOLEAN, [rounds, again]))
            if again.reads - tests.reads:
                self._until_stable(bodies, end.variables, combined(BOOLEAN, [gate, rounds, again]))
        return end

    def _until_stable(
        self,
        bodies: Sequence[tuple[Sequence[Step], Mapping[str, Reading]]],
        variables: Variables,
        gate: Reading,
    ) -> _End:
        """Run sequences that can each see what any has assigned: a loop's passes, or parallel ones."""
        start = variables
        for number in range(3):
            if self._steps > _MOST_STEPS:
                # One pass in which every variable can be anything stands for all.
                self._found.too_large = True
                wide = Reading(UNKNOWN, frozenset({READS_ALL}), too_large=True)
                context = replace(
                    start.context,
                    variables=dict.fromkeys(start.context.variables, wide),
                    others=UNKNOWN,
                )
                ends = [
                    self.sequence(steps, Variables(context, start.built), gate)
                    for steps in {id(it): it for it, _ in bodies}.values()
                ]
                return _joined(Variables(context, start.built), ends)
            end = _joined(
                variables, [self.sequence(steps, start.with_(own), gate) for steps, own in bodies]
            )
            changed = {
                name: it
                for name in end.assigned
                if not _holds(start.get(name), it := end.variables.get(name))
            }
            if not changed:
                break
            if number:
                changed = {
                    name: replace(it, value=union([unknown(it.value), it.value]))
                    for name, it in changed.items()
                }
            start = start.with_(
                {name: either([start.get(name), it]) for name, it in changed.items()}
            )
        return end


def _holds(old: Reading, new: Reading) -> bool:
    return {*new.value} <= {*old.value} and new.reads <= old.reads


def _merge(fields: dict[str, Reading], rest: Reading, whole: Reading) -> Reading:
    """Add what a template for whole data gives to the fields, and return what other fields can be."""
    known = [it for it in whole.value if isinstance(it, Fields)]
    others = [it.rest for it in known]
    others += [unknown(Value(it)) for it in whole.value if not isinstance(it, (Fields, Undefined))]
    for key in dict.fromkeys([*fields, *(str(key) for it in known for key, _ in it.fields)]):
        values = [dict(it.fields).get(key, it.rest) for it in known] + others[len(known) :]
        own = [fields[key]] if key in fields else [rest] * (rest.value != UNDEFINED)
        fields[key] = either([*own, replace(whole, value=union(values or [UNDEFINED]))])
    return combined(union([rest.value, *others]), [rest, whole])


def _weakly(variables: Variables, ends: Sequence[_End]) -> Variables:
    """Merge the variables of blocks that may or may not have run to their ends."""
    names = dict.fromkeys(name for it in ends for name in it.assigned)
    after = {
        name: either(
            [variables.get(name), *(own for it in ends for own in it.assigned.get(name, ()))]
        )
        for name in names
    }
    acted = any(it.variables.context.assumption != variables.context.assumption for it in ends)
    return (variables.later() if acted else variables).with_(after)


def _joined(variables: Variables, ends: Sequence[_End]) -> _End:
    end = _End(_weakly(variables, ends), holdups=[own for it in ends for own in it.holdups])
    for it in ends:
        for name, readings in it.assigned.items():
            end.assigned.setdefault(name, []).extend(readings)
    return end
