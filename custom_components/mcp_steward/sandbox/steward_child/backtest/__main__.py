"""One backtest."""

import asyncio
import gc
import logging
import signal
import sys
from typing import Any

from homeassistant.core import CoreState
from homeassistant.helpers import trigger

from ..boot import boot, configure
from ..guard import cap_memory
from ..link import Link, jsonable
from ..replica import Replica
from .automation import Automation, lead_time
from .clock import CLOCK, Loop
from .tally import Tally
from .what_if import WhatIf

_STEPS = 10


async def _replay(link: Link, request: dict[str, Any]) -> Any:
    start, end = request["start"], request["end"]
    tally = Tally(start, end, request["limit"])
    logging.basicConfig(handlers=[tally])
    since = CLOCK.now = start - lead_time(request["automation"])
    hass = await boot()
    await trigger.async_setup(hass)
    await configure(hass, request["settings"])
    hass.set_state(CoreState.running)
    replica = Replica(hass, link)
    replica.begin(0, fresh=True)
    history = WhatIf(hass, link, replica, tally, request)
    await Automation(hass, replica, history, tally, request).attach()
    history.follow_listeners()
    for step in range(1, _STEPS + 1):
        await asyncio.sleep(since + (end - since) * step / _STEPS - CLOCK.now)
        link.send({"progress": step / _STEPS})
    return jsonable(tally.findings())


def main() -> None:
    """Answer the one request, and wait to be ended."""
    link = Link()
    request = link.receive()
    gc.freeze()
    cap_memory(int(sys.argv[1]))
    # The parent ends this process at the limit. This is for when the parent is gone.
    signal.signal(signal.SIGVTALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_VIRTUAL, 2 * request["seconds"])
    Loop().run_until_complete(link.reply(_replay(link, request)))
    link.receive()


if __name__ == "__main__":
    main()
