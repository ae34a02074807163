"""Lives through the scenario in a fully booted Home Assistant, and prints when automations ran.

It shares no code with the backtest, and needs a process of its own since it moves the time.
"""

import asyncio
from collections import defaultdict
import json
from pathlib import Path
import sys
import time

import time_machine

from homeassistant.core import callback
from tests.harness import boot

from . import scenario


async def live(folder, clock):
    files = {"automations.yaml": scenario.automations_yaml()}
    async with boot(folder, steward=False, faults=False, files=files) as house:
        hass, runs = house.hass, defaultdict(list)
        loop, offset = hass.loop, hass.loop.time() - time.time()
        loop.time = lambda: time.time() + offset

        async def pass_time(until):
            while time.time() < until:
                timers = [it.when() - offset for it in loop._scheduled if not it.cancelled()]
                clock.move_to(min(max(min(timers), time.time()) + 0.001, until + 1e-6))
                for _ in range(3):
                    await asyncio.sleep(0)
                await hass.async_block_till_done()

        @callback
        def note(event):
            if time.time() >= scenario.START.timestamp():
                runs[event.data["name"]].append(time.time())

        rows = scenario.states()
        await hass.services.async_call(
            "automation", "turn_off", {"entity_id": "all"}, blocking=True
        )
        while rows[0][0] < time.time():
            at, *state = rows.pop(0)
            hass.states.async_set(*state, timestamp=at)
        await hass.services.async_call("automation", "turn_on", {"entity_id": "all"}, blocking=True)
        hass.bus.async_listen("automation_triggered", note)
        for at, *state in rows:
            await pass_time(at)
            hass.states.async_set(*state)
            await hass.async_block_till_done()
        await pass_time(scenario.END.timestamp() - 0.01)
        return dict(runs)


if __name__ == "__main__":
    with time_machine.travel(scenario.START.timestamp() - 600, tick=False) as traveller:
        sys.stdout.write(json.dumps(asyncio.run(live(Path(sys.argv[1]), traveller))))
