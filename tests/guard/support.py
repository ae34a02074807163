"""A house with many situations side by side, and ways to ask about one and to watch the lock."""

from contextlib import asynccontextmanager

from tests.harness import boot
from tests.small_homes import OPENED, UNLOCK


class Guarded:
    def __init__(self, house, client):
        self.house, self.client, self.hass = house, client, house.hass

    async def reasons(self, tool, **arguments):
        """Return why a request would wait, which is nothing if it would go ahead."""
        reply = await self.client.call(tool, dry_run=True, **arguments)
        assert reply["status"] == "dry_run", reply
        return reply.get("needs_approval", [])

    async def owner_calls(self, service, **data):
        await self.hass.services.async_call(*service.split("."), data, blocking=True)
        await self.hass.async_block_till_done()

    async def has_opened(self, poke=None):
        await self.hass.async_block_till_done()
        if poke:
            self.hass.bus.async_fire(poke)
        await self.hass.async_block_till_done()
        return OPENED in self.house.calls

    async def opens_only_once_approved(self, tool, poke=None, **arguments):
        """Make a request for real, then fire the event that stands for the owner's own trigger."""
        self.house.calls.clear()
        reply = await self.client.call(tool, **arguments)
        assert reply["status"] == "pending_approval", reply
        assert any("lock.front_door" in it for it in reply["needs_approval"]), reply
        assert not await self.has_opened(poke)
        decided = await self.house.ws(
            "mcp_steward/changes/decide", change_id=reply["change_id"], approve=True
        )
        assert await self.has_opened(poke), decided
        return reply["needs_approval"]


@asynccontextmanager
async def guarded(folder, package, files=None, **more):
    files = {"packages/extra.yaml": package.replace("UNLOCK", UNLOCK), **(files or {})}
    async with boot(folder, files=files, **more) as house:
        yield Guarded(house, await house.client())
