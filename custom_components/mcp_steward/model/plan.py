"""Plans, which write tools return instead of acting, and the outcomes of running them."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from homeassistant.core import Context

from .effects import Effect
from .story import Story
from .values import digest


class Status(StrEnum):
    """The status of a change."""

    APPLIED = "applied"
    NEEDS_RESTART = "needs_restart"
    UNCHANGED = "unchanged"
    DRY_RUN = "dry_run"
    PENDING = "pending_approval"
    SCHEDULED = "scheduled"
    RUNNING = "running"
    UNKNOWN = "outcome_unknown"
    FAILED = "failed"
    DENIED = "denied"
    EXPIRED = "expired"
    VOID = "void"
    CANCELLED = "cancelled"

    @property
    def is_saved(self) -> bool:
        """Whether the change was made, though it may take effect only after a restart."""
        return self in (Status.APPLIED, Status.NEEDS_RESTART)


@dataclass(frozen=True, slots=True)
class Outcome:
    """The result of running a plan, as read back from the home.

    A failure raises `StewardError` instead.
    """

    status: Status
    details: Mapping[str, Any]
    record: Any = None
    """Replaces the plan's undo record, with what only the run could tell."""
    cause: str | None = None
    """Tells the owner why the change was not fully applied."""


@dataclass(frozen=True, slots=True)
class Schedule:
    """When a plan is to run. It is made again at that time, from `arguments`."""

    due: datetime
    arguments: Mapping[str, Any]


@dataclass(frozen=True, kw_only=True, slots=True)
class Plan:
    """A checked change that has not happened yet."""

    summary: str
    effects: Sequence[Effect]
    run: Callable[[Context], Awaitable[Outcome]] | None
    """None when there is nothing to do."""
    preview: Mapping[str, Any] = field(default_factory=dict)
    """What the caller is told when the plan does not run now."""
    diff: str = ""
    story: Story | None = None
    """What the owner is told. Without one, it is made from the summary."""
    payload: Any = None
    """Whatever else decides what the plan does, such as service data."""
    undoes: str | None = None
    also_undoes: Sequence[str] = ()
    """The older changes that it takes back together with that one."""
    arguments: Mapping[str, Any] | None = None
    """The arguments to plan it again from after a wait, if the request's would mean something else by then."""
    record: Any = None
    """JSON from which the change can be undone, or settled after a crash."""
    progress: Callable[[], Any] | None = None
    """Says at once how far the run is."""
    awaits: Mapping[str, Any] | None = None
    """JSON from which the next start can tell the outcome, should the run be cut short."""
    stops_us: bool = False
    """Whether it stops this server, so that no call can wait for its outcome."""
    schedule: Schedule | None = None
    guessed: Sequence[str] = ()
    """The caller's words that were no id and no exact name, and were taken for the nearest."""

    def saying(self, **notes: Any) -> Plan:
        """Return the plan with extra fields for every reply about it, whether or not it runs."""
        act = self.run

        async def run(context: Context) -> Outcome:
            assert act  # noqa: S101
            outcome = await act(context)
            return replace(outcome, details={**outcome.details, **notes})

        return replace(self, run=run if act else None, preview={**self.preview, **notes})

    @property
    def fingerprint(self) -> str:
        """A hash of what the plan does.

        An approval holds only for a plan with the same fingerprint.
        """
        effects = sorted({repr(it) for it in self.effects})
        return digest([self.summary, self.diff, self.payload, effects], size=16)
