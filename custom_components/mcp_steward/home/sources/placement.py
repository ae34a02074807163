"""Choose the place for a new object."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
import posixpath
from typing import Any

from homeassistant.util import slugify

from ...model.errors import Code, StewardError
from ...yamledit import Document, Path
from .includes import Spot
from .layout import Layout, Room
from .overlay import CONFIGURATION, DIR_LIST, DIR_MERGE_LIST, DIR_NAMED, Overlay
from .packages import is_slug
from .paths import SECRETS, is_member, stem

_UI_FILES = {"automation": "automations.yaml", "script": "scripts.yaml", "scene": "scenes.yaml"}


@dataclass(frozen=True, slots=True)
class Newcomer:
    """An object that is looking for a file."""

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
        """Yield files, the least surprising first. Someone's package is about something else."""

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
