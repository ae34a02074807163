"""Changes that wait for a person."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
import time

from ..model import limits
from ..model.errors import Code, StewardError
from ..model.plan import Status
from ..model.text import Text
from .database import NotWrittenError
from .journal import Change, Journal

CALL_SECONDS = 10 * 60
EDIT_SECONDS = 7 * 86400


def _is_same(one: Change, other: Change) -> bool:
    """Tell whether two waiting changes are the same request.

    Their due times may differ a little, as when "in 20 minutes" is repeated.
    """
    return one.fingerprint == other.fingerprint and abs((one.due or 0) - (other.due or 0)) < 60


class Approvals:
    """The changes that wait for approval.

    Taking one out has no `await`, so only one decision ever gets it.
    """

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._waiting = {change.id: change for change in journal.with_status(Status.PENDING)}

    def waiting(self) -> list[Change]:
        """List the waiting changes, oldest first, after dropping those that have expired."""
        for change in list(self._waiting.values()):
            if (change.expires or 0) <= time.time():
                self.close(change, Status.EXPIRED)
        return list(self._waiting.values())

    def park(self, change: Change, seconds: float) -> Change:
        """Store a change to wait for approval.

        A repeated request gets the change that already waits.
        """
        own = [it for it in self.waiting() if it.caller.id == change.caller.id]
        if same := next((it for it in own if _is_same(it, change)), None):
            return same
        if len(own) >= limits.WAITING_PER_CLIENT:
            raise StewardError(
                Code.LIMIT,
                (
                    f"{len(own)} of your changes already wait for approval. Ask the owner to "
                    "decide on them."
                ),
            )
        # A scheduled call can be approved until its time.
        change.expires = max(change.at + seconds, min(change.due or 0, change.at + EDIT_SECONDS))
        self._journal.promise(change)
        self._waiting[change.id] = change
        return change

    def take(self, change_id: str) -> Change:
        """Claim a waiting change for a decision."""
        self.waiting()
        if change := self._waiting.pop(change_id, None):
            return change
        if self._journal.get(change_id):
            raise StewardError(Code.CONFLICT, Text("error.decided"))
        raise StewardError(Code.NOT_FOUND, Text("error.no_change"))

    @contextmanager
    def waiting_on_failure(self, change: Change) -> Iterator[None]:
        """Put a claimed change back among the waiting, if its approval cannot be written to the disk."""
        try:
            yield
        except NotWrittenError:
            self.put_back(change)
            raise

    def put_back(self, change: Change) -> None:
        """Put a claimed change back among the waiting."""
        change.decided_by = None
        self._waiting[change.id] = change

    def begin(self, change: Change, record: object) -> None:
        """Record that an approved change starts.

        Raises if that cannot be written, or it could run twice.
        """
        # The journal keeps the order in which changes were made, which an undo of several needs.
        now = time.time()
        self._journal.promise(
            replace(
                change, status=Status.RUNNING, at=now, arguments=None, entities={}, expires=None
            ),
            record,
        )
        change.status, change.arguments, change.expires = Status.RUNNING, None, None
        change.at, change.entities = now, {}
        self._journal.database.fold()

    def close(self, change: Change, status: Status) -> None:
        """End the wait, and wipe the arguments that were kept for it."""
        self._waiting.pop(change.id, None)
        change.status, change.arguments, change.expires = status, None, None
        change.entities = {}
        self._journal.save(change, durable=True)
        self._journal.database.fold()
