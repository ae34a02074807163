"""Clients that vanish, and a server that stops, in the middle of a call."""

import asyncio
from contextlib import asynccontextmanager, suppress
import json
import socket
import struct
import threading
from unittest.mock import patch

from aiohttp import ClientError
import pytest
from yarl import URL

from custom_components.mcp_steward.changes import engine
from custom_components.mcp_steward.config_files import Sources
from custom_components.mcp_steward.kinds import KINDS
from custom_components.mcp_steward.server import app as server_app
from scripts.house.folder import free_port
from tests.breaking import LIGHT, RENAME, message, on_server, post, status_of, toggle
from tests.harness import until


@pytest.fixture(params=["webhook", "lan"])
async def route(request, shared_house):
    """A client, and its URL on one route."""
    client, port = await shared_house.client(), free_port()
    lan = {"lan_enabled": True, "lan_host": "127.0.0.1", "lan_port": port}
    await shared_house.ws("mcp_steward/settings/update", settings=lan)
    return client, URL(client.url).with_port(port) if request.param == "lan" else URL(client.url)


@asynccontextmanager
async def vanishing(url, body, *, missing=0):
    """Send a request, and on leaving reset the connection."""
    reader, writer = await asyncio.open_connection(url.host, url.port)
    data = json.dumps(body).encode()
    writer.write(
        f"POST {url.path} HTTP/1.1\r\nHost: {url.host}\r\nContent-Type: application/json\r\n"
        "Accept: application/json, text/event-stream\r\n"
        f"Content-Length: {len(data) + missing}\r\n\r\n".encode()
        + data
    )
    try:
        yield reader
    finally:
        writer.get_extra_info("socket").setsockopt(
            socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
        )
        writer.transport.abort()


async def in_flight(house, count):
    pipeline = await on_server(house, lambda app: app.pipeline)
    await until(lambda: pipeline._in_flight.total() == count)


@asynccontextmanager
async def halted(owner, name):
    """Hold a method that runs off Home Assistant's loop, until the block ends."""
    reached, release, original = threading.Event(), threading.Event(), getattr(owner, name)

    def held(*arguments):
        result = original(*arguments)
        reached.set()
        release.wait(20)
        return result

    with patch.object(owner, name, held):
        try:
            yield reached.is_set
        finally:
            release.set()


async def test_a_read_ends_with_its_client(shared_house, route):
    client, url = route
    async with vanishing(url, message("ha_get_overview"), missing=10):
        await asyncio.sleep(0.02)
    async with vanishing(url, message("ha_watch", entity_ids=[LIGHT], seconds=50)):
        await in_flight(shared_house, 1)
    await in_flight(shared_house, 0)
    assert (await shared_house.ws("mcp_steward/calls/list"))[0]["outcome"] == "cancelled"
    await toggle(shared_house, client)


async def test_a_stream_ends_with_its_client(shared_house, route):
    client, url = route
    watch = message("ha_watch", meta={"progressToken": 1}, entity_ids=[LIGHT], seconds=50)
    async with vanishing(url, watch) as reader:
        await in_flight(shared_house, 1)
        await asyncio.wait_for(reader.readuntil(b"notifications/progress"), 20)
    await in_flight(shared_house, 0)
    for step in range(10):
        async with vanishing(url, watch):
            await asyncio.sleep(step / 2000)
    await toggle(shared_house, client)
    await in_flight(shared_house, 0)


async def test_an_edit_outlives_its_client(shared_house, route):
    client, url = route
    edit = RENAME | {"config": {"alias": f"Port {url.port}"}}
    async with halted(Sources, "commit") as reached:
        async with vanishing(url, message("ha_set", **edit)):
            await until(reached)
        await in_flight(shared_house, 0)
    change = (await client.call("ha_get_changes"))["changes"][0]
    settled = await client.call("ha_get_changes", change_id=change["change_id"], wait=10)
    assert settled["status"] == "applied"
    assert shared_house.hass.states.get("automation.hallway_light_off").name == f"Port {url.port}"
    await client.call("ha_undo", change_id=change["change_id"])


