"""Who called which tool, written in batches so that no call waits for the disk."""

from collections import deque
from contextlib import suppress
import time
from typing import Any

from ..index.feed import ACTIVITY
from ..model.request import Request
from ..model.values import encode
from ..policy.redaction.data import mask_typed_text
from ..policy.scope import CallerScope
from .database import Database, NotWrittenError

_BACKLOG = 5000
_ARGUMENT_BYTES = 500
_COLUMNS = ("at", "caller", "name", "tool", "arguments", "outcome", "ms", "size")


class CallLog:
    """The log of tool calls.

    It holds the arguments in redacted form, and only the size of each reply.
    """

    def __init__(self, database: Database, scope: CallerScope) -> None:
        self._database = database
        self._scope = scope
        self._backlog: deque[tuple[object, ...]] = deque(maxlen=_BACKLOG)

    def add(self, request: Request, outcome: str, seconds: float, size: int) -> None:
        """Note a finished call."""
        # Only the start is kept, so a large value is not worth redacting.
        small = {
            key: it if len(encode(it)) < 8 * _ARGUMENT_BYTES else "..."
            for key, it in request.arguments.items()
        }
        if "data" in small:
            small["data"] = mask_typed_text(small.get("service"), small["data"])
        tool, arguments = self._scope.scrub([request.tool[:200], small])
        text = encode(arguments)[:_ARGUMENT_BYTES].decode(errors="ignore")
        caller = request.caller
        self._backlog.append(
            (
                time.time(),
                caller.id,
                caller.name,
                tool,
                text,
                outcome,
                round(seconds * 1000, 2),
                size,
            )
        )
        self._scope.registries.feed.mark(ACTIVITY, "call")

    def flush(self) -> None:
        """Write the backlog, or keep it until the disk takes it."""
        if not self._backlog:
            return
        with suppress(NotWrittenError):
            self._database.write_many(
                "INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?)", self._backlog
            )
            self._backlog.clear()

    def last_calls(self) -> dict[str, float]:
        """Return when each caller last called a tool."""
        self.flush()
        return dict(self._database.sql.execute("SELECT caller, max(at) FROM calls GROUP BY caller"))

    def recent(self, count: int) -> list[dict[str, Any]]:
        """Return the latest calls, newest first."""
        self.flush()
        rows = self._database.sql.execute(
            "SELECT * FROM calls ORDER BY rowid DESC LIMIT ?", (count,)
        )
        return [dict(zip(_COLUMNS, row, strict=True)) for row in rows]
