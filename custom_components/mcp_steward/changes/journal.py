"""The journal, which records every change from its request to its outcome."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
import logging
from typing import Any

import orjson

from ..model.plan import Status
from ..model.values import encode
from .database import Database, NotWrittenError
from .rows import Change, as_row, from_row, is_searchable

__all__ = ["Change", "Journal"]

_LOGGER = logging.getLogger(__name__)


class Journal:
    """Stores changes, and finds them by id or by time.

    Each is written when it happens, and read from the disk.
    """

    def __init__(self, database: Database) -> None:
        self.database = database
        self.on_save: list[Callable[[Change], None]] = []
        self._owed: dict[str, tuple[Change, Any]] = {}
        """Outcomes that could not be written, so that the disk still shows those changes as running or waiting."""
        self._unreadable = self._sift()
        """The rows that stay in the table though this release cannot read them."""

    def _sift(self) -> list[int]:
        """Find the rows that cannot be read. Those that would break a query go to another table."""
        rows = self.database.sql.execute(
            "SELECT rowid, CAST(body AS BLOB), CAST(id AS BLOB), CAST(caller AS BLOB) FROM changes"
        )
        unreadable, broken = list[int](), list[int]()
        for rowid, body, *columns in rows:
            if (change := from_row(body)) is None:
                (unreadable if is_searchable(body) else broken).append(rowid)
            elif columns != [change.id.encode(), change.caller.id.encode()]:
                broken.append(rowid)
        if unreadable or broken:
            _LOGGER.warning("%d rows of the journal cannot be read", len(unreadable + broken))
        try:
            self.database.put_aside(broken)
        except NotWrittenError:
            return unreadable + broken
        return unreadable

    def promise(self, change: Change, record: Any = None) -> None:
        """Save a change that must not go ahead unless it is on the disk, or raise."""
        self.retry()
        self._write(change, durable=True, record=record)
        self._tell(change)

    def save(self, change: Change, *, durable: bool = False, record: Any = None) -> bool:
        """Save what has happened, and tell whether the disk took it.

        Without a new record, a change keeps the one that it has. A durable save that fails is
        tried again later: the next start would take back an edit whose outcome it does not find.
        """
        try:
            self._write(change, durable=durable, record=record)
        except NotWrittenError:
            if durable:
                self._owed[change.id] = change, record
            return False
        finally:
            self._tell(change)
        return True

    def amend(self, change: Change) -> None:
        """Save more words about a change whose status stays, without announcing it again."""
        with suppress(NotWrittenError):
            self._write(change, durable=False, record=None)

    def retry(self) -> None:
        """Write the outcomes that the disk refused, if it takes them now."""
        with suppress(NotWrittenError):
            for change, record in list(self._owed.values()):
                self._write(change, durable=True, record=record)
                del self._owed[change.id]

    def _write(self, change: Change, *, durable: bool, record: Any) -> None:
        row = (change.id, change.at, change.caller.id, change.status.value, as_row(change))
        self.database.write(
            "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET "
            "at = excluded.at, status = excluded.status, body = excluded.body, "
            "record = coalesce(excluded.record, record)",
            (*row, encode(record) if record else None),
            durable=durable,
        )

    def _tell(self, change: Change) -> None:
        for listener in self.on_save:
            listener(change)

    def get(self, change_id: str) -> Change | None:
        """Look up one change."""
        return next(self._select("WHERE id = ?", change_id), None)

    def record(self, change_id: str) -> Any:
        """Return what was kept to undo an edit, or None if that is damaged."""
        (record,) = self.database.sql.execute(
            "SELECT record FROM changes WHERE id = ?", (change_id,)
        ).fetchone()
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(record)
        return None

    def mark_undone(self, undo: Change) -> None:
        """Mark the changes that an undo took back.

        If one was itself an undo, what it undid is in force again.
        """
        shifts, undoers = Counter({undo.id: 1}), dict[str, str]()
        queue = {undo.id: undo}
        while queue:
            # From the newest down, so that all the undos of a change have been counted before it.
            change = queue.pop(max(queue, key=lambda it: queue[it].at))
            shift = shifts[change.id]
            if change is not undo:
                change.undone_by = None if shift > 0 else undoers.get(change.id, change.undone_by)
                self.save(change, durable=not queue)
            for key in filter(None, (change.undoes, *change.also_undoes)) if shift else ():
                if earlier := queue.get(key) or self.get(key):
                    queue[key] = earlier
                    shifts[key] -= shift
                    if shift > 0:
                        undoers.setdefault(key, change.id)

    def with_status(self, status: Status) -> list[Change]:
        """List changes in one status, oldest first."""
        return list(self._select("WHERE status = ? ORDER BY at", status.value))

    def newest(self, caller_id: str | None = None) -> Iterator[Change]:
        """Yield changes, newest first."""
        if caller_id is None:
            return self._select("ORDER BY at DESC")
        return self._select("WHERE caller = ? ORDER BY at DESC", caller_id)

    def between(self, since: float, until: float, caller_id: str, status: str) -> Iterator[Change]:
        """Yield the changes of a time, newest first. An empty caller or status means any."""
        clause = "WHERE at >= ? AND at < ? AND ? IN ('', caller) AND ? IN ('', status)"
        query = f"SELECT id FROM changes {clause} ORDER BY at DESC"  # noqa: S608
        # A query that stays open while the reader pauses would keep the log from being wiped.
        ids = self.database.sql.execute(query, (since, until, caller_id, status)).fetchall()
        return filter(None, (self.get(change_id) for (change_id,) in ids))

    def count(self, caller_id: str | None = None) -> int:
        """Count changes."""
        query = (
            "SELECT count(*) FROM changes WHERE (:caller IS NULL OR caller = :caller) "
            "AND rowid NOT IN (SELECT value FROM json_each(:unreadable))"
        )
        values = {"caller": caller_id, "unreadable": encode(self._unreadable).decode()}
        return int(self.database.sql.execute(query, values).fetchone()[0])

    def _select(self, clause: str, *values: object) -> Iterator[Change]:
        rows = self.database.sql.execute(f"SELECT body FROM changes {clause}", values)  # noqa: S608
        yield from filter(None, (from_row(body) for (body,) in rows))
