"""Reading files through a cache, and replacing them safely while other programs write to them.

Editors take no lock, so comparing and then renaming leaves a gap. What a rename takes away is
therefore kept open and read again, which shows whatever was written in that gap.
"""

from collections.abc import Callable
from contextlib import suppress
import ctypes
from dataclasses import dataclass, field
import errno
import fcntl
import logging
import os
from pathlib import Path
import platform
import signal
import stat
import sys
import tempfile
import threading
import time
from typing import Any, BinaryIO

from ..model.errors import Code, StewardError
from ..yamledit import Document, Patch, YamlEditError
from .access import is_yaml

_PATIENCE_SECONDS = 0.25
# musl, which Home Assistant's containers use, may have no function for this system call.
_RENAMEAT2 = {"x86_64": 316, "aarch64": 276}.get(platform.machine())
_AT_FDCWD, _NOREPLACE, _EXCHANGE = -100, 1, 2
_LIBC = ctypes.CDLL(None, use_errno=True)


class ChangedError(Exception):
    """The file does not hold what was expected."""


@dataclass(slots=True, eq=False)
class Displaced:
    """A file that we have replaced or removed but still hold open, and what it held when last read."""

    stream: BinaryIO
    content: bytes
    since: float = field(default_factory=time.monotonic)

    def read(self) -> bytes:
        """Return what it holds now."""
        self.stream.seek(0)
        return self.stream.read()

    def __del__(self) -> None:
        self.stream.close()

    def is_being_written(self, patience: float = _PATIENCE_SECONDS) -> bool:
        """Wait a moment for its writers to close it, and tell whether one has not."""
        deadline = time.monotonic() + patience
        while _has_writer(self.stream.fileno()):
            if time.monotonic() >= deadline:
                return True
            time.sleep(0.002)
        return False


