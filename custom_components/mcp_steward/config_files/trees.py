"""YAML that is spread over included files, read and written as one tree."""

from collections.abc import Callable, Hashable
from itertools import count
import posixpath
from typing import Any

from homeassistant.util import slugify

from ..model.errors import Code, StewardError
from ..model.values import encode
from ..yamledit import YamlEditError, same
from . import Draft
from .includes import UNREADABLE, Includes, Spot, sections
from .overlay import DIR_MERGE_LIST, DIR_NAMED, FOLDER_TAGS, INCLUDE
from .paths import stem


class Trees:
    """Reads and writes YAML across includes. Each part of an edited tree goes back to its own file."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._files = draft.overlay
        self.walk = Includes(self._files)

    def open(self, file: str) -> Spot:
        """Return the root of a file that a caller may know."""
        return self.walk.open(self._files.confined(file))

    def under(self, domain: str, key: str) -> list[Spot]:
        """Return a key of a domain, from the main configuration and from each package."""
        found = sections(self.walk)
        own = (it.entries.get(domain) for it in (found.main, *found.packages))
        entries = (dict(self.walk.entries(self.walk.follow(it))) for it in own if it)
        return [it[key] for it in entries if key in it]

    def read(self, spot: Spot) -> Any:
        """Return a value with its includes filled in. One that is out of bounds stays a tag."""
        if spot.value is UNREADABLE:
            raise StewardError(Code.INVALID, self.walk.problems[-1].message)
        if spot.tag and not self._leads_on(spot):
            return spot.value
        if spot.tag == INCLUDE:
            return self.read(self.walk.members(spot)[0])
        if spot.is_list:
            return [self.read(it) for it in self.walk.items(spot)]
        if isinstance(spot.value, dict) or spot.tag:
            return {key: self.read(it) for key, it in self.walk.entries(spot)}
        return spot.value

    def _leads_on(self, spot: Spot) -> bool:
        if spot.tag != INCLUDE and spot.tag not in FOLDER_TAGS:
            return False
        try:
            for file in self._files.targets(spot.file, spot.value, trusted=False):
                self._files.confined(file)
        except StewardError:
            return False
        return True

    def write(self, locate: Callable[[], Spot], new: Any, file: str | None = None) -> None:
        """Give a tree a new value. `file` takes the keys that are new to a merged folder."""
        self._put(locate(), new, file)
        if not same(self.read(locate()), new):
            raise StewardError(
                Code.INVALID,
                "The files cannot be made to load as that. An include may be shared by two "
                "places, or a folder may fix the order. Send content, not a new !include; or "
                "edit the files with the kind 'file'.",
            )

    def _put(self, spot: Spot, new: Any, file: str | None = None) -> None:
        value = self._written(spot, new, file)
        if not same(value, spot.value):
            self._set(spot.file, spot.path, value)

    def _set(self, file: str, path: tuple[Any, ...], value: Any) -> None:
        try:
            self._draft.write(file, self._draft.document(file).set(path, value))
        except YamlEditError as err:
            raise StewardError(Code.INVALID, f"{file} cannot be edited: {err}.") from err

    def _written(self, spot: Spot | None, new: Any, file: str | None = None) -> Any:
        """Return what is to stand at the spot, after editing the files that it includes."""
        if spot and same(self.read(spot), new):
            return spot.value
        if spot is None or (spot.tag and not self._leads_on(spot)):
            return new
        if spot.tag == INCLUDE:
            self._put(self.walk.members(spot)[0], new, file)
        elif spot.is_list and isinstance(new, list):
            pairs = list(zip(self._matched(self.walk.items(spot), new), new, strict=True))
            if not spot.tag:
                return [self._written(*it) for it in pairs]
            self._into_listed_folder(spot, pairs)
        elif spot.is_mapping and isinstance(new, dict):
            old = dict(self.walk.entries(spot))
            if not spot.tag:
                return {key: self._written(old.get(key), it) for key, it in new.items()}
            self._into_named_folder(spot, old, new, file)
        else:
            return new
        return spot.value

    def _matched(self, old: list[Spot], new: list[Any]) -> list[Spot | None]:
        """Find the item that each new one was: an equal one, or else the next of its sort."""
        left = {index: self.read(it) for index, it in enumerate(old)}
        found: dict[int, Spot] = {}
        for mark in (encode, _sort):
            waiting: dict[Hashable, list[int]] = {}
            for index, value in left.items():
                waiting.setdefault(mark(value), []).append(index)
            for place, value in enumerate(new):
                if place not in found and (indexes := waiting.get(mark(value))):
                    del left[indexes[0]]
                    found[place] = old[indexes.pop(0)]
        return [found.get(place) for place in range(len(new))]

    def _into_listed_folder(self, spot: Spot, pairs: list[tuple[Spot | None, Any]]) -> None:
        merged = spot.tag == DIR_MERGE_LIST
        contents: dict[str, list[Any]] = {it.file: [] for it in self.walk.items(spot)}
        file = None
        for old, new in pairs:
            if old:
                file = old.file
            elif not merged or file is None:
                # A folder loads by name, so the name has to sort right after the item before.
                file = self._unused(spot, stem(file) if file else "0", contents)
            contents.setdefault(file, []).append(self._written(old, new))
        self._fill({name: it if merged or not it else it[0] for name, it in contents.items()})

    def _into_named_folder(
        self, spot: Spot, old: dict[Any, Spot], new: dict[Any, Any], file: str | None
    ) -> None:
        contents: dict[str, dict[Any, Any]] = {}
        for key, entry in self.walk.entries(spot):
            own = contents.setdefault(entry.file, {})
            if key in new:
                own[key] = self._written(entry, new[key]) if entry == old[key] else entry.value
        for key in (it for it in new if it not in old):
            if spot.tag == DIR_NAMED:
                name = posixpath.join(self._files.target(spot.file, spot.value), f"{key}.yaml")
            else:
                name = file or self._unused(spot, slugify(str(key)), contents)
            if name not in contents and self._draft.document(name).data:
                raise StewardError(Code.CONFLICT, f"{name} holds something else.")
            contents.setdefault(self._files.confined(name), {})[key] = new[key]
        if spot.tag == DIR_NAMED:
            contents = {name: next(iter(it.values()), {}) for name, it in contents.items()}
        self._fill(contents)

    def _fill(self, contents: dict[str, Any]) -> None:
        for file, value in contents.items():
            if not value:
                self._draft.write(file, None)
            elif not same(self._draft.document(file).data, value):
                self._set(file, (), value)

    def _unused(self, spot: Spot, base: str, taken: dict[str, Any]) -> str:
        folder = self._files.target(spot.file, spot.value)
        names = (f"{folder}/{base}{f'_{n}' if n > 1 else ''}.yaml" for n in count(1))
        return next(it for it in names if it not in taken and self._draft.read(it) is None)


def _sort(value: Any) -> Hashable:
    return str((value.get("path"), value.get("type"))) if isinstance(value, dict) else None
