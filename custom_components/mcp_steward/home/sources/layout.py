"""Where a domain's objects are, by Home Assistant's rules, and where a new one could go."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

from ...yamledit import Path, with_repeats_marked
from .includes import UNREADABLE, Includes, Spot
from .objects import LISTED, Located, Shelf, id_of
from .overlay import DIR_MERGE_LIST, DIR_MERGE_NAMED, Overlay
from .packages import Section, sections


@dataclass(frozen=True, slots=True)
class Room:
    """A list, mapping or folder in which a new object would be loaded."""

    spot: Spot
    in_package: bool


def _once(objects: Iterable[Located]) -> list[Located]:
    """A file that is included twice still holds each of its objects once."""
    return list({(it.key, it.file, it.path): it for it in objects}.values())


class Layout:
    """One domain, in one state of a draft."""

    def __init__(self, files: Overlay, domain: str, *, is_list: bool = False) -> None:
        self.domain = domain
        self.is_list = is_list or domain in LISTED
        self.rooms: list[Room] = []
        self.vacant: list[Spot] = []
        """The sections that have no key for this domain yet."""
        self._files = files
        self._walk = Includes(files)
        self._parts: list[Shelf | Located] = []
        self._in_package = False
        self.problems = self._walk.problems
        self.sections = sections(self._walk)
        self._read([self.sections.main, *self.sections.packages])

    @cached_property
    def objects(self) -> Sequence[Located]:
        """Return every object, in the order in which Home Assistant loads them."""
        groups = (part.objects if isinstance(part, Shelf) else [part] for part in self._parts)
        return _once(chain.from_iterable(groups))

    def find(self, key: str | None) -> list[Located]:
        """Return every object with a key."""
        found = []
        for part in self._parts:
            if isinstance(part, Shelf):
                found += part.find(key)
            elif part.key == key:
                found.append(part)
        return _once(found)

    def _read(self, sections: Sequence[Section]) -> None:
        # Packages are merged key by key, so their `automation` comes before `automation ui`.
        by_key: dict[Any, list[Section]] = {}
        for section in sections:
            spot = section.spot
            if self.domain not in section.entries and spot.is_mapping and not spot.tag:
                self.vacant.append(spot)
            for key in section.entries:
                if str(key).partition(" ")[0] == self.domain:
                    by_key.setdefault(key, []).append(section)
        for key, having in by_key.items():
            for section in having:
                self._in_package = section is not self.sections.main
                self._read_key(key, section.entries[key])

    def _read_key(self, key: str, written: Spot) -> None:
        _, space, label = key.partition(" ")
        # Only lists and scripts are also read from keys such as `automation ui:`.
        if space and not (label.strip(" ") and (self.is_list or self.domain == "script")):
            self._walk.skip(written, f"{self.domain} does not read the key '{key}'")
            return
        spot = self._walk.follow(written)
        if self.is_list:
            self._list(spot)
        elif self._in_package and not self._merges_into(key):
            self._walk.skip(spot, f"{key} in the main configuration is not a mapping")
        elif spot.is_list and self.domain == "script" and not self._in_package:
            self._list_of_mappings(key, spot)
        else:
            self._mapping(spot)

    def _merges_into(self, key: str) -> bool:
        main = self.sections.main.entries.get(key)
        return main is None or not self._walk.items(self._walk.follow(main))

    def _list(self, spot: Spot, *, states: bool = False) -> None:
        """Read what should be a list of automations or scenes."""
        if isinstance(spot.value, dict) and spot.value:
            self._item(spot, None, states=states)
            self._room(spot)
        elif spot.tag == DIR_MERGE_LIST:
            self._room(spot)
            for part in self._walk.merged(spot):
                self._list(part, states=states)
        elif spot.is_list or not spot.value or self._is_missing(spot):
            self._room(spot)
            if not self._shelve(spot):
                for item in self._walk.items(spot):
                    self._item(self._walk.follow(item), (item.file, item.path), states=states)
        else:
            self._walk.skip(spot, f"{self.domain} takes a list")

    def _item(self, spot: Spot, holder: tuple[str, Path] | None, *, states: bool) -> None:
        value = spot.value
        may_nest = self.domain == "scene" and not states
        if may_nest and spot.is_list:
            self._list(spot, states=True)
        elif not isinstance(value, dict):
            if value:
                self._walk.skip(spot, f"each {self.domain} must be a mapping")
        elif may_nest and "platform" in value:
            if value["platform"] == "homeassistant" and "states" in value:
                self._list(self._walk.follow(spot.at("states")), states=True)
        elif value:
            self._object(id_of(value), spot, holder)

    def _list_of_mappings(self, key: str, spot: Spot) -> None:
        items = self._walk.items(spot)
        # Packages cannot merge into a list, so the first file in the folder would unload theirs.
        merged = any(key in package.entries for package in self.sections.packages)
        if (spot.tag and (items or not merged)) or not spot.value:
            self._room(spot)
        for item in items:
            self._mapping(self._walk.follow(item))

    def _mapping(self, spot: Spot) -> None:
        """Read what should be a mapping of slugs to objects."""
        if spot.tag == DIR_MERGE_NAMED:
            self._room(spot)
            for part in self._walk.merged(spot):
                self._mapping(part)
        elif spot.is_mapping or spot.value is None or self._is_missing(spot):
            self._room(spot)
            if not self._shelve(spot):
                for key, entry in self._walk.entries(spot):
                    self._object(str(key), self._walk.follow(entry), (entry.file, entry.path))
        elif spot.value:
            self._walk.skip(spot, f"{self.domain} takes a mapping")

    def _is_missing(self, spot: Spot) -> bool:
        if spot.value is not UNREADABLE or spot.path:
            return False
        return not (self._files.root / spot.file).exists() or spot.file in self._files.edits

    def _room(self, spot: Spot) -> None:
        self.rooms.append(Room(spot, self._in_package))

    def _shelve(self, spot: Spot) -> bool:
        """Take a whole collection through its index, which outlives the draft, if that will do."""
        if not isinstance(spot.value, dict | list) or not (
            version := self._files.version(spot.file)
        ):
            return False
        name = (self.domain, spot.path)
        if name not in version.indexes:
            document = version.document
            if self.domain == "script":
                document = with_repeats_marked(document, spot.path)
            version.indexes[name] = Shelf(self.domain, spot.file, spot.path, document)
        shelf: Shelf = version.indexes[name]
        if shelf.is_plain:
            self._parts.append(shelf)
        return shelf.is_plain

    def _object(self, key: str | None, spot: Spot, holder: tuple[str, Path] | None) -> None:
        if spot.value is UNREADABLE or not (version := self._files.version(spot.file)):
            return
        self._parts.append(
            Located(
                domain=self.domain,
                key=key,
                file=spot.file,
                path=spot.path,
                data=spot.value,
                holder=holder,
                document=version.document,
            )
        )
