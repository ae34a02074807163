"""Where a domain's objects are, by Home Assistant's rules, and where a new one goes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
import posixpath
from typing import Any

from homeassistant.util import slugify

from ..model.errors import Code, StewardError
from ..yamledit import Document, Path, with_repeats_marked
from .includes import UNREADABLE, Includes, Section, Sections, Spot, is_slug, sections
from .objects import LISTED, Located, ObjectIndex, Problem, id_of
from .overlay import CONFIGURATION, DIR_LIST, DIR_MERGE_LIST, DIR_MERGE_NAMED, DIR_NAMED, Overlay
from .paths import SECRETS, is_member, stem


@dataclass(frozen=True, slots=True)
class Room:
    """A list, mapping or folder in which a new object would be loaded."""

    spot: Spot
    in_package: bool


def _once(objects: Iterable[Located]) -> list[Located]:
    """Drop duplicates, so that a file which is included twice gives each of its objects once."""
    return list({(it.key, it.file, it.path): it for it in objects}.values())


class Layout:
    """Where one domain's objects are, and where new ones can go, in one state of a draft."""

    def __init__(
        self, files: Overlay, domain: str, *, is_list: bool = False, beside: Layout | None = None
    ) -> None:
        """Walk the configuration.

        `beside` is another domain's layout, whose walk of the packages is reused.
        """
        self.domain = domain
        self.is_list = is_list or domain in LISTED
        self.rooms: list[Room] = []
        self.vacant: list[Spot] = []
        """The sections that have no key for this domain yet."""
        self._files = files
        self._walk = Includes(files)
        self._parts: list[ObjectIndex | Located] = []
        self._in_package = False
        self.problems = self._walk.problems
        self.sections: Sections = beside.sections if beside else sections(self._walk)
        if beside:
            self.problems += beside.section_problems
        self.section_problems: list[Problem] = self.problems.copy()
        self._read([self.sections.main, *self.sections.packages])

    @cached_property
    def objects(self) -> Sequence[Located]:
        """Return every object, in the order in which Home Assistant loads them."""
        groups = (part.objects if isinstance(part, ObjectIndex) else [part] for part in self._parts)
        return _once(chain.from_iterable(groups))

    def find(self, key: str | None) -> list[Located]:
        """Return every object with a key."""
        found = []
        for part in self._parts:
            if isinstance(part, ObjectIndex):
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
            if not self._index_objects(spot):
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
            if not self._index_objects(spot):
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

    def _index_objects(self, spot: Spot) -> bool:
        """Add a whole collection from its cached index, and tell whether it is plain enough for that."""
        if not isinstance(spot.value, dict | list) or not (
            version := self._files.version(spot.file)
        ):
            return False
        name = (self.domain, spot.path)
        if name not in version.indexes:
            document = version.document
            if self.domain == "script":
                document = with_repeats_marked(document, spot.path)
            version.indexes[name] = ObjectIndex(self.domain, spot.file, spot.path, document)
        index: ObjectIndex = version.indexes[name]
        if index.is_plain:
            self._parts.append(index)
        return index.is_plain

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


_UI_FILES = {"automation": "automations.yaml", "script": "scripts.yaml", "scene": "scenes.yaml"}


