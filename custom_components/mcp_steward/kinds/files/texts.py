"""Opening a file for a caller, and comparing two texts."""

from difflib import unified_diff
from functools import cached_property
from itertools import islice
from typing import Any

from ...compat import lovelace
from ...config_files import Draft
from ...config_files.access import SOURCE_ROOT, candidates, is_under, is_yaml, opened
from ...config_files.overlay import CONFIGURATION
from ...config_files.paths import SECRETS
from ...model.errors import Code, StewardError
from ...policy.redaction.files import mask_file
from ..base import Workspace

TEXT = "text"
MOST_BYTES = 1024 * 1024


class Configuration:
    """Decides which files a caller may open, from those that the configuration and the YAML dashboards load.

    A staged include opens no file that is there already, or one change could read any file.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @cached_property
    def files(self) -> set[str]:
        """All of them, by their paths."""
        workspace = self._workspace
        starts = (CONFIGURATION, *lovelace.yaml_files(workspace.hass))
        staged, saved = (
            set().union(*map(side.overlay.reached_from, starts))
            for side in (workspace.files, workspace.files.unedited())
        )
        return saved | {it for it in staged - saved if not (workspace.sources.root / it).exists()}

    def __contains__(self, file: object) -> bool:
        return file in self.files

    def open(self, file: str) -> str:
        """Return a caller's path in its usual form, or refuse it."""
        sources = self._workspace.sources
        named = opened(sources.root, file, sources.access.roots(), self)
        # Comments and neighbouring lines can describe a hidden entity without ever naming it.
        if self._workspace.hidden and is_yaml(named):
            raise StewardError(
                Code.DENIED, "YAML files are closed to this client. Use the objects' own kinds."
            )
        return named

    def is_open(self, file: str) -> bool:
        """Tell whether a caller may name the file."""
        try:
            self.open(file)
        except StewardError:
            return False
        return True

    def listed(self, *more_roots: str) -> list[str]:
        """Return the files that a caller may open, and `secrets.yaml`, with integrations' code last."""
        sources = self._workspace.sources
        found = {*self.files, *candidates(sources.root, [*sources.access.roots(), *more_roots])}
        return sorted(
            (
                it
                for it in found
                if (it == SECRETS or self.is_open(it)) and (sources.root / it).is_file()
            ),
            key=lambda it: (is_under(it, SOURCE_ROOT), "/" in it, it),
        )


def read(workspace: Workspace, file: str) -> str | None:
    """Return the text of an opened file."""
    path = workspace.sources.root / file
    try:
        size = path.stat().st_size
    except OSError:
        size = 0
    if size > MOST_BYTES:
        raise StewardError(Code.LIMIT, f"{file} has {size} bytes; the most is {MOST_BYTES}.")
    text = workspace.files.read(file)
    if text and "\0" in text:
        raise StewardError(Code.INVALID, f"{file} is not a text file.")
    return text


def config_of(workspace: Workspace, file: str, text: str | None) -> dict[str, str] | None:
    """Return a text as the config of its file."""
    return None if text is None else {TEXT: mask_file(workspace.hass, file, text)}


def data_of(files: Draft, file: str) -> Any:
    """Return what a YAML file holds. None for any other file, and for one that does not parse."""
    try:
        return files.document(file).data if is_yaml(file) else None
    except StewardError:
        return None


def text_diff(before: str, after: str) -> list[str]:
    """Return the lines that go and come, with two lines around them."""
    return list(
        islice(unified_diff(before.splitlines(), after.splitlines(), n=2, lineterm=""), 2, None)
    )
