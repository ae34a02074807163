"""`Sources`, which owns the cache of configuration files, and through which all writes go."""

from collections.abc import Callable
import os
from pathlib import Path

from .access import Access
from .disk import Disk, Version
from .draft import Draft, FileChange
from .paths import confined


class Sources:
    """A configuration folder. It may be shared between threads; a draft may not."""

    def __init__(
        self,
        config_dir: str | os.PathLike[str],
        access: Access | None = None,
        written: Callable[[str], None] = lambda _: None,
    ) -> None:
        """`written` is told of each file that `commit` changes."""
        self.root = Path(os.path.realpath(config_dir))
        self.access = access or Access()
        self._disk = Disk(self.root)
        self._written = written

    def draft(self) -> Draft:
        """Return a new draft, for reading or for planning edits."""
        return Draft(self._disk)

    @property
    def needs_mending(self) -> bool:
        """Whether someone may still write to a file that a commit has replaced."""
        return self._disk.is_watching

    def mend(self) -> None:
        """Merge in what someone wrote to a file just after a commit had replaced it."""
        self._disk.mend()

    def commit(self, change: FileChange) -> None:
        """Make one change, atomically and durably. Raise CONFLICT if the file has moved on."""
        file = confined(self._disk.root, change.file)
        version = change.version
        if change.after is None:
            version = None
        elif version is None or (version.file, version.text) != (file, change.after):
            version = Version(file, change.after)
        self._disk.replace(file, change.before, version)
        self._written(file)
