"""The entry point of a child process that runs one simulation."""

import asyncio
import gc
import logging
import random
import signal
import sys
import time
from typing import Any

from homeassistant.core import CoreState
from homeassistant.helpers import trigger

from ..boot import boot, configure
from ..guard import cap_memory
from ..link import Link
from .clock import CLOCK, Loop
from .entities import import_platforms
from .home import Home

_PROGRESS_STEPS = 10


async def _simulate(link: Link, request: dict[str, Any]) -> Any:
    since = CLOCK.now = request["since"]
    hass = await boot()
    await trigger.async_setup(hass)
    await configure(hass, request["settings"])
    hass.set_state(CoreState.running)
    home = Home(hass, link, request)
    logging.basicConfig(handlers=[home.tally])
    deadline = time.monotonic() + request["seconds"]

    def check_time() -> None:
        if time.monotonic() > deadline:
            home.halt("It took too long. Try a shorter period.")

    CLOCK.on_turn = check_time
    await home.begin()
    for step in range(1, _PROGRESS_STEPS + 1):
        await asyncio.sleep(since + (request["end"] - since) * step / _PROGRESS_STEPS - CLOCK.now)
        link.send({"progress": step / _PROGRESS_STEPS})
    return home.findings()


def main() -> None:
    """Answer the one request, and wait to be ended."""
    link = Link()
    if "--early" in sys.argv:
        import_platforms()
    request = link.receive()
    gc.freeze()
    # The same request gives the same answer, page after page and with or without a draft.
    random.seed(0)
    cap_memory(int(sys.argv[1]))
    # The parent ends this process at the limit. This is for when the parent is gone.
    signal.signal(signal.SIGVTALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_VIRTUAL, 2 * request["seconds"])
    Loop().run_until_complete(link.reply(_simulate(link, request)))
    link.receive()


if __name__ == "__main__":
    main()
