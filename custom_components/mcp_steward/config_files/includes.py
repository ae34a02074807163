"""Walking the configuration across includes and packages, remembering where each value is written."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from homeassistant.util import slugify

from ..model.errors import Code, StewardError
from ..yamledit import Path, Tagged, YamlEditError
from .objects import Problem
from .overlay import (
    CONFIGURATION,
    DIR_LIST,
    DIR_MERGE_LIST,
    DIR_MERGE_NAMED,
    DIR_NAMED,
    INCLUDE,
    Overlay,
)
from .paths import stem

UNREADABLE = object()
"""The value of a file that is missing or does not parse."""


@dataclass(slots=True)
class Spot:
    """A value and where it is written."""

    file: str
    path: Path
    value: Any
    chain: tuple[str, ...] = ()
    """The files whose includes led here."""

    @property
    def tag(self) -> str | None:
        """Return the value's tag."""
        return self.value.tag if isinstance(self.value, Tagged) else None

    @property
    def is_list(self) -> bool:
        """Tell whether it loads as a list."""
        return isinstance(self.value, list) or self.tag in (DIR_LIST, DIR_MERGE_LIST)

    @property
    def is_mapping(self) -> bool:
        """Tell whether it loads as a mapping. An empty file does."""
        empty_file = self.value is None and not self.path
        return (
            isinstance(self.value, dict) or self.tag in (DIR_NAMED, DIR_MERGE_NAMED) or empty_file
        )

    def at(self, step: Any) -> Spot:
        """Return what is one key or index further in."""
        return Spot(self.file, (*self.path, step), self.value[step], self.chain)


class Includes:
    """Follows includes, and notes what cannot be followed."""

    def __init__(self, files: Overlay) -> None:
        self.files = files
        self.problems: list[Problem] = []

    def open(self, file: str, chain: tuple[str, ...] = ()) -> Spot:
        """Return a file's root."""
        try:
            if file in chain:
                raise StewardError(Code.INVALID, f"{file} includes itself.")  # noqa: TRY301
            return Spot(file, (), self.files.data(file), chain)
        except StewardError as err:
            self._failed(file, err)
            return Spot(file, (), UNREADABLE, chain)

    def follow(self, spot: Spot) -> Spot:
        """Go through any `!include` to the value itself."""
        while spot.tag == INCLUDE:
            spots = self.members(spot)
            spot = spots[0] if spots else Spot(spot.file, spot.path, UNREADABLE, spot.chain)
        return spot

    def members(self, spot: Spot) -> list[Spot]:
        """Return the root of each file that an include loads."""
        try:
            trusted = spot.file not in self.files.edits
            files = self.files.targets(spot.file, spot.value, trusted=trusted)
        except StewardError as err:
            self._failed(spot.file, err)
            return []
        return [self.open(file, (*spot.chain, spot.file)) for file in files]

    def entries(self, spot: Spot) -> list[tuple[Any, Spot]]:
        """Return the keys and values of a mapping, with those that a later file overrides."""
        if isinstance(spot.value, dict):
            return [(key, spot.at(key)) for key in spot.value]
        if spot.tag == DIR_NAMED:
            return [(stem(member.file), member) for member in self.members(spot)]
        if spot.tag == DIR_MERGE_NAMED:
            return [entry for part in self.merged(spot) for entry in self.entries(part)]
        return []

    def items(self, spot: Spot) -> list[Spot]:
        """Return the items of a list, whether it is written out or made from a folder."""
        if isinstance(spot.value, list):
            return [spot.at(index) for index in range(len(spot.value))]
        if spot.tag == DIR_LIST:
            return [member for member in self.members(spot) if member.value is not None]
        if spot.tag == DIR_MERGE_LIST:
            return [item for part in self.merged(spot) for item in self.items(part)]
        return []

    def merged(self, spot: Spot) -> list[Spot]:
        """Return the files that a merging include takes in. An empty one can still be filled."""
        parts = []
        wants_list = spot.tag == DIR_MERGE_LIST
        for part in map(self.follow, self.members(spot)):
            if part.value is None or (part.is_list if wants_list else part.is_mapping):
                parts.append(part)
            elif part.value:
                self.skip(part, f"{spot.tag} takes only {'lists' if wants_list else 'mappings'}")
        return parts

    def skip(self, spot: Spot, reason: str) -> None:
        """Note something that is written but not loaded."""
        if spot.value is UNREADABLE:
            return
        version = self.files.version(spot.file)
        try:
            line = version.document.line(spot.path) if version else None
        except YamlEditError:
            line = None
        message = f"{spot.file}, line {line}, is skipped: {reason}."
        self.problems.append(Problem(file=spot.file, line=line, message=message))

    def _failed(self, file: str, err: StewardError) -> None:
        line = err.details.get("line")
        self.problems.append(Problem(file=file, line=line, message=str(err), fatal=True))


@dataclass(slots=True)
class Section:
    """A mapping of domains to their configuration."""

    spot: Spot
    entries: dict[Any, Spot]
    name: str | None = None


@dataclass(slots=True)
class Sections:
    """All of them, and the folder in which a new file would be a package."""

    main: Section
    packages: list[Section] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    folder: Spot | None = None


@lru_cache(maxsize=1024)
def is_slug(name: str) -> bool:
    """Tell whether a name may be a package's."""
    return slugify(name) == name


def sections(walk: Includes) -> Sections:
    """Read configuration.yaml down to the packages."""
    root = walk.follow(walk.open(CONFIGURATION))
    if not root.is_mapping:
        walk.skip(root, "the configuration must be a mapping")
    found = Sections(Section(root, dict(walk.entries(root))))
    core = found.main.entries.get("homeassistant")
    listing = core and dict(walk.entries(walk.follow(core))).get("packages")
    if not listing:
        return found
    listing = walk.follow(listing)
    named: dict[Any, Spot] = {}
    for name, spot in walk.entries(listing):
        if name in named:
            walk.skip(named[name], f"{spot.file} has a package named {name} too")
        named[name] = walk.follow(spot)
    for name, spot in named.items():
        if not _is_collection(spot):
            walk.skip(spot, f"the package {name} is not a mapping, so no package is loaded")
            return found
    found.names = set(map(str, named))
    found.folder = listing if listing.tag in (DIR_NAMED, DIR_MERGE_NAMED) else None
    found.packages = [
        section for name, spot in named.items() if (section := _package(walk, str(name), spot))
    ]
    return found


def _package(walk: Includes, name: str, spot: Spot) -> Section | None:
    if not is_slug(name):
        walk.skip(spot, f"the package name {name} is not a slug, such as {slugify(name)}")
        return None
    if not spot.is_mapping:
        walk.skip(spot, f"the package {name} is not a mapping")
        return None
    entries = {key: walk.follow(value) for key, value in dict(walk.entries(spot)).items()}
    for key, value in entries.items():
        if value.value is not None and not _is_collection(value):
            walk.skip(spot, f"{key} in the package {name} is neither a list nor a mapping")
            return None
    return Section(spot, entries, name)


def _is_collection(spot: Spot) -> bool:
    return spot.is_list or spot.is_mapping or spot.value is UNREADABLE or spot.tag == "!secret"