@dataclass(frozen=True, slots=True)
class Newcomer:
    """A new object, for which a file and a place in it have to be found."""

    files: Overlay
    layout: Layout
    key: str
    """Its slug, or for a listed object a name from which a file's can be made."""
    data: Any

    def placed(self, file: str | None) -> tuple[str, Document]:
        """Return a file that Home Assistant loads, and that file with the object in it."""
        file = self.files.confined(file or self._default_file())
        version = self.files.version(file)
        document = version.document if version else Document.parse("")
        for room in self.layout.rooms:
            if room.spot.file == file and not room.spot.tag:
                return file, self._into(document, room.spot.path, room.spot.value)
        for section in self.layout.vacant:
            if section.file == file:
                return file, self._into(document, (*section.path, self.layout.domain), None)
        if not document.data and (content := self._new_file(file)) is not None:
            return file, document.set((), content)
        raise self._nowhere(
            f"Home Assistant would not load a new {self.layout.domain} from {file}."
        )

    def _collection(self) -> Any:
        return [self.data] if self.layout.is_list else {self.key: self.data}

    def _into(self, document: Document, path: Path, present: Any) -> Document:
        if not isinstance(present, dict | list) or not present:
            return document.set(path, self._collection())
        if not self.layout.is_list:
            return document.set((*path, self.key), self.data)
        if isinstance(present, dict):
            return document.set(path, [present, self.data])
        return document.insert((*path, len(present)), self.data)

    def _folders(self) -> list[Spot]:
        return [room.spot for room in self.layout.rooms if room.spot.tag]

    def _folder_of(self, spot: Spot) -> str:
        return self.files.target(spot.file, spot.value)

    def _new_file(self, file: str) -> Any:
        """Return what a new file has to hold for a folder's include to load the object."""
        for spot in self._folders():
            if is_member(self._folder_of(spot), file):
                return self._as_member(spot.tag, file)
        packages = self.layout.sections.folder
        if packages is None or not is_member(self._folder_of(packages), file):
            return None
        name = stem(file) if packages.tag == DIR_NAMED else slugify(stem(file))
        if not is_slug(name):
            message = f"A package's name must be a slug. Call the file {slugify(name)}.yaml."
            raise StewardError(Code.INVALID, message)
        if name in self.layout.sections.names:
            message = f"There is a package named {name} already. Choose another file name."
            raise StewardError(Code.CONFLICT, message)
        package = {self.layout.domain: self._collection()}
        return package if packages.tag == DIR_NAMED else {name: package}

    def _as_member(self, tag: str | None, file: str) -> Any:
        listed = self.layout.is_list
        if tag == DIR_NAMED and stem(file) != self.key:
            message = f"In this folder a file's name is its key. Call the file {self.key}.yaml."
            raise StewardError(Code.INVALID, message)
        if tag == DIR_NAMED or (tag == DIR_LIST and listed):
            return self.data or {}
        return [self._collection()] if tag == DIR_MERGE_LIST and not listed else self._collection()

    def _default_file(self) -> str:
        ui_file = _UI_FILES.get(self.layout.domain)
        for problem in self.layout.problems:
            broken = problem.fatal and (self.files.root / problem.file).exists()
            if broken and problem.file in (ui_file, CONFIGURATION):
                raise StewardError(
                    Code.INVALID, problem.message, file=problem.file, line=problem.line
                )
        for file in self._candidates(ui_file):
            try:
                return self.files.confined(file)
            except StewardError:
                continue
        raise self._nowhere(
            f"No file that Home Assistant loads can take a new {self.layout.domain}."
        )

    def _candidates(self, ui_file: str | None) -> Iterator[str]:
        """Yield the files that could take a new object, the least surprising first."""

        def rank(room: Room) -> tuple[bool, ...]:
            spot = room.spot
            return spot.file != ui_file, room.in_package, not spot.tag, bool(spot.path)

        rooms = sorted(self.layout.rooms, key=rank)
        own = [room for room in rooms if not room.in_package or room.spot.file == ui_file]
        yield from (self._file_for(room.spot) for room in own)
        if packages := self.layout.sections.folder:
            name = ui_file or f"{self.layout.domain}.yaml"
            yield posixpath.normpath(f"{self._folder_of(packages)}/{name}")
        yield from (self._file_for(room.spot) for room in rooms if room.in_package)

    def _file_for(self, spot: Spot) -> str:
        if spot.tag == DIR_NAMED:
            return posixpath.join(self._folder_of(spot), f"{self.key}.yaml")
        return self._unused(self._folder_of(spot)) if spot.tag else spot.file

    def _unused(self, folder: str) -> str:
        title = self.key
        if self.layout.is_list:
            titles = (self.data.get(field) for field in ("alias", "name"))
            title = next((text for text in titles if isinstance(text, str) and text), title)
        base = slugify(title)[:80].strip("_")
        names = (base if number == 1 else f"{base}_{number}" for number in count(1))
        files = (posixpath.normpath(f"{folder}/{name}.yaml") for name in names)
        return next(
            file
            for file in files
            if stem(file) != stem(SECRETS)
            and not self.files.edits.get(file)
            and not (self.files.root / file).exists()
        )

    def _nowhere(self, cause: str) -> StewardError:
        domain, packages = self.layout.domain, self.layout.sections.folder
        folders = [*self._folders(), *([packages] if packages else [])]
        places = [f"{self._folder_of(spot)}/*.yaml" for spot in folders]
        places += [room.spot.file for room in self.layout.rooms if not room.spot.tag]
        advice = (
            f"Name {CONFIGURATION} as the file, or add "
            f"`{domain}: !include {_UI_FILES.get(domain, f'{domain}.yaml')}` to it."
        )
        return StewardError(
            Code.INVALID,
            f"{cause} {'Name one of the places listed.' if places else advice}",
            places=list(dict.fromkeys(places))[:10],
            problems=[problem.message for problem in self.layout.problems][:10],
        )
