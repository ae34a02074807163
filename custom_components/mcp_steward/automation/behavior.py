"""The parsed form of an automation, a script, a scene or a derived entity."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
import re
from typing import Any

from homeassistant.helpers.template import is_template_string

from ..model.trees import Path, leaves
from ..model.values import digest, strings

_LARGE = 4000
_TRIGGERS_APART = 12
_TRIGGER_ID = re.compile(r"""\s*\{\{\s*trigger\.id\s*==\s*(['"])([\w -]+)\1\s*\}\}\s*""")
RUNNABLE = ("automation", "script")
SCENE_STATE, TAP = "scene_state", "tap"
"""Kinds of step: one entity of a scene, and the action of a card."""


def trigger_id_in(template: Any) -> str | None:
    """Return the id in `{{ trigger.id == 'id' }}`, which is another way to write a trigger condition."""
    found = _TRIGGER_ID.fullmatch(template) if isinstance(template, str) else None
    return found[2] if found else None


def is_dynamic(value: Any) -> bool:
    """Tell whether a template stands anywhere in the value."""
    return any(map(is_template_string, strings(value)))


@dataclass(frozen=True, slots=True, eq=False)
class Trigger:
    """One trigger, taken from a list of triggers that may be nested."""

    platform: str
    config: Mapping[str, Any]
    path: Path
    index: int

    @property
    def id(self) -> str:
        """What `trigger.id` gives."""
        return str(self.config.get("id", self.index))


@dataclass(frozen=True, slots=True, eq=False)
class Condition:
    """One condition, with the shorthand forms written out."""

    kind: str
    config: Mapping[str, Any]
    path: Path
    inner: Sequence[Condition] = ()
    """The parts of `and`, `or` and `not`."""


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    """A service call as it is written. Any part of it may be a template."""

    service: str
    target: Mapping[str, Any] = field(default_factory=dict)
    data: Mapping[str, Any] = field(default_factory=dict)
    templates: Sequence[Any] = ()
    """Templates that give a whole target or whole data."""


@dataclass(frozen=True, slots=True, eq=False)
class Branch:
    """Steps that run if some conditions hold."""

    steps: Sequence[Step]
    conditions: Sequence[Condition] = ()


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Step:
    """One action that is not disabled."""

    kind: str
    """As Home Assistant's `determine_script_action` names it."""
    config: Mapping[str, Any]
    path: Path
    call: Call | None = None
    """Also for a device action and for a scene."""
    conditions: Sequence[Condition] = ()
    triggers: Sequence[Trigger] = ()
    branches: Sequence[Branch] = ()


def nested(steps: Iterable[Step]) -> Iterator[Step]:
    """Yield the steps, each followed by those inside it."""
    for step in steps:
        yield step
        for branch in step.branches:
            yield from nested(branch.steps)


@dataclass(frozen=True, kw_only=True, eq=False)
class Behavior:
    """What an entity does: its triggers, conditions and steps, or how its state is derived."""

    config: Any = None
    """As written, with its blueprint filled in. A template entity has its block's keys too."""
    variables: Sequence[Mapping[str, Any]] = ()
    """From the outermost to the innermost."""
    triggers: Sequence[Trigger] = ()
    conditions: Sequence[Condition] = ()
    steps: Sequence[Step] = ()
    """They run when it is triggered, started or, for a scene, turned on."""
    commands: Mapping[str, Sequence[Step]] = field(default_factory=dict)
    """The actions of a template entity, such as `turn_on`."""
    states: Mapping[str, str | None] = field(default_factory=dict)
    """The states that a scene brings its entities to."""
    members: Sequence[str] = ()
    """The entities to which it passes each command, as a group does."""
    wrapped: Sequence[str] = ()
    """The entities that it commands in their own domain, such as the switch behind a `switch_as_x` lock."""
    regulates: bool = False
    """Whether it commands what it wraps when a source changes, as a thermostat does."""
    sources: Sequence[str] = ()
    """Entity ids, `person.*` or `*`, from which its state is derived."""
    templates: Mapping[str, Any] = field(default_factory=dict)
    """The options from which its state and attributes are rendered."""
    unreadable: bool = False
    """Home Assistant keeps it in a way that we do not know, so it may read and do anything."""
    identity: Any = None
    """The data that `digest` hashes, so that an approval holds only while it is unchanged."""

    @cached_property
    def digest(self) -> str:
        """A hash of what it does. It is part of stored approvals, so its form must not change."""
        return digest(self.identity or [{}, None, self.states])

    @cached_property
    def is_large(self) -> bool:
        """Whether working out a run of it can take more than a few milliseconds."""
        return sum(map(len, strings(self.config))) > _LARGE

    @cached_property
    def branches_on_trigger(self) -> bool:
        """Whether conditions test the trigger's id, and the triggers are few enough to analyze one by one."""
        return (
            0 < len(self.triggers) <= _TRIGGERS_APART
            and not self.commands
            and any(
                (path[-1] == "condition" and it == "trigger") or trigger_id_in(it) is not None
                for path, it in leaves(self.config)
            )
        )

    @property
    def is_derived(self) -> bool:
        """Whether its state follows that of other entities."""
        return bool(self.sources or self.templates)

    def all_steps(self) -> Iterator[Step]:
        """Yield every step, at any depth."""
        for steps in (self.steps, *self.commands.values()):
            yield from nested(steps)


@dataclass(frozen=True, slots=True)
class Revision:
    """A behavior before and after a change. None means that it is absent or turned off."""

    owner: str
    before: Behavior | None
    after: Behavior | None
    by_owner: bool = False
    """Whether the new steps are the owner's own, which the change only lets run."""
    interrupts: bool = False
    """Whether a run that is under way is cut short."""
    touches_secret: bool = False
    """Whether it may read or guess a secret. It is then judged as all new, with unknown variables."""
    on_tap: bool = False
    """Whether a person starts it from a dashboard, so that only an opening matters."""
