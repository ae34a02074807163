"""Reading the configuration and planning edits to it, without touching the disk."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
import os
from typing import Any

from homeassistant.util.yaml import Secrets

from ..model.errors import Code, StewardError
from ..yamledit import (
    Document,
    Path,
    Tagged,
    YamlEditError,
    comments_lost,
    same,
    transplanted,
    without_heading,
    without_marks,
)
from .access import is_yaml
from .disk import Disk, Version
from .keys import KeyChange, Keys, Resolver, compared, expanded, keys
from .layout import Layout, Newcomer
from .objects import LISTED, Located, Problem, id_of, names_for
from .overlay import CONFIGURATION, Overlay
from .paths import members


@dataclass(frozen=True, slots=True)
class FileChange:
    """A file's text before and after. None means that there is no such file."""

    file: str
    before: str | None
    after: str | None
    version: Version | None = field(default=None, repr=False, compare=False)
    """The new text as already parsed, which spares the cache reading it again."""


class Draft:
    """The configuration files with planned edits, which later reads see.

    A failed edit leaves no trace.
    """

    def __init__(self, disk: Disk) -> None:
        self._files = Overlay(disk)
        self._secrets = Secrets(disk.root)
        self._layouts: dict[str, Layout] = {}
        self._before_updates: tuple[Layout, frozenset[str]] | None = None
        """A layout since which objects were only updated where they stand, and their files."""
        self._domains: dict[str, None] = {}
        self._key_changes: list[KeyChange] | None = None
        self._names: dict[tuple[str, str | None], list[str]] = {}
        """By domain and id: the names of the objects, once an edit has changed who has that id."""
        self._removed: dict[tuple[str, str | None], list[tuple[Located, Version | None]]] = {}
        """By domain and id: each removed object, and what was left of its file."""
        self._unedited: Draft | None = None

    @property
    def overlay(self) -> Overlay:
        """The files, for following their includes. Writes go through the draft."""
        return self._files

    @property
    def problems(self) -> list[Problem]:
        """Return what is unreadable or skipped, in the domains that have been looked at."""
        found = (problem for domain in self._domains for problem in self._layout(domain).problems)
        return list(dict.fromkeys(found))

    def objects(self, domain: str) -> Sequence[Located]:
        """Return every object of a domain."""
        return self._layout(domain).objects

    def find(self, domain: str, key: str | None) -> list[Located]:
        """Return the objects with an id or slug. More than one means a duplicate."""
        layout, updated = self._places(domain)
        found = layout.find(key)
        is_current = updated.isdisjoint(it.file for it in found)
        return found if is_current else self._layout(domain).find(key)

    def named(self, domain: str, key: str | None) -> dict[str, Located]:
        """Return the objects with an id, or with none, by names that tell them apart.

        Each keeps its name while the draft's edits shift its line or remove its twin.
        """
        found = self.find(domain, key)
        names = self._names.get((domain, key))
        if names is None and self._files.edits and (key is None or len(found) > 1):
            names = list(self.unedited().named(domain, key))
        if names is None or len(names) != len(found):
            names = names_for(found)
        return dict(zip(names, found, strict=True))

    def resolve(self, file: str, data: Any) -> Any:
        """Return a copy of data as Home Assistant would load it from a file, secrets and all."""
        return Resolver(self._files, self._secrets).resolve(data, (file,))

    def update(self, located: Located, data: Any) -> Located:
        """Give an object new data where it is, and return it as it then stands."""
        found = self._current(located)
        self._check(found.domain, found.file, data)
        layout, updated = self._places(found.domain)
        if not found.path and sum(it.file == found.file for it in layout.objects) > 1:
            message = f"More than one {found.domain} includes {found.file}. Edit it as a file."
            raise StewardError(Code.CONFLICT, message, file=found.file)
        with self._atomically(found.file):
            key = id_of(data) if found.domain in LISTED else found.key
            if key != found.key:
                self._release_name(found)
            document = found.document.set(found.path, data)
            self._put(found.file, document)
            if not data or "platform" in data:
                # Only these can stop being an object, and looking costs a walk over every file.
                return self._loaded(found.domain, key, found.file, data)
            if key == found.key and "platform" not in (found.data or ()):
                self._before_updates = layout, updated | {found.file}
            return replace(found, key=key, data=document.get(found.path), document=document)

    def remove(self, located: Located) -> None:
        """Remove an object, with its file if it is all that the file is for."""
        found = self._current(located)
        with self._atomically(found.file):
            self._release_name(found)
            self._take_out(found.file, found.document, found.path, found.holder)
        self._removed.setdefault((found.domain, found.key), []).append(
            (found, self._files.version(found.file))
        )

    def _take_out(
        self, file: str, document: Document, path: Path, holder: tuple[str, Path] | None
    ) -> None:
        if holder is None:
            self._put(file, document.set(path, []))
            return
        listing, entry = holder
        if entry:
            self._put(
                listing, (document if listing == file else self.document(listing)).delete(entry)
            )
        elif self._files.is_named_by_include(listing):
            message = f"{listing} is also loaded by an !include. Remove that first."
            raise StewardError(Code.CONFLICT, message, file=listing)
        else:
            self._put(listing, None)
        if listing != file and not self._files.is_named_by_include(file):
            self._put(file, None)

    def remove_value(self, file: str, path: Path, holder: tuple[str, Path] | None) -> None:
        """Remove a value, and the list item, key or file that brings it in. See `Located`."""
        with self._atomically(file):
            self._take_out(file, self.document(file), path, holder)

    def set_value(self, file: str, path: Path, value: Any) -> None:
        """Give a path in a file a new value, whose tags have to resolve."""
        self.resolve(file, value)
        with self._atomically(file):
            self._put(file, self.document(file).set(path, value))

    def add_block(self, domain: str, block: dict[str, Any], file: str | None) -> str:
        """Append to the list under a key such as `template` or `sensor`, and return the file."""
        layout = Layout(self._files, domain, is_list=True)
        with self._atomically(file):
            file, document = Newcomer(self._files, layout, domain, block).placed(file)
            self._check(domain, file, block)
            self._put(file, document)
            return file

    def add(self, domain: str, key: str, data: Any, file: str | None = None) -> Located:
        """Add an object to a file that Home Assistant loads. A listed one gets `key` as its id.

        One that this draft has removed is written as it was, with its comments.
        """
        if taken := self._layout(domain).find(key):
            message = f"The {domain} {key} exists already, in {taken[0].file}."
            raise StewardError(Code.CONFLICT, message, file=taken[0].file, line=taken[0].line)
        if domain in LISTED and isinstance(data, dict) and id_of(data) != key:
            data = {"id": key} | data | {"id": key}
        _check_shape(domain, data)
        with self._atomically(file):
            return self._place(domain, key, data, file)

    def recall(self, domain: str, key: str, document: Document, path: Path) -> None:
        """Have `add` write an object as it stands in a piece of its old text."""
        data = document.get(path)
        old = Located(
            domain=domain, key=key, file="", path=path, data=data, holder=None, document=document
        )
        self._removed[domain, key] = [(old, None)]

    def move(self, located: Located, file: str) -> Located:
        """Move an object to another file, with its comments."""
        found = self._current(located)
        with self._atomically(file):
            names = self.named(found.domain, found.key)
            self.remove(found)
            others = self._names[found.domain, found.key]
            moved = self._place(found.domain, found.key, found.data, file)
            if not same(self.resolve(found.file, found.data), self.resolve(moved.file, moved.data)):
                message = (
                    f"In {moved.file}, its !include or !secret would stand for something else."
                )
                raise StewardError(Code.INVALID, message, file=moved.file)
            position = self.find(found.domain, found.key).index(moved)
            others.insert(position, next(it for it in names if it not in others))
            return moved

    def _place(self, domain: str, key: str | None, data: Any, file: str | None) -> Located:
        removed = self._removed.get((domain, key))
        old, rest = removed.pop() if removed else (None, None)
        newcomer = Newcomer(
            self._files, self._layout(domain), key or domain, old.data if old else data
        )
        if not (old and old.data):
            newcomer = replace(newcomer, data=data)
        file, document = newcomer.placed(file)
        self._check(domain, file, data)
        self._put(file, document)
        added = self._loaded(domain, key, file, newcomer.data)
        if old is None:
            return added
        nothing = Document.parse("")
        left = without_heading(old.document, old.path, rest.document if rest else nothing)
        comments = comments_lost(old.document, left)
        if rest and (now := self._files.version(old.file)) and old.file != file:
            if now.text != rest.text:
                left = without_heading(old.document, old.path, now.document)
            self._put(old.file, left)
        elif rest:
            comments = comments_lost(old.document, rest.document)
        self._put(file, transplanted(old.document, old.path, comments, added.document, added.path))
        return self.update(self._loaded(domain, key, file, newcomer.data), data)

    def read(self, file: str) -> str | None:
        """Return a file's text, or None if there is no such file."""
        version = self._files.version(self._files.confined(file))
        return version.text if version else None

    def document(self, file: str) -> Document:
        """Return a YAML file. One that does not exist is empty."""
        version = self._files.version(self._files.confined(file))
        return version.document if version else Document.parse("")

    def write(self, file: str, text: str | Document | None) -> None:
        """Replace a whole file, or remove it with None. A YAML file has to parse."""
        if not isinstance(text, str):
            self._put(file, text)
            return
        version = Version(self._files.confined(file), text)
        try:
            text.encode()
        except UnicodeEncodeError:
            raise StewardError(Code.INVALID, f"The text for {file} is not valid Unicode.") from None
        if is_yaml(version.file):
            _ = version.document
        self._store(version.file, version)

    def version(self, file: str) -> Version | None:
        """Return a file whose path is trusted."""
        return self._files.version(file)

    def unedited(self) -> Draft:
        """Return the files as this draft first read them."""
        if self._unedited is None:
            other = self._unedited = copy(self)
            other._files, other._layouts, other._names = self._files.unedited(), {}, {}  # noqa: SLF001
            other._key_changes = other._before_updates = None  # noqa: SLF001
        return self._unedited

    def fork(self) -> Draft:
        """Return a draft with the edits so far, whose further edits are its own."""
        other = Draft.__new__(Draft)
        vars(other).update({key: copy(it) for key, it in vars(self).items()})
        other.overlay.edits = self._files.edits.copy()
        other._layouts, other._before_updates = {}, None  # noqa: SLF001
        other._unedited, other._removed = self._unedited, {}  # noqa: SLF001
        return other

    def put_back(self, file: str, text: str | None) -> None:
        """Give a file a text that it has had, which is not parsed until it is needed."""
        file = self._files.confined(file)
        self._store(file, None if text is None else Version(file, text))

    def loaded(self) -> set[str]:
        """Return the files that make up the configuration."""
        return self._files.reached_from(CONFIGURATION)

    def targets(self, file: str, tag: Tagged) -> list[str]:
        """Return the files that an include in a file would load, held to a caller's limits."""
        return self._files.targets(file, tag, trusted=False)

    def expanded(self, file: str, data: Any) -> Any:
        """Return data with its includes filled in, and its other tags as they are."""
        return expanded(self._files, file, data)

    def keys(self) -> Keys:
        """Return the top-level keys of the configuration and of its packages."""
        return keys(self._files)

    def key_changes(self) -> list[KeyChange]:
        """Return the keys that the edits change, through whichever file."""
        if self._key_changes is None:
            self._key_changes = compared(self.unedited().keys(), self.keys())
        return self._key_changes

    def changes(self) -> list[FileChange]:
        """Return what would have to be committed.

        New files come first and removals last, so that no include dangles between two commits.
        """
        changes = []
        for file, version in self._files.edits.items():
            original = self._files.original(file)
            before, after = original.text if original else None, version.text if version else None
            if before != after:
                changes.append(FileChange(file, before, after, version))
        return sorted(changes, key=lambda change: (change.after is None, change.before is not None))

    def _layout(self, domain: str) -> Layout:
        if domain not in self._layouts:
            beside = next(iter(self._layouts.values()), None)
            self._layouts[domain] = Layout(self._files, domain, beside=beside)
            self._domains[domain] = None
        return self._layouts[domain]

    def _places(self, domain: str) -> tuple[Layout, frozenset[str]]:
        """Return a layout whose positions are still right, and the files in which its data is out of date.

        A rename updates objects by the hundred, and a new layout for each would walk every file.
        """
        earlier = self._before_updates
        if earlier and earlier[0].domain == domain and domain not in self._layouts:
            return earlier
        return self._layout(domain), frozenset()

    def _release_name(self, leaving: Located) -> None:
        """Record the names of the other objects with a leaving object's id, so that they keep them."""
        self._names[leaving.domain, leaving.key] = [
            name
            for name, it in self.named(leaving.domain, leaving.key).items()
            if (it.file, it.path) != (leaving.file, leaving.path)
        ]

    def _put(self, file: str, document: Document | None) -> None:
        file, document = self._files.confined(file), document and without_marks(document)
        self._store(file, Version(file, document.text, document) if document else None)

    def _store(self, file: str, version: Version | None) -> None:
        self._files.original(file)
        self._files.edits[file] = version
        self._key_changes = self._before_updates = None
        self._layouts.clear()

    @contextmanager
    def _atomically(self, file: str | None) -> Iterator[None]:
        edits, names = self._files.edits.copy(), self._names.copy()
        try:
            yield
        except (StewardError, YamlEditError) as err:
            self._files.edits, self._names = edits, names
            self._key_changes = self._before_updates = None
            self._layouts.clear()
            if isinstance(err, StewardError):
                raise
            message = f"{file or 'The file'} cannot be edited: {err}."
            raise StewardError(Code.INVALID, message, file=file, line=err.line) from err

    def _check(self, domain: str, file: str, data: Any) -> None:
        _check_shape(domain, data)
        # One tag that does not resolve would keep the whole configuration from loading.
        self.resolve(file, data)

    def _current(self, located: Located) -> Located:
        """Find an object again: edits since it was located may have moved it."""
        version = self._files.version(located.file)
        listed_elsewhere = located.holder and located.holder[0] != located.file
        if version and version.parsed is located.document and not listed_elsewhere:
            return located
        found = [
            o for o in self._layout(located.domain).find(located.key) if o.file == located.file
        ]
        if located.key is None or len(found) > 1:
            equal = [other for other in found if same(other.data, located.data)]
            found = [other for other in equal if other.data is located.data] or equal
        if not found:
            message = f"That {located.domain} is no longer in {located.file} as it was read."
            raise StewardError(Code.CONFLICT, message, file=located.file)
        return next((other for other in found if other.path == located.path), found[0])

    def _loaded(self, domain: str, key: str | None, file: str, data: Any) -> Located:
        """Return the object that was just written: the last one that matches."""
        layout = self._layout(domain)
        for found in reversed(layout.find(key)):
            if found.file == file and same(found.data or None, data or None):
                return found
        message = f"Home Assistant would not load this {domain} from {file}."
        problems = [problem.message for problem in layout.problems]
        raise StewardError(Code.INVALID, message, file=file, problems=problems[:10])


def _check_shape(domain: str, data: Any) -> None:
    if not isinstance(data, dict) and (data is not None or domain in LISTED):
        raise StewardError(Code.INVALID, f"The configuration of each {domain} must be a mapping.")


TEMPLATES = "custom_templates"


def template_files(root: os.PathLike[str]) -> list[str]:
    """Return the files that templates can import."""
    top = f"{root}/"
    return sorted(
        f"{folder.removeprefix(top)}/{name}"
        for folder, _, names in os.walk(top + TEMPLATES)
        for name in names
        if name.endswith(".jinja")
    )


class Footprint:
    """Records which files and folders a draft has read, to tell later whether they have changed."""

    def __init__(self, draft: Draft, folders: Iterable[str]) -> None:
        self._files = files = draft.overlay
        self._folders = {it: list(members(files.root, it)) for it in folders}
        self._templates = template_files(files.root)

    def holds(self) -> bool:
        """Tell whether the files are still as they were read."""
        files = self._files
        return files.is_current(self._folders) and self._templates == template_files(files.root)
