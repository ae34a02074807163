"""Telling, for a few stats, whether what a draft has read is still what is on the disk."""

from collections.abc import Iterable
import os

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
        self._files = files = draft.overlay
        self._folders = {it: list(members(files.root, it)) for it in folders}
        self._templates = template_files(files.root)

    def holds(self) -> bool:
        """Tell whether reading again would give the same."""
        files = self._files
        return files.is_current(self._folders) and self._templates == template_files(files.root)
