"""The SQLite file that holds the journal and the call log. Used on our thread only."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
import fcntl
import os
from pathlib import Path
import sqlite3
import struct
import sys
import time

from ..const import DATABASE_COMPANIONS
from ..helpers.damaged_files import set_aside
from ..model.errors import Code, StewardError
from ..model.text import Text

FORMAT_VERSION = 2
_MOST_BYTES = 64 * 1024 * 1024
_MOST_CALLS = 20_000
# The plain error is that of a table that is there before its version.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_IN_USE = (("", 0x4000_0002, 510), ("-shm", 128, 1))
"""The bytes on which each connection holds a read lock, by the suffix of their file."""
_SCHEMA = """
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
PRAGMA user_version = 1;
COMMIT;
"""
_TO_VERSION_2 = """
BEGIN;
CREATE TABLE IF NOT EXISTS damaged_changes (id, at, caller, status, body, record);
PRAGMA user_version = 2;
COMMIT;
"""


class NotWrittenError(StewardError):
    """The disk did not take a write."""


class Database:
    """The connection to the SQLite file.

    A commit survives a killed process, and a durable one also survives a power cut.

    The server must start whatever the disk does, so that lights can be switched. A damaged file is
    set aside. One that cannot be opened reads as empty, and refuses every write.
    """

    def __init__(self, path: Path) -> None:
        self.set_aside: str | None = None
        """The name under which a damaged file was kept."""
        self.fault: str | None = None
        """Why the latest write did not reach the disk."""
        self._is_open = False
        self._locks = ExitStack()
        try:
            self.sql = self._open(path)
        except (OSError, sqlite3.Error) as err:
            self.fault = getattr(err, "strerror", None) or str(err)
            self.sql = _empty()
        else:
            self._is_open = True
            self._lock_for_good(path)

    def _open(self, path: Path) -> sqlite3.Connection:
        if sql := _connect(path):
            return sql
        self.set_aside = set_aside(path, DATABASE_COMPANIONS)
        if sql := _connect(path):
            return sql
        raise sqlite3.DatabaseError("a new file is damaged too")

    def _lock_for_good(self, path: Path) -> None:
        """Take SQLite's "in use" locks a second time, in a form that closing the file elsewhere cannot drop.

        SQLite's own are dropped when any code in this process, such as a backup, closes the file.
        Another process would then take itself for the last user, and delete the log that we go on
        writing to. A lock on an open file description ends only with that description.
        """
        for suffix, start, length in _IN_USE if sys.platform == "linux" else ():
            with suppress(OSError):
                file = os.open(f"{path}{suffix}", os.O_RDONLY)
                self._locks.callback(os.close, file)
                lock = struct.pack("hhqqi4x", fcntl.F_RDLCK, os.SEEK_SET, start, length, 0)
                fcntl.fcntl(file, fcntl.F_OFD_SETLK, lock)

    def close(self) -> None:
        """Close the file. Our second locks go first, or SQLite would leave its log behind."""
        self._locks.close()
        self.sql.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        if not self._is_open:
            raise self._refusal()
        try:
            yield
        except sqlite3.DatabaseError as err:
            self.fault = str(err)
            raise self._refusal() from err
        self.fault = None

    def _refusal(self) -> NotWrittenError:
        return NotWrittenError(
            Code.UNAVAILABLE,
            f"The journal cannot be written ({self.fault}), so nothing was done. Edits and "
            "approvals need it; other service calls still work. The owner has a Repair about it.",
            for_owner=Text("error.journal"),
        )

    def write(self, statement: str, values: tuple[object, ...], *, durable: bool) -> None:
        """Run one statement as its own transaction."""
        with self._writing():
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
        with self._transaction():
            self.sql.executemany(statement, rows)

    def put_aside(self, rowids: Iterable[int]) -> None:
        """Move damaged changes to a table that nothing reads, where they can be rescued by hand."""
        for rowid in rowids:
            with self._transaction():
                copy = "INSERT INTO damaged_changes SELECT * FROM changes WHERE rowid = ?"
                self.sql.execute(copy, (rowid,))
                self.sql.execute("DELETE FROM changes WHERE rowid = ?", (rowid,))

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._writing():
            self.sql.execute("BEGIN")
            try:
                yield
                self.sql.execute("COMMIT")
            finally:
                if self.sql.in_transaction:
                    self.sql.execute("ROLLBACK")

    def fold(self) -> None:
        """Move the write-ahead log into the file, which also wipes the old rows in it."""
        # Without room for that, the log stays and is as valid as before.
        with suppress(sqlite3.DatabaseError):
            if self.sql.execute("PRAGMA wal_autocheckpoint").fetchone()[0]:
                self.sql.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def hold(self, *, still: bool) -> None:
        """Keep the file unchanged while a backup copies it. The log beside it then only grows."""
        self.fold()
        self.sql.execute(f"PRAGMA wal_autocheckpoint = {0 if still else 1000}")

    def prune(self, days: int) -> None:
        """Delete the rows that are too old, then the oldest ones while the limits are exceeded."""
        with suppress(NotWrittenError), self._writing():
            self._prune(time.time() - days * 86400)

    def _prune(self, cutoff: float) -> None:
        settled = "status NOT IN ('pending_approval', 'scheduled', 'running')"
        self.sql.execute(f"DELETE FROM changes WHERE at < ? AND {settled}", (cutoff,))  # noqa: S608
        self.sql.execute("DELETE FROM damaged_changes WHERE NOT at >= ?", (cutoff,))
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


def _connect(path: Path) -> sqlite3.Connection | None:
    """Open the file, or return None if it is damaged."""
    path.parent.mkdir(exist_ok=True)
    # SQLite gives its side files the mode of this one.
    path.touch(mode=0o600)
    with ExitStack() as stack:
        sql = stack.enter_context(closing(_connection(path)))
        try:
            _prepare(sql)
            if not _is_whole(sql):
                return None
        except sqlite3.DatabaseError as err:
            # Text that is not UTF-8 has no code of SQLite's.
            if getattr(err, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE:
                return None
            raise
        except UnicodeDecodeError:
            return None
        stack.pop_all()
    return sql


def _connection(path: Path | str) -> sqlite3.Connection:
    sql = sqlite3.connect(path, autocommit=True)
    # For searching: SQLite's own lower() knows only ASCII.
    sql.create_function("casefold", 1, str.casefold, deterministic=True)
    return sql


def _empty() -> sqlite3.Connection:
    sql = _connection(":memory:")
    sql.executescript(_SCHEMA + _TO_VERSION_2)
    return sql


def _is_whole(sql: sqlite3.Connection) -> bool:
    columns = "SELECT * FROM pragma_table_info('changes') UNION ALL SELECT * FROM pragma_table_info('calls')"
    with closing(_empty()) as fresh:
        if sql.execute(columns).fetchall() != fresh.execute(columns).fetchall():
            return False
    return sql.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]


def _prepare(sql: sqlite3.Connection) -> None:
    (version,) = sql.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise StewardError(Code.UNAVAILABLE, "The journal was written by a newer release.")
    sql.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST;"
    )
    if version == 0:
        sql.executescript(_SCHEMA)
    if version < FORMAT_VERSION and _is_whole(sql):
        sql.executescript(_TO_VERSION_2)
