"""Every change, from the request to its outcome."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
import secrets
import time
from typing import Any

import orjson

from ..model.caller import Caller, Profile
from ..model.plan import Status
from ..model.values import encode
from .database import Database

_DEFER_SECONDS = 0.005


@dataclass(kw_only=True, slots=True)
class Change:
    """One entry of the journal. All but `arguments` is redacted before it is kept."""

    id: str = field(default_factory=lambda: f"ch_{secrets.token_hex(6)}")
    at: float = field(default_factory=time.time)
    status: Status
    caller: Caller
    tool: str
    summary: str
    reason: str = ""
    diff: str = ""
    asks: list[str] = field(default_factory=list)
    result: dict[str, Any] = field(default_factory=dict)
    fingerprint: str = ""
    arguments: dict[str, Any] | None = None
    """Kept only while the change waits, since they may hold a code."""
    expires: float | None = None
    decided_by: str | None = None
    is_edit: bool = False
    """Whether it changes configuration, and so has a record to be undone from."""
    is_final: bool = False
    """Whether it cannot be undone, even if it is an edit."""
    awaits: Mapping[str, Any] | None = None
    """See `Plan.awaits`."""
    undoes: str | None = None
    undone_by: str | None = None


class Journal:
    """Changes by id and by time."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.on_save: list[Callable[[Change], None]] = []
        self._deferred: dict[str, Change] = {}

    def defer(self, change: Change) -> None:
        """Add a change in a moment, as it is by then, so that a quick one is written only once."""
        self._deferred[change.id] = change
        asyncio.get_running_loop().call_later(_DEFER_SECONDS, self._catch_up, change.id)

    def is_deferred(self, change: Change) -> bool:
        """Tell whether the change is still to be written."""
        return change.id in self._deferred

    def flush(self) -> None:
        """Write what is deferred. Reads and writes begin so, which keeps changes seen and in order."""
        for change_id in list(self._deferred):
            self._catch_up(change_id)

    def _catch_up(self, change_id: str) -> None:
        if change := self._deferred.pop(change_id, None):
            self._write(change, durable=False, record=None)

    def save(self, change: Change, *, durable: bool = False, record: Any = None) -> None:
        """Add or replace a change. Without a new record, it keeps the one that it has."""
        self.flush()
        self._write(change, durable=durable, record=record)

    def _write(self, change: Change, *, durable: bool, record: Any) -> None:
        row = (change.id, change.at, change.caller.id, change.status.value, encode(change))
        self.database.write(
            "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET "
            "status = excluded.status, body = excluded.body, record = coalesce(excluded.record, record)",
            (*row, encode(record) if record else None),
            durable=durable,
        )
        for listener in self.on_save:
            listener(change)

    def get(self, change_id: str) -> Change | None:
        """Look up one change."""
        return next(self._select("WHERE id = ?", change_id), None)

    def record(self, change_id: str) -> Any:
        """Return what was kept to undo an edit."""
        (record,) = self.database.sql.execute(
            "SELECT record FROM changes WHERE id = ?", (change_id,)
        ).fetchone()
        return orjson.loads(record)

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
        if caller_id is None:
            return self._select("ORDER BY at DESC")
        return self._select("WHERE caller = ? ORDER BY at DESC", caller_id)

    def count(self, caller_id: str | None = None) -> int:
        """Count changes."""
        self.flush()
        query = "SELECT count(*) FROM changes WHERE :caller IS NULL OR caller = :caller"
        return int(self.database.sql.execute(query, {"caller": caller_id}).fetchone()[0])

    def _select(self, clause: str, *values: object) -> Iterator[Change]:
        self.flush()
        for (body,) in self.database.sql.execute(f"SELECT body FROM changes {clause}", values):  # noqa: S608
            data = orjson.loads(body)
            caller = Caller(**data["caller"] | {"profile": Profile(data["caller"]["profile"])})
            yield Change(**data | {"caller": caller, "status": Status(data["status"])})
