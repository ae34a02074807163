"""What a plan can reach."""

from dataclasses import dataclass
from enum import StrEnum

ANY = "*"
ANY_SERVICE = "a templated service without a fixed domain (as in notify.{{ name }})"
INSTALL = "update.install"
RESTORE = "backup.restore"
"""There is no such service, but the owner's rules can name it as one."""


class Hazard(StrEnum):
    """A danger that does not depend on which device is reached."""

    UNRESOLVED = "cannot be traced and could reach a protected device"
    PAIRING = "lets a new device join the network and get its keys"
    DISRUPTIVE = "interrupts the home or loses data for good"
    FINAL = "cannot be undone"
    LARGE_STEP = "changes a controller's tuning by a large or unknown step"
    CODE = "adds or runs code"
    DISCLOSURE = "could disclose a secret or a hidden entity"
    PROTECTION = "alters what is protected or hidden"
    SYSTEM = "can update Core, the OS or the Supervisor, which always waits for a person"
    CAMERA = "uses a camera"
    FORBIDDEN = "is never open to an assistant"


@dataclass(frozen=True, kw_only=True, slots=True)
class Effect:
    """One thing that a plan does, directly or through others."""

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
    """Identifies the body that runs, so that consent to one is not consent to another."""

    def __str__(self) -> str:
        target = self.entity_id or ""
        if target.endswith(ANY):
            target = f"any {target.partition('.')[0]}"
        text = f"{self.action} on {target}" if target else self.action
        return f"{text} (through {' > '.join(self.via)})" if self.via else text
