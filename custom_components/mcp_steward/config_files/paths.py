"""Which files a caller may name, and which files an include reaches."""

from collections.abc import Iterator
import os
from pathlib import Path, PurePosixPath
import posixpath

from ..model.errors import Code, StewardError

SECRETS = "secrets.yaml"


def confined(root: Path, file: str) -> str:
    """Return a caller's path in its usual form, or refuse it, by its name and by its target."""
    if not file or not file.isprintable() or "\\" in file:
        raise StewardError(Code.INVALID, f"{file!r} is not a path. Write it like packages/a.yaml.")
    named = posixpath.relpath(root / file, root)
    target = Path(os.path.realpath(root / named))
    for path in (named, posixpath.relpath(target, root)):
        parts = PurePosixPath(path).parts
        if not parts or parts[0] == "..":
            raise StewardError(Code.DENIED, f"{file} is not inside the configuration folder.")
        # People keep included YAML in hidden subfolders, which folder includes pass over.
        checked = (parts[0], parts[-1]) if path.endswith(".yaml") else parts
        if any(part.startswith(".") for part in checked):
            raise StewardError(Code.DENIED, f"{file} is hidden, or in a hidden folder.")
        if parts[-1].casefold() == SECRETS or _is_linked_secrets(root, target, path):
            raise StewardError(Code.DENIED, f"{file} holds secrets, which only a person may open.")
    return named


def _is_linked_secrets(root: Path, target: Path, file: str) -> bool:
    candidates = (root / folder / SECRETS for folder in PurePosixPath(file).parents)
    return os.path.exists(target) and any(  # noqa: PTH110
        secrets.exists() and secrets.samefile(target) for secrets in candidates
    )


def included(root: Path, file: str, argument: str) -> str:
    """Return the path that an include in `file` names."""
    path = posixpath.join(posixpath.dirname(file), argument)
    if ".." in path or posixpath.isabs(path):
        # After a linked folder, `..` leads to the parent of its target.
        folder, name = posixpath.split(root / path)
        return posixpath.relpath(Path(os.path.realpath(folder), name), root)
    return posixpath.normpath(path)


def is_member(folder: str, file: str) -> bool:
    """Tell whether an `!include_dir_*` of a folder loads a file of this name."""
    prefix = "" if folder == "." else f"{folder}/"
    inside = f"/{file.removeprefix(prefix)}"
    return (
        file.startswith(prefix)
        and inside.endswith(".yaml")
        and not inside.endswith(f"/{SECRETS}")
        and "/." not in inside
    )


def members(root: Path, folder: str) -> Iterator[str]:
    """Yield the files that an `!include_dir_*` loads, in Home Assistant's order."""
    top = f"{root}/{folder}"
    for current, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not name.startswith(".")]
        prefix = posixpath.normpath(folder + current.removeprefix(top))
        files = (name if prefix == "." else f"{prefix}/{name}" for name in sorted(names))
        yield from (file for file in files if is_member(folder, file))


def stem(file: str) -> str:
    """Return the key that `!include_dir_named` gives a file."""
    return posixpath.splitext(posixpath.basename(file))[0]
