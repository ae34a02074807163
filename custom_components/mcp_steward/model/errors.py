"""The one family of errors that callers see."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any


class Code(StrEnum):
    """What went wrong, in a word that a program can branch on."""

    INVALID = "invalid"
    NOT_FOUND = "not_found"
    AMBIGUOUS = "ambiguous"
    CONFLICT = "conflict"
    DENIED = "denied"
    LIMIT = "limit"
    UNAVAILABLE = "unavailable"
    FAILED = "failed"
    INTERNAL = "internal"


class StewardError(Exception):
    """An expected failure. Its text and details go to the caller."""

    def __init__(self, code: Code, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        """A `Text` if the owner may come to read it."""
        self.details = {key: value for key, value in details.items() if value}


class UnansweredError(StewardError):
    """A request went out and no usable answer came back, so it may have been carried out."""


def raise_all(errors: Sequence[StewardError], **details: Any) -> None:
    """Raise the errors as one, so that the caller can mend them all in one try."""
    if not errors:
        return
    first = errors[0]
    if len(errors) == 1:
        raise StewardError(first.code, first.message, **(details | first.details))
    code = first.code if all(error.code is first.code for error in errors) else Code.INVALID
    faults = [{"error": error.message, **error.details} for error in errors[:25]]
    raise StewardError(code, f"{len(errors)} faults; nothing was done.", faults=faults, **details)
