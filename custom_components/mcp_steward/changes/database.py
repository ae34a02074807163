"""The SQLite file that holds the journal and the call log. Used on our thread only."""

from collections.abc import Iterable
from pathlib import Path
import sqlite3
import time

from ..model.errors import Code, StewardError

FORMAT_VERSION = 1
_MOST_BYTES = 64 * 1024 * 1024
_MOST_CALLS = 20_000
_SCHEMA = f"""
BEGIN;
CREATE TABLE changes (
  id TEXT PRIMARY KEY, at REAL NOT NULL, caller TEXT NOT NULL, status TEXT NOT NULL,
  body BLOB NOT NULL, record BLOB
);
CREATE INDEX changes_at ON changes (at);
CREATE TABLE calls (
  at REAL NOT NULL, caller TEXT NOT NULL, name TEXT NOT NULL, tool TEXT NOT NULL,
  arguments TEXT NOT NULL, outcome TEXT NOT NULL, ms REAL NOT NULL, size INTEGER NOT NULL
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Database:
    """A commit survives a killed process; a durable one also survives a power cut."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(exist_ok=True)
        # SQLite gives its side files the mode of this one.
        path.touch(mode=0o600)
        self.sql = sqlite3.connect(path, autocommit=True)
        try:
            self._prepare()
        except BaseException:
            self.sql.close()
            raise

    def _prepare(self) -> None:
        (version,) = self.sql.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise StewardError(Code.UNAVAILABLE, "The journal was written by a newer release.")
        self.sql.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST;"
        )
        if version == 0:
            self.sql.executescript(_SCHEMA)

    def write(self, statement: str, values: tuple[object, ...], *, durable: bool) -> None:
        """Run one statement as its own transaction."""
        if not durable:
            self.sql.execute(statement, values)
            return
        self.sql.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;")
        try:
            self.sql.execute(statement, values)
        finally:
            self.sql.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST;")

    def write_many(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        """Run a statement for each row, in one transaction."""
        self.sql.execute("BEGIN")
        try:
            self.sql.executemany(statement, rows)
            self.sql.execute("COMMIT")
        finally:
            if self.sql.in_transaction:
                self.sql.execute("ROLLBACK")

    def fold(self) -> None:
        """Move the write-ahead log into the file, which also wipes the old rows in it."""
        if self.sql.execute("PRAGMA wal_autocheckpoint").fetchone()[0]:
            self.sql.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def hold(self, *, still: bool) -> None:
        """Keep the file unchanged while a backup copies it. The log beside it then only grows."""
        self.fold()
        self.sql.execute(f"PRAGMA wal_autocheckpoint = {0 if still else 1000}")

    def prune(self, days: int) -> None:
        """Drop what is too old, then the oldest of what is too much."""
        cutoff = time.time() - days * 86400
        settled = "status NOT IN ('pending_approval', 'running')"
        self.sql.execute(f"DELETE FROM changes WHERE at < ? AND {settled}", (cutoff,))  # noqa: S608
        self.sql.execute(
            "DELETE FROM calls WHERE at < ? OR rowid <= (SELECT max(rowid) FROM calls) - ?",
            (cutoff, _MOST_CALLS),
        )
        oldest = f"SELECT id FROM changes WHERE {settled} ORDER BY at LIMIT 50"  # noqa: S608
        while self._used_bytes() > _MOST_BYTES:
            if not self.sql.execute(f"DELETE FROM changes WHERE id IN ({oldest})").rowcount:  # noqa: S608
                break

    def _used_bytes(self) -> int:
        pages, free, size = (
            self.sql.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_count", "freelist_count", "page_size")
        )
        return int((pages - free) * size)
