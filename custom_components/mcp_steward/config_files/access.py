"""Which files a caller may read or edit as text."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
import os
from pathlib import Path
import posixpath
from posixpath import normpath
import re

from ..const import DOMAIN
from ..model.errors import Code, StewardError
from ..yamledit import Tagged
from .paths import confined

ROOTS = ("packages", "www", "themes", "custom_templates", "dashboards", "blueprints")
SOURCE_ROOT = "custom_components"
_PRIVATE = re.compile(
    r"\.(?:db|sqlite3?|pem|key|p8|p12|pfx|jks|ppk|gpg|knxkeys|token|env|pickle)(?:[-.~]|$)"
    r"|^id_(?:rsa|dsa|ecdsa|ed25519)|secret|credential|service_account|^tokens?\.json",
    re.IGNORECASE,
)
_CLUTTER = ("__pycache__", "node_modules")


@dataclass(frozen=True, kw_only=True, slots=True)
class Access:
    """The owner's settings for file access, read anew at each call."""

    roots: Callable[[], Sequence[str]] = tuple
    git: Callable[[], bool] = bool
    git_history: Callable[[], bool] = bool


def is_yaml(file: str) -> bool:
    """Tell whether a file is YAML, by its name."""
    return file.lower().endswith((".yaml", ".yml"))


def is_under(file: str, *folders: str) -> bool:
    """Tell whether a file is in one of the folders, on a disk that ignores case too."""
    return file.casefold().startswith(tuple(f"{it.casefold()}/" for it in folders))


def can_disclose(tag: Tagged) -> bool:
    """Tell whether a tag can bring in what a client may not read. Themes are open to it anyway."""
    themes = tag.tag.startswith("!include") and is_under(f"{normpath(str(tag.value))}/", "themes")
    return not (themes or tag.tag == "!input")


def opened(root: Path, file: str, roots: Sequence[str], loaded: Container[str]) -> str:
    """Return a caller's path in its usual form, or refuse it. `loaded` is the configuration."""
    named = confined(root, file)
    path = root / named
    if os.path.realpath(path) != str(path) or (
        os.path.isfile(path) and path.stat().st_nlink > 1  # noqa: PTH113
    ):
        raise StewardError(Code.DENIED, f"{file} is a link, or behind one. Links are not followed.")
    if is_under(f"{named}/", f"{SOURCE_ROOT}/{DOMAIN}"):
        raise StewardError(Code.DENIED, "This integration's own files are never open.")
    if _PRIVATE.search(posixpath.basename(named)):
        raise StewardError(Code.DENIED, f"By its name, {file} is a database, a key or secrets.")
    if "/." in named and named not in loaded:
        raise StewardError(Code.DENIED, f"{file} is in a hidden folder, and nothing includes it.")
    top_yaml = "/" not in named and is_yaml(named)
    if not (top_yaml or is_under(named, *ROOTS, SOURCE_ROOT, *roots) or named in loaded):
        raise StewardError(
            Code.DENIED,
            f"{file} is neither YAML configuration nor in an allowed folder.",
            folders=[*ROOTS, *roots],
            next="Only the owner can add a folder, with the setting file_roots.",
        )
    return named


def candidates(root: Path, roots: Sequence[str]) -> Iterator[str]:
    """Yield the files at the top and in the roots, some of which `opened` will refuse."""
    yield from (it.name for it in root.iterdir() if is_yaml(it.name))
    for top in (*ROOTS, *roots):
        for folder, folders, names in (root / top).walk():
            folders[:] = [it for it in folders if it[0] != "." and it not in _CLUTTER]
            prefix = folder.relative_to(root).as_posix()
            yield from (f"{prefix}/{name}" for name in names)
