"""A house with satellites, shared by the tests of a file."""

import pytest

from homeassistant.core import Context
from homeassistant.helpers import llm
from scripts.house.voice import add_voice
from tests.harness import boot


class Speaker:
    """Somebody who talks to a conversation agent that uses our API."""

    def __init__(self, house, room=None, user=None, api="mcp_steward"):
        device_id = house.voice.satellites[room] if room else None
        context = Context(user and user.id)
        self._context = llm.LLMContext("anthropic", context, "en", "conversation", device_id)
        self._hass, self._api = house.hass, api

    async def offer(self):
        return await llm.async_get_api(self._hass, self._api, self._context)

    async def prompt(self):
        return (await self.offer()).api_prompt

    async def tools(self):
        return [it.name for it in (await self.offer()).tools]

    async def call(self, tool, /, **arguments):
        return (await (await self.offer()).async_call_tool(llm.ToolInput(tool, arguments))).data

    async def do(self, service, target=None, **data):
        return await self.call("ha_call_service", service=service, target=target, data=data)


@pytest.fixture(scope="module")
async def house(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("house"), components=["conversation"]) as house:
        house.voice = await add_voice(house.hass)
        yield house


@pytest.fixture
def kitchen(house):
    return Speaker(house, "kitchen")


@pytest.fixture
async def setting(house):
    """Change settings for one test."""
    old = {}

    async def change(**values):
        for name, (new, usual) in values.items():
            old[name] = usual
            await house.ws("mcp_steward/settings/update", settings={name: new})

    yield change
    await house.ws("mcp_steward/settings/update", settings=old)
