"""A house with one extra package and a client, for tests of one situation each."""

from contextlib import asynccontextmanager
import json

from tests.harness import boot

UNLOCK = "{action: lock.unlock, target: {entity_id: lock.front_door}}"
OPENED = ("lock.front_door", "unlock")


@asynccontextmanager
async def home(tmp_path, package="", files=None, profile="control", **more):
    files = {"packages/extra.yaml": package.replace("UNLOCK", UNLOCK) or "{}", **(files or {})}
    async with boot(tmp_path, files=files, **more) as house:
        yield house, await house.client(profile)


async def text(client, tool, **arguments):
    return (await client.raw(tool, **arguments)).content[0].text


async def do(client, service, target=None, data=None):
    reply = await text(client, "ha_call_service", service=service, target=target, data=data)
    return json.loads(reply)


async def stays_locked(house):
    await house.hass.async_block_till_done()
    assert OPENED not in house.calls


async def settings(house, **values):
    await house.ws("mcp_steward/settings/update", settings=values)
