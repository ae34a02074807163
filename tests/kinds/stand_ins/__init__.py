"""What cannot run here: a Supervisor, the Marketplace's servers and the radios."""

from aiohttp import web
from aiohttp.test_utils import TestServer

from homeassistant.const import EVENT_HOMEASSISTANT_CLOSE


async def serve(house, handler):
    """Answer every request on a loopback port, for as long as the house runs."""
    app = web.Application()
    app.router.add_route("*", "/{path:.*}", handler)
    server = TestServer(app, host="127.0.0.1")
    await server.start_server()

    async def close(_):
        await server.close()

    house.hass.bus.async_listen_once(EVENT_HOMEASSISTANT_CLOSE, close)
    return server.make_url("")


async def settle(house, client, **arguments):
    """Ask for an operation that must wait, approve it, and return the request and the outcome."""
    asked = await client.call("ha_operate", **arguments)
    assert asked["status"] == "pending_approval", asked
    await house.ws("mcp_steward/changes/decide", change_id=asked["change_id"], approve=True)
    return asked, await client.call("ha_get_changes", change_id=asked["change_id"], wait=10)
