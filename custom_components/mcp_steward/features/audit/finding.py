"""The records in which a check reports what it finds."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from ...kinds.index.configs import IndexedConfig
from ...model.text import Text
from ...model.trees import Path

type Step = dict[str, Any]

SEVERAL = "#"


class Severity(StrEnum):
    """How serious a finding is, from broken down to only worth knowing."""

    ERROR = "error"
    WARNING = "warning"
    INFO = "info"


@dataclass(frozen=True, slots=True)
class Advice:
    """Steps for `ha_apply` where the fix is clear, or else what may have been meant."""

    fix: Sequence[Step] = ()
    near: Sequence[str] = ()
    for_all: Sequence[Step] = ()
    """Steps that mend all the findings that are alike."""


@dataclass(frozen=True, slots=True)
class Place:
    """An object, and a path in its config."""

    kind: str
    id: str
    entry: IndexedConfig | None = None
    path: Path = ()

    @classmethod
    def of(cls, entry: IndexedConfig, path: Path = ()) -> Place:
        """Point into the config of an indexed object."""
        return cls(entry.kind, entry.item.id, entry, path)


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing that is wrong."""

    severity: Severity
    place: Place
    message: str
    alike: Text | None = None
    """What is said of several, with `SEVERAL` as its count. Findings that share it are folded."""
    advise: Callable[[], Awaitable[Advice]] | None = None
    """Called only for the findings that are shown, since near matches are costly."""
    for_owner: Text | None = None
    """Takes the place of a message that has a validator's words or an internal id."""
    alike_for_owner: Text | None = None