def _has_writer(handle: int) -> bool:
    """Tell whether a process has the file open for writing.

    Only Linux shows that, by refusing a read lease.
    """
    if sys.platform != "linux":
        return False
    try:
        # Opening a leased file signals the holder, and the usual signal would end our process.
        fcntl.fcntl(handle, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(handle, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as err:
        return err.errno == errno.EAGAIN
    fcntl.fcntl(handle, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    return False


def _renameat2(source: Path, target: Path, flag: int) -> bool:
    """Rename with Linux's `renameat2`. Return False where the system or the file system lacks it."""
    if sys.platform != "linux" or _RENAMEAT2 is None:
        return False
    if not _LIBC.syscall(_RENAMEAT2, _AT_FDCWD, bytes(source), _AT_FDCWD, bytes(target), flag):
        return True
    if ctypes.get_errno() in (errno.EEXIST, errno.ENOENT):
        raise ChangedError
    return False


def create(new: Path, target: Path) -> None:
    """Move a new file to a name that must not exist yet."""
    if not _renameat2(new, target, _NOREPLACE):
        if target.exists():
            raise ChangedError
        new.replace(target)


def replace(new: Path, target: Path, expected: bytes) -> Displaced:
    """Put a file in the place of another, which has to hold what is expected."""

    def act() -> bool:
        if not (exchanged := _renameat2(new, target, _EXCHANGE)):
            new.replace(target)
        return exchanged

    return _displace(target, expected, new, act)


def remove(spare: Path, target: Path, expected: bytes) -> Displaced:
    """Remove a file, which has to hold what is expected, by way of a spare name."""
    return _displace(target, expected, spare, lambda: bool(target.replace(spare)))


def _displace(target: Path, expected: bytes, spare: Path, act: Callable[[], bool]) -> Displaced:
    """Check a file's content, have `act` replace or remove it, and return the old file, still open.

    `act` tells whether the old file then has the spare name.
    """
    try:
        old = Displaced(target.open("rb", buffering=0), expected)
    except FileNotFoundError:
        raise ChangedError from None
    try:
        # A save that is under way is waited for. One that takes longer is found afterwards.
        old.is_being_written()
        if old.read() != expected:
            raise ChangedError  # noqa: TRY301
        if act():
            # Not the file that was compared, if an editor has just saved by renaming.
            compared, old.stream = old.stream, spare.open("rb", buffering=0)
            compared.close()
    except BaseException:
        old.stream.close()
        raise
    return old


_COARSEST_TICK_NS = 2_100_000_000
"""Two writes this close together can leave the same times on a file."""
_WATCH_SECONDS = 2.0
"""How long a replaced file is watched for a writer that had only just found it by its name."""
_OPEN_SECONDS = 600.0
"""How long it is watched while a writer keeps it open."""
_MOST_WATCHED = 32
_LOGGER = logging.getLogger(__name__)


@dataclass(slots=True, eq=False)
class Version:
    """One content of one file, and what has been worked out from it."""

    file: str
    text: str
    parsed: Document | YamlEditError | None = None
    indexes: dict[Any, Any] = field(default_factory=dict)

    @property
    def document(self) -> Document:
        """Return the parsed text."""
        if self.parsed is None:
            try:
                self.parsed = Document.parse(self.text)
            except YamlEditError as err:
                self.parsed = YamlEditError(err.cause, err.line)
        if isinstance(self.parsed, YamlEditError):
            message = f"{self.file} is not valid YAML: {self.parsed}."
            raise StewardError(Code.INVALID, message, file=self.file, line=self.parsed.line)
        return self.parsed


class Disk:
    """The configuration folder. Paths are relative to it, and are trusted here."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._cache: dict[str, tuple[tuple[int, ...] | None, Version]] = {}
        self._writing = threading.Lock()
        self._displaced: list[tuple[str, Displaced]] = []

    def read(self, file: str) -> Version | None:
        """Return a file as it is now: the same object for as long as its text is the same."""
        path = f"{self.root}/{file}"
        known, version = self._cache.get(file, (None, None))
        try:
            now, status = time.time_ns(), os.stat(path)  # noqa: PTH116
            stamp = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
            if stamp == known:
                return version
            if not stat.S_ISREG(status.st_mode):
                raise StewardError(Code.INVALID, f"{file} is not a file.", file=file)
            text = Path(path).read_bytes().decode()
        except FileNotFoundError:
            self._cache.pop(file, None)
            return None
        except UnicodeDecodeError as err:
            line = err.object.count(b"\n", 0, err.start) + 1
            message = f"{file} is not UTF-8 at line {line}. Save it as UTF-8."
            raise StewardError(Code.INVALID, message, file=file, line=line) from None
        except OSError as err:
            message = f"{file} cannot be read: {err.strerror}."
            raise StewardError(Code.FAILED, message, file=file) from err
        if version is None or version.text != text:
            version = Version(file, text)
        settled = now - max(stamp[:2]) > _COARSEST_TICK_NS
        if is_yaml(file):
            self._cache[file] = (stamp if settled else None, version)
        return version

    def replace(self, file: str, before: str | None, after: Version | None) -> None:
        """Write or remove a file, durably, unless it no longer holds `before`.

        What someone writes to it in the same instant is merged in. If that cannot be done, their
        text is put back and this is a conflict.
        """
        with self._writing:
            for surplus in self._displaced[:-_MOST_WATCHED]:
                self._look_at(*surplus, is_last=True)
            text = after.text if after else None
            try:
                _respect_mode(self.root / file)
                old = self._swap(file, _encoded(before), _encoded(text))
                if old and not old.is_being_written() and not self._merge(file, old):
                    self._swap(file, _encoded(text), old.read())
                    old.content = old.read()
                    raise ChangedError  # noqa: TRY301
            except ChangedError:
                message = f"{file} was changed by someone else meanwhile. Read it and try again."
                raise StewardError(Code.CONFLICT, message, file=file) from None
            except OSError as err:
                message = f"{file} cannot be written: {err.strerror}."
                raise StewardError(Code.FAILED, message, file=file) from err
            if after and is_yaml(file):
                self._cache[file] = (None, after)
            else:
                self._cache.pop(file, None)

    @property
    def is_watching(self) -> bool:
        """Whether `mend` has replaced files to look at."""
        return bool(self._displaced)

    def mend(self) -> None:
        """Merge in what others wrote to the old files after we had replaced them.

        Waits for no commit.
        """
        if not self._writing.acquire(blocking=False):
            return
        try:
            for file, old in self._displaced.copy():
                age = time.monotonic() - old.since
                if age > _OPEN_SECONDS or not old.is_being_written(0):
                    self._look_at(file, old, is_last=age > _WATCH_SECONDS)
        finally:
            self._writing.release()

    def _look_at(self, file: str, old: Displaced, *, is_last: bool) -> None:
        # After a failure it stays on the list, and is tried again.
        with suppress(OSError, ChangedError):
            if not self._merge(file, old):
                self._keep_beside(file, old)
            if is_last:
                self._displaced.remove((file, old))
                old.stream.close()

    def _merge(self, file: str, old: Displaced) -> bool:
        """Apply to a file the changes that its replaced predecessor got. False if they do not fit."""
        while (theirs := old.read()) != old.content:
            path = self.root / file
            now = path.read_bytes() if path.exists() else None
            if now is None or (merged := _merged(old.content, theirs, now)) is None:
                return False
            with suppress(ChangedError):
                newer = self._swap(file, now, merged)
                old.content = theirs
                if newer and not newer.is_being_written():
                    self._merge(file, newer)
        return True

    def _keep_beside(self, file: str, old: Displaced) -> None:
        theirs, copy = old.read(), f"{file}.{time.time_ns()}.conflict"
        self._swap(copy, None, theirs, like=file)
        old.content = theirs
        _LOGGER.warning("%s was saved while it was being edited. That save is in %s", file, copy)

    def _swap(
        self, file: str, before: bytes | None, after: bytes | None, like: str | None = None
    ) -> Displaced | None:
        path = self.root / file
        if before is None and after is None:
            if path.exists():
                raise ChangedError
            return None
        target = path if after is None else Path(os.path.realpath(path))
        _make_folder(target.parent)
        # Hidden and not *.yaml, so that no include loads what a crash leaves behind.
        handle, name = tempfile.mkstemp(prefix=".steward-", suffix=".tmp", dir=target.parent)
        spare, old = Path(name), None
        try:
            with os.fdopen(handle, "wb") as stream:
                if after is not None:
                    stream.write(after)
                    stream.flush()
                    _copy_access(self.root / like if like else target, handle)
                    os.fsync(handle)
            if before is None:
                create(spare, target)
            else:
                old = (remove if after is None else replace)(spare, target, before)
                self._displaced.append((file, old))
        finally:
            spare.unlink(missing_ok=True)
        _sync_folder(target.parent)
        return old


def _encoded(text: str | None) -> bytes | None:
    return None if text is None else text.encode()


def _merged(base: bytes, theirs: bytes, ours: bytes) -> bytes | None:
    """Return our text with the change that led from the base to theirs."""
    if theirs.startswith(base) and ours.endswith(b"\n"):
        return ours + theirs.removeprefix(base)
    try:
        return _encoded(Patch.between(base.decode(), theirs.decode()).apply(ours.decode()))
    except UnicodeDecodeError:
        return None


def _respect_mode(target: Path) -> None:
    """Refuse to replace a read-only file.

    A rename would succeed anyway, and Home Assistant mostly runs as root.
    """
    if target.exists() and not target.stat().st_mode & 0o222:
        raise PermissionError(errno.EACCES, "it is marked read-only")


def _copy_access(target: Path, handle: int) -> None:
    exists = target.exists()
    status = (target if exists else target.parent).stat()
    # Only root may give a file away, and some file systems know neither owners nor modes.
    with suppress(PermissionError):
        os.fchown(handle, status.st_uid, status.st_gid)
    with suppress(PermissionError):
        os.fchmod(handle, stat.S_IMODE(status.st_mode) if exists else 0o644)


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _sync_folder(folder.parent)


def _sync_folder(folder: Path) -> None:
    # The change is made by now, and some file systems cannot sync a folder.
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
