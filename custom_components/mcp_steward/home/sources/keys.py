"""The configuration key by key, with its includes filled in, so that two states can be compared."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...model.errors import StewardError
from ...yamledit import Tagged, same
from .includes import Includes
from .overlay import INCLUDE, Overlay
from .packages import sections
from .resolver import Resolver

type Keys = dict[tuple[str | None, str], tuple[str, Any]]
"""By package (None for the main section) and key: the file that has the key, and the value."""


@dataclass(frozen=True, kw_only=True, slots=True)
class KeyChange:
    """A top-level key that is added, removed or altered."""

    package: str | None
    key: str
    file: str
    before: Any
    after: Any

    @property
    def domain(self) -> str:
        """The integration that reads the key."""
        return self.key.partition(" ")[0]


def expanded(files: Overlay, file: str, value: Any) -> Any:
    """Fill in the includes, and leave other tags. What cannot be filled in stays as written."""
    with suppress(StewardError):
        if isinstance(value, Tagged) and value.tag == INCLUDE:
            target = files.version(files.target(file, value))
            if target and INCLUDE not in target.text:
                # Shared with the cache, so an untouched file compares equal at once.
                return target.document.data
        version = files.version(file)
        if version and INCLUDE in version.text:
            return Resolver(files, None).resolve(value, (file,))
    return value


def keys(files: Overlay) -> Keys:
    """Return every key that Home Assistant would load."""
    found = sections(Includes(files))
    result: Keys = {}
    for section in (found.main, *found.packages):
        for key, spot in section.entries.items():
            value = spot.value
            if key == "homeassistant" and section is found.main:
                core = Includes(files).follow(spot)
                spot, value = core, _without_packages(core.value)  # noqa: PLW2901
            result[section.name, str(key)] = spot.file, expanded(files, spot.file, value)
    return result


def _without_packages(core: Any) -> Any:
    if not isinstance(core, dict):
        return core
    return {key: it for key, it in core.items() if key != "packages"}


def compared(old: Keys, new: Keys) -> list[KeyChange]:
    """Return the keys that differ."""
    changes = []
    for (package, key), (file, _) in (old | new).items():
        sides = [side[package, key][1] if (package, key) in side else None for side in (old, new)]
        if ((package, key) in old) != ((package, key) in new) or not same(*sides):
            changes.append(
                KeyChange(package=package, key=key, file=file, before=sides[0], after=sides[1])
            )
    return changes
