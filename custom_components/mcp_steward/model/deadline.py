"""The deadline by which a call must be answered.

It falls before clients give up: the MCP TypeScript SDK, which most apps use, waits 60 s.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from .errors import Code, StewardError

ANSWER_SECONDS = 55
"""Every call is answered within this time, whatever it waited for."""
WAIT_SECONDS = 45
"""The longest that a tool waits or works by design, which leaves it time to answer."""


@asynccontextmanager
async def in_time(advice: str, *, sparing: float = 0) -> AsyncIterator[None]:
    """End the work with an error when its answer is due, or `sparing` seconds earlier."""
    seconds = ANSWER_SECONDS - sparing
    try:
        async with asyncio.timeout(seconds) as scope:
            yield
    except TimeoutError:
        if not scope.expired():
            raise
        raise StewardError(Code.LIMIT, f"Stopped after {seconds:g} s. {advice}") from None
