"""The configuration key by key, with tags and includes filled in, so that two states can be compared."""

from contextlib import suppress
from dataclasses import dataclass
import os
from typing import Any

from annotatedyaml import YAMLException

from homeassistant.util.yaml import Input, Secrets

from ..model.errors import Code, StewardError
from ..model.limits import NESTING
from ..yamledit import Tagged, same
from .includes import Includes, sections
from .overlay import DIR_LIST, DIR_MERGE_LIST, DIR_NAMED, INCLUDE, INCLUDE_TAGS, Overlay
from .paths import stem

_MOST_INCLUDES = 20_000


class Resolver:
    """Resolves one value, read from or meant for one file. Without secrets, only includes."""

    def __init__(self, files: Overlay, secrets: Secrets | None) -> None:
        self._files = files
        self._secrets = secrets
        self._includes = 0

    def resolve(self, value: Any, chain: tuple[str, ...], depth: int = 0) -> Any:
        """Copy a value. `chain` holds the files that led to it, its own last."""
        if isinstance(value, str):
            return value
        if depth > NESTING:
            raise StewardError(Code.LIMIT, f"The data is nested more than {NESTING} levels deep.")
        if isinstance(value, dict):
            return {
                self._key(key, chain): self.resolve(item, chain, depth + 1)
                for key, item in value.items()
            }
        if isinstance(value, list):
            return [self.resolve(item, chain, depth + 1) for item in value]
        return self._tagged(value, chain, depth) if isinstance(value, Tagged) else value

    def _key(self, key: Any, chain: tuple[str, ...]) -> Any:
        resolved = self.resolve(key, chain)
        if isinstance(resolved, dict | list):
            raise _fault(chain, f"{key.tag} {key.value} cannot be a key")
        return resolved

    def _tagged(self, tag: Tagged, chain: tuple[str, ...], depth: int) -> Any:
        if self._secrets is None:
            return self._include(tag, chain, depth) if tag.tag in INCLUDE_TAGS else tag
        if not isinstance(tag.value, str) or not tag.value.strip():
            raise _fault(chain, f"{tag.tag} needs a name after it")
        if tag.tag == "!secret":
            return self.resolve(self._secret(self._secrets, tag.value, chain), chain, depth)
        if tag.tag == "!env_var":
            name, *default = tag.value.split()
            if name not in os.environ and not default:
                raise _fault(chain, f"The environment variable {name} is not set")
            return os.environ.get(name, " ".join(default))
        if tag.tag == "!input":
            return Input(tag.value)
        if tag.tag in INCLUDE_TAGS:
            return self._include(tag, chain, depth)
        raise _fault(chain, f"Home Assistant does not know the tag {tag.tag}")

    def _secret(self, secrets: Secrets, name: str, chain: tuple[str, ...]) -> Any:
        try:
            return secrets.get(f"{self._files.root}/{chain[-1]}", name)
        except YAMLException as err:
            # The loader's own words may quote a line of secrets.yaml.
            missing = str(err) == f"Secret {name} not defined"
        if missing:
            message = f"The secret {name} is not defined. A person has to add it to secrets.yaml."
            raise StewardError(Code.NOT_FOUND, message, file=chain[-1])
        raise _fault(chain, f"The secret {name} cannot be read, as secrets.yaml does not load")

    def _include(self, tag: Tagged, chain: tuple[str, ...], depth: int) -> Any:
        loaded: list[tuple[str, Any]] = []
        for file in self._files.targets(chain[-1], tag, trusted=self._secrets is None):
            self._includes += 1
            if file in chain:
                raise _fault(chain, f"{file} includes itself")
            if self._includes > _MOST_INCLUDES:
                raise StewardError(Code.LIMIT, f"More than {_MOST_INCLUDES} files are included.")
            loaded.append((file, self.resolve(self._files.data(file), (*chain, file), depth + 1)))
        if tag.tag in (INCLUDE, DIR_NAMED):
            named: dict[str, Any] = {
                stem(file): {} if data is None else data for file, data in loaded
            }
            return named if tag.tag == DIR_NAMED else named.popitem()[1]
        contents = [data for _, data in loaded if data is not None]
        if tag.tag == DIR_LIST:
            return contents
        if tag.tag == DIR_MERGE_LIST:
            return [item for data in contents if isinstance(data, list) for item in data]
        return {k: v for data in contents if isinstance(data, dict) for k, v in data.items()}


def _fault(chain: tuple[str, ...], cause: str) -> StewardError:
    return StewardError(Code.INVALID, f"{cause} (in {chain[-1]}).", file=chain[-1])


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
