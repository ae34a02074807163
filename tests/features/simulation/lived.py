"""Lives through random cases in a fully booted Home Assistant, and prints the calls that they made.

It shares no code with the simulation, and needs a process of its own since it moves the time.
"""

import asyncio
import json
from pathlib import Path
import sys
import time

import time_machine

from homeassistant.const import EVENT_CALL_SERVICE
from homeassistant.core import callback
from tests.harness import boot

from .generate import SECONDS, START, Case, add_sensors, files


async def live(folder, seeds, clock):
    async with boot(folder, steward=False, faults=False, files=files(seeds)) as house:
        hass, calls, start = house.hass, [], START.timestamp()
        loop, offset = hass.loop, hass.loop.time() - time.time()
        loop.time = lambda: time.time() + offset

        async def settle():
            await asyncio.sleep(0)
            while loop._ready:  # noqa: ASYNC110
                await asyncio.sleep(0)

        async def pass_time(until):
            while time.time() < until:
                timers = [it.when() - offset for it in loop._scheduled if not it.cancelled()]
                clock.move_to(min(max(min(timers), time.time()), until) + 1e-5)
                await asyncio.sleep(0)
                await settle()

        @callback
        def note(event):
            service = f"{event.data['domain']}.{event.data['service']}"
            calls.append([time.time(), service, dict(event.data["service_data"])])

        await add_sensors(hass, seeds)
        await pass_time(start)
        stop = hass.bus.async_listen(EVENT_CALL_SERVICE, note)
        for seconds, *state in sorted(it for seed in seeds for it in Case(seed).states()):
            await pass_time(start + seconds)
            hass.states.async_set(*state)
            await settle()
        await pass_time(start + SECONDS)
        stop()
        for domain in ("automation", "script"):
            await hass.services.async_call(domain, "turn_off", {"entity_id": "all"}, blocking=True)
        return calls


if __name__ == "__main__":
    with time_machine.travel(START.timestamp() - 60, tick=False) as traveller:
        lived = asyncio.run(live(Path(sys.argv[1]), [int(it) for it in sys.argv[2:]], traveller))
    sys.stdout.write(json.dumps(lived, default=str))
