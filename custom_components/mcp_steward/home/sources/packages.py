"""The top-level mappings that Home Assistant merges: the main one and each valid package."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from homeassistant.util import slugify

from .includes import UNREADABLE, Includes, Spot
from .overlay import CONFIGURATION, DIR_MERGE_NAMED, DIR_NAMED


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
