"""Changes that wait for a person."""

from dataclasses import replace
import time

from ..model import limits
from ..model.errors import Code, StewardError
from ..model.plan import Status
from .database import NotWrittenError
from .journal import Change, Journal

CALL_SECONDS = 10 * 60
EDIT_SECONDS = 7 * 86400


class Approvals:
    """The waiting changes. Taking one out does not yield, so only one decision ever gets it."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._waiting = {change.id: change for change in journal.with_status(Status.PENDING)}

    def waiting(self) -> list[Change]:
        """List them, oldest first, after dropping those whose time is over."""
        for change in list(self._waiting.values()):
            if (change.expires or 0) <= time.time():
                self.close(change, Status.EXPIRED)
        return list(self._waiting.values())

    def park(self, change: Change, seconds: float) -> Change:
        """Store a change. A caller that repeats itself gets the one that already waits."""
        own = [it for it in self.waiting() if it.caller.id == change.caller.id]
        if same := next((it for it in own if it.fingerprint == change.fingerprint), None):
            return same
        if len(own) >= limits.WAITING_PER_CLIENT:
            raise StewardError(
                Code.LIMIT,
                (
                    f"{len(own)} of your changes already wait for approval. Ask the owner to "
                    "decide on them."
                ),
            )
        change.expires = change.at + seconds
        self._journal.promise(change)
        self._waiting[change.id] = change
        return change

    def take(self, change_id: str) -> Change:
        """Claim a waiting change for a decision."""
        self.waiting()
        if change := self._waiting.pop(change_id, None):
            return change
        if known := self._journal.get(change_id):
            status = "being decided" if known.status is Status.PENDING else known.status
            raise StewardError(Code.CONFLICT, f"That change no longer waits: it is {status}.")
        raise StewardError(Code.NOT_FOUND, f"No change '{change_id}'.")

    def begin(self, change: Change, record: object) -> None:
        """Let an approved change run. Unless that is on the disk it waits on, or it could run twice."""
        try:
            self._journal.promise(
                replace(change, status=Status.RUNNING, arguments=None, expires=None), record
            )
        except NotWrittenError:
            change.decided_by = None
            self._waiting[change.id] = change
            raise
        change.status, change.arguments, change.expires = Status.RUNNING, None, None
        self._journal.database.fold()

    def close(self, change: Change, status: Status) -> None:
        """End the wait, and wipe the arguments that were kept for it."""
        self._waiting.pop(change.id, None)
        change.status, change.arguments, change.expires = status, None, None
        self._journal.save(change, durable=True)
        self._journal.database.fold()
