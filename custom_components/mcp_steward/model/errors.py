"""The one family of errors that callers see."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from .text import Text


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


def general_cause(code: Code) -> Text:
    """Say what a code means, for the owner."""
    return Text(f"cause.code.{code}")


class StewardError(Exception):
    """An expected failure. Its text and details go to the caller."""

    def __init__(self, code: Code, message: str, *, for_owner: Any = None, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        own = for_owner or (message if isinstance(message, Text) else None)
        self.for_owner: Text = own or general_cause(code)
        """What the owner is told. Most messages are written for a model, and only in English."""
        self.details = {key: value for key, value in details.items() if value}


class UnansweredError(StewardError):
    """A request went out and no usable answer came back, so it may have been carried out."""


def raise_all(errors: Sequence[StewardError], **details: Any) -> None:
    """Raise several errors as one, so that the caller can fix them all in one try."""
    if not errors:
        return
    first = errors[0]
    if len(errors) == 1:
        more = details | first.details
        raise StewardError(first.code, first.message, for_owner=first.for_owner, **more)
    code = first.code if all(error.code is first.code for error in errors) else Code.INVALID
    faults = [{"error": error.message, **error.details} for error in errors[:25]]
    message = f"{len(errors)} faults; nothing was done."
    raise StewardError(code, message, for_owner=first.for_owner, faults=faults, **details)