async def test_a_service_call_outlives_its_client(shared_house, route):
    client, url = route
    reached, release = asyncio.Event(), asyncio.Event()
    light = shared_house.entity(LIGHT)

    async def slowly(**_):
        reached.set()
        await release.wait()
        light.report(is_on=True)

    with patch.object(light, "async_turn_on", slowly):
        async with vanishing(
            url, message("ha_call_service", service="light.turn_on", target=LIGHT)
        ):
            await reached.wait()
        await in_flight(shared_house, 0)
        release.set()
        change = (await client.call("ha_get_changes"))["changes"][0]
        settled = await client.call("ha_get_changes", change_id=change["change_id"], wait=10)
    assert settled["status"] == "applied"


async def begin_to_stop(house, how):
    """Return the task that unloads or shuts down, once the server has been told."""
    runtime = house.entry.runtime_data
    entries, entry_id = house.hass.config_entries, house.entry.entry_id
    task = asyncio.create_task(
        entries.async_reload(entry_id) if how == "unload" else house.restart()
    )
    await until(runtime.thread._stop.done)
    return task


@pytest.mark.parametrize("how", ["unload", "shutdown"])
async def test_stopping_lets_an_edit_end(house, how):
    client = await house.client()
    async with halted(Sources, "commit") as reached:
        call = asyncio.create_task(post(house, client.url, "ha_set", **RENAME))
        await until(reached)
        stopping = await begin_to_stop(house, how)
        assert (await post(house, client.url, "ha_get_overview"))[0] == 503
    await stopping
    with suppress(ClientError):
        status, reply = await call
        assert status == 503 or reply["status"] == "applied"
    assert [it["status"] for it in (await client.call("ha_get_changes"))["changes"]] == ["applied"]
    assert house.hass.states.get("automation.hallway_light_off").name == "Renamed"


@pytest.mark.parametrize("how", ["unload", "shutdown"])
async def test_stopping_does_not_wait_for_a_long_job(house, how):
    client = await house.client()

    async def forever(**_):
        await asyncio.Event().wait()

    house.entity(LIGHT).async_turn_on = forever
    with patch.object(engine, "PATIENCE_SECONDS", 0.01):
        job = await client.call("ha_call_service", service="light.turn_on", target=LIGHT)
    watching = asyncio.create_task(
        post(house, client.url, "ha_watch", entity_ids=[LIGHT], seconds=50)
    )
    await in_flight(house, 1)
    await asyncio.wait_for(await begin_to_stop(house, how), 15)
    assert (await watching)[0] == 503
    await client.call("ha_get_changes", change_id=job["change_id"], wait=10)
    assert await status_of(client, job) == "outcome_unknown"


async def test_an_edit_that_hangs_is_taken_back_at_the_next_start(house):
    client, path = await house.client(), house.config_dir / "automations.yaml"
    before, reached = path.read_bytes(), threading.Event()

    async def hang(*_):
        reached.set()
        await asyncio.Event().wait()

    with patch.object(type(KINDS["automation"]), "apply", hang):
        call = asyncio.create_task(post(house, client.url, "ha_set", **RENAME))
        await until(reached.is_set)
    assert path.read_bytes() != before
    with patch.object(engine, "FINISH_SECONDS", 0.05):
        await house.hass.config_entries.async_reload(house.entry.entry_id)
    assert (await call)[0] == 503
    change = (await client.call("ha_get_changes"))["changes"][0]
    settled = await client.call("ha_get_changes", change_id=change["change_id"], wait=10)
    assert settled["status"] == "failed"
    assert path.read_bytes() == before


@pytest.mark.parametrize("unloaded", [False, True])
async def test_a_call_waits_for_the_server_to_start(house, unloaded):
    client, entries = await house.client(), house.hass.config_entries
    async with halted(server_app, "Database") as reached:
        await entries.async_reload(house.entry.entry_id)
        await until(reached)
        call = asyncio.create_task(post(house, client.url, "ha_get_state", entity_ids=[LIGHT]))
        await asyncio.sleep(0.05)
        assert not call.done()
        unload = asyncio.create_task(
            entries.async_unload(house.entry.entry_id) if unloaded else asyncio.sleep(0)
        )
        await asyncio.sleep(0.01)
    status, reply = await call
    assert (status == 503 and unloaded) or reply["states"][0]["entity_id"] == LIGHT
    await unload
