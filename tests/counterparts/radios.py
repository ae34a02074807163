"""What the tests of Z-Wave JS and ZHA share."""

import json

from homeassistant.helpers import entity_registry as er

# Home Assistant's HTTP client joins a multicast group on the default route, and there is none.
LOOPBACK = {
    ".storage/core.network": json.dumps(
        {"version": 1, "key": "core.network", "data": {"configured_adapters": ["lo"]}}
    )
}


def device_of(house, entity_id):
    return er.async_get(house.hass).async_get(entity_id).device_id


async def approve(house, client, asked):
    """Approve a change that must be waiting, and return its outcome, or its start if it goes on."""
    assert asked["status"] == "pending_approval", asked
    await house.ws("mcp_steward/changes/decide", change_id=asked["change_id"], approve=True)
    return await client.call("ha_get_changes", change_id=asked["change_id"], wait=20)


async def shown_of_changes(house, client):
    """Return as one text what a client and the panel are shown of every change."""
    listed = await client.call("ha_get_changes", limit=100)
    shown = [listed, await house.ws("mcp_steward/changes/waiting")]
    for change in listed["changes"]:
        shown.append(await client.call("ha_get_changes", change_id=change["change_id"]))
        shown.append(await house.ws("mcp_steward/changes/get", change_id=change["change_id"]))
    return str(shown)
