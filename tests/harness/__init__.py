"""A real Home Assistant in the test's own process, with the simulated house of `scripts.house`.

The fixtures `house` (new for each test) and `shared_house` (one a module) call `boot`:

    async with boot(tmp_path, files={"packages/extra.yaml": "..."}, recorder=True) as house:
        client = await house.client("control", era="handshake")
        reply = await client.call("ha_get_state", entity_ids=["light.kitchen_lamp"])
        error = await client.fail("ha_get_state", entity_ids=["light.nowhere"])
        await house.ws("mcp_steward/clients/revoke", client_id=client.id)

        lock = await house.add("lock", "Back Door", device="Back Door", area="kitchen")
        lock.async_unlock = AsyncMock(side_effect=HomeAssistantError("jammed"))
        house.entity("binary_sensor.hallway_motion").report(is_on=True)
        await house.hass.async_block_till_done()
        assert house.calls == [("light.hallway_ceiling", "turn_on")]

        await house.restart()

While a house runs, a test fails if the integration blocks Home Assistant's loop, calls a loop-only
function from another thread, logs an error, or lets an exception reach another logger. Announce an
intended error with `house.expect_error(regex)`.
"""

from scripts.house.websocket import CommandError

from .client import McpClient
from .house import House, boot
from .waiting import until

__all__ = ["CommandError", "House", "McpClient", "boot", "until"]
