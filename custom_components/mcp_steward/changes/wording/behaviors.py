"""Words for what an edit alters in an automation, a script or a scene."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from homeassistant.helpers import config_validation as cv

from ...automation.behavior import Behavior, Branch, Step
from ...model.story import How, Line
from ...model.text import Text, any_of
from ...model.values import digest
from ...yamledit import differences
from .calls import call_words
from .clauses import Clauses, trigger_ids
from .names import Names, duration, spaced

_FEW = 3
"""The most triggers, or conditions, that a sentence about a step repeats."""
_SHORT = 5


@dataclass(frozen=True, slots=True)
class _Part:
    """A trigger, a condition, or a step that holds no others."""

    words: str
    mark: str
    """Equal for two parts that are written alike."""
    sort: Any = None
    """Equal for two parts of which one may be an edit of the other."""
    triggers: tuple[str, ...] = ()
    """The triggers that a branch narrows a step to."""
    guards: tuple[str, ...] = ()
    """The branches and loops that a step is in, outermost first."""
    guard_mark: str = ""


class _Outline:
    """An automation or a script before or after an edit, flattened into lists."""

    def __init__(self, names: Names, behavior: Behavior | None) -> None:
        self._names, self._behavior = names, behavior or Behavior()
        self._clauses = clauses = Clauses(names, self._behavior)
        self.triggers = [
            _Part(clauses.trigger(it), _mark(it.config)) for it in self._behavior.triggers
        ]
        self.conditions = [
            _Part(clauses.condition(it), _mark(it.config)) for it in self._behavior.conditions
        ]
        self.steps = list(self._flat(self._behavior.steps, _Part("", "")))

    def _flat(self, steps: Sequence[Step], within: _Part) -> Iterator[_Part]:
        for step in steps:
            if not step.branches:
                sort = (step.call.service, step.call.target) if step.call else step.kind
                mark = _mark(step.config) + (digest(step.call.data) if step.call else "")
                yield replace(within, words=self._step(step), mark=mark, sort=sort)
            for branch in step.branches:
                yield from self._flat(branch.steps, self._entering(step, branch, within))

    def _entering(self, step: Step, branch: Branch, within: _Part) -> _Part:
        """Return the context of a branch's steps: `within`, and what decides whether the branch runs."""
        if step.kind in (cv.SCRIPT_ACTION_SEQUENCE, cv.SCRIPT_ACTION_PARALLEL):
            return within
        is_loop = step.kind == cv.SCRIPT_ACTION_REPEAT
        is_rest = not is_loop and branch is step.branches[-1]
        deciding = step.branches if is_rest else [branch]
        tests = [it for own in deciding for it in own.conditions]
        rounds = [step.config[step.kind].get(it) for it in ("count", "for_each") if is_loop]
        mark = digest([within.guard_mark, is_rest, rounds, [it.config for it in tests]])
        marked = replace(within, guard_mark=mark)
        if is_loop:
            guard = self._loop(step.config[step.kind], branch)
        elif is_rest and len(step.branches) > 2:
            guard = Text("guard.otherwise")
        elif is_rest:
            guard = Text("guard.unless", conditions=[*map(self._clauses.condition, tests)])
        else:
            for test in list(tests):
                ids = trigger_ids(test) or ()
                if started := [it for it in self._behavior.triggers if it.id in ids]:
                    marked = replace(marked, triggers=tuple(map(self._clauses.trigger, started)))
                    tests.remove(test)
            if not tests:
                return marked
            guard = Text("guard.if", conditions=[*map(self._clauses.condition, tests)])
        return replace(marked, guards=(*within.guards, guard))

    def _loop(self, config: Mapping[str, Any], branch: Branch) -> str:
        if "count" in config:
            return Text("guard.times", times=self._names.value(config["count"]))
        if "for_each" in config:
            return Text("guard.each", items=self._names.value(config["for_each"]))
        key = "guard.while" if "while" in config else "guard.until"
        return Text(key, conditions=[*map(self._clauses.condition, branch.conditions)])

    def _step(self, step: Step) -> str:  # noqa: PLR0911
        clauses, value = self._clauses, step.config.get(step.kind)
        if step.call:
            return call_words(self._names, step.call)
        match step.kind:
            case cv.SCRIPT_ACTION_DELAY:
                return Text("step.delay", duration=duration(value))
            case cv.SCRIPT_ACTION_CHECK_CONDITION:
                return Text("step.check", conditions=[*map(clauses.condition, step.conditions)])
            case cv.SCRIPT_ACTION_WAIT_FOR_TRIGGER:
                return Text("step.wait", until=any_of([*map(clauses.trigger, step.triggers)]))
            case cv.SCRIPT_ACTION_WAIT_TEMPLATE:
                return Text("step.wait", until=clauses.template(value))
            case cv.SCRIPT_ACTION_FIRE_EVENT:
                return Text("step.event", event=self._names.value(value))
            case cv.SCRIPT_ACTION_VARIABLES if isinstance(value, Mapping):
                return Text("step.variables", names=[*map(spaced, value)])
            case cv.SCRIPT_ACTION_SET_CONVERSATION_RESPONSE:
                return Text("step.answer", answer=self._names.value(value))
            case cv.SCRIPT_ACTION_STOP:
                return Text("step.stop")
        return Text("step.other", what=spaced(step.kind))

    def occasion(self, step: _Part) -> str:
        """Say when a step runs."""
        triggers = list(step.triggers) or [it.words for it in self.triggers]
        if len(triggers) > _FEW and not step.triggers:
            parts: list[str] = [Text("guard.triggers", count=len(triggers))]
        else:
            parts = [
                Text("guard.when", triggers=any_of(triggers)) if triggers else Text("guard.run")
            ]
        if len(self.conditions) > _FEW:
            parts.append(Text("guard.conditions", count=len(self.conditions)))
        elif self.conditions:
            parts.append(Text("guard.if", conditions=[it.words for it in self.conditions]))
        return Text("list.comma", items=[*parts, *step.guards])

    def sentences(self, key: str, how: How, steps: Sequence[_Part]) -> Iterator[Line]:
        """Describe steps in sentences, joining a few that run on the same occasion."""
        for _, group in groupby(steps, lambda it: (it.triggers, it.guards)):
            own = list(group)
            for start in range(0, len(own), _SHORT):
                words = [it.words for it in own[start : start + _SHORT]]
                if start:
                    yield Line(how, Text("line.then", steps=words))
                else:
                    yield Line(how, Text(key, occasion=self.occasion(own[0]), steps=words))


