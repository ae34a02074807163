"""Effects: the things that a plan does, directly or indirectly, which the policy judges."""

from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import Any

ANY = "*"
ANY_SERVICE = "a templated service without a fixed domain (as in notify.{{ name }})"
INSTALL = "update.install"
PUBLISH = "mqtt.publish"
RESTORE = "backup.restore"
"""There is no such service, but the owner's rules can name it as one."""


class Hazard(StrEnum):
    """A danger that does not depend on which device is reached."""

    UNRESOLVED = "cannot be traced and could reach a protected device"
    UNREADABLE = "cannot be read in this version of Home Assistant, so it could do anything"
    PAIRING = "lets a new device join the network and get its keys"
    KEYS = "reads the network's keys and replaces its stored backup"
    DISRUPTIVE = "interrupts the home or loses data for good"
    FINAL = "cannot be undone"
    LARGE_STEP = "changes a controller's tuning by a large or unknown step"
    CODE = "adds or runs code"
    DISCLOSURE = "could disclose a secret or a hidden entity"
    PROTECTION = "alters what is protected or hidden"
    LOCKED = "the owner has locked this scenario"
    SYSTEM = "can update Core, the OS or the Supervisor, which always waits for a person"
    CAMERA = "uses a camera"
    FORBIDDEN = "is never open to an assistant"


class Cause(Enum):
    """How a client's request leads to an effect."""

    CALLED = auto()
    """The client calls it."""
    WRITTEN = auto()
    """The client writes it into a config."""
    STARTED = auto()
    """The owner wrote it, and the client runs that script or directly sets that automation off."""
    FOLLOWING = auto()
    """The owner wrote it, and it lies further along a route."""
    PERMITTED = auto()
    """The client only changes a condition of it, or offers it to a person to tap."""

    @property
    def is_own(self) -> bool:
        """Whether the client itself has chosen the effect."""
        return self in (Cause.CALLED, Cause.WRITTEN)


class Fate(StrEnum):
    """What an edit does to a step that is there already."""

    RETIMED = "changes when or whether this runs"
    REMOVED = "keeps this from running"
    INTERRUPTED = "ends a run that is under way, and that could still do this"


NOT_RUN = (Fate.REMOVED, Fate.INTERRUPTED)
"""The fates by which a step does not run."""


@dataclass(frozen=True, kw_only=True, slots=True)
class OutsideCall:
    """A call whose effect Home Assistant cannot see."""

    service: str
    topics: tuple[str, ...] = ()
    """For `mqtt.publish`, with `*` for what a template fills in."""
    word: str | None = None
    """The word in it that makes it look like an opening."""

    @property
    def names(self) -> tuple[str, ...]:
        """The names under which the owner can mark this call as protected."""
        return tuple(f"{self.service} {it}" for it in self.topics) or (self.service,)


@dataclass(frozen=True, kw_only=True, slots=True)
class Effect:
    """One thing that a plan does, directly or through others.

    Its `repr` goes into stored approvals, so a field that only says how to judge it stays out of that.
    """

    action: str
    """A service such as `lock.unlock`, or words for a change of configuration."""
    entity_id: str | None = None
    """`switch.*` stands for a target that only a run would tell."""
    state: str | None = None
    """The state that the entity ends in, where that is known."""
    kind: str | None = None
    subject: str | None = None
    """The entity whose configuration changes, which is not a command to it."""
    hazard: Hazard | None = None
    via: tuple[str, ...] = ()
    """The groups, scripts, scenes and automations on the way, outermost first."""
    behind: tuple[str, ...] = ()
    """The wrappers whose own command this is, as a relay's is for the door that it opens."""
    digest: str = ""
    """Identifies the config that runs, so that consent to one is not consent to another."""
    cause: Cause = field(default=Cause.CALLED, repr=False)
    fate: Fate | None = field(default=None, repr=False)
    outside: OutsideCall | None = field(default=None, repr=False)
    supplied: bool = field(default=False, repr=False)
    """Whether the client supplies its command, or picks a picture's file or recipient."""
    guessed: bool = field(default=False, repr=False)
    """Whether it is only one of the things that a template could pick."""
    remark: bool = field(default=False, repr=False)
    """Whether it is no real effect, and its `action` is only a note for the reply."""
    data: Any = field(default=None, repr=False)
    """The `Value` of its service data. It is only worked out while a rule limits a value."""
    verb: str | None = field(default=None, repr=False)
    """For an edit: `create`, `change`, `rename`, `configure` (an integration) or `delete`."""

    def __str__(self) -> str:
        target = self.entity_id or ""
        if target.endswith(ANY):
            target = f"any {target.partition('.')[0]}"
        text = f"{self.action} on {target}" if target else self.action
        text = (
            f"possibly {text}"
            if self.guessed and not (self.entity_id or "").endswith(ANY)
            else text
        )
        text = f"{text} (through {' > '.join(self.via)})" if self.via else text
        return f"{self.fate}: {text}" if self.fate else text
