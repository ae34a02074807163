"""Notice what the integration must never do: log an error, block the loop, or bypass it."""

import asyncio
from contextlib import ExitStack, contextmanager
import logging
import re
import sys
import threading
import traceback
from unittest.mock import patch

from homeassistant import block_async_io
from homeassistant.util.loop import protect_loop

from . import loop_rule

_PACKAGE = "custom_components.mcp_steward"


def _is_ours(frames):
    return any(frame.f_globals.get("__name__", "").startswith(_PACKAGE) for frame, _ in frames)


class Watchdog(logging.Handler):
    def __init__(self):
        super().__init__(logging.WARNING)
        self.expected = []
        self._seen = []
        self._houses = 0
        self._patches = ExitStack()

    def emit(self, record):
        if record.levelno >= logging.ERROR:
            trace = record.exc_info[2] if record.exc_info else None
            is_fault = record.name.startswith(_PACKAGE) or _is_ours(traceback.walk_tb(trace))
        else:
            is_fault = record.name == "homeassistant.util.loop"
        if is_fault:
            self._seen.append(self.format(record))

    def report(self, text):
        self._seen.append(text)

    def check(self):
        """Fail if anything unexpected was logged since the last check."""
        seen, self._seen = self._seen, []
        unexpected = [
            text for text in seen if not any(re.search(pattern, text) for pattern in self.expected)
        ]
        assert not unexpected, "The integration logged:\n" + "\n".join(unexpected)

    @contextmanager
    def watching(self):
        if not self._houses:
            logging.getLogger().addHandler(self)
            self._patches.callback(logging.getLogger().removeHandler, self)
            for call in block_async_io._BLOCKING_CALLS:
                self._patches.enter_context(patch.object(call.object, call.function, _guard(call)))
        self._houses += 1
        try:
            yield
        finally:
            self._houses -= 1
            if not self._houses:
                self._patches.close()


def _guard(call):
    """Apply Home Assistant's own detection, but only to the integration: tests may block."""

    def is_allowed(arguments):
        return (
            asyncio._get_running_loop() is None
            or not _is_ours(traceback.walk_stack(sys._getframe()))
            or (call.check_allowed is not None and call.check_allowed(arguments))
        )

    return protect_loop(
        call.original_func,
        loop_thread_id=threading.get_ident(),
        strict=call.strict,
        strict_core=call.strict_core,
        check_allowed=is_allowed,
    )


watchdog = Watchdog()
loop_rule.enforce(watchdog.report)
