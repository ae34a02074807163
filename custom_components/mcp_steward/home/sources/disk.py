"""Reading files through a cache, and replacing them safely."""

from contextlib import suppress
from dataclasses import dataclass, field
import errno
import os
from pathlib import Path
import stat
import tempfile
import time
from typing import Any

from ...model.errors import Code, StewardError
from ...yamledit import Document, YamlEditError
from .access import is_yaml

_COARSEST_TICK_NS = 2_100_000_000
"""Two writes this close together can leave the same times on a file."""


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
        """Write or remove a file, durably, unless it no longer holds `before`."""
        try:
            _respect_mode(self.root / file)
            if after is None:
                self._expect(file, before)
                if before is not None:
                    (self.root / file).unlink()
                    _sync_folder((self.root / file).parent)
                self._cache.pop(file, None)
            else:
                self._write(file, before, after.text)
                if is_yaml(file):
                    self._cache[file] = (None, after)
        except OSError as err:
            message = f"{file} cannot be written: {err.strerror}."
            raise StewardError(Code.FAILED, message, file=file) from err

    def _write(self, file: str, before: str | None, text: str) -> None:
        target = Path(os.path.realpath(self.root / file))
        _make_folder(target.parent)
        # Hidden and not *.yaml, so that no include loads what a crash leaves behind.
        handle, name = tempfile.mkstemp(prefix=".steward-", suffix=".tmp", dir=target.parent)
        try:
            with os.fdopen(handle, "wb") as stream:
                stream.write(text.encode())
                stream.flush()
                _copy_access(target, handle)
                os.fsync(handle)
            # As late as can be: syncing may take long enough for someone else to save.
            self._expect(file, before)
            Path(name).replace(target)
        except BaseException:
            Path(name).unlink(missing_ok=True)
            raise
        _sync_folder(target.parent)

    def _expect(self, file: str, text: str | None) -> None:
        try:
            found = (self.root / file).read_bytes()
        except FileNotFoundError:
            found = None
        if found != (None if text is None else text.encode()):
            message = f"{file} was changed by someone else meanwhile. Read it and try again."
            raise StewardError(Code.CONFLICT, message, file=file)


def _respect_mode(target: Path) -> None:
    """A rename needs no right to the file, and Home Assistant mostly runs as root."""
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
