"""Telling, for a few stats, whether what a draft has read is still what is on the disk."""

from collections.abc import Iterable
import os

from ...model.errors import StewardError
from .draft import Draft
from .paths import members

TEMPLATES = "custom_templates"


def template_files(root: os.PathLike[str]) -> list[str]:
    """Return the files that templates can import."""
    top = f"{root}/"
    return sorted(
        f"{folder.removeprefix(top)}/{name}"
        for folder, _, names in os.walk(top + TEMPLATES)
        for name in names
        if name.endswith(".jinja")
    )


class Footprint:
    """The files and folders behind a draft, as far as it has read them."""

    def __init__(self, draft: Draft, folders: Iterable[str]) -> None:
        self._files = files = draft._files  # noqa: SLF001
        self._folders = {it: list(members(files.root, it)) for it in folders}
        self._templates = template_files(files.root)

    def holds(self) -> bool:
        """Tell whether reading again would give the same."""
        files = self._files
        try:
            for file, old in files._originals.items():  # noqa: SLF001
                new = files._disk.read(file)  # noqa: SLF001
                # Only YAML is cached, so only there is the same text the same object.
                if new is not old and not (
                    new and old and file.endswith(".jinja") and new.text == old.text
                ):
                    return False
        except StewardError:
            return False
        listings = self._folders | files._listings  # noqa: SLF001
        return self._templates == template_files(files.root) and all(
            list(members(files.root, folder)) == listed for folder, listed in listings.items()
        )
