"""The record of a validation problem, and the path to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class ValidationIssue:
    """One thing that is wrong with an object, and where."""

    message: str
    path: tuple[Any, ...] = ()
    near: Sequence[str] = ()
    missing: bool = False
    """It is about something that may exist later, so `allow_missing` lets it pass."""


def pointer(path: Sequence[Any]) -> str:
    """Write a path as the JSON Pointer that a patch would use."""
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path)
