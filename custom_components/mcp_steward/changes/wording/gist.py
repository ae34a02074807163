"""What an automation does, in one line of a chosen length."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from homeassistant.helpers import config_validation as cv

from ...automation.behavior import Step, nested
from ...automation.parser import parse_automation
from ...const import HIDDEN
from ...model.text import Text
from ...policy.scope import CallerScope
from .calls import call_words
from .clauses import Clauses
from .names import Names, first_few

_DECIDING = (cv.SCRIPT_ACTION_CHOOSE, cv.SCRIPT_ACTION_IF, cv.SCRIPT_ACTION_CHECK_CONDITION)
_MOST_WORDED = 40


class _VisibleNames(Names):
    """Never looks up the name of what is hidden from the caller."""

    def __init__(self, scope: CallerScope) -> None:
        super().__init__(scope.registries)
        self._scope = scope

    def find(self, identifier: str) -> str | None:
        if self._scope.conceal(identifier) == HIDDEN:
            return HIDDEN
        name = super().find(identifier)
        return name and self._scope.scrub(name)

    def things(self, identifiers: Any) -> list[str]:
        """Name the first entity and count the rest, since a long list would fill the line."""
        return first_few(super().things(identifiers), 1)


@dataclass(frozen=True, slots=True)
class _Clauses:
    """The first of some triggers, conditions or actions in words, and how many more there are."""

    words: Sequence[str]
    more: int

    def joined(self, separator: str, room: int) -> str:
        """Write the first, and as many others as fit. The rest are counted."""
        count = 1
        while count < len(self.words) and len(separator.join(self.words[: count + 1])) <= room:
            count += 1
        text, left = separator.join(self.words[:count]), len(self.words[count:]) + self.more
        return shortened(text, room) + f" (+{left} more)" * bool(left)


@dataclass(frozen=True, slots=True)
class Gist:
    """An automation's triggers, conditions and actions, in the words that the owner is shown."""

    triggers: _Clauses
    conditions: _Clauses
    actions: _Clauses
    branches: bool
    targets: frozenset[str]
    """The names of what it commands. A call without a target stands as its service."""

    def is_told_by(self, name: str) -> bool:
        """Tell whether the automation's name already says all that it commands."""
        return bool(self.targets) and all(it.lower() in name.lower() for it in self.targets)

    def line(self, room: int) -> str:
        """Write it with about so many characters for each of its parts."""
        parts = [f"when {self.triggers.joined(' or ', room)}"] if self.triggers.words else []
        if self.conditions.words:
            parts.append(f"if {self.conditions.joined(' and ', room)}")
        return f"{', '.join(parts)} {self.effect(room)}".lstrip()

    def effect(self, room: int) -> str:
        """Write only what it does."""
        return f"→ {'by case: ' * self.branches}{self.actions.joined('; ', room) or 'no action'}"


def gist_of(scope: CallerScope, config: Any) -> Gist:
    """Word an automation, whose config must be redacted."""
    names, behavior = _VisibleNames(scope), parse_automation(config)
    clauses, steps = Clauses(names, behavior), list(nested(behavior.steps))
    acting = [it for it in steps if it.call or it.kind == cv.SCRIPT_ACTION_FIRE_EVENT]

    def worded(words: Iterable[str], parts: Sequence[Any]) -> _Clauses:
        unique = dict.fromkeys(it for _, it in zip(range(_MOST_WORDED), words, strict=False))
        return _Clauses([scope.scrub(str(it)) for it in unique], len(parts[_MOST_WORDED:]))

    return Gist(
        worded(map(clauses.trigger, behavior.triggers), behavior.triggers),
        worded(map(clauses.condition, behavior.conditions), behavior.conditions),
        worded((_action(names, it) for it in acting), acting),
        any(it.kind in _DECIDING for it in steps),
        frozenset(
            name
            for step in acting[:_MOST_WORDED]
            if step.call
            for name in names.targets(step.call.target) or [step.call.service]
        ),
    )


def _action(names: Names, step: Step) -> str:
    """Word what is done to what, without the further fields of a call."""
    if step.call is None:
        return Text("step.event", event=names.value(step.config[step.kind]))
    words = call_words(names, step.call, brief=True)
    if isinstance(words, Text) and words.key == "call.with":
        words = words.values["call"]
    # Where there is no plain verb, a model is better served by the service's own name.
    if isinstance(words, Text) and words.key in ("call.other", "call.other_on"):
        targets = ", ".join(words.values.get("targets", ()))
        return f"{step.call.service} on {targets}" if targets else step.call.service
    return words


def shortened(text: str, most: int) -> str:
    """Cut a text, which must have been scrubbed: half of a secret is no longer recognised."""
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"
