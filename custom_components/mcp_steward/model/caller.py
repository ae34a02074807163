"""The caller of a tool, and the profiles that say what a caller may do."""

from dataclasses import dataclass
from enum import StrEnum


class Profile(StrEnum):
    """What a caller may do. Each profile includes the ones before it."""

    READ = "read"
    CONTROL = "control"
    BUILD = "build"

    def includes(self, other: Profile) -> bool:
        """Tell whether this profile may do all that the other may."""
        return _RANK[self] >= _RANK[other]


_RANK = {profile: rank for rank, profile in enumerate(Profile)}


@dataclass(frozen=True, kw_only=True, slots=True)
class Caller:
    """An MCP client, or a user or device that speaks through the LLM API."""

    id: str
    name: str
    profile: Profile
    user_id: str | None = None
    device_id: str | None = None
    parent_context_id: str | None = None
    guest: bool = False
    """Sees only what is exposed to Assist, and no configuration."""
    cameras: bool = False
    code: bool = False
    compact: bool = False
    timers: bool = False
    """Speaks through a device that can ring a timer."""
    announces: bool = False
    """Speaks to a conversation agent, in a home that has voice satellites."""

    @property
    def in_panel(self) -> bool:
        """Whether it is an administrator at work in the panel."""
        return self.id.startswith("panel:")
