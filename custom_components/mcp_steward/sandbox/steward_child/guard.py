"""Time and memory limits, which end the process, so that they hold even inside one long operation in C."""

from collections.abc import Iterator
from contextlib import contextmanager
import errno
import os
import resource
import signal
import sys
from types import CodeType
from typing import Any, Literal

TOO_DEEP = (
    "A template nests or chains too deeply, or calls itself without end. Split it into steps."
)


class Refusal(BaseException):
    """Why a request has no result. Not an Exception, which templates and conditions swallow."""

    def __init__(
        self, code: Literal["invalid", "limit", "unavailable"], message: str, **details: Any
    ) -> None:
        super().__init__(message)
        self.code = code
        self.details = details


def is_too_deep(error: BaseException) -> bool:
    """Tell whether a template failed for its depth.

    A Python SyntaxError is about the code that Jinja generated, whose nesting is limited.
    """
    return isinstance(error, RecursionError | MemoryError) or (
        isinstance(error, SyntaxError) and "too many" in str(error)
    )


def cap_memory(size: int) -> None:
    """End the process with ENOMEM when it asks for more than this many bytes."""

    def on_raise(_code: CodeType, _offset: int, error: BaseException) -> None:
        # Python's parser raises one for a long text that is no Python, as a template's result may be.
        if isinstance(error, MemoryError) and not str(error).startswith("Parser stack overflowed"):
            os._exit(errno.ENOMEM)

    resource.setrlimit(resource.RLIMIT_DATA, (size, size))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Jinja ignores a MemoryError while folding constants. The template would look harmless
    # here, and then take that memory in Home Assistant.
    monitoring = sys.monitoring
    monitoring.use_tool_id(monitoring.OPTIMIZER_ID, __name__)
    monitoring.register_callback(monitoring.OPTIMIZER_ID, monitoring.events.RAISE, on_raise)
    monitoring.set_events(monitoring.OPTIMIZER_ID, monitoring.events.RAISE)


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Let SIGALRM end the process if the block takes longer. Zero pauses an outer deadline."""
    outer, _ = signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, outer)
