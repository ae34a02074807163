"""Breaking a house, and looking at it afterwards."""

import asyncio
from contextlib import contextmanager
import errno
import json
import os
from unittest.mock import patch

from homeassistant.helpers import issue_registry as ir

LIGHT = "light.porch_light"
RENAME = {"kind": "automation", "id": "hallway_light_off", "config": {"alias": "Renamed"}}


def repair(house, name):
    return ir.async_get(house.hass).async_get_issue("mcp_steward", name)


def message(tool, /, *, meta=None, **arguments):
    params = {"name": tool, "arguments": arguments} | ({"_meta": meta} if meta else {})
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}


async def post(house, url, tool, /, **arguments):
    """Return the HTTP status, and the tool's reply if there is one."""
    async with house.http.post(url, json=message(tool, **arguments)) as response:
        result = (await response.json()).get("result")
        return response.status, result and json.loads(result["content"][0]["text"])


async def on_server(house, work):
    async def run(app):
        return await result if asyncio.iscoroutine(result := work(app)) else result

    return await house.entry.runtime_data.thread.run(run)


async def lock_journal(house, *, locked):
    """Make SQLite itself refuse each write, which a file's mode cannot do for root."""
    await on_server(house, lambda app: app.database.sql.execute(f"PRAGMA query_only = {locked}"))


async def save(house):
    """Do now what the upkeep would do within half a minute."""
    await on_server(house, lambda app: app.save(thorough=True))


@contextmanager
def full_disk(code=errno.ENOSPC):
    """Fail each file that Python syncs. SQLite does not notice."""
    error = OSError(code, os.strerror(code))
    with (
        patch("os.fsync", side_effect=error),
        patch("atomicwrites._proper_fsync", side_effect=error),
    ):
        yield


async def toggle(house, client, *, on_record=True):
    """Switch a light, and check that the reply and the journal say what happened."""
    state = "off" if house.hass.states.get(LIGHT).state == "on" else "on"
    reply = await client.call("ha_call_service", service=f"light.turn_{state}", target=LIGHT)
    assert (reply["status"], reply["entities"]) == ("applied", {state: [LIGHT]})
    assert house.hass.states.get(LIGHT).state == state
    if on_record:
        assert "warning" not in reply
        assert await status_of(client, reply) == "applied"
    else:
        assert "not on record" in reply["warning"]
    return reply


async def status_of(client, reply):
    return (await client.call("ha_get_changes", change_id=reply["change_id"]))["status"]


async def ask_to_unlock(client):
    reply = await client.call("ha_call_service", service="lock.unlock", target="all")
    assert reply["status"] == "pending_approval"
    return reply


async def decide(house, reply, *, approve=True):
    return await house.ws(
        "mcp_steward/changes/decide", change_id=reply["change_id"], approve=approve
    )
