"""Every change, from the request to its outcome."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
import heapq
import logging
from typing import Any

import orjson

from ..model.plan import Status
from ..model.values import encode
from .database import Database, NotWrittenError
from .rows import Change, as_row, from_row, is_searchable

__all__ = ["Change", "Journal"]

_LOGGER = logging.getLogger(__name__)
_DEFER_SECONDS = 0.05
_MOST_UNWRITTEN = 1000


class Journal:
    """Changes by id and by time."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.on_save: list[Callable[[Change], None]] = []
        self._deferred: dict[str, Change] = {}
        self._unwritten: dict[str, tuple[Change, Any]] = {}
        """What the disk did not take, with its records."""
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

    def defer(self, change: Change) -> None:
        """Add a change in a moment, as it is by then, so that a quick one is written only once."""
        if not self._deferred:
            # One timer for all, so that a run of calls is seldom interrupted by a write.
            asyncio.get_running_loop().call_later(_DEFER_SECONDS, self.flush)
        self._deferred[change.id] = change

    def is_deferred(self, change: Change) -> bool:
        """Tell whether the change is still to be written."""
        return change.id in self._deferred

    def flush(self) -> None:
        """Write what is deferred. Reads and writes begin so, which keeps changes seen and in order."""
        while self._deferred:
            change = self._deferred.pop(next(iter(self._deferred)))
            self._note(change, durable=False, record=None)

    def save(self, change: Change, *, durable: bool = False, record: Any = None) -> None:
        """Add or replace a change. Without a new record, it keeps the one that it has."""
        self.flush()
        self._note(change, durable=durable, record=record)

    def promise(self, change: Change, record: Any = None) -> None:
        """Save a change that must not go ahead unless it is on the disk, or raise."""
        self.flush()
        self.retry()
        self._write(change, durable=True, record=record)
        self._tell(change)

    def is_unwritten(self, change: Change) -> bool:
        """Tell whether the disk has refused the change as it is now."""
        return change.id in self._unwritten

    def retry(self) -> None:
        """Write what the disk did not take before, as far as it does now."""
        with suppress(NotWrittenError):
            for change, record in list(self._unwritten.values()):
                self._write(change, durable=False, record=record)

    def _note(self, change: Change, *, durable: bool, record: Any) -> None:
        """What has happened stays true though the disk is full, so it is kept in memory."""
        record = record or self._unwritten.get(change.id, (None, None))[1]
        try:
            self._write(change, durable=durable, record=record)
        except NotWrittenError:
            self._unwritten[change.id] = change, record
            if len(self._unwritten) > _MOST_UNWRITTEN:
                # The next start would take back an edit whose outcome it does not find.
                oldest, _ = min(self._unwritten.values(), key=lambda it: it[0].is_edit)
                del self._unwritten[oldest.id]
        self._tell(change)

    def _write(self, change: Change, *, durable: bool, record: Any) -> None:
        row = (change.id, change.at, change.caller.id, change.status.value, as_row(change))
        self.database.write(
            "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET "
            "at = excluded.at, status = excluded.status, body = excluded.body, "
            "record = coalesce(excluded.record, record)",
            (*row, encode(record) if record else None),
            durable=durable,
        )
        self._unwritten.pop(change.id, None)

    def _tell(self, change: Change) -> None:
        for listener in self.on_save:
            listener(change)

    def get(self, change_id: str) -> Change | None:
        """Look up one change."""
        stored = next(self._select("WHERE id = ?", change_id), None)
        return self._unwritten.get(change_id, (stored,))[0]

    def record(self, change_id: str) -> Any:
        """Return what was kept to undo an edit, or None if that is damaged."""
        if kept := self._unwritten.get(change_id, (None, None))[1]:
            return orjson.loads(encode(kept))
        (record,) = self.database.sql.execute(
            "SELECT record FROM changes WHERE id = ?", (change_id,)
        ).fetchone()
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(record)
        return None

    def mark_undone(self, undo: Change) -> None:
        """Note what an undo took back. If that was an undo too, what it took back stands again."""
        by: str | None = undo.id
        change = undo
        while change.undoes and (earlier := self.get(change.undoes)):
            earlier.undone_by = by
            self.save(earlier)
            by, change = None if by else earlier.id, earlier

    def with_status(self, status: Status) -> list[Change]:
        """List changes in one status, oldest first."""
        return list(self._select("WHERE status = ? ORDER BY at", status.value))

    def newest(self, caller_id: str | None = None) -> Iterator[Change]:
        """Yield changes, newest first."""
        stored = (
            self._select("ORDER BY at DESC")
            if caller_id is None
            else self._select("WHERE caller = ? ORDER BY at DESC", caller_id)
        )
        held = sorted(self._held(caller_id), key=lambda it: -it.at)
        written = (it for it in stored if not self.is_unwritten(it))
        return heapq.merge(held, written, key=lambda it: -it.at)

    def _held(self, caller_id: str | None) -> list[Change]:
        self.flush()
        return [it for it, _ in self._unwritten.values() if caller_id in (None, it.caller.id)]

    def count(self, caller_id: str | None = None) -> int:
        """Count changes."""
        held = [it.id for it in self._held(caller_id)]
        query = (
            "SELECT count(*) FROM changes WHERE (:caller IS NULL OR caller = :caller) "
            "AND id NOT IN (SELECT value FROM json_each(:held)) "
            "AND rowid NOT IN (SELECT value FROM json_each(:unreadable))"
        )
        lists = {"held": held, "unreadable": self._unreadable}
        values = {"caller": caller_id} | {key: encode(it).decode() for key, it in lists.items()}
        return int(self.database.sql.execute(query, values).fetchone()[0]) + len(held)

    def _select(self, clause: str, *values: object) -> Iterator[Change]:
        self.flush()
        rows = self.database.sql.execute(f"SELECT body FROM changes {clause}", values)  # noqa: S608
        yield from filter(None, (from_row(body) for (body,) in rows))
