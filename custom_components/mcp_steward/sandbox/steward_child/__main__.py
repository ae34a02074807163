"""The child process's entry point, which answers the parent's requests in a loop."""

import asyncio
import gc
import logging
import signal
import sys
from typing import Any

# Rounding and time conditions import this late, which would count against their time.
import homeassistant.components.sensor  # noqa: F401
from homeassistant.core import HomeAssistant

from . import conditions, templates
from .boot import boot, configure
from .guard import cap_memory, deadline
from .link import Link, jsonable
from .masked import READS
from .replica import Replica
from .report import Warnings


async def _answer(
    hass: HomeAssistant, replica: Replica, warnings: Warnings, request: dict[str, Any]
) -> Any:
    if request["operation"] == "vet":
        return templates.vet(hass, request["arguments"][0], request["seconds"])
    number, fresh, settings = request["view"]
    READS.begin(settings["mask"])
    replica.begin(number, fresh=fresh)
    await configure(hass, settings)
    warnings.logged.clear()
    with deadline(request["seconds"]):
        if request["operation"] == "render":
            result, details = templates.render(hass, *request["arguments"]), list[Any]()
        else:
            result, details = await conditions.check(hass, replica, *request["arguments"])
        result = READS.without_numbers(jsonable(result), str(request["arguments"]), replica.read)
        said = READS.warnings() + warnings.finish(replica.read)
        return jsonable({"result": result, "details": details, "warnings": said})


async def _serve() -> None:
    link = Link()
    warnings = Warnings()
    logging.basicConfig(handlers=[warnings])
    hass = await boot()
    replica = Replica(hass, link)
    conditions.do_without_recorder()
    gc.freeze()
    # An ignored signal stays ignored across exec, and the deadline depends on this one.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    cap_memory(int(sys.argv[1]))
    while True:
        request = link.receive()
        # A task of its own, so that a condition's trace ends with the request.
        await link.reply(asyncio.create_task(_answer(hass, replica, warnings, request)))


if __name__ == "__main__":
    asyncio.run(_serve())