def _mark(config: Any) -> str:
    return digest(config, 12)


def behavior_lines(names: Names, before: Behavior | None, after: Behavior | None) -> list[Line]:
    """Say what an object will do that it did not, and what it will no longer do.

    None means that it does not exist.
    """
    old, new = _Outline(names, before), _Outline(names, after)
    if before is None:
        return [*_long_lists(new, How.ADDED), *new.sentences("line.will", How.ADDED, new.steps)]
    if after is None:
        return list(old.sentences("line.no_longer", How.REMOVED, old.steps))
    lines = [
        *_clause_lines("trigger", old.triggers, new.triggers),
        *_clause_lines("condition", old.conditions, new.conditions),
    ]
    steps = list(_step_lines(old, new))
    if lines and not steps and len(new.steps) <= 2 * _SHORT:
        # A new trigger means little to someone who does not remember what it sets off.
        steps = list(new.sentences("line.will", How.DOES, new.steps))
    return lines + steps


def _long_lists(outline: _Outline, how: How) -> Iterator[Line]:
    """List the triggers and conditions that are too many for the sentences about steps."""
    for name, parts in (("trigger", outline.triggers), ("condition", outline.conditions)):
        if len(parts) > _FEW:
            yield from (Line(how, Text(f"line.{name}", clause=it.words)) for it in parts)


def _clause_lines(name: str, old: Sequence[_Part], new: Sequence[_Part]) -> Iterator[Line]:
    was, now = ({it.mark for it in side} for side in (old, new))
    gone, come = [it for it in old if it.mark not in now], [it for it in new if it.mark not in was]
    if len(gone) == len(come) == 1 and gone[0].words != come[0].words:
        words = Text(f"line.{name}_changed", old=gone[0].words, new=come[0].words)
        yield Line(How.CHANGED, words)
        return
    reworded = {it.words for it in gone} & {it.words for it in come}
    for part in come:
        if part.words in reworded:
            yield Line(How.CHANGED, Text(f"line.{name}_details", clause=part.words))
        else:
            yield Line(How.ADDED, Text(f"line.{name}_added", clause=part.words))
    for part in (it for it in gone if it.words not in reworded):
        yield Line(How.REMOVED, Text(f"line.{name}_removed", clause=part.words))


def _step_lines(old: _Outline, new: _Outline) -> Iterator[Line]:
    marks = ([(it.mark, it.guard_mark, it.guards) for it in side.steps] for side in (old, new))
    gone, come = list[_Part](), list[_Part]()
    for start, end, new_start, new_end in differences(*marks):
        gone += old.steps[start:end]
        come += new.steps[new_start:new_end]
    moved = _take_pairs(gone, come, lambda it: it.mark)
    edited = _take_pairs(gone, come, lambda it: digest([it.sort, it.guard_mark]))
    yield from new.sentences("line.also", How.ADDED, come)
    yield from old.sentences("line.no_longer", How.REMOVED, gone)
    for was, now in edited:
        if was.words == now.words:
            yield Line(How.CHANGED, Text("line.step_details", step=now.words))
        else:
            occasion = new.occasion(now)
            words = Text("line.instead", occasion=occasion, old=was.words, new=now.words)
            yield Line(How.CHANGED, words)
    for _, group in groupby(moved, lambda pair: [(it.guard_mark, it.guards) for it in pair]):
        pairs = list(group)
        (was, now), steps = pairs[0], [it.words for _, it in pairs]
        if (was.triggers, was.guards) != (now.triggers, now.guards):
            words = Text("line.retimed", steps=steps, old=old.occasion(was), new=new.occasion(now))
        elif was.guard_mark != now.guard_mark:
            words = Text("line.guard_details", steps=steps)
        else:
            words = Text("line.moved", steps=steps)
        yield Line(How.CHANGED, words)


def _take_pairs(
    gone: list[_Part], come: list[_Part], key: Callable[[_Part], str]
) -> list[tuple[_Part, _Part]]:
    """Take out of both lists the parts that have a counterpart in the other."""
    waiting: dict[Any, list[_Part]] = {}
    for part in reversed(gone):
        waiting.setdefault(key(part), []).append(part)
    pairs = [(own.pop(), it) for it in come if (own := waiting.get(key(it)))]
    for parts, side in ((gone, 0), (come, 1)):
        taken = {id(it[side]) for it in pairs}
        parts[:] = [it for it in parts if id(it) not in taken]
    return pairs
