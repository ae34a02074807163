"""Keeping a damaged file of ours, for whoever wants to rescue something from it. These block."""

from pathlib import Path
import shutil

from homeassistant.util import dt as dt_util

# As Home Assistant names a store that is not JSON.
_MARK = ".corrupt."


def set_aside(path: Path, companions: tuple[str, ...] = ()) -> str:
    """Rename a file, and those whose names add a suffix to it. Returns its new name."""
    name = _new_name(path)
    for suffix in (*companions, ""):
        if (found := path.with_name(path.name + suffix)).exists():
            found.rename(path.with_name(name + suffix))
    return name


def copy_aside(path: Path) -> str:
    """Copy a file of which a part is damaged. Returns the copy's name."""
    return Path(shutil.copy(path, path.with_name(_new_name(path)))).name


def _new_name(path: Path) -> str:
    return f"{path.name}{_MARK}{dt_util.utcnow():%Y%m%dT%H%M%S.%f}"


def remove_with_copies(path: Path, companions: tuple[str, ...] = ()) -> None:
    """Remove a file, its companions and all that was set aside of it."""
    own = [path.with_name(path.name + suffix) for suffix in (*companions, "")]
    for found in (*own, *path.parent.glob(f"{path.name}{_MARK}*")):
        found.unlink(missing_ok=True)
