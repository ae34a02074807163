"""A real Home Assistant, killed at random moments while it is being edited."""

import asyncio
from contextlib import suppress
from itertools import count
import json
import random

from aiohttp import ClientError, ClientSession
import pytest

from homeassistant.util.yaml import load_yaml
from scripts.house.folder import Options, free_port, write_house
from scripts.house.process import HouseProcess

KILLS = 30
OBJECTS = (
    ("automation", "hallway_light_off", "alias"),
    ("script", "movie_time", "alias"),
    ("scene", "cooking", "name"),
)


async def call(http, url, tool, **arguments):
    message = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": tool, "arguments": arguments},
    }
    async with http.post(url, json=message) as response:
        return json.loads((await response.json())["result"]["content"][0]["text"])


def steps(number):
    """Rename three objects in three files; and create a script, deleting the one before."""
    renames = [
        {"kind": kind, "id": key, "config": {field: f"v{number}"}} for kind, key, field in OBJECTS
    ]
    made = {"kind": "script", "id": f"made_{number}", "create": True, "config": {"sequence": []}}
    return [
        *renames,
        made,
        *([{"op": "delete", "kind": "script", "id": f"made_{number - 1}"}] if number else []),
    ]


async def version(house):
    """Return the one version that the files and the running home all have."""
    files = {kind: load_yaml(house.folder / f"{kind}s.yaml") for kind, _, _ in OBJECTS}
    names = {
        (
            files[kind][key]
            if kind == "script"
            else next(it for it in files[kind] if it["id"] == key)
        )[field]
        for kind, key, field in OBJECTS
    }
    states = {it["entity_id"]: it for it in await house.ws("get_states")}
    names |= {states[f"{kind}.{key}"]["attributes"]["friendly_name"] for kind, key, _ in OBJECTS}
    names |= {f"v{it.rpartition('_')[2]}" for it in (*files["script"], *states) if "made_" in it}
    (name,) = names
    return int(name[1:])


@pytest.mark.timeout(600)
async def test_every_change_is_whole_or_absent(tmp_path):
    rng, folder = random.Random(1), tmp_path / "config"
    write_house(folder, Options(), port=free_port())
    async with HouseProcess(folder, lean=True) as house, ClientSession() as http:
        await house.add_integration("mcp_steward")
        url = await house.create_client("Editor", "build")
        assert (await call(http, url, "ha_apply", changes=steps(0)))["status"] == "applied"
        # Home Assistant saves a new config entry a moment late.
        await house.stop()
        await house.start()
        acknowledged = 0

        async def edit(started):
            nonlocal acknowledged
            with suppress(ClientError):
                for number in count(acknowledged + 1):
                    reply = await call(http, url, "ha_apply", changes=steps(number))
                    assert reply.get("status") == "applied", reply
                    acknowledged = number
                    started.set()

        for _ in range(KILLS):
            editing = asyncio.create_task(edit(started := asyncio.Event()))
            await asyncio.wait(
                [editing, asyncio.create_task(started.wait())], return_when=asyncio.FIRST_COMPLETED
            )
            await asyncio.sleep(rng.uniform(0, 0.1))
            await house.kill()
            await editing
            await house.start()
            assert not (await house.ws("get_config"))["recovery_mode"]
            # An edit waits for its turn, which recovery holds.
            await call(
                http,
                url,
                "ha_set",
                kind="scene",
                id="cooking",
                config={"icon": "mdi:pot"},
                dry_run=True,
            )
            found = await version(house)
            assert found in (acknowledged, acknowledged + 1)
            acknowledged = found
            assert not [
                it
                for it in (await house.ws("repairs/list_issues"))["issues"]
                if it["domain"] == "mcp_steward"
            ]

        timeline = await call(http, url, "ha_get_changes", limit=200)
        assert {it["status"] for it in timeline["changes"]} == {"applied", "failed"}
