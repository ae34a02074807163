"""Swapping a file for another while other programs may be writing to it.

Editors take no lock, so comparing and then renaming leaves a gap. What a rename takes away is
therefore kept open and read again, which shows whatever was written in that gap.
"""

from collections.abc import Callable
import ctypes
from dataclasses import dataclass, field
import errno
import fcntl
from pathlib import Path
import platform
import signal
import sys
import time
from typing import BinaryIO

_PATIENCE_SECONDS = 0.25
# musl, which Home Assistant's containers use, may have no function for this system call.
_RENAMEAT2 = {"x86_64": 316, "aarch64": 276}.get(platform.machine())
_AT_FDCWD, _NOREPLACE, _EXCHANGE = -100, 1, 2
_LIBC = ctypes.CDLL(None, use_errno=True)


class ChangedError(Exception):
    """The file does not hold what was expected."""


@dataclass(slots=True, eq=False)
class Displaced:
    """A file that no longer has a name, and what it held when last read."""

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
    """Linux gives no read lease on a file that is open for writing. Elsewhere we cannot tell."""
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
    """Return False where the system or the file system does not have it."""
    if sys.platform != "linux" or _RENAMEAT2 is None:
        return False
    if not _LIBC.syscall(_RENAMEAT2, _AT_FDCWD, bytes(source), _AT_FDCWD, bytes(target), flag):
        return True
    if ctypes.get_errno() in (errno.EEXIST, errno.ENOENT):
        raise ChangedError
    return False


def create(new: Path, target: Path) -> None:
    """Give a file a name that nothing has yet."""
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
    """`act` takes the file's name away, and tells whether the file then has the spare one."""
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
