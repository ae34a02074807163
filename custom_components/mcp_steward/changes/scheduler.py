"""Service calls that wait for their time. They are rows of the journal, so they outlast a restart."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
import time

from ..model import limits
from ..model.errors import Code, StewardError
from ..model.plan import Status
from ..model.text import Text
from .approvals import Approvals
from .journal import Change, Journal

LATE_SECONDS = 15 * 60
"""How late a call may run, if Home Assistant was not running at its time."""
# The loop's clock does not follow the wall clock, which a small computer sets after it boots.
_CLOCK_CHECK_SECONDS = 30


class Scheduler:
    """The scheduled calls.

    Taking one out has no `await`, so it is either run or cancelled, never both.
    """

    def __init__(
        self, journal: Journal, approvals: Approvals, void_if_revoked: Callable[[Change], None]
    ) -> None:
        self._void_if_revoked = void_if_revoked
        self._journal = journal
        self._approvals = approvals
        self._calls = {change.id: change for change in journal.with_status(Status.SCHEDULED)}
        self._added = asyncio.Event()

    def calls(self) -> list[Change]:
        """List the calls in the order in which they will run, after ending those of revoked clients."""
        for change in list(self._calls.values()):
            self._void_if_revoked(change)
            if change.status is Status.VOID:
                del self._calls[change.id]
        return sorted(self._calls.values(), key=lambda it: (it.due, it.at))

    def require_room(self, caller_id: str) -> None:
        """Refuse a caller that has reached its limit of scheduled calls, counting those that wait for approval."""
        held = (*self._calls.values(), *self._approvals.waiting())
        if sum(it.caller.id == caller_id for it in held if it.due) >= limits.SCHEDULED_PER_CLIENT:
            raise StewardError(
                Code.LIMIT,
                f"You have {limits.SCHEDULED_PER_CLIENT} scheduled calls, which is the limit.",
                next="Cancel some. For something that repeats, make an automation.",
            )

    def add(self, change: Change) -> None:
        """Store a call, or raise if it cannot be written to the disk."""
        self._journal.promise(replace(change, status=Status.SCHEDULED, expires=None))
        change.status, change.expires = Status.SCHEDULED, None
        self._calls[change.id] = change
        self._added.set()

    def cancel(self, change_id: str, by: str) -> Change:
        """Cancel a call in someone's name, or raise if that cannot be written to the disk."""
        if (change := self._calls.get(change_id)) is None:
            message = f"The call {change_id} is no longer scheduled."
            raise StewardError(Code.CONFLICT, message, for_owner=Text("error.decided"))
        change = replace(
            change, status=Status.CANCELLED, arguments=None, result={"cancelled_by": by}
        )
        self._journal.promise(change)
        del self._calls[change_id]
        self._journal.database.fold()
        return change

    async def take_next(self) -> Change:
        """Wait until a call is due, and claim it."""
        while True:
            first = next(iter(self.calls()), None)
            left = None if first is None else (first.due or 0) - time.time()
            if first and left is not None and left <= 0:
                return self._calls.pop(first.id)
            self._added.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(left and min(left, _CLOCK_CHECK_SECONDS)):
                    await self._added.wait()
