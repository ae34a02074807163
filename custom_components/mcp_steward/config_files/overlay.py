"""The files as a draft sees them: each read once, with planned edits laid over them."""

from collections.abc import Iterator
from copy import copy
from typing import Any

from ..model.errors import Code, StewardError
from ..yamledit import Tagged
from .disk import Disk, Version
from .paths import confined, included, is_member, members

CONFIGURATION = "configuration.yaml"

INCLUDE = "!include"
DIR_LIST = "!include_dir_list"
DIR_MERGE_LIST = "!include_dir_merge_list"
DIR_NAMED = "!include_dir_named"
DIR_MERGE_NAMED = "!include_dir_merge_named"
FOLDER_TAGS = (DIR_LIST, DIR_MERGE_LIST, DIR_NAMED, DIR_MERGE_NAMED)
INCLUDE_TAGS = (INCLUDE, *FOLDER_TAGS)


class Overlay:
    """Files by their path from the configuration folder."""

    def __init__(self, disk: Disk) -> None:
        self.root = disk.root
        self.edits: dict[str, Version | None] = {}
        self._disk = disk
        self._originals: dict[str, Version | None] = {}
        self._has_gap = False
        """A file could not be read, so there is no version of it to compare with."""
        self._listings: dict[str, list[str]] = {}
        self._confined: dict[str, str] = {}
        self._reached: dict[str, tuple[dict[str, Version | None], set[str]]] = {}

    def original(self, file: str) -> Version | None:
        """Return a file as it was when this draft first read it."""
        if file not in self._originals:
            try:
                self._originals[file] = self._disk.read(file)
            except StewardError:
                self._has_gap = True
                raise
        return self._originals[file]

    def version(self, file: str) -> Version | None:
        """Return a file with the edits so far."""
        return self.edits[file] if file in self.edits else self.original(file)

    def data(self, file: str) -> Any:
        """Return what a file holds. It must exist and parse."""
        version = self.version(file)
        if version is None:
            raise StewardError(Code.NOT_FOUND, f"{file} does not exist.", file=file)
        return version.document.data

    def confined(self, file: str) -> str:
        """Check a path that a caller names or that will be written."""
        if file not in self._confined:
            self._confined[file] = confined(self.root, file)
        return self._confined[file]

    def targets(self, file: str, tag: Tagged, *, trusted: bool) -> list[str]:
        """Return the files that an include in `file` loads.

        The owner's own includes lead anywhere. Any other is held to a caller's limits.
        """
        target = self.target(file, tag)
        files = [target] if tag.tag == INCLUDE else self._members(target)
        if not trusted:
            try:
                for path in files:
                    self.confined(path)
                if tag.tag != INCLUDE and target != ".":
                    self.confined(target)
            except StewardError:
                original = self.original(file)
                if original is None or tag not in tags_in(original.document.data):
                    raise
        return files

    def target(self, file: str, tag: Tagged) -> str:
        """Return the file or folder that an include names."""
        if not isinstance(tag.value, str) or not tag.value or not tag.value.isprintable():
            raise StewardError(Code.INVALID, f"{tag.tag} in {file} needs a path.", file=file)
        return included(self.root, file, tag.value)

    def is_named_by_include(self, wanted: str) -> bool:
        """Tell whether a file that Home Assistant loads has an `!include` of this one."""
        return any(tag.tag == INCLUDE and wanted in files for tag, files in self.includes())

    def reached_from(self, file: str) -> set[str]:
        """Return a file and all that it includes, at any depth."""
        # A change of hundreds of files asks this for each of them.
        if file not in self._reached or self._reached[file][0] != self.edits:
            found = {file}.union(*(files for _, files in self.includes(file)))
            self._reached[file] = self.edits.copy(), found
        return self._reached[file][1].copy()

    def includes(self, start: str = CONFIGURATION) -> Iterator[tuple[Tagged, list[str]]]:
        """Yield each include that Home Assistant would meet, with the files that it loads."""
        queue, seen = [start], {start}
        for file in queue:
            try:
                version = self.version(file)
                tags = _includes_in(version) if version else []
                found = [(tag, self.targets(file, tag, trusted=True)) for tag in tags]
            except StewardError:
                continue
            for tag, files in found:
                yield tag, files
                queue += [other for other in files if other not in seen]
                seen.update(files)

    def is_current(self, folders: dict[str, list[str]]) -> bool:
        """Tell whether the disk still has what was read, and these folders these members."""
        if self._has_gap:
            return False
        try:
            for file, old in self._originals.items():
                new = self._disk.read(file)
                # Only YAML is cached, so only there is the same text the same object.
                if new is not old and not (
                    new and old and file.endswith(".jinja") and new.text == old.text
                ):
                    return False
        except StewardError:
            return False
        listings = folders | self._listings
        return all(list(members(self.root, it)) == listed for it, listed in listings.items())

    def unedited(self) -> Overlay:
        """Return the files as they were first read, also once the edits are on the disk."""
        other = copy(self)
        other.edits, other._reached = {}, {}  # noqa: SLF001
        return other

    def _members(self, folder: str) -> list[str]:
        if folder not in self._listings:
            self._listings[folder] = list(members(self.root, folder))
        listed = self._listings[folder]
        created = (file for file in self.edits if self._originals.get(file) is None)
        new = {file for file in created if is_member(folder, file)}.difference(listed)
        files = [file for file in [*listed, *new] if self.edits.get(file, True)]
        if new:
            ranks = {_folder(file): 0 for file in [f"{folder}/", *files]}
            ranks = {name: rank for rank, name in enumerate(ranks)}
            files.sort(key=lambda file: (ranks[_folder(file)], file))
        return files


def _includes_in(version: Version) -> list[Tagged]:
    if INCLUDE not in version.indexes:
        data = version.document.data if INCLUDE in version.text else None
        version.indexes[INCLUDE] = [it for it in tags_in(data) if it.tag in INCLUDE_TAGS]
    tags: list[Tagged] = version.indexes[INCLUDE]
    return tags


def _folder(file: str) -> str:
    return file.rpartition("/")[0]


def tags_in(data: Any) -> Iterator[Tagged]:
    """Yield every tagged value."""
    if isinstance(data, Tagged):
        yield data
    elif isinstance(data, dict | list):
        for item in [*data, *data.values()] if isinstance(data, dict) else data:
            if not isinstance(item, str):
                yield from tags_in(item)
