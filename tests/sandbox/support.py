"""A plain scope, and a sandbox on a loop of its own, as in the integration."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass
from threading import Thread

import pytest

from custom_components.mcp_steward.helpers.thread_bridge import run_on
from custom_components.mcp_steward.model.errors import StewardError
from custom_components.mcp_steward.sandbox import Sandbox

MASK = "***"


@dataclass(frozen=True)
class PlainScope:
    hidden: frozenset = frozenset()
    secrets: frozenset = frozenset()

    @property
    def key(self):
        return self

    def sees(self, entity_id):
        return entity_id not in self.hidden

    sees_device = sees

    def scrub(self, value):
        if isinstance(value, str):
            for secret in self.secrets:
                if secret in value:
                    value = value.replace(secret, MASK)
        elif isinstance(value, float) and str(value) in self.secrets:
            return MASK
        elif isinstance(value, dict):
            return {self.scrub(key): self.scrub(item) for key, item in value.items()}
        elif type(value) in (list, tuple, set):
            shown = (item for item in value if not isinstance(item, str) or self.sees(item))
            return type(value)(map(self.scrub, shown))
        return value

    def scrub_state(self, state, *, past=False):
        return self.scrub(state.state), self.scrub(state.attributes)


EVERYTHING = PlainScope()


class Box:
    def __init__(self, hass, loop):
        self.hass = hass
        self.sandbox = Sandbox(hass)
        self._loop = loop

    @property
    def pid(self):
        child = self.sandbox._child
        return child and child._process.pid

    async def render(self, template, scope=EVERYTHING, **variables):
        return await run_on(self._loop, self.sandbox.render(scope, template, variables))

    async def value(self, expression, scope=EVERYTHING):
        return (await self.render("{{ " + expression + " }}", scope)).result

    async def check(self, condition, scope=EVERYTHING, **variables):
        return await run_on(self._loop, self.sandbox.check(scope, condition, variables))

    async def vet(self, *templates):
        return await run_on(self._loop, self.sandbox.vet(templates))

    async def close(self):
        await run_on(self._loop, self.sandbox.close())


@asynccontextmanager
async def open_box(hass):
    loop = asyncio.new_event_loop()
    thread = Thread(target=loop.run_forever)
    thread.start()
    context = Box(hass, loop)
    try:
        yield context
    finally:
        await context.close()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


async def refusal(call, code):
    with pytest.raises(StewardError) as caught:
        await call
    assert caught.value.code == code, caught.value
    return caught.value
